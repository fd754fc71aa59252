"""Which files are read as pictures, and what comes out of them."""

import os
import struct
import unicodedata
import zlib

import pytest
from art_support import COLOURS, paint, pixels
from PIL import Image, ImageCms

from ruleengine.art import Gallery
from ruleengine.definition import read_game_text
from ruleengine.loading import build

GAME = """\
format: 1
name: One
players: 1
pieces:
  card: {rows: [{id: fox, picture: '%s'}]}
zones: {deck: card}
play: [shuffle(deck)]
"""
FOX = COLOURS["fox"]
posix_only = pytest.mark.skipif(os.name != "posix", reason="it needs links and pipes")


def read(folder, name):
    """The picture, or else the code of its one warning."""
    program = build(read_game_text(GAME % name, str(folder / "one.yaml"))).program
    (key,), gallery = program.hints.pictures, Gallery(program)
    picture, checked = gallery.picture(key), Gallery(program).faults()
    assert gallery.faults() == checked
    if picture:
        assert checked == []
        return picture
    (fault,) = checked
    assert (fault.severity, fault.place.line) == ("warning", 5)
    return fault.code


def colour(picture, at=(0, 0)):
    return pytest.approx(pixels(picture.data).getpixel(at), abs=4)


@pytest.mark.parametrize(
    "name", ["art/Café.png", r".\ART\café.PNG", "café.png", " art//Café.png ", '"art/Café.png"']
)
def test_a_name_works_as_people_type_it(name, tmp_path):
    paint(tmp_path / "Art" / unicodedata.normalize("NFD", "Café.png"), FOX)
    assert colour(read(tmp_path, name)) == FOX


@pytest.mark.parametrize(
    ("name", "code"),
    [
        ("../fox.png", "picture-outside"),
        (r"art\..\..\fox.png", "picture-outside"),
        ("TOP/fox.png", "picture-outside"),
        (r"C:\fox.png", "picture-outside"),
        ("https://example.invalid/fox", "network-file"),
        (r"\\server\fox.png", "network-file"),
        ("CON.png", "missing-picture"),
        ("x" * 300 + ".png", "missing-picture"),
    ],
)
def test_nothing_outside_the_folder_is_read(name, code, tmp_path):
    paint(tmp_path / "fox.png", FOX)
    (tmp_path / "game" / "art").mkdir(parents=True)
    assert read(tmp_path / "game", name.replace("TOP", str(tmp_path))) == code


@posix_only
def test_links_out_and_pipes_are_refused(tmp_path):
    game = tmp_path / "game"
    (game / "inner").mkdir(parents=True)
    (game / "out.png").symlink_to(paint(tmp_path / "fox.png", FOX))
    (game / "art").symlink_to(tmp_path)
    (game / "in.png").symlink_to(paint(game / "inner" / "own.png", FOX))
    (game / "loop.png").symlink_to(game / "loop.png")
    os.mkfifo(game / "pipe.png")
    assert read(game, "out.png") == read(game, "art/fox.png") == "picture-outside"
    assert read(game, "fox.png") == "missing-picture"
    assert read(game, "pipe.png") == "wrong-file-kind"
    assert read(game, "loop.png") == "unreadable-file"
    assert colour(read(game, "in.png")) == FOX


def test_the_content_decides_what_a_file_is(tmp_path):
    drawing = '<svg xmlns="http://www.w3.org/2000/svg"><script>1</script></svg>'
    for name in ("a.svg", "a.png"):
        (tmp_path / name).write_text(drawing)
        assert read(tmp_path, name) == "bad-picture"
    assert colour(read(tmp_path, paint(tmp_path / "b.png", FOX, format="JPEG").name)) == FOX
    Image.effect_noise((64, 64), 50).save(tmp_path / "cut.png")
    os.truncate(tmp_path / "cut.png", 900)
    assert read(tmp_path, "cut.png") == "bad-picture"


@pytest.mark.parametrize("side", [6400, 12_000, 60_000])
def test_too_many_pixels_are_refused_from_the_heading_alone(side, tmp_path):
    data = paint(tmp_path / "a.png", FOX).read_bytes()
    heading = data[12:16] + struct.pack(">II", side, side) + data[24:29]
    sealed = heading + struct.pack(">I", zlib.crc32(heading))
    (tmp_path / "a.png").write_bytes(data[:12] + sealed + data[33:])
    assert read(tmp_path, "a.png") == "over-limit"


def test_too_many_bytes_are_refused(tmp_path):
    os.truncate(paint(tmp_path / "a.png", FOX), 25_000_001)
    assert read(tmp_path, "a.png") == "over-limit"


def test_a_photo_comes_out_upright_smaller_and_without_its_metadata(tmp_path):
    photo, exif = Image.new("RGB", (2800, 200), "blue"), Image.Exif()
    photo.paste("red", (0, 0, 1400, 200))
    exif.update({0x0112: 6, 0x010E: "taken at home"})  # 6: the left edge is the top.
    photo.save(tmp_path / "a.jpg", exif=exif, comment="taken at home", quality=95)
    picture = read(tmp_path, "a.jpg")
    assert (picture.width, picture.height) == pixels(picture.data).size == (100, 1400)
    assert colour(picture, (50, 10)) == (255, 0, 0)
    assert colour(picture, (50, 1390)) == (0, 0, 255)
    assert b"at home" not in picture.data


SRGB = ImageCms.ImageCmsProfile(ImageCms.createProfile("sRGB")).tobytes()


@pytest.mark.parametrize(
    ("name", "mode", "given", "options", "expected"),
    [
        ("a.jpg", "CMYK", (255, 0, 255, 0), {}, (0, 255, 0)),
        ("a.png", "I;16", 0x8080, {}, (128, 128, 128)),
        ("a.png", "1", 1, {}, (255, 255, 255)),
        ("a.png", "LA", (90, 100), {}, (90, 90, 90, 100)),
        ("a.png", "RGBA", (*FOX, 255), {}, FOX),
        ("a.png", "RGBA", (*FOX, 128), {"icc_profile": SRGB}, (*FOX, 128)),
        ("a.png", "RGB", FOX, {"icc_profile": b"damaged"}, FOX),
        ("a.gif", "P", 0, {"transparency": 0}, (0, 0, 0, 0)),
        ("a.webp", "RGB", FOX, {"lossless": True}, FOX),
        ("a.bmp", "RGB", FOX, {}, FOX),
    ],
)
def test_each_kind_of_colour_comes_out_right(name, mode, given, options, expected, tmp_path):
    picture = read(tmp_path, paint(tmp_path / name, given, mode=mode, **options).name)
    assert colour(picture) == expected
    assert picture.is_clear == (len(expected) == 4)
