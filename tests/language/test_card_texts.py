"""A row's `name` and `text` can hold its printed values."""

import helpers
import pytest

from ruleengine.language import Compiler
from ruleengine.sheet import rules_sheet

GAME = """\
options: {bonus: 2}
constants: {toll: 5, price: {red: 7, blue: 8}}
enums: {colour: [red, blue], icon: [G, wood]}
pieces:
  card:
    start: deck
    rows:
      - {id: ox, n: 3, one: 1, wood: 4, colour: red, needs: [red, blue], guard: none, CELLS}
      - {id: elk, n: 9, one: 0, wood: 0, colour: blue, needs: [], guard: 2}
zones: {deck: card}
state: {pot: 0}
triggers: [modify n to value + 100]
play:
  - pot = bonus + toll + price[red]
  - say: "{ox.text}/{ox.name}"
"""


def source(cells, more=""):
    return GAME.replace("CELLS", cells) + more


def text(written, lang=None, more="", **settings):
    program = helpers.game(source(f"text: {written}", more), **settings).program
    return next(t for t in program.tables if t.name == "card").descriptions[0].plain(lang)


def notices(cells):
    return [
        d
        for d in helpers.diagnostics(source(cells))
        if d.code not in ("unread-column", "idle-trigger")
    ]


@pytest.mark.parametrize(
    ("written", "expected"),
    [
        ("Strength {this.n}.", "Strength 3."),
        ("{n} and { n * 2 + bonus }", "3 and 8"),
        ("{this.n|token|tokens}, {one|token|tokens}", "3 tokens, 1 token"),
        ("{toll - 1} {price[this.colour]} {count(players)}", "4 7 2"),
        ("{this.colour}: {needs}; {this.needs[2]}", "red: red, blue; blue"),
        ("{this.guard} {this.name} {n > 2}", "? ox yes"),
        ("{T}: add {G}{2} and {n} {wood}", "{T}: add {G}{2} and 3 {wood}"),
        ("{{n}} is {{{n}}}", "{n} is {3}"),
    ],
)
def test_values_are_filled_in(written, expected):
    assert text(f'"{written}"') == expected


@pytest.mark.parametrize(
    "written", ["{T}: add {G}", "{2}{W/U} {1+1}", "a { b }} {{c}} {}", "{red}"]
)
def test_other_braces_are_ordinary_text(written):
    assert text(f'"{written}"') == written
    assert notices(f'text: "{written}"') == []


def test_a_text_follows_the_options():
    assert text('"{bonus}"', options={"bonus": 6}) == "6"


def test_each_language_is_filled_in():
    more = 'translations: {de: {"Take {n} {colour}": "Nimm {this.n} {colour}", red: rot}}'
    assert text('"Take {n} {colour}"', "de", more) == "Nimm 3 rot"
    assert text('{en: "Take {n}", zh-Hant: "拿 {n} 個"}', "zh-TW") == "拿 3 個"


def test_narration_and_the_rules_sheet_have_the_values():
    game = source('name: "Ox {n}", text: "{name} takes {one}"')
    assert "Ox 3 takes 1/Ox 3" in str(helpers.game(game).start(seed=1).story(0))
    document = helpers.document(game)
    assert "Ox 3 takes 1" in repr(rules_sheet(document, Compiler(document).program()))


@pytest.mark.parametrize(
    ("written", "at", "hint"),
    [
        ("{this.gaurd}", "gaurd", "`guard`"),
        ("{gaurd}", "gaurd", "`guard`"),
        ("{tihs.colour}", "tihs", "`this`"),
        ("{this.n + pot}", "pot", "changes in play"),
        ("{n|cards}", "n|cards", "{n|card|cards}"),
    ],
)
def test_a_near_miss_is_a_warning_and_stays_as_written(written, at, hint):
    (found,) = notices(f'text: "{written}"')
    assert found.severity == "warning"
    assert found.place.source[found.place.column - 1 :].startswith(at)
    assert hint in str(found.hint)
    assert text(f'"{written}"') == written
