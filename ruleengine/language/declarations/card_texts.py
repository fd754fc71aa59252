"""Fills in the `{values}` of each row's `name` and `text`, once, when the game is compiled.

Braces hold a value if they name `this`, one of the row's columns, an option, a constant or
`players`. Any other braces, such as `{T}` or `{2}`, are ordinary text. The values are the printed
ones: this runs before triggers are declared, so no `modify` applies.
"""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import NamedTuple

from ruleengine.diagnostics import DefinitionError, did_you_mean, error
from ruleengine.document.nodes import Scalar
from ruleengine.i18n import best_language, joined, msg, msg_in, problem
from ruleengine.language.errors import Reported
from ruleengine.language.lowering import columns, evaluation, glossary, texts
from ruleengine.language.lowering.body import Context
from ruleengine.language.lowering.coercion import coerce
from ruleengine.language.symbols.entries import TableSymbol, literal
from ruleengine.program.ir.texts import Text, amount_text
from ruleengine.program.ir.values import NONE, NUMBER, Type, Value
from ruleengine.syntax import expressions as sx
from ruleengine.syntax import walk
from ruleengine.syntax.names import NAME
from ruleengine.syntax.parser import parse_expression

_BRACES = re.compile(r"\{\{|\}\}|\{([^{}]*)\}")
_ONLY_PRINTED = msg(
    "a card's text can show columns, options and constants, but nothing that changes in play"
)


class _Printed(NamedTuple):
    value: Value
    type: Type
    noun: str


def fill(context: Context) -> None:
    """Replaces the labels and then the descriptions that hold values, in every language."""
    for column in ("name", "text"):
        for table in list(context.symbols.tables):
            known = table.labels if column == "name" else table.descriptions
            filler = _Filler(context, table)
            for row, text in enumerate(known[: len(table.rows)]):
                if text is None or column not in table.rows[row].cells:
                    continue
                if any("{" in str(part) for parts in text.versions.values() for part in parts):
                    with context.report.recovering():
                        known[row] = filled = filler.text(row, column)
                        if read_already := table.columns.get(column):
                            number = read_already.values[row]
                            assert isinstance(number, int)
                            context.program.texts[number] = filled


class _Filler:
    def __init__(self, context: Context, table: TableSymbol) -> None:
        self._context, self._table = context, table
        symbols = context.symbols
        # A bare id, such as `{wood}`, may stand for an icon, so it is never taken for a column.
        self._columns = [name for name in (*table.headings, "name") if name not in symbols.words]
        self._names = ["this", "players", *self._columns, *symbols.options, *symbols.constants]
        self._values: dict[tuple[int, str], _Printed] = {}

    def text(self, row: int, column: str) -> Text:
        spans = texts.versions(self._context, self._table.rows[row].cells[column])
        parts = {tag: self._parts(row, span) for tag, span in spans.items()}
        for tag in self._context.program.languages:
            if best_language(tag, spans) is None:
                parts[tag] = next(iter(parts.values()))
        filled = {tag: "".join(self._worded(each, tag)) for tag, each in parts.items()}
        # A translation may also be listed under the text as it reads, such as `Scout (1)`.
        as_read = Scalar(next(iter(filled.values())), self._table.rows[row].place)
        for tag, span in texts.versions(self._context, as_read).items():
            if span.scalar is not as_read and "{" not in span.text:
                filled[tag] = span.text
        return Text({tag: (text,) for tag, text in filled.items()})

    def _parts(self, row: int, span: sx.Span) -> list[str | _Printed]:
        """A text with no value in it is left exactly as written, doubled braces too."""
        parts: list[str | _Printed] = []
        position = 0
        for match in _BRACES.finditer(span.text):
            parts.append(span.text[position : match.start()])
            position = match.end()
            if match[1] is None:
                parts.append(match[0][0])
            else:
                start, end = (span.start + offset for offset in match.span(1))
                parts.append(self._value(row, sx.Span(span.scalar, start, end)) or match[0])
        if all(isinstance(part, str) for part in parts):
            return [span.text]
        return [*parts, span.text[position:]]

    def _value(self, row: int, at: sx.Span) -> _Printed | None:
        """What is in one pair of braces. If it only looks like a value, that is a warning."""
        if known := self._values.get((row, at.text)):
            return known
        written, *nouns = at.text.split("|")
        names = NAME.findall(written)
        if not any(name in self._names for name in names):
            self._warn_of_near_miss(at, names)
            return None
        self._check_columns(row, written, names)
        try:
            self._values[row, at.text] = self._evaluated(row, at, len(written), nouns)
        except DefinitionError as fault:
            for found in fault.diagnostics:
                hint = _ONLY_PRINTED if found.code == "not-constant" else found.hint
                self._context.report.warn(found.place, found.message, hint)
        return self._values.get((row, at.text))

    def _warn_of_near_miss(self, at: sx.Span, names: list[str]) -> None:
        for name in names:
            is_symbol = (name.isascii() and len(name) < 4) or name in self._context.symbols.words
            near = did_you_mean(name, self._names)
            for column in self._columns:
                if name in glossary.translations(self._context, column):
                    member = f"this.{column}"
                    near = msg("did you mean `{name}`?", name=member)
            if not is_symbol and near:
                message = problem("unknown-name", "unknown name `{name}`", name=name)
                self._context.report.warn(at.place, message, near)

    def _check_columns(self, row: int, written: str, names: list[str]) -> None:
        """Reads the columns that are named, so that a faulty cell is an error at that cell."""
        for table in self._context.symbols.tables:
            for name in names:
                is_own = table is self._table
                if name in table.headings and (is_own or re.search(rf"(?<!this)\.{name}", written)):
                    columns.read(self._context, literal(row if is_own else 0, table.row_type), name)

    def _evaluated(self, row: int, at: sx.Span, length: int, nouns: list[str]) -> _Printed:
        context, this = self._context, literal(row, self._table.row_type)
        syntax = parse_expression(at.scalar, at.start, at.start + length)
        body = context.body("", at.place)
        body.scopes[-1]["this"] = this
        for node in walk(syntax):
            if isinstance(node, sx.Name) and node.name in self._columns:
                body.scopes[-1][node.name] = columns.read(context, this, node.name)
        try:
            found = body.stepless(syntax)
        except DefinitionError as fault:
            raise self._explained(fault) from None
        if nouns:
            texts.check_nouns(nouns, at)
            coerce(body, found, NUMBER.maybe, at)
        value = evaluation.evaluate(context, found.expr, at.place)
        if found.type.base not in ("number", "row", "text", "bool"):
            message = problem("not-constant", "this must be known before the game starts")
            raise error(at.place, message)
        return _Printed(value, found.type, nouns[value != 1] if nouns else "")

    def _explained(self, fault: DefinitionError) -> DefinitionError:
        """State and functions are not declared yet, so the usual hints would mislead."""
        first = fault.diagnostics[0]
        if first.code not in ("unknown-name", "unknown-member", "unknown-function"):
            return fault
        name = str(first.message.arguments["name"])
        if self._context.report.is_poisoned(name):
            raise Reported
        hint = did_you_mean(name, [*self._names, *self._table.headings]) or _ONLY_PRINTED
        message = first.message
        if message.arguments.get("type") == self._context.symbols.describe(self._table.row_type):
            message = problem(
                "unknown-column",
                "`{table}` has no column `{name}`",
                table=self._table.name,
                name=name,
            )
        return error(first.place, message, hint)

    def _worded(self, parts: list[str | _Printed], tag: str) -> Iterator[str]:
        for part in parts:
            if isinstance(part, str):
                yield part
                continue
            if part.type.is_amount and isinstance(part.value, tuple):
                labels = self._context.symbols.tables[part.type.counts].labels
                yield amount_text(labels, part.value, tag)
                continue
            values = part.value if isinstance(part.value, tuple) else (part.value,)
            words = [self._word(value, part.type, tag) for value in values]
            yield joined(words).text(tag) if words else "-"
            yield f" {part.noun}" if part.noun else ""

    def _word(self, value: int, type_: Type, tag: str) -> str:
        if value == NONE:
            return "?" if type_.base == "number" else "-"
        match type_.base:
            case "row":
                return self._context.symbols.tables[type_.table].labels[value].plain(tag)
            case "text":
                return self._context.program.texts[value].plain(tag)
            case "bool":
                return (msg_in("story", "yes") if value else msg_in("story", "no")).text(tag)
        return str(value)
