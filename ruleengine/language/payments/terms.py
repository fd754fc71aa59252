"""Core expressions written with Python's operators, so that a generated routine reads as code."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager
from dataclasses import dataclass
from typing import TypeAlias

from ruleengine.diagnostics import Place
from ruleengine.language.builders.routine import Loop
from ruleengine.language.lowering.body import Body, Generated
from ruleengine.language.symbols.entries import Typed
from ruleengine.program.ir import expressions as ex
from ruleengine.program.ir import instructions as ins
from ruleengine.program.ir.values import NUMBER, Type


@dataclass(frozen=True, eq=False)
class Term:
    """A number, a test or a list of numbers. Positions count from 1, and are always in range."""

    code: Code
    expr: ex.Expr

    def _arithmetic(self, op: str, other: Operand) -> Term:
        return self.code(ex.Arithmetic(op, self.expr, _expr(other), self.code.place))

    def _compare(self, op: str, other: Operand) -> Term:
        return self.code(ex.Compare(op, self.expr, _expr(other)))

    def __add__(self, other: Operand) -> Term:
        return self._arithmetic("+", other)

    def __sub__(self, other: Operand) -> Term:
        return self._arithmetic("-", other)

    def __mul__(self, other: Operand) -> Term:
        return self._arithmetic("*", other)

    def __floordiv__(self, other: Operand) -> Term:
        return self._arithmetic("//", other)

    def __mod__(self, other: Operand) -> Term:
        return self._arithmetic("%", other)

    def __lt__(self, other: Operand) -> Term:
        return self._compare("<", other)

    def __le__(self, other: Operand) -> Term:
        return self._compare("<=", other)

    def __gt__(self, other: Operand) -> Term:
        return self._compare(">", other)

    def __ge__(self, other: Operand) -> Term:
        return self._compare(">=", other)

    def __and__(self, other: Term) -> Term:
        return self.code(ex.Logic("and", self.expr, other.expr))

    def __or__(self, other: Term) -> Term:
        return self.code(ex.Logic("or", self.expr, other.expr))

    def __invert__(self) -> Term:
        return self.code(ex.Not(self.expr))

    def __getitem__(self, position: Operand) -> Term:
        return self.code(ex.Item(self.expr, _expr(position)))

    def equals(self, other: Operand) -> Term:
        return self._compare("==", other)

    def at_most(self, other: Operand) -> Term:
        return self._arithmetic("min", other)

    def at_least(self, other: Operand) -> Term:
        return self._arithmetic("max", other)

    def pick(self, then: Operand, otherwise: Operand) -> Term:
        return self.code(ex.Either(self.expr, _expr(then), _expr(otherwise)))

    def has(self, item: Operand) -> Term:
        return self.code(ex.Position(_expr(item), self.expr)) > 0

    def joined(self, other: Term) -> Term:
        return self.code(ex.Concat(self.expr, other.expr, self.code.place))

    @property
    def length(self) -> Term:
        return self.code(ex.Length(self.expr))

    @property
    def positions(self) -> Term:
        return self.code.up_to(self.length)

    def fold(self, op: ex.FoldOp, value: Each, where: Each | None = None) -> Term:
        item = self.code(self.code.body.local(self.expr.type.item.sure))
        assert isinstance(item.expr, ex.Local)
        test = _expr(where(item)) if where else None
        place = self.code.place
        return self.code(ex.Fold(op, self.expr, item.expr.slot, test, _expr(value(item)), place))

    def where(self, test: Each) -> Term:
        return self.fold("list", lambda item: item, test)

    def set(self, value: Operand) -> None:
        """Changes a term that `Code.let` made."""
        assert isinstance(self.expr, ex.Local)
        body = self.code.body
        body.emit(ins.SetLocal(body.origin(self.code.place), self.expr.slot, _expr(value)))


Operand: TypeAlias = Term | int
Each: TypeAlias = Callable[[Term], Operand]


def _expr(value: Operand) -> ex.Expr:
    return value.expr if isinstance(value, Term) else ex.Const(value)


class Code:
    """Makes terms, and emits the steps that use them, in one routine."""

    def __init__(self, body: Body, place: Place | None = None) -> None:
        self.body, self.place = body, place or body.place

    def __call__(self, expr: ex.Expr) -> Term:
        return Term(self, expr)

    def listed(self, *items: Operand) -> Term:
        return self(ex.MakeList(tuple(map(_expr, items))) if items else ex.Const((), NUMBER.listed))

    def up_to(self, last: Operand) -> Term:
        return self(ex.Range(ex.Const(1), _expr(last), self.place))

    def let(self, value: Operand, type_: Type | None = None) -> Term:
        expr = _expr(value)
        return self(self.body.store(Typed(expr, type_ or expr.type.sure), self.place))

    def counts(self, amount: Typed) -> Term:
        """As plain numbers. The local is an amount, so a change to its words is noticed."""
        return self(ex.Local(self.body.store(amount, self.place).slot, NUMBER.listed))

    def once(self, value: Term, use: Callable[[Term], Term]) -> Term:
        sure = Typed(value.expr, value.expr.type.sure)
        return self(self.body.once(sure, lambda held: use(self(held.expr)).expr))

    def when(self, test: Term) -> AbstractContextManager[None]:
        return self.body.when(test.expr, self.place)

    @contextmanager
    def each(self, items: Term) -> Iterator[Term]:
        item = self.body.local(items.expr.type.item.sure)
        with self.body.each(Typed(items.expr, item.type.listed), item.slot, self.place):
            yield self(item)

    @contextmanager
    def loop(self) -> Iterator[Loop]:
        """Repeats until `leave` says otherwise."""
        body = self.body
        loop = Loop(body.label(), body.label())
        body.mark(loop.again)
        yield loop
        body.code += [ins.Jump(body.origin(self.place), loop.again), loop.done]

    def leave(self, loop: Loop, test: Term) -> None:
        self.body.emit(ins.JumpUnless(self.body.origin(self.place), (~test).expr, loop.done))

    def give(self, value: Term, test: Term | None = None) -> None:
        """Returns the value, or with a test, returns it only if that holds."""
        if test is not None:
            with self.when(test):
                self.give(value)
            return
        self.body.returns = value.expr.type.sure
        self.body.emit(ins.Return(self.body.origin(self.place), value.expr))

    def call(self, build: Callable[..., None], *arguments: Operand) -> Term:
        """The result of the routine that `build` writes, given a `Code` and its parameters."""

        def write(body: Body) -> None:
            code = Code(body)
            build(code, *(code(parameter.expr) for parameter in body.parameters))

        function = self.body.context.generated(
            build, lambda: Generated(self.body.name, self.place, (), build=write)
        )
        values = [Typed(expr, expr.type.sure) for expr in map(_expr, arguments)]
        result = self.body.call(function, values, self.place)
        assert result is not None
        return self(result.expr)
