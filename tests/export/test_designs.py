"""A designer's own `designs`."""

import pytest
from cli_support import run, write_game
from docs_support import blocks
from face_support import print_faces  # noqa: F401
from PIL import Image

import ruleengine
from ruleengine.definition import read_game
from ruleengine.export.inventory import inventory
from ruleengine.export.model import Size

# ruff: noqa: F811

GAME, VARIANT = blocks("card_design")
PICTURES = {"lantern": (200, 90, 20), "thief": (30, 40, 90), "paper": (240, 228, 200)}
AREA = "x: 4, y: 4, width: 20, height: 9"


@pytest.fixture
def market(tmp_path):
    (tmp_path / "art").mkdir()
    for name, colour in PICTURES.items():
        Image.new("RGB", (30, 40), colour).save(tmp_path / "art" / f"{name}.png")
    return lambda text=GAME: write_game(tmp_path / "market.yaml", text)


def with_box(box):
    return f"{GAME}      extra: {{{box}}}\n"


def fronts(game, **arguments):
    return {piece.id: piece.front for piece in inventory(read_game(game), **arguments).components}


def test_the_manual_s_example_is_printed_as_laid_out(market, print_faces):
    assert run("check", market(), "--json").json["games"][0]["faults"] == []
    faces, warnings = print_faces(market(), size=Size(44, 63), bleed=3)
    assert warnings == []
    lantern, thief = faces["card.lantern"], faces["card.thief"]
    assert lantern.size == (69, 94)
    assert lantern.text_in(7, 7, 11, 11) == "2"
    assert lantern.text_in(7, 46, 55, 9) == "Lantern"
    assert thief.text_in(7, 58, 5, 28) == "shadow"
    assert lantern.text_in(14, 79, 48, 7) == "Itnevergoesout."
    assert thief.text_in(14, 79, 48, 7) == ""
    assert fronts(market())["card.thief"]["version"] in thief.text
    for face, name in ((lantern, "lantern"), (thief, "thief")):
        assert face.colour_at(68.5, 0.5) == pytest.approx(PICTURES[name], abs=3)
        assert face.colour_at(0.5, 93.5) == pytest.approx(PICTURES["paper"], abs=3)
    assert lantern.colour_at(10, 50) == (0xF5, 0xC5, 0x31)


def test_a_design_is_no_part_of_the_rules(market):
    assert "designs" not in ruleengine.load(market()).rules


def test_a_variant_changes_one_key_and_the_version_mark_follows(market, tmp_path):
    base = fronts(market())["card.thief"]
    variant = tmp_path / "larger.yaml"
    variant.write_text(VARIANT, encoding="utf-8")
    changed = fronts(variant)["card.thief"]
    assert changed["design"]["boxes"][2] == {**base["design"]["boxes"][2], "font_size": 18}
    assert changed["version"] != base["version"]
    variant.write_text("extends: market.yaml\nremove: {designs: [card]}", encoding="utf-8")
    assert "design" not in fronts(variant)["card.thief"]


def test_a_box_shows_any_kind_of_cell_in_the_reader_s_language(market):
    cells = "cost: 2, rare: true, tags: [fire, fire, air], frame: art/thief.png,"
    text = with_box(f'{AREA}, text: "Cost {{cost}}: {{rare}}; {{tags}} {{{{x}}}}", picture: frame')
    text = text.replace("cost: 2,", cells) + "translations:\n  de: {rare: selten, fire: Feuer, "
    text += '"Cost {cost}: {rare}; {tags} {{x}}": "Preis {cost}: {rare}; {tags}"}'
    for lang, words in (
        ("en", "Cost 2: rare; fire ×2, air {x}"),
        ("de", "Preis 2: selten; Feuer ×2, air"),
    ):
        found = fronts(market(text), lang=lang)
        box = found["card.lantern"]["design"]["boxes"][-1]
        assert (box["text"], box["picture"]) == (words, found["card.thief"]["picture"])


def test_small_text_and_an_unknown_font_are_reported_where_they_are_written(market, print_faces):
    text = with_box('x: 4, y: 20, width: 6, height: 3, text: "{flavour}", font: Libertinus Serf')
    faces, warnings = print_faces(market(text))
    assert faces["card.lantern"].text_in(4, 20, 6, 3) == "Itnevergoesout."
    written = {w.code: w.place.source[w.place.column - 1 :] for w in warnings}
    assert written["text-too-small"].startswith("It never")
    assert written["unknown-font"].startswith("Libertinus Serf")
    assert "did you mean `Libertinus Serif`?" in str(warnings[0].hint)


@pytest.mark.parametrize(
    ("box", "code", "words"),
    [
        (f'{AREA}, text: "{{cots}}"', "unknown-column", "did you mean `cost`?"),
        (f"{AREA}, picture: stra", "unknown-column", "did you mean `star`?"),
        (f"{AREA}, fill: gren", "bad-colour", "did you mean `green`?"),
        (f"{AREA}, text: a, font_size: big", "bad-length", "points"),
        (AREA, "empty-box", "`fill`"),
        ("x: 4, y: 4, width: 20, text: a", "incomplete-box", "`height`"),
        ("x: -1, y: 4, width: 20, height: 9, text: a", "bad-length", "0 or more"),
        ("x: 44, y: 4, width: 19.5, height: 9, text: a", "box-outside", "63.5"),
    ],
)
def test_a_faulty_box_is_one_error_at_its_line(market, box, code, words):
    text = with_box(box)
    (fault,) = run("check", market(text), "--json").json["games"][0]["faults"]
    assert (fault["code"], fault["line"]) == (code, text.count("\n"))
    assert words in fault["message"] + fault["hint"]


def test_a_design_needs_a_size_and_a_kind_that_exists(market):
    for right, wrong, code in (
        ("    size: poker\n", "", "design-without-size"),
        ("designs:\n  card:", "designs:\n  crad:", "unknown-design"),
    ):
        result = run("check", market(GAME.replace(right, wrong)), "--json")
        assert [fault["code"] for fault in result.json["games"][0]["faults"]] == [code]


def test_text_may_not_cross_the_edge_of_a_circle(market):
    design = "designs:\n  card:\n    shape: circle\n    size: 30x30\n    boxes:\n"
    inside = (
        GAME[: GAME.index("designs:")]
        + design
        + "      a: {x: 5, y: 5, width: 20, height: 20, text: a}"
    )
    (piece, _) = inventory(read_game(market(inside))).components
    assert (piece.outline, piece.size) == ("circle", Size(30, 30))
    result = run("check", market(inside.replace("x: 5", "x: 2")))
    assert result.status == 1 and "outside the circle" in result.out + result.err
