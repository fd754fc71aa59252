"""Boards and tiles on paper, read back and measured."""

import math
import re
from collections import Counter, defaultdict
from itertools import combinations

import pytest
from cli_support import run, write_game
from pdf_support import MM, chinese_font, printed  # noqa: F401
from PIL import Image

import ruleengine
from ruleengine.definition import read_game
from ruleengine.export.boards import PrintedBoards
from ruleengine.export.inventory import inventory

PLAY = "state: {turns: 0}\nplay: [turns += 1]\n"
TRACK = """
boards:
  space: {kind: track, size: 6}
tables:
  space:
    rows:
      - {id: space_2, ladder: space_5}
      - {id: space_3, name: "#panic() <b>", is_safe: yes}
      - {id: space_4, toll: 7, text: Miss a turn.}
state: {player.at: space_1}
play:
  - for: p in players
    do: p.at = space_2.ladder or p.at
"""
ISLAND = """
boards:
  hex: {kind: hexes, shape: hexagon, size: 2, corners: corner}
pieces:
  land:
    rows: [{id: forest, copies: 4}, {id: desert, copies: 3}]
zones:
  bag: {holds: land, seen_by: nobody}
  hex.terrain: land
play:
  - shuffle(bag); deal(bag, h.terrain) for h in hexes
"""
ROADS = """
boards:
  place: {kind: squares, grows: true, tiles: tile}
pieces:
  tile:
    rows:
      - {id: bend, copies: 3, sides: [road, road, field, field]}
      - {id: gate, sides: [field, field, field, lava]}
zones: {pile: tile}
play: [shuffle(pile)]
"""


def named_squares(folder, columns, rows, size):
    """The square in column 3 and row 2 is called Q0302Z."""
    names = [
        f"{{id: {chr(96 + x)}{y}, name: Q{x:02}{y:02}Z}}"
        for x in range(1, columns + 1)
        for y in range(1, rows + 1)
    ]
    text = f"""
boards:
  cell: {{kind: squares, columns: {columns}, rows: {rows}}}
tables:
  cell: {{rows: [{", ".join(names)}]}}
layout:
  cell: {{size: {size}}}
"""
    return write_game(folder / "squares.yaml", text + PLAY)


def box_of(folder, text, **more):
    return inventory(read_game(write_game(folder / "game.yaml", text)), **more)


def texts(face):
    return [mark["text"] for mark in face["drawing"]["marks"] if "text" in mark]


class Part:
    """A page, held so that its board reads upright. y runs down."""

    def __init__(self, page):
        letters = page.letters
        found = list(re.finditer(r"Q(\d\d)(\d\d)Z", "".join(letter.text for letter in letters)))
        is_turned = letters[found[0].start()].degrees != 0

        def held(x, y):
            return (-y, -x) if is_turned else (x, -y)

        self.names = {}
        for name in found:
            first, last = letters[name.start()], letters[name.end() - 1]
            middle = held((first.x + last.x) / 2, last.y)
            self.names[int(name[1]), int(name[2])] = middle
        self.lines = [[], []]
        """Where the long lines cross each axis: one to cut on, one to glue up to, or both."""
        for x, y, length, is_upright in page.lines:
            if length > 100:
                axis = int(is_upright == is_turned)
                self.lines[axis].append(held(x, y)[axis])
        self.number = next(map(int, re.findall(r"part(\d+)of", page.text)), None)
        self.glued = sorted(map(int, re.findall(r"gluepart(\d+)here", page.text)))


@pytest.mark.parametrize(
    ("columns", "rows", "size", "paper", "across", "down"),
    [
        (8, 4, 28, "letter", 1, 1),
        (11, 6, 30, "a4", 2, 1),
        (15, 10, 30, "letter", 2, 2),
        (8, 12, 60, "a4", 2, 4),
    ],
)
def test_glued_pages_have_each_place_once_at_its_true_size(
    tmp_path, columns, rows, size, paper, across, down
):
    game = named_squares(tmp_path, columns, rows, size)
    file = printed(tmp_path, game, "--only", "boards", "--paper", paper)
    assert len(file.pages) == across * down
    found, shifts = defaultdict(list), []
    parts = [Part(page) for page in file.pages]
    for at, part in enumerate(parts):
        row, column = divmod(at, across)
        shift = list(shifts[at - 1 if column else at - across] if at else (0, 0))
        for axis, before in ((0, column and at), (1, row and at - across + 1)):
            if before:  # Its cut edge goes on the dashed line of the part before it.
                dashed = max(parts[before - 1].lines[axis]) + shifts[before - 1][axis]
                shift[axis] = dashed - min(part.lines[axis])
        shifts.append(shift)
        nexts = [at + 2] * (column + 1 < across) + [at + 1 + across] * (row + 1 < down)
        assert (part.number, part.glued) == (at + 1 if len(parts) > 1 else None, nexts)
        for name, (x, y) in part.names.items():
            found[name].append((x + shift[0], y + shift[1]))
    assert len(found) == columns * rows
    left, bottom = found[1, 1][0]
    for (column, row), spots in found.items():
        true = left + size * (column - 1), bottom - size * (row - 1)
        assert all(math.dist(spot, true) < 0.3 for spot in spots)


def test_a_board_of_too_many_sheets_is_refused(tmp_path):
    text = "boards:\n  cell: {kind: squares, size: 20}\nlayout:\n  cell: {size: 150}\n"
    game = write_game(tmp_path / "huge.yaml", text + PLAY)
    result = run("export", game, "--pdf", tmp_path / "huge.pdf")
    assert result.status == 2
    assert "the limit is 100" in result.err
    assert not (tmp_path / "huge.pdf").exists()


@pytest.mark.parametrize(
    ("name", "places", "pages"),
    [("reversi", 64, 1), ("connect_four", 42, 1), ("backgammon", 24, 1), ("hex", 121, 2)],
)
def test_a_disc_fits_each_place_of_a_bundled_board(name, places, pages):
    ((_, board),) = PrintedBoards(ruleengine.load(name).program, "en").boards({})
    assert len(board.places) == places
    assert min(math.dist(*pair) for pair in combinations(board.places.values(), 2)) >= 17.9
    short, long = sorted([board.size.width, board.size.height])
    assert long <= pages * 266 and short <= (197 if pages == 1 else 266)


def test_no_name_on_a_map_covers_a_place_or_another_name():
    ((_, board),) = PrintedBoards(ruleengine.load("salt_roads").program, "en").boards({})
    towns = [name for name in board.places if "_" not in name]
    marks = board.face["drawing"]["marks"]
    boxes = [mark["box"] for mark in marks if mark.get("text", "").lower() in towns]
    assert len(boxes) == len(towns) == 9
    boxes += [[x - 5, y - 5, x + 5, y + 5] for x, y in board.places.values()]
    for one, other in combinations(boxes, 2):
        assert any(one[n + 2] <= other[n] or other[n + 2] <= one[n] for n in (0, 1))
    assert {"days", "makes salt"} <= set(texts(board.face))


def test_a_route_has_a_box_for_each_unit_of_its_length(tmp_path):
    text = """
boards:
  town: {kind: map, routes: road}
tables:
  town: {rows: [{id: port}, {id: mill}, {id: peak}]}
  road:
    rows:
      - {id: coast, from: port, to: mill, length: 5, colour: red}
      - {id: slide, name: Goat Path, from: peak, to: mill, length: 30, colour: blue}
"""
    (board,) = box_of(tmp_path, text + PLAY).boards
    fills = [mark["fill"][0] for mark in board.face["drawing"]["marks"] if "path" in mark]
    assert fills.count("#c8372d") == 5
    assert {"red", "blue · length 30 · Goat Path"} <= set(texts(board.face))


def test_what_the_rules_fix_on_a_space_is_printed_as_text(tmp_path):
    file = printed(tmp_path, write_game(tmp_path / "track.yaml", TRACK), "--only", "boards")
    for words in ("ladderspace5", "#panic()<b>", "issafe", "Missaturn.", "toll"):
        assert words in file.text("boards")


def test_cards_fit_their_places_and_each_player_has_a_board(tmp_path):
    text = """
players: 3
boards:
  slot: {kind: squares, columns: 2, rows: 2, per: player}
pieces:
  card: {rows: [{id: imp, text: Boo., copies: 12}]}
zones:
  deck: card
  player.held[slot]: card
play: [shuffle(deck)]
"""
    (board,) = box_of(tmp_path, text).boards
    (left, bottom), (right, top) = board.places["a1"], board.places["b2"]
    assert 63 < right - left < 70 and 88 < bottom - top < 95
    assert board.copies == 3
    assert board.size.width < 2 * 70 + 15


def test_dealt_terrain_is_tiles_that_cover_an_empty_board(tmp_path):
    box = box_of(tmp_path, ISLAND)
    (board,) = box.boards
    assert not {"forest", "desert"} & set(texts(board.face))
    apart = math.dist(board.places["a2"], board.places["b2"])
    tiles = [piece for piece in box.components if piece.kind == "land"]
    assert [(tile.outline, tile.copies) for tile in tiles] == [("hexagon", 4), ("hexagon", 3)]
    assert tiles[0].size.width == pytest.approx(apart, abs=0.02)
    assert tiles[0].size.height == pytest.approx(apart * 2 / math.sqrt(3), abs=0.02)


def test_a_growing_board_is_only_its_tiles(tmp_path):
    game = write_game(tmp_path / "roads.yaml", ROADS)
    file = printed(tmp_path, game, "--only", "tiles,boards", "--no-backs")
    assert file.said["boards"] == 0
    tiles = file.pieces()
    assert [tile.cell.size for tile in tiles] == [(45, 45)] * 4
    assert ["lava" in tile.front for tile in tiles].count(True) == 1
    bend = next(tile.cell for tile in tiles if "lava" not in tile.front)
    image, (x, y) = picture_of(file.pages[0]), bend.middle
    spots = (x, y + 21), (x + 21, y), (x, y - 21), (x - 21, y)
    colours = [image.getpixel((round(2 * x), image.height - round(2 * y))) for x, y in spots]
    assert [red > 230 for red, _, _ in colours] == [True, True, False, False]


def picture_of(page):
    """Two pixels to a millimetre."""
    return page.page.render(scale=2 * MM).to_pil().convert("RGB")


def share_of(page, colour):
    counts = picture_of(page).getcolors(1 << 24)
    near = sum(n for n, each in counts if math.dist(each, colour) < 12)
    return near / sum(n for n, _ in counts)


def test_pictures_cover_a_board_and_a_place_unless_ink_is_saved(tmp_path):
    Image.new("RGB", (30, 20), (0, 0, 250)).save(tmp_path / "sea.png")
    Image.new("RGB", (30, 20), (250, 0, 0)).save(tmp_path / "fire.png")
    text = """
boards:
  hex: {kind: hexes, columns: 2, rows: 1}
tables:
  hex: {rows: [{id: a1, picture: fire.png}]}
layout:
  hex: {picture: sea.png, size: 60}
"""
    game, paper = write_game(tmp_path / "art.yaml", text + PLAY), 210 * 297
    one_hex, both = 60 * 60 * math.sqrt(3) / 2, 120 * 60 * 2 / math.sqrt(3)
    (page,) = printed(tmp_path, game, "--only", "boards").pages
    assert share_of(page, (250, 0, 0)) == pytest.approx(one_hex / paper, rel=0.1)
    assert share_of(page, (0, 0, 250)) == pytest.approx((both - one_hex) / paper, rel=0.1)
    (page,) = printed(tmp_path, game, "--only", "boards", "--save-ink").pages
    assert share_of(page, (255, 255, 255)) > 0.97


def test_a_text_with_too_little_room_is_whole_and_reported(tmp_path, chinese_font):  # noqa: F811
    words = "经过这里的时候从银行领取两百元" * 8 + "完"
    text = f"""
boards:
  space: {{kind: track, size: 2}}
tables:
  space: {{rows: [{{id: space_1, name: 长安, text: {words}}}]}}
layout:
  space: {{size: 18}}
"""
    file = printed(tmp_path, write_game(tmp_path / "long.yaml", text + PLAY), "--only", "boards")
    assert Counter("长安" + words) <= Counter(file.text("boards"))
    assert [warning["code"] for warning in file.said["warnings"]] == ["text-too-small"]
