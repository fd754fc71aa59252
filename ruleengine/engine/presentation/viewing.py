"""Makes a view from a position. This is the one place that decides what a reader may see."""

from __future__ import annotations

from collections.abc import Iterable
from weakref import WeakKeyDictionary

from msgspec.structs import replace

from ruleengine.engine.faults import Fault
from ruleengine.engine.operations import table as operations
from ruleengine.engine.presentation.current_values import CurrentValues
from ruleengine.engine.presentation.moments import recent
from ruleengine.engine.presentation.number_choices import number_choices
from ruleengine.engine.presentation.offer import Offer
from ruleengine.engine.presentation.subjects import subjects
from ruleengine.engine.presentation.telling.clues import clue, shared_mask
from ruleengine.engine.presentation.texts import prompt_text, show_text, worded
from ruleengine.engine.presentation.tiled_boards import in_use, tiled_boards
from ruleengine.engine.presentation.wording import Wording
from ruleengine.engine.runtime.machine import Machine
from ruleengine.engine.state import events
from ruleengine.engine.state.observations import describe, sight, spot
from ruleengine.engine.state.position import Position
from ruleengine.engine.view import (
    Face,
    Heading,
    Name,
    PieceView,
    QuestionView,
    Result,
    Rolls,
    VariableView,
    View,
    ZoneView,
)
from ruleengine.program.analysis.secrets import Secrets
from ruleengine.program.ir.model import Family
from ruleengine.program.ir.values import NUMBER

_DEEPEST_NESTING = 8
_MOST_ROLLS = 8
_BACK = PieceView(None)


def view_of(
    machine: Machine, position: Position, seat: int | None, wording: Wording, brief: bool
) -> View:
    """What the viewers of `wording` know, with the question of `seat`. The position is untouched.

    With no viewers it shows everything, and a deck is in the order in which it will be dealt.
    Raises `Fault` if a prompt or a `show` text does.
    """
    own = (position if seat is None else position.thread(seat)).clone()
    if not wording.viewers:
        own.oracle = None
        for zone in list(own.unsettled):
            operations.settle(own, zone)
    question = offer = None
    if own.answers is not None and own.asked == seat:
        if not brief:
            offer = Offer(machine, own, wording.for_viewers(1 << own.asked))
        answers = offer.answers() if offer else ()
        step = machine.questions[own.pc].step
        numbers = number_choices(step, own.answers, [a.key for a in answers]) if offer else ()
        prompt = prompt_text(machine, own, wording)
        question = QuestionView(step.id, prompt, answers, tuple(numbers))
    viewer, program, outcome = (
        _Viewer(machine, own, wording, offer),
        machine.program,
        position.outcome,
    )
    result = None
    if outcome is not None:
        ending = program.endings[outcome.ending]
        result = Result(Name(ending, wording.word(ending)), outcome.winners, outcome.scores)
    return View(
        seat,
        wording.lang,
        tuple(map(wording.player, machine.layout.seats)),
        tuple([Name(name, wording.word(name)) for name in machine.phases(own)]),
        tuple(position.forks or position.waiting()),
        question,
        viewer.zones(viewer.table_zones(), None, 0),
        viewer.values(viewer.table_slots(), None),
        result,
        None if brief or result else _scores_so_far(machine, own),
        None if brief or not program.dice else _latest_rolls(own),
        recent=None if brief else recent(position, wording, viewer.face),
        subjects=None if brief else subjects(machine, own),
        tiled=tiled_boards(own, wording, viewer.face),
    )


class _Fixed:
    """The parts of a game's views that never change in one language, kept as they are made."""

    def __init__(self, machine: Machine) -> None:
        program = machine.program
        self.sited = {
            id(family)
            for family in (*program.zones, *program.variables)
            if any(program.is_sited(axis.type) for axis in family.axes)
        }
        """The families on places and parts that come and go."""
        on_table = (f for f in program.zones if not f.is_on_pieces and not f.is_reserve)
        self.zones = [zone for family in on_table for zone in family.slots]
        self.slots = [
            s for f in program.variables if f.shown and not f.is_on_pieces for s in f.slots
        ]
        self.headings: dict[tuple[int, int, int | None], Heading] = {}
        """By family, slot, and the face that is seen of the piece that it rides on."""
        self.faces: dict[tuple[int, int], PieceView] = {}
        """By table and face: such a piece with nothing on it."""


_fixed: WeakKeyDictionary[Machine, dict[str, _Fixed]] = WeakKeyDictionary()
_has_open_score: WeakKeyDictionary[Machine, bool] = WeakKeyDictionary()


class _Viewer:
    def __init__(
        self, machine: Machine, position: Position, wording: Wording, offer: Offer | None
    ) -> None:
        self.machine, self.position, self.wording, self.offer = machine, position, wording, offer
        self.layout, self.viewers = machine.layout, wording.viewers
        assert position.knowledge is not None
        self.knowledge = position.knowledge
        self.current = CurrentValues(machine, position, wording)
        by_language = _fixed.setdefault(machine, {})
        if wording.lang not in by_language:
            by_language[wording.lang] = _Fixed(machine)
        self.fixed = by_language[wording.lang]

    def table_zones(self) -> list[int]:
        """On what comes and goes with tiles, only those that hold something or are on offer."""
        sited, families = self.fixed.sited, self.layout.zone_family
        if not sited:
            return self.fixed.zones
        offered, held = self.offer.zones if self.offer else (), self.position.zones
        return [
            z for z in self.fixed.zones if held[z] or id(families[z]) not in sited or z in offered
        ]

    def table_slots(self) -> list[int]:
        sited, families = self.fixed.sited, self.layout.slot_family
        if not sited:
            return self.fixed.slots
        return [
            slot
            for slot in self.fixed.slots
            if id(families[slot]) not in sited or in_use(self.position, families[slot], slot)
        ]

    def _all_of(self, seats: int) -> bool:
        return seats & self.viewers == self.viewers

    def values(self, slots: Iterable[int], host: int | None) -> dict[str, VariableView]:
        """`host` is the face that is seen of the piece that they are on, as in `zones`."""
        found, position, layout = {}, self.position, self.layout
        for slot in slots:
            if (family := layout.slot_family[slot]).shown:
                value = None
                if self._all_of(self.knowledge.secret_viewers.get(slot, layout.everyone)):
                    told = describe(position, family.type, self.current.value(slot))
                    value = worded(family.type, told, self.wording)
                heading = self._heading(family, slot, host)
                found[heading.key] = VariableView(heading, value)
        return found

    def zones(self, zones: Iterable[int], host: int | None, depth: int) -> dict[str, ZoneView]:
        views = [self._zone(zone, host, depth) for zone in zones if depth < _DEEPEST_NESTING]
        return {view.heading.key: view for view in views}

    def _zone(self, zone: int, host: int | None, depth: int) -> ZoneView:
        family, watchers = self.layout.zone_family[zone], self.layout.zone_viewers[zone]
        pieces, offer, is_visible = self.position.zones[zone], self.offer, self._all_of(watchers)
        if is_visible:
            seen = [self._piece(piece, True, True, depth) for piece in pieces]
            if self.knowledge.facts and family.seen_by == "others":
                seen = [self._with_owners_clue(*pair) for pair in zip(seen, pieces, strict=True)]
        else:
            known = {p for p in pieces if family.shown and self._all_of(self.knowledge.knowers(p))}
            if family.shows_top and pieces and self._all_of(self.knowledge.knowers(pieces[-1])):
                known.add(pieces[-1])
            order = pieces
            if self.layout.is_hand[zone]:  # Its holder may reorder a hand.
                unknown = [piece for piece in pieces if piece not in known]
                if self.knowledge.facts:
                    unknown.sort(key=self._ruled_out, reverse=True)
                order = (*sorted(known, key=self.position.faces.__getitem__), *unknown)
            face_up = pieces[-1] if family.shows_top and pieces and pieces[-1] in known else None
            seen = [self._piece(piece, piece in known, piece == face_up, depth) for piece in order]
            if self.knowledge.facts and family.shown:
                seen = [self._with_clue(*pair) for pair in zip(seen, order, strict=True)]
        heading = self._heading(family, zone, host)
        if offer is None:
            return ZoneView(heading, is_visible, tuple(seen))
        has_picks = zone in offer.zones_picked_from
        laid_out: tuple[PieceView, ...] = ()
        if has_picks and is_visible:
            seen = [offer.tied(view, piece) for view, piece in zip(seen, pieces, strict=True)]
        elif has_picks and not offer.step.look and (family.seen_by == "others" or family.shows_top):
            laid_out = _with_slots(offer.tied(*pair) for pair in zip(seen, pieces, strict=True))
        elif has_picks:
            laid_out = self._laid_out(offer, pieces, depth)
        return ZoneView(
            heading, is_visible, tuple(seen), offer.zones.get(zone), has_picks, laid_out
        )

    def _laid_out(self, offer: Offer, pieces: tuple[int, ...], depth: int) -> tuple[PieceView, ...]:
        if offer.step.look:  # By face, since looking through a pile does not show its order.
            faces, picks = self.position.faces, offer.pieces
            looked = sorted((p for p in pieces if p in picks), key=lambda p: (faces[p], picks[p]))
            return tuple(offer.tied(self._piece(p, True, False, depth), p) for p in looked)
        # To remember that a hand holds a card is not to know which of them it is.
        backs = [offer.tied(self._piece(p, False, False, depth), p) for p in pieces]
        family = self.layout.zone_family[self.position.where[pieces[0]]]
        if self.knowledge.facts and family.shown and family.seen_by != "owner":
            backs = [self._with_clue(*pair) for pair in zip(backs, pieces, strict=True)]
        return _with_slots(backs)

    def _ruled_out(self, piece: int) -> int:
        """By what the rules have revealed, to each of the readers who do not know its face."""
        assert self.knowledge.facts is not None
        readers = self.viewers & ~self.knowledge.knowers(piece)
        return shared_mask(self.knowledge.facts.stated_of(piece), readers)

    def _with_clue(self, view: PieceView, piece: int) -> PieceView:
        found = clue(self.wording, self.layout.piece_table[piece], self._ruled_out(piece))
        return replace(view, clue=found) if found and view.face is None else view

    def _with_owners_clue(self, view: PieceView, piece: int) -> PieceView:
        """Only what the readers heard too, so a fact that was told in private stays so."""
        assert self.knowledge.facts is not None
        readers = self.viewers | 1 << self.layout.zone_owner[self.position.where[piece]]
        ruled_out = shared_mask(self.knowledge.facts.stated_of(piece), readers)
        found = clue(self.wording, self.layout.piece_table[piece], ruled_out)
        return replace(view, owners_clue=found) if found else view

    def _piece(self, piece: int, is_known: bool, is_visible: bool, depth: int) -> PieceView:
        layout, position = self.layout, self.position
        table = layout.piece_table[piece]
        bare = self._bare(table, position.faces[piece]) if is_known else _BACK
        slots = layout.piece_slots.get(piece) if is_visible else None
        hosted = layout.piece_zones.get(piece)
        kind = layout.program.tables[table]
        if not (slots or hosted or (is_visible and (kind.show or kind.live))):
            return bare
        seen = sight(position, piece)
        host = seen.face if self.wording.sees(seen) else None
        return PieceView(
            bare.face,
            show_text(self.machine, position, piece, self.wording) if is_visible else None,
            self.values(slots, host) if slots else None,
            self.zones(hosted, host, depth + 1) if hosted else None,
            self.current.changes(piece) if is_visible and kind.live else (),
        )

    def face(self, seen: events.Sight) -> Face:
        face = self._bare(seen.table, seen.face).face
        assert face is not None
        return face

    def _bare(self, table: int, face: int) -> PieceView:
        if (found := self.fixed.faces.get((table, face))) is None:
            kind, lang = self.layout.program.tables[table], self.wording.lang
            seat, row = divmod(face, len(kind.ids))
            label, text = kind.labels[row].plain(lang), kind.descriptions[row]
            owner = seat if kind.owned else None
            printed = Face(
                table, row, kind.ids[row], owner, label, text.plain(lang) if text else ""
            )
            found = self.fixed.faces[table, face] = PieceView(printed)
        return found

    def _heading(self, family: Family, slot: int, host: int | None) -> Heading:
        if (found := self.fixed.headings.get((id(family), slot, host))) is None:
            found = _heading(self.position, family, slot, self.wording)
            bases = [axis.type.base for axis in family.axes]
            # A second piece or player would be named in it, and those names change.
            is_fixed = id(family) not in self.fixed.sited
            if is_fixed and bases.count("piece") < 2 and bases.count("player") < 2:
                self.fixed.headings[id(family), slot, host] = found
        return found


def _with_slots(pieces: Iterable[PieceView]) -> tuple[PieceView, ...]:
    return tuple(
        piece if piece.pick is None else replace(piece, slot=slot)
        for slot, piece in enumerate(pieces, 1)
    )


def _heading(position: Position, family: Family, slot: int, wording: Wording) -> Heading:
    where, player = spot(position, family, slot), family.owner(slot, "player")
    axes = [(axis.type, v) for axis, v in zip(family.axes, where.coordinates, strict=True)]
    rest = [(type_, v) for type_, v in axes if type_.base not in ("player", "piece")]
    rest += [(type_, v) for type_, v in axes if type_.base == "player"][1:]
    at = tuple(Name(wording.key(*pair), wording.label(*pair)) for pair in rest)
    rows = [
        (type_.table, int(v)) for type_, v in rest if type_.base == "row" and isinstance(v, int)
    ]
    key = local_key = wording.spot_key(where)
    if sum(type_.base == "piece" for type_, _ in axes) == 1:
        owner = [] if player is None else [str(player)]
        local_key = ":".join([family.name, *owner, *(name.id for name in at)])
    coordinates = tuple(
        int(v) if isinstance(v, int) else v.face if wording.sees(v) else None
        for v in where.coordinates
    )
    label = wording.word(family.name)
    title = " ".join([label, *(name.label for name in at)])
    row = rows[0] if len(rows) == len(at) == 1 else None
    return Heading(family, coordinates, key, local_key, label, title, player, at, row)


def _scores_so_far(machine: Machine, position: Position) -> tuple[int, ...] | None:
    routine = machine.program.score
    if routine is None:
        return None
    if machine not in _has_open_score:
        _has_open_score[machine] = not Secrets(machine.program).gives_secret(routine)
    if not _has_open_score[machine]:
        return None
    try:
        return tuple([machine.read(position, routine, seat) for seat in machine.layout.seats])
    except Fault:  # A score need make sense only at the end.
        return None


def _latest_rolls(position: Position) -> Rolls | None:
    latest: list[int] = []
    count, is_complete, log, everyone = 0, False, position.log, position.layout.everyone
    while log is not None:
        event, log = log
        if event.audience != everyone:
            continue
        if type(event) is events.Earlier:
            event = event.event
        if type(event) is events.Answered:
            is_complete = bool(latest)
        elif type(event) is events.Rolled and event.type == NUMBER:
            count += 1
            if not is_complete and len(latest) < _MOST_ROLLS and isinstance(event.value, int):
                latest.insert(0, event.value)
    return Rolls(tuple(latest), count) if latest else None
