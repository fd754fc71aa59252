"""Each optimising pass does its job, and no game can tell that it ran."""

import typing

import pytest
from helpers import game
from native_support import goes_as

from ruleengine import RuleFault
from ruleengine.program.ir import expressions as ex
from ruleengine.program.ir import instructions as ins
from ruleengine.program.ir.nodes import Node
from ruleengine.program.ir.visitor import Transformer

TABLE = """
    players: 3
    pieces:
      card: {rows: [{id: low, worth: 1}, {id: mid, worth: 10}, {id: high, worth: 100}]}
      pawn: {per: player, rows: [{id: scout, speed: 3}, {id: cart, speed: 1}]}
    zones: {deck: {holds: card, seen_by: nobody}, hand: card, box: card, camp: pawn}
    state: {zero: 0, total: 0}
    functions:
      double(n): n + n
      second(a, b): b
      spread(n): sum(n * i for i in 1..2)
      sign(n): [return -1 if n < 0, return 1 if n > 0, return 0]
      held(): sum(c.worth for c in hand)
      first_worth(): first(c.worth for c in deck) or 0
      down(n): 0 if n == 0 else 1 + down(n - 1)
      tree(n): 1 if n == 0 else tree(n - 1) // tree(n - 1)
      pace(p): sum(w.speed for w in pawns if owner(w) == p and w in camp)
    score: total
"""


def both(play):
    return [game(f"{TABLE}    play: {play!r}", optimise=optimise) for optimise in (True, False)]


def parts(rules, kind):
    code = rules.program.routines[rules.program.main].code
    stores = (step for step in code if isinstance(step, ins.Store))
    return [part for step in stores for part in ex.walk(step) if isinstance(part, kind)]


@pytest.mark.parametrize(
    ("play", "expected"),
    [
        ("total = double(double(zero + 3))", 12),
        ("total = spread(spread(zero + 1))", 9),
        ("total = sum(spread(k) for k in [zero + 1, 10])", 33),
        ("total = 100 * sign(zero + 4) + 10 * sign(zero) + sign(zero - 1)", 99),
        ("total = held; move(deck, hand); total += held", 111),
        ("total = pace(players.first) + pace(players.last)", 8),
        ("move(cards.last, hand); total = sum(c.worth for c in cards if c not in hand)", 11),
        ("total = (1 if hand.top in box else 0) + (2 if hand.top not in box else 0)", 2),
        ("total = min(n for n in [5, 4, zero + 2, 3, 1] if n >= 2) or 0", 2),
        ("total = down(zero + 300)", 300),
        ("total = sum(second(i, 1) for i in 1..20000) for n in 1..90", 20000),
    ],
)
def test_the_result_is_the_same_and_the_work_no_more(play, expected):
    fast, plain = both(play)
    assert fast.start(1).scores[0] == expected
    assert goes_as(fast, plain, 1)


@pytest.mark.parametrize(
    ("play", "code"),
    [
        ("total = second(1 // zero, 2)", "division-by-zero"),
        ("total = double(zero + 2000000000)", "number-overflow"),
        ("total = down(zero - 1)", "calls-too-deep"),
        ("total = sum(1..20000) for n in 1..90; total = tree(zero + 40)", "endless-loop"),
    ],
)
def test_the_fault_is_the_same(play, code):
    found = []
    for rules in both(play):
        with pytest.raises(RuleFault) as raised:
            rules.start(1)
        found.append((raised.value.diagnostics[0].code, raised.value.place))
    assert found[0] == found[1] and found[0][0] == code


def test_a_cached_result_does_not_outlive_a_shuffle():
    fast, plain = both("total = first_worth; shuffle(deck); total = first_worth")
    assert any(routine.memo for routine in fast.program.routines if routine.name == "first_worth")
    scores = [[rules.start(seed).scores[0] for seed in range(20)] for rules in (fast, plain)]
    assert scores[0] == scores[1] and set(scores[0]) == {1, 10, 100}


@pytest.mark.parametrize(
    ("play", "gone"),
    [
        ("total = double(zero)", ex.Call),
        ("total = count(c in cards if c not in hand)", ex.Position),
        ("total = sum(w.speed for w in camp)", ex.Face),
    ],
)
def test_the_slow_form_is_gone(play, gone):
    fast, plain = both(play)
    assert parts(plain, gone) and not parts(fast, gone)


def test_the_faces_of_pieces_that_can_be_hidden_are_not_tabulated():
    assert parts(both("total = sum(c.worth for c in hand)")[0], ex.Face)


def test_a_transformer_rebuilds_only_what_it_changes():
    class Swap(Transformer):
        def visit_const(self, node):
            return ex.Const(7) if node.value == 4321 else node

    program = both("total = zero + 4321")[1].program
    assert Transformer(program).run() is program
    pairs = zip(Swap(program).run().routines, program.routines, strict=True)
    assert [n for n, (new, old) in enumerate(pairs) if new is not old] == [program.main]


def holds_a_node(hint):
    if isinstance(hint, type) and not typing.get_args(hint):
        return issubclass(hint, Node)
    return any(map(holds_a_node, typing.get_args(hint)))


def test_each_node_lists_all_its_children():
    kinds = (*typing.get_args(ex.Expr), *typing.get_args(ins.Instruction))
    for kind in (*kinds, ins.Branch, ins.Field, ins.Phrase):
        hints = typing.get_type_hints(kind)
        fields = [f for f in kind.__struct_fields__ if holds_a_node(hints[f])]
        if kind is ins.Say:
            fields.remove("answer")  # It only describes a question, and is never run.
        assert sorted(kind.CHILDREN) == sorted(fields)
