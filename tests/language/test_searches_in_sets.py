"""A search binds a local, so it must be renumbered wherever an expression is copied."""

import helpers
import pytest
from helpers import keys

from ruleengine.program.ir.verifier import verify

TABLE = """
boards: {cell: {kind: squares, columns: 3, rows: 1}}
pieces:
  card: {rows: [{id: one, spot: a1}, {id: two, spot: b1}, {id: three, spot: c1}]}
zones:
  deck: {holds: card, seen_by: nobody}
functions:
  is_one_group(listed): count(groups(c in cells if c in listed)) == 1
  is_cut_off(k): distance(a1, k.spot, c in cells if c != b1) == none
play:
  - let p = players.first
"""


def started(steps):
    game = helpers.game(TABLE + steps + "  - win(p)\n")
    verify(game.program.unoptimised)
    verify(game.program)
    return game.start(seed=1)


@pytest.mark.parametrize("test", ["count(groups(c in cells if c in s)) == 1", "is_one_group(s)"])
def test_a_set_may_be_tested_by_a_search(test):
    choose = '    choose: {s: "subsets(cells, 2)"}\n'
    state = started(f"  - ask: p\n{choose}    where: {test}\n    then: nothing\n")
    assert keys(state, 0) == ["a1", "b1", "c1"]
    state.apply(0, "a1")
    assert keys(state, 0) == ["b1"]


def test_a_revealed_fact_may_hold_a_search():
    steps = "  - shuffle(deck)\n  - reveal(is_cut_off(deck.top))\n  - {ask: p, then: nothing}\n"
    (fact,) = (event for event in started(steps).history(0) if event["event"] == "fact")
    assert fact["pieces"][0]["could_be"] in (["one"], ["two", "three"])
