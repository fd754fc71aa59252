"""`--images`, read back with Pillow and a CSV reader."""

import csv

import numpy as np
import pytest
from cli_support import run, write_game
from PIL import Image

from ruleengine.export import images
from ruleengine.export.file_names import distinct_stems, stem
from ruleengine.export.raster import png

GAME = """
pieces:
  card:
    start: deck
    rows:
      - {id: fox, name: "=1+1", copies: 3}
      - {id: Fox, name: "../狐狸", copies: 2}
  coin: {copies: 5}
grids:
  square: {columns: 3, rows: 2}
zones:
  deck: {holds: card, seen_by: nobody}
  bank: coin
play:
  - shuffle(deck)
  - end: done
endings:
  done: {rank: [most: 0]}
layout:
  fox: {colour: "#c02020"}
  Fox: {colour: "#2020c0"}
  coin: {as: token, size: 25.4}
  square: {size: 20}
"""


def exported(tmp_path, *flags):
    folder = tmp_path / "out"
    result = run("export", write_game(tmp_path / "den.yaml", GAME), "--images", folder, *flags)
    assert result.status == 0, result.err
    with (folder / "index.csv").open(encoding="utf-8-sig", newline="") as file:
        return folder, {row["id"]: row for row in csv.DictReader(file)}, result


def test_each_face_has_one_image_at_print_size_and_the_index_counts_them(tmp_path):
    folder, index, _ = exported(tmp_path)
    red, blue, coin, board = index.values()
    assert [row["copies"] for row in index.values()] == ["3", "2", "5", "1"]
    assert (red["name"], blue["name"]) == ("'=1+1", "../狐狸")
    assert red["back"] == blue["back"] == "back-card.png"
    assert red["front"].casefold() != blue["front"].casefold()
    listed = {row[side] for row in index.values() for side in ("front", "back")} - {""}
    assert {file.name for file in folder.glob("*.png")} == listed
    for row, colour in (red, (192, 32, 32)), (blue, (32, 32, 192)):
        image = Image.open(folder / row["front"])
        assert image.size == (744, 1039)  # 63 by 88 mm
        assert image.info["dpi"] == pytest.approx((300, 300), abs=0.01)
        assert image.getpixel((0, 0)) == image.getpixel((743, 1038)) == colour
    disc = Image.open(folder / coin["front"]).getchannel("A")
    assert disc.size == (300, 300)
    assert [disc.getpixel(at) for at in [(30, 30), (60, 60), (150, 3), (270, 270)]] == [
        0,
        255,
        255,
        0,
    ]
    assert Image.open(folder / board["front"]).width == round(float(board["width_mm"]) / 25.4 * 300)


def test_bleed_adds_to_every_side_and_a_huge_image_keeps_its_true_size(tmp_path, monkeypatch):
    monkeypatch.setattr(images, "MOST_PIXELS", 400_000)
    folder, index, result = exported(tmp_path, "--bleed", "2.54", "--only", "cards,tokens")
    card, _, coin = index.values()
    assert Image.open(folder / coin["front"]).size == (360, 360)
    image = Image.open(folder / card["front"])
    assert 390_000 < image.width * image.height <= 400_000
    assert image.width / image.info["dpi"][0] * 25.4 == pytest.approx(63 + 2 * 2.54, abs=0.1)
    assert f"{card['front']} is very large, so it has only {card['dpi']} dots" in result.out


@pytest.mark.parametrize("channels", [3, 4])
def test_pillow_reads_the_pixels_that_were_encoded(tmp_path, channels):
    pixels = np.random.default_rng(1).integers(0, 256, (7, 300, channels), np.uint8)
    turned = np.rot90(pixels)
    (tmp_path / "a.png").write_bytes(png(turned, 300))
    Image.open(tmp_path / "a.png").verify()
    assert np.array_equal(Image.open(tmp_path / "a.png"), turned)


@pytest.mark.parametrize(
    ("text", "name"),
    [
        ("card.Old Fox", "card-old-fox"),
        ("../..\\up:*?", "up"),
        ("CON", "con_"),
        ("lpt¹", "lpt1_"),
        ("牌.狐狸", "牌-狐狸"),
        ("cafe\u0301. ", "café"),
        ("♠", "_"),
        ("狐" * 200, "狐" * 26),
    ],
)
def test_a_file_name_is_safe_everywhere(text, name):
    assert stem(text) == name


def test_names_that_the_locale_cannot_spell_are_still_distinct(monkeypatch):
    monkeypatch.setattr("os.fsencode", lambda name: name.encode("ascii"))
    names = set(distinct_stems({1: "擂鼓", 2: "顺风", 3: "fox"}).values())
    assert len(names) == 3 and "fox" in names and all(map(str.isascii, names))


def test_names_that_a_file_system_would_confuse_differ_whatever_their_order():
    texts = ["fox", "FOX", "f.ox", "f ox", "é", "e\u0301", "x" * 99 + "a", "x" * 99 + "b", "owl"]
    names = distinct_stems({text: text for text in texts})
    assert len({name.upper() for name in names.values()}) == len(texts)
    assert names == distinct_stems({text: text for text in reversed(texts)})
    assert names["owl"] == "owl"
