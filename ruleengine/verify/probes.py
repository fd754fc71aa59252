"""A copy of a program that plays the same game, and notices whatever is new in it.

Each comparison, branch and stored value is passed through a table, which has an entry for all
that it has seen. So a known value costs one look-up, and only a new one runs any code.
"""

from __future__ import annotations

from collections.abc import Callable, Hashable
from dataclasses import fields, replace
from typing import Any, cast

from ruleengine.program import expressions as ex
from ruleengine.program import instructions as ins
from ruleengine.program.model import Program
from ruleengine.program.values import COMPARISONS, NONE, Value

_EXACT_BITS = 5
_LARGEST_TABLE = 20_000


class Novelty:
    """What has been seen, over all the programs of one game."""

    def __init__(self) -> None:
        self._seen: set[Hashable] = set()
        self._gaps: dict[Hashable, int] = {}
        self.count = 0
        self.ways = 0
        """How many of the news were branches or answers, not values."""
        self.nearer: list[Hashable] = []
        """Comparisons that have just come closer than ever to their other result."""

    def value(self, site: Hashable, value: Value) -> None:
        number = len(value) if isinstance(value, tuple) else value
        dropped = max(0, number.bit_length() - _EXACT_BITS)
        self._add((site, dropped, number >> dropped))

    def way(self, site: Hashable, way: Hashable) -> None:
        self.ways += self._add((site, way))

    def comparison(self, site: Hashable, result: bool, gap: int) -> None:
        self._add((site, result))
        self.value(site, gap)
        if self.is_one_sided(site) and abs(gap) < self._gaps.get(site, abs(gap) + 1):
            self._gaps[site] = abs(gap)
            self.count += 1
            self.nearer.append(site)

    def divisor(self, site: Hashable, value: int) -> None:
        self.comparison(site, value == 0, value)

    def is_one_sided(self, site: Hashable) -> bool:
        return (site, True) not in self._seen or (site, False) not in self._seen

    def _add(self, feature: Hashable) -> bool:
        if feature in self._seen:
            return False
        self._seen.add(feature)
        self.count += 1
        return True


class _Table(dict[Any, Any]):
    def __init__(self, notice: Callable[[Any], Any]) -> None:
        self._notice = notice

    def __missing__(self, key: Any) -> Any:
        if len(self) > _LARGEST_TABLE:
            self.clear()
        result = self[key] = self._notice(key)
        return result


def probed(program: Program, novelty: Novelty) -> Program:
    """It also tests every invariant, which an untracked position otherwise leaves out."""
    prober = _Prober(program, novelty)
    routines = tuple(
        replace(routine, code=tuple(prober.instruction(step) for step in routine.code))
        for routine in program.routines
    )
    return replace(program, routines=routines, arrays=tuple(prober.arrays))


class _Prober:
    def __init__(self, program: Program, novelty: Novelty) -> None:
        self.arrays: list[Any] = list(program.arrays)
        self._novelty = novelty
        self._place = ""
        self._sites_at: dict[str, int] = {}

    def instruction(self, step: ins.Instruction) -> ins.Instruction:
        if isinstance(step, ins.Say):
            return step
        self._place = str(step.place)
        step = cast(ins.Instruction, self._within(step))
        match step:
            case ins.Assert():
                return replace(step, thorough=False)
            case ins.JumpUnless():
                return replace(step, condition=self._passed(step.condition, self._novelty.way))
            case ins.Switch():
                return replace(step, value=self._passed(step.value, self._novelty.way))
            case ins.Store():
                return replace(step, value=self._passed(step.value, self._novelty.value))
        return step

    def _within(self, node: Any) -> Any:
        return replace(node, **{f.name: self._part(getattr(node, f.name)) for f in fields(node)})

    def _part(self, part: Any) -> Any:
        if type(part) is tuple:
            return tuple(map(self._part, part))
        if isinstance(part, ins.Branch | ins.Field):
            return self._within(part)
        if isinstance(part, ex.Const | ex.Local) or not isinstance(part, ex.Expr):
            return part
        node = self._within(part)
        if isinstance(node, ex.Compare):
            return self._comparison(node)
        if isinstance(node, ex.Arithmetic) and node.op in ("//", "%"):
            return replace(node, right=self._passed(node.right, self._novelty.divisor))
        if isinstance(node, ex.Fold) and node.op == "all":
            return replace(node, body=self._progress(node))
        return node

    def _site(self) -> Hashable:
        """The same for the same piece of the rules, whatever the player count."""
        self._sites_at[self._place] = number = self._sites_at.get(self._place, 0) + 1
        return self._place, number

    def _table(self, notice: Callable[[Any], Any], index: ex.Expr) -> ex.Expr:
        self.arrays.append(_Table(notice))
        return ex.Lookup(len(self.arrays) - 1, index)

    def _passed(self, value: ex.Expr, note: Callable[[Hashable, Any], None]) -> ex.Expr:
        site = self._site()

        def notice(seen: Value) -> Value:
            note(site, seen)
            return seen

        return self._table(notice, value)

    def _progress(self, fold: ex.Fold) -> ex.Expr:
        """An `all` stops at the first item that fails, so reaching a later one is progress."""
        site, novelty = self._site(), self._novelty

        def notice(pair: tuple[int, bool]) -> bool:
            novelty.value((site, pair[1]), pair[0])
            return pair[1]

        return self._table(notice, ex.MakeList((ex.Local(fold.slot), fold.body)))

    def _comparison(self, node: ex.Compare) -> ex.Expr:
        if isinstance(node.left, ex.Position) and node.right == ex.Const(0):
            return self._passed(node, self._novelty.value)
        site, novelty, compare = self._site(), self._novelty, COMPARISONS[node.op]

        def notice(pair: tuple[Any, Any]) -> bool:
            left, right = pair
            result = compare(left, right)
            if isinstance(left, tuple):
                shared = sum(a == b for a, b in zip(left, right, strict=False))
                novelty.comparison(site, result, max(len(left), len(right)) - shared)
            else:
                novelty.comparison(site, result, NONE if NONE in pair else left - right)
            return result

        return self._table(notice, ex.MakeList((node.left, node.right)))
