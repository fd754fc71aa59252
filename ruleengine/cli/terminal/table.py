"""Draws a seat's view. The program is consulted only for shapes, hints and what is printed."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence

from rich.columns import Columns
from rich.console import Group, RenderableType
from rich.table import Table
from rich.text import Text

from ruleengine.cli.terminal import moments
from ruleengine.cli.terminal.boards import BoardDrawing, board_of
from ruleengine.cli.terminal.contents import (
    Contents,
    Entry,
    carries_something,
    is_empty,
    owned_title,
    owner_of,
    riders,
)
from ruleengine.cli.terminal.screen import seat_style, text
from ruleengine.cli.terminal.tiles import TileDrawing, tiling_of
from ruleengine.cli.terminal.track import draw_track
from ruleengine.engine.explanation import Explanation
from ruleengine.engine.view import View, ZoneView
from ruleengine.program.ir import model

_BANDS = {"top": 0, "bottom": 2}
_LONGEST_LISTING = 8


class TableDrawing:
    """`in_full` lists every pile, and shows what the hints leave out.

    The cells of the `result`'s winning lines are put in brackets.
    """

    def __init__(
        self, program: model.Program, width: int, in_full: bool, result: Explanation | None = None
    ) -> None:
        self._result = result
        self.program, self.width, self.in_full = program, width, in_full

    def draw(self, view: View, names: Sequence[str], number_columns: bool) -> RenderableType:
        """With `number_columns`, a grid's columns go by number and not by letter."""
        self._seat, self._contents = view.seat, Contents(self.program, view.lang, self.in_full)
        contents = self._contents
        entries = contents.shown([*view.values.values(), *view.zones.values()])
        on_tiles = [entry for entry in entries if tiling_of(self.program, entry)]
        entries = [entry for entry in entries if not tiling_of(self.program, entry)]
        boards = _grouped((e for e in entries if board_of(self.program, e)), self._which_board)
        entries = [entry for entry in entries if not board_of(self.program, entry)]
        parts: list[RenderableType] = list(self._tiled(view, on_tiles))
        if drawn := [each for on in boards for each in self._drawings(on, number_columns)]:
            parts.append(Columns(drawn, padding=(0, 4)) if len(drawn) > 1 else drawn[0])
        rest: list[Entry] = []
        listed: list[ZoneView] = []
        for entry in entries:
            if not isinstance(entry, ZoneView):
                rest.append(entry)
            elif contents.is_track(entry):
                parts.append(draw_track(entry, contents))
            elif carries_something(entry):
                parts.append(self._board(entry))
            elif entry.heading.player is None and self._is_listed(entry):
                listed.append(entry)
            else:
                rest.append(entry)
        shared = [e for e in rest if e.heading.player is None and not is_empty(e)]
        shared.sort(key=lambda entry: _BANDS.get(contents.hint(entry).place or "", 1))
        parts += self._flowed(self._shared(entry, view) for entry in shared)
        parts += self._listings(listed)
        parts += self._players([entry for entry in rest if entry.heading.player is not None], names)
        if view.recent and view.recent.moment:
            parts.append(moments.moment_line(view.recent.moment))
        return Group(*parts, *contents.key())

    def _tiled(self, view: View, entries: list[Entry]) -> Iterator[RenderableType]:
        for places, tiled in (view.tiled or {}).items():
            tiling = self.program.tables[places].tiling
            assert tiling is not None
            for player in range(len(view.players)) if tiled.board.is_owned else (None,):
                yield TileDrawing(self._contents, tiling, tiled, player).draw(entries, self.width)

    def _which_board(self, entry: Entry) -> Hashable:
        board = board_of(self.program, entry)
        return board and board.tables["places"], entry.heading.player

    def _drawings(self, entries: list[Entry], number_columns: bool) -> list[RenderableType]:
        """A plain rectangle with one thing on each cell is a table, with its columns and rows."""
        is_plain = len({entry.heading.family.name for entry in entries}) == 1
        if is_plain and self._contents.grid_of(entries[0]):
            return [self._grid(entries, number_columns)]
        return [BoardDrawing(self._contents, entries, self.width, self._result).draw()]

    def _shared(self, entry: Entry, view: View) -> Text:
        contents, title = self._contents, entry.heading.title
        if isinstance(entry, ZoneView) and (players := moments.players_of(entry, view)):
            names = [contents.host_name(piece, entry) for piece in entry.pieces]
            if contents.hint(entry).form != "pile":
                return moments.played_line(title, names, players)
        return contents.labelled(title, entry)

    def _grid(self, cells: list[Entry], number_columns: bool) -> Table:
        grid = self._contents.grid_of(cells[0])
        assert grid is not None and grid.grid is not None
        (columns, rows), by_id = grid.grid, {cell.heading.at[0].id: cell for cell in cells}
        table = Table(box=None, padding=(0, 1), pad_edge=False, header_style="dim")
        title = owner_of(cells[0]) + cells[0].heading.label
        table.add_column(text(title), justify="right", style="dim")
        for x in range(columns):
            table.add_column(str(x + 1) if number_columns else chr(ord("a") + x), justify="center")
        for y in reversed(range(rows)):
            row = [by_id[name] for name in grid.ids[y * columns : (y + 1) * columns]]
            table.add_row("" if number_columns else str(y + 1), *map(self._cell, row))
        return table

    def _cell(self, cell: Entry) -> Text:
        content, grid = self._contents.of(cell), self._contents.grid_of(cell)
        where = cell.heading.at[0].id, cell.heading.player
        if self._result and grid and self._result.marks(grid.name, *where):
            return Text.assemble("[", content, "]", style="reverse")
        return content

    def _board(self, zone: ZoneView) -> Table:
        """A line for each piece, with a column for each place on it."""
        contents, pieces = self._contents, zone.pieces
        carried = [rider for piece in pieces for rider in contents.shown(riders(piece))]
        placed = (r.heading for r in carried if isinstance(r, ZoneView) and r.heading.at)
        kinds = Counter({h.family.name: h.family.type.table for h in placed}.values())

        def place(rider: Entry) -> str:
            """Zones at one place share a column if their pieces tell them apart."""
            heading = rider.heading
            if heading.at and isinstance(rider, ZoneView) and kinds[heading.family.type.table] == 1:
                return owner_of(rider) + " ".join(at.label for at in heading.at)
            return owned_title(rider)

        used = {place(rider) for rider in carried if not is_empty(rider)}
        headings = [heading for heading in dict.fromkeys(map(place, carried)) if heading in used]
        table = Table(box=None, pad_edge=False, header_style="dim")
        for heading in (owned_title(zone), *headings):
            table.add_column(text(heading), overflow="fold")
        names = [contents.host_name(piece, zone) for piece in pieces]
        table.columns[0].no_wrap = max(name.cell_len for name in names) <= self.width // 2
        for piece, name in zip(pieces, names, strict=True):
            held = [rider for rider in contents.shown(riders(piece)) if not is_empty(rider)]
            cells = (
                contents.joined(contents.of(rider) for rider in held if place(rider) == heading)
                for heading in headings
            )
            table.add_row(name, *(cell or Text("·", "dim") for cell in cells))
        return table

    def _is_listed(self, entry: Entry) -> bool:
        """Whether it is a zone of a few pieces whose names alone would not do to play by."""
        contents = self._contents
        return (
            isinstance(entry, ZoneView)
            and entry.is_visible
            and any(map(contents.faces.stats, entry.pieces))
            and (
                self.in_full
                or (
                    contents.hint(entry).form != "pile"
                    and len({piece.face for piece in entry.pieces}) <= _LONGEST_LISTING
                )
            )
        )

    def _listings(self, zones: list[ZoneView]) -> Iterator[Table]:
        """A line for each piece, with its printed values."""
        table = Table.grid(padding=(0, 2))
        for style in ("dim", "", ""):
            table.add_column(style=style, overflow="fold")
        for zone in zones:
            for line, (name, piece) in enumerate(self._contents.stacks(zone)):
                stats = " · ".join(map(str, self._contents.faces.stats(piece)))
                table.add_row(text("" if line else owned_title(zone)), name, text(stats))
        if zones:
            yield table

    def _players(self, entries: list[Entry], names: Sequence[str]) -> Iterator[RenderableType]:
        """The players' entries, one column each. A list too long for its column goes underneath."""
        rows = _grouped(entries, lambda entry: (entry.heading.family.name, entry.heading.at))
        rows = [row for row in rows if not all(map(is_empty, row))]
        if not rows:
            return
        table = Table(box=None, pad_edge=False)
        table.add_column(style="dim", overflow="fold")
        for seat, name in enumerate(names):
            table.add_column(text(name, seat_style(seat)), overflow="fold")
        widest = max(text(row[0].heading.title).cell_len for row in rows)
        room = (self.width - widest) // len(names) - 2
        underneath, listed = [], []
        for row in rows:
            cells = [self._contents.of(entry) for entry in row]
            for seat, entry in enumerate(row):
                if not isinstance(entry, ZoneView):
                    continue
                is_hand = seat == self._seat and entry.heading.family.seen_by == "owner"
                if (is_hand or self.in_full) and self._is_listed(entry):
                    listed.append(entry)
                elif cells[seat].cell_len > 2 * room:
                    underneath.append(self._contents.labelled(owned_title(entry), entry))
                else:
                    continue
                cells[seat] = Text(f"{len(entry.pieces)} ↓")
            table.add_row(text(row[0].heading.title), *cells)
        yield table
        yield from underneath
        yield from self._listings(listed)

    def _flowed(self, items: Iterable[Text]) -> list[Text]:
        """Packs the items into lines, as many to a line as fit."""
        lines: list[Text] = []
        for item in items:
            if lines and lines[-1].cell_len + 3 + item.cell_len <= self.width:
                lines[-1] += Text("   ") + item
            else:
                lines.append(item)
        return lines


def _grouped(entries: Iterable[Entry], key: Callable[[Entry], Hashable]) -> list[list[Entry]]:
    groups: dict[Hashable, list[Entry]] = {}
    for entry in entries:
        groups.setdefault(key(entry), []).append(entry)
    return list(groups.values())
