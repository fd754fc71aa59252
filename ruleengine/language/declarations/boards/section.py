"""Boards are declared in two rounds: before the game's tables, and after them."""

from __future__ import annotations

from ruleengine.diagnostics import error
from ruleengine.document.nodes import Mapping, Node
from ruleengine.document.readers import entries, get, text_at
from ruleengine.i18n import joined, msg, problem, quoted
from ruleengine.language.declarations.boards import grids, maps, tiles, tracks
from ruleengine.language.lowering import directions
from ruleengine.language.lowering.body import Context
from ruleengine.syntax import NOTE_KEYS

_GRID_KEYS = ("columns", "rows", "size", "picture", "key", "holes", "edges", "corners")
_TRACK_KEYS = ("size", "rows", "start")
_KEYS = {
    "squares": (*_GRID_KEYS, *tiles.KEYS),
    "hexes": (*_GRID_KEYS, "shape", "top", *tiles.KEYS),
    "track": _TRACK_KEYS,
    "loop": _TRACK_KEYS,
    "map": ("routes", "links"),
}
_COMMON_KEYS = ("kind", "per", *NOTE_KEYS)


def declare(context: Context) -> None:
    """Declares the boards that make their own places."""
    for key, node in context.section("grids"):
        with context.report.recovering(key.text):
            grids.declare_plain(context, key, node)
        context.report.has_lost_ids |= key.text in context.report.poisoned
    for key, node in context.section("boards"):
        kind = text_at(node, "kind") or ""
        parts = [part for name in ("edges", "corners") if (part := text_at(node, name))]
        with context.report.recovering(key.text, *parts):
            _check_keys(node, kind)
            if kind in ("squares", "hexes"):
                tiles.check_keys(node)
                (tiles.declare_growing if tiles.grows(node) else grids.declare)(context, key, node)
                directions.table(context)
            elif get(node, "size"):
                tracks.declare_numbered(context, key, node)
        context.report.has_lost_ids |= key.text in context.report.poisoned


def link(context: Context) -> None:
    """Makes boards of the tables that list a map's places or a track's spaces."""
    for key, node in context.section("boards"):
        kind = text_at(node, "kind")
        if key.text in context.report.poisoned:
            continue
        with context.report.recovering(key.text):
            if kind == "map":
                maps.declare(context, key, node)
            elif kind in ("track", "loop") and not get(node, "size"):
                tracks.declare_named(context, key, node)
        if key.text in context.report.poisoned:
            context.report.poisoned.update(("adjacent", "neighbours", "routes", "ends", "number"))


def _check_keys(node: Node, kind: str) -> None:
    assert isinstance(node, Mapping)
    for key, _ in entries(node):
        if key.text not in (*_COMMON_KEYS, *_KEYS[kind]):
            message = problem(
                "unknown-key",
                "a board with `kind: {kind}` has no `{name}`",
                kind=kind,
                name=key.text,
            )
            raise error(
                key.place, message, msg("it takes {keys}", keys=joined(quoted(_KEYS[kind])))
            )
