"""Expressions from outside the rules whose values are known before play, as in a rulebook."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

from msgspec.structs import replace

from ruleengine.diagnostics import DefinitionError, error
from ruleengine.i18n import msg, problem
from ruleengine.language.compiler import Compiler
from ruleengine.language.errors import Reported
from ruleengine.language.lowering import columns, constants
from ruleengine.language.symbols.entries import ConstantMap, TableSymbol, literal
from ruleengine.program.analysis.effects import Effects
from ruleengine.program.ir import expressions as ex
from ruleengine.program.ir.model import Column, Program
from ruleengine.program.ir.values import Type, Value
from ruleengine.syntax.expressions import Span
from ruleengine.syntax.parser import parse_expression

_BEFORE_PLAY = msg(
    "a rulebook can show options, constants, cells and `count(players)`, and functions of those"
)


class Formula(NamedTuple):
    expr: ex.Expr
    type: Type
    locals: int
    """The size of its frame. If it is of a row, that row is local 0."""


class Printed:
    """Adds to what a compiler has lowered, so use that compiler for nothing afterwards.

    Raises `DefinitionError` if the game is faulty.
    """

    def __init__(self, compiler: Compiler) -> None:
        self._program = compiler.program(optimise=False)
        self._context = compiler.sound_context()
        self._size = (0, 0, 0)
        self.tables: list[TableSymbol] = self._context.symbols.tables

    @property
    def program(self) -> Program:
        """A program in which each formula so far can be worked out. It is not for playing."""
        built = self._context.program
        size = len(built.routines), len(built.arrays), len(built.texts)
        if size != self._size:
            blank = self._program.routines[self._program.setup]
            self._size = size
            self._program = replace(
                self._program,
                routines=tuple(routine or blank for routine in built.routines),
                arrays=tuple(built.arrays),
                texts=tuple(built.texts),
            )
        return self._program

    def table(self, name: str) -> TableSymbol | None:
        return self._context.symbols.table_called(name)

    def constant(self, path: Sequence[str]) -> tuple[Value, Type] | None:
        """A constant by its name and, if it is a map, its keys."""
        found = constants.resolve(self._context, path[0])
        if isinstance(found, ConstantMap):
            value = found.values.get(tuple(path[1:]))
            return None if value is None else (value, found.type)
        return (found.expr.value, found.type) if isinstance(found.expr, ex.Const) else None

    def column(self, table: TableSymbol, name: str) -> Column | None:
        """`None` if there is no such column, or if its cells are not all of one type."""
        try:
            found = columns.read(self._context, literal(0, table.row_type), name)
        except (DefinitionError, Reported):
            return None
        return table.columns.get(name) if found else None

    def formula(
        self, at: Span, wanted: Type | None = None, of: TableSymbol | None = None
    ) -> Formula:
        """With `of`, `this` is a row of that table. Raises `DefinitionError` at `at`."""
        report, body = self._context.report, self._context.body("", at.place)
        if of is not None:
            body.parameter("this", of.row_type)
        known = len(report.diagnostics)
        unknown = problem("not-constant", "this must be known before the game starts")
        try:
            syntax = parse_expression(at.scalar, at.start, at.end)
            if wanted is not None and wanted.base == "bool":
                expr = body.condition(syntax)
                found = None if body.code else (expr, wanted)
            else:
                found = body.stepless(syntax, wanted, _BEFORE_PLAY)
        except Reported:
            found = None
        except DefinitionError as fault:
            first = fault.diagnostics[0]
            if first.place.file == at.place.file:
                raise
            raise error(at.place, first.message, first.hint) from None
        except RecursionError:
            found = None
        for inner in report.diagnostics[known:]:
            if inner.severity == "error":
                raise error(at.place, inner.message, inner.hint)
        if found is None or found[1].base == "zone" or Effects(self.program).readers(found[0]):
            raise error(at.place, unknown, _BEFORE_PLAY)
        return Formula(*found, len(body.locals))
