"""How a game names its pictures and icons, and that they are no part of its rules."""

import json
import shutil

import pytest
from art_support import ART, COLOURS, LIST, RULES, colours, paint, wood
from cli_support import run
from docs_support import blocks

import ruleengine
from ruleengine.definition import from_data, read_game, read_game_text
from ruleengine.export.inventory import inventory
from ruleengine.export.typesetting import runs
from ruleengine.language import check
from ruleengine.loading import build
from ruleengine.records import make_record

BARE = "\n".join(line.rpartition(",")[0] for line in LIST.splitlines())
FOX, OWL, HARE, BACK = COLOURS.values()


def with_card(card):
    return RULES.replace("{from: cards.csv}", card)


def faults(game):
    (report,) = run("check", game, "--no-play", "--json").json["games"]
    assert report["ok"]
    return [(fault["code"], fault["line"]) for fault in report["faults"]]


@pytest.mark.parametrize("heading", ["picture", "Image", "图片", "Image File", "@portrait"])
def test_a_column_of_file_names_gives_pictures_and_leaves_the_rules_alone(heading, tmp_path):
    before = ruleengine.load(wood(tmp_path, "", BARE)).rules
    game = wood(tmp_path, cards=LIST.replace("picture", heading))
    assert colours(game) == COLOURS
    assert json.dumps(ruleengine.load(game).rules) == json.dumps(before)
    assert faults(game) == []


def test_names_that_differ_only_in_spacing_stay_different_files(tmp_path):
    cards = LIST.replace("art/fox", "a b").replace("art/owl", "a_b").replace("art/hare", "A-b")
    game = wood(tmp_path, cards=cards)
    for name, colour in (("a b", FOX), ("a_b", OWL), ("A-b", HARE)):
        paint(tmp_path / f"{name}.png", colour)
    assert colours(game) == COLOURS


@pytest.mark.parametrize(
    ("card", "art", "expected"),
    [
        (
            "{every: {worth: [1, 2]}, rows: [{name: Odd, worth: 3, image: owl.png}],"
            " except: [{id: card_2, image: fox.png}]}",
            "",
            {"card_2": FOX, "odd": OWL},
        ),
        (
            "{fields: {worth: 1, picture: hare.png}, rows: [{id: a}, {id: b, picture: owl.png}]}",
            "",
            {"a": HARE, "b": OWL},
        ),
        (
            "{fields: {worth: 1}, rows: [{id: fox}, {id: owl}]}",
            "layout: {card: {picture: id}}",
            {"fox": FOX, "owl": OWL},
        ),
        (
            "{fields: {worth: 1}, rows: [{id: a, face: fox}, {id: b, face: owl}]}",
            "layout: {card: {picture: face}, b: {picture: hare.png}}",
            {"a": FOX, "b": HARE},
        ),
        (
            "{fields: {worth: 1}, rows: [{id: a, suit: day}, {id: b, suit: night}]}",
            "enums: {suit: [day, night]}\n"
            "layout: {card: {picture: fox.png}, night: {picture: owl.png}}",
            {"a": FOX, "b": OWL},
        ),
        (
            "{fields: {worth: 1}, rows: [{id: a, 卡背: back.png}, {id: b}]}",
            "",
            {"back": BACK},
        ),
        ("{fields: {worth: 1}}", "layout: {deck: {back: back.png}}", {"back": BACK}),
    ],
)
def test_each_way_to_name_a_picture(card, art, expected, tmp_path):
    game = wood(tmp_path, art, rules=with_card(card))
    assert colours(game) == expected
    assert ".png" not in json.dumps(ruleengine.load(game).rules)
    assert check(read_game(game)) == []


def test_a_column_that_the_game_uses_keeps_its_meaning(tmp_path):
    rules = RULES.replace("{p} takes [gold].", "{shown.top.picture}")
    state = ruleengine.load(game := wood(tmp_path, rules=rules)).start(1)
    card = state.legal_actions(0)[0]
    state.apply(0, card)
    assert f"art/{str(card).lower()}.png" in json.dumps(state.history(0))
    assert colours(game) == COLOURS

    words = wood(tmp_path, "", LIST.replace("art/", "").replace(".png", ""))
    assert colours(words) == {}
    assert ruleengine.load(words).rules["pieces"]["card"]["rows"][0]["picture"] == "fox"


def test_backs_that_would_tell_cards_apart_are_not_used(tmp_path):
    game = wood(tmp_path, "layout: {owl: {back: art/owl.png}}", LIST.replace("picture", "back"))
    assert colours(game) == {}
    assert faults(game) == [("telling-back", 3), ("telling-back", 19)]


def test_each_layer_of_a_variant_has_its_own_folder(tmp_path):
    wood(tmp_path / "base")
    paint(tmp_path / "mine" / "art" / "fox.png", (1, 2, 3))
    variant = tmp_path / "mine" / "mine.yaml"
    variant.write_text(
        "extends: ../base/wood.yaml\n"
        "pieces: {card: {rows: [{id: owl, picture: art/fox.png}]}}\n"
        "layout: {hare: {picture: art/hare.png}}\n"
    )
    assert colours(variant) == {"fox": FOX, "owl": (1, 2, 3), "back": BACK}
    assert faults(variant) == [("missing-picture", 3)]
    assert ".png" not in json.dumps(make_record(ruleengine.load(variant).start(1)))
    assert "instead of" in run("rules", variant, "--set", "fox.worth=9").out


def test_stored_rules_name_no_file(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    rules = ruleengine.load(wood(tmp_path)).rules
    rules["pieces"]["card"]["rows"][0]["picture"] = "art/fox.png"
    game = build(from_data(rules | {"icons": {"mana": "art/fox.png"}}, str(tmp_path / "wood.yaml")))
    assert not game.program.hints.pictures and not game.program.hints.icons
    assert game.rules["pieces"] == rules["pieces"]


def test_only_a_declared_word_in_brackets_is_an_icon(tmp_path):
    art = ART.replace("hare.png", "gone.png") + "translations: {zh: {gold: 金币}}"
    box = inventory(read_game(wood(tmp_path, art)))
    coin = {"symbol": "coin", "picture": None, "colour": "#f07d1e"}
    assert runs(box, "2[gold] bank[gold] [coin] [mana]得【金币】") == [
        "2",
        coin,
        " bank[gold] [coin] [mana]得",
        coin,
    ]
    assert runs(inventory(read_game(wood(tmp_path, ""))), "[gold]") == ["[gold]"]


def test_a_misspelt_icon_or_name_is_a_warning(tmp_path):
    art = "icons: {gold: coin, mana: cion}\nlayout: {crad: {picture: art/fox.png}}"
    game = wood(tmp_path, art, LIST.replace("[gold]", "[glod]"))
    assert faults(game) == [("unknown-icon", 2), ("bad-icon", 19), ("unknown-layout-name", 20)]


def test_an_image_in_place_of_a_board_s_outline_gets_the_line_to_write(tmp_path):
    game = wood(tmp_path, "boards: {isle: {kind: squares, size: 2, picture: art/fox.png}}")
    assert "write `isle: {picture: art/fox.png}` under `layout`" in run("check", game).err


def test_a_new_workbook_keeps_the_pictures_and_replaces_no_file(tmp_path):
    game = wood(tmp_path / "base")
    paint(tmp_path / "new" / "art" / "owl.png", (1, 2, 3))
    assert run("new", tmp_path / "new" / "mine", "--from", game, "--workbook").status == 0
    shutil.rmtree(tmp_path / "base" / "art")
    assert colours(tmp_path / "new" / "mine.yaml") == {"fox": FOX, "owl": OWL, "hare": HARE}
    made = sorted(path.name for path in (tmp_path / "new" / "art").iterdir())
    assert made == ["fox.png", "hare.png", "owl 2.png", "owl.png"]


def test_the_manual_s_example_is_clean():
    document = read_game_text(blocks("art")[0])
    assert check(document) == []
    names = [name.text for name in build(document).program.hints.pictures.values()]
    assert names == ["art/fox.png", "art/owl.jpg", "art/back.png"]
