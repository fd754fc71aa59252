"""Sets up a scenario's position, and fixes its dice and cards."""

from __future__ import annotations

from collections.abc import Sequence

from ruleengine.diagnostics import Diagnostic, error, suggestion
from ruleengine.document.nodes import Scalar
from ruleengine.engine import Draw
from ruleengine.engine.lowlevel import Fault, Knowledge, Machine, Position, keys
from ruleengine.engine.lowlevel import operations as table
from ruleengine.i18n import msg, problem
from ruleengine.program.ir.values import seat_letter
from ruleengine.verify.scenarios.reading import Placement, Scenario


class Script:
    """An oracle with the rolls in order, and the top cards of each zone's numbered shuffles."""

    def __init__(self, dice: Sequence[str]) -> None:
        self.dice = dice
        self.cards: dict[tuple[str, int], Sequence[str]] = {}

    def answer(self, draw: Draw, outcomes: Sequence[str]) -> str | None:
        if not draw.depth:
            return self.dice[draw.number] if draw.number < len(self.dice) else None
        cards = self.cards.get((draw.stream, draw.turn), ())
        return cards[draw.depth - 1] if draw.depth <= len(cards) else None


def arrange(machine: Machine, position: Position, scenario: Scenario) -> None:
    """Leaves the position ready for the scenario's `start`."""
    script = position.oracle = Script(scenario.dice)
    for shuffles in scenario.cards:
        for turn, fixed in enumerate(shuffles, 1):
            zone = _zone(machine, position, fixed)
            keys = [_alike(position, zone, name)[0] for name in fixed.pieces]
            script.cards[position.layout.zone_stream[zone], turn] = keys
    if scenario.before is not None:
        machine.enter(position, scenario.before)
        if position.waiting() or position.outcome:
            raise error(
                scenario.place,
                problem("before-asks", "`before` must not ask or end the game"),
                msg("use `start` for that"),
            )
    placed: set[int] = set()
    for setting in scenario.settings:
        if isinstance(setting, int):
            machine.enter(position, setting)
        else:
            _place(position, _zone(machine, position, setting), setting, placed)
    position.log = None
    for claim in machine.program.invariants if scenario.start is not None else ():
        try:
            holds = machine.read(position, claim.routine)
        except Fault:
            holds = False
        if not holds:
            position.excused |= {claim.text}


def unused_cards(machine: Machine, position: Position, scenario: Scenario) -> list[Diagnostic]:
    """Cards that were fixed for a shuffle that has not happened."""
    unused = []
    for shuffles in scenario.cards:
        zone = _zone(machine, position, shuffles[0])
        if (done := position.turns.get(position.layout.zone_key[zone], 0)) < len(shuffles):
            message = problem(
                "unused-cards",
                "`{zone}` never had its shuffle number {number}",
                zone=shuffles[0].zone.text,
                number=done + 1,
            )
            hint = msg("to place pieces with no shuffle, use `set`")
            unused.append(Diagnostic(shuffles[0].place, message, hint))
    return unused


def _zone(machine: Machine, position: Position, placement: Placement) -> int:
    type_ = placement.zone.type
    if type_ is None or type_.base != "zone" or type_.is_list:
        raise error(
            placement.place,
            problem("not-a-zone", "`{name}` is not a zone", name=placement.zone.text),
        )
    return int(machine.read(position, placement.zone.routine))


def _alike(position: Position, zone: int, name: Scalar) -> tuple[str, list[int]]:
    """The full key and the pieces that a name means. In a player's zone, it means their own."""
    layout = position.layout
    kind = layout.program.tables[layout.zone_family[zone].type.table]
    owner, wanted = layout.zone_family[zone].owner(zone, "player"), name.text
    if kind.owned and owner is not None and "." not in wanted:
        wanted = f"{seat_letter(owner)}.{wanted}"
    names = {piece: keys.face_key(kind, position.faces[piece]) for piece in kind.pieces}
    if not (alike := [piece for piece, key in names.items() if key == wanted]):
        hint = suggestion(wanted, names.values())
        raise error(
            name.place,
            problem("unknown-piece", "there is no {kind} `{name}`", kind=kind.name, name=name.text),
            hint,
        )
    return wanted, alike


def _place(position: Position, zone: int, placement: Placement, placed: set[int]) -> None:
    """Takes each piece from this zone if it can, and else from where such pieces start."""
    layout, program = position.layout, position.layout.program
    kind = program.tables[layout.zone_family[zone].type.table]
    knowledge, position.knowledge = position.knowledge, None
    chosen = []
    for name in placement.pieces:
        _, alike = _alike(position, zone, name)
        if not (free := [piece for piece in alike if piece not in placed]):
            raise error(
                name.place,
                problem(
                    "too-few-copies",
                    "the game has only {count} of `{name}`",
                    count=len(alike),
                    name=name.text,
                ),
            )
        piece = min(
            free,
            key=lambda p: (
                position.where[p] != zone,
                p not in kind.printed,
                position.where[p] != program.homes[p],
            ),
        )
        placed.add(piece)
        chosen.append(piece)
    for piece in reversed(chosen) if placement.on_top else chosen:
        table.move(position, piece, zone, False)
    for piece in () if placement.on_top else set(position.zones[zone]) - set(chosen):
        table.move(position, piece, _spare_zone(position, piece, zone, placement), True)
    position.knowledge = knowledge
    if knowledge is not None:
        _forget(position, knowledge, kind.pieces)


def _spare_zone(position: Position, piece: int, emptied: int, placement: Placement) -> int:
    """Where a piece goes when it is displaced: home, or else the first other shared zone for it."""
    layout = position.layout
    kind = layout.piece_table[piece]
    holding = sorted(
        (f for f in layout.program.zones if f.type.table == kind and not f.is_reserve),
        key=lambda f: bool(f.axes),
    )
    for zone in (layout.program.homes[piece], *(f.base for f in holding if not f.axes)):
        if zone != emptied:
            return zone
    hint = msg("list only its top ones, with `.top`, or move the others in `before`")
    raise error(
        placement.place,
        problem("no-spare-zone", "there is no shared zone for the other pieces to go to"),
        hint,
    )


def _forget(position: Position, knowledge: Knowledge, pieces: range) -> None:
    """Resets knowledge of those pieces: each seat knows those it can see, and none of the rest."""
    viewers = position.layout.zone_viewers
    for seat in position.layout.seats:
        for piece in pieces:
            knowledge.pools[seat][piece] = 0
        unseen = [piece for piece in pieces if not viewers[position.where[piece]] >> seat & 1]
        for is_spare in (False, True):
            if group := [piece for piece in unseen if position.is_in_reserve(piece) == is_spare]:
                knowledge.mix(seat, group, position.faces)
