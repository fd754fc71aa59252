"""`--tts`, read back as the program's public descriptions say that it reads a save."""

import json
import re
from collections import Counter
from itertools import combinations
from pathlib import Path, PurePosixPath, PureWindowsPath
from urllib.parse import urlsplit
from urllib.request import url2pathname

import pytest
from cli_support import run, write_game
from msgspec.structs import replace
from PIL import Image

from ruleengine.definition import read_game
from ruleengine.export.inventory import inventory
from ruleengine.export.model import Dice, Size
from ruleengine.export.raster import Renderer
from ruleengine.export.tts import hosted_base, table, write_save
from ruleengine.export.tts.addresses import local_base
from ruleengine.export.tts.textures import SHEET_CARDS, grid

TINTS = {f"Card {n}": (3 * n, 40, 250 - 3 * n) for n in range(72)}
ROWS = [{"id": f"c{n}", "name": name, "copies": 1 + n % 3} for n, name in enumerate(TINTS)]
LOOKS = "\n".join(f"  c{n}: {{colour: '#{bytes(t).hex()}'}}" for n, t in enumerate(TINTS.values()))
GAME = f"""
name: Big den
players: 3
rulebook: |
  ## Goal
  Win **quickly**, with \\[b\\]style.
pieces:
  card: {{start: deck, rows: {json.dumps(ROWS)}}}
  crown:
    start: throne
    rows: [{{id: crown, name: "[ff0000]Crown", text: "{{en}}Draw [b]two[/b]."}}]
  coin: {{copies: 5, start: bank}}
  gem: {{copies: 30, start: mine}}
grids:
  square: {{columns: 3, rows: 2}}
zones:
  deck: {{holds: card, seen_by: nobody}}
  throne: crown
  bank: coin
  mine: gem
state: {{pips: 0}}
play:
  - shuffle(deck); pips = roll(6)
  - end: done
endings:
  done: {{rank: [most: 0]}}
layout:
{LOOKS}
  card: {{size: 30x42}}
  crown: {{size: 88x63}}
  coin: {{as: token}}
  gem: {{as: token}}
  square: {{size: 25}}
"""


@pytest.fixture(scope="module")
def game(tmp_path_factory):
    return write_game(tmp_path_factory.mktemp("tts") / "den.yaml", GAME)


@pytest.fixture(scope="module")
def save(game):
    result = run("export", game, "--tts", game.parent / "my #1 桌")
    assert result.status == 0, result.err
    assert "has not been opened in Tabletop Simulator" in result.out
    return json.loads((game.parent / "my #1 桌" / "den.json").read_bytes())


@pytest.fixture(scope="module")
def box(game):
    return inventory(read_game(game))


def saved(box, folder, **changes):
    made = write_save(Renderer(replace(box, **{"boards": (), **changes})), None, folder)
    return json.loads(made.file.read_bytes()), made


def everything(objects):
    for each in objects:
        yield each
        yield from everything(each.get("ContainedObjects", ()))


def named(save, name):
    return [each for each in save["ObjectStates"] if each["Name"] == name]


def opened(url):
    return Image.open(Path(url2pathname(urlsplit(url).path)))


def cell(sheet, custom, number):
    width, height = sheet.width // custom["NumWidth"], sheet.height // custom["NumHeight"]
    row, column = divmod(number, custom["NumWidth"])
    return sheet.crop((column * width, row * height, (column + 1) * width, (row + 1) * height))


def test_each_card_id_names_a_cell_that_holds_that_card(save):
    (deck,) = named(save, "Deck")
    cards = deck["ContainedObjects"]
    assert Counter(card["Nickname"] for card in cards) == {r["name"]: r["copies"] for r in ROWS}
    assert deck["DeckIDs"] == [card["CardID"] for card in cards]
    assert deck["Transform"]["rotZ"] == 180  # Face down.
    sheets = {key: opened(custom["FaceURL"]) for key, custom in deck["CustomDeck"].items()}
    assert len(sheets) == 2
    for card in cards:
        key, number = str(card["CardID"] // 100), card["CardID"] % 100
        custom = deck["CustomDeck"][key]
        assert card["CustomDeck"] == {key: custom}
        assert number < custom["NumWidth"] * custom["NumHeight"] - 1
        face = cell(sheets[key], custom, number)
        corners = face.getpixel((1, 1)), face.getpixel((face.width - 2, face.height - 2))
        assert corners == (TINTS[card["Nickname"]],) * 2
    for key, custom in deck["CustomDeck"].items():
        hidden = cell(sheets[key], custom, custom["NumWidth"] * custom["NumHeight"] - 1)
        assert hidden.tobytes() == opened(custom["BackURL"]).tobytes()
        assert sheets[key].mode == "RGB"


@pytest.mark.parametrize("size", [Size(63, 88), Size(88, 63), Size(70, 120), Size(20, 280)])
def test_every_grid_is_within_the_limits_and_has_a_spare_cell(size):
    for cards in range(1, SHEET_CARDS + 1):
        columns, rows, dpi = grid(cards, size)
        assert 2 <= columns <= 10 and 2 <= rows <= 7 and columns * rows > cards
        assert columns * round(size.width / 25.4 * dpi) <= 4096
        assert rows * round(size.height / 25.4 * dpi) <= 4096


def test_one_card_is_no_deck_and_a_wide_one_is_sideways(save):
    (crown,) = named(save, "Card")
    assert crown["SidewaysCard"] and not named(save, "Deck")[0]["SidewaysCard"]
    ((key, custom),) = crown["CustomDeck"].items()
    assert key not in named(save, "Deck")[0]["CustomDeck"] and crown["CardID"] == 100 * int(key)
    assert cell(opened(custom["FaceURL"]), custom, 0).size == (1039, 744)


def test_tokens_dice_and_hands_are_as_many_as_the_rules_say(save):
    assert [stack["Number"] for stack in named(save, "Custom_Tile_Stack")] == [5]
    assert [len(bag["ContainedObjects"]) for bag in named(save, "Bag")] == [30]
    assert len(named(save, "Die_6")) == 1
    assert len({hand["FogColor"] for hand in named(save, "HandTrigger")}) == 3


def test_snap_points_lie_on_the_boards_squares(save, box):
    (board,) = named(save, "Custom_Tile")
    image, size = opened(board["CustomImage"]["ImageURL"]), box.boards[0].size
    assert board["Locked"] and board["Transform"]["rotY"] == 180
    assert image.width / image.height == pytest.approx(size.width / size.height, rel=0.01)
    mm = board["Transform"]["scaleX"] * 88 / 3.06
    assert 2 * mm == pytest.approx(min(size.width, size.height), abs=0.01)
    points = [point["Position"] for point in board["AttachedSnapPoints"]]
    on_table = dict(
        zip(box.boards[0].places, ((-p["x"] * mm, -p["z"] * mm) for p in points), strict=True)
    )
    assert len(on_table) == 6
    (left, near), (right, far) = on_table["a1"], on_table["c2"]
    assert (right - left, far - near) == pytest.approx((50, 25), abs=0.01)


def test_text_stays_text_and_nothing_has_a_script(save):
    (crown,) = named(save, "Card")
    assert crown["Nickname"] == "［ff0000］Crown"
    assert crown["Description"] == "｛en｝Draw ［b］two［/b］."
    tabs = {tab["title"]: tab["body"] for tab in save["TabStates"].values()}
    assert tabs["Goal"] == "Win [b]quickly[/b], with ［b］style."
    objects = list(everything(save["ObjectStates"]))
    assert not any(each["LuaScript"] or each["XmlUI"] for each in (save, *objects))
    assert len({each["GUID"] for each in objects}) == len(objects)
    assert all(re.fullmatch("[0-9a-f]{6}", each["GUID"]) for each in objects)


def test_an_edit_renames_only_its_sheet_and_keeps_the_guids(box, tmp_path):
    first, second = box.components[:2]
    before, old = saved(box, tmp_path, components=(first, second))
    edited = replace(second, front={**second.front, "label": "New"})
    after, new = saved(box, tmp_path, components=(first, edited))
    assert [name.split("-")[1] for name in set(old.images) ^ set(new.images)] == ["sheet"] * 2
    assert {file.name for file in tmp_path.glob("*.png")} == set(new.images)
    guids = [[each["GUID"] for each in everything(s["ObjectStates"])] for s in (before, after)]
    assert guids[0] == guids[1]


def test_backs_that_differ_have_a_sheet_of_their_own(box, tmp_path):
    first, second, third = box.components[:3]
    cards = replace(first, back=third.front), replace(second, back={})
    (deck,) = named(saved(box, tmp_path, components=cards)[0], "Deck")
    (custom,) = deck["CustomDeck"].values()
    assert custom["UniqueBack"]
    backs = [cell(opened(custom["BackURL"]), custom, n).getpixel((1, 1)) for n in (0, 1)]
    assert backs == [TINTS["Card 2"], TINTS["Card 1"]]


def test_what_the_program_lacks_is_replaced_or_reported(box, tmp_path):
    dice = Dice(3, 2), Dice(100, 1)
    save, made = saved(box, tmp_path, components=(), dice=dice, players=12)
    assert [die["Description"] for die in named(save, "Die_4")] == [
        "Roll again if it shows more than 3."
    ] * 2
    assert len(named(save, "HandTrigger")) == 10
    assert ["10 players" in str(made.lacks[0]), "100 sides" in str(made.lacks[1])] == [True, True]


@pytest.mark.parametrize("players", range(1, 11))
def test_nothing_overlaps_or_leaves_the_table(players):
    sizes = [(7.0 * players, 20.0), *[(3.0, 3.0), (4.0, 1.0), (0.5, 0.7)] * players]
    scale, centres = table.arrange(sizes)
    assert scale == 1 or players > 3
    boxes = [(*at, w * scale / 2, d * scale / 2) for at, (w, d) in zip(centres, sizes, strict=True)]
    assert all(abs(x) + w <= 26 and abs(z) + d <= 16 for x, z, w, d in boxes)
    for hand in table.hands(players):
        half = (hand.width / 2, 2) if hand.turn % 180 == 0 else (2, hand.width / 2)
        boxes.append((hand.x, hand.z, *half))
    assert len(boxes) == len(sizes) + players
    for a, b in combinations(boxes, 2):
        assert abs(a[0] - b[0]) > a[2] + b[2] or abs(a[1] - b[1]) > a[3] + b[3]


@pytest.mark.parametrize(
    ("given", "base"),
    [
        ("https://example.com", "https://example.com/"),
        ("http://example.com:81/my game/", "http://example.com:81/my%20game/"),
        ("https://example.com/my%20game/100%", "https://example.com/my%20game/100%25/"),
        ("https://例子.example/牌", "https://xn--fsqu00a.example/%E7%89%8C/"),
    ],
)
def test_a_base_url_is_quoted_once(given, base):
    assert hosted_base(given) == base


def test_a_local_url_is_written_as_the_program_writes_one():
    assert local_base(PureWindowsPath(r"C:\My Games\牌")) == "file:///C:/My Games/牌/"
    assert local_base(PureWindowsPath(r"\\nas\games\a")) == "file://nas/games/a/"
    assert local_base(PurePosixPath("/home/a#1")) == "file:///home/a%231/"
    undecoded = "/牌".encode().decode("ascii", "surrogateescape")
    assert local_base(PurePosixPath(undecoded)) == "file:///%E7%89%8C/"


def test_hosted_images_are_all_under_the_base_url(tmp_path):
    result = run("export", "kuhn_poker", "--tts", tmp_path, "--base-url", "https://example.com/k")
    assert result.status == 0, result.err
    text = (tmp_path / "kuhn_poker.json").read_text("utf-8")
    urls = set(re.findall(r'URL": "([^"]+)', text))
    assert urls == {f"https://example.com/k/{file.name}" for file in tmp_path.glob("*.png")}
    assert urls and tmp_path.name not in text


@pytest.mark.parametrize(
    "url", ["example.com", "", "C:\\a", "https://example.com/?dl=1", "https://a:b@example.com"]
)
def test_a_base_url_that_cannot_work_is_refused(tmp_path, url):
    result = run("export", "kuhn_poker", "--tts", tmp_path / "out", "--base-url", url)
    assert (result.status, "--base-url" in result.err) == (2, True)
    assert not (tmp_path / "out").exists()
