"""Compiles games and trains bots on the workers, and hands each batch the bots that it needs."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from typing import NamedTuple

from ruleengine.bots.training import Training, adopt, is_ready, policy_for, save, training_of
from ruleengine.engine import Game
from ruleengine.lab.playing.batches import Tasks
from ruleengine.lab.playing.matches import Match, play
from ruleengine.lab.playing.series import Series
from ruleengine.lab.playing.store import Packed, pack
from ruleengine.native.compilers import Unavailable
from ruleengine.native.engines import arena_game
from ruleengine.native.learning.policy import Policy


class Lesson(NamedTuple):
    """One bot to train, and the rules that it learns."""

    game: Game
    training: Training


class Preparation:
    """What a run has made ready."""

    def __init__(self, tasks: Tasks) -> None:
        self._tasks = tasks
        self._compiles: dict[Game, bool] = {}
        self._policies: dict[Lesson, Policy] = {}
        """For the series that `missing` was last asked about. They may not all fit the cache."""

    def without_c(self, games: Iterable[Game]) -> list[Game]:
        """Compiles the games side by side, each once, and gives those that cannot be compiled."""
        distinct = dict.fromkeys(games)
        new = [(game, game, _compiles) for game in distinct if game not in self._compiles]
        self._compiles |= {game: done.result for game, done in self._tasks.in_order(new)}
        return [game for game in distinct if not self._compiles[game]]

    def missing(self, parts: Sequence[Series]) -> list[Lesson]:
        """The bots of these series that are still to be trained, and can be."""
        lessons = dict.fromkeys(lesson for part in parts for lesson in _lessons(part))
        self._policies = {
            lesson: policy_for(lesson.game.program, lesson.training)
            for lesson in lessons
            if is_ready(lesson.game.program, lesson.training)
        }
        wanted = [lesson for lesson in lessons if lesson not in self._policies]
        impossible = self.without_c(lesson.game for lesson in wanted)
        return [lesson for lesson in wanted if lesson.game not in impossible]

    def train(self, lessons: Sequence[Lesson]) -> Iterator[Lesson]:
        """Trains them side by side, and yields each when it is ready."""
        tasks = ((lesson, lesson.game, partial(_train, lesson.training)) for lesson in lessons)
        for lesson, done in self._tasks.in_order(tasks):
            save(lesson.game.program, lesson.training, done.result)  # It may be from a cluster.
            adopt(lesson.game.program, lesson.training, done.result)
            self._policies[lesson] = done.result
            yield lesson

    def player(self, part: Series, engine: str) -> Callable[[range, Game], Packed]:
        """A picklable function that plays some of the games. It carries the bots' weights."""
        ready = self._policies
        policies = {each.training: ready[each] for each in _lessons(part) if each in ready}
        return partial(_play, part.match, engine, policies)


def _lessons(part: Series) -> list[Lesson]:
    game = part.game
    trainings = (training_of(name, game.program) for name in dict.fromkeys(part.match.bots))
    return [Lesson(game, training) for training in trainings if training]


def _compiles(game: Game) -> bool:
    try:
        arena_game(game.program)
    except Unavailable:
        return False
    return True


def _train(training: Training, game: Game) -> Policy:
    return policy_for(game.program, training)


def _play(
    match: Match, engine: str, policies: dict[Training, Policy], numbers: range, game: Game
) -> Packed:
    for training, policy in policies.items():
        adopt(game.program, training, policy)
    handed_back: list[int] = []
    games = play(match, engine, game, numbers, handed_back)
    return pack(games)._replace(handed_back=len(handed_back))
