"""Answers whose number is typed, since there are too many to list."""

from __future__ import annotations

import re
from collections.abc import Iterator
from fractions import Fraction

from ruleengine.engine import Action, State, action_with_key, in_words, shortlist, typed_numbers
from ruleengine.engine.view import NumberChoice
from ruleengine.i18n import Message, msg

_SCALES = {"": 1, "k": 10**3, "m": 10**6, "千": 10**3, "万": 10**4, "萬": 10**4}
_SCALES |= {"亿": 10**8, "億": 10**8}
_NUMBER = re.compile(
    r"(?<![0-9a-z.,])(?:(?P<grouped>-?[0-9]{1,3}(?:[,. '][0-9]{3}){1,4})"
    rf"|(?P<digits>-?[0-9]{{1,12}}(?:\.[0-9]{{1,9}})?)(?P<scale>[{''.join(_SCALES)}]?))"
    rf"(?![0-9a-z{''.join(_SCALES)}]|[.,][0-9])"
)


class TypedNumbers:
    """For one seat at one question. Typed text must have been folded."""

    def __init__(self, state: State, seat: int) -> None:
        self._state, self._seat = state, seat
        self._listed, self._choices = shortlist(state, seat), typed_numbers(state, seat)
        self.covered = {self._listed[at] for choice in self._choices for at in choice.answers}
        """The listed answers that need no line of their own."""

    def lines(self) -> Iterator[Message]:
        for choice in self._choices:
            example = self._action(choice, choice.suggested[len(choice.suggested) // 2])
            assert example is not None
            yield msg(
                "Type a number {numbers}, as in `{example}`.",
                numbers=in_words(choice.runs),
                example=example.label,
            )

    def read(self, folded: str) -> Action | Message | None:
        """The answer, or why its number is none. None if the text is no such answer at all."""
        for before, number, after in _numbers_in(folded[:200]):
            words = {*before.split(), *after.split()}
            fitting = [choice for choice in self._choices if self._has_words(choice, words)]
            exact = [choice for choice in fitting if words in self._words(choice)]
            if len(fitting := exact or fitting) > 1:
                return msg("Say which answer the number is for, as the examples do.")
            if fitting:
                found = number.denominator == 1 and self._action(fitting[0], int(number))
                return found or msg("Type a number {numbers}.", numbers=in_words(fitting[0].runs))
        return None

    def _action(self, choice: NumberChoice, number: int) -> Action | None:
        return action_with_key(self._state, self._seat, f"{choice.before}{number}{choice.after}")

    def _has_words(self, choice: NumberChoice, words: set[str]) -> bool:
        return any(words <= own for own in self._words(choice))

    def _words(self, choice: NumberChoice) -> list[set[str]]:
        """What its keys have in common, and what its labels have."""
        first, second = (self._listed[index] for index in choice.answers[:2])
        pairs = (first.key, second.key), (first.label, second.label)
        return [_split(one) & _split(other) for one, other in pairs]


def _split(name: str) -> set[str]:
    return set(re.split(r"[\s_,\uff0c\u3001]+", name.casefold()))


def _numbers_in(text: str) -> Iterator[tuple[str, Fraction, str]]:
    """Each number, such as `1,000`, `2.5k` or `3万`, with the words before and after it."""
    for found in _NUMBER.finditer(text):
        if found["grouped"]:
            number = Fraction(re.sub("[^-0-9]", "", found["grouped"]))
        else:
            number = Fraction(found["digits"]) * _SCALES[found["scale"]]
        before, after = text[: found.start()], text[found.end() :]
        yield before.replace(",", " "), number, after.replace(",", " ")
