"""Cards as designers really write them: long texts, sizes in inches, emoji and `X[mana]`."""

import json

import pytest
from cli_support import run, write_game
from face_support import print_faces  # noqa: F401
from pdf_support import squeezed

from ruleengine.definition import read_game
from ruleengine.diagnostics import DefinitionError
from ruleengine.export.inventory import inventory
from ruleengine.export.typesetting.fonts import what_to_install
from ruleengine.program.ir.art import ICON
from ruleengine.program.ir.hints import COLOURS
from ruleengine.program.ir.sizes import read_length, read_sides

# ruff: noqa: F811

LONG = "Each rival shows their hand and discards the dearest card in it. " * 9
GAME = f"""
pieces:
  card:
    rows:
      - {{id: brief, attack: 81, life: 92, text: Flies.}}
      - {{id: wordy, attack: 81, life: 92, text: "{LONG}"}}
zones:
  deck: {{holds: card, seen_by: nobody}}
play: [shuffle(deck)]
endings:
  over: {{rank: [most: 0]}}
"""


def game_with(folder, more):
    return write_game(folder / "game.yaml", GAME + more)


def test_a_long_text_goes_under_the_side_marks_and_not_between_them(tmp_path, print_faces):
    faces, warnings = print_faces(
        game_with(tmp_path, "layout: {card: {left: attack, right: life}}")
    )
    assert faces["card.brief"].text_in(0, 38, 18, 20) == "81attack"
    wordy = faces["card.wordy"]
    assert wordy.text_in(0, 15, 18, 19) == "81attack"
    assert wordy.text_in(45, 15, 18, 19) == "92life"
    assert wordy.text_in(3, 33, 57, 50) == squeezed(LONG)
    assert warnings == []


def test_a_token_s_back_has_a_colour_word_only_if_its_zone_gives_one(tmp_path):
    def back(layout):
        box = inventory(
            read_game(game_with(tmp_path, f"layout: {{card: {{as: token}}, {layout}}}"))
        )
        return box.components[0].back["colour"]

    assert back("brief: {colour: red}") not in COLOURS.values()
    assert back("deck: {colour: red}") == COLOURS["red"]


@pytest.mark.parametrize(
    ("text", "sides"),
    [
        ("2.5x3.5in", (63.5, 88.9)),
        ('2.5" X 3.5"', (63.5, 88.9)),
        ("2,5 × 3,5 英寸", (63.5, 88.9)),
        ("2in x 88mm", (50.8, 88)),
        ("63 x 88", (63, 88)),
        ("63x88cm", None),
        ("63x88x2", None),
    ],
)
def test_a_size_can_be_in_inches(text, sides):
    assert read_sides(text) == sides


def test_a_length_can_be_in_inches():
    assert [read_length(text) for text in (".125in", "1 inch", "3mm")] == [3.175, 25.4, 3]


@pytest.mark.parametrize("size", ["1in", "4mm"])
def test_a_font_size_is_only_in_points(tmp_path, size):
    box = f"{{x: 4, y: 4, width: 50, height: 20, text: Hello, font_size: {size}}}"
    game = game_with(tmp_path, f"designs: {{card: {{size: poker, boxes: {{title: {box}}}}}}}")
    with pytest.raises(DefinitionError, match="is in points"):
        inventory(read_game(game))


def test_an_emoji_is_told_which_font_has_it():
    assert "Noto Color Emoji" in str(what_to_install(["🔥"]))
    assert "Emoji" not in str(what_to_install(["ก"]))


def test_an_icon_can_follow_an_x_but_not_a_word():
    assert ICON.findall("X[a] 2x[b] 支付X[c] box[d] MAX[e] y[f] bank[g]") == ["a", "b", "c"]


def test_an_export_warns_of_what_would_be_printed_wrongly(tmp_path):
    (tmp_path / "cards.csv").write_text("Name,How many,Text\nFox,3,Gain [gld].\nOwl,2,Fly.\n")
    rules = GAME[GAME.index("zones:") :] + "icons: {gold: coin}\nconstants: {spare: 1}"
    game = write_game(tmp_path / "game.yaml", "pieces: {card: {from: cards.csv}}\n" + rules)
    told = json.loads(run("export", game, "--images", tmp_path / "faces", "--json").out)
    assert [(each["code"], each["line"]) for each in told["warnings"]] == [
        ("unread-count", 1),
        ("unknown-icon", 2),
    ]
