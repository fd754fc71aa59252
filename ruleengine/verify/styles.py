"""Ways to answer questions and chance that reach corners which uniform play seldom does."""

from __future__ import annotations

from collections.abc import Hashable, Mapping, Sequence
from itertools import cycle
from random import Random

from ruleengine.engine.position import Answer


class Style:
    """Uniform play, and fair chance."""

    def __init__(self, random: Random) -> None:
        self.random = random

    def pick(self, seat: int, question: int, answers: Sequence[Answer]) -> int:
        return int(self.random.random() * len(answers))

    def outcome(self, stream: str, outcomes: Sequence[str]) -> str:
        return outcomes[int(self.random.random() * len(outcomes))]


class Habits(Style):
    """Players who nearly always answer a question in one way, loaded dice and stacked decks."""

    def __init__(self, random: Random, order: Mapping[str, int]) -> None:
        """`order` ranks the outcomes of chance as the game file lists them."""
        super().__init__(random)
        self._order = order
        self._lapses = random.choice((0, 0, 0.05, 0.2, 0.4))
        self._alike = random.random() < 0.5
        self._habitual, self._loaded = random.choice(((1, 0), (0.6, 0), (0, 1), (1, 1), (0.6, 0.6)))
        self._habits: dict[Hashable, tuple[str, float]] = {}
        self._favourites: dict[str, str] = {}

    def _habit(self, subject: Hashable, share: float) -> tuple[str, float]:
        random = self.random
        if subject not in self._habits:
            kind = random.choice(("first", "last", "same", "kind", "shun"))
            self._habits[subject] = (kind if random.random() < share else "", random.random())
        return ("", 0) if random.random() < self._lapses else self._habits[subject]

    def pick(self, seat: int, question: int, answers: Sequence[Answer]) -> int:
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
        habit, _ = self._habit(stream, self._loaded)
        if habit in ("first", "last"):
            if outcomes[0] not in self._order:
                return outcomes[0 if habit == "first" else -1]
            return (min if habit == "first" else max)(outcomes, key=lambda o: self._order.get(o, 0))
        fair = super().outcome(stream, outcomes)
        if not habit:
            return fair
        favourite = self._favourites.setdefault(stream, fair)
        if habit == "shun":
            return self.random.choice([o for o in outcomes if o != favourite] or outcomes)
        if favourite not in outcomes:
            favourite = self._favourites[stream] = fair
        return favourite


class Repeating(Style):
    """Goes round two lists of numbers that Hypothesis made: one for answers, one for chance."""

    def __init__(self, random: Random, answers: Sequence[int], chance: Sequence[int]) -> None:
        super().__init__(random)
        self._answers, self._chance = cycle(answers), cycle(chance)

    def pick(self, seat: int, question: int, answers: Sequence[Answer]) -> int:
        return next(self._answers) % len(answers)

    def outcome(self, stream: str, outcomes: Sequence[str]) -> str:
        return outcomes[next(self._chance) % len(outcomes)]
