"""Random card battlers on both engines. `RULEENGINE_FUZZ=100` tries that many."""

import helpers
import pytest
import random_battlers
from native_support import FUZZ, goes_as, needs_compiler, play_in_step

from ruleengine.bots import Seat, make_bot
from ruleengine.native.game import NativeGame
from ruleengine.program.ir.verifier import verify

pytestmark = needs_compiler


@pytest.mark.parametrize("number", range(FUZZ or 3))
def test_both_engines_play_and_search_alike(number):
    text = random_battlers.game(number)
    plain, fast = helpers.game(text, optimise=False), helpers.game(text)
    verify(plain.program)
    verify(fast.program)
    native = NativeGame(fast.program)
    for seed in range(4):
        assert goes_as(fast, plain, seed)
        assert play_in_step(fast, native, seed) is not None
    *_, late, _, _ = (state.clone() for state in helpers.play_randomly(fast.start(number)))
    seat = Seat(late, late.to_act[0])
    tallies = [make_bot("mcts:8", fast, engine).tally(seat) for engine in ("native", "interpreter")]
    assert tallies[0] == tallies[1] is not None
