"""The legal answers to a question with a wide number, each made only when it is asked for."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from typing import Any, overload

from ruleengine.engine.faults import IllegalAction
from ruleengine.engine.presentation.actions import Action, actions, find_action, is_called
from ruleengine.engine.presentation.number_choices import in_words
from ruleengine.engine.presentation.wording import Wording
from ruleengine.engine.runtime.machine import Machine
from ruleengine.engine.state.position import Position
from ruleengine.engine.state.shortlists import Group, Shortlist
from ruleengine.i18n import msg

_NUMBER = re.compile(r"-?[0-9]{1,20}")


class WideActions(Sequence[Action]):
    """`listed` are the actions of the position's shortlist. The position must not change."""

    def __init__(
        self, machine: Machine, position: Position, wording: Wording, listed: list[Action]
    ) -> None:
        assert isinstance(position.answers, Shortlist)
        self._machine, self._position, self._wording = machine, position, wording
        self._answers, self._listed = position.answers, listed

    def __len__(self) -> int:
        return self._answers.total

    @overload
    def __getitem__(self, index: int) -> Action: ...
    @overload
    def __getitem__(self, index: slice) -> list[Action]: ...
    def __getitem__(self, index: int | slice) -> Action | list[Action]:
        ranks = range(len(self))
        if isinstance(index, slice):
            return [self[rank] for rank in ranks[index]]
        group, number = self._answers.locate(ranks[index])
        return self._with(number)[group] if group.at else self._listed[number]

    def __contains__(self, action: object) -> bool:
        return isinstance(action, Action) and any(a == action for _, a in self._like(action.key))

    def index(self, action: Any, start: int = 0, stop: int | None = None) -> int:
        for rank, each in self._like(action.key) if isinstance(action, Action) else ():
            if each == action and rank in range(len(self))[start:stop]:
                return rank
        raise ValueError(action)

    def count(self, action: Any) -> int:
        return int(action in self)

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, WideActions):
            return NotImplemented
        return (self._listed, self._answers.groups) == (other._listed, other._answers.groups)

    def __repr__(self) -> str:
        return f"<{len(self):,} actions, from {self[0].key!r} to {self[-1].key!r}>"

    def find(self, action: Action | str | int, seat: int) -> tuple[int, Action]:
        """The answer's index in the shortlist or past it. Raises `IllegalAction`, saying why.

        A bare number will do where only one kind of answer has a number.
        """
        text = action.key if isinstance(action, Action) else str(action)
        groups = [group for group in self._answers.groups if group.at]
        is_bare = len(groups) == 1 and _NUMBER.fullmatch(text) and not isinstance(action, Action)
        if is_bare and (found := self._with(int(text))):
            action = found[groups[0]]
        if not isinstance(action, Action | str):
            action = text
        near = list(self._like(text))
        try:
            rank, chosen = near[find_action([each for _, each in near], action, seat)]
        except IllegalAction:
            if isinstance(action, Action) and action.question != self._listed[0].question:
                raise
            raise self._refusal(text, seat, groups[0] if is_bare else None) from None
        if chosen in self._listed:
            return self._listed.index(chosen), chosen
        return len(self._listed) + rank, chosen

    def _with(self, number: int, groups: Sequence[Group] = ()) -> dict[Group, Action]:
        """The action with this number, in each of the groups, or else in each that has it."""
        groups = groups or [
            group
            for group in self._answers.groups
            if group.at and any(number in run for run in group.runs)
        ]
        answers = [self._answers.answer(group, number) for group in groups]
        made = actions(self._machine, self._position, self._wording, answers) if groups else []
        return dict(zip(groups, made, strict=True))

    def _like(self, text: str) -> Iterator[tuple[int, Action]]:
        """With their ranks: the first action, the ordinary ones, and any with a number named."""
        answers = self._answers
        yield 0, self._listed[0]
        for group in answers.groups:
            for index in () if group.at else group.listed:
                yield answers.rank(group, index), self._listed[index]
        for number in _numbers_in(text):
            for group, action in self._with(number).items():
                yield answers.rank(group, number), action

    def _refusal(self, text: str, seat: int, group: Group | None) -> IllegalAction:
        groups = [each for each in self._answers.groups if each.at]
        for number in _numbers_in(text):
            named = (g for g, a in self._with(number, groups).items() if is_called(a, text))
            group = group or next(named, None)
        if group:
            return IllegalAction(
                msg(
                    "`{answer}` is not a legal answer for seat {seat}: the number can be {numbers}",
                    answer=text,
                    seat=seat,
                    numbers=in_words(group.runs),
                )
            )
        keys = [
            " ... ".join(self._listed[end].key for end in (each.listed[0], each.listed[-1]))
            if each.at
            else ", ".join(self._listed[index].key for index in each.listed[:20])
            for each in self._answers.groups[:20]
        ]
        return IllegalAction(
            msg(
                "`{answer}` is not a legal answer for seat {seat}, who can give: {keys}",
                answer=text,
                seat=seat,
                keys=", ".join(keys),
            )
        )


def _numbers_in(text: str) -> list[int]:
    return list(dict.fromkeys(map(int, _NUMBER.findall(text[:1000]))))
