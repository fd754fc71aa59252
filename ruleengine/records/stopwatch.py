"""Times how long each question is in front of the person who must answer it."""

from __future__ import annotations

from collections.abc import Hashable, Mapping, Sequence
from time import monotonic
from typing import NamedTuple, TypeAlias

from ruleengine.engine.drafts import Draft

_SHORTEST = 0.01
"""In a record, 0 has a meaning of its own."""
Spent: TypeAlias = dict[str, dict[str, float]]
"""Seconds by decision, and then by question."""


class Asking(NamedTuple):
    decision: str
    """Names all that a seat will send at once, which may answer several questions."""
    question: str
    is_paused: bool = False
    """The person is busy with something else, so no screen's time counts."""


def open_question(draft: Draft) -> str:
    """The id of the question being picked for. The wait to confirm counts for the last pick."""
    if draft.tip is None:
        return draft.picks[-1].action.question
    return draft.tip.legal_actions(draft.seat)[0].question


class Stopwatch:
    """A decision's time runs while any screen shows it. Two screens do not count twice."""

    def __init__(self, spent: Spent | None = None) -> None:
        self._read_at = monotonic()
        self._spent = spent or {}
        self._shown: dict[Hashable, Asking] = {}

    def show(self, screen: Hashable, asking: Asking | None) -> None:
        """Says what the screen asks from now on, if anything."""
        self.spent()
        if asking is None:
            self._shown.pop(screen, None)
        else:
            self._shown[screen] = asking

    def spent(self) -> Spent:
        """The time so far of each decision that is still open."""
        now = monotonic()
        shown = self._shown.values()
        paused = {asking.decision for asking in shown if asking.is_paused}
        running = {a.decision: a.question for a in shown if a.decision not in paused}
        for decision, question in running.items():
            times = self._spent.setdefault(decision, {})
            times[question] = times.get(question, 0.0) + now - self._read_at
        self._read_at = now
        return self._spent

    def seconds(self, decision: str, questions: Sequence[str]) -> list[float | None]:
        """A record's `seconds` for answers to those questions that are sent together.

        The first answer to each question has its time. Time on a question that was then taken
        back counts for the first answer of all.
        """
        times = dict(self.spent().get(decision, {}))
        if not times:
            return [None] * len(questions)
        taken_back = sum(times.pop(question) for question in times.keys() - set(questions))
        times[questions[0]] = times.get(questions[0], 0.0) + taken_back
        return [max(_SHORTEST, round(times.pop(q), 2)) if q in times else 0 for q in questions]

    def forget(self, decision: str) -> None:
        self.spent().pop(decision, None)
        self._shown = {screen: a for screen, a in self._shown.items() if a.decision != decision}

    def start_over(self, renamed: Mapping[str, str]) -> None:
        """Forgets every decision, except those that go on under new names."""
        spent, self._shown = self.spent(), {}
        self._spent = {new: spent[old] for old, new in renamed.items() if old in spent}
