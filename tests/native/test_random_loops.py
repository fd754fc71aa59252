"""`RULEENGINE_FUZZ=300` tries that many games, and different ones each time."""

import helpers
import random_loops
from hypothesis import HealthCheck, Phase, given, settings
from native_support import FUZZ, goes_as, needs_compiler, play_in_step

from ruleengine.engine import derive
from ruleengine.native.game import NativeGame
from ruleengine.native.playouts import Playouts
from ruleengine.program.ir.verifier import verify

pytestmark = needs_compiler

SEEDS = 3


@settings(
    max_examples=FUZZ or 3,
    derandomize=not FUZZ,
    database=None,
    deadline=None,
    suppress_health_check=list(HealthCheck),
    phases=[Phase.generate],
)
@given(random_loops.games())
def test_optimised_loops_play_as_written_on_both_engines(text):
    plain, fast = helpers.game(text, optimise=False), helpers.game(text)
    verify(fast.program)
    native, seeds = NativeGame(fast.program), [derive(1, number) for number in range(SEEDS)]
    assert all(goes_as(fast, plain, seed) for seed in seeds)
    results = [play_in_step(plain, native, seed) for seed in seeds]
    # Only whole games keep their bit boards from one answer to the next.
    assert (
        list(Playouts(NativeGame(fast.program, playouts=True), 1, range(SEEDS)).results())
        == results
    )
