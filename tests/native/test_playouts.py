"""Each short cut of the playout build gives the interpreter's game."""

import helpers
import pytest
from native_support import needs_compiler

from ruleengine.engine import derive
from ruleengine.lab.playing.simulation import play_out
from ruleengine.native.game import NativeGame
from ruleengine.native.playouts import Playouts
from ruleengine.program.ir import instructions as ins

pytestmark = needs_compiler

RULES = """
pieces: {{card: {{every: {{value: 1..40}}}}}}
zones: {{deck: card, table: card, player.hand: card, player.kept: card}}
state: {{x: 0, player.n: 0}}
functions:
  drain(taken): ["move(taken.first, table)", "x += c.value * position(c, taken) for c in taken"]
  held(p): count(p.hand) + count((p + 1).hand)
play:
  - shuffle(deck)
  - deal(deck, p.hand, 3) for p in players
  - {steps}
score: x + p.n + sum(c.value * position(c) * (1 + (1 if c in p.kept else 0)) for c in cards)
endings: {{over: {{rank: [most: score(p)]}}}}
"""
KEEP = "move(choose(p, p.hand), p.kept)"


def checked(*steps):
    game = helpers.game(RULES.format(steps="\n  - ".join(steps)))
    native = NativeGame(game.program, playouts=True)
    expected = [play_out(game, derive(1, number), ("random",) * 2) for number in range(30)]
    assert list(Playouts(native, 1, range(30)).results()) == expected
    return native


def test_moves_ranges_and_lists_that_are_handed_on():
    checked(
        "{repeat: 9, do: 'move(choose(players.first, deck), table)'}",
        "move(table, table)",
        "move(table, deck)",
        "x += k for k in roll(3) - 2..roll(3) - 1",
        "drain([c in deck if c.value > x])",
        "drain(take(deck, 20))",
        "{ask: players.last, choose: {a: table, b: 1..3, d: [5, 7]}, then: x += a.value * b + d}",
    )


def test_work_that_was_overestimated_is_counted_exactly_in_a_larger_build():
    skipped = (
        "count(a in 1..11 if count(b in 1..11 if count(k in 1..11 if a + b == k + x) > 0) > 0)"
    )
    game = helpers.game(
        f"state: {{x: 0}}\nplay: {{repeat: 9000, do: 'x = {skipped} if x > 0 else 0'}}\n"
    )
    first = NativeGame(game.program, playouts=True)
    assert Playouts(first, 1, range(1), may_grow=False).unfinished() == [0]
    assert list(Playouts(first, 1, range(1)).results()) == [play_out(game, 1, ("random",) * 2)]


@pytest.mark.parametrize(
    ("body", "is_separate"),
    [
        (f"['{KEEP}', p.n += count(p.hand)]", True),
        (f"['{KEEP}', p.n += count((p + 1).hand)]", False),
        (f"['{KEEP}', p.n += held(p)]", False),
        ("[p.n += 1 + (p + 1).n]", False),
        ("['move(choose(p, p.hand), table)']", False),
    ],
)
def test_seats_run_in_turn_only_if_none_can_notice_another(body, is_separate):
    native = checked(f"{{together: p in players, do: {body}}}")
    main = native.program.main
    code = native.program.routines[main].code
    (join,) = (at for at, step in enumerate(code) if isinstance(step, ins.Join))
    assert native.unit.togethers.is_separate(main, join) == is_separate
