"""The host's tools in Chromium: downloads, seeds, kept games, and a file that is being edited."""

import contextlib

import pytest
from browser_support import Person, needs_chromium
from cli_support import run
from playwright.sync_api import expect
from web_support import Page, Server, Tables, fetch, line_of

pytestmark = needs_chromium

DRAWS = """\
format: 1
name: Draws
players: {min: 2, max: 3, default: 2}
pieces:
  card:
    rows: [{id: amber}, {id: beryl}, {id: coral}, {id: garnet}, {id: jasper}, {id: opal}]
zones:
  deck: {holds: card, seen_by: nobody}
  pile: {holds: card}
state: {total: 0}
play:
  - shuffle(deck)
  - total = 0
  - repeat: 2
    do:
      for: p in players
      do:
        ask: p
        prompt: The total is {total}.
        answers:
          draw: move(deck.top, pile); total += 1
          stop: win(p)
  - win(players.first)
"""
# How far the story is from its end or, if the news is too long for that, from the news' start.
GAP = """list => Math.abs(list.scrollTop
    - Math.min(list.scrollHeight - list.clientHeight, list.querySelector(".new").offsetTop))"""
TWO_FRAMES = "() => new Promise(done => requestAnimationFrame(() => requestAnimationFrame(done)))"


@pytest.fixture(scope="module")
def game(tmp_path_factory):
    file = tmp_path_factory.mktemp("home") / "draws.yaml"
    file.write_text(DRAWS, encoding="utf-8")
    return file


@pytest.fixture(scope="module")
def server(game):
    with Server(game, "--bots", "human", folder=game.parent / "tables") as running:
        yield running


@pytest.fixture
def tables(server):
    with contextlib.closing(Tables(server)) as opened:
        yield opened


@pytest.fixture
def enter(browser):
    people = []

    def enter(url):
        people.append(Person(browser, url))
        return people[-1]

    yield enter
    for person in people:
        person.context.close()
    assert [error for person in people for error in person.errors] == []


def download_scenario(host, folder):
    host.press("Host’s tools", "Save as a scenario…")
    host.page.get_by_label("Name of the scenario").fill("Here")
    with host.page.expect_download() as started:
        host.press("Download")
    started.value.save_as(file := folder / started.value.suggested_filename)
    host.press("Close")
    return file


def test_a_download_passes_anywhere_and_a_long_seed_is_dealt_exactly(tables, enter, tmp_path):
    table = tables.new()
    table.play("A draw")
    host = enter(table.host.url)
    file = download_scenario(host, tmp_path)
    assert file.name == "draws-scenario.yaml"
    assert "1 scenario passed" in run("test", file).out

    seed = 2**53 + 1  # The first whole number that JavaScript cannot hold.
    host.press("Host’s tools", "New table")
    host.page.get_by_text("Options", exact=True).click()
    host.page.locator("[data-key=seed]").fill(f"{seed} ")
    with host.page.expect_navigation():
        host.press("Play")
    assert fetch(f"{host.page.url}/record").json()["seed"] == seed
    assert table.host.ask("new", seats=[{}, {}], seed="1e3")["reason"] == "malformed"


def kept_row(host, words):
    return host.page.locator("dialog .listing li").filter(has_text=words)


def test_kept_games_are_told_apart_named_and_removed(tables, enter):
    table = tables.new(seed=11)
    table.play("A draw, B stop")
    table.host.do("branch", at=1)
    table.host.do("again")
    host = enter(table.host.url)
    host.press("Play", "Host’s tools")
    expect(host.page.locator("dialog .listing strong").first).to_have_text(
        "Game 2 · 1 move · Unfinished"
    )
    kept_row(host, "Game 1 · 2 moves · Won by B").get_by_text("Name…").click()
    host.page.get_by_label("Name of this game").fill("<b>Short</b>")
    host.press("Save")
    kept_row(host, "Game 2").get_by_text("Remove…").click()
    host.press("Cancel")
    assert table.answers(kept=2) == "A draw"
    kept_row(host, "Game 2").get_by_text("Remove…").click()
    host.press("Remove this game")
    expect(kept_row(host, "<b>Short</b> · 2 moves")).to_be_visible()
    expect(kept_row(host, "Game 2")).to_have_count(0)
    assert table.host.ask("remove_kept", kept=2)["reason"] == "invalid"

    host.press("Return to it")
    host.press("Play again")
    host.press("Host’s tools")
    expect(kept_row(host, "<b>Short</b> · 2 moves")).to_have_count(1)
    assert table.answers(kept=4) == "A draw, B stop"


def test_a_kept_game_that_is_taken_up_and_finished_tells_its_seed(tables, enter):
    table = tables.new(seed=987001)
    table.play("A draw, B draw")
    table.host.do("branch", at=1)
    host, guest = enter(table.host.url), enter(table.page(1).url)
    host.press("Host’s tools", "Return to it")
    table.host.until(lambda now: now["why"] == "restore")
    table.play("A stop")
    expect(guest.page.locator("#ask")).to_contain_text("987001")


def test_tables_with_one_seed_guard_each_other_s_deal(server, tables, enter):
    first, second = tables.new(seed=987002), tables.new(seed=987002)
    first.play("A stop")
    assert first.page(1).synced()["seed"] is None
    server.kill()
    server.start()  # Nobody has come to the second table since.
    guest = enter(server.url(first.links["seats"][1]))
    expect(guest.page.locator("#ask")).to_contain_text("an unfinished game has the same deal")
    assert fetch(f"{guest.page.url}/record").status_code == 403
    tables.at(second.links["host"]).play("A stop")
    expect(guest.page.locator("#ask")).to_contain_text("987002")


def test_closing_a_table_asks_first_and_loses_no_game(server, tables, enter):
    table, other = tables.new(), tables.new()
    table.play("A draw, B draw")
    table.host.do("branch", at=1)
    number = table.host.table["host"]["table"]
    host = enter(other.host.url)
    host.press("Play", "Host’s tools")
    host.page.locator(f"[data-key='close {number}']").dblclick()
    expect(host.page.locator("dialog form")).to_contain_text("1 earlier game")
    assert fetch(table.host.url).status_code == 200
    host.press("Close the table")
    expect(host.page.locator("#toast")).to_contain_text(f"draws-table-{number}.json")
    kept = server.folder / f"draws-table-{number}-game-1.json"
    assert run("replay", kept, "--json").json["decisions"] == 2

    host.page.get_by_text("Closed tables").click()
    with host.page.expect_navigation():
        host.press("Reopen")
    expect(host.prompt).to_have_text("The total is 1.")
    host.press("Host’s tools", "Return to it")
    expect(host.prompt).to_have_text("The total is 2.")
    for link in (table.links["host"], *table.links["seats"]):
        assert fetch(server.url(link)).status_code == 404


def test_a_double_click_on_a_tool_acts_once(tables, enter):
    table = tables.new()
    table.play("A stop")
    host = enter(table.host.url)
    host.button("Play again").hover()
    host.page.mouse.down()
    host.page.mouse.up()
    # By the second click the new game is on show, and one of its answers is under the pointer.
    host.page.locator("#ask .answer").first.hover()
    host.page.mouse.down(click_count=2)
    host.page.mouse.up(click_count=2)
    host.button("Host’s tools").dblclick()
    host.button("Start again").dblclick()
    table.host.until(lambda now: now["edition"] == 2)
    host.answer("draw")
    expect(host.prompt).to_have_text("The total is 1.")
    assert [game["moves"] for game in table.host.synced()["host"]["kept"]] == [1, 0]


def test_the_server_refuses_a_tool_that_two_pages_ask_for_at_once(tables):
    table = tables.new()
    pages = [table.host, tables.at(table.links["host"]).host]
    record = fetch(f"{table.host.url}/record").content
    for kind, values in (("again", {}), ("new", {"seats": [{}, {}]}), ("branch", {"at": 0})):
        seen = table.host.synced()["host"]["stamp"]
        for page in pages:
            page.post(kind, seen=seen, **values)
        assert sorted(page.reply()["type"] for page in pages) == ["ok", "refused"]
    address = f"{table.host.url}/open?seen={table.host.synced()['host']['stamp']}"
    assert [fetch(address, "POST", content=record).status_code for _ in pages] == [200, 400]


def test_the_story_follows_until_its_reader_scrolls_up(enter, tmp_path):
    bots = "human,random,random,random"
    with Server("hearts", "--bots", bots, "--seed", 1, folder=tmp_path) as server:
        file = tmp_path / "downloaded.yaml"
        file.write_bytes(fetch(f"{server.links['host']}/scenario").content)
        assert file.read_text(encoding="utf-8").startswith("game: hearts\n")

        reader = enter(server.links["seats"][0])
        story = reader.page.locator("#story ol")
        first_card = reader.page.locator("#board button[data-target]").first

        def play():
            lines = story.locator("li").count()
            first_card.click(force=True)
            expect(story.locator("li")).not_to_have_count(lines)
            first_card.wait_for()
            reader.page.evaluate(TWO_FRAMES)

        with contextlib.closing(Page(server.links["seats"][0])) as seat:
            for _ in range(3):  # The cards that are passed.
                seat.answer()
            seat.until(lambda now: now["ask"])
            expect(story.locator("li")).to_have_count(len(seat.story))
        for trick in range(11):
            if trick == 5:  # From now on, the heading of the news leaves the top of the list.
                story.evaluate("list => (list.style.maxHeight = '3rem')")
            play()
            assert story.evaluate(GAP) < 2
        story.hover()
        reader.page.mouse.wheel(0, -100_000)
        reader.page.wait_for_function("list => !list.scrollTop", arg=story.element_handle())
        play()
        assert story.evaluate("list => list.scrollTop") == 0
        reader.page.close()


def test_rules_that_fail_in_setting_up_are_flagged_until_they_are_mended(game, tables, enter):
    table = tables.new()
    table.play("A draw")
    host = enter(table.host.url)
    notice = host.page.locator("[data-notice=setup_fault]")
    game.write_text(DRAWS.replace("total = 0", "total = 6 // total"), encoding="utf-8")
    expect(notice).to_contain_text("fail while setting up")
    table.play("B draw")
    table.host.do("branch", at=1)
    table.host.do("again")
    expect(host.prompt).to_have_text("The total is 0.")
    host.press("Show why (reveals every secret)")
    expect(notice).to_contain_text(f"line {line_of('total = 0', DRAWS)}")
    game.write_text(DRAWS.replace("total = 0", "total = 7"), encoding="utf-8")
    expect(host.prompt).to_have_text("The total is 7.")
    expect(notice).to_have_count(0)
    game.write_text(DRAWS, encoding="utf-8")
    expect(host.prompt).to_have_text("The total is 0.")


def test_stepping_back_shows_the_card_that_came_next_after_rows_are_added(game, tables, enter):
    table = tables.new()
    table.play("A draw, B draw, A draw")
    drawn = list(fetch(f"{table.host.url}/record").json()["chance"].values())
    host = enter(table.host.url)
    host.press("Host’s tools", "See everything")
    game.write_text(DRAWS.replace("[{", "[{id: agate, copies: 30}, {"), encoding="utf-8")
    expect(host.page.locator("#board")).to_contain_text("agate", ignore_case=True)
    deck = host.page.locator("[data-id='deck/top']")
    for at in (2, 1, 0):
        host.press("One move back")
        expect(host.page.locator("#inspector")).to_contain_text(f"Move {at} of 3")
        expect(deck).to_contain_text(drawn[at])
    host.press("Play on from here")
    table.host.until(lambda now: now["why"] == "branch")
    table.play("A draw, B draw")
    assert list(fetch(f"{table.host.url}/record").json()["chance"].values())[:2] == drawn[:2]
    scenario = game.with_name("branched.yaml")
    scenario.write_bytes(fetch(f"{table.host.url}/scenario").content)
    assert run("test", scenario).status == 0
    record = game.with_name("branched.json")
    record.write_bytes(fetch(f"{table.host.url}/record").content)
    assert run("replay", record).status == 0
    game.write_text(DRAWS, encoding="utf-8")
    expect(host.page.locator("#board")).not_to_contain_text("agate", ignore_case=True)


def test_the_same_command_brings_its_table_back_whatever_became_of_the_file(enter, tmp_path):
    file = tmp_path / "draws.yaml"
    file.write_text(DRAWS, encoding="utf-8")
    server = Server(file, "--bots", "human,human", folder=tmp_path)
    with server, contextlib.closing(Tables(server)) as tables:
        links = server.links
        tables.at(links["host"]).play("A draw")

    file.write_text(DRAWS.replace("default: 2", "default: 3"), encoding="utf-8")
    with server:
        assert server.links == links

    file.write_text(DRAWS.replace("total += 1", "totl += 1"), encoding="utf-8")
    with server:
        assert server.links == links and "totl" in server.log
        host = enter(links["host"])
        expect(host.prompt).to_have_text("The total is 1.")
        notice = host.page.locator("[data-notice=file_fault]")
        expect(notice).to_contain_text(f"line {line_of('total += 1', DRAWS)}")
        file.write_text(DRAWS.replace("total += 1", "total += 5"), encoding="utf-8")
        host.press("Replay from the start")
        expect(host.prompt).to_have_text("The total is 5.")
        expect(notice).to_have_count(0)
        host.page.close()

    file.write_text("play: [", encoding="utf-8")
    assert run("serve", file, "--tables", tmp_path / "none").status != 0
