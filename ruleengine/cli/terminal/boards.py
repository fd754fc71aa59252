"""Draws a board of squares, of hexes or a track, and lists a map."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from math import atan2, pi

from rich.console import Group, RenderableType
from rich.table import Table
from rich.text import Text

from ruleengine.cli.terminal.canvas import plotted
from ruleengine.cli.terminal.contents import Contents, Entry, owner_of
from ruleengine.cli.terminal.places import Marks, is_blank
from ruleengine.cli.terminal.screen import text
from ruleengine.engine.explanation import Explanation
from ruleengine.engine.view import VariableView
from ruleengine.program.ir import model
from ruleengine.program.ir.boards import Board, Point
from ruleengine.program.ir.values import NONE

_STROKES = "─╱│╲"
_DOUBLED = {"─": "═══", "╱": "╱╱", "│": "║", "╲": "╲╲"}
_POSITIONS = ("x", "y", "row", "column", "number")


def board_of(program: model.Program, entry: Entry) -> Board | None:
    """The board on one of whose places, edges, corners or routes the entry is."""
    at = entry.heading.row
    return program.tables[at[0]].board if at else None


class BoardDrawing:
    """One board, from the entries that are on it. A result's winning lines are put in brackets."""

    def __init__(
        self, contents: Contents, entries: Sequence[Entry], width: int, result: Explanation | None
    ) -> None:
        self._contents, self._width, self._result = contents, width, result
        self._tables, self._marks = contents.program.tables, Marks(contents)
        board = board_of(contents.program, entries[0])
        assert board is not None
        self._parts, self._places = board.tables, board.tables["places"]
        self._owner, self._player = owner_of(entries[0]), entries[0].heading.player
        self._on: defaultdict[tuple[int, int] | None, list[Entry]] = defaultdict(list)
        for entry in entries:
            self._on[entry.heading.row].append(entry)

    def draw(self) -> RenderableType:
        kind = self._board(self._places).kind
        picture: Sequence[RenderableType] | None = None
        if kind == "track":
            picture = self._track()
        elif kind != "map":
            picture = self._grid()
        name = self._contents.program.word(self._tables[self._places].name, self._contents.lang)
        title = [text(self._owner + name, "dim")] if self._owner else []
        if picture is None:
            return Group(*title, self._listing())
        return Group(*title, *picture, *self._built(), *self._marks.key())

    def _board(self, table: int) -> Board:
        board = self._tables[table].board
        assert board is not None
        return board

    def _label(self, table: int, row: int) -> str:
        return self._tables[table].labels[row].plain(self._contents.lang)

    def _mark(self, table: int, row: int) -> Text:
        mark, rows = self._marks.of(self._on[table, row]), self._tables[table]
        if self._result and self._result.marks(rows.name, rows.ids[row], self._player):
            return Text.assemble("[", mark, "]", style="reverse")
        return mark

    def _printed(self, table: int, row: int, word: Callable[[str], str] = str) -> list[str]:
        """The row's own words and numbers that the rules read, such as a terrain or a length.

        `word` may shorten each word. A number is always whole.
        """
        found = []
        for name, column in self._tables[table].columns.items():
            value, type_ = column.values[row], column.type
            if isinstance(value, tuple) or value == NONE or name in _POSITIONS:
                continue
            if type_.base == "row" and type_.table not in self._parts.values():
                found.append(word(self._label(type_.table, value)))
            elif type_.base == "number":
                heading = self._contents.program.word(name, self._contents.lang)
                found.append(f"{word(heading)} {value}")
        return found

    def _grid(self) -> list[Text] | None:
        """Each thing goes where it lies, and an empty place shows its name. None if too wide."""
        has_lines = len(self._parts) > 1
        things = [
            (self._board(table).positions[row], self._thing(table, row, has_lines))
            for table in self._parts.values()
            for row in range(len(self._tables[table].ids))
        ]
        return plotted(things, self._width)

    def _thing(self, table: int, row: int, has_lines: bool) -> Text:
        board = self._board(table)
        if board.part == "edges" and self._is_switched_on(table, row):
            return Text(_DOUBLED[_stroke(*board.outlines[row])], "bold")
        mark = self._mark(table, row)
        if board.part == "corners":
            return Text.assemble("(", mark, ")") if mark else Text("·", "dim")
        if board.part == "edges":
            return mark or Text(_stroke(*board.outlines[row]), "dim")
        printed = [text(word, "dim") for word in self._printed(table, row, self._marks.word)]
        name = text(self._tables[table].ids[row], "dim")
        if has_lines:
            return Text(" ").join(filter(None, (name, *printed, mark)))
        return mark or Text(" ").join((name, *printed))

    def _is_switched_on(self, table: int, row: int) -> bool:
        """Whether all that the row keeps is one yes or no, and that is yes."""
        held = self._on[table, row]
        value = held[0].value if len(held) == 1 and isinstance(held[0], VariableView) else None
        return value is not None and value.data is True

    def _built(self) -> Iterator[Text]:
        """The picture cannot name corners and edges, so those in use are listed under it."""
        for part in ("corners", "edges"):
            table = self._parts.get(part)
            if table is None:
                continue
            by_mark: dict[str, tuple[Text, list[str]]] = {}
            for row in range(len(self._tables[table].ids)):
                if part == "edges" and self._is_switched_on(table, row):
                    continue
                if mark := self._mark(table, row):
                    by_mark.setdefault(mark.plain, (mark, []))[1].append(self._label(table, row))
            for mark, labels in (by_mark[plain] for plain in sorted(by_mark)):
                yield Text.assemble(mark, "  ", self._contents.joined(map(text, labels)))

    def _track(self) -> list[RenderableType]:
        """In its own two rows if they fit, and otherwise in order, over several lines."""
        table, board = self._places, self._board(self._places)
        spaces = [
            (text(self._label(table, row), "dim"), self._mark(table, row) or Text("·", "dim"))
            for row in range(len(board.positions))
        ]
        if all(name.plain[-1:].isdecimal() for name, _ in spaces):
            spaces = [(Text(name.plain.split()[-1], "dim"), mark) for name, mark in spaces]
        size = max(part.cell_len for space in spaces for part in space) + 1
        heights = sorted({y for _, y in board.positions}, reverse=True)
        by_x = sorted(range(len(spaces)), key=board.positions.__getitem__)
        rows = [[n for n in by_x if board.positions[n][1] == y] for y in heights]
        if len(rows) > 2 or size * max(map(len, rows)) > self._width:
            each = max(1, self._width // size)
            rows = [list(range(len(spaces)))[n : n + each] for n in range(0, len(spaces), each)]
        grid = Table.grid(padding=(0, 1))
        for _ in max(rows, key=len):
            grid.add_column(justify="center", min_width=size - 1)
        for row in rows:
            grid.add_row(*(spaces[n][0] for n in row))
            grid.add_row(*(spaces[n][1] for n in row))
        return [grid]

    def _listing(self) -> Table:
        """A line for each place, with its routes under it. Of a grid, only what is in use."""
        listing, routes = Table.grid(padding=(0, 2)), self._parts.get("routes")
        for _ in range(2):
            listing.add_column(overflow="fold")
        is_map = self._board(self._places).kind == "map"
        for table in (self._places,) if is_map else self._parts.values():
            for row in range(len(self._tables[table].ids)):
                lines = [self._in_words(table, row)]
                if routes is not None:
                    lines.append(self._contents.joined(self._routes_from(routes, row)))
                elif is_map and (near := self._board(table).links[row]):
                    names = self._contents.joined(text(self._label(table, n)) for n in near)
                    lines = [Text(" ").join(filter(None, (*lines, Text("→"), names)))]
                if is_map or not all(map(is_blank, self._on[table, row])):
                    name = text(self._label(table, row), "bold")
                    listing.add_row(name, Text("\n").join(filter(None, lines)))
        return listing

    def _routes_from(self, routes: int, place: int) -> Iterator[Text]:
        board = self._board(routes)
        for route, (start, end) in enumerate(board.ends):
            if start == place or (end == place and route not in board.one_way):
                to = text("→ " + self._label(self._places, end if start == place else start))
                about = self._in_words(routes, route)
                yield Text.assemble(to, " (", about, ")") if about else to

    def _in_words(self, table: int, row: int) -> Text:
        contents, held = self._contents, self._on[table, row]
        printed = (text(word, "dim") for word in self._printed(table, row))
        told = (contents.labelled(e.heading.label, e) for e in held if not is_blank(e))
        return contents.joined((*printed, *told))


def _stroke(start: Point, end: Point) -> str:
    angle = atan2(end[1] - start[1], end[0] - start[0])
    return _STROKES[round(angle / (pi / 4)) % 4]
