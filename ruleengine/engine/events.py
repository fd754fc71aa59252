"""What has happened. Each event has an audience, and names a piece only to those who saw it."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TypeAlias

from ruleengine.engine.chance import Draw
from ruleengine.frozen import frozen
from ruleengine.program.instructions import Ask, Branch, Say
from ruleengine.program.model import Family
from ruleengine.program.values import Type


@frozen
class Sight:
    table: int
    face: int
    viewers: int


@frozen
class Spot:
    """A zone or a variable. A piece that it belongs to is there as a `Sight`."""

    family: Family
    coordinates: tuple[int | Sight, ...]


Described: TypeAlias = "int | Sight | Spot | tuple[Described, ...]"


@frozen
class Answered:
    audience: int
    seat: int
    question: Ask
    branch: Branch
    values: tuple[Described, ...]
    key: str


@frozen
class Moved:
    audience: int
    piece: Sight
    origin: Spot
    destination: Spot
    bottom: bool


@frozen
class Shuffled:
    audience: int
    zone: Spot
    order: tuple[Sight, ...]


@frozen
class Shown:
    audience: int
    pieces: tuple[Sight, ...]
    zone: Spot
    viewers: int


@frozen
class Changed:
    audience: int
    variable: Spot
    value: Described
    disclosed: bool = False


@frozen
class Rolled:
    audience: int
    type: Type
    value: Described


@frozen
class Said:
    audience: int
    step: Say
    arguments: tuple[Described, ...]


@frozen
class Ended:
    audience: int
    ending: int
    winners: tuple[int, ...]
    scores: tuple[int, ...]


@frozen
class Drawn:
    """A chance outcome, kept for the record. No seat is its audience."""

    audience: int
    draw: Draw
    outcome: str


@frozen
class Sampled:
    """What came before this is true only as one seat saw it."""

    audience: int
    seat: int


Event: TypeAlias = (
    Answered | Moved | Shuffled | Shown | Changed | Rolled | Said | Ended | Drawn | Sampled
)
Log: TypeAlias = "tuple[Event, Log] | None"
"""The latest event, and the log before it. Copies of a position share it."""


def since(log: Log, start: Log = None) -> list[Event]:
    """The events after `start`, oldest first."""
    found = []
    while log is not None and log is not start:
        event, log = log
        found.append(event)
    return found[::-1]


def witnessed(log: Log, viewers: int, start: Log = None) -> Iterator[tuple[Event, int]]:
    """The events that all these seats saw, each with the seats whose sight of it counts."""
    found = []
    for event in reversed(since(log, start)):
        if isinstance(event, Sampled):
            viewers |= 1 << event.seat
        elif event.audience and event.audience & viewers == viewers:
            found.append((event, viewers))
    return reversed(found)
