"""Who sits where, and what each link is shown, in Chromium against one real server."""

import contextlib

import pytest
from browser_support import PHONE, Person, needs_chromium
from playwright.sync_api import expect
from web_support import Server, Tables, fetch

pytestmark = needs_chromium

GIFTS = """\
format: 1
name: Gifts
players: 2
options:
  prize: {default: 1, min: 1, max: 9, about: Prize}
pieces:
  card: {rows: [{id: amber}, {id: beryl}]}
zones:
  deck: {holds: card, seen_by: nobody}
  player.hand: {holds: card, seen_by: owner}
play:
  - move(cards, deck); shuffle(deck); deal(deck, p.hand) for p in players
  - for: p in players
    do:
      ask: p
      prompt: Keep it or give it?
      answers: {keep: nothing, give: "move(p.hand, q.hand) for q in players if q != p"}
  - win(players.first)
"""
CARDS = ("amber", "beryl")


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    game = tmp_path_factory.mktemp("seats") / "gifts.yaml"
    game.write_text(GIFTS, encoding="utf-8")
    with Server(game, "--bots", "human", folder=game.parent / "tables") as running:
        yield running


@pytest.fixture
def tables(server):
    with contextlib.closing(Tables(server)) as opened:
        yield opened


@pytest.fixture
def enter(browser, server):
    people = []

    def enter(link, **how):
        people.append(Person(browser, server.url(link[link.index("/t/") :]), **how))
        return people[-1]

    yield enter
    for person in people:
        person.context.close()
    assert [error for person in people for error in person.errors] == []


def cards_in(text):
    return [card for card in CARDS if card in text]


def test_a_seat_with_its_own_link_is_on_no_other_screen(tables, enter):
    table = tables.new()
    host = enter(table.links["host"])
    host.page.get_by_label("Who plays seat A").select_option(label="Person, with own link")
    host.press("Play")
    expect(host.prompt).to_have_text("Waiting for A…")
    second_browser = enter(table.links["host"])
    second_browser.press("Play")
    own = cards_in(table.page(1).wire[0])
    for person in (second_browser, enter(table.links["screen"])):
        expect(person.prompt).to_have_text("Waiting for A…")
        assert cards_in(person.page.content()) == own
    for page in (table.host, table.page("screen")):
        assert page.ask("look", seat=0)["reason"] == "forbidden"

    table.host.do("look", seat=1)
    enter(table.links["seats"][1])  # Opening a link is enough.
    assert table.host.until(lambda now: now["away"] == [0, 1])["seat"] is None
    expect(host.page.locator("#board")).not_to_contain_text(own[0])


def test_a_finished_branch_does_not_tell_the_deal_of_a_kept_game(tables, enter):
    table = tables.new(seed=987654321987)
    table.play("A keep")
    table.host.do("branch", at=0)
    table.play("A keep, B keep")
    guest = enter(table.links["seats"][1])
    expect(guest.page.locator("#ask")).to_contain_text("an unfinished game has the same deal")
    expect(guest.button("Save the record")).to_have_count(0)
    for page in map(table.page, (0, 1, "watch", "screen")):
        assert "987654321987" not in "".join(page.wire)
        assert fetch(f"{page.url}/record").status_code == 403
    table.host.do("again")
    table.play("A keep, B keep")
    expect(guest.button("Save the record")).to_be_visible()


def test_own_links_and_kept_deals_outlast_the_server(server, tables):
    table = tables.new()
    table.page(0).do("claim")
    table.play("A keep")
    table.host.do("branch", at=0)
    table.play("A keep, B keep")
    server.kill()
    server.start()
    screen = tables.at(table.links["host"]).page("screen")
    assert (screen.table["away"], screen.table["seed"]) == ([0], None)


def test_spectators_do_not_see_a_card_that_both_players_know(tables, enter):
    table = tables.new()
    gift = cards_in(table.page(0).wire[0])
    spectator = enter(table.links["watch"])
    table.play("A give")
    expect(spectator.prompt).to_have_text("Waiting for B…")
    assert gift[0] in table.page(0).story[-1] and gift[0] in table.page(1).story[-1]
    assert spectator.story[-1] == "B gets a card from A's hand."
    for page in (table.page("watch"), table.page("screen"), table.host):
        assert cards_in("".join(page.wire)) == []


def test_the_next_view_is_not_offered_under_the_last_finger(tables, enter):
    screen = enter(tables.new().links["screen"], viewport=PHONE)
    screen.press("I am A: show my view")
    box = screen.page.locator(".answer").last.bounding_box()
    x, y = box["x"] + box["width"] / 2, box["y"] + box["height"] / 2
    screen.page.mouse.click(x, y)
    offer = screen.button("I am B: show my view")
    expect(offer).to_be_in_viewport(ratio=1)
    box = offer.bounding_box()
    assert not box["y"] - 40 < y < box["y"] + box["height"] + 40
    offer.click()
    expect(screen.prompt).to_have_text("Keep it or give it?")


def test_a_link_opened_before_play_is_its_holder_s_from_the_first_move(tables, enter):
    table = tables.new("random", None)
    table.page(1).until(lambda now: now["ask"])  # The bot has moved.
    host = enter(table.links["host"])
    host.page.get_by_label("Who plays seat A").select_option(label="Person, with own link")
    guest = enter(host.page.get_by_label("Private link for A").input_value())
    expect(guest.prompt).to_have_text("Keep it or give it?")
    assert table.answers() == ""

    guest.press("Players")
    guest.page.get_by_label("Name for seat A").fill("Mei")
    guest.press("Close")
    table.host.until(lambda now: now["seats"][0]["name"] == "Mei")
    host.page.get_by_label("Name for seat B").fill("Bo")
    host.page.get_by_text("Options").click()
    host.page.get_by_label("Prize").fill("2")  # This needs another table.
    host.press("Play", "Close")
    expect(host.prompt).to_have_text("Waiting for Mei…")
    expect(guest.page.locator("#board")).to_contain_text("Bo")  # With no refresh.
    guest.answer("keep")
    expect(host.prompt).to_have_text("Keep it or give it?")
    assert table.answers() == ""


def test_bots_are_marked_and_names_differ(tables, enter):
    table = tables.new(None, "random")
    table.host.do("name", seat=1, name="Mei")
    guest = enter(table.links["seats"][0], viewport=PHONE)
    expect(guest.page.locator(".b-name .b-you")).to_have_text(["bot", "you"])
    guest.press("Players")
    guest.page.get_by_label("Name for seat A").fill("ＭＥＩ")
    guest.page.keyboard.press("Enter")
    expect(guest.page.locator("#toast")).to_contain_text("Another seat is already called")
    assert table.host.synced()["seats"][0]["name"] == "A"
    assert table.host.ask("name", seat=1, name="a")["reason"] == "invalid"
    assert table.host.ask("new", seats=[{"name": "Li"}, {"name": "li"}])["reason"] == "invalid"


def test_a_rematch_starts_when_every_person_has_asked(tables, enter):
    table = tables.new()
    assert table.page(0).ask("rematch")["reason"] == "invalid"
    table.play("A keep, B keep")
    assert table.page("watch").ask("rematch")["reason"] == "forbidden"
    first, second = (enter(link, viewport=PHONE) for link in table.links["seats"])
    first.press("Ask for a rematch")
    expect(second.page.locator("#ask")).to_contain_text("Asked for a rematch: A.")
    expect(first.button("Ask for a rematch")).to_have_count(0)
    second.press("Ask for a rematch")
    expect(first.prompt).to_have_text("Keep it or give it?")
    assert table.answers(kept=1) == "A keep, B keep"
    table.play("A keep, B keep")
    expect(first.button("Ask for a rematch")).to_be_visible()
