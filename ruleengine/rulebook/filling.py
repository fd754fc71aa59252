"""Turns a written section into a finished one: works out its values, conditions and tables."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager

from ruleengine.diagnostics import DefinitionError, Diagnostic, error, suggestion
from ruleengine.engine import BeforePlay, RuleFault
from ruleengine.i18n import problem
from ruleengine.language import Formula, Printed, TableSymbol
from ruleengine.program.ir.values import BOOL, NUMBER, Type
from ruleengine.program.ir.values import Value as Worked
from ruleengine.rulebook import components, markdown
from ruleengine.rulebook.markdown import Insert
from ruleengine.rulebook.model import Block, text_in
from ruleengine.rulebook.outline import Draft
from ruleengine.rulebook.templates import Choice, Column, Components, Part, Value
from ruleengine.rulebook.words import Words
from ruleengine.syntax.expressions import Span

_UNKNOWN = "?"


class Values:
    """Works out a book's expressions, for one player count and one set of options."""

    def __init__(self, printed: Printed) -> None:
        self.printed = printed
        self._formulas: dict[tuple[str, Type | None, int], Formula] = {}
        self._table: BeforePlay | None = None

    def formula(self, at: Span, wanted: Type | None, of: TableSymbol | None = None) -> Formula:
        """Raises `DefinitionError`."""
        key = at.text, wanted, of.index if of else -1
        if key not in self._formulas:
            self._formulas[key] = self.printed.formula(at, wanted, of)
        return self._formulas[key]

    def of(self, formula: Formula, at: Span, row: int = 0) -> Worked:
        """Raises `DefinitionError`."""
        if self._table is None or self._table.program is not self.printed.program:
            self._table = BeforePlay(self.printed.program)
        try:
            return self._table.value(formula.expr, [row] + [0] * formula.locals)
        except RuleFault as fault:
            raise error(at.place, fault.diagnostics[0].message) from None


class Filler:
    """Fills one section. What cannot be worked out reads `?`, and is added to `faults`.

    Text whose condition does not hold is checked for names and types, but not worked out.
    """

    def __init__(self, draft: Draft, values: Values, words: Words) -> None:
        self._values, self._words = values, words
        self._inserts: list[Insert] = []
        self.faults: list[Diagnostic] = []
        self.title = text_in(markdown.inline(self._text(draft.title, True), self._inserts))
        self.blocks = markdown.blocks(self._text(draft.body, True), self._inserts)

    @contextmanager
    def _recovering(self) -> Iterator[None]:
        try:
            yield
        except DefinitionError as fault:
            self.faults += fault.diagnostics

    def _slot(self, insert: Insert) -> str:
        self._inserts.append(insert)
        return markdown.slot(len(self._inserts) - 1)

    def _text(self, parts: list[Part], is_shown: bool) -> str:
        return "".join(self._part(part, is_shown) for part in parts)

    def _part(self, part: Part, is_shown: bool) -> str:
        if isinstance(part, str):
            return part
        if isinstance(part, Choice):
            return self._choice(part, is_shown)
        with self._recovering():
            if isinstance(part, Value):
                return self._slot(self._value(part, is_shown))
            return f"\n{self._slot(self._table(part, is_shown))}\n\n"
        return self._slot(_UNKNOWN) if isinstance(part, Value) else "\n"

    def _choice(self, choice: Choice, is_shown: bool) -> str:
        chosen = ""
        for condition, parts in choice.arms:
            holds = is_shown and condition is None
            if condition is not None:
                with self._recovering():
                    formula = self._values.formula(condition, BOOL)
                    holds = is_shown and bool(self._values.of(formula, condition))
            text = self._text(parts, holds)
            if holds:
                chosen, is_shown = text, False
        return chosen

    def _value(self, part: Value, is_shown: bool) -> str:
        formula = self._values.formula(part.code, NUMBER.maybe if part.nouns else None)
        if not is_shown:
            return ""
        value = self._values.of(formula, part.code)
        text = self._words.value(value, formula.type)
        return f"{text} {part.nouns[value != 1]}" if part.nouns else text

    def _table(self, part: Components, is_shown: bool) -> tuple[Block, ...]:
        printed = self._values.printed
        table = printed.table(part.table.text)
        if table is None:
            message = problem(
                "unknown-table", "there is no table or kind of piece `{name}`", name=part.table.text
            )
            names = [each.name for each in printed.tables if each.rows]
            raise error(part.table.place, message, suggestion(part.table.text, names))
        rows = components.rows_in_play(table) if is_shown else []
        if (at := part.condition) is not None:
            test = self._values.formula(at, BOOL, table)
            rows = [row for row in rows if self._values.of(test, at, row)]
        columns = (
            [] if part.columns else components.usual_columns(printed, table, self._words, rows)
        )
        for column in part.columns:
            with self._recovering():
                columns.append(self._column(table, column, rows))
        columns = [(title, cells) for title, cells in columns if any(cells[row] for row in rows)]
        return (components.table_of(columns, rows),) if rows and columns else ()

    def _column(self, table: TableSymbol, column: Column, rows: list[int]) -> tuple[str, list[str]]:
        at, known = column.code, components.columns_of(table)
        name = at.text.removeprefix("this.")
        if name in known:
            heading = column.heading or components.heading(table, name, self._words)
            return heading, components.cells(self._values.printed, table, name, self._words)
        if name.isidentifier():
            message = problem(
                "unknown-column", "`{table}` has no column `{name}`", table=table.name, name=name
            )
            raise error(at.place, message, suggestion(name, known))
        formula = self._values.formula(at, None, table)
        cells = [""] * len(table.ids)
        values = (self._values.of(formula, at, row) for row in rows)
        for row, text in zip(rows, self._words.values(values, formula.type), strict=True):
            cells[row] = text
        return column.heading, cells
