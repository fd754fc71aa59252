"""Where a test of one number can change its mind, so that it need not be tried on every number."""

from __future__ import annotations

from collections.abc import Iterator
from functools import reduce

from msgspec.structs import replace

from ruleengine.program.analysis.value_flow import unwrapped
from ruleengine.program.ir import expressions as ex
from ruleengine.program.ir.values import NUMBER

_STILL, _RISING, _EITHER = 0, 1, 2
"""How a value moves as the number grows. One that falls is `-_RISING`. `_EITHER` is one way, but
only play can tell which."""


class Irregular(Exception):
    """The test is of a kind whose changes cannot be found."""


class NumberTest:
    """The parts of `Wide` that describe a test of the local in `slot`. May raise `Irregular`.

    The test must have no `Let`, and no call, that the number goes into.
    """

    def __init__(self, test: ex.Expr | None, slot: int) -> None:
        self._slot = slot
        self.turns: list[ex.Expr] = []
        self.points: list[ex.Expr] = []
        self.step: ex.Expr = ex.Const(1)
        self.offset: ex.Expr = ex.Const(0)
        self._remainder: ex.Expr | None = None
        if test is not None:
            self._add(test, ex.TRUE, True)

    def _reads(self, node: ex.Expr | None) -> bool:
        return ex.reads(node, self._slot)

    def _is_bare(self, node: ex.Expr) -> bool:
        return ex.is_local(unwrapped(node), self._slot)

    def _add(self, test: ex.Expr, guard: ex.Expr, helps: bool | None) -> None:
        """The part is looked at only if `guard` holds, which does not depend on the number.

        `helps` is whether its being true can only help the whole test, or only harm it.
        """
        if not self._reads(test):
            return
        match test:
            case ex.Not(value):
                self._add(value, guard, None if helps is None else not helps)
            case ex.Logic(op, left, right):
                self._add(left, guard, helps)
                self._add(right, self._guarded(guard, left, op == "and"), helps)
            case ex.Either(condition, then, otherwise):
                self._add(condition, guard, None)
                self._add(then, self._guarded(guard, condition, True), helps)
                self._add(otherwise, self._guarded(guard, condition, False), helps)
            case ex.Compare(_, ex.Position(item, items), other) if self._is_bare(item):
                self._add_points(items, guard, other)
            case ex.Compare(op, left, right) if self._is_remainder(left) and not self._reads(right):
                self._add_step(op, left, right, guard, helps)
            case ex.Compare("==" | "!=" as op, left, right) if self._is_remainder(right):
                self._add_step(op, right, left, guard, helps)
            case ex.Compare("==" | "!=", left, right):
                for order in ("<", ">"):
                    self._add(ex.Compare(order, left, right), guard, None)
            case ex.Compare(op, ex.Arithmetic("min" | "max", first, second), other):
                for each in (first, second):
                    self._add(ex.Compare(op, each, other), guard, None)
            case ex.Compare(op, other, ex.Arithmetic("min" | "max", first, second)):
                for each in (first, second):
                    self._add(ex.Compare(op, other, each), guard, None)
            case ex.Fold("any" | "all", body=ex.Compare("==" | "!=", left, right)):
                other = right if self._is_bare(left) else left
                if not self._is_bare(left) and not self._is_bare(right):
                    raise Irregular
                self._add_points(replace(test, op="list", body=other), guard)
            case _:
                self._direction(test)
                self.turns.append(test if guard is ex.TRUE else ex.Logic("and", guard, test))

    def _guarded(self, guard: ex.Expr, test: ex.Expr, holds: bool) -> ex.Expr:
        """Adds what is known, apart from the number, when the test has come out so."""
        if isinstance(test, ex.Logic) and (test.op == "and") == holds:
            return self._guarded(self._guarded(guard, test.left, holds), test.right, holds)
        if self._reads(test):
            return guard
        known = test if holds else ex.Not(test)
        return known if guard is ex.TRUE else ex.Logic("and", guard, known)

    def _add_points(self, items: ex.Expr, guard: ex.Expr, other: ex.Expr | None = None) -> None:
        if self._reads(items) or self._reads(other):
            raise Irregular
        self.points.append(_if(guard, items, ex.Const((), NUMBER.listed)))

    def _is_remainder(self, node: ex.Expr) -> bool:
        return isinstance(node, ex.Arithmetic) and node.op == "%" and self._reads(node.left)

    def _add_step(
        self, op: str, remainder: ex.Expr, wanted: ex.Expr, guard: ex.Expr, helps: bool | None
    ) -> None:
        """For `(number + shift) % step == wanted`. Numbers on the step must be the favoured."""
        assert isinstance(remainder, ex.Arithmetic)
        place = remainder.place
        if op not in ("==", "!=") or helps is None or self._remainder is not None:
            raise Irregular
        if self._reads(remainder.right) or self._reads(wanted):
            raise Irregular
        if helps != (op == "=="):  # Of odd and even, one is the other's complement.
            if remainder.right != ex.Const(2):
                raise Irregular
            wanted = ex.Arithmetic("-", ex.Const(1), wanted, place)
        number = unwrapped(remainder.left)
        while isinstance(number, ex.Arithmetic) and number.op in ("+", "-"):
            inner, shift = number.left, number.right
            if number.op == "+" and self._reads(shift):
                inner, shift = shift, inner
            if self._reads(shift):
                raise Irregular
            wanted = ex.Arithmetic("-" if number.op == "+" else "+", wanted, shift, place)
            number = unwrapped(inner)
        if not self._is_bare(number):
            raise Irregular
        self._remainder = remainder
        self.step = _if(guard, remainder.right, ex.Const(1))
        self.offset = _if(guard, wanted, ex.Const(0))

    def _direction(self, node: ex.Expr) -> int:
        """Raises `Irregular` unless the value only ever moves one way. True is above false."""
        if not self._reads(node):
            return _STILL
        match node:
            case ex.Local():
                return _RISING
            case ex.Need(value):
                return self._direction(value)
            case ex.Not(value):
                return _opposite(self._direction(value))
            case ex.Arithmetic("+" | "min" | "max") | ex.Logic():
                return _together(map(self._direction, (node.left, node.right)))
            case ex.Arithmetic("-", up, down) | ex.Compare(">" | ">=", up, down):
                return self._difference(up, down)
            case ex.Compare("<" | "<=", down, up):
                return self._difference(up, down)
            case ex.Arithmetic("*" | "//", value, factor) if not self._reads(factor):
                return _scaled(self._direction(value), factor)
            case ex.Arithmetic("*", factor, value) if not self._reads(factor):
                return _scaled(self._direction(value), factor)
            case ex.Either(condition, then, otherwise) if not self._reads(condition):
                return _together(map(self._direction, (then, otherwise)))
            case ex.Fold("any" | "all" | "sum" | "min" | "max", source, _, condition, body):
                is_fixed = not self._reads(source) and not self._reads(condition)
                if is_fixed and (direction := self._direction(body)) != _EITHER:
                    return direction
        raise Irregular

    def _difference(self, up: ex.Expr, down: ex.Expr) -> int:
        return _together(iter((self._direction(up), _opposite(self._direction(down)))))


def _if(guard: ex.Expr, then: ex.Expr, otherwise: ex.Expr) -> ex.Expr:
    return then if guard is ex.TRUE else ex.Either(guard, then, otherwise)


def _opposite(direction: int) -> int:
    return direction if direction == _EITHER else -direction


def _scaled(direction: int, factor: ex.Expr) -> int:
    if isinstance(factor, ex.Const) and isinstance(factor.value, int):
        return direction if factor.value >= 0 else _opposite(direction)
    return _EITHER


def _together(directions: Iterator[int]) -> int:
    def both(first: int, second: int) -> int:
        if first and second and (first != second or first == _EITHER):
            raise Irregular
        return first or second

    return reduce(both, directions, _STILL)
