"""The `designs` section: where each value goes on the printed fronts of a kind of piece."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterator
from itertools import groupby

from ruleengine.definition import ArtSource
from ruleengine.diagnostics import Place, error, suggestion
from ruleengine.document.nodes import Mapping, Node, Scalar, text_of
from ruleengine.document.readers import entries, get, items, scalar, text_at
from ruleengine.i18n import msg, problem
from ruleengine.language.declarations import layout
from ruleengine.language.declarations.printed_hints import printed_size
from ruleengine.language.lowering import texts
from ruleengine.language.lowering.body import Context
from ruleengine.language.symbols.entries import TableSymbol
from ruleengine.program.ir.designs import OWN, SYMBOL, VALUES, Box, Cell, Design
from ruleengine.program.ir.hints import PICTURES
from ruleengine.program.ir.sizes import read_length
from ruleengine.program.ir.texts import Text

_AREA = ("x", "y", "width", "height")
_USUAL_FONT_SIZE = 10
_LEAST_FONT_SIZE, _LEAST_SIDE = 3, 0.1
_SLACK = 0.001


def designed_kinds(
    context: Context, source: ArtSource, is_own: Callable[[Place], bool]
) -> Iterator[tuple[TableSymbol, Node]]:
    """An inherited design may be for a kind that is gone."""
    kinds = {table.name: table for table in context.symbols.tables if table.is_kind}
    for name, node in entries(source.designs):
        if name.text in kinds:
            yield kinds[name.text], node
        elif is_own(name.place):
            with context.report.recovering():
                message = problem(
                    "unknown-design", "the game has no kind of piece `{name}`", name=name.text
                )
                raise error(name.place, message, suggestion(name.text, kinds))


def size_of(node: Node) -> tuple[float, float]:
    """The boxes are placed on this size, so neither `layout` nor an export's flag changes it."""
    if (given := get(node, "size")) is None:
        message = problem("design-without-size", "this design does not say how large it is")
        raise error(node.place, message, msg("add `size: poker`, or millimetres: `size: 63x88`"))
    return printed_size(scalar(given))


class DesignReader:
    """For one kind. `picture_key` notes the name of a picture's file, and gives its key."""

    def __init__(
        self,
        context: Context,
        table: TableSymbol,
        source: ArtSource,
        picture_key: Callable[[Node | None], str | None],
        is_own: Callable[[Place], bool],
    ) -> None:
        self._context, self._table = context, table
        self._picture_key, self._is_own = picture_key, is_own
        column = source.columns.get((table.name, "picture"))
        self._own_picture = (OWN, column.heading) if column else (OWN,)
        self._cells: dict[str, tuple[Cell, ...]] = {}
        self._fonts: dict[str, Place] = {}

    def design(self, node: Node, size: tuple[float, float]) -> Design:
        is_round, boxes = text_at(node, "shape") == "circle", []
        for name, given in entries(get(node, "boxes")):
            with self._context.report.recovering():
                boxes.append(self._box(name, given))
                _check_inside(name, boxes[-1], size, is_round)
        colour, background = _colour(get(node, "colour")), get(node, "background")
        picture = self._picture(background, ())
        return Design(is_round, colour, picture, tuple(boxes), self._cells, self._fonts)

    def _box(self, name: Scalar, node: Node) -> Box:
        if missing := [key for key in _AREA if get(node, key) is None]:
            message = problem(
                "incomplete-box", "the box `{name}` has no `{key}`", name=name.text, key=missing[0]
            )
            hint = msg("give its `x`, `y`, `width` and `height`, in millimetres from the top left")
            raise error(name.place, message, hint)
        if not any(get(node, key) for key in ("text", "picture", "fill")):
            message = problem("empty-box", "the box `{name}` shows nothing", name=name.text)
            raise error(name.place, message, msg("give it a `text`, a `picture` or a `fill`"))
        shows: list[str] = []
        text, font = get(node, "text"), get(node, "font")
        if font:
            self._fonts.setdefault(text_of(font), font.place)
        return Box(
            x=_number(node, "x"),
            y=_number(node, "y"),
            width=_number(node, "width", least=_LEAST_SIDE),
            height=_number(node, "height", least=_LEAST_SIDE),
            text=self._text(text, shows) if text else None,
            shows=tuple(shows),
            picture=self._picture(get(node, "picture"), (SYMBOL, *PICTURES)),
            font=text_at(node, "font"),
            font_size=_number(node, "font_size", _USUAL_FONT_SIZE, _LEAST_FONT_SIZE),
            bold=text_at(node, "bold") == "true",
            italic=text_at(node, "italic") == "true",
            colour=_colour(get(node, "colour")),
            fill=_colour(get(node, "fill")),
            radius=_number(node, "radius"),
            align=(text_at(node, "align") or "centre").replace("center", "centre"),
            vertical=text_at(node, "vertical") or "middle",
            rotate=int(text_at(node, "rotate") or 0),
        )

    def _text(self, node: Node, shows: list[str]) -> Text:
        """Adds to `shows` each name that it has in braces."""
        versions: dict[str, tuple[str | int, ...]] = {}
        for tag, span in texts.versions(self._context, node).items():
            parts: list[str | int] = []
            for part in texts.split(span):
                if isinstance(part, str):
                    parts.append(part)
                    continue
                name = part.text.strip().removeprefix("this.")
                if name not in shows:
                    self._note_shown(name, part.place)
                    shows.append(name)
                parts.append(shows.index(name))
            versions[tag] = tuple(parts)
        return Text(versions)

    def _note_shown(self, name: str, place: Place) -> None:
        table = self._table
        if name in table.headings:
            table.designed.add(name)
            self._cells[name] = tuple(self._cell(name, cell) for cell in self._column(name))
        elif name not in VALUES and self._is_own(place):
            message = problem(
                "unknown-column", "`{table}` has no column `{name}`", table=table.name, name=name
            )
            raise error(place, message, suggestion(name, [*table.headings, *VALUES]))

    def _column(self, name: str) -> list[Node | None]:
        return [row.cells.get(name, self._table.defaults.get(name)) for row in self._table.rows]

    def _cell(self, name: str, cell: Node | None) -> Cell:
        context, type_ = self._context, self._table.column_types.get(name)
        counts = [(key, text_of(value)) for key, value in entries(cell)]
        if counts and all(count.isdecimal() for _, count in counts):
            return tuple((texts.word_label(context, key.text), int(n)) for key, n in counts)
        if isinstance(cell, Mapping):
            return ((texts.label(context, cell), 1),)
        found = []
        for word, run in groupby(items(cell), text_of):
            first, *others = run
            if not isinstance(first, Scalar) or first.value is None or first.value is False:
                continue
            row = context.symbols.words.get(word, {}).get(type_.table) if type_ else None
            if first.value is True:
                found.append((texts.word_label(context, name), 1))
            elif type_ and row is not None:
                found.append((context.symbols.tables[type_.table].labels[row], 1 + len(others)))
            else:
                found += [(texts.label(context, first), 1)] * (1 + len(others))
        return tuple(found)

    def _picture(
        self, node: Node | None, built_in: tuple[str, ...]
    ) -> str | tuple[str | None, ...] | None:
        if node is None:
            return None
        table, name = self._table, text_of(node).strip().removeprefix("{").removesuffix("}")
        if name in self._own_picture:
            return OWN
        if name in table.headings:
            table.designed.add(name)
            return tuple(map(self._picture_key, self._column(name)))
        if name in built_in:
            return name
        if "." in name:
            return (self._picture_key(node),) * len(table.rows)
        if not self._is_own(node.place):
            return None
        message = problem(
            "unknown-column",
            "`{name}` is not a column of `{table}`, nor the name of a picture's file",
            name=name,
            table=table.name,
        )
        known = [*self._own_picture, *table.headings, *built_in]
        raise error(node.place, message, suggestion(name, known))


def _colour(node: Node | None) -> str | None:
    if node is None:
        return None
    return OWN if text_of(node) == OWN else layout.colour_of(scalar(node))


def _number(box: Node, key: str, usual: float = 0, least: float = 0) -> float:
    if (node := get(box, key)) is None:
        return usual
    text = text_of(node).removesuffix("pt") if key == "font_size" else text_of(node)
    has_wrong_unit = key == "font_size" and not text.strip()[-1:].isdecimal()
    if has_wrong_unit or (number := read_length(text)) is None or number < least:
        message = problem(
            "bad-length", "`{key}` must be a number that is {least} or more", key=key, least=least
        )
        hint = msg("a `font_size` is in points, and all else is in millimetres, such as 4 or 4.5")
        raise error(node.place, message, hint)
    return number


def _check_inside(name: Scalar, box: Box, size: tuple[float, float], is_round: bool) -> None:
    """What is outside would be cut off. Only a fill or a picture may cross a round edge."""
    (width, height), right, bottom = size, box.x + box.width, box.y + box.height
    if right > width + _SLACK or bottom > height + _SLACK:
        message = problem(
            "box-outside",
            "the box `{name}` reaches to {right} × {bottom} mm, but the piece is {width} × "
            "{height} mm",
            name=name.text,
            right=f"{right:g}",
            bottom=f"{bottom:g}",
            width=f"{width:g}",
            height=f"{height:g}",
        )
        hint = msg("move it or make it smaller. A box that touches an edge goes on into the bleed")
        raise error(name.place, message, hint)
    across = max(abs(2 * x / width - 1) for x in (box.x, right))
    down = max(abs(2 * y / height - 1) for y in (box.y, bottom))
    if is_round and box.text and math.hypot(across, down) > 1 + _SLACK:
        message = problem(
            "box-outside", "a corner of the box `{name}` is outside the circle", name=name.text
        )
        raise error(name.place, message, msg("move it towards the middle, or make it smaller"))
