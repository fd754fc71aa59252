"""A saved edit that would change the past waits for the host, who can go on from the present."""

import contextlib

import pytest
from browser_support import PHONE, Person, needs_chromium
from cli_support import run
from playwright.sync_api import expect
from web_support import ENVOYS, Server, Tables, fetch, line_of

BOASTED = "A 0, B 0, A boast"
RICHER = ENVOYS.replace("p.gold += 1", "p.gold += 5")
MARK = "The rules changed here."


@pytest.fixture(scope="module")
def game(tmp_path_factory):
    file = tmp_path_factory.mktemp("home") / "envoys.yaml"
    file.write_text(ENVOYS, encoding="utf-8")
    return file


@pytest.fixture(scope="module")
def server(game):
    with Server(game, "--bots", "human", folder=game.parent / "tables") as running:
        yield running


@pytest.fixture
def tables(server, game):
    with contextlib.closing(Tables(server)) as opened:
        yield opened
        save(game, opened.new(), ENVOYS + "# Again.\n")


def save(game, table, text):
    """Gives the offer that the host then has, if any."""

    def news(now):
        return now["edition"], now["host"]["offer"] and now["host"]["offer"]["id"]

    before = news(table.host.synced())
    game.write_text(text, encoding="utf-8")
    return table.host.until(lambda now: news(now) != before)["host"]["offer"]


def record_at(table):
    return fetch(f"{table.host.url}/record").json()


def test_nothing_happens_until_the_host_chooses(game, tables):
    table = tables.new()
    table.play(BOASTED)
    heard = len(table.page(1).wire)
    offer = save(game, table, RICHER)
    assert [message for message in table.page(1).wire[heard:] if '"table"' in message] == []
    assert table.page(1).ask("carry_on", offer=offer["id"])["reason"] == "forbidden"
    table.play("B boast")
    assert table.gold() == [1, 1]
    table.choose("carry_on")
    assert table.host.ask("carry_on", offer=offer["id"])["type"] == "refused"
    table.play("A 0, B 0, A boast")
    assert table.gold() == [6, 1]
    assert table.page(1).story.count(MARK) == 1
    assert "one set of rules" in table.host.ask("scenario", name="Later")["message"]


def test_a_later_edit_that_leaves_the_past_alone_applies_at_once(game, tables):
    table = tables.new()
    table.play(BOASTED)
    save(game, table, RICHER)
    table.choose("carry_on")
    table.play("B boast")
    assert save(game, table, RICHER.replace("How many errands?", "Errands?")) is None
    assert (table.gold(), table.page(0).table["scene"]["prompt"]) == ([1, 5], "Errands?")
    assert len(record_at(table)["earlier_rules"]) == 1


def test_secret_picks_sent_and_unsent_stay_on_show(game, tables):
    table = tables.new()
    table.play(BOASTED + ", B wait, A 1, A north")
    first, second = table.page(0), table.page(1)
    second.do("pick", draft=second.synced()["draft"]["id"], key="2")
    save(game, table, RICHER)
    table.choose("carry_on")
    assert [pick["key"] for pick in first.synced()["sent"]] == ["1", "north"]
    assert [pick["key"] for pick in second.synced()["draft"]["picks"]] == ["2"]


def test_undoing_the_edit_leaves_no_trace(game, tables):
    table = tables.new()
    table.play(BOASTED)
    save(game, table, RICHER)
    table.choose("carry_on")
    assert save(game, table, ENVOYS) is None
    assert "earlier_rules" not in record_at(table)


def test_changes_in_a_row_survive_a_restart_and_open_as_a_record(game, server, tables):
    table = tables.new()
    table.play(BOASTED)
    save(game, table, RICHER)
    table.choose("carry_on")
    table.play("B boast, A 1, B 0")
    richest = ENVOYS.replace("p.gold += 1", "p.gold += 20").replace("{id: amber}", "{id: agate}")
    effects = save(game, table, richest)["effects"]
    assert effects == ["Added to deck: agate.", "Taken out of the game: amber."]
    server.kill()
    server.start()
    table = tables.at(table.links["host"])
    assert table.gold() == [1, 5], "the offer is still open"
    table.choose("carry_on")
    table.play("A north, A boast")
    story = table.page(0).story
    server.kill()
    server.start()
    table = tables.at(table.links["host"])
    for each in (table, tables.open(record_at(table))):
        assert (each.gold(), each.page(0).story) == ([21, 5], story)
        assert each.host.synced()["host"]["offer"] is None
    file = game.with_name("changed.json")
    file.write_bytes(fetch(f"{table.host.url}/record").content)
    assert run("replay", file).out.count(MARK) == 2


def test_stepping_back_and_branching_across_a_change(game, tables):
    table = tables.new()
    table.play(BOASTED + ", B wait")
    save(game, table, RICHER)
    table.choose("carry_on")
    table.play("A 0, B 0, A boast")
    assert len(table.everything(at=3)["moves"]) == 7 and MARK not in table.host.story
    table.everything(at=4)
    assert MARK in table.host.story
    table.host.do("branch", at=3)
    assert table.gold() == [1, 0] and table.host.synced()["host"]["offer"]
    table.host.do("branch", at=2)
    table.play("A boast")
    assert table.gold() == [5, 0] and not table.host.synced()["host"]["offer"]
    table.host.do("restore", kept=1)
    assert table.gold() == [6, 0] and table.host.synced()["host"]["follows"]


def test_replaying_keeps_the_game_with_its_changes(game, tables):
    table = tables.new()
    table.play(BOASTED)
    save(game, table, RICHER)
    table.choose("carry_on")
    table.play("B boast")
    save(game, table, ENVOYS.replace("p.gold += 1", "p.gold += 7"))
    table.choose("replay")
    assert table.gold() == [7, 7] and "earlier_rules" not in record_at(table)
    table.host.do("restore", kept=1)
    assert table.gold() == [1, 5]


def test_a_bot_plays_on_and_a_rematch_takes_rules_that_are_waiting(game, tables):
    table = tables.new(None, "greedy+never:blunder")
    table.play("A 0, A boast")
    save(game, table, RICHER)
    table.choose("carry_on")
    table.play("A 0, A boast")
    table.host.until(lambda now: now["scene"].get("result"))
    assert table.gold()[0] == 6
    offer = save(game, table, ENVOYS.replace("p.gold += 1", "p.gold += 7"))
    assert offer["is_over"] and table.host.ask("carry_on", offer=offer["id"])["type"] == "refused"
    table.host.do("again")
    table.play("A 0, A boast")
    assert table.gold()[0] == 7


@needs_chromium
def test_the_host_chooses_on_the_page(browser, game, tables):
    table = tables.new()
    table.play(BOASTED)
    host = Person(browser, table.host.url)
    guest = Person(browser, table.page(1).url, PHONE)
    offer, notice = host.page.locator("#dialog"), host.page.locator("[data-notice=offer]")
    save(game, table, RICHER.replace("- for: p in players", "- turns: p in players"))
    expect(offer).to_contain_text("cannot take over in this position")
    expect(offer).to_contain_text(f"line {line_of('- for: p in players')}")
    expect(host.button("Go on from here")).to_have_count(0)
    save(game, table, RICHER.replace("[{id: amber}", "[{id: agate, copies: 2}, {id: amber}"))
    expect(offer).to_contain_text("agate ×2")
    host.press("Decide later")
    expect(notice).to_contain_text("still has the old rules")
    expect(guest.page.locator("#notices")).to_be_empty()
    host.press("Choose…", "Go on from here")
    expect(offer).to_be_hidden()
    expect(notice).to_have_count(0)
    expect(guest.page.locator("#toast")).to_contain_text("The game goes on from here.")
    guest.answer("boast")
    expect(guest.page.locator("#story")).to_contain_text("gold is now 5")
    expect(guest.page.locator("#story")).to_contain_text(MARK)
    assert host.errors == guest.errors == []
    host.context.close()
    guest.context.close()
