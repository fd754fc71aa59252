"""`RULEENGINE_FUZZ=500` tries that many programs, and different ones each time."""

from typing import get_args

import helpers
import random_games
from hypothesis import HealthCheck, Phase, given, settings
from native_support import FUZZ, goes_as, needs_compiler, play_in_step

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


def optimisations_in(program):
    for routine in program.routines:
        if routine.memo:
            yield "memo"
        for part in (part for step in routine.code for part in ex.walk(step)):
            yield from (mark for mark in ("work", "is_copy", "stop_at") if getattr(part, mark, 0))


def test_random_programs_agree_and_use_the_whole_core():
    ran, finished, rewritten = [], [], set()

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
        plain, fast = helpers.game(text, optimise=False), helpers.game(text)
        native = NativeGame(fast.program)
        seeds = [derive(1, number) for number in range(SEEDS)]
        results = [play_in_step(fast, native, seed) for seed in seeds]
        assert list(Playouts(native, 1, range(SEEDS)).results()) == results
        whole_games = NativeGame(fast.program, playouts=True)
        assert list(Playouts(whole_games, 1, range(SEEDS)).results()) == results
        # Each engine runs each form of the program, and is compared with the other form.
        plain_native, game = NativeGame(plain.program), watched(plain.program, ran)
        assert [play_in_step(game, native, seed) for seed in seeds] == results
        assert [play_in_step(fast, plain_native, seed) for seed in seeds[:4]] == results[:4]
        for seed in seeds[:4]:
            assert goes_as(fast, plain, seed)
        rewritten.update(optimisations_in(fast.program))
        finished.extend(result is not None for result in results)

    agree()
    parts = [part for step in ran for part in (step, *ex.walk(step))]
    used = {*map(type, parts), *((type(part), part.op) for part in parts if hasattr(part, "op"))}
    assert CORE - used == {ex.Pickup}, "a pass replaces that one"
    assert rewritten == {"memo", "work", "is_copy", "stop_at"}
    assert sum(finished) > len(finished) / 2
