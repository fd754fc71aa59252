"""How one card list was read, for `check` to show."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Literal, NamedTuple

from ruleengine.i18n import Message, msg

Reason = Literal["title", "headings", "total", "comment"]
REASONS: dict[Reason, Message] = {
    "title": msg("above the headings"),
    "headings": msg("the headings again"),
    "total": msg("totals"),
    "comment": msg("a comment"),
}


class ReadColumn(NamedTuple):
    heading: str
    key: str
    language: str


class LeftOut(NamedTuple):
    row: int
    reason: Reason


@dataclass(frozen=True)
class ListReport:
    table: str
    file: str
    sheet: str
    """As the game names it, or empty."""
    rows: int
    columns: tuple[ReadColumn, ...]
    ignored: tuple[str, ...]
    left_out: tuple[LeftOut, ...]
    respelt: tuple[tuple[str, str], ...]
    """Each word that was read as another, and that other."""
    fields: tuple[str, ...]
    """The table's declared fields."""
