"""What the search has learnt of each kind of answer, from watching its own games."""

from __future__ import annotations

from collections import Counter
from typing import Literal, TypeAlias

from ruleengine.engine.lowlevel import Answer, Position
from ruleengine.verify.loops.laps import Step, asked

Kind: TypeAlias = tuple[str, int]
"""A question and one of its branches."""

Effect = Literal["ends the turn", "gets the piece", "loses the piece"]


class Experience:
    """A turn is over when another seat is asked. A piece is a seat's while it is in their zones."""

    def __init__(self) -> None:
        self._given: Counter[Kind] = Counter()
        self._effects: Counter[tuple[Kind, Effect]] = Counter()
        self._chosen: list[tuple[Kind, int, bool]] = []
        """In this turn: each piece that an answer named, and whether it was the seat's then."""

    def usually(self, kind: Kind, effect: Effect) -> bool:
        return 3 * self._effects[kind, effect] > 2 * self._given[kind]

    def new_game(self) -> None:
        self._chosen.clear()

    def before(self, thread: Position, step: Step, answer: Answer) -> None:
        owners = thread.layout.zone_owner
        for value, piece in zip(step.values, answer[1:], strict=True):
            if isinstance(value, tuple):
                self._chosen.append((step[1:3], piece, owners[thread.where[piece]] == step.seat))
                return
        self._given[step[1:3]] += 1

    def after(self, position: Position, step: Step) -> None:
        if position.outcome is not None or asked(position).asked == step.seat:
            return
        self._effects[step[1:3], "ends the turn"] += 1
        for kind, piece, was_own in self._chosen:
            self._given[kind] += 1
            if was_own != (position.layout.zone_owner[position.where[piece]] == step.seat):
                self._effects[kind, "loses the piece" if was_own else "gets the piece"] += 1
        self._chosen.clear()
