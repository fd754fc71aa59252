"""One game as plain data: its set-up, its answers and its chance."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import islice
from typing import NamedTuple

from ruleengine.engine import Draw
from ruleengine.engine.lowlevel import Answer
from ruleengine.i18n import Message, joined, plural


class Setup(NamedTuple):
    """A player count and option values, which together fix a program."""

    players: int
    options: tuple[tuple[str, object], ...] = ()
    """Only those that differ from their defaults."""

    @property
    def description(self) -> Message:
        """Such as "3 players, goal=50"."""
        players = plural("{n} player", "{n} players", self.players)
        values = ((n, str(v).lower() if isinstance(v, bool) else v) for n, v in self.options)
        return joined([players, *(f"{name}={value}" for name, value in values)])


class Pick(NamedTuple):
    """An answer by the first seat that is waiting. It fits any question, so plans can be edited."""

    number: int
    answer: Answer | None = None

    def among(self, answers: Sequence[Answer]) -> int:
        """The index of the same answer if it is on offer, or else of the one at this number."""
        if self.answer is not None and self.answer in answers:
            return answers.index(self.answer)
        return self.number % len(answers)


@dataclass(frozen=True)
class Plan:
    """All that is needed to play one game again. Any edit of a plan is still a playable plan."""

    setup: Setup
    seed: int
    picks: Sequence[Pick]
    chance: Mapping[Draw, str]
    """In the order drawn, by `key`. The seed answers what is missing or does not fit."""
    marks: Sequence[int] = ()
    """How many of the draws came before each pick."""


def cut(plan: Plan, answers: int) -> Plan:
    """The game up to that many answers."""
    draws = plan.marks[answers] if answers < len(plan.marks) else len(plan.chance)
    chance = dict(islice(plan.chance.items(), draws))
    return Plan(plan.setup, plan.seed, plan.picks[:answers], chance)


def key(draw: Draw) -> Draw:
    """The draw without its running number, which shifts when a plan is edited."""
    return Draw(draw.stream, draw.turn, draw.depth)


class Script:
    """An oracle that gives a plan's outcomes where they are possible, and records those given."""

    def __init__(self, chance: Mapping[Draw, str]) -> None:
        self.chance = chance
        self.given: dict[Draw, str] = {}
        self.sides: dict[Draw, Sequence[str]] = {}
        """What each roll could have given."""

    def answer(self, draw: Draw, outcomes: Sequence[str]) -> str | None:
        draw = key(draw)
        if not draw.depth:
            self.sides[draw] = outcomes
        if (planned := self.chance.get(draw)) is None or planned not in outcomes:
            return None
        self.given[draw] = planned
        return planned
