"""What lay open for only a moment, and who played each piece, from what one reader saw."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field

from ruleengine.engine.presentation.earlier_events import in_present_terms
from ruleengine.engine.presentation.telling import nouns
from ruleengine.engine.presentation.texts import worded
from ruleengine.engine.presentation.wording import Wording
from ruleengine.engine.state import events as ev
from ruleengine.engine.state.position import Position
from ruleengine.engine.view import Face, Glimpse, Moment, Recent, Share
from ruleengine.i18n import msg_in
from ruleengine.program.ir.values import NONE, NUMBER

_FURTHEST_BACK = 400
"""How many of the reader's latest events are read."""
_MOST_PIECES = 13
_MOST_DICE = 8
_MOST_TURNED_UP = 3
"""More pieces than this, turned up at once, are a deal and decide nothing."""

Played = tuple[ev.Sight, int | None]
"""A piece, and the seat that it came from."""


@dataclass(slots=True)
class _Stretch:
    """What happens between two questions."""

    events: list[ev.Event] = field(default_factory=list)
    is_setup: bool = False
    is_join: bool = False
    """It follows answers that were given at the same time."""


@dataclass(slots=True)
class _Sweep:
    zone: ev.Spot
    pieces: list[Played]
    decided_at: int
    """When its last piece arrived, or -1 if that was in an earlier stretch."""
    swept_at: int


def recent(position: Position, wording: Wording, face: Callable[[ev.Sight], Face]) -> Recent:
    """`face` is asked only about pieces that the reader saw."""
    stretches, wording = _stretches(position, wording)
    table = _OpenZones(position, stretches)
    sweeps = [table.follow(stretch) for stretch in stretches]
    moments = (
        _Maker(stretch, sweep, wording, face).moment()
        for stretch, sweep in zip(reversed(stretches), reversed(sweeps), strict=True)
        if not stretch.is_setup
    )
    played = {
        wording.spot_key(spot): tuple(Glimpse(face(piece), seat) for piece, seat in lying)
        for spot, lying in table.lying()
        if len(lying) <= _MOST_PIECES and any(seat is not None for _, seat in lying)
    }
    return Recent(next(filter(None, moments), None), played)


def _stretches(position: Position, wording: Wording) -> tuple[list[_Stretch], Wording]:
    """The latest whole stretches, oldest first. How many answers lie between two is not kept."""
    found, log, count = [_Stretch()], position.log, 0
    while log is not None:
        event, log = log
        if isinstance(event, ev.Earlier):
            event = in_present_terms(event, wording)
        if isinstance(event, ev.Sampled):
            wording = wording.for_viewers(wording.viewers | 1 << event.seat)
        elif isinstance(event, ev.Answered):
            if found[-1].events:
                found[-1].is_join = event.audience != position.layout.everyone
                found[-1].events.reverse()
                if count > _FURTHEST_BACK:
                    return found[::-1], wording
                found.append(_Stretch())
        elif isinstance(event, ev.RulesChanged):
            continue
        elif event.audience and event.audience & wording.viewers == wording.viewers:
            found[-1].events.append(event)
            count += 1
    found[-1].events.reverse()
    found[-1].is_setup = True
    return found[::-1], wording


class _OpenZones:
    """Follows the zones that are nobody's, that all can see, and that are not cells of a board."""

    def __init__(self, position: Position, stretches: Sequence[_Stretch]) -> None:
        program = position.layout.program
        self._slots: dict[tuple[int, object], int] = {
            (id(family), family.coordinates(slot)): slot
            for family in program.zones
            if family.seen_by == "everyone" and family.shown
            if all(
                axis.type.base == "number"
                or (axis.type.base == "row" and not program.tables[axis.type.table].grid)
                for axis in family.axes
            )
            for slot in family.slots
        }
        self._spots: dict[int, ev.Spot] = {}
        self._lying: dict[int, list[Played]] = defaultdict(list)
        """The pieces that were seen to arrive."""
        self._counts = {slot: len(position.zones[slot]) for slot in self._slots.values()}
        for stretch in stretches if self._slots else ():
            for event in stretch.events:
                if isinstance(event, ev.Moved):
                    for spot, change in ((event.origin, 1), (event.destination, -1)):
                        if (slot := self._slot(spot)) is not None:
                            self._counts[slot] += change

    def _slot(self, spot: ev.Spot) -> int | None:
        return self._slots.get((id(spot.family), spot.coordinates))

    def lying(self) -> list[tuple[ev.Spot, list[Played]]]:
        return [(self._spots[slot], lying) for slot, lying in self._lying.items() if lying]

    def follow(self, stretch: _Stretch) -> _Sweep | None:
        """Plays the stretch through, and gives the last zone that it swept clear."""
        sweep = None
        fullest: dict[int, list[Played]] = {}
        arrived: dict[int, int] = {}
        for index, event in enumerate(stretch.events if self._slots else ()):
            if not isinstance(event, ev.Moved):
                continue
            origin, to = self._slot(event.origin), self._slot(event.destination)
            seat = nouns.holder(event.origin)
            if origin is not None:
                lying = self._lying[origin]
                before = fullest.setdefault(origin, lying[:])
                same = [at for at, (piece, _) in enumerate(lying) if piece.face == event.piece.face]
                if same:
                    _, seat = lying.pop(same[-1])
                self._counts[origin] -= 1
                were_played = len(before) > 1 and any(who is not None for _, who in before)
                if not self._counts[origin] and origin != to and (origin in arrived or were_played):
                    sweep = _Sweep(event.origin, before, arrived.get(origin, -1), index)
            if to is not None:
                self._spots[to], arrived[to] = event.destination, index
                self._lying[to].append((event.piece, seat))
                self._counts[to] += 1
                fullest.pop(to, None)
        return sweep


class _Maker:
    """Finds what decided one stretch, if anything in it did."""

    def __init__(
        self,
        stretch: _Stretch,
        sweep: _Sweep | None,
        wording: Wording,
        face: Callable[[ev.Sight], Face],
    ) -> None:
        self.stretch, self.sweep, self.wording, self.face = stretch, sweep, wording, face
        self.events = stretch.events

    def moment(self) -> Moment | None:
        wording, sweep = self.wording, self.sweep
        (shown_at, shown), (picked_at, picked) = self._shown(), self._picked()
        (rolled_at, dice), (turned_at, turned) = self._dice(), self._turned_up()
        disclosed = [
            (at, e) for at, e in enumerate(self.events) if isinstance(e, ev.Changed) and e.disclosed
        ]
        zone = None
        if turned and self._cleared(turned_at):
            at, title, pieces = turned_at, msg_in("moment", "Last turned up"), turned
        elif sweep is not None:
            name, zone = wording.word(sweep.zone.family.name), wording.spot_key(sweep.zone)
            at, pieces = sweep.decided_at, sweep.pieces
            title = msg_in("moment", "Last {zone}", zone=name)
        elif picked:
            # A pick that is then shown replaces its back.
            seats = {seat for _, seat in shown}
            pieces = [*shown, *(each for each in picked if each[1] not in seats)]
            pieces.sort(key=lambda each: -1 if each[1] is None else each[1])
            at, title = picked_at, msg_in("moment", "Last played")
        elif shown or disclosed:
            at = shown_at if shown else disclosed[0][0]
            title, pieces = msg_in("moment", "Last shown"), shown
        elif dice:
            at, title, pieces = rolled_at, msg_in("moment", "Last roll"), []
        else:
            return None
        said = self._said(at, sweep.swept_at if sweep and zone else at)
        values = [(event.variable, event.value) for _, event in disclosed] + self._cleared(at)
        return Moment(
            wording.say(title),
            zone,
            tuple(
                Glimpse(self.face(piece) if wording.sees(piece) else None, seat)
                for piece, seat in pieces[-_MOST_PIECES:]
            ),
            dice,
            tuple(self._share(spot, value) for spot, value in values[: 2 * _MOST_PIECES]),
            wording.phrase(said.step.phrase, said.arguments) if said else "",
        )

    def _said(self, start: int, end: int) -> ev.Said | None:
        """What the game told everyone last between those events, or else first after them."""
        said = [
            (at, event)
            for at, event in enumerate(self.events)
            if at > start and isinstance(event, ev.Said) and event.step.audience is None
        ]
        between = [event for at, event in said if at < end]
        return between[-1] if between else said[0][1] if said else None

    def _share(self, spot: ev.Spot, value: ev.Described) -> Share:
        wording, family = self.wording, spot.family
        label = "" if family.type.base == "row" else wording.word(family.name)
        return Share(label, nouns.holder(spot), worded(family.type, value, wording))

    def _moves(self) -> list[tuple[int, ev.Moved]]:
        return [(at, event) for at, event in enumerate(self.events) if isinstance(event, ev.Moved)]

    def _shown(self) -> tuple[int, list[Played]]:
        events = [(at, e) for at, e in enumerate(self.events) if isinstance(e, ev.Shown)]
        seen = [
            (at, (piece, nouns.holder(event.zone)))
            for at, event in events
            for piece in event.pieces
            # To name a piece that lies open anyway decides nothing, unless it ends a `together`.
            if self.wording.sees(piece)
            and (event.zone.family.seen_by != "everyone" or self.stretch.is_join)
        ]
        if not seen or len(seen) > _MOST_PIECES:
            return -1, []
        return seen[0][0], [each for _, each in seen]

    def _picked(self) -> tuple[int, list[Played]]:
        """The piece that each player put down in a `together`, if each put down just one."""
        picks: dict[int, list[tuple[int, ev.Sight]]] = defaultdict(list)
        for at, event in self._moves() if self.stretch.is_join else ():
            seat = nouns.holder(event.origin)
            is_passed = event.origin.family == event.destination.family
            if seat is None or seat != nouns.holder(event.destination) or is_passed:
                break
            picks[seat].append((at, event.piece))
        if len(picks) < 2 or any(len(each) > 1 for each in picks.values()):
            return -1, []
        return min(each[0][0] for each in picks.values()), [
            (each[0][1], seat) for seat, each in picks.items()
        ]

    def _turned_up(self) -> tuple[int, list[Played]]:
        turned = [
            (at, event.piece)
            for at, event in self._moves()
            if event.origin.family.seen_by == "nobody"
            and event.destination.family.seen_by == "everyone"
        ]
        if not 0 < len(turned) <= _MOST_TURNED_UP:
            return -1, []
        return turned[0][0], [(piece, None) for _, piece in turned]

    def _dice(self) -> tuple[int, tuple[int, ...]]:
        """The last numbers that were rolled with nothing else between them."""
        start, dice = -1, list[int]()
        for at, event in enumerate(self.events):
            if isinstance(event, ev.Rolled) and event.type == NUMBER:
                assert isinstance(event.value, int)
                start, dice = (start, dice) if dice and at == start + len(dice) else (at, [])
                dice.append(event.value)
        return start, tuple(dice[:_MOST_DICE])

    def _cleared(self, after: int) -> list[tuple[ev.Spot, ev.Described]]:
        """The values, such as stakes, that are wiped after that event, as they were."""
        return [
            (event.variable, event.before)
            for event in self.events[after + 1 :]
            if isinstance(event, ev.Changed) and event.before is not None and not event.is_relative
            if (family := event.variable.family).shown and len(family.axes) == family.owned
            if family.type.base in ("number", "row") and not family.type.is_list
            if event.value == (0 if family.type.base == "number" else NONE) != event.before
        ]
