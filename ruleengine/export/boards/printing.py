"""What is printed on each place. Paper has no tooltips, so it is all that the rules fix there."""

from __future__ import annotations

from dataclasses import dataclass, field

from ruleengine.engine import Faces
from ruleengine.export.boards.canvas import Data
from ruleengine.program.ir.model import Program
from ruleengine.scene.boards.shapes import GEOMETRY, LENGTHS, Shape


@dataclass
class Place:
    """A cell, a stop, a route, an edge or a corner."""

    table: int
    row: int
    drawn: Data
    """As the web table draws it when nothing is on it."""
    number: str = ""
    """That of its table's only column of numbers. The board's key says which column that is."""
    number_means: str = ""
    length_means: str = ""
    """A route's length in words, for when it is not drawn as boxes."""
    title_means: str = ""
    """Its title with the name of its column, such as "makes salt"."""
    picture: str | None = None
    """Its digest."""
    notes: list[str] = field(default_factory=list)
    """Its other columns, each with its name, and its text."""


def places_of(program: Program, shape: Shape, lang: str) -> list[Place]:
    faces = Faces(program, lang)
    return [place for table in shape.rows for place in _table(program, shape, faces, table, lang)]


def _table(program: Program, shape: Shape, faces: Faces, index: int, lang: str) -> list[Place]:
    table, rows = program.tables[index], shape.rows[index]
    cells = [list(shape.cells(index, row)) for row in range(len(rows))]
    boxes = LENGTHS if rows and rows[0]["role"] == "route" else ()
    numbers = {heading for row in cells for heading, _, look in row if look is None} - {*boxes}
    known = {*GEOMETRY, *(heading for row in cells for heading, _, _ in row)}
    others = [
        heading
        for heading in program.hints.written.get(index, {})
        if heading in table.columns and heading not in known
        if not _is_drawn_or_blank(program, index, heading)
    ]
    places = []
    for row, drawn in enumerate(rows):
        place = Place(index, row, drawn)
        if drawn["role"] == "route" and _is_named(program, index, row, lang):
            place.notes.append(drawn["label"])
        for heading, word, look in cells[row]:
            name = program.word(heading, lang)
            told = name if word == name else f"{name} {word}"
            if look is None and heading in boxes:
                place.length_means = told
            elif look is None and len(numbers) == 1:
                place.number, place.number_means = word, name
            elif look is not None and not place.title_means:
                place.title_means = told
            else:
                place.notes.append(told)
        place.notes += map(str, faces.columns(index, row, others))
        if text := table.descriptions[row]:
            place.notes.append(text.plain(lang))
        places.append(place)
    return places


def _is_named(program: Program, index: int, row: int, lang: str) -> bool:
    """Whether a route is called anything but by its two ends."""
    routes, board = program.tables[index], program.tables[index].board
    assert board is not None
    ends = (program.tables[board.tables["places"]].labels[end] for end in board.ends[row])
    return not all(end.plain(lang) in routes.labels[row].plain(lang) for end in ends)


def _is_drawn_or_blank(program: Program, index: int, heading: str) -> bool:
    """Whether a column is 0 everywhere, or lists the neighbours that a map's lines show."""
    table = program.tables[index]
    column = table.columns[heading]
    if not column.type.is_list:
        return column.type.base == "number" and not any(column.values)
    assert table.board is not None
    return (column.type.table, table.board.kind) == (index, "map") and all(
        isinstance(listed, tuple) and set(listed) <= set(links)
        for listed, links in zip(column.values, table.board.links, strict=True)
    )
