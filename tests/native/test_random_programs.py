"""`RULEENGINE_FUZZ=500` tries that many programs, and different ones each time."""

from typing import get_args

import helpers
import random_games
from hypothesis import HealthCheck, Phase, given, settings
from native_support import FUZZ, needs_compiler, play_in_step, unoptimised  # noqa: F401

from ruleengine.engine import Game, derive
from ruleengine.native.game import NativeGame
from ruleengine.native.playouts import Playouts
from ruleengine.program.ir import expressions as ex
from ruleengine.program.ir import instructions as ins
from ruleengine.program.ir.values import ARITHMETIC, COMPARISONS

pytestmark = needs_compiler

SEEDS = 12
CORE = {
    *get_args(ins.Instruction),
    *get_args(ex.Expr),
    *((ex.Fold, op) for op in get_args(ex.FoldOp)),
    *((ex.Arithmetic, op) for op in ARITHMETIC),
    *((ex.Compare, op) for op in COMPARISONS),
    *((ex.Logic, op) for op in ("and", "or")),
}


def watched(program, ran):
    def watcher(pc, closure):
        ran.append(game.machine.instruction(pc))
        return closure

    game = Game(program, watcher=watcher)
    return game


def test_random_programs_agree_and_use_the_whole_core():
    ran, finished = [], []

    @settings(
        max_examples=FUZZ or 7,
        derandomize=not FUZZ,
        database=None,
        deadline=None,
        suppress_health_check=list(HealthCheck),
        phases=[Phase.generate, Phase.shrink] if FUZZ else [Phase.generate],
    )
    @given(random_games.games())
    def agree(text):
        game = watched(helpers.game(text).program, ran)
        native = NativeGame(game.program)
        results = [play_in_step(game, native, derive(1, number)) for number in range(SEEDS)]
        assert list(Playouts(native, 1, range(SEEDS)).results()) == results
        unwatched = Game(game.program)  # Only it uses the interpreter's memos and long blocks.
        assert [play_in_step(unwatched, native, derive(1, n)) for n in range(4)] == results[:4]
        finished.extend(result is not None for result in results)

    agree()
    parts = [part for step in ran for part in (step, *ex.walk(step))]
    used = {*map(type, parts), *((type(part), part.op) for part in parts if hasattr(part, "op"))}
    assert CORE - used == {ex.Pickup}, "a pass replaces that one"
    assert sum(finished) > len(finished) / 2
