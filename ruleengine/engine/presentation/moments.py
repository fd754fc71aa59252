"""What lay open for only a moment, and who played each piece, from what one reader saw."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable

from ruleengine.engine.presentation.earlier_events import in_present_terms
from ruleengine.engine.presentation.sweeps import OpenZones, Played, Stretch, Sweep
from ruleengine.engine.presentation.telling import amounts, nouns
from ruleengine.engine.presentation.texts import worded
from ruleengine.engine.presentation.wording import Wording
from ruleengine.engine.state import events as ev
from ruleengine.engine.state.position import Position
from ruleengine.engine.view import Face, Glimpse, Moment, Recent, Share
from ruleengine.i18n import msg_in
from ruleengine.program.ir.values import NONE, NUMBER, amount_of

_FURTHEST_BACK = 400
"""How many of the reader's latest events are read."""
_MOST_PIECES = 13
_MOST_DICE = 8
_MOST_TURNED_UP = 3
"""More pieces than this, turned up at once, are a deal and decide nothing."""


def recent(position: Position, wording: Wording, face: Callable[[ev.Sight], Face]) -> Recent:
    """`face` is asked only about pieces that the reader saw."""
    stretches, wording = _stretches(position, wording)
    table = OpenZones(position, stretches)
    sweeps = [table.follow(stretch) for stretch in stretches]
    moments = (
        _Maker(stretch, sweep, wording, face).moment()
        for stretch, sweep in zip(reversed(stretches), reversed(sweeps), strict=True)
        if not stretch.is_setup and (sweep or _may_decide(stretch))
    )
    played = {
        wording.spot_key(spot): tuple(Glimpse(face(piece), seat) for piece, seat in lying)
        for spot, lying in table.shared()
        if len(lying) <= _MOST_PIECES and any(seat is not None for _, seat in lying)
    }
    return Recent(next(filter(None, moments), None), played)


def _may_decide(stretch: Stretch) -> bool:
    """A quick test, since most stretches only move open pieces and change numbers."""
    for event in stretch.events:
        if type(event) is ev.Moved:
            if stretch.is_join or event.origin.family.seen_by == "nobody":
                return True
        elif type(event) in (ev.Shown, ev.Rolled) or (
            type(event) is ev.Changed and event.disclosed
        ):
            return True
    return False


def _stretches(position: Position, wording: Wording) -> tuple[list[Stretch], Wording]:
    """The latest whole stretches, oldest first. How many answers lie between two is not kept."""
    log, everyone = position.log, position.layout.everyone
    found: list[Stretch] = []
    events: list[ev.Event] = []
    count = 0
    while log is not None:
        event, log = log
        if type(event) is ev.Earlier:
            event = in_present_terms(event, wording)
        if type(event) is ev.Answered:
            if events and not event.branch.is_step:
                is_join, step = event.audience != everyone, event.question
                picked = (
                    ev.items_of(event.values) if step.look and not (is_join or step.secret) else ()
                )
                found.append(Stretch(events[::-1], is_join=is_join, picked=picked))
                count, events = count + len(events), []
                if count > _FURTHEST_BACK:
                    return found[::-1], wording
        elif type(event) is ev.Sampled:
            wording = wording.for_viewers(wording.viewers | 1 << event.seat)
        elif type(event) is not ev.RulesChanged:
            audience = event.audience
            if audience and audience & wording.viewers == wording.viewers:
                events.append(event)
    return [Stretch(events[::-1], is_setup=True), *reversed(found)], wording


class _Maker:
    """Finds what decided one stretch, if anything in it did."""

    def __init__(
        self,
        stretch: Stretch,
        sweep: Sweep | None,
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
            at, pieces, title = sweep.decided_at, sweep.pieces, msg_in("moment", "Last taken")
            if sweep.is_whole:
                zone = wording.spot_key(sweep.zone)
                title = msg_in("moment", "Last {zone}", zone=wording.word(sweep.zone.family.name))
        elif picked:
            # A pick that is then shown replaces its back.
            shown = self._shown(self._next_deal(picked_at))[1]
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
        said = self._said(at, sweep.swept_at if sweep and pieces is sweep.pieces else at)
        values = amounts.wholes([event for _, event in disclosed]) + self._cleared(at)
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
        type_ = amount_of(family.axes[-1].type.table) if family.is_amount else family.type
        return Share(label, nouns.holder(spot), worded(type_, value, wording))

    def _moves(self) -> list[tuple[int, ev.Moved]]:
        return [(at, event) for at, event in enumerate(self.events) if isinstance(event, ev.Moved)]

    def _next_deal(self, after: int) -> int | None:
        """When a shared zone is next drawn on, which starts another round."""
        deals = (at for at, event in self._moves() if nouns.holder(event.origin) is None)
        return next((at for at in deals if at > after), None)

    def _shown(self, until: int | None = None) -> tuple[int, list[Played]]:
        events = [(at, e) for at, e in enumerate(self.events[:until]) if isinstance(e, ev.Shown)]
        seen = [
            (at, (piece, nouns.holder(event.zone)))
            for at, event in events
            for piece in event.pieces
            # To name a piece that lies open anyway decides nothing, unless it ends a `together`.
            if self.wording.sees(piece)
            and not event.is_top
            and (event.zone.family.seen_by != "everyone" or self.stretch.is_join)
        ]
        if not seen or len(seen) > _MOST_PIECES:
            return -1, []
        return seen[0][0], [each for _, each in seen]

    def _picked(self) -> tuple[int, list[Played]]:
        """The piece that each player put down in a `together`, if each put down just one."""
        picks: dict[int, list[tuple[int, ev.Moved]]] = defaultdict(list)
        for at, event in self._moves() if self.stretch.is_join else ():
            seat = nouns.holder(event.origin)
            if seat is None or seat != nouns.holder(event.destination):
                break
            # In a draft, the rest of the hand goes elsewhere, to be passed on.
            if not picks[seat] or picks[seat][0][1].destination == event.destination:
                picks[seat].append((at, event))
        if len(picks) < 2 or any(len(each) > 1 for each in picks.values()):
            return -1, []
        first = min(at for ((at, _),) in picks.values())
        return first, [(event.piece, seat) for seat, ((_, event),) in picks.items()]

    def _turned_up(self) -> tuple[int, list[Played]]:
        """A piece that a player has looked for and taken is no turn of luck."""
        taken = {(p.table, p.face) for p in self.stretch.picked if isinstance(p, ev.Sight)}
        turned = [
            (at, event.piece)
            for at, event in self._moves()
            if event.origin.family.seen_by == "nobody"
            and event.destination.family.seen_by == "everyone"
            and (event.piece.table, event.piece.face) not in taken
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
