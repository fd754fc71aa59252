"""Values as they appear at this moment, ready to be logged or shown."""

from __future__ import annotations

from ruleengine.engine.state import tiles
from ruleengine.engine.state.events import Described, Sight, Spot, TileSpot
from ruleengine.engine.state.position import Position
from ruleengine.program.ir.model import Family
from ruleengine.program.ir.values import NONE, Type, Value, inner_lists


def sight(position: Position, piece: int, viewers: int | None = None) -> Sight:
    """The piece's face, with the seats that see it: `viewers`, or else all that can tell it."""
    stated: tuple[int, ...] = ()
    if viewers is None:
        knowledge, zone = position.knowledge, position.where[piece]
        viewers = position.layout.zone_viewers[zone]
        if knowledge is not None and viewers != position.layout.everyone:
            # To know that a piece is in a hand is not to know that this is the one.
            if position.layout.is_hand[zone] or piece in knowledge.handpicked:
                viewers |= knowledge.on_show.get(piece, 0)
            else:
                viewers |= knowledge.knowers(piece)
                stated = knowledge.facts.stated_of(piece) if knowledge.facts else ()
    return Sight(position.layout.piece_table[piece], position.faces[piece], viewers, stated)


def spot(position: Position, family: Family, slot: int) -> Spot:
    """A zone or a variable, with any piece that it rides on as that is seen now."""
    pairs = zip(family.axes, family.coordinates(slot), strict=True)
    found = tuple([_coordinate(position, axis.type, value) for axis, value in pairs])
    program = position.layout.program
    tiling = program.tables[family.type.table].tiling if family.type.base == "zone" else None
    if tiling and family.slots == program.zones[tiling.zone].slots:
        return TileSpot(family, found, tiles.read(position, tiling.turn, slot - family.base))
    return Spot(family, found)


def _coordinate(position: Position, type_: Type, value: int) -> int | Sight:
    if type_.base == "row":
        return tiles.sited(position, type_.table, value)
    return sight(position, value) if type_.base == "piece" else value


def zone_spot(position: Position, zone: int) -> Spot:
    layout = position.layout
    if (found := layout.zone_spots.get(zone)) is None:
        found = spot(position, layout.zone_family[zone], zone)
        rows = (axis.type.table for axis in found.family.axes if axis.type.base == "row")
        if not (found.family.is_on_pieces or any(layout.program.tables[n].tiling for n in rows)):
            layout.zone_spots[zone] = found
    return found


def describe(
    position: Position, type_: Type, value: Value, viewers: int | None = None
) -> Described:
    """The value with each piece as a `Sight` and each zone as a `Spot`, so it keeps its meaning."""
    if isinstance(value, tuple) and type_.nested:
        return tuple(describe(position, type_.inner, part, viewers) for part in inner_lists(value))
    if isinstance(value, tuple):
        return tuple(describe(position, type_, item, viewers) for item in value)
    if value != NONE and type_.base == "piece":
        return sight(position, value, viewers)
    if value >= 0 and type_.base == "target":
        return sight(position, value, viewers)
    if value != NONE and type_.base == "zone":
        return zone_spot(position, value)
    if value != NONE and type_.base == "row":
        return tiles.sited(position, type_.table, value)
    return value
