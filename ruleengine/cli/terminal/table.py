"""Draws a seat's view. The program is consulted only for shapes: grids and kinds of piece."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from functools import cached_property
from typing import Any, TypeAlias

from rich.columns import Columns
from rich.console import Group, RenderableType
from rich.table import Table
from rich.text import Text

from ruleengine.cli.terminal.screen import seat_style, text
from ruleengine.i18n import msg, msg_in
from ruleengine.program.analysis.blind_picks import picked_blind
from ruleengine.program.ir import model
from ruleengine.program.ir.values import seat_letter

Entry: TypeAlias = dict[str, Any]
"""A zone, a value or a piece of a view."""

_LONGEST_PILE = 12
_LONGEST_UNSORTED_HAND = 6


class TableDrawing:
    def __init__(self, program: model.Program, width: int, in_full: bool) -> None:
        self.program, self.width, self.in_full = program, width, in_full
        self.comma = str(msg_in("list", ", "))
        self.zones = {family.name: family for family in program.zones}
        self.variables = {family.name: family for family in program.variables}

    def draw(self, view: Entry, names: Sequence[str], number_columns: bool) -> RenderableType:
        """With `number_columns`, a grid's columns go by number and not by letter."""
        entries = [*view["values"].values(), *view["zones"].values()]
        on_grids = [entry for entry in entries if self._grid_of(entry)]
        entries = [entry for entry in entries if not self._grid_of(entry)]
        boards = [entry for entry in entries if _carries_something(entry)]
        entries = [entry for entry in entries if not _carries_something(entry)]
        shared = [e for e in entries if e["player"] is None and not _is_empty(e)]
        parts: list[RenderableType] = []
        if grids := _grouped(on_grids, lambda entry: (entry["name"], entry["player"])):
            drawn = [self._grid(cells, number_columns) for cells in grids]
            parts.append(Columns(drawn, padding=(0, 4)))
        parts += map(self._board, boards)
        parts += self._flowed(self._labelled(_title(entry), entry) for entry in shared)
        parts += self._players([entry for entry in entries if entry["player"] is not None], names)
        return Group(*parts)

    def _family(self, entry: Entry) -> model.Family:
        return (self.zones if "pieces" in entry else self.variables)[entry["name"]]

    def _grid_of(self, entry: Entry) -> model.Table | None:
        axes = [axis.type for axis in self._family(entry).axes if axis.type.base != "player"]
        if len(entry["at"]) != 1 or len(axes) != 1 or axes[0].base != "row":
            return None
        table = self.program.tables[axes[0].table]
        return table if table.grid else None

    def _grid(self, cells: list[Entry], number_columns: bool) -> Table:
        grid = self._grid_of(cells[0])
        assert grid is not None and grid.grid is not None
        (columns, rows), by_id = grid.grid, {cell["at"][0]["id"]: cell for cell in cells}
        table = Table(box=None, padding=(0, 1), pad_edge=False, header_style="dim")
        table.add_column(text(_owner(cells[0]) + cells[0]["label"]), justify="right", style="dim")
        for x in range(columns):
            table.add_column(str(x + 1) if number_columns else chr(ord("a") + x), justify="center")
        for y in reversed(range(rows)):
            row = [by_id[name] for name in grid.ids[y * columns : (y + 1) * columns]]
            table.add_row("" if number_columns else str(y + 1), *map(self._content, row))
        return table

    def _board(self, zone: Entry) -> Table:
        """A line for each piece, with a column for each place on it."""
        pieces = zone["pieces"]
        riders = [rider for piece in pieces for rider in _riders(piece)]
        zones = [rider for rider in riders if "pieces" in rider and rider["at"]]
        kinds = Counter(self.zones[name].type.table for name in {z["name"] for z in zones})

        def place(rider: Entry) -> str:
            """Zones at one place share a column if their pieces tell them apart."""
            if rider["at"] and "pieces" in rider and kinds[self._family(rider).type.table] == 1:
                return _owner(rider) + _at(rider)
            return _owner(rider) + _title(rider)

        used = {place(rider) for rider in riders if not _is_empty(rider)}
        headings = [heading for heading in dict.fromkeys(map(place, riders)) if heading in used]
        table = Table(box=None, pad_edge=False, header_style="dim")
        for heading in (_owner(zone) + _title(zone), *headings):
            table.add_column(text(heading), overflow="fold")
        widest = max(self._name(piece, zone).cell_len if piece["id"] else 1 for piece in pieces)
        table.columns[0].no_wrap = widest <= self.width // 2
        for piece in pieces:
            held = [rider for rider in _riders(piece) if not _is_empty(rider)]
            cells = (
                self._joined(self._content(rider) for rider in held if place(rider) == heading)
                for heading in headings
            )
            name = self._name(piece, zone) if piece["id"] else text("?")
            if piece["id"] and not zone["visible"]:
                name = text(msg("(remembered: {what})", what=name.plain), "italic")
            table.add_row(name, *(cell or Text("·", "dim") for cell in cells))
        return table

    def _players(self, entries: list[Entry], names: Sequence[str]) -> Iterator[RenderableType]:
        """The players' entries, one column each. A list too long for its column goes underneath."""
        rows = _grouped(entries, lambda entry: (entry["name"], _at(entry)))
        rows = [row for row in rows if not all(map(_is_empty, row))]
        if not rows:
            return
        table = Table(box=None, pad_edge=False)
        table.add_column(style="dim", overflow="fold")
        for seat, name in enumerate(names):
            table.add_column(text(name, seat_style(seat)), overflow="fold")
        room = (self.width - max(text(_title(row[0])).cell_len for row in rows)) // len(names) - 2
        underneath = []
        for row in rows:
            cells = [self._content(entry) for entry in row]
            for seat, entry in enumerate(row):
                if "pieces" in entry and cells[seat].cell_len > 2 * room:
                    underneath.append(self._labelled(_owner(entry) + _title(entry), entry))
                    cells[seat] = Text(f"{len(entry['pieces'])} ↓")
            table.add_row(text(_title(row[0])), *cells)
        yield table
        yield from underneath

    def _flowed(self, items: Iterable[Text]) -> list[Text]:
        """Packs the items into lines, as many to a line as fit."""
        lines: list[Text] = []
        for item in items:
            if lines and lines[-1].cell_len + 3 + item.cell_len <= self.width:
                lines[-1] += Text("   ") + item
            else:
                lines.append(item)
        return lines

    def _labelled(self, label: str, entry: Entry) -> Text:
        return Text.assemble(text(f"{label}: ", "dim"), self._content(entry))

    def _joined(self, items: Iterable[Text]) -> Text:
        return Text(self.comma).join(items)

    def _content(self, entry: Entry) -> Text:
        if _is_empty(entry) and (entry.get("value") is not False or self._grid_of(entry)):
            return Text("·", "dim")
        if "pieces" in entry:
            return self._pile(entry)
        is_seat = self._family(entry).type.base == "player" and isinstance(entry["value"], int)
        return text(entry["text"], seat_style(entry["value"]) if is_seat else "")

    def _pile(self, zone: Entry) -> Text:
        pieces, family = zone["pieces"], self._family(zone)
        known = [(depth, p) for depth, p in enumerate(reversed(pieces), 1) if p["id"]][::-1]
        is_hand = zone["visible"] and family.seen_by == "owner"
        if is_hand and len(known) > _LONGEST_UNSORTED_HAND:
            ids = self.program.tables[family.type.table].ids
            known.sort(key=lambda pair: ids.index(pair[1]["id"]))
        names = [self._name(p, zone, depth if len(pieces) > 1 else 0) for depth, p in known]
        copies = Counter(name.plain for name in names)
        distinct = {name.plain: name for name in names}
        items = [n + f" ×{copies[key]}" if copies[key] > 1 else n for key, n in distinct.items()]
        if is_hand and (suits := _suits([item.plain for item in items], self.comma)):
            return Text(" · ").join(map(text, suits))
        if len(items) > _LONGEST_PILE and zone["player"] is None and not self.in_full:
            top = pieces[-1].get("label", "?")
            if not zone["visible"] and pieces[-1]["id"]:
                top = msg("(remembered: {what})", what=top)
            return text(msg("{count}, with {top} on top", count=len(pieces), top=top))
        if items and not zone["visible"] and not (family.seen_by == "nobody" and len(pieces) > 1):
            items = [text(msg("(remembered: {what})", what=self._joined(items).plain), "italic")]
        if hidden := len(pieces) - len(known):
            items.append(text(msg_in("pile", "{count} hidden", count=hidden)))
        return self._joined(items)

    def _name(self, piece: Entry, zone: Entry, depth: int = 0) -> Text:
        name, owner = piece.get("show") or piece["label"], piece["owner"]
        if owner == zone["player"]:
            owner = None
        if owner is not None:
            name = f"{seat_letter(owner)}:{name}"
        if zone["visible"]:
            name += "".join(f" [{change['text']}]" for change in piece.get("changed", {}).values())
            if not _carries_something(zone) or self._is_nested(zone):
                name += self._load(piece)
            return text(name, "" if owner is None else seat_style(owner))
        if depth and self._family(zone).seen_by == "nobody":
            told = msg("{what} (remembered, no. {depth} from the top)", what=name, depth=depth)
            if zone["name"] in self._numbered_by_answers:
                number = len(zone["pieces"]) + 1 - depth
                told = msg("{what} (remembered, no. {number})", what=name, number=number)
            return text(told, "italic")
        return text(name, "italic")

    @cached_property
    def _numbered_by_answers(self) -> set[str]:
        """Answers count a zone's pieces from the bottom, so in these zones the table does too."""
        return {self.program.zones[index].name for index in picked_blind(self.program)}

    def _is_nested(self, zone: Entry) -> bool:
        """Whether the zone is drawn inside a cell, where there is no room for columns."""
        return bool(self._grid_of(zone)) or any(
            axis.type.base == "piece" for axis in self._family(zone).axes
        )

    def _load(self, piece: Entry) -> str:
        """What is on a piece, in brackets."""
        held = (r for r in _riders(piece) if not _is_empty(r) and r.get("text") != "0")
        told = self._joined(self._labelled(_title(rider), rider) for rider in held)
        return f" [{told.plain}]" if told else ""


def _riders(piece: Entry) -> list[Entry]:
    """The values and zones on a piece. Its `show` text, if it has one, replaces the values.

    A value that has changed from a printed one is left out, since it is told with the name.
    """
    values = {} if piece.get("show") else piece.get("values", {})
    unchanged = (v for v in values.values() if v["name"] not in piece.get("changed", ()))
    return [*unchanged, *piece.get("zones", {}).values()]


def _carries_something(zone: Entry) -> bool:
    hosted = (z for piece in zone.get("pieces", ()) for z in piece.get("zones", {}).values())
    return not all(map(_is_empty, hosted))


def _is_empty(entry: Entry) -> bool:
    if "pieces" in entry:
        return not entry["pieces"]
    return not entry["hidden"] and (entry["value"] is False or entry["value"] in (None, []))


def _at(entry: Entry) -> str:
    return " ".join(place["label"] for place in entry["at"])


def _title(entry: Entry) -> str:
    return f"{entry['label']} {_at(entry)}".strip()


def _owner(entry: Entry) -> str:
    return "" if entry["player"] is None else f"{seat_letter(entry['player'])} "


def _grouped(entries: Iterable[Entry], key: Callable[[Entry], Hashable]) -> list[list[Entry]]:
    groups: dict[Hashable, list[Entry]] = {}
    for entry in entries:
        groups.setdefault(key(entry), []).append(entry)
    return list(groups.values())


def _suits(labels: list[str], comma: str) -> list[str]:
    """Groups labels that end alike, as in `two, ten of clubs`.

    Returns nothing unless every label is one word and then an ending of two or more words.
    """
    suits: dict[str, list[str]] = {}
    for label in labels:
        rank, _, suit = label.partition(" ")
        if " " not in suit or "×" in suit:
            return []
        suits.setdefault(suit, []).append(rank)
    return [f"{comma.join(ranks)} {suit}" for suit, ranks in sorted(suits.items())]
