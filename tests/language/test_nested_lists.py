"""Lists of lists."""

import helpers
import pytest
from list_support import game_of, only_fault, wrong_values

from ruleengine.cli import main

BASE = """
constants: {rows: [[1, 2], [], [3, 4, 5]]}
pieces: {card: {rows: [{id: ant, value: 2}, {id: bee, value: 5}, {id: cat, value: 1}]}}
zones: {pile: card, box: card}
functions:
  halves(cs): "[take(cs, 1), cs - take(cs, 1)]"
  long_ones(lists):
    - return [] if not lists
    - return [x in lists if count(x) > 1]
  total(lists):
    - let so_far = 0
    - so_far = so_far * 100 + sum(x) for x in lists if x
    - return so_far
"""
CASES = [
    ("rows + [6]", "[[1, 2], [], [3, 4, 5], [6]]"),
    ("rows + [[6], [7]] - [[], [1, 2]]", "[[3, 4, 5], [6], [7]]"),
    ("rows + []", "rows"),
    ("(1..6) - rows", "[6]"),
    ("count(rows)", "3"),
    ("rows[3]", "[3, 4, 5]"),
    ("rows[3][2]", "4"),
    ("rows[4] + rows[1 - 1]", "[]"),
    ("first(rows) + rows.last + bottom(rows)", "[1, 2, 3, 4, 5, 1, 2]"),
    ("first(x in rows if 4 in x)", "[3, 4, 5]"),
    ("first(x in rows if 9 in x)", "[]"),
    ("first(n..3 for n in 1..3 if n > 1)", "[2, 3]"),
    ("count(x) for x in rows", "[2, 0, 3]"),
    ("reversed(x) for x in rows if x", "[[2, 1], [5, 4, 3]]"),
    ("n for x in rows for n in x", "1..5"),
    ("x - n for x in rows for n in x if n < 4", "[[2], [1], [4, 5]]"),
    ("[n, n] for n in 1..2", "[1, 1, 2, 2]"),
    ("[[n, n]] for n in 1..2", "[[1, 1], [2, 2]]"),
    ("[n + roll(1) for n in x] for x in rows", "[[2, 3], [], [4, 5, 6]]"),
    ("sum(sum(x) for x in rows)", "15"),
    ("count(x in rows if x)", "2"),
    ("[any(x in rows if 5 in x), all(x for x in rows)]", "[true, false]"),
    ("with_most(count(x) for x in rows)", "[3, 4, 5]"),
    ("sorted_by(count(x) for x in rows)", "[[], [1, 2], [3, 4, 5]]"),
    ("reversed(rows)", "[[3, 4, 5], [], [1, 2]]"),
    ("take(rows, 2)", "[[1, 2], []]"),
    ("distinct(rows + rows)", "rows"),
    ("[[1, 2] in rows, [2, 1] in rows, [] in rows]", "[true, false, true]"),
    ("position(3..5, rows)", "3"),
    ("halves(pile)", "[[ant], [bee, cat]]"),
    ("[pile, [bee]]", "[[ant, bee, cat], [bee]]"),
    ("long_ones(halves(pile))", "[[bee, cat]]"),
    ("long_ones(take(rows, 0)) or rows", "rows"),
    ("total(rows)", "312"),
]  # fmt: skip


def test_values():
    assert wrong_values(BASE, CASES) == []


def test_a_text_keeps_the_lists_apart():
    steps = [
        {"say": "{halves(pile)}"},
        {"ask": "players.first", "prompt": "{rows}?", "choose": {"n": "1..2"}},
    ]
    state = helpers.game(game_of(BASE, steps)).start(seed=0)
    assert state.prompt(0) == "(1, 2), (nothing), (3, 4, 5)?"


@pytest.mark.parametrize(
    ("step", "words"),
    [
        ("let x = [rows]", "cannot go inside another list"),
        ("let x = [[1], 2]", "both lists and single things"),
        ("let x = sum(rows)", "is a list of lists, each a list of numbers"),
        ("move(halves(pile), box)", "is a list of lists, each a list of `card`"),
        ("let x = rows == [1, 2]", "expected a list of lists"),
        ("let x = 3 in rows", "expected a list or a zone"),
    ],
)
def test_a_misuse_is_one_error(step, words):
    assert words in str(only_fault(BASE, step).message)


def test_a_rulebook_keeps_the_lists_apart(tmp_path, capsys):
    book = "rulebook: |\n  Collect {take(rows, 1) + [7]}, to beat {keys(bee, 3)}.\nformat: 1\n"
    (path := tmp_path / "game.yaml").write_text(
        game_of(BASE + book + "name: T\nplayers: 2", "nothing"), encoding="utf-8"
    )
    assert main(["rules", str(path)]) == 0
    assert "Collect (1, 2), (7), to beat bee, 3." in capsys.readouterr().out


def test_a_variable_cannot_hold_one():
    (fault,) = helpers.diagnostics('state: {melds: "[[1], [2]]"}\nplay: nothing')
    assert fault.code == "unstorable-value"
