"""Where tiles lie in a position, and the names that this gives to places and parts.

All of it is open to everyone.
"""

from __future__ import annotations

from typing import NamedTuple

from ruleengine.engine.state.position import Position
from ruleengine.program.ir.tilings import Design, Tiling
from ruleengine.program.ir.values import seat_letter


class Sited(int):
    """A row whose id says nothing. It counts as the row, and has the name that it had just then."""

    key: str


class GrownPlace(Sited):
    offsets: list[tuple[str, int]]
    """From the centre, such as `[("north", 1), ("east", 2)]`."""


class SitedPart(Sited):
    place: int
    player: int | None
    word: int
    side: str | None
    """Only if its tile has other parts of that word."""
    nth: int
    """Among those that have the same side too, from 1. It is 0 if there are no others."""


class Laid(NamedTuple):
    place: int
    player: int | None
    piece: int
    turn: int
    number: int
    design: Design
    """As it lies."""


def read(position: Position, variable: int, index: int = 0) -> int:
    value: int = position.values[position.layout.program.variables[variable].base + index]
    return value


def place_count(position: Position, tiling: Tiling) -> int:
    """So many of the first rows are places now."""
    if tiling.growth:
        return read(position, tiling.growth.count)
    return len(position.layout.program.tables[tiling.places].ids)


def laid_at(position: Position, tiling: Tiling, site: int) -> Laid | None:
    """`site` counts the board's zones from the first."""
    zones = position.layout.program.zones[tiling.zone]
    if not (pieces := position.zones[zones.base + site]):
        return None
    player, place = divmod(site, len(zones.axes[-1].values))
    turn, number = read(position, tiling.turn, site), read(position, tiling.number, site)
    design = tiling.lies[position.faces[pieces[-1]] % len(tiling.designs)][turn]
    return Laid(place, player if len(zones.axes) > 1 else None, pieces[-1], turn, number, design)


def tile_of(position: Position, tiling: Tiling, part: int) -> Laid | None:
    """None if that row is no part of a laid tile now."""
    number, nth = divmod(part, tiling.most_parts)
    laid = laid_at(position, tiling, read(position, tiling.site, number))
    return laid if laid and laid.number == number and nth < len(laid.design.parts) else None


def sited(position: Position, table: int, row: int) -> int:
    """The row with its name, if it is a part or a grown place that is in use."""
    tiling = position.layout.program.tables[table].tiling
    if tiling and table == tiling.parts:
        laid = tile_of(position, tiling, row)
        return _part(position, tiling, row, laid) if laid else row
    if not (tiling and tiling.growth) or table != tiling.places:
        return row
    if row >= place_count(position, tiling):
        return row
    growth, place = tiling.growth, GrownPlace(row)
    place.offsets = growth.offsets_of(read(position, growth.x, row), read(position, growth.y, row))
    place.key = "".join(f"{way[0]}{far}" for way, far in place.offsets) or "centre"
    return place


def _part(position: Position, tiling: Tiling, row: int, laid: Laid) -> SitedPart:
    tables, part = position.layout.program.tables, SitedPart(row)
    own = laid.design.parts[row % tiling.most_parts]
    alike = sorted((p for p in laid.design.parts if p.word == own.word), key=lambda p: p.segments)
    sides = [tiling.sides[p.segments[0] // tiling.per_side] if p.segments else None for p in alike]
    at = alike.index(own)
    part.place, part.player = sited(position, tiling.places, laid.place), laid.player
    part.word, part.side = own.word, sides[at] if len(alike) > 1 else None
    part.nth = sides[: at + 1].count(sides[at]) if sides.count(sides[at]) > 1 else 0
    words = (
        None if laid.player is None else seat_letter(laid.player),
        part.place.key if isinstance(part.place, Sited) else tables[tiling.places].ids[laid.place],
        tables[tiling.words].ids[own.word],
        part.side,
        part.nth,
    )
    part.key = "_".join(str(word) for word in words if word)
    return part
