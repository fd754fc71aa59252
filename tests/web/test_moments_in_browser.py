"""The page keeps a finished trick in sight, and groups the story by turn."""

from browser_support import Person, needs_chromium
from playwright.sync_api import expect
from web_support import Server

pytestmark = needs_chromium

TRICK = """\
format: 1
name: Trick
players: 2
pieces: {card: {rows: [{id: fox}, {id: owl}, {id: elk}, {id: ram}]}}
zones: {deck: {holds: card, seen_by: nobody}, trick: card, player.hand: card}
play:
  - deal(deck, players.first.hand, 3); deal(deck, players.last.hand)
  - move(choose(players.first, players.first.hand, "Lead?"), trick)
  - move(players.last.hand, trick); move(trick, deck)
  - move(choose(players.first, players.first.hand, "Again?"), trick)
  - let done = agrees(players.first, "Done?")
"""


def test_a_swept_trick_stays_in_sight_through_a_reload_and_the_next_lead(browser, tmp_path):
    (game := tmp_path / "game.yaml").write_text(TRICK, encoding="utf-8")
    flags = "--bots", "human,random"
    with Server(game, *flags, folder=tmp_path / "t") as server:
        person = Person(browser, server.links["host"])
        page = person.page
        person.press("Play")
        page.locator("#board .b-pick", has_text="ram").click()
        expect(person.prompt).to_have_text("Again?")
        page.reload()
        expect(page.locator(".b-swept .b-by")).to_have_text(["A", "B"])
        expect(page.locator("#moment li")).to_have_text(["Aram", "Bfox"])

        page.locator("#board .b-pick", has_text="owl").click()
        expect(person.prompt).to_have_text("Done?")
        expect(page.locator(".b-swept")).to_have_count(0)
        expect(page.locator("#board .b-by")).to_have_text(["A"])
        expect(page.locator("#moment li")).to_have_text(["Aram", "Bfox"])
        expect(page.locator("#story li.opens").first).to_have_text("A adds ram to the trick.")
        assert person.errors == []
