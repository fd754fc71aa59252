"""Each pass over loops fires where it should, and keeps the result and any fault."""

import pytest
from helpers import game
from native_support import goes_as

from ruleengine import RuleFault
from ruleengine.program.analysis.call_graph import CallGraph
from ruleengine.program.ir import expressions as ex
from ruleengine.program.ir import instructions as ins
from ruleengine.program.ir.verifier import verify

# The first player has the bottom row of a board of 5 by 5, with a rook on a1.
RULES = """
    players: 2
    enums: {man: [rook, king]}
    grids: {cell: {columns: 5, rows: 5}}
    state: {cell.side: no player, cell.man: no man, zero: 0, total: 0, lost: no cell, home: a1}
    functions:
      army(p): "[c in cells if c.side == p]"
      gap(a, b): max(abs(a.column - b.column), abs(a.row - b.row))
      sees(s, t):
        - let far = gap(s, t)
        - return far == 1 if s.man == king
        - return s != t and (s.row == t.row or s.column == t.column)
      above(p, n): sum(c.column for c in army(p) if c.column > n)
      twice(c): sum(n * zero + c.row for n in 1..3) * sum(k * zero + c.row for k in 1..3)
      spread(c, n): sum(x.column // n for x in cells if x.row == c.row + zero)
      chain(c):
        - let found = [c]
        - let i = 1
        - while: i <= count(found)
          do: found += [x in found[i].neighbours if x.side == c.side and x not in found]; i += 1
        - return found
    score: total
"""
SET_UP = "c.side = players.first for c in cells if c.row == 1; a1.man = rook; b1.man = king"


def both(value):
    text = f"{RULES}    play: [{SET_UP!r}, {'total = ' + value!r}]"
    return game(text), game(text, optimise=False)


def parts(rules):
    """What working out `total` may run: expressions, and the routines that they call."""
    program = rules.program
    stores = (step for step in program.routines[program.main].code if type(step) is ins.Store)
    found = [*stores][-1].expressions
    called = CallGraph(program).closure(part.routine for part in found if type(part) is ex.Call)
    routines = [program.routines[number] for number in called]
    return [*found, *routines, *(p for r in routines for s in r.code for p in s.expressions)]


def is_built(part):
    return type(part) is ex.Fold and part.op in ("list", "flat")


def has_short_source(part):
    is_constant = type(part) is ex.Fold and type(part.source) is ex.Const
    return is_constant and len(part.source.value) == 5


@pytest.mark.parametrize(
    ("value", "expected", "is_new"),
    [
        ("count(c in cells if c.side == players.first)", 5, lambda p: getattr(p, "bit_tests", 0)),
        ("count(chain(home))", 5, lambda part: getattr(part, "by_bits", False)),
        ("sum(c.row + zero for c in cells if c.column == 2)", 15, has_short_source),
        (
            "count(t in cells if zero == 0 and above(players.first, zero) > t.row + 11)",
            15,
            lambda part: getattr(part, "once_in", None) is not None,
        ),
        (
            "sum(count(t in cells if sees(s, t)) for s in cells if s.man)",
            8 + 5,
            lambda part: type(part) is ex.Fold and type(part.source) is ex.Lookup,
        ),
        (
            "sum(above(p, n) * c.row for c in cells for p in players for n in [zero + 4])",
            5 * 75,
            lambda part: type(part) is ins.Routine and part.memo and part.parameters == 2,
        ),
        (
            "max(n in 1..20 if count(c in cells if c.side) > n) or 0",
            4,
            lambda part: type(part) is ex.Fold and part.op == "first",
        ),
    ],
)
def test_the_quick_form_appears(value, expected, is_new):
    fast, plain = both(value)
    verify(fast.program)
    assert fast.start(1).scores[0] == expected and goes_as(fast, plain, 1)
    assert any(map(is_new, parts(fast))) and not any(map(is_new, parts(plain)))


@pytest.mark.parametrize(
    ("value", "expected", "is_slow", "left"),
    [
        ("sum(c.column for c in army(players.first))", 15, is_built, 0),
        ("1 if army(players.last) else 2", 2, is_built, 0),
        ("count(c for p in players for c in army(p))", 5, is_built, 0),
        ("sum(gap(c, home) for c in cells)", 70, lambda part: type(part) is ex.Arithmetic, 0),
        ("sum(twice(c) for c in cells)", 5 * 9 * 55, lambda part: type(part) is ex.Range, 1),
        ("sum(c.row for c in cells if c.row > 9 or c.side)", 5, lambda p: type(p) is ex.Logic, 0),
        (
            "sum(gap(x, c) + zero for c in cells for x in [(lost or home) if zero == 0 else none])",
            70,
            lambda part: type(part) is ex.Need,
            1,
        ),
        (
            "sum(spread(c, 1) for c in cells)",
            25 * 15,
            lambda part: getattr(part, "op", "") == "//" and type(part.right) is ex.Local,
            0,
        ),
    ],
)
def test_the_slow_form_is_gone(value, expected, is_slow, left):
    fast, plain = both(value)
    verify(fast.program)
    assert fast.start(1).scores[0] == expected and goes_as(fast, plain, 1)
    assert sum(map(is_slow, parts(plain))) > sum(map(is_slow, parts(fast))) == left


@pytest.mark.parametrize(
    "value",
    [
        "1 if [c in cells if c.row == 1 or lost.row > 0] else 0",  # Past the first that passes.
        "count(c in cells if 5 // (c.row - 5) > 9 and c.column == 9)",  # Where none can pass.
        "count(c in cells if lost.row > 0 and c.side == players.last)",  # Before a bit test.
        "sum(60 // gap(c, home) for c in cells)",  # At one entry of a table.
        "max(n in 1..20 if 20 // (n - 1) >= 0) or 0",  # Below the highest that passes.
        "count(c in cells if 1 // (zero + c.row - 1) > 0 and above(lost.side, 1) > 0)",  # First.
    ],
)
def test_a_fault_is_not_skipped_or_changed(value):
    fast, plain = both(value)
    with pytest.raises(RuleFault):
        fast.start(1)
    assert goes_as(fast, plain, 1)


def test_what_a_loop_never_reaches_is_not_worked_out_ahead_of_it():
    fast, _ = both(
        "count(c in cells if c.side == players.last and above(lost.side, 1 // zero) > 0)"
    )
    assert fast.start(1).scores[0] == 0
