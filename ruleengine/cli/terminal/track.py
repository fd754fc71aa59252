"""Draws a `track` down the screen: a line for each piece, and one for each gap between them."""

from __future__ import annotations

from rich.table import Table
from rich.text import Text

from ruleengine.cli.terminal.contents import Contents, Entry, is_empty, owned_title, riders
from ruleengine.cli.terminal.screen import text
from ruleengine.engine import gap_total
from ruleengine.engine.view import PieceView, ZoneView
from ruleengine.i18n import msg_in
from ruleengine.program.ir.hints import NO_HINT

_APART = Text("  ")


def draw_track(zone: ZoneView, contents: Contents) -> Table:
    """A piece's left side faces up. In a gap, an arrow points to the piece that things are on."""
    pieces = zone.pieces
    has_gaps = any(_side(rider, contents) for piece in pieces for rider in riders(piece))
    has_gaps |= any({"left", "right"} & contents.faces.marks(piece).keys() for piece in pieces)
    table = Table.grid(padding=(0, 2))
    for _ in range(3):
        table.add_column(overflow="fold")
    if not (has_gaps and contents.hint(zone).gap) or zone.heading.player is not None:
        table.add_row(text(owned_title(zone), "dim"))
    for number, (above, below) in enumerate(zip((None, *pieces), (*pieces, None), strict=True), 1):
        if has_gaps:
            table.add_row(*_gap(number, {"right": above, "left": below}, zone, contents))
        if below is not None:
            table.add_row(*_piece(below, zone, contents))
    for column in table.columns[:2]:
        column.no_wrap = all(isinstance(c, Text) and c.cell_len <= 24 for c in column.cells)
    return table


def _gap(
    number: int, facing: dict[str, PieceView | None], zone: ZoneView, contents: Contents
) -> list[Text]:
    hint, marks, held = contents.hint(zone), [], []
    for (side, piece), arrow in zip(facing.items(), "↑↓", strict=True):
        if piece is None:
            continue
        if mark := contents.faces.marks(piece).get(side):
            marks.append(mark.text)
        if things := _held(piece, side, contents):
            held.append(Text.assemble((f"{arrow} ", "dim"), contents.joined(things)))
    name = f"{hint.gap.plain(contents.lang)} {number}" if hint.gap else str(number)
    total = f"{hint.total.plain(contents.lang)} {gap_total(marks)}" if hint.total and marks else ""
    return [text(name, "bold"), text(total, "bold"), _APART.join(held)]


def _piece(piece: PieceView, zone: ZoneView, contents: Contents) -> list[Text]:
    marks = contents.faces.marks(piece)
    words = {_side(rider, contents): rider.heading.at for rider in riders(piece)}
    sides = []
    for side, arrow in (("left", "↑"), ("right", "↓")):
        told = [at.label for at in words.get(side, ())]
        if side in marks:
            told.append(marks[side].text if told else str(marks[side]))
        if told:
            sides.append(text(" ".join([arrow, *told]), "dim"))
    rest = []
    if foot := marks.get("foot"):
        labelled = msg_in("sheet", "{label}: {text}", label=foot.label, text=foot.text)
        rest.append(text(labelled if foot.label else foot.text, "dim"))
    name = Text("  ") + contents.host_name(piece, zone)
    return [name, _APART.join(sides), _APART.join([*rest, *_held(piece, None, contents)])]


def _held(piece: PieceView, side: str | None, contents: Contents) -> list[Text]:
    """What rides on that side of a piece, or with `None` on neither."""
    found = []
    for rider in contents.shown(riders(piece)):
        if _side(rider, contents) != side or is_empty(rider):
            continue
        is_clear = isinstance(rider, ZoneView) and rider.is_visible and rider.heading.player is None
        if side and is_clear:
            found.append(contents.of(rider))
        else:
            found.append(contents.labelled(owned_title(rider), rider))
    return found


def _side(rider: Entry, contents: Contents) -> str | None:
    row = rider.heading.row
    return contents.program.hints.rows.get(row, NO_HINT).place if row else None
