"""Parses what a section has in braces: live values, conditions and tables."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import NamedTuple, TypeAlias

from ruleengine.diagnostics import Diagnostic
from ruleengine.i18n import Message, Problem, msg, problem
from ruleengine.rulebook import markdown
from ruleengine.syntax.expressions import Span

_BRACES = re.compile(r"\{\{|\}\}|\\[{}]|\{([^{}]*)\}|[{}]")
_KEYWORD = re.compile(r"\s*(?:(if|elif)\s+(?=\S)|(table)\s+(?=[^\W\d])|(else|end)\s*$)")
_TABLE = re.compile(r"(\w+)\s*(?:if\s+([^:：]+))?(?:[:：](.*))?", re.DOTALL)
_HEADING = re.compile(r"\s+as\s+")
_LINE_END = re.compile(r"[^\S\n]*(?:\n|\Z)")
_WIDE_BRACES = re.compile(r"｛[^｛｝\n]*[｝}]")
_DEEPEST = 20


class Value(NamedTuple):
    code: Span
    nouns: tuple[str, ...] = ()
    """The word for one and for several."""


class Column(NamedTuple):
    code: Span
    """A column's name, or an expression of `this`."""
    heading: str = ""


class Components(NamedTuple):
    table: Span
    condition: Span | None
    columns: tuple[Column, ...]


@dataclass
class Choice:
    arms: list[tuple[Span | None, list[Part]]] = field(default_factory=list)
    """Each condition with its text. `else` has none."""


Part: TypeAlias = str | Value | Components | Choice


def parse(text: Span, faults: list[Diagnostic]) -> list[Part]:
    """Adds what is wrong to `faults`, and reads on."""
    return _Parser(text, faults).parts()


def every_part(parts: list[Part]) -> Iterator[Part]:
    """Also those under a condition, whether or not it holds."""
    for part in parts:
        yield part
        for _, inner in part.arms if isinstance(part, Choice) else ():
            yield from every_part(inner)


def stretch(span: Span, start: int, end: int) -> Span:
    """Part of a span, without the spaces around it."""
    text = span.text[start:end]
    first = span.start + start + len(text) - len(text.lstrip())
    return Span(span.scalar, first, first + len(text.strip()))


class _Parser:
    def __init__(self, text: Span, faults: list[Diagnostic]) -> None:
        self._span, self._faults = text, faults
        self._text = text.text
        self._top: list[Part] = []
        self._open: list[tuple[Choice, Span]] = []

    @property
    def _parts(self) -> list[Part]:
        return self._open[-1][0].arms[-1][1] if self._open else self._top

    def _fault(self, at: Span, message: Problem, hint: Message | None = None) -> None:
        self._faults.append(Diagnostic(at.place, message, hint))

    def parts(self) -> list[Part]:
        position = 0
        for start, end in (*markdown.comments(self._text), (len(self._text),) * 2):
            self._read(position, start)
            position = end
        for found in _WIDE_BRACES.finditer(self._text):
            message = problem("wide-braces", "full-width braces are shown as they are")
            hint = msg("for a live value or a section's id, type `{{` and `}}`")
            place = stretch(self._span, *found.span()).place
            self._faults.append(Diagnostic(place, message, hint, "warning"))
        for _, at in self._open:
            message = problem("unclosed-condition", "this `{{if}}` has no `{{end}}`")
            self._fault(at, message, msg("write `{{end}}` before the next section"))
        return self._top

    def _read(self, position: int, stop: int) -> None:
        text = self._text
        for found in _BRACES.finditer(text, position, stop):
            start, end = found.span()
            keyword = _KEYWORD.match(found[1] or "")
            own_line = self._own_line(start, end) if keyword else None
            if own_line:
                start, end = max(position, own_line[0]), min(stop, own_line[1])
            self._parts.append(markdown.without_slots(text[position:start]))
            position = end
            at = stretch(self._span, *found.span())
            if found[1] is None:
                self._brace(at)
            elif keyword:
                rest = stretch(self._span, found.start(1) + keyword.end(), found.end(1))
                self._keyword(keyword[1] or keyword[2] or keyword[3], at, rest, bool(own_line))
            else:
                self._value(stretch(self._span, *found.span(1)), at)
        self._parts.append(markdown.without_slots(text[position:stop]))

    def _own_line(self, start: int, end: int) -> tuple[int, int] | None:
        """The bounds of the whole line, if there is nothing else on it."""
        after = _LINE_END.match(self._text, end)
        first = self._text.rfind("\n", 0, start) + 1 if after else 0
        return (first, after.end()) if after and not self._text[first:start].strip() else None

    def _brace(self, at: Span) -> None:
        self._parts.append(at.text[-1])
        if len(at.text) == 1:
            hint = msg("for the brace itself, write `{braces}`", braces=at.text * 2)
            self._fault(at, problem("unmatched-brace", "this brace has no partner"), hint)

    def _value(self, inside: Span, at: Span) -> None:
        if inside.text.startswith("#"):
            message = problem("misplaced-section-id", "a section's id goes at the end of a heading")
            self._fault(at, message, msg("write `## Title {{#id}}`, with a space after `##`"))
            return
        # In a Markdown table, editors write `\|`.
        code, *nouns = re.split(r"\\?\|", inside.text)
        if len(nouns) not in (0, 2):
            message = problem("bad-plural", "give the word for one and for several")
            self._fault(at, message, msg("write `{{n|card|cards}}`"))
            nouns = []
        words = tuple(" ".join(noun.split()) for noun in nouns)
        self._parts.append(Value(stretch(inside, 0, len(code)), words))

    def _keyword(self, word: str, at: Span, rest: Span, is_alone: bool) -> None:
        if word == "table":
            self._table(at, rest, is_alone)
        elif word == "if" and len(self._open) >= _DEEPEST:
            message = problem(
                "over-limit",
                "this is nested deeper than the limit of {limit} levels",
                limit=_DEEPEST,
            )
            self._fault(at, message)
        elif word == "if":
            self._parts.append(choice := Choice([(rest, [])]))
            self._open.append((choice, at))
        elif not self._open or (word != "end" and self._open[-1][0].arms[-1][0] is None):
            message = problem(
                "stray-condition", "this `{{{word}}}` belongs to no `{{if}}`", word=word
            )
            self._fault(at, message, msg("an `{{if}}` ends in the section where it starts"))
        elif word == "end":
            self._open.pop()
        else:
            self._open[-1][0].arms.append((rest if word == "elif" else None, []))

    def _table(self, at: Span, rest: Span, is_alone: bool) -> None:
        found = _TABLE.fullmatch(rest.text)
        if not found or not is_alone:
            message = problem("bad-book-table", "this is not how a table is asked for")
            hint = msg("write `{{table card: name, copies}}`, on a line of its own")
            self._fault(at, message, hint)
            return
        condition = stretch(rest, *found.span(2)) if found[2] else None
        columns = _columns(stretch(rest, *found.span(3))) if found[3] else ()
        self._parts.append(Components(stretch(rest, *found.span(1)), condition, tuple(columns)))


def _columns(listed: Span) -> Iterator[Column]:
    """Splits at each comma outside brackets."""
    depth = start = 0
    for at, char in enumerate(listed.text + ","):
        depth += (char in "([") - (char in ")]")
        if at == len(listed.text) or (char in ",，、" and depth <= 0):
            column, start = stretch(listed, start, at), at + 1
            code, *heading = _HEADING.split(column.text, maxsplit=1)
            if code:
                yield Column(stretch(column, 0, len(code)), " ".join("".join(heading).split()))
