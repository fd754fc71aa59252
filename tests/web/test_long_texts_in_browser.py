"""One very long text must not take the whole table."""

from browser_support import Person, needs_chromium
from cli_support import write_game
from playwright.sync_api import expect
from web_support import Server

pytestmark = needs_chromium

GAME = f"""
pieces:
  card:
    rows:
      - {{id: essay, text: "{"Pay X[gold] to draw a card. " * 60}That is all."}}
      - {{id: brief, text: Draw a card.}}
zones:
  shown: card
play:
  - for: p in players
    do: choose(p, shown, "Which card?")
endings:
  over: {{rank: [most: 0]}}
icons: {{gold: coin}}
"""


def test_a_card_shows_the_start_of_a_long_text_and_its_caption_all_of_it(browser, tmp_path):
    game = write_game(tmp_path / "essay.yaml", GAME)
    with Server(game, "--bots", "human", folder=tmp_path / "tables") as server:
        person = Person(browser, server.links["seats"][0])
        page = person.page
        text = page.locator(".b-text", has_text="Pay")
        expect(text).to_contain_text("card. Pay X…")  # The limit falls inside the icon.
        expect(page.locator(".b-text", has_text="Draw a card.").last).to_have_text("Draw a card.")
        expect(text).to_be_in_viewport(ratio=1)
        text.hover()
        expect(page.locator(".b-caption")).to_contain_text("That is all.")
        assert person.errors == []
