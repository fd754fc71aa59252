"""All that follows a move can be read afterwards, however much of it there is."""

from browser_support import DESKTOP, Person, needs_chromium
from playwright.sync_api import expect
from web_support import Server

pytestmark = needs_chromium

BUSY = """\
format: 1
name: Busy
players: 2
narrate: []
play:
  repeat: 3
  do:
    - let more = agrees(players.first, "Go on?")
    - say: "The fine is 3 coins, which {players.first} pays."
    - for: n in 1..30
      do: say("Cart number {n} rolls by.")
"""
FINE = "The fine is 3 coins, which A pays."


def test_long_news_shows_from_its_start_and_counts_the_rest(browser, tmp_path):
    (game := tmp_path / "game.yaml").write_text(BUSY, encoding="utf-8")
    flags = "--bots", "human,random"
    with Server(game, *flags, folder=tmp_path / "t") as server:
        person = Person(browser, server.links["seats"][0], DESKTOP)
        page = person.page
        news, more = page.locator("#story li.new"), page.locator("#story .more")
        person.answer("yes")
        expect(more).to_be_visible()
        expect(news.first).to_have_text(FINE)
        expect(news.first).to_be_in_viewport(ratio=0.95)
        more.click()
        expect(news.last).to_be_in_viewport()
        expect(more).to_be_hidden()

        person.answer("yes")
        expect(page.locator("#story li")).to_have_count(62)
        expect(more).to_be_visible()
        expect(news.first).to_be_in_viewport(ratio=0.95)

        page.set_viewport_size({"width": 390, "height": 844})
        expect(page.locator("#story li:visible").first).to_have_text(FINE)
        shown = page.locator("#story li:visible, #news p:visible")
        expect(page.locator("#news p:visible").first).to_be_in_viewport(ratio=0.95)
        expect(page.locator("#unfold")).to_have_text(f"{31 - shown.count()} more")
        page.locator("#unfold").click()
        expect(news.nth(1)).to_be_in_viewport()
        assert person.errors == []
