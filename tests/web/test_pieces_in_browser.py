"""How pieces read on the page, and the keys that pick them."""

import re

import pytest
from browser_support import DESKTOP, PHONE, Person, needs_chromium
from playwright.sync_api import expect
from web_support import Server

pytestmark = needs_chromium

CROWD = """\
format: 1
name: Crowd
players: 2
grids: {cell: {columns: 12, rows: 2}}
pieces:
  checker: {per: player, copies: 5}
  beast: {rows: [{id: hippopotamus}, {id: red_dragon}, {id: ox}]}
  card: {rows: [{id: k9}]}
  gem: {every: {rank: 1..3}}
zones:
  player.off: checker
  cell.men: checker
  cell.herd: beast
  pen: beast
  table: card
  bag: {holds: gem, seen_by: nobody}
state: {card.damage: 2, total: 0}
play:
  - move(p.off, cell[position(p), 1].men) for p in players
  - move(pen, cell[4, 2].herd); shuffle(bag); look(players.first, bag[1])
  - total = choose(players.first, 1..12, "How many?"); let first_die = roll(6)
  - total = choose(players.first, 1..12, "After {total}, how many?"); let second_die = roll(6)
  - let gem = choose(players.first, bag, "After {total}, which gem?")
layout: {checker: {as: token}, beast: {as: token}}
"""
SALE = """\
format: 1
name: Sale
players: 2
pieces:
  ware:
    rows: [{id: axe, cost: 5, edge: 2, text: Chops.}, {id: bow, cost: 7, edge: 1, text: Shoots.}]
  imp: {rows: [{id: imp, might: 3, copies: 2}]}
zones: {shop: ware, pit: imp}
state: {ware.sharpness: this.edge, imp.power: {start: this.might, shown: false}}
triggers: [modify cost when it == axe to value - 1]
play:
  - shop.top.sharpness += 3; pit.top.power = 1
  - let bought = choose(players.first, w in shop if w.cost > 0)
layout: {ware: {corner: cost}, imp: {as: token, corner: might}}
"""
MINES = """\
format: 1
name: Mines
players: 2
enums: {gem: [blue, red]}
pieces:
  mine:
    fields: {deep: false}
    rows:
      - {id: quarry, cost: {blue: 2, red: 1}, points: 1}
      - {id: shaft, cost: {red: 1}, points: 3, deep: true, text: "Worth {this.points}."}
zones: {row: mine}
state: {mark: no number}
play:
  - let cheap = [m in row if m.cost and m.points > 0 and not m.deep]
  - let bought = may_choose(players.first, cheap, "Not {mark}, but which?")
"""
MISFITS = """() => [...document.querySelectorAll(".b-cell .b-piece")].filter((piece) => {
    const [box, room] = [piece, piece.closest(".b-cell")].map((e) => e.getBoundingClientRect());
    const title = piece.querySelector(".b-title"), text = document.createRange();
    text.selectNodeContents(title);
    const lines = new Set([...text.getClientRects()].map((line) => line.top)).size;
    return lines > title.textContent.split(" ").length || box.left < room.left - 1
        || box.right > room.right + 1 || box.top < room.top - 1 || box.bottom > room.bottom + 1;
}).map((piece) => piece.title)"""


@pytest.fixture
def sit(browser, tmp_path):
    """Serves a bundled game or the text of a file, and starts it as the host."""
    opened = []

    def sit(game, bots="human,random"):
        if "\n" in game:
            (tmp_path / "game.yaml").write_text(game, encoding="utf-8")
            game = tmp_path / "game.yaml"
        flags = "--bots", bots, "--seed", "1", "--pace", "0"
        server = Server(game, *flags, folder=tmp_path / "tables").start()
        opened.append((server, person := Person(browser, server.links["host"])))
        person.press("Play")
        return person

    yield sit
    for server, person in opened:
        person.context.close()
        server.kill()
        assert person.errors == []


def test_pieces_are_named_fit_their_cells_and_are_numbered_as_the_answers_are(sit):
    person = sit(CROWD)
    page = person.page
    expect(page.locator(".b-cell .b-piece")).to_have_count(5)
    expect(page.locator(".b-small.b-face .b-art").first).to_have_text("k9")
    assert "[object" not in page.locator("#board").inner_text()
    for size in (PHONE, DESKTOP):
        page.set_viewport_size(size)
        page.wait_for_function(f"() => ({MISFITS})().length === 0")

    page.keyboard.type("12")
    expect(person.prompt).to_have_text("After 12, how many?")
    expect(page.locator("#ask[aria-busy]")).to_have_count(0)
    page.keyboard.type("1")
    expect(person.button("1")).to_be_focused()
    page.keyboard.press("Enter")
    expect(person.prompt).to_have_text("After 1, which gem?")
    expect(page.locator(".b-note")).to_have_text(re.compile(r"^remembered: \d \(no\. 1\)$"))


def test_a_column_takes_one_tab_or_its_number(sit):
    person = sit("connect_four", "human,human")
    page, discs = person.page, person.page.locator(".b-cell > .b-badge")
    expect(page.locator(".b-column")).to_have_count(7)
    for moves, keys in enumerate((["9", "4"], ["Tab", "Enter"], ["Tab", "Enter"]), 1):
        for key in keys:
            page.keyboard.press(key)
        expect(discs).to_have_count(moves)
        expect(page.locator("#ask[aria-busy]")).to_have_count(0)
    filled = page.locator(".b-cell:has(> .b-badge)")
    cells = filled.evaluate_all("(all) => all.map((cell) => cell.dataset.id.split('/')[1])")
    assert sorted(cells) == ["a1", "a2", "d1"]


def test_a_changed_value_is_marked_beside_the_printed_one(sit):
    person = sit(SALE)
    page = person.page
    expect(page.locator(".b-corner")).to_have_text(["cost 54", "cost 7", "3", "1"])
    expect(page.locator(".b-stat")).to_have_text(["sharpness 2", "sharpness 14"])
    expect(page.locator(".b-altered s")).to_have_text(["5", "1"])
    expect(page.locator(".b-altered s + .b-symbol + b")).to_have_text(["4", "4"])
    expect(page.locator(".b-token .b-lower")).to_have_text(["1"])
    person.press("List them")
    labels = ["axe [cost 4, printed 5]", "bow [sharpness 4, printed 1]"]
    expect(page.locator(".answer > span")).to_have_text(labels)


def test_every_gate_shows_its_whole_guards_and_a_key_names_the_tokens_numbers(sit):
    page = sit("kungfu_king", "human,random,random").page
    # Seed 1 lays out Shaolin 2/3, Emei 1/2, Huashan 1/1, Kunlun ?/1, Kongtong 2/1 and Wudang 1/?.
    posts = ["2×2", "3", "1", "2", "1", "1", "?", "1", "2", "1", "1", "?×2"]
    expect(page.locator(".b-post")).to_have_text(posts)
    totals = ["4", "4", "3", "1 + ?", "3", "2", "?×2"]
    expect(page.locator(".b-gap-total")).to_have_text([f"guards {total}" for total in totals])
    expect(page.locator(".b-key > span")).to_have_text(
        ["boxer#strength", "token#worth", "Score if the game ended now: reputation + honour bonus"]
    )


def test_a_card_lists_its_columns_and_gives_all_to_a_pointer_or_a_finger(sit):
    person = sit(MINES)
    page, caption = person.page, person.page.locator(".b-caption")
    expect(person.prompt).to_have_text("Not nothing, but which?")
    stats = ["cost blue ×2, red", "points 1", "cost red", "deep"]
    expect(page.locator(".b-printed > span")).to_have_text(stats)
    quarry, shaft = page.locator(".b-face.b-pick"), page.locator(".b-face:not(.b-pick)")
    quarry.hover()
    expect(caption.locator("> *")).to_have_text(["quarry", *stats[:2]])
    page.mouse.move(0, 0)
    expect(caption).to_have_count(0)

    fingers = person.context.new_cdp_session(page)

    def touch(kind, piece=None):
        box = piece and piece.bounding_box()
        points = [{"x": box["x"] + 20, "y": box["y"] + 20}] if box else []
        fingers.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": points})

    touch("touchStart", shaft)
    touch("touchEnd")
    expect(caption.locator("> *")).to_have_text(["shaft", "Worth 3.", *stats[2:]])
    touch("touchStart", quarry)
    expect(caption).to_contain_text("quarry")
    page.evaluate("addEventListener('touchend', (lift) => (window.lift = lift))")
    touch("touchEnd")
    assert page.wait_for_function("() => window.lift").evaluate("(lift) => lift.defaultPrevented")
    expect(person.prompt).to_have_text("Not nothing, but which?")
