"""Builds the expressions that lowering and the passes often need."""

from __future__ import annotations

from collections.abc import Sequence
from functools import partial, reduce

from ruleengine.program.ir import expressions as ex
from ruleengine.program.ir.values import NONE, Type


def nothing(type_: Type) -> ex.Const:
    """`none`, or an empty list."""
    return ex.Const((), type_) if type_.is_list else ex.Const(NONE, type_.maybe)


def contains(items: ex.Expr, item: ex.Expr) -> ex.Expr:
    return ex.Compare(">", ex.Position(item, items), ex.ZERO)


def is_filled(items: ex.Expr) -> ex.Expr:
    return ex.Compare(">", ex.Length(items), ex.ZERO)


def all_hold(*tests: ex.Expr | None) -> ex.Expr:
    """`(a and b) and c`, leaving out each `None`. With no tests it is true."""
    return reduce(partial(ex.Logic, "and"), [test for test in tests if test] or [ex.TRUE])


def any_holds(*tests: ex.Expr | None) -> ex.Expr:
    """`(a or b) or c`, leaving out each `None`. With no tests it is false."""
    return reduce(partial(ex.Logic, "or"), [test for test in tests if test] or [ex.FALSE])


def with_lets(values: Sequence[tuple[int, ex.Expr]], body: ex.Expr) -> ex.Expr:
    """Works each value out into its slot, in order, and then the body."""
    for slot, value in reversed(values):
        body = ex.Let(slot, value, body)
    return body
