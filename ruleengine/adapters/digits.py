"""One answer as a series of action ids. A wide number takes one for its kind and one a digit."""

from __future__ import annotations

from dataclasses import dataclass, replace
from functools import cached_property

from ruleengine.engine import Action, State, shortlist
from ruleengine.engine.lowlevel import shortlists


@dataclass(frozen=True)
class Answering:
    """A seat at its question, perhaps part of the way through a number.

    The number has as many digits as the largest on offer. If some are negative, the digits give
    how far it is above the lowest.
    """

    state: State
    seat: int
    kind: int | None = None
    """The id that began the number."""
    digits: str = ""

    @cached_property
    def ids(self) -> list[int]:
        """Only those that can still end in a legal answer."""
        if self.kind is None:
            return list(dict.fromkeys(self.answer_ids))
        first = self.state.game.domains.first_digit
        return [first + digit for digit in range(10) if self._can_follow(digit)]

    @property
    def progress(self) -> tuple[int, int, int] | None:
        """The id that began the number, the least that it can still be, and the digits to come."""
        if self.kind is None:
            return None
        return self.kind, self._lowest(self.digits), self._width - len(self.digits)

    def after(self, action: int) -> Action | Answering:
        """The answer that one of `ids` completes, or else the longer start of it."""
        if self.kind is None:
            if self.answer_ids.count(action) > 1:
                return replace(self, kind=action)
            index = self.answer_ids.index(action)
            listed = shortlist(self.state, self.seat)
            is_listed = len(listed) == len(self.answer_ids)
            return (listed if is_listed else self.state.legal_actions(self.seat))[index]
        digits = self.digits + str(action - self.state.game.domains.first_digit)
        if len(digits) < self._width:
            return replace(self, digits=digits)
        return self._action(self._lowest(digits))

    def label(self, action: int) -> str:
        """An answer's key. A number that is begun has `_` for each digit to come."""
        following = self.after(action)
        if isinstance(following, Action):
            return following.key
        number = following.digits.ljust(following._width, "_")
        first, second = (following._action(n).key.split(" ") for n in following._ends)
        pairs = zip(first, second, strict=False)
        return " ".join(word if word == other else number for word, other in pairs)

    @cached_property
    def answer_ids(self) -> list[int]:
        return self.state.action_ids(self.seat)

    @cached_property
    def _numbers(self) -> tuple[shortlists.Group | dict[int, int], shortlists.Runs]:
        """The shortlist's group, or else the index of each number. Then the legal numbers."""
        answers = self.state.position.thread(self.seat).answers or []
        indexes = [index for index, id_ in enumerate(self.answer_ids) if id_ == self.kind]
        if isinstance(answers, shortlists.Shortlist):
            group = next(group for group in answers.groups if indexes[0] in group.listed)
            return group, group.runs
        pairs = enumerate(zip(answers[indexes[0]], answers[indexes[1]], strict=True))
        at = next(at for at, (one, other) in pairs if one != other)
        found = {answers[index][at]: index for index in indexes}
        return found, tuple(range(number, number + 1) for number in sorted(found))

    def _action(self, number: int) -> Action:
        source, legal = self._numbers[0], self.state.legal_actions(self.seat)
        if isinstance(source, dict):
            return legal[source[number]]
        answers = self.state.position.thread(self.seat).answers
        assert isinstance(answers, shortlists.Shortlist)
        return legal[answers.rank(source, number)]

    @property
    def _ends(self) -> tuple[int, int]:
        runs = self._numbers[1]
        return runs[0][0], runs[-1][-1]

    @property
    def _width(self) -> int:
        least, most = self._ends
        return len(str(most - min(0, least)))

    def _lowest(self, digits: str) -> int:
        return min(0, self._ends[0]) + int(digits.ljust(self._width, "0"))

    def _can_follow(self, digit: int) -> bool:
        low = self._lowest(digits := f"{self.digits}{digit}")
        end = low + int(10 ** (self._width - len(digits)))
        return low <= self._ends[1] and shortlists.at_least(self._numbers[1], low) < end
