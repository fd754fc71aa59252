"""One sentence on what a board is, for the rules sheet and the rulebook."""

from __future__ import annotations

from collections.abc import Sequence

from ruleengine.i18n import Message, msg, plural
from ruleengine.program.ir.boards import DIRECTION_NAMES
from ruleengine.program.ir.model import Table


def board_sentences(table: Table, tables: Sequence[Table]) -> list[Message]:
    """For the table of a board's places."""
    board, n = table.board, len(table.ids)
    assert board is not None
    if table.tiling and table.tiling.growth and board.kind == "squares":
        found = [msg("A board of squares, which grows as tiles are laid.")]
    elif table.tiling and table.tiling.growth:
        found = [msg("A board of hexes, which grows as tiles are laid.")]
    elif table.grid:
        columns, rows = table.grid
        found = [msg("A board of {columns} columns and {rows} rows.", columns=columns, rows=rows)]
    elif board.kind == "squares":
        found = [plural("A board of {n} square.", "A board of {n} squares.", n)]
    elif board.kind == "hexes":
        found = [plural("A board of {n} hex.", "A board of {n} hexes.", n)]
    elif board.is_loop:
        found = [plural("A loop of {n} space.", "A loop of {n} spaces.", n)]
    elif board.kind == "track":
        found = [plural("A track of {n} space.", "A track of {n} spaces.", n)]
    else:
        found = [plural("A map of {n} place.", "A map of {n} places.", n)]
    counts = {part: len(tables[index].ids) for part, index in board.tables.items()}
    if "routes" in counts:
        found.append(plural("It has {n} route.", "It has {n} routes.", counts["routes"]))
    if "edges" in counts:
        found.append(msg("It has {n} edges.", n=counts["edges"]))
    if "corners" in counts:
        found.append(msg("It has {n} corners.", n=counts["corners"]))
    if table.tiling and table.tiling.designs[0].rim:
        first = DIRECTION_NAMES[table.tiling.sides[0]]
        found.append(msg("The sides of a tile are listed clockwise from the {first}.", first=first))
    if board.is_owned:
        found.append(msg("Each player has their own."))
    return found
