"""Sets up a scenario's position, and fixes its dice and cards."""

from __future__ import annotations

from collections.abc import Sequence

from ruleengine.diagnostics import error, suggest
from ruleengine.engine import table
from ruleengine.engine.chance import Draw
from ruleengine.engine.faults import Fault
from ruleengine.engine.knowledge import Knowledge
from ruleengine.engine.machine import Machine
from ruleengine.engine.position import Position
from ruleengine.engine.wording import face_key
from ruleengine.program.instructions import broken_invariant
from ruleengine.verify.scenario_files import Placement, Scenario


class Script:
    """An oracle with the rolls in order, and the top cards of each zone's shuffles in order."""

    def __init__(self, dice: Sequence[str]) -> None:
        self.dice = dice
        self.cards: dict[str, Sequence[str]] = {}
        self._taken: dict[str, dict[Draw, int]] = {}

    def answer(self, draw: Draw, outcomes: Sequence[str]) -> str | None:
        if not draw.depth:
            return self.dice[draw.number] if draw.number < len(self.dice) else None
        taken = self._taken.setdefault(draw.stream, {})
        number, cards = taken.setdefault(draw, len(taken)), self.cards.get(draw.stream, ())
        return cards[number] if number < len(cards) else None


def arrange(machine: Machine, position: Position, scenario: Scenario) -> None:
    """Leaves the position ready for the scenario's `start`."""
    script = position.oracle = Script(scenario.dice)
    for fixed in scenario.cards:
        zone = _zone(machine, position, fixed)
        script.cards[position.layout.zone_stream[zone]] = [piece.text for piece in fixed.pieces]
    if scenario.before is not None:
        machine.enter(position, scenario.before)
        if position.waiting() or position.outcome:
            raise error(
                scenario.place, "`before` must not ask or end the game", "use `start` for that"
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
            position.excused |= {broken_invariant(claim.text)}


def _zone(machine: Machine, position: Position, placement: Placement) -> int:
    type_ = placement.zone.type
    if type_ is None or type_.base != "zone" or type_.is_list:
        raise error(placement.place, f"`{placement.zone.text}` is not a zone")
    return int(machine.read(position, placement.zone.routine))


def _place(position: Position, zone: int, placement: Placement, placed: set[int]) -> None:
    """Takes each piece from this zone if it can, and else from where such pieces start."""
    layout, program = position.layout, position.layout.program
    kind = program.tables[layout.zone_family[zone].type.table]
    owner = layout.zone_family[zone].owner(zone, "player")
    knowledge, position.knowledge = position.knowledge, None
    chosen = []
    for name in placement.pieces:
        keys = {piece: face_key(kind, position.faces[piece]) for piece in kind.pieces}
        own = face_key(kind, (owner or 0) * len(kind.ids)).rpartition(".")[0] + "." + name.text
        wanted = own if kind.owned and owner is not None and "." not in name.text else name.text
        alike = [piece for piece, key in keys.items() if key == wanted]
        if not alike:
            raise error(
                name.place,
                f"there is no {kind.name} `{name.text}`",
                suggest(name.text, keys.values()),
            )
        if not (free := [piece for piece in alike if piece not in placed]):
            raise error(name.place, f"the game has only {len(alike)} of `{name.text}`")
        piece = min(
            free, key=lambda p: (position.where[p] != zone, position.where[p] != program.homes[p])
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
        (f for f in layout.program.zones if f.type.table == kind), key=lambda f: bool(f.axes)
    )
    for zone in (layout.program.homes[piece], *(f.base for f in holding if not f.axes)):
        if zone != emptied:
            return zone
    hint = "list only its top ones, with `.top`, or move the others in `before`"
    raise error(placement.place, "there is no shared zone for the other pieces to go to", hint)


def _forget(position: Position, knowledge: Knowledge, pieces: range) -> None:
    """Each seat knows the pieces that it can see, and nothing of the rest."""
    viewers = position.layout.zone_viewers
    for seat in position.layout.seats:
        for piece in pieces:
            knowledge.pools[seat][piece] = 0
        unseen = [piece for piece in pieces if not viewers[position.where[piece]] >> seat & 1]
        if unseen:
            knowledge.mix(seat, unseen, position.faces)
