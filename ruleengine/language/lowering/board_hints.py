"""Hints for the usual mistakes with the places of a board."""

from __future__ import annotations

import re

from ruleengine.i18n import Message, msg
from ruleengine.language.lowering.body import Context
from ruleengine.language.symbols.entries import TableSymbol
from ruleengine.program.ir.values import PLAYER, Type


def _places(context: Context, type_: Type) -> TableSymbol | None:
    if type_.base != "row" or type_.is_list:
        return None
    table = context.symbols.tables[type_.table]
    return table if table.board else None


def for_number(context: Context, text: str, found: Type) -> Message | None:
    """For a place that stands where a number is wanted."""
    table = _places(context, found)
    if table is None or table.board is None:
        return None
    if table.board.kind == "track":
        return msg(
            "`ahead({text}, 3)` is the space 3 further on, and `{text}.number` is its number",
            text=text,
        )
    return msg("on a grid, write `step(place, direction)`") if table.board.steps else None


def for_zone(context: Context, text: str, found: Type) -> Message | None:
    """For a place that stands where a zone is wanted."""
    table = _places(context, found)
    if table is None or table.board is None or table.board.is_owned:
        return None
    for zone in context.program.zones:
        if zone.owned and zone.axes[0].type == table.row_type:
            return msg("name the zone on it, as in `{text}.{zone}`", text=text, zone=zone.name)
    return msg("to put pieces on it, declare `{board}.pieces` under `zones`", board=table.name)


def for_piece(text: str, found: Type) -> Message | None:
    """For a piece that stands where a place is wanted."""
    if found.base != "piece" or found.is_list:
        return None
    return msg("the place that it stands on is `host({text})`", text=text)


def for_unknown_member(context: Context, text: str, type_: Type, word: str) -> Message | None:
    table = _places(context, type_)
    if table is None or table.board is None:
        return None
    if table.board.is_owned and (PLAYER, word) in context.symbols.families:
        return msg("say whose board, as in `p.{name}[{text}]`", name=word, text=text)
    if word in ("edges", "corners") and table.board.steps and not table.grows:
        return msg("add `{name}: {one}` to its entry under `boards`", name=word, one=word[:-1])
    return None


def for_unknown_name(context: Context, word: str) -> Message | None:
    """For a name such as `e9` in a game whose grid has no such place."""
    grids = (t for t in context.symbols.tables if t.board and t.board.steps and not t.grows)
    if re.fullmatch("[a-z][0-9]+", word) and (grid := next(grids, None)):
        return msg(
            "the board `{board}` has no such place; its first is `{first}` and its last `{last}`",
            board=grid.name,
            first=grid.ids[0],
            last=grid.ids[-1],
        )
    return None
