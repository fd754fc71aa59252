"""Tracks and loops: spaces one after another."""

from __future__ import annotations

from ruleengine.document.nodes import Node, Scalar
from ruleengine.document.readers import get, text_at
from ruleengine.language.declarations.boards import places
from ruleengine.language.geometry import tracks
from ruleengine.language.geometry.lattices import SQUARES
from ruleengine.language.lowering import evaluation, texts
from ruleengine.language.lowering.body import Context
from ruleengine.language.symbols.entries import TableSymbol
from ruleengine.program.ir.boards import Board
from ruleengine.program.ir.model import Column
from ruleengine.program.ir.texts import Text
from ruleengine.program.ir.values import BOOL, NONE, NUMBER


def declare_numbered(context: Context, key: Scalar, node: Node) -> None:
    size = evaluation.number(context, get(node, "size") or node, 1, places.MOST_PLACES)
    noun = texts.word_label(context, key.text)
    labels = {
        f"{key.text}_{n}": Text({tag: (f"{noun.plain(tag)} {n}",) for tag in noun.versions})
        for n in range(1, size + 1)
    }
    _link(context, places.add_table(context, key, labels), node)


def declare_named(context: Context, key: Scalar, node: Node) -> None:
    table = places.listed_table(context, key, "{rows: [{id: start}, {id: well}]}")
    places.check_size(key.place, len(table.ids))
    _link(context, table, node)


def _link(context: Context, table: TableSymbol, node: Node) -> None:
    size, is_loop = len(table.ids), text_at(node, "kind") == "loop"
    least, most = (2, tracks.most_loop_rows(size)) if is_loop else (1, size)
    written = get(node, "rows")
    rows = evaluation.number(context, written, least, most) if written else None
    grid = (tracks.ring if is_loop else tracks.folded)(size, rows)
    if text_at(node, "start") == "right":
        right = max(x for x, _ in grid)
        grid = [(right - x, y) for x, y in grid]
    spots = [(2 * x, 2 * y) for x, y in grid]
    steps = {
        "ahead": (*range(1, size), 0 if is_loop else NONE),
        "behind": (size - 1 if is_loop else NONE, *range(size - 1)),
    }
    links = tuple(
        tuple(sorted(set(near) - {NONE, space}))
        for space, near in enumerate(zip(*steps.values(), strict=True))
    )
    board = Board(
        "track",
        "places",
        {"places": table.index},
        positions=tuple(map(SQUARES.position, spots)),
        outlines=tuple(map(SQUARES.outline, spots)),
        links=links,
        steps=steps,
        is_loop=is_loop,
        is_owned=get(node, "per") is not None,
    )
    places.set_board(table, board)
    table.offered["number"] = Column(NUMBER, tuple(range(1, size + 1)))
    is_end = tuple(not is_loop and space in (0, size - 1) for space in range(size))
    table.offered["on_border"] = Column(BOOL, is_end)
