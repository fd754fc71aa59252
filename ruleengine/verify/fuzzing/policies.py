"""Policies that answer questions and chance. Biased ones reach what uniform play seldom does."""

from __future__ import annotations

from collections.abc import Hashable, Sequence
from copy import copy
from random import Random

from ruleengine.engine.lowlevel import Answer, chance
from ruleengine.program.ir.model import Table
from ruleengine.program.ir.values import Value

_SHARES: Sequence[tuple[float, float]] = ((1, 0), (0.6, 0), (0, 1), (1, 1), (0.6, 0.6))
"""Of the questions that have a habit, and of the dice and decks that are loaded."""
_LOADED_DRAWS = 250
"""Chance turns fair after so many draws with no answer, or "roll until they differ" would hang."""


class Policy:
    """Uniform play, and fair chance."""

    def __init__(self, random: Random) -> None:
        self.random = random

    def pick(self, seat: int, question: int, answers: Sequence[Answer]) -> int:
        return int(self.random.random() * len(answers))

    def outcome(self, stream: str, outcomes: Sequence[str]) -> str:
        return outcomes[int(self.random.random() * len(outcomes))]


class OutcomeGroups:
    """How the game file orders and groups the outcomes of chance."""

    def __init__(self, tables: Sequence[Table]) -> None:
        self.order = {id_: n for table in tables for n, id_ in enumerate(table.ids)}
        self.groups: dict[str, list[set[str]]] = {}
        """For each row and each column, the rows that have the same there, such as its suit."""
        for table in tables:
            for column in table.columns.values():
                alike: dict[Value, set[str]] = {}
                for id_, value in zip(table.ids, column.values, strict=False):
                    alike.setdefault(value, set()).add(id_)
                    self.groups.setdefault(id_, []).append(alike[value])


class BiasedPolicy(Policy):
    """Swarm testing: players who nearly always answer one way, loaded dice and stacked decks.

    The habit for each question and each stream of chance is drawn when it is first met.
    """

    def __init__(self, random: Random, kinds: OutcomeGroups) -> None:
        super().__init__(random)
        self._kinds = kinds
        self._lapses = random.choice((0, 0, 0.05, 0.2, 0.4))
        self._alike = random.random() < 0.5
        self._habitual, self._loaded = random.choice(_SHARES)
        self._habits: dict[Hashable, tuple[str, float]] = {}
        self._favourites: dict[str, set[str]] = {}
        self._draws = 0

    def varied(self) -> BiasedPolicy:
        """A copy with most of the same habits. The rest are dropped, or will be drawn again."""
        random, other = self.random, copy(self)
        other._lapses, other._favourites = random.choice((0, 0.05, 0.2)), dict(self._favourites)
        other._habits = {
            subject: habit if fate < 0.8 else ("", 0)
            for subject, habit in self._habits.items()
            if (fate := random.random()) < 0.88
        }
        other._draws = 0
        other._habitual, other._loaded = 1, random.choice((0, self._loaded))
        return other

    def _habit(self, subject: Hashable, share: float) -> tuple[str, float]:
        random = self.random
        if subject not in self._habits:
            kind = random.choice(("first", "last", "same", "kind", "shun"))
            self._habits[subject] = (kind if random.random() < share else "", random.random())
        return ("", 0) if random.random() < self._lapses else self._habits[subject]

    def pick(self, seat: int, question: int, answers: Sequence[Answer]) -> int:
        self._draws = 0
        habit, fraction = self._habit(question if self._alike else (seat, question), self._habitual)
        match habit:
            case "first":
                return 0
            case "last":
                return len(answers) - 1
            case "same":
                return int(fraction * len(answers))
            case "kind" | "shun":
                branch, wanted = int(fraction * (answers[-1][0] + 1)), habit == "kind"
                if fitting := [i for i, a in enumerate(answers) if (a[0] == branch) == wanted]:
                    return self.random.choice(fitting)
        return super().pick(seat, question, answers)

    def outcome(self, stream: str, outcomes: Sequence[str]) -> str:
        self._draws += 1
        if self._draws > _LOADED_DRAWS:
            return super().outcome(stream, outcomes)
        habit, _ = self._habit(stream, self._loaded)
        order = self._kinds.order
        if habit in ("first", "last"):
            if outcomes[0] not in order:
                return outcomes[0 if habit == "first" else -1]
            return (min if habit == "first" else max)(outcomes, key=lambda o: order.get(o, 0))
        fair = super().outcome(stream, outcomes)
        if not habit or isinstance(outcomes, chance.WideOutcomes):
            return fair
        favourites = self._favourites.get(stream)
        if favourites is None or favourites.isdisjoint(outcomes):
            groups = self._kinds.groups.get(fair) if habit != "same" else None
            favourites = self._favourites[stream] = self.random.choice(groups or [{fair}])
        fitting = [o for o in outcomes if (o in favourites) != (habit == "shun")]
        return self.random.choice(fitting or outcomes)
