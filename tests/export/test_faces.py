"""The usual faces of cards and tokens: what they print, fitting, colours and fonts."""

import json
import shutil
from functools import partial
from itertools import pairwise

import pytest
import typst
from cli_support import run, write_game
from face_support import print_faces  # noqa: F401
from native_support import TOOLS_ARE_REQUIRED
from pdf_support import squeezed
from PIL import Image, ImageStat

from ruleengine.diagnostics import DefinitionError
from ruleengine.export.model import Size
from ruleengine.export.typesetting import fonts
from ruleengine.export.typesetting.symbols import outlines
from ruleengine.program.ir.hints import PICTURES

# ruff: noqa: F811

RED, BLUE = (0xC8, 0x37, 0x2D), (0x1F, 0x62, 0xC4)
SENTENCE = "Each rival shows their hand and discards the dearest card in it. "
RULES = """
zones:
  deck: {holds: card, seen_by: nobody}
play: [shuffle(deck)]
endings:
  over: {rank: [most: 0]}
"""


def cards(folder, *rows, more=""):
    """The first row is on line 4, and its id is `card.c0`."""
    written = (json.dumps({"id": f"c{n}", **row}, ensure_ascii=False) for n, row in enumerate(rows))
    listed = "\n".join(f"      - {row}" for row in written)
    return write_game(folder / "game.yaml", f"pieces:\n  card:\n    rows:\n{listed}{RULES}{more}")


@pytest.fixture
def noto():
    found = [font for font in fonts.installed(None).fonts() if font.family == "Noto Sans CJK SC"]
    if not found and not TOOLS_ARE_REQUIRED:
        pytest.skip("Noto Sans CJK is not installed")
    return found[0].path


@pytest.fixture
def no_system_fonts(monkeypatch):
    monkeypatch.setattr(typst, "Fonts", partial(typst.Fonts, include_system_fonts=False))
    monkeypatch.setattr(fonts, "installed", fonts.installed.__wrapped__)


def test_the_exports_have_every_picture_of_the_page():
    assert tuple(outlines()) == PICTURES


def test_text_is_printed_as_typed(tmp_path, print_faces):
    text = """#panic() $x$ *a* _b_ // "c" 'd' <b>e</b> @f `g` -- --- ... ~ \\ = office"""
    faces, warnings = print_faces(cards(tmp_path, {"name": "#read(1) *x*", "text": text}))
    assert squeezed(text) in faces["card.c0"].text
    assert "#read(1)*x*" in faces["card.c0"].text
    assert warnings == []


def test_each_mark_is_where_the_layout_puts_it(tmp_path, print_faces):
    row = {"name": "Gate", "text": "Opens.", "cost": 7, "west": 81, "east": 92, "sort": "wall"}
    layout = "layout:\n  card: {corner: cost, left: west, right: east, foot: sort, symbol: star}"
    face = print_faces(cards(tmp_path, row, more=layout))[0]["card.c0"]
    assert face.text_in(45, 0, 18, 15) == "7cost"
    assert face.text_in(0, 15, 18, 40) == "81west"
    assert face.text_in(45, 15, 18, 40) == "92east"
    assert face.text_in(0, 75, 63, 8) == "wall"


@pytest.mark.parametrize("size", [Size(44, 63), Size(88, 63), Size(22, 22)], ids=str)
def test_nothing_is_cut_off_or_printed_over_other_text(tmp_path, print_faces, size):
    rows = [
        {"name": "W" * 40, "text": "M" * 90, "cost": 123456789},
        {"name": "Wide " * 12, "text": "W" * 23 + " !" * 30, "cost": 1},
        {"name": "Long", "text": SENTENCE * 25, "cost": 1},
        {"name": "Lines", "text": "a\n" * 40 + "z", "cost": 1},
    ]
    game = cards(tmp_path, *rows, more="layout:\n  card: {corner: cost, symbol: star}")
    faces, _ = print_faces(game, size=size)
    for row, face in zip(rows, faces.values(), strict=True):
        inside = face.text_in(1, 1, size.width - 2, size.height - 2)
        for value in row.values():
            assert squeezed(str(value)) in inside
        letters, name = face.letters, squeezed(row["name"])
        at = face.text.index(squeezed(row["text"]))
        top_of_text = min(each.top for each in letters[at : at + len(squeezed(row["text"]))])
        at = face.text.index(name)
        assert max(each.bottom for each in letters[at : at + len(name)]) < top_of_text


def test_text_shrinks_and_only_what_is_too_small_is_reported_at_its_cell(tmp_path, print_faces):
    rows = [{"name": f"N{times}", "text": SENTENCE * times} for times in (1, 12, 60)]
    game = cards(tmp_path, *rows)
    faces, (warning,) = print_faces(game)
    first = [next(each for each in face.letters if each.text == "E") for face in faces.values()]
    heights = [each.bottom - each.top for each in first]
    assert heights[0] > 1.2 * heights[1] > 1.5 * heights[2]
    assert (warning.code, warning.severity, warning.place.line) == ("text-too-small", "warning", 6)
    assert warning.place.source[warning.place.column - 1 :].lstrip('"').startswith("Each rival")
    assert "`N60`" in str(warning)


def test_bleed_carries_the_colour_on_and_moves_nothing(tmp_path, print_faces):
    game = cards(tmp_path, {"name": "Fox", "text": "Runs."}, more="layout:\n  card: {colour: red}")
    plain, bled = (print_faces(game, bleed=bleed)[0]["card.c0"] for bleed in (0, 3))
    assert (plain.size, bled.size) == ((63, 88), (69, 94))
    assert bled.colour_at(0.3, 0.3) == bled.colour_at(68.5, 93.5) == RED
    for before, after in zip(plain.letters, bled.letters, strict=True):
        assert (after.left - before.left, after.top - before.top) == pytest.approx((3, 3), abs=0.01)


@pytest.mark.parametrize("form", ["card", "token"])
@pytest.mark.parametrize("back", [False, True])
def test_saving_ink_takes_far_less_and_keeps_the_colours(tmp_path, print_faces, form, back):
    layout = f"layout:\n  card: {{as: {form}}}\n  c0: {{colour: red}}\n  c1: {{colour: blue}}\n"
    game = cards(
        tmp_path, {"name": "Fox"}, {"name": "Whale"}, more=layout + "  deck: {colour: red}"
    )
    full, saved = (print_faces(game, save_ink=on, back=back)[0] for on in (False, True))

    def ink(face):
        return 255 - ImageStat.Stat(face.image().convert("L")).mean[0]

    for piece, colour in (("card.c0", RED), ("card.c1", RED if back else BLUE)):
        assert ink(saved[piece]) < ink(full[piece]) / 3
        assert colour in {found for _, found in saved[piece].image().getcolors(100_000)}


def test_a_playing_card_has_its_index_in_two_corners(tmp_path, print_faces):
    layout = "layout:\n  ten: {symbol: '10'}\n  hearts: {symbol: heart, colour: red}\n"
    table = "pieces:\n  card:\n    every: {rank: [ten], suit: [hearts]}"
    (face,) = print_faces(write_game(tmp_path / "game.yaml", table + RULES + layout))[0].values()
    assert face.text_in(0, 0, 14, 14) == "10"
    assert sorted(face.text_in(51, 74, 12, 14)) == ["0", "1"]
    assert face.colour_at(19.5, 18) == face.colour_at(43.5, 70) == RED


def test_pictures_and_icons_are_drawn_and_a_back_s_fills_the_bleed(tmp_path, print_faces):
    for name, colour in (("fox", BLUE), ("back", RED)):
        Image.new("RGB", (40, 30), colour).save(tmp_path / f"{name}.png")
    more = "icons:\n  gold: {symbol: square, colour: red}\nlayout:\n  card: {back: back.png}"
    game = cards(tmp_path, {"text": "Gain [gold] [not]", "picture": "fox.png"}, more=more)
    front = print_faces(game)[0]["card.c0"]
    back = print_faces(game, back=True, bleed=3)[0]["card.c0"]
    assert "Gain[not]" in front.text
    assert front.colour_at(31, 30) == pytest.approx(BLUE, abs=3)
    assert RED in {colour for _, colour in front.image().getcolors(100_000)}
    for point in ((0.5, 0.5), (3, 47), (34, 47), (68.5, 93.5)):
        assert back.colour_at(*point) == pytest.approx(RED, abs=3)


@pytest.mark.parametrize(("lang", "region"), [("zh-Hans", "sc"), ("zh-Hant", "tc")])
def test_chinese_has_its_region_s_font_and_line_breaks(tmp_path, print_faces, noto, lang, region):
    rows = [{"name": "骨", "text": "天" * n + "，地。玄、黃！" * 6} for n in range(1, 5)]
    faces, warnings = print_faces(cards(tmp_path, *rows, more=f"language: {lang}"))
    assert warnings == []
    for row, face in zip(rows, faces.values(), strict=True):
        assert f"NotoSansCJK{region}" in face.fonts
        letters = face.letters[face.text.index(row["text"]) :][: len(row["text"])]
        starts = [b.text for a, b in pairwise(letters) if b.left < a.left]
        assert starts and not set(starts) & set("，。、！")


@pytest.mark.parametrize(
    ("system", "advice"), [("linux", "apt install"), ("win32", "Settings"), ("darwin", "Font Book")]
)
def test_each_system_is_told_how_to_get_a_chinese_font(monkeypatch, system, advice):
    with monkeypatch.context() as patch:
        patch.setattr(fonts.sys, "platform", system)
        hint = fonts.what_to_install(["虎"])
    assert advice in str(hint)


def test_a_character_with_no_font_is_named_with_its_card(tmp_path, print_faces, no_system_fonts):
    game = cards(tmp_path, {"name": "Café – ×2", "text": "“Ωж”"}, {"name": "Tiger", "text": "虎"})
    with pytest.raises(DefinitionError) as raised:
        print_faces(game)
    (fault,) = raised.value.diagnostics
    assert (fault.code, fault.place.line) == ("no-font", 5)
    assert "`Tiger`" in str(fault) and "`虎` (U+864E)" in str(fault) and "`fonts`" in str(fault)


def test_the_rulebook_s_characters_are_checked_too(tmp_path, no_system_fonts):
    game = cards(tmp_path, {"name": "Fox"}, more='rulebook: "# Play\\n\\nBeware the 虎."')
    result = run("export", game, "--pdf", tmp_path / "out.pdf")
    assert result.status == 1 and "U+864E" in result.err
    assert not (tmp_path / "out.pdf").exists()


def test_a_game_can_bring_its_own_font(tmp_path, print_faces, noto, no_system_fonts):
    (tmp_path / "fonts").mkdir()
    shutil.copy(noto, tmp_path / "fonts")
    faces, _ = print_faces(cards(tmp_path, {"name": "Tiger", "text": "虎"}))
    assert "虎" in faces["card.c0"].text


def test_a_card_with_no_hints_takes_the_one_colour_that_it_names(tmp_path, print_faces):
    rows = [{"suit": "red"}, {"suit": "蓝色", "text": "Flows."}, {"suit": "red", "beats": "blue"}]
    faces, _ = print_faces(cards(tmp_path, *rows))
    red, blue, both = (face.colour_at(1, 44) for face in faces.values())
    assert (red, blue) == (RED, BLUE) and both not in (RED, BLUE)
