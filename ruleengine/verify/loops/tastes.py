"""Players who collect a few rows and keep using them, with luck on their side.

Random play almost never holds the two or three cards of a combo at once. A `Taste` picks a few
favourite rows, stacks the decks with them, and prefers every answer that names one.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Collection, Sequence
from random import Random

from ruleengine.engine import Draw
from ruleengine.engine.lowlevel import Answer, Position
from ruleengine.verify.counterexamples.plans import key
from ruleengine.verify.loops.experience import Experience, Kind
from ruleengine.verify.loops.laps import Row, Rules, Step

_MOST_WEIGHED = 48
_FAVOURITE, _NEVER = 300.0, 0.00001
_HABITS = (0.02, 0.3, 1.0, 1.0, 3.0, 20.0)


class Taste:
    """How all the players of one game answer. Each habit is drawn when it is first needed."""

    def __init__(self, random: Random, favourites: Collection[Row], experience: Experience) -> None:
        self._random, self._experience = random, experience
        self.favourites = frozenset(favourites)
        self.luck = random.choice((0.5, 0.9, 1, 1))
        """The share of draws that give a favourite, if they can."""
        self._ending = random.choice((0.01, 0.01, 0.1, 1))
        self._repeating = random.choice((1, 1, 30))
        self._is_thrifty = random.random() < 0.65
        """It takes no other pieces than its favourites."""
        self._thins = random.random() < 0.6
        """It gets rid of other pieces when it can, and keeps its favourites."""
        self._habits: dict[Kind, tuple[float, float]] = {}

    def varied(self, favourites: Collection[Row]) -> Taste:
        """One with most of the same habits."""
        other = Taste(self._random, favourites, self._experience)
        other._habits = {k: v for k, v in self._habits.items() if self._random.random() < 0.8}
        if self._random.random() < 0.8:
            other._ending, other._is_thrifty, other._thins = (
                self._ending,
                self._is_thrifty,
                self._thins,
            )
        return other

    def _weights(self, kind: Kind) -> tuple[float, float]:
        """The weight of such an answer without a favourite, and with one."""
        random, usually = self._random, self._experience.usually
        if kind not in self._habits:
            # Now and then a kind keeps favourites out, in case it does them harm.
            liking = _FAVOURITE * random.choice((0.2, 1, 5)) if random.random() < 0.9 else _NEVER
            self._habits[kind] = random.choice(_HABITS), liking
        weight, liking = self._habits[kind]
        if self._thins and usually(kind, "loses the piece"):
            return 30 * weight, _NEVER
        if self._is_thrifty and usually(kind, "gets the piece"):
            return _NEVER, liking
        return weight * self._ending if usually(kind, "ends the turn") else weight, liking

    def weighed(
        self, rules: Rules, thread: Position, recent: Collection[Step] = ()
    ) -> tuple[Sequence[int], list[float]]:
        """The indexes of the answers on offer, or of a sample of very many, and their weights."""
        answers: Sequence[Answer] = thread.answers or ()
        indexes: Sequence[int] = range(len(answers))
        if len(answers) > _MOST_WEIGHED:
            indexes = self._random.sample(indexes, _MOST_WEIGHED)
        question, weights = rules.question(thread), []
        habits: dict[int, tuple[float, float]] = {}
        for index in indexes:
            answer = answers[index]
            if answer[0] not in habits:
                habits[answer[0]] = self._weights((question, answer[0]))
            weight, liking = habits[answer[0]]
            if len(answer) > 1 and not self.favourites.isdisjoint(rules.rows(thread, answer)):
                weight = liking
            if self._repeating > 1 and recent and rules.step(thread, answer) in recent:
                weight *= self._repeating
            weights.append(weight)
        return indexes, weights

    def pick(self, rules: Rules, thread: Position, recent: Collection[Step]) -> int:
        return self._random.choices(*self.weighed(rules, thread, recent))[0]


class StackedChance:
    """An oracle that deals favourites first, and records every outcome for a plan."""

    def __init__(self, random: Random, rules: Rules, taste: Taste) -> None:
        self._random, self._luck = random, taste.luck
        self._wanted = {rules.program.tables[table].ids[row] for table, row in taste.favourites}
        self._dealt: Counter[tuple[str, int, str]] = Counter()
        self.given: dict[Draw, str] = {}
        self.last_shuffle = 0
        """How many pieces were in the latest shuffle that has been drawn from."""

    def answer(self, draw: Draw, outcomes: Sequence[str]) -> str:
        draw, random = key(draw), self._random
        if (outcome := self.given.get(draw)) is not None and outcome in outcomes:
            return outcome
        outcome = outcomes[int(random.random() * len(outcomes))]
        if draw.depth == 1:
            self.last_shuffle = len(outcomes)
        if draw.depth and random.random() < self._luck:
            wanted = [o for o in dict.fromkeys(outcomes) if o.rpartition(".")[2] in self._wanted]
            # One of each comes first, or a favourite with many copies would keep the others out.
            counts = [self._dealt[draw.stream, draw.turn, each] for each in wanted]
            if wanted and min(counts) < 4:
                outcome = random.choices(wanted, [0.2**count for count in counts])[0]
                self._dealt[draw.stream, draw.turn, outcome] += 1
        self.given[draw] = outcome
        return outcome
