"""Wide numbers and insertion give the same games on both engines."""

import helpers
import knowledge_support
import wide_support
from hypothesis import given
from native_support import needs_compiler, play_in_step, programs_to_try

from ruleengine.engine import derive
from ruleengine.lab.playing.matches import Match, play
from ruleengine.lab.playing.simulation import play_out
from ruleengine.native.game import NativeGame
from ruleengine.native.playouts import Playouts

pytestmark = needs_compiler


def test_random_programs():

    @programs_to_try(1)
    @given(wide_support.games())
    def agree(text):
        game = helpers.game(text)
        native, seeds = NativeGame(game.program, 128), [derive(1, n) for n in range(6)]
        assert all(play_in_step(game, native, seed) for seed in seeds[:3])
        results = [play_out(game, seed, ("random",) * 3) for seed in seeds]
        assert list(Playouts(native, 1, range(6)).results()) == results

    agree()


def test_searches_beat_random_and_are_traced_alike_by_size():
    game = helpers.game(wide_support.NO_LIMIT)
    for bots in (("random", "random"), ("mcts:30", "greedy")):
        match = Match(bots, 1, watched=True)
        played = play(match, "native", game, range(6))
        assert played == play(match, "interpreter", game, range(6))
        names = {name for each in played for name in each.trace.offered[0]}
        assert len(names) <= 7 and any(name.endswith("|1,000\u20139,999") for name in names)
    for bot in ("greedy", "mcts:100"):
        played = play(Match((bot, "random"), 1), "native", game, range(300))
        assert sum(each.outcome.scores[0] for each in played) / 300 > 50_000


def test_knowledge_and_imported_positions():
    game = helpers.game(wide_support.EVERY_FORM)
    native = knowledge_support.probed(game)
    assert all(knowledge_support.play_in_step(game, native, seed) > 10 for seed in range(3))
