"""What is drawn on a piece, for the page and the terminal alike.

It reads only a view and what is printed in the rules, so it can give no secret away.
"""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import groupby
from math import prod
from typing import NamedTuple

from ruleengine.engine.presentation.wording import Wording
from ruleengine.engine.view import Change, Face, PieceView, Worded
from ruleengine.program.ir.hints import NO_HINT, Mark, Shown
from ruleengine.program.ir.model import Column, Program
from ruleengine.program.ir.values import NONE


class Imprint(NamedTuple):
    """One value on a piece."""

    label: str
    text: str
    """Empty for a column that is simply true, whose label says it all."""
    name: str = ""
    """That of its column, or of the value in `show`."""
    colour: str | None = None
    change: Change | None = None
    """How it differs from the printed value, if it does."""

    def __str__(self) -> str:
        return f"{self.label} {self.text}".strip()


class Faces:
    """For one program in one language."""

    def __init__(self, program: Program, lang: str) -> None:
        self._program, self._wording = program, Wording(program, lang)
        self._printed: dict[tuple[int, int], list[Imprint]] = {}

    def marks(self, piece: PieceView) -> dict[str, Imprint]:
        """The current values that the hints put on a piece, by where they go."""
        if (face := piece.face) is None:
            return {}
        hint = self._program.hints.rows.get((face.table, face.row), NO_HINT)
        found = {where: self._mark(mark, piece, face) for where, mark in hint.marks.items()}
        return {where: mark for where, mark in found.items() if mark}

    def printed(self, table: int, row: int) -> list[Imprint]:
        """The columns that the rules read, but for those that the name or the text gives."""
        key = table, row
        if key not in self._printed:
            names = self._program.hints.untold[table][row]
            self._printed[key] = list(self.columns(table, row, names))
        return self._printed[key]

    def stats(self, piece: PieceView) -> list[Imprint]:
        """The printed values to list on a piece, unless its kind has marks to do that."""
        if (face := piece.face) is None or self._kind_marks(face.table):
            return []
        told = {change.column for change in piece.changes}
        told.update(self._program.hints.show_names[face.table] if piece.show else ())
        return [each for each in self.printed(face.table, face.row) if each.name not in told]

    def details(self, piece: PieceView) -> list[Imprint]:
        """Every value of a piece, once, but for the changed ones and those in its name or text."""
        if (face := piece.face) is None:
            return []
        told = {name for change in piece.changes for name in (change.column, change.name.id)}
        marks = [mark for mark in self.marks(piece).values() if mark.name not in told]
        told.update(mark.name for mark in marks)
        if piece.show:  # It tells apart the marks that have one name, such as two sides' guards.
            labels = Counter(mark.label for mark in marks)
            marks = [mark for mark in marks if labels[mark.label] == 1]
        variables = [
            Imprint(each.heading.title, each.value.text, each.heading.family.name)
            for each in (piece.values or {}).values()
            if each.value is not None
        ]
        others = [
            each
            for each in (*self.printed(face.table, face.row), *variables)
            if each.name not in told
        ]
        return [*marks, *others]

    def label(self, table: int, where: str) -> str:
        """What a kind of piece has in that place, such as `cost`. Empty if it has nothing."""
        mark = self._kind_marks(table).get(where)
        if isinstance(mark, Mark):
            return self._wording.word(mark.text.plain(None))
        return self._shown_label(table, mark or ())

    def show_key(self, table: int) -> str:
        """Names the bare numbers of a `show` text: `power/life` for `bear 3/3`. May be empty."""
        kind = self._program.tables[table]
        if kind.show is None:
            return ""
        parts = kind.show.text.parts(self._wording.lang)
        if any(isinstance(part, str) and re.search(r"[^\W\d]", part) for part in parts):
            return ""
        types = kind.show.types
        return self._shown_label(
            table, [part for part in parts if isinstance(part, str) or types[part].base == "number"]
        )

    def _kind_marks(self, table: int) -> dict[str, Mark | Shown]:
        return dict(self._program.hints.tables.get(table, NO_HINT).marks)

    def _shown_label(self, table: int, parts: Sequence[str | int]) -> str:
        """A value that directly follows another only qualifies it, so it goes unnamed."""
        words, before, names = [], None, self._program.hints.show_names[table]
        for part in parts:
            if isinstance(part, str):
                words.append(part)
            elif not isinstance(before, int):
                words.append(self._wording.word(names[part]))
            before = part
        has_names = any(isinstance(part, int) and names[part] for part in parts)
        return "".join(words).strip() if has_names else ""

    def _mark(self, mark: Mark | Shown, piece: PieceView, face: Face) -> Imprint | None:
        if isinstance(mark, Mark):
            label = self._wording.word(mark.column)
            if change := _change_of(piece, mark.column):
                colour = self._colour(change.now)
                return Imprint(label, change.now.text, mark.column, colour, change)
            return Imprint(label, mark.text.plain(self._wording.lang), mark.column, mark.colour)
        if piece.show is None:
            return None
        names, values = self._program.hints.show_names[face.table], piece.show.values
        numbers = [part for part in mark if isinstance(part, int)]
        text = "".join([part if isinstance(part, str) else values[part].text for part in mark])
        name = names[numbers[0]] if len(numbers) == 1 else ""
        change = _change_of(piece, name)
        return Imprint(
            self._shown_label(face.table, mark),
            text,
            name,
            next(filter(None, (self._colour(values[number]) for number in numbers)), None),
            change if change and change.now.text == text else None,
        )

    def _colour(self, value: Worded) -> str | None:
        if value.type.base != "row" or not isinstance(value.data, str):
            return None
        row = self._program.tables[value.type.table].ids.index(value.data)
        return self._program.hints.rows.get((value.type.table, row), NO_HINT).colour

    def columns(self, table: int, row: int, names: Sequence[str]) -> Iterator[Imprint]:
        """Those of a row's named columns that are not empty, in words."""
        for name in names:
            column = self._program.tables[table].columns[name]
            value, is_flag = column.values[row], column.type.base == "bool"
            if column.type.is_amount and isinstance(value, tuple) and not any(value):
                continue
            if value not in (NONE, ()) and (value or not is_flag):
                text = "" if is_flag and not column.type.is_list else self.cell(column, row)
                yield Imprint(self._wording.word(name), text, name)

    def cell(self, column: Column, row: int) -> str:
        """A run of one word is told as an amount, and a `none` among numbers is a printed `?`."""
        value, wording = column.values[row], self._wording
        if not isinstance(value, tuple) or column.type.is_amount:
            return wording.label(column.type, value)
        if column.type.base in ("number", "bool"):
            return wording.joined(
                ["?" if item == NONE else wording.label(column.type, item) for item in value]
            )
        runs = [(wording.label(column.type, item), len(list(run))) for item, run in groupby(value)]
        return wording.joined([f"{word} ×{n}" if n > 1 else word for word, n in runs])


def gap_total(marks: Sequence[str]) -> str:
    """Adds up the marks that face a gap in a track. `2×2` is 4, and `?` stays apart: `3 + ?`."""
    numbers = [mark for mark in marks if re.fullmatch(r"-?[0-9]{1,9}(×[0-9]{1,9})*", mark)]
    total = sum(prod(map(int, mark.split("×"))) for mark in numbers)
    rest = [mark for mark in marks if mark and mark not in numbers]
    return " + ".join([str(total), *rest] if numbers else rest)


def _change_of(piece: PieceView, name: str) -> Change | None:
    """By the name of a column or a variable. None if several variables start as that column."""
    changes = [change for change in piece.changes if name in (change.column, change.name.id)]
    return changes[0] if len(changes) == 1 else None
