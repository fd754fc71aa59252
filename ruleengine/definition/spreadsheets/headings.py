"""Matches a card list's headings to the columns of its table.

A heading is, in this order: what `ignore` or `columns` says; a column's own name; the game's
translation of one; the program's word for a built-in column; or else a new column.
"""

from __future__ import annotations

import re
import unicodedata
from collections import Counter
from dataclasses import dataclass

from ruleengine.definition.spreadsheets import vocabulary
from ruleengine.definition.spreadsheets.expectations import Expected, Kind
from ruleengine.definition.spreadsheets.mappings import Mappings
from ruleengine.definition.spreadsheets.origins import Origin
from ruleengine.definition.spreadsheets.sheets import Row
from ruleengine.definition.spreadsheets.vocabulary import folded
from ruleengine.diagnostics import Diagnostic, Place, closest, suggestion
from ruleengine.document.nodes import Scalar
from ruleengine.document.spans import WholeLocator
from ruleengine.i18n import msg, problem
from ruleengine.syntax.parser import is_name

_TEXTS = ("name", "text", "about")
_COPIES = ("qty", "count", "quantity", "数量", "數量", "张数", "張數")
_WITH_LANGUAGE = re.compile(r"(.+?)_?(?:\.(.+)|\((.+)\)|\[(.+)\])")
_TAG = re.compile(r"[a-z]{2,3}(-[a-z0-9]{2,8})*")


@dataclass(frozen=True, slots=True)
class Column:
    index: int
    heading: Scalar
    key: Scalar
    kind: Kind
    language: str = ""


def _key_from(heading: str) -> str:
    """`Victory Points` gives `victory_points`."""
    text = unicodedata.normalize("NFKC", heading[:200]).replace("\u200b", "").replace("\ufeff", "")
    return "_".join(text.lower().split())


def _language_tag(text: str) -> str:
    first, *rest = text.split("-")
    return "-".join([first, *(part.title() if len(part) == 4 else part.upper() for part in rest)])


def as_key(heading: str) -> str:
    """A heading or a word as it must be typed inside `{...}` or `[...]` in a game file."""
    heading = " ".join(heading.split())
    is_plain = re.fullmatch(r"\w[\w ]*", heading) and heading.lower() not in ("true", "false")
    return heading if is_plain else '"{}"'.format(re.sub(r'(["\\])', r"\\\1", heading))


class Headings:
    """Recognises the headings of one table's card list."""

    def __init__(self, expected: Expected, mappings: Mappings) -> None:
        self._expected, self._mappings = expected, mappings
        self._table = _key_from(expected.table)
        self._keys = {_key_from(key): key for key in expected.kinds}
        self._translated = expected.around.forms(expected.kinds)

    def _stated(self, heading: str) -> tuple[str, str] | None:
        """The column and language that a heading is mapped to, or names outright."""
        if mapped := self._mappings.columns.get(folded(heading)):
            key = mapped[1].text
            return self._named(key, False) or self._named(key, True) or (key, "")
        return self._named(heading, False)

    def _named(self, heading: str, translated: bool) -> tuple[str, str] | None:
        def key_of(name: str) -> str | None:
            if translated:
                return self._translated.get(folded(name)) or vocabulary.column_named(name)
            return self._keys.get(name)

        name = _key_from(heading)
        if key := key_of(name):
            return key, ""
        if (found := _WITH_LANGUAGE.fullmatch(name)) and (key := key_of(found[1])) in _TEXTS:
            tag = (found[2] or found[3] or found[4]).strip("_").replace("_", "-")
            if key and _TAG.fullmatch(tag):
                return key, _language_tag(tag)
        return None

    def key_of(self, heading: str) -> str | None:
        """The column that a text would be if it were a heading, if the table knows one."""
        if found := self._stated(heading):
            return found[0]
        if _key_from(heading) in _COPIES:
            return "copies"
        found = self._named(heading, True)
        return found[0] if found else None

    def score(self, row: Row) -> int:
        return len({cell for cell in row.cells if cell and self.key_of(cell)})

    def is_ignored(self, heading: str) -> bool:
        return folded(heading) in self._mappings.ignored

    def columns(
        self, header: Row, body: list[Row], origin: Origin
    ) -> tuple[list[Column], list[Diagnostic]]:
        """The columns to read, and the faults of the headings."""
        texts = {n: text for n, text in enumerate(header.cells) if text}
        texts = {n: text for n, text in texts.items() if not self.is_ignored(text)}
        meanings = self._meanings(texts, body)
        given = {key for key, _ in meanings.values()}
        wanted = (*self._expected.defaults, *vocabulary.COLUMNS)
        missing = [key for key in wanted if key not in given and not self.is_ignored(key)]
        columns: dict[tuple[str, str], Column] = {}
        faults = self._unmatched(header)
        for index, text in texts.items():
            line = " ".join(text.split())
            where = origin.describe(msg("row {row}, the headings", row=header.number))
            place = Place(origin.file, header.number, index + 1, line, 0, len(line), where)
            key, language = meanings.get(index) or (_key_from(text), "")
            if index not in meanings and (near := self._nearly(key, missing)):
                faults.append(_misspelt(place, *near))
            if twin := columns.get((key, language)):
                message = problem(
                    "repeated-heading",
                    "`{text}` and `{other}` (column {column}) are both the column `{key}`",
                    text=text,
                    other=twin.heading.text,
                    column=twin.index + 1,
                    key=key,
                )
                faults.append(Diagnostic(place, message, msg("rename or delete one of them")))
                continue
            kind = self._expected.kinds.get(key, "extra")
            named = Scalar(key, place, WholeLocator())
            columns[key, language] = Column(index, Scalar(line, place), named, kind, language)
        return list(columns.values()), faults

    def _meanings(self, texts: dict[int, str], body: list[Row]) -> dict[int, tuple[str, str]]:
        """The column and language of each known heading, by its index.

        A translation counts only for a column that no other heading gives, and only if no rule
        reads the heading under its own name.
        """
        found = {n: meaning for n, text in texts.items() if (meaning := self._stated(text))}
        stated = set(found.values())
        for index, text in texts.items():
            is_count = self._expected.is_pieces and _key_from(text) in _COPIES
            if index not in found and is_count and ("copies", "") not in stated:
                own = self._translated.get(folded(text), "copies")
                found[index] = ("copies" if (own, "") in stated else own), ""
        for index, text in texts.items():
            meaning = None if index in found else self._named(text, True)
            if meaning is None or meaning in found.values():
                continue
            if meaning[0] == "id":
                # The word for an id also heads serial numbers, which leave the ids to the names.
                cells = [row.cell(index) for row in body if row.cell(index)]
                if sum(map(is_name, cells)) * 2 <= len(cells) or ("name", "") in stated:
                    continue
            if meaning[0] == "copies" and not self._expected.is_pieces:
                continue
            if _key_from(text) not in self._expected.around.mentions.members:
                found[index] = meaning
        return found

    def _unmatched(self, header: Row) -> list[Diagnostic]:
        """A warning for each entry of `columns` or `ignore` that names nothing."""
        present = {folded(cell): cell for cell in header.cells if cell}
        written = [heading for heading, _ in self._mappings.columns.values()]
        ignored = self._mappings.ignored.values()
        written += [heading for heading in ignored if self.key_of(heading.text) is None]
        return [
            Diagnostic(
                heading.place,
                problem("unknown-heading", "the list has no heading `{text}`", text=heading.text),
                suggestion(heading.text, present.values()),
                "warning",
            )
            for heading in written
            if folded(heading.text) not in present
        ]

    def _nearly(self, heading: str, missing: list[str]) -> tuple[str, bool] | None:
        """The missing column that a heading seems to mean, and whether that is beyond doubt."""
        core = re.sub(rf"^(?:card|{re.escape(self._table)})_|_?\(.*\)$", "", heading)
        core = re.sub(r"[\W_]", "", core)
        keys = {re.sub(r"[\W_]", "", _key_from(key)): key for key in missing}
        for name, key in keys.items():
            if core in (name, f"{name}s") or f"{core}s" == name:
                return key, True
            if (
                key == "copies"
                and self._expected.is_pieces
                and re.search("cop(y|ies)$|^(qty|quantity)", core)
            ):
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


def _misspelt(place: Place, meant: str, is_sure: bool) -> Diagnostic:
    message = problem(
        "misspelt-heading",
        "there is a column `{text}`, but none called `{meant}`",
        text=place.source,
        meant=meant,
    )
    hint = msg(
        "rename it `{meant}`, or add `columns: {{{heading}: {meant}}}` beside `from`; if it is "
        "something else, list it under `fields` or add `ignore: [{heading}]`",
        meant=meant,
        heading=as_key(place.source),
    )
    return Diagnostic(place, message, hint, "error" if is_sure else "warning")
