"""Follows pieces through the zones that all can see, to find those that were swept away."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import lru_cache

from ruleengine.engine.presentation.telling.nouns import holder
from ruleengine.engine.state import events as ev
from ruleengine.engine.state.layout import Layout
from ruleengine.engine.state.position import Position
from ruleengine.program.ir.model import Axis, Program

_MOST_OWN = 7
"""When more pieces than this leave a player's zone, it is only being tidied or reshuffled."""

Played = tuple[ev.Sight, int | None]
"""A piece, and the seat that it came from."""
_Move = tuple[int, ev.Moved, int | None, int | None]
"""An event and its index, with the open zones that the piece left and entered."""


@dataclass(slots=True)
class Stretch:
    """What happens between two questions."""

    events: list[ev.Event] = field(default_factory=list)
    is_setup: bool = False
    is_join: bool = False
    """It follows answers that were given at the same time."""
    picked: tuple[ev.Described, ...] = ()
    """What the answer before it chose, from pieces that the player looked through."""
    open_moves: list[_Move] | None = None
    """Its moves to or from an open zone, once they have been looked for."""


@dataclass(slots=True)
class Sweep:
    """The pieces that left one zone in a row."""

    zone: ev.Spot
    pieces: list[Played]
    decided_at: int
    """When the zone's last piece arrived, or -1 if that was in an earlier stretch."""
    swept_at: int = -1
    is_whole: bool = False
    """Whether it left the zone empty."""
    was_unseen: bool = False
    """Whether one of the pieces came and went with no question in between."""


class OpenZones:
    """Give `follow` each of the stretches that lead up to the position, in order."""

    def __init__(self, position: Position, stretches: Sequence[Stretch]) -> None:
        self._slots = _open_slots(position.layout)
        self._spots: dict[int, ev.Spot] = {}
        self._lying: dict[int, list[Played]] = defaultdict(list)
        """The pieces that were seen to arrive."""
        self._counts = {slot: len(position.zones[slot]) for slot in self._slots.values()}
        for stretch in stretches:
            for _, _, origin, to in self._moves(stretch):
                if origin is not None:
                    self._counts[origin] += 1
                if to is not None:
                    self._counts[to] -= 1

    def _moves(self, stretch: Stretch) -> list[_Move]:
        if stretch.open_moves is None:
            slot = self._slots.get
            stretch.open_moves = [
                (index, event, origin, to)
                for index, event in enumerate(stretch.events if self._slots else ())
                if isinstance(event, ev.Moved)
                for origin in [slot((id(event.origin.family), event.origin.coordinates))]
                for to in [slot((id(event.destination.family), event.destination.coordinates))]
                if origin != to
            ]
        return stretch.open_moves

    def shared(self) -> list[tuple[ev.Spot, list[Played]]]:
        """What has arrived in each zone that is nobody's, and is still there."""
        spots = self._spots.items()
        return [(spot, self._lying[slot]) for slot, spot in spots if holder(spot) is None]

    def follow(self, stretch: Stretch) -> Sweep | None:
        """Plays the stretch through, and gives the sweep in it that matters most."""
        if not (moves := self._moves(stretch)):
            return None
        sweeps: list[Sweep] = []
        going: dict[int, Sweep] = {}
        arrived: dict[int, dict[int, int]] = defaultdict(dict)
        for index, event, origin, to in moves:
            if origin is not None:
                if origin not in going:
                    latest = max(arrived[origin].values(), default=-1)
                    sweeps.append(going.setdefault(origin, Sweep(event.origin, [], latest)))
                sweep, played = going[origin], self._take(origin, event.piece)
                sweep.pieces.append(played)
                sweep.swept_at, sweep.is_whole = index, not self._counts[origin]
                sweep.was_unseen |= event.piece.face in arrived[origin]
            if to is not None:
                owner = holder(event.destination)
                self._lying[to].append(
                    (event.piece, holder(event.origin) if owner is None else owner)
                )
                self._spots[to] = event.destination
                self._counts[to] += 1
                going.pop(to, None)
                # A piece that only passes from one open zone through another was in sight before.
                if origin is None or owner is None:
                    arrived[to][event.piece.face] = index
        return _weightiest(sweeps)

    def _take(self, slot: int, piece: ev.Sight) -> Played:
        self._counts[slot] -= 1
        lying = self._lying[slot]
        at = next((at for at, (other, _) in enumerate(lying) if other.face == piece.face), None)
        return (piece, None) if at is None else lying.pop(at)


@lru_cache(maxsize=32)
def _open_slots(layout: Layout) -> dict[tuple[int, object], int]:
    """By a spot's family and coordinates."""
    return {
        (id(family), family.coordinates(slot)): slot
        for family in layout.program.zones
        if family.seen_by == "everyone" and family.shown
        if not any(_is_on_board(axis, layout.program) for axis in family.axes)
        for slot in family.slots
    }


def _is_on_board(axis: Axis, program: Program) -> bool:
    base = axis.type.base
    return base == "piece" or (base == "row" and program.tables[axis.type.table].board is not None)


def _weightiest(sweeps: list[Sweep]) -> Sweep | None:
    """The last from a shared zone. With none, those from the players' own zones as one."""
    for sweep in reversed(sweeps):
        were_played = len(sweep.pieces) > 1 and any(seat is not None for _, seat in sweep.pieces)
        if holder(sweep.zone) is None and (sweep.was_unseen or (sweep.is_whole and were_played)):
            return sweep
    own = [sweep for sweep in sweeps if sweep.was_unseen and len(sweep.pieces) <= _MOST_OWN]
    if not own:
        return None
    last = own[-1]
    latest = {holder(each.zone): each for each in own if each.zone.family is last.zone.family}
    pieces = [(piece, seat) for seat, each in latest.items() for piece, _ in each.pieces]
    return Sweep(last.zone, pieces, last.decided_at, last.swept_at)
