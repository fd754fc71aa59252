"""Moving on a board with the keyboard and the mouse, and laying a tile on a phone."""

from board_page_games import TILES
from browser_support import PHONE, Person, needs_chromium
from playwright.sync_api import expect
from web_support import Server

pytestmark = needs_chromium

MARKUP = "<b>x</b>"
PAWNS = f"""\
format: 1
name: Pawns
players: 2
enums: {{kind: [pawn, queen, rook]}}
boards: {{cell: {{kind: squares, size: 8}}}}
tables: {{cell: {{rows: [{{id: h8, name: "{MARKUP}"}}]}}}}
state: {{cell.side: no player, cell.man: no kind}}
play:
  - let p = players.first
  - for: c in [a2, b2, c7]
    do: c.side = p; c.man = pawn
  - repeat: 3
    do:
      - ask: p
        prompt: Which move?
        answers:
          move:
            choose: {{from: c in cells if c.side and c.row < 7, to: "[step(from, north)]"}}
            do: to.side = p; to.man = pawn; from.side = none; from.man = none
          resign_at:
            choose: {{from: "[c in [b2, b3] if c.side]"}}
            do: from.side = none; from.man = none
          promote:
            choose: {{from: "[c in [c7] if c.side]", to: "[c8]", man: "[queen, rook]"}}
            do: to.side = p; to.man = man; from.side = none; from.man = none
  - {{ask: p, prompt: Happy?}}
"""


def middle_of(locator):
    box = locator.bounding_box()
    return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2


def test_a_piece_is_picked_and_then_where_it_goes(browser, tmp_path):
    (tmp_path / "game.yaml").write_text(PAWNS, encoding="utf-8")
    with Server(tmp_path / "game.yaml", "--bots", "human", folder=tmp_path / "tables") as server:
        person = Person(browser, server.links["seats"][0])
        page, keys = person.page, person.page.keyboard
        lit = page.locator(".b-spot.b-pick:not(.b-picked)")
        expect(lit).to_have_count(3)
        expect(page.locator(".b-art-work")).to_contain_text(MARKUP)
        frame = page.locator(".b-world").bounding_box()

        person.button("b2: A pawn").focus()
        keys.press("ArrowLeft")
        keys.press("Enter")
        expect(lit).to_have_accessible_name("a3: empty")
        keys.press("Escape")
        person.button("a2: A pawn").press("Enter")
        keys.press("ArrowUp")
        keys.press("Enter")
        expect(page.locator(".b-spot.b-changed")).to_have_count(2)

        # Another piece is picked in place of the first, which could have done two things.
        person.press("b2: A pawn")
        expect(lit).to_have_accessible_name("b3: empty")
        expect(person.button("resign at")).to_be_visible()
        page.mouse.click(*middle_of(page.get_by_label("c7: A pawn")))
        person.press("c8: empty")
        person.answer("rook")
        expect(page.get_by_label("c8: A rook")).to_be_visible()
        assert page.locator(".b-world").bounding_box() == frame
        person.context.close()
    assert person.errors == []


def test_a_tile_is_turned_before_it_is_laid_on_a_board_that_zooms(browser, tmp_path):
    (tmp_path / "game.yaml").write_text(TILES, encoding="utf-8")
    with Server(tmp_path / "game.yaml", "--bots", "human", folder=tmp_path / "tables") as server:
        person = Person(browser, server.links["seats"][0], PHONE)
        page, east = person.page, person.button("east 1: empty")
        size = east.bounding_box()["width"]
        person.press("Zoom in")
        assert east.bounding_box()["width"] > 1.4 * size
        x, y = middle_of(east)
        page.mouse.move(x, y)
        page.mouse.down()
        page.mouse.move(x - 30, y, steps=2)
        page.mouse.up()
        assert round(x - middle_of(east)[0]) == 30

        east.click()
        shown = page.locator(".b-spot.b-picked")
        expect(shown).to_have_accessible_name(
            "east 1: north field, east field, south road, west road"
        )
        shown.click()
        turned = "east 1: north road, east field, south field, west road"
        expect(shown).to_have_accessible_name(turned)
        person.press("Lay it here")
        page.locator(".b-at-part.b-pick").click()
        expect(person.prompt).to_have_text("Happy?")
        expect(page.get_by_label(turned)).to_be_visible()
        expect(page.locator(".b-man")).to_have_count(1)
        person.context.close()
    assert person.errors == []
