"""A series of games, and how it is split among separate trainings of its bots."""

from __future__ import annotations

import hashlib
import json
import re
from dataclasses import astuple, dataclass, replace
from functools import cached_property

from ruleengine.bots.training import Training
from ruleengine.engine import Game, derive
from ruleengine.lab.playing.matches import Match
from ruleengine.program.analysis.facts import partly_known_kinds

_ANY_TRAINING = re.compile(r"(^|\+)\s*(trained(?::[0-9]+)?)\s*(?=\+|$)")


def is_any_training(bot: str) -> bool:
    """Whether the name has `trained` or `trained:N` in it, without saying which training."""
    return bool(_ANY_TRAINING.search(bot))


def has_own_trained(game: Game) -> bool:
    """Whether the game has a strategy named `trained`, which then keeps that name."""
    return any(strategy.name == "trained" for strategy in game.program.strategies)


def with_training(bot: str, training: str) -> str:
    """`trained+never:pass` and `2s.7` give `trained@2s.7+never:pass`. Other names stay."""
    return _ANY_TRAINING.sub(rf"\1\2@{training}", bot)


def without_training(bot: str, other: str) -> str:
    """Puts the `other` bot where the name has `trained` or `trained:N`."""
    return _ANY_TRAINING.sub(rf"\1{other}", bot)


@dataclass(frozen=True)
class Series:
    """A number of games of one set of rules, between the same bots.

    Use `dataclasses.replace` for the same study of other rules: a run trains what is missing.
    """

    name: str
    game: Game
    match: Match
    games: int
    seconds: float = 1.0
    """A guess at one game's cost, which weighs it on the progress bar."""
    trainings: tuple[str, ...] = ()
    """Such as `2s.7`. Each plays an equal part of the games, as every `trained` in the match."""
    most_traced: int | None = None
    """If the match is `watched`, only about this many of the first games are traced."""

    @cached_property
    def parts(self) -> list[Series]:
        """A series for each training, with exact names and seeds of its own; or else just this.

        The parts are the clusters of every interval. Two series with the same seed and as many
        trainings have matching deals, part for part. Each part numbers its games from 0.
        """
        if not self.trainings or not any(map(is_any_training, self.match.bots)):
            return [self]
        count, parts = len(self.trainings), []
        turns = self.game.players if self.match.rotate else 1
        most = self.most_traced and -(-self.most_traced // count)
        for at, training in enumerate(self.trainings):
            bots = tuple(with_training(bot, training) for bot in self.match.bots)
            match = replace(self.match, bots=bots, seed=derive(self.match.seed, at))
            games = len(range(at, self.games // turns, count)) * turns
            parts.append(replace(self, match=match, games=games, trainings=(), most_traced=most))
        return parts

    @cached_property
    def traced(self) -> Series:
        """The first games, as far as they are traced."""
        if self.most_traced is None or self.most_traced >= self.games:
            return self
        return replace(self, games=self.most_traced, most_traced=None)

    @cached_property
    def stored(self) -> list[Series]:
        """How one part is kept: its traced games, and then, if there are more, all untraced."""
        if self.traced is self or not self.match.watched:
            return [self]
        return [self.traced, replace(self, match=replace(self.match, watched=False))]

    def reseeded(self, name: str, seed: int, games: int | None = None) -> Series:
        """Fresh games between the same bots. As large a share of them is traced."""
        match, games = replace(self.match, seed=seed), games or self.games
        most = self.most_traced and max(1, self.most_traced * games // self.games)
        return replace(self, name=name, match=match, games=games, most_traced=most)

    def retrained(self, seed: int) -> Series:
        """The same series between other trainings, as many and as long."""
        seconds = (float(training.rpartition("s.")[0]) for training in self.trainings)
        return replace(
            self, trainings=tuple(training_name(s, seed, n) for n, s in enumerate(seconds))
        )

    @cached_property
    def key(self) -> str:
        """Names the series in a store: a hash of everything that decides its games."""
        return self.key_in(self.game.program.format, self.has_better_guesses)

    @cached_property
    def has_better_guesses(self) -> bool:
        return guesses_better(self.game, self.match)

    def key_in(self, format: int, has_better_guesses: bool = False) -> str:
        """The key that the series has when its rules are read in that record format."""
        game = self.game
        rules = game.rules if format > 1 else game.rules_with_pictures
        settled_by = [rules, game.players, game.options, astuple(self.match)]
        if format > 1:  # The first release's keys name no format.
            settled_by.append(format)
        if self.parts[0] is not self:
            settled_by.append(self.trainings)
        if has_better_guesses:
            settled_by.append("facts")
        return hashlib.sha256(json.dumps(settled_by).encode()).hexdigest()[:32]


def guesses_better(game: Game, match: Match) -> bool:
    """Whether its bots guess otherwise than those of the releases that kept no facts about pieces
    and redrew no secret names. Games that were kept by those must not be mixed with its own."""
    if set(match.bots) <= {"random"}:
        return False
    routines, secret_locals = game.program.routines, game.machine.secret_locals
    points = ((n, at) for n, routine in enumerate(routines) for at in range(len(routine.code)))
    return bool(partly_known_kinds(game.program)) or any(secret_locals.at(*at) for at in points)


def training_name(seconds: float, seed: int, number: int) -> str:
    """Names the training with that number among those that follow from `seed`."""
    return str(Training(seconds, derive(seed, 0) % 10**6 * 100 + number))
