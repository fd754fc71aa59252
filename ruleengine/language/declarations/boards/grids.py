"""Grids of squares or hexes, with their edges and corners."""

from __future__ import annotations

from collections.abc import Callable, Sequence

from msgspec.structs import replace

from ruleengine.definition import PICTURE_NAME
from ruleengine.diagnostics import error
from ruleengine.document.nodes import Mapping, Node, Scalar
from ruleengine.document.readers import get, items, scalar, text_at
from ruleengine.i18n import Message, msg, msg_in, problem
from ruleengine.language.declarations import tables
from ruleengine.language.declarations.boards import pictures, places
from ruleengine.language.geometry import shapes
from ruleengine.language.geometry.lattices import FLAT_HEXES, POINTY_HEXES, SQUARES, Lattice, moved
from ruleengine.language.geometry.meshes import Mesh, Relation, sharing
from ruleengine.language.geometry.shapes import Cell
from ruleengine.language.lowering import evaluation, texts
from ruleengine.language.lowering.body import Context
from ruleengine.language.lowering.grids import LONGEST_SIDE, label_by_id
from ruleengine.language.symbols.entries import TableSymbol
from ruleengine.program.ir.boards import DIRECTION_NAMES, Board, BoardPart
from ruleengine.program.ir.model import Column
from ruleengine.program.ir.texts import Text
from ruleengine.program.ir.values import BOOL, NONE, NUMBER

_MOST_LINES = 100
"""Columns, and likewise rows."""


def declare_plain(context: Context, key: Scalar, node: Node) -> None:
    """An entry of `grids`: a rectangle of squares."""
    tables.claim_type_name(context, key)
    columns, rows = (
        evaluation.number(context, get(node, side) or node, 1, LONGEST_SIDE)
        for side in ("columns", "rows")
    )
    cells = shapes.shaped(SQUARES, "rectangle", columns, rows)
    table = context.symbols.add_table(key.text, key.place, [cell.name for cell in cells])
    _link(label_by_id(context, table), SQUARES, "rectangle", cells, {"places": table.index}, False)


def declare(context: Context, key: Scalar, node: Node) -> None:
    hexes = FLAT_HEXES if text_at(node, "top") == "flat" else POINTY_HEXES
    lattice = SQUARES if text_at(node, "kind") == "squares" else hexes
    shape = "picture" if get(node, "picture") else text_at(node, "shape") or "rectangle"
    if PICTURE_NAME.fullmatch(text_at(node, "picture") or ""):
        _warn_of_image(context, key, scalar(get(node, "picture") or node))
    given = _without_holes(_cells(context, key, node, lattice, shape), get(node, "holes"))
    places.check_size(key.place, len(given))
    cells = sorted(given)
    labels = {cell.name: Text({context.language: (cell.name,)}) for cell in cells}
    table = places.add_table(context, key, labels, [given[cell] for cell in cells])
    parts: dict[BoardPart, int] = {"places": table.index}
    _link(table, lattice, shape, cells, parts, get(node, "per") is not None)
    if get(node, "edges") or get(node, "corners"):
        _add_mesh(context, node, table, lattice, Mesh(lattice, [c.spot for c in cells]), parts)


def _warn_of_image(context: Context, board: Scalar, picture: Scalar) -> None:
    message = problem(
        "bad-picture-name", "here `picture` is the board's outline in letters, not an image file"
    )
    line = f"{board.text}: {{picture: {picture.text}}}"
    hint = msg("for an image, write `{line}` under `layout`", line=line)
    context.report.warn(picture.place, message, hint)


def _cells(
    context: Context, key: Scalar, node: Node, lattice: Lattice, shape: str
) -> dict[Cell, Mapping | None]:
    assert isinstance(node, Mapping)
    sizes = ("shape", "size", "columns", "rows")
    written = [name for name in (*sizes, "picture", "key") if name in node.entries]
    if shape == "picture":
        wanted, hint = ["picture"], msg("a `picture` gives the whole outline")
    elif shape in ("hexagon", "triangle"):
        wanted, hint = ["size"], msg("give `size`, the number of places along one side")
    else:
        wanted = ["size"] if "size" in written else ["columns", "rows"]
        hint = msg("give `columns` and `rows`, or one `size` for both, or a `picture`")
    for name in written:
        if name not in (*wanted, "key" if shape == "picture" else "shape"):
            message = problem("unknown-key", "this board has no use for `{name}`", name=name)
            raise error(node.keys[name].place, message, hint)
    if any(name not in written for name in wanted):
        raise error(key.place, problem("missing-key", "this board has no size"), hint)
    if shape == "picture":
        picture = scalar(node.entries["picture"])
        found = pictures.read(context, lattice, picture, get(node, "key"))
        if max(max(cell.column, cell.row) for cell in found) > _MOST_LINES:
            message = problem(
                "too-many-places",
                "a grid has at most {limit} columns and rows",
                limit=_MOST_LINES,
            )
            raise error(picture.place, message)
        return found
    lengths = [evaluation.number(context, node.entries[n], 1, _MOST_LINES) for n in wanted]
    return dict.fromkeys(shapes.shaped(lattice, shape, lengths[0], lengths[-1]))


def _without_holes(
    cells: dict[Cell, Mapping | None], holes: Node | None
) -> dict[Cell, Mapping | None]:
    named = {cell.name: cell for cell in cells}
    for hole in map(scalar, items(holes)):
        if hole.text not in named:
            raise places.unknown_place(hole, list(named))
        cells.pop(named[hole.text], None)
    if holes and not cells:
        raise error(holes.place, problem("empty-board", "this board has no places"))
    return cells


def _link(
    table: TableSymbol,
    lattice: Lattice,
    shape: str,
    cells: Sequence[Cell],
    parts: dict[BoardPart, int],
    is_owned: bool,
) -> None:
    index = {cell.spot: number for number, cell in enumerate(cells)}
    steps = {
        word: tuple(index.get(moved(spot, offset), NONE) for spot in index)
        for word, offset in lattice.steps.items()
    }

    def near(words: Sequence[str]) -> Relation:
        found = zip(*(steps[word] for word in words), strict=True)
        return tuple(tuple(sorted(n for n in around if n != NONE)) for around in found)

    board = Board(
        "squares" if lattice is SQUARES else "hexes",
        "places",
        parts,
        positions=tuple(map(lattice.position, index)),
        outlines=tuple(map(lattice.outline, index)),
        links=near(lattice.sides),
        steps=steps,
        sides=lattice.sides,
        coordinates=tuple((cell.column, cell.row) for cell in cells),
        is_owned=is_owned,
    )
    table.board, table.board_sides = board, shapes.board_sides(lattice, shape, cells)
    columns, rows = max(cell.column for cell in cells), cells[-1].row
    if lattice is SQUARES and columns * rows == len(cells) and columns <= LONGEST_SIDE:
        table.grid = (columns, rows)
    usual = {
        "column": Column(NUMBER, tuple(cell.column for cell in cells)),
        "row": Column(NUMBER, tuple(cell.row for cell in cells)),
        "adjacent": Column(table.row_type.listed, board.links),
        "neighbours": Column(table.row_type.listed, near(list(steps))),
    }
    table.columns |= {name: found for name, found in usual.items() if name not in table.headings}
    is_outer = tuple(len(around) < len(lattice.sides) for around in board.links)
    table.offered["on_border"] = Column(BOOL, is_outer)


def _add_mesh(
    context: Context,
    node: Node,
    grid: TableSymbol,
    lattice: Lattice,
    mesh: Mesh,
    parts: dict[BoardPart, int],
) -> None:
    assert grid.board is not None
    kind, is_owned = grid.board.kind, grid.board.is_owned
    points = tuple(map(lattice.position, mesh.corners))
    is_coast = tuple(len(beside) == 1 for beside in mesh.places_beside)
    whole = (places.plural_of(grid.name), "places")
    corners = edges = None
    if name := get(node, "corners"):
        corners = _add_part(context, name, grid, "corner", list(lattice.corners), mesh.corners_of)
        links = sharing(mesh.edges_at, mesh.ends)
        places.set_board(
            corners, Board(kind, "corners", parts, points, (), links, is_owned=is_owned)
        )
        places.relate(grid, corners, mesh.corners_of, "corners", places.plural_of(corners.name))
        places.relate(corners, grid, mesh.places_at, *whole)
        is_outer = tuple(any(is_coast[edge] for edge in near) for near in mesh.edges_at)
        corners.offered["on_border"] = Column(BOOL, is_outer)
        parts["corners"] = corners.index
    if name := get(node, "edges"):
        edges = _add_part(context, name, grid, "edge", lattice.sides, mesh.edges_of)
        lines = tuple((points[a], points[b]) for a, b in mesh.ends)
        middles = tuple(((a[0] + b[0]) / 2, (a[1] + b[1]) / 2) for a, b in lines)
        links, ends = sharing(mesh.ends, mesh.edges_at), mesh.ends if corners else ()
        board = Board(kind, "edges", parts, middles, lines, links, ends=ends, is_owned=is_owned)
        places.set_board(edges, board)
        places.relate(grid, edges, mesh.edges_of, "edges", places.plural_of(edges.name))
        places.relate(edges, grid, mesh.places_beside, *whole)
        edges.offered["on_border"] = Column(BOOL, is_coast)
        parts["edges"] = edges.index
    if corners and edges:
        places.relate(edges, corners, mesh.ends, "ends", "corners", places.plural_of(corners.name))
        places.relate(corners, edges, mesh.edges_at, "edges", places.plural_of(edges.name))
    for part in (corners, edges):
        if part and part.board:
            words = context.symbols.words.items()
            rows = {word: found[part.index] for word, found in words if part.index in found}
            further = {word: row for word, row in rows.items() if word != part.ids[row]}
            part.board = replace(part.board, other_ids=further)


_PART_NAMES: dict[str, Callable[[Message, str], Message]] = {
    "corner": lambda way, place: msg_in("board", "{place} {way} corner", way=way, place=place),
    "edge": lambda way, place: msg_in("board", "{place} {way} edge", way=way, place=place),
}


def _add_part(
    context: Context, name: Node, grid: TableSymbol, noun: str, ways: Sequence[str], own: Relation
) -> TableSymbol:
    """Each is named after the first place that has it. The others give it further ids."""
    labels: dict[str, Text] = {}
    other_ids: dict[str, int] = {}
    for place, rows in zip(grid.ids, own, strict=True):
        for way, row in zip(ways, rows, strict=True):
            word = f"{place}_{way}_{noun}"
            if row < len(labels):
                other_ids[word] = row
            else:
                words = _PART_NAMES[noun](DIRECTION_NAMES[way], place)
                labels[word] = texts.built_in_label(context, word, words)
    return places.add_table(context, scalar(name), labels, other_ids=other_ids)
