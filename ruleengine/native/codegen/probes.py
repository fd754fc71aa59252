"""Writes the expressions of the fuzzing build, with the probes of `fuzzing/probes.h` in them."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from typing import Self

from ruleengine.native.codegen.expressions import ExpressionWriter
from ruleengine.native.codegen.sites import Sites, Test
from ruleengine.native.codegen.unit import TranslationUnit
from ruleengine.native.codegen.writer import Buffer, Items, number
from ruleengine.program.ir import expressions as ex
from ruleengine.program.ir import instructions as ins
from ruleengine.program.ir.texts import Phrase
from ruleengine.program.ir.values import NUMBER

_TESTS = {
    "==": Test.IS_ZERO,
    "!=": Test.IS_ZERO,
    "<": Test.IS_BELOW_ZERO,
    ">=": Test.IS_BELOW_ZERO,
    ">": Test.IS_ABOVE_ZERO,
    "<=": Test.IS_ABOVE_ZERO,
}

_MOST_GAPS = 3


class ProbingWriter(ExpressionWriter):
    """Gives the same values, and reports how near each test came to its other result.

    The parts of an `and` are worked out only as far as the rules do, so that getting to a later
    part shows as progress.
    """

    @property
    def sites(self) -> Sites:
        assert self.unit.sites is not None
        return self.unit.sites

    def probe(self, value: str, test: Test, is_way: bool = False, is_urgent: bool = False) -> str:
        value = self.out.keep(value)
        self.out.line(f"PROBE({self.sites.add(test, is_way, is_urgent)}, {value});")
        return value

    def never_zero(self, value: str) -> str:
        return self.probe(value, Test.IS_ZERO, is_urgent=True)

    def condition(self, node: ex.Expr, is_way: bool = True) -> str:
        match node:
            case ex.Const():
                return self.value(node)
            case ex.Not():
                return f"(!{self.condition(node.value, is_way)})"
            case ex.Logic():
                result = self.out.variable(self.condition(node.left, is_way))
                with self.out.under(f"if ({'' if node.op == 'and' else '!'}{result})"):
                    self.out.line(f"{result} = {self.condition(node.right, is_way)};")
                return result
            case ex.Compare() if _has_distance(node):
                left, right = self.kept(node.left), self.kept(node.right)
                gap = left if right == "0" else f"(uint32_t){left} - (uint32_t){right}"
                self.probe(gap, _TESTS[node.op], is_way)
                return f"({left} {node.op} {right})"
            case ex.Compare():
                return self.probe(super()._compare(node), Test.IS_TRUE, is_way)
        return self.probe(self.value(node), Test.IS_TRUE, is_way)

    def before_step(self, step: ins.Instruction, at: int) -> None:
        self.sites.enter(self.routine, step)
        for resource in self.sites.resources.get((self.routine, at), ()):
            self.never_zero(self.value(resource))

    def try_phrase(self, phrase: Phrase | None) -> None:
        self.try_values(phrase.arguments if phrase else ())

    def try_values(self, values: Iterable[ex.Expr]) -> None:
        """Works out whatever can fail in what only players are told. It is charged no work."""
        risky = [value for value in values if _may_fail(value)]
        if risky:
            work = self.out.variable("s->work", "int64_t")
            for argument in risky:
                self.out.keep(
                    self.items(argument).length if argument.type.is_list else self.value(argument)
                )
            self.out.line(f"s->work = {work};")

    def items(self, node: ex.Expr, buffer: Buffer | None = None) -> Items:
        if isinstance(node, ex.Contents) and node.ordered:
            return self._settled(node)
        return super().items(node, buffer)

    @contextmanager
    def all_items(self, node: ex.Fold, may_stop: bool = False) -> Iterator[tuple[Self, str]]:
        inside = (*ex.walk(node.condition), *ex.walk(node.body))
        if isinstance(node.source, ex.Contents) and any(map(_may_settle, inside)):
            self._settled(node.source)  # Or its pieces could change places under the loop.
        with super().all_items(node, may_stop) as found:
            yield found

    def _settled(self, node: ex.Contents) -> Items:
        zone = self.out.keep(f"within({self.value(node.zone)}, ZONES)")
        if node.table in self.unit.shuffled_kinds:
            self.out.line(f"if (UNLIKELY(pending[{zone}].left)) settle(s, {zone}, 0);")
        return Items(f"(s->table.cells + ZONE_START[{zone}])", f"s->table.sizes[{zone}]")

    def _length(self, node: ex.Length) -> str:
        if isinstance(node.items, ex.Contents):
            return super().items(node.items).length
        return super()._length(node)

    def _top(self, node: ex.Top) -> str:
        return self.out.variable(f"settled_top(s, {self.value(node.zone)})")

    def _compare(self, node: ex.Compare) -> str:
        return self.condition(node, False) if _has_distance(node) else super()._compare(node)

    def _logic(self, node: ex.Logic) -> str:
        return self.condition(node, False)

    def _need(self, node: ex.Need) -> str:
        match node.value:
            case ex.Top(zone):
                number = self.out.keep(f"within({self.value(zone)}, ZONES)")
                self.never_zero(f"s->table.sizes[{number}]")
                value = self.out.variable(f"settled_top(s, {number})")
            case ex.Item(items, position):
                start, length = self.items(items)
                at = self.never_zero(self.value(position))
                self.never_zero(f"(uint32_t){length} + 1 - (uint32_t){at}")
                value = self.out.variable(f"item_at({start}, {length}, {at})")
            case ex.Lookup(_, index):
                name, size = self.unit.array(node.value.array)
                value = self.out.variable(f"{name}[within({self._map_index(index)}, {size})]")
            case _:
                return super()._need(node)
        self.out.require(f"{value} != NONE")
        return value

    def _map_index(self, node: ex.Expr) -> str:
        """Reports how near each key that is a number came to one that the map lacks."""
        match node:
            case ex.Position(item, ex.Const(tuple() as keys)) if item.type == NUMBER:
                key = self.kept(item)
                for missing in _missing_keys(keys):
                    self.never_zero(f"(uint32_t){key} - (uint32_t){number(missing)}")
                return f"position_of({key}, {', '.join(self.items(node.items))})"
            case ex.Address():
                return self.address_of(node, map(self._map_index, node.terms))
        return self.value(node)

    def _divisor(self, node: ex.Expr) -> str:
        value = self.value(node)
        return value if isinstance(node, ex.Const) else self.never_zero(value)

    def _is_better_unbranched(self, node: ex.Fold) -> bool:
        return node.op == "sum" and super()._is_better_unbranched(node)

    def _fold(self, node: ex.Fold) -> str:
        """An `all` stops at the first item that fails, so getting to a later one is progress."""
        if node.op != "all":
            return super()._fold(node)
        result, passed = self.out.variable("1"), self.out.variable("0")
        with self.kept_items(node, may_stop=True) as (inner, _):
            self.out.line(f"if (!{inner.value(node.body)}) {{ {result} = 0; break; }}")
            self.out.line(f"{passed}++;")
        self.probe(passed, Test.NOTHING)
        return result


def claims_function(unit: TranslationUnit, sites: Sites) -> list[str]:
    """C for `test_claims`, which probes each claim under `possible` at the end of a game."""
    lines = ["static void test_claims(State *s) {"]
    for claim in unit.program.possible:
        fits = "1" if claim.ending is None else f"s->outcome.ending == {claim.ending}"
        lines += [
            "  s->work = WORK_BETWEEN_ANSWERS;",
            f"  {{ int holds = {fits} && {unit.function(claim.routine, True)}(s, 0);",
            f"    PROBE({sites.add_claim(claim.place)}, holds); }}",
        ]
    return [*lines, "}"]


def _missing_keys(keys: Sequence[int]) -> list[int]:
    """The numbers just past each end, and the first of each of the lowest gaps."""
    after = sorted({key + 1 for key in keys} - set(keys))
    found = [min(keys) - 1, *after[:-1][:_MOST_GAPS], after[-1]] if keys else []
    return [key for key in found if abs(key) < 2**31]


def _has_distance(node: ex.Compare) -> bool:
    is_membership = isinstance(node.left, ex.Position) and node.right == ex.Const(0)
    return node.left.type == node.right.type == NUMBER and not is_membership


def _may_settle(node: ex.Expr) -> bool:
    return isinstance(node, ex.Top | ex.Call) or (isinstance(node, ex.Contents) and node.ordered)


def _may_fail(node: ex.Expr) -> bool:
    return any(
        isinstance(part, ex.Need | ex.Call)
        or (isinstance(part, ex.Arithmetic) and part.op in ("//", "%"))
        for part in ex.walk(node)
    )
