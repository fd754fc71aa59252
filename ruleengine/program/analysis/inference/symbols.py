"""What the seats can tell of a value, without seeing anything hidden."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from typing import TypeAlias

from ruleengine.program.analysis.inference.formulas import Formula
from ruleengine.program.ir import expressions as ex
from ruleengine.program.ir.values import NONE
from ruleengine.program.limits import LARGEST_NUMBER


@dataclass(frozen=True)
class Known:
    """A value or a list that everyone can work out, given the probe's face.

    `expr` never fails, costs no work and settles no shuffle, even where the rules would not have
    got as far as working it out. Its value is always between `low` and `high`.
    """

    expr: ex.Expr
    low: int = NONE
    high: int = LARGEST_NUMBER


@dataclass(frozen=True)
class Unknown:
    """A value between these bounds, or any list."""

    low: int = NONE
    high: int = LARGEST_NUMBER


@dataclass(frozen=True)
class Card:
    """A piece of which only the face may be used: not which copy it is, nor its changing fields."""

    face: Known
    zone: ex.Expr | None = None
    """Where it is sure to lie."""
    low: int = 0
    high: int = LARGEST_NUMBER


@dataclass(frozen=True)
class Choice:
    test: Formula
    then: Symbol
    otherwise: Symbol


@dataclass(frozen=True)
class Hidden:
    """The pieces of a zone that some seat cannot see."""

    zone: ex.Expr
    table: int


@dataclass(frozen=True)
class Each:
    """The items of `source` that pass `keeps`, or else what `gives` makes of them."""

    source: Symbol
    keeps: Test
    gives: Callable[[Symbol], Symbol] | None = None
    is_flat: bool = False
    """`gives` makes lists, which are joined."""


@dataclass(frozen=True)
class Items:
    items: tuple[Symbol, ...]


Symbol: TypeAlias = Known | Unknown | Card | Choice | Hidden | Each | Items
Test: TypeAlias = Callable[[Symbol], Formula]
UNKNOWN = Unknown()


def constant(node: ex.Const) -> Known:
    return Known(node) if isinstance(node.value, tuple) else Known(node, node.value, node.value)


def bounds(symbol: Symbol) -> tuple[int, int]:
    single = symbol if isinstance(symbol, Known | Unknown | Card) else UNKNOWN
    return single.low, single.high
