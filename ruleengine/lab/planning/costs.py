"""Estimates what games cost to play.

Costs come from counting the steps of a few games, never from the clock or the number of cores.
So the same command plays the same games on a slow machine, a fast one and a cluster.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from ruleengine.bots.levels import hard_iterations, level_of
from ruleengine.bots.lineups import plays_in_c
from ruleengine.bots.training import exact_name
from ruleengine.engine import Game
from ruleengine.lab.playing.matches import Match, play
from ruleengine.lab.playing.series import Series, without_training
from ruleengine.lab.playing.simulation import arena_batches
from ruleengine.native.arena.games import CUT_OFF

FEWEST_GAMES = 20

_CORES = 2
_SHARE_FOR_PLAY = 0.6
"""The rest allows for compiling, for the pages, and for a slow machine."""
_MOST_GAMES_A_SECOND = 1000
_PILOT_GAMES, _PILOT_STEPS = 24, 60_000
_GAMES_FOR_FAULTS, _STEPS_FOR_FAULTS = 2000, 10**7
_LIMITS = 1000, 5000
_LIMIT_OVER_LONGEST = 20
_PLAIN_ITERATIONS = 200
_PLAYOUTS_FOR_GREEDY = 20


@dataclass(frozen=True)
class Request:
    """What the designer asked for. What is left as `None` is chosen to fit the time."""

    seconds: float = 60
    games: int | None = None
    bots: str | None = None
    limit: int | None = None

    @property
    def core_seconds(self) -> float:
        return self.seconds * _CORES * _SHARE_FOR_PLAY


def games_for(seconds: float, cost: float, request: Request) -> int:
    """How many games of that cost fit the time, rounded to two significant digits.

    There is a ceiling, above which more games would tell a designer nothing more.
    """
    games = max(FEWEST_GAMES, min(int(seconds / cost), int(request.seconds * _MOST_GAMES_A_SECOND)))
    return int(round(games, 2 - len(str(games))))


def weights(all_costs: Sequence[Costs]) -> list[int]:
    """Each game's claim on the games of a study. Among several player counts, two counts double.

    A seat's wins vary most with two players, and those games are the shortest.
    """
    counts = [costs.game.players for costs in all_costs]
    return [2 if players == 2 and len(set(counts)) > 1 else 1 for players in counts]


class Pilot(NamedTuple):
    """What a few random games were like. The first two are means."""

    steps: float
    answers: float
    longest: int
    fault_rate: float
    """The share of games that C gives up on. The interpreter redoes such games and searches."""

    def lasting(self, answers: float) -> Pilot:
        """The same for games of that mean length, as between other bots."""
        return self._replace(steps=self.steps * answers / max(1, self.answers), answers=answers)


def fly_pilot(limit: int | None, is_native: bool, game: Game) -> Pilot:
    """Plays a few random games of at most `limit` answers, and counts their steps."""
    steps = 0

    def counting(_: int, step: Callable[..., Any]) -> Callable[..., Any]:
        def counted(*arguments: Any) -> Any:
            nonlocal steps
            steps += 1
            return step(*arguments)

        return counted

    # Steps are counted before optimising, so that a new pass neither upsets the fitted costs
    # nor changes the bots and limits that a kept run was planned with.
    watched = Game(game.program.unoptimised or game.program, watcher=counting)
    match = Match(("random",) * game.players, 0, limit=limit or _LIMITS[1])
    lengths: list[int] = []
    while len(lengths) < _PILOT_GAMES and steps < _PILOT_STEPS:
        (played,) = play(match, "interpreter", watched, range(len(lengths), len(lengths) + 1))
        lengths.append(played.answers)
    each = max(1, steps) / len(lengths)
    games = range(max(1, min(_GAMES_FOR_FAULTS, int(_STEPS_FOR_FAULTS / each))))
    batches = arena_batches(game, match.plan(), games, limit=match.limit) if is_native else ()
    faults = sum(reason != CUT_OFF for batch in batches for _, reason in batch.unfinished())
    return Pilot(each, sum(lengths) / len(lengths), max(lengths), faults / len(games))


class Costs:
    """The seconds that one game takes, to play it and then to read it.

    The model is linear in steps and answers. Its constants were fitted to the bundled games.
    """

    def __init__(
        self, game: Game, request: Request, is_native: bool, pilot: Pilot | None = None
    ) -> None:
        self.game, self._is_native = game, is_native
        self._pilot = pilot = pilot or fly_pilot(request.limit, is_native, game)
        roomy = max(_LIMITS[0], _LIMIT_OVER_LONGEST * pilot.longest)
        self.limit = request.limit or min(roomy, _LIMITS[1])

    def of(self, bots: Sequence[str], watched: bool) -> float:
        """The seconds for one game between these bots. `watched` games are traced too."""
        steps, answers, _, fault_rate = self._pilot
        is_random = set(bots) == {"random"}
        interpreted = 5e-4 + answers * (60e-6 if is_random else 130e-6) + steps * 2e-6
        if is_random and not watched:
            interpreted = 2e-4 + steps * 4e-7
        in_c = self._is_native and all(
            plays_in_c(without_training(bot, "random"), self.game) for bot in dict.fromkeys(bots)
        )
        rules = 15e-6 + steps * 2e-9 + fault_rate * interpreted if in_c else interpreted
        reading = 1e-4 + answers * 6e-6 if watched else 0
        thinking = sum(self._of_decision(bot, in_c) for bot in bots) / len(bots)
        return rules + reading + answers * thinking

    def _of_decision(self, bot: str, in_c: bool) -> float:
        if bot == "random":
            return 0
        steps, answers, _, fault_rate = self._pilot
        named = (part.partition("@")[0].strip().partition(":") for part in bot.split("+"))
        numbers = {kind: int(n) if n.isdecimal() else 0 for kind, _, n in named}
        if level := level_of(bot, self.game.program):
            numbers["trained"] = (level == "hard" and hard_iterations(self.game)) or 0
        tries = _PLAYOUTS_FOR_GREEDY if "greedy" in numbers else 0
        if "mcts" in numbers:
            tries = numbers["mcts"] or _PLAIN_ITERATIONS
        each = 8e-5 + 4e-7 * steps
        if self._is_native:
            each = 8e-7 + 1.2e-9 * steps + each * min(1, tries * fault_rate)
        seconds = (1e-7 if in_c else 3e-4) + tries * each
        if "trained" in numbers:
            policy = min(5e-7 + 2.5e-10 * steps, 4e-6)
            seconds += policy + numbers["trained"] * (each + policy * answers / 2)
        return seconds

    def pinned(self, bot: str) -> str:
        """A level such as `normal` with its training, which another machine would not know."""
        program = self.game.program
        return exact_name(bot, program) if level_of(bot, program) else bot

    def series(self, name: str, games: int, bots: Sequence[str], seed: int, **how: bool) -> Series:
        match = Match(tuple(map(self.pinned, bots)), seed, limit=self.limit, **how)
        return Series(name, self.game, match, games, self.of(bots, match.watched))
