"""Finds what a prompt shows in full, so that a strategy or a `never:` may go by it."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Mapping

from msgspec.structs import replace

from ruleengine.language.lowering.body import Body
from ruleengine.language.symbols.entries import Typed
from ruleengine.program.analysis.prompts import shown_value
from ruleengine.program.ir import expressions as ex
from ruleengine.program.ir.texts import Subject


def subjects(body: Body, arguments: Mapping[str, Typed]) -> tuple[Subject, ...]:
    """`arguments` has the prompt's values, each by what is written between its braces."""
    found: dict[ex.Expr, Subject] = {}
    for value, subject in _shown(body, arguments):
        if value not in found or (subject.names and not found[value].names):
            found[value] = subject
    kinds = Counter(subject.type.table for subject in found.values())

    def with_kind(subject: Subject) -> Subject:
        table = subject.type.table
        if subject.type.base != "piece" or kinds[table] > 1:
            return subject
        return replace(subject, names=(*subject.names, body.symbols.tables[table].name))

    return tuple(map(with_kind, found.values()))


def _shown(body: Body, arguments: Mapping[str, Typed]) -> Iterator[tuple[ex.Expr, Subject]]:
    for index, (written, argument) in enumerate(arguments.items()):
        is_named = argument.type.base == "text"
        value = shown_value(argument.expr, is_named)
        if value is None or (is_named and not _tells_rows_apart(body, argument.expr, value)):
            continue
        name = written.rpartition(".")[0].strip() if is_named else written
        names = (name,) if body.scope_of(name) is not None else ()
        type_ = value.type if is_named else argument.type
        if type_.base in ("piece", "row") or (names and type_.base in ("number", "bool", "player")):
            yield value, Subject(index, is_named, type_, names)


def _tells_rows_apart(body: Body, text: ex.Expr, owner: ex.Expr) -> bool:
    """Otherwise the prompt does not say which row it is, and that may be a secret."""
    assert isinstance(text, ex.Lookup)
    program, rows = body.program, len(body.symbols.tables[owner.type.table].ids)
    cells = program.arrays[text.array]
    texts = {program.texts[c].plain(None) for c in cells if isinstance(c, int) and c >= 0}
    return len(texts) >= rows
