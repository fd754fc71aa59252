"""The rulebook on the page."""

from browser_support import PHONE, Person, needs_chromium
from playwright.sync_api import expect
from rulebook_support import duel
from web_support import Server, Tables, fetch

pytestmark = needs_chromium

BOOK = """
## Cards {#cards}
<img src=x> See [trading](#trade).
{table card: name, copies, gold, cost, text}
## Your turn {#turn}
Draw a card.
### Trading {#trade}
Sell for {price[wood]}.
## Aid {#aid}
Draw, then trade.
"""


def test_a_player_reads_the_rule_behind_a_question_and_sees_the_book_edited(browser, tmp_path):
    game = duel(tmp_path, BOOK)
    with Server(game, folder=tmp_path / "tables") as server:
        tables = Tables(server)
        table = tables.new()
        link = server.url(table.links["seats"][0])
        sheet = fetch(f"{link}/rules").json()
        assert sheet.keys() == {"game", "title", "about", "players", "sections"}
        ann = Person(browser, link, PHONE)
        found, text = ann.page.locator("section.found"), ann.page.locator(".book-text")

        ann.press("What does this mean?")
        expect(found).to_have_text("Your turnDraw a card.")
        expect(found).to_be_in_viewport()
        expect(text).to_contain_text("<img src=x>")
        expect(ann.button("Exact rules")).to_have_count(0)
        assert ann.page.locator(".book-table").evaluate("e => e.scrollWidth <= e.clientWidth")
        ann.page.get_by_role("link", name="trading").click()
        expect(found).to_contain_text("Sell for 2.")
        ann.press("Player aid")
        expect(text).to_have_text("AidDraw, then trade.")
        ann.press("Close")

        ann.answer("no")
        expect(ann.prompt).to_have_text("Sell wood for 2?")
        ann.press("What does this mean?")
        expect(found).to_contain_text("Sell for 2.")
        duel(tmp_path, BOOK.replace("Sell for", "Trade for"))
        expect(text).to_contain_text("Trade for 2.")
        expect(ann.prompt).to_have_text("Sell wood for 2?")
        duel(tmp_path, BOOK.replace("wood", "wool"))
        expect(text).to_contain_text("Sell for ?.")
        assert fetch(f"{link}/rulebook").json()["faults"] == []
        (fault,) = fetch(f"{table.host.url}/rulebook").json()["faults"]
        assert "duel.en.md:7:" in fault
        assert not ann.errors
        tables.close()
