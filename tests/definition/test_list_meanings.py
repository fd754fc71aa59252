"""What a card list means to a whole game: mappings, words, types, and the doubts that are told."""

import csv
import io
import random
import re
from pathlib import Path

import pytest
from definition.support import HEAD, write

from ruleengine.definition import from_data, plain, read_game
from ruleengine.diagnostics import DefinitionError
from ruleengine.language import check
from ruleengine.loading import build

BASE = f"""{HEAD}
enums: {{gem: [blue, green]}}
pieces:
  card:
    fields: {{rare: false, effect(): nothing}}
    rows:
      - {{id: fox, name: Fox, power: 1, guards: [1, 2], gems: [blue], kind: beast,
         effect: say("!")}}
      - {{id: owl, name: Owl, power: 2, guards: [2, none], gems: [green], kind: bird, rare: true}}
zones: {{deck: card}}
play:
  - fox.effect()
  - say: "{{fox.power + 1}} {{fox.guards[2]}} {{count(fox.gems, blue)}} {{fox.rare}}"
  - say: "{{fox.kind == beast}}"
translations:
  zh-Hans: {{power: 武力, guards: 护院, gems: 宝石, kind: 种类, rare: 稀有, effect: 效果,
    blue: 蓝, green: 绿, beast: 兽, Fox: 狐狸}}
"""
HEADINGS = "name,power,guards,gems,kind,rare,effect\n"


@pytest.fixture
def game(tmp_path):
    def make(sheet, says="{count(deck)}", keys="", more=""):
        write(tmp_path, "cards.csv", sheet)
        table = f"pieces:\n  card: {{from: cards.csv, {keys}}}\nzones: {{deck: card}}\n"
        return write(
            tmp_path, "game.yaml", f"{HEAD}{table}play:\n  - say: >-\n      {says}\n{more}"
        )

    return make


@pytest.fixture
def variant(tmp_path):
    def make(sheet, keys=""):
        write(tmp_path, "base.yaml", BASE)
        write(tmp_path, "cards.csv", sheet)
        table = f"pieces: {{card: {{from: cards.csv, {keys}}}}}"
        return write(tmp_path, "v.yaml", f"extends: base.yaml\n{table}")

    return make


def told(path):
    try:
        return check(read_game(path))
    except DefinitionError as fault:
        return list(fault.diagnostics)


def spots(path):
    return [(d.code, Path(d.place.file).name, d.place.line, d.place.column) for d in told(path)]


def said(path):
    """The first thing that the game says. Its rules as a record stores them say the same."""
    document = read_game(path)
    stored = from_data(plain(document.root), "game")
    live, replayed = (build(each).start(1).story(0)[0] for each in (document, stored))
    assert live == replayed
    return live


def rows(path):
    return plain(read_game(path).root)["pieces"]["card"]["rows"]


@pytest.mark.parametrize("heading", ["Amount", "Anzahl", "# in deck", "Card count", "枚数"])
def test_an_unread_count_shows_the_line_that_mends_it(game, heading):
    sheet = f"Name,{heading}\nFox,3\nOwl,10\n"
    (found,) = told(game(sheet))
    assert (found.code, found.place.line, found.place.column) == ("unread-count", 1, 2)
    mapping, ignoring = re.findall(r"`((?:columns|ignore): .*?)`", str(found.hint))
    assert (told(game(sheet, keys=mapping)), said(game(sheet, keys=mapping))) == ([], "13")
    assert (told(game(sheet, keys=ignoring)), said(game(sheet, keys=ignoring))) == ([], "2")


def test_a_field_with_no_column_names_the_spare_one(game):
    sheet, total = "Name,Qty,Art,VP\nFox,1,a.png,3\nOwl,1,b.png,2", "{sum(c.points for c in deck)}"
    (found,) = told(game(sheet, total, "fields: {points: 0}"))
    assert (found.code, found.place.column) == ("field-without-column", 4)
    assert "`columns: {VP: points}`" in str(found.hint)
    assert said(game(sheet, total, "fields: {points: 0}, columns: {vp: points}")) == "5"
    assert told(game(sheet, total, "fields: {points: 0}, ignore: points")) == []
    assert told(game("Name,Points\nFox,", total, "fields: {points: 0}")) == []


def test_a_mapping_that_names_no_heading_is_told(game):
    found = spots(game("Name,Qty\nFox,1", keys="columns: {Nmae: name}"))
    assert [spot[:2] for spot in found] == [("unknown-heading", "game.yaml")]


@pytest.mark.parametrize(
    "keys", ["columns: [a]", "words: [a]", "words: {a: [b]}", "ignore: {a: b}"]
)
def test_a_mapping_of_the_wrong_shape_is_an_error(game, keys):
    with pytest.raises(DefinitionError) as caught:
        read_game(game("Name\nFox", keys=keys))
    assert [d.place.line for d in caught.value.diagnostics] == [5]


def test_words_are_mapped_in_all_columns_or_in_one(game):
    keys = 'fields: {a: 7, b: 0, c: []}, words: {"?": none, "-": null, B: {x: 4}}'
    assert rows(game('name,a,b,c\n?,-,X,"1, ？"\nx,x,?,-', keys=keys)) == [
        {"id": "card_", "name": "?", "b": 4, "c": [1, "none"]},
        {"id": "x", "name": "x", "a": "x", "b": "none"},
    ]


TYPES = "Name,Type\nFox,Action\nOwl,Action - Attack\nElk,N/A\nEmu,action -  attack"


@pytest.mark.parametrize(
    ("sheet", "says", "expected"),
    [
        ("Name,Hue\nA,Red\nB,red\nC,ＲＥＤ\nD,blue", "{count(c in deck if c.hue == red)}", "3"),
        (TYPES, "{count(c in deck if c.type == Action)} {owl.type}", "1 Action - Attack"),
        (TYPES, "{count(c in deck if c.type == action_attack)} {elk.type}", "2 N/A"),
        (TYPES, "{count(c in deck if c.type == action)}", "1"),
        (TYPES, "{count(c in deck if c.type == owl.type)}", "2"),
        ("Name,Tags\nA,quick; cheap\nB,Quick", "{count(c in deck if quick in c.tags)}", "2"),
        (
            'Name,Cost\nMine,"blue: 2, green: 1"',
            "{count(mine.cost, blue)} {count(mine.cost)}",
            "2 3",
        ),
        ("Name,Note\nMine,Attack: 2", "{mine.note}", "Attack: 2"),
        ("Name,Players\nFox,2-4\nOwl,3-5", "{fox.players}", "2-4"),
        ("名稱,份數,快\n甲,2,是\n乙,3,否", "{count(c in deck if c.快)}", "2"),
        ("名称,快\n甲,是\n乙,否", "{count(c in deck if c.快 == 是)}", "1"),
        ("Name,说明\nFox,好", "{fox.说明}", "好"),
        ("Name,编号\nFox,1\nOwl,1", "{fox}", "Fox"),
        (
            "Name\nA♠\nA♥\n+1\n-1\nStrike+\nStrike\nReturn",
            "{a_heart} {minus_1} {strike}",
            "A♥ -1 Strike",
        ),
        ("Name,Qty,Cost\nFox,3,1\nOwl,2,3\nDeck total,5,\nAverage,2.5,2", "{count(deck)}", "5"),
        ("Name,Qty\nFox,3\n# woodland\nOwl,2", "{count(deck)}", "5"),
    ],
    ids=lambda value: ascii(value)[:40],
)
def test_a_list_means_what_its_author_meant(game, sheet, says, expected):
    path = game(sheet, says)
    assert (told(path), said(path)) == ([], expected)


def test_cells_that_are_worked_out_do_not_outvote_a_plain_one(game):
    sheet = "Name,N,Big\nA,1,TRUE\nB,-x,x > 1\nC,-x,x > 2\nD,-x,x > 3"
    says = "{sum(c.n for c in deck)} {count(c in deck if c.big)}"
    assert said(game(sheet, says, more="constants: {x: 2}")) == "-5 2"


@pytest.mark.parametrize("word", ["Rule", "Text", "Count"])
def test_a_card_is_not_taken_for_the_headings(game, word):
    assert said(game(f"Title,Type\nDraw Two,{word}\nBread,Keeper\nMilk,Keeper")) == "3"


@pytest.mark.parametrize(
    ("sheet", "says", "code", "line", "column"),
    [
        ("Name,N\nFox,2\nOwl,2-4", "{owl.n}", "range-in-cell", 3, 2),
        ("Name,N\nFox,3 gold", "{sum(c.n for c in deck)}", "wrong-cell-type", 2, 2),
        ("Name,Qty\nFox,n/a", "", "wrong-cell-type", 2, 2),
        ("Name,Qty\nFox,4-2", "", "range-in-cell", 2, 2),
        ("Name,N\nFox,2\nOwl,N/A", "{owl.n + 1}", "wrong-cell-type", 3, 2),
        ("Name,N\nFox,2\nOwl,3\nElk,TRUE", "{owl.n + 1}", "wrong-cell-type", 4, 2),
        ("Name,Hue\nA,red\nB,3\nC,red\nD,blue", "{a.hue == red}", "wrong-cell-type", 3, 2),
        ("Name,Hue\nA,red\nB,Red", "{a.hue == red} {a.hue == Red}", "similar-values", 3, 2),
        ("Name,Qty,Cost\nFox,3,1\n,3,2\nOwl,2,3", "", "unnamed-row", 3, 2),
        ("Name,Qty\nFox,3\n#Elk,3", "", "doubtful-comment", 3, 1),
        ("Name,Qty\nFox,3\nOwl,1\nAverage,2", "", "doubtful-total", 4, 1),
        ("Name,Qty\nFox,3\nOwl,1\nElk,2\nAlle Karten,6", "", "doubtful-total", 5, 1),
        ("Title,Qty\nFox,3\nOwl,1", "", "unread-names", 1, 1),
    ],
    ids=lambda value: ascii(value)[:30],
)
def test_a_doubt_is_told_once_at_its_cell(game, sheet, says, code, line, column):
    assert spots(game(sheet, says or "{count(deck)}")) == [(code, "cards.csv", line, column)]


def test_a_cell_holds_steps_and_triggers_in_yaml(game):
    sheet = 'Name,Effect,Triggers\nFox,"- if: true\n  then:\n    - gain(2)\n- gain(1)","{}"'
    trigger = "after: gain\nin: deck\ndo: gold += 10"
    more = "state: {gold: 0}\nfunctions:\n  gain(n): gold += n\n"
    path = game(sheet.format(trigger), "{gold}", "fields: {effect(): nothing}", more)
    path.write_text(path.read_text().replace("play:\n", "play:\n  - fox.effect()\n"))
    assert build(read_game(path)).start(1).view(0)["values"]["gold"]["value"] == 23
    write(path.parent, "cards.csv", sheet.format(trigger).replace("gain(2)", "gain(tow)"))
    (found,) = told(path)
    assert (found.place.line, found.place.column) == (2, 2)
    assert found.place.cell.arguments["line"] == 3
    assert found.place.excerpt() == "        - gain(tow)\n               ^^^"


def test_a_variant_s_list_takes_types_and_translations_from_its_base(variant):
    path = variant('名称,武力,护院,宝石,种类,稀有,效果\n狐狸,５,"3，无",蓝：2、绿：1,兽,是,无')
    assert told(path) == []
    assert rows(path) == [
        {
            "id": "fox",
            "name": "狐狸",
            "power": 5,
            "guards": [3, "none"],
            "gems": {"blue": 2, "green": 1},
            "kind": "beast",
            "rare": True,
        }
    ]


@pytest.mark.parametrize(
    ("sheet", "code", "line", "column"),
    [
        (HEADINGS + 'Elk,1,"1, 2",blue,beast,,', "needed-row", 1, 1),
        (HEADINGS.replace("power", "might") + 'Fox,1,"1, 2",blue,beast,,', "needed-column", 1, 1),
        (HEADINGS + 'Fox,1,"1, 2",blue,fish,,', "needed-word", 1, 5),
        (HEADINGS + 'Fox,四,"1, 2",blue,beast,,', "wrong-cell-type", 2, 2),
        (HEADINGS + 'Fox,1,"1, ？",blue,beast,,', "wrong-cell-type", 2, 3),
        (HEADINGS + 'Fox,1,"1, 2",purple,beast,,', "wrong-cell-type", 2, 4),
        (HEADINGS + 'Fox,1,"1, 2",blue,beast,maybe,', "wrong-cell-type", 2, 6),
        (HEADINGS + 'Fox,1,"1, 2",blue,beast,,\nElk,1,3,blue,beast,,', "short-list", 3, 3),
        (HEADINGS.replace(",effect", "") + 'Fox,1,"1, 2",blue,beast,', "dropped-column", 1, 1),
    ],
    ids=lambda value: ascii(value)[-24:],
)
def test_what_a_variant_s_list_breaks_is_told_once_in_that_list(variant, sheet, code, line, column):
    assert spots(variant(sheet)) == [(code, "cards.csv", line, column)]


@pytest.mark.parametrize(
    ("change", "code"),
    [
        ("strength: 四", "wrong-cell-type"),
        ("strength: true", "wrong-cell-type"),
        ("strength: [1, 2]", "type-mismatch"),
    ],
)
def test_a_variant_s_odd_value_is_one_error_at_its_line(tmp_path, change, code):
    text = f"extends: kungfu_king\npieces: {{boxer: {{rows: [{{id: baji, {change}}}]}}}}"
    assert [spot[:3] for spot in spots(write(tmp_path, "v.yaml", text))] == [(code, "v.yaml", 2)]


@pytest.mark.parametrize(
    ("section", "table", "sheet"),
    [
        ("tables", "round", "limit,effect\n3,\n4,"),
        ("pieces", "token", "名称,worth,数量\n绿,3,9\n蓝,4,9\n黄,5,9\n红,6,9"),
    ],
)
def test_rows_with_no_id_column_still_get_the_ids_that_the_base_needs(
    tmp_path, section, table, sheet
):
    write(tmp_path, "cards.csv", sheet)
    text = f"extends: kungfu_king\n{section}: {{{table}: {{from: cards.csv}}}}"
    assert [d for d in told(write(tmp_path, "v.yaml", text)) if d.severity == "error"] == []


def test_a_short_list_in_yaml_is_a_warning(tmp_path):
    text = "extends: kungfu_king\npieces: {location: {rows: [{id: emei, front: [2]}]}}"
    assert spots(write(tmp_path, "v.yaml", text)) == [("short-list", "v.yaml", 2, 46)]


def test_a_base_s_list_is_not_blamed_for_a_variant_s_field(game, tmp_path):
    game("Name,Qty\nFox,1")
    text = 'extends: game.yaml\nadd: {pieces: {card: {fields: {n: 0}}}}\nplay: say("{fox.n}")'
    assert told(write(tmp_path, "v.yaml", text)) == []


SHEET = [
    ["name", "copies", "cost", "colour", "tags", "rare"],
    ["Fox", "3", "1", "red", "quick, cheap", "yes"],
    ["Barn Owl", "2", "3", "blue", "quick", "no"],
    ["Elk", "4", "12", "red", "slow, dear, big", "no"],
]
RULES = (
    "{count(deck)} {sum(c.cost for c in deck)} {count(c in deck if c.colour == red)} "
    "{count(c in deck if quick in c.tags)} {count(c in deck if c.rare)} {barn_owl.colour}"
)


def rewritten(rng):
    """`SHEET` as someone else might have typed and saved it."""

    def wide(text):
        return "".join(chr(ord(char) + 0xFEE0) if char.isalnum() else char for char in text)

    def retyped(text):
        return rng.choice([str, str, str.upper, str.title, wide, " {} ".format])(text)

    head, *cards = SHEET
    table = [[*map(retyped, head)]] + [[row[0], *map(retyped, row[1:])] for row in cards]
    for row in table[1:]:
        row[4] = row[4].replace(", ", rng.choice([", ", ",", "，", "、", "; "]))
    table[0][1] = rng.choice([table[0][1], "Qty", "Amount"])
    if label := rng.choice([None, "Total", "TOTAL:", "Deck total", "合计", " ", "Alle Karten"]):
        table.append([label, "9", rng.choice(["16", ""]), "", "", ""])
    order = rng.sample(range(len(head)), len(head))
    table = [[row[index] for index in order] for row in table]
    table.insert(rng.randrange(len(table)), [])
    table[:0] = rng.choice([[], [["Woodland cards"]], [["Draft 2", *[""] * 5], []]])
    out = io.StringIO()
    csv.writer(out, delimiter=rng.choice(",;\t|")).writerows(table)
    return out.getvalue().encode(rng.choice(["utf-8", "utf-8-sig", "utf-16"])), label, table


@pytest.mark.parametrize("seed", range(60))
def test_a_harmless_rewrite_gives_the_same_game_or_names_the_cause(game, seed):
    content, label, table = rewritten(random.Random(seed))
    enums = "enums: {colour: [red, blue], tag: [quick, cheap, slow, dear, big]}"
    path = game(content, RULES, "fields: {tags: list of tag, rare: false}", enums)
    causes = {"Alle Karten"} & {label} | {"Amount"} & {cell for row in table for cell in row}
    if causes:
        assert causes & {found.place.source for found in told(path)}
    else:
        assert (told(path), said(path)) == ([], "9 57 7 5 3 blue")


def test_the_manual_s_examples_mean_what_it_says(tmp_path):
    page = (Path(__file__).parents[2] / "docs" / "card_lists.md").read_text(encoding="utf-8")
    games, sheets = (re.findall(rf"```{kind}\n(.*?)```", page, re.S) for kind in ("yaml", "csv"))
    write(tmp_path, "deck.csv", sheets[1])
    assert rows(write(tmp_path, "game.yaml", f"{HEAD}play: a\n{games[1]}")) == [
        {"id": "fox", "name": "Fox", "copies": 3, "points": 1, "cost": 0},
        {"id": "owl", "name": "Owl", "copies": 10, "points": 2, "cost": "none"},
    ]
    write(tmp_path, "locations.csv", sheets[2])
    assert told(write(tmp_path, "v.yaml", games[-1])) == []
