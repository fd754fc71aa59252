"""What has happened. Each event has an audience, and names a piece only to those who saw it."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TypeAlias

from msgspec import Struct

from ruleengine.engine.state.chance import Draw
from ruleengine.program.ir.instructions import Ask, Branch, Say
from ruleengine.program.ir.model import Family, Program
from ruleengine.program.ir.values import Type


class Sight(Struct, frozen=True):
    """A piece at one moment: its kind, its true face, and the mask of seats that saw that."""

    table: int
    face: int
    viewers: int
    stated: tuple[int, ...] = ()
    """By seat, the mask of the faces that revealed facts rule out. Empty if there are none."""


class Spot(Struct, frozen=True):
    """A zone or a variable. A piece that it belongs to is there as a `Sight`."""

    family: Family
    coordinates: tuple[int | Sight, ...]


class TileSpot(Spot, frozen=True):
    """The zone of a place that tiles are laid on."""

    turn: int = 0
    """That of the tile which came there last."""


Described: TypeAlias = "int | Sight | Spot | tuple[Described, ...]"


def items_of(values: tuple[Described, ...]) -> tuple[Described, ...]:
    """The values, with each list replaced by its items."""
    return tuple(item for v in values for item in (v if isinstance(v, tuple) else (v,)))


def also_seen_by(value: Described, viewers: int) -> Described:
    """The value, with each piece in it known to those seats too."""
    if isinstance(value, tuple):
        return tuple(also_seen_by(item, viewers) for item in value)
    if isinstance(value, Sight):
        return Sight(value.table, value.face, value.viewers | viewers)
    return value


class Answered(Struct, frozen=True):
    audience: int
    seat: int
    question: Ask
    branch: Branch
    values: tuple[Described, ...]
    key: str
    """Empty for an answer that holds a set. Each of its steps has its own event, with a key."""


class Insertion(Struct, frozen=True):
    """Where in a zone a piece is put, from 1 at the bottom, and the seats that know that."""

    position: int
    viewers: int

    def seen_by(self, viewers: int) -> int | None:
        return None if viewers & ~self.viewers else self.position


class Moved(Struct, frozen=True):
    audience: int
    piece: Sight
    origin: Spot
    destination: Spot
    bottom: bool
    insertion: Insertion | None = None


class Shuffled(Struct, frozen=True):
    audience: int
    zone: Spot
    order: tuple[Sight, ...]


class Shown(Struct, frozen=True):
    audience: int
    pieces: tuple[Sight, ...]
    zone: Spot
    viewers: int
    is_top: bool = False
    """It is the face-up top of a pile with `seen_by: top`."""


class Told(Struct, frozen=True):
    """`viewers` learnt a fact about some of the `count` pieces in a zone."""

    audience: int
    table: int
    facts: tuple[tuple[int, int], ...]
    """Each piece's place, from 1, and the mask of the faces ruled out. In a hand the place is 0."""
    zone: Spot
    count: int
    viewers: int


class Changed(Struct, frozen=True):
    audience: int
    variable: Spot
    value: Described
    disclosed: bool = False
    before: Described | None = None
    """The value that it had, if all of the audience knew that."""
    is_relative: bool = False
    """The new value was worked out from the old one, as by `+=`."""


class Rolled(Struct, frozen=True):
    audience: int
    type: Type
    value: Described


class Said(Struct, frozen=True):
    audience: int
    step: Say
    arguments: tuple[Described, ...]


class Ended(Struct, frozen=True):
    audience: int
    ending: int
    winners: tuple[int, ...]
    scores: tuple[int, ...]


class Drawn(Struct, frozen=True):
    """A chance outcome, kept for the record. No seat is its audience."""

    audience: int
    draw: Draw
    outcome: str
    piece: int | None = None
    """The one that a shuffle gave."""


class Sampled(Struct, frozen=True):
    """Marks where a sample was taken. Earlier events hold only as far as `seat` saw them."""

    audience: int
    seat: int


class RulesChanged(Struct, frozen=True):
    """Marks where new rules took over. `removed` and `closed` belong to the program `before`."""

    audience: int
    before: Program
    added: tuple[tuple[Sight, Spot], ...]
    removed: tuple[Sight, ...]
    closed: tuple[Family, ...]
    """Zones that have gone, wholly or in part."""
    started: tuple[Family, ...]
    """Variables that are new."""
    reshown: tuple[Family, ...]
    """Zones and variables that other seats now see."""


class Earlier(Struct, frozen=True):
    """An event from before a change of rules. Its numbers are those of its own program."""

    audience: int
    event: Event
    program: Program


Event: TypeAlias = (
    Answered
    | Moved
    | Shuffled
    | Shown
    | Told
    | Changed
    | Rolled
    | Said
    | Ended
    | Drawn
    | Sampled
    | RulesChanged
    | Earlier
)
Log: TypeAlias = "tuple[Event, Log] | None"
"""The latest event, and the log before it. Copies of a position share it."""


def earlier(event: Event, program: Program) -> Event:
    """The event of that program, as the log of a later one holds it."""
    return event if isinstance(event, Drawn | Earlier) else Earlier(event.audience, event, program)


def bare(event: Event) -> Event:
    return event.event if isinstance(event, Earlier) else event


def since(log: Log, start: Log = None) -> list[Event]:
    """The events after `start`, oldest first."""
    found = []
    while log is not None and log is not start:
        event, log = log
        found.append(event)
    return found[::-1]


def follows(log: Log, start: Log) -> bool:
    """Whether the log is `start`, or has grown from it."""
    while log is not None and log is not start:
        log = log[1]
    return log is start


def witnessed(log: Log, viewers: int, start: Log = None) -> Iterator[tuple[Event, int]]:
    """The events after `start` that every seat in the mask `viewers` saw, oldest first.

    Each comes with the mask to word it for. Before a sample, that includes the sampling seat, as
    what only others saw there has since been dealt again.
    """
    found = []
    for event in reversed(since(log, start)):
        if isinstance(event, Sampled):
            viewers |= 1 << event.seat
        elif event.audience and event.audience & viewers == viewers:
            found.append((event, viewers))
    return reversed(found)
