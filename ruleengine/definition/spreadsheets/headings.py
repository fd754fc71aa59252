"""Matches a card list's headings to the columns of its table."""

from __future__ import annotations

import re
import unicodedata
from collections import Counter
from dataclasses import dataclass
from typing import Literal

from ruleengine.definition.spreadsheets.sheets import Row
from ruleengine.diagnostics import Diagnostic, Place, closest
from ruleengine.document.nodes import Node, Scalar, Sequence, bare_name
from ruleengine.i18n import msg, problem

Kind = Literal["text", "list", "switch", "value", "extra"]

_TEXTS = ("name", "text", "about")
_BUILT_IN: dict[str, Kind] = {
    **dict.fromkeys((*_TEXTS, "rule", "reading", "stand_in", "triggers", "id"), "text"),
    "copies": "value",
}
_EASILY_MISSPELT = ("id", "name", "text", "copies", "triggers")
_COPIES = ("qty", "count", "quantity", "数量", "數量", "张数", "張數")
_TRANSLATED = re.compile(r"(name|text|about)_?(?:\.(.+)|\((.+)\)|\[(.+)\])")
_TAG = re.compile(r"[a-z]{2,3}(-[a-z0-9]{2,8})*")


@dataclass(frozen=True, slots=True)
class Column:
    index: int
    heading: Scalar
    key: Scalar
    kind: Kind
    language: str = ""


def _folded(heading: str) -> str:
    text = unicodedata.normalize("NFKC", heading[:200]).replace("\u200b", "").replace("\ufeff", "")
    return "_".join(text.lower().split())


def _kind(signature: str, default: Node) -> Kind:
    if "(" in signature:
        return "value"
    if isinstance(default, Sequence):
        return "list"
    return "switch" if isinstance(default, Scalar) and isinstance(default.value, bool) else "value"


def _language_tag(text: str) -> str:
    first, *rest = text.split("-")
    return "-".join([first, *(part.title() if len(part) == 4 else part.upper() for part in rest)])


class Headings:
    """What one table expects of its card list."""

    def __init__(self, table: str, fields: dict[str, Node], counts_copies: bool) -> None:
        self._table = _folded(table)
        self._declared = [bare_name(signature) for signature in fields]
        self._kinds = {bare_name(name): _kind(name, default) for name, default in fields.items()}
        self._kinds |= _BUILT_IN
        self._keys = {_folded(key): key for key in self._kinds}
        self._aliases = _COPIES if counts_copies else ()

    def _match(self, heading: str) -> tuple[str, str] | None:
        """The column and language that a heading names, if the table knows it."""
        name = _folded(heading)
        if name in self._keys:
            return self._keys[name], ""
        if found := _TRANSLATED.fullmatch(name):
            tag = (found[2] or found[3] or found[4]).strip("_").replace("_", "-")
            if _TAG.fullmatch(tag):
                return found[1], _language_tag(tag)
        return None

    def score(self, row: Row) -> int:
        return len({cell for cell in row.cells if self._match(cell) or _folded(cell) in _COPIES})

    def columns(self, header: Row, file: str) -> tuple[list[Column], list[Diagnostic]]:
        given = {found[0] for cell in header.cells if (found := self._match(cell))}
        missing = [key for key in (*self._declared, *_EASILY_MISSPELT) if key not in given]
        columns: dict[tuple[str, str], Column] = {}
        faults = []
        for index, text in enumerate(header.cells):
            if not text:
                continue
            line, where = text.partition("\n")[0], msg("row {row}, the headings", row=header.number)
            place = Place(file, header.number, index + 1, line, 0, len(line), where)
            key, language = self._match(text) or (_folded(text), "")
            if key not in self._kinds and "copies" in missing and key in self._aliases:
                key = "copies"
            elif key not in self._kinds and (near := self._nearly(key, missing)):
                meant, is_sure = near
                message = problem(
                    "misspelt-heading",
                    "there is a column `{text}`, but none called `{meant}`",
                    text=text,
                    meant=meant,
                )
                hint = msg(
                    "rename it `{meant}`; if it is something else, list it under `fields`",
                    meant=meant,
                )
                faults.append(Diagnostic(place, message, hint, "error" if is_sure else "warning"))
            if twin := columns.get((key, language)):
                message = problem(
                    "repeated-heading",
                    "`{text}` and `{other}` (column {column}) are both the column `{key}`",
                    text=text,
                    other=twin.heading.text,
                    column=twin.index + 1,
                    key=key,
                )
                hint = msg("rename or delete one of them")
                faults.append(Diagnostic(place, message, hint))
                continue
            kind = self._kinds.get(key, "extra")
            heading = Scalar(" ".join(text.split()), place)
            columns[key, language] = Column(index, heading, Scalar(key, place), kind, language)
        return list(columns.values()), faults

    def _nearly(self, heading: str, missing: list[str]) -> tuple[str, bool] | None:
        """The missing column that a heading seems to mean, and whether that is beyond doubt."""
        core = re.sub(rf"^(?:card|{re.escape(self._table)})_|_?\(.*\)$", "", heading)
        core = re.sub(r"[\W_]", "", core)
        keys = {re.sub(r"[\W_]", "", _folded(key)): key for key in missing}
        for name, key in keys.items():
            if core in (name, f"{name}s") or f"{core}s" == name:
                return key, True
            if key == "copies" and self._aliases and re.search("cop(y|ies)$|^(qty|quantity)", core):
                return key, True
        # Sheets have many harmless extra columns, so all but one of the letters must agree.
        letters = Counter(core)
        alike = [
            name
            for name in keys
            if len(name) >= 4 and (letters & Counter(name)).total() >= max(len(name), len(core)) - 1
        ]
        match = closest(core, alike)
        return (keys[match], match[0] == core[0]) if match else None
