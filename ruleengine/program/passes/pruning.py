"""Drops from a loop over a constant list the items that cannot pass its test.

In `t in cells if goes(s, t)`, most cells are ruled out by where `s` is and by what stands there,
whatever else is on the board. So the loop takes its list from a table with those as the keys.
An item for which the test may fault is never dropped.
"""

from __future__ import annotations

from collections import Counter
from contextlib import suppress
from itertools import product
from math import prod
from typing import NamedTuple

from msgspec.structs import replace

from ruleengine.program.analysis.bit_tests import BitTests, value_count
from ruleengine.program.analysis.cases import Bound, Frame, OutOfFuel, Sweep
from ruleengine.program.analysis.spans import Span
from ruleengine.program.ir import expressions as ex
from ruleengine.program.ir.model import Program
from ruleengine.program.ir.shorthands import contains, is_filled
from ruleengine.program.passes.scoped import ScopedTransformer, free_locals, table_index

_FEWEST_ITEMS = 6
_MOST_POINTS = 100_000
_MOST_FIELD_VALUES = 16
_FUEL = 900_000
_LONGEST_INNER_LOOP = 12
_DEEPEST_CALL = 4
_WORTHWHILE = 0.8
"""A table, and each key of it, must leave at most this share of the items."""


class _Key(NamedTuple):
    slot: int
    variable: int | None
    """It is the local itself, or else the local's value of this variable."""


def prune_loops(program: Program) -> Program:
    return _Pruner(program).run()


class _Pruner(ScopedTransformer):
    _fuel = _FUEL

    def visit_fold(self, node: ex.Fold) -> ex.Expr:
        node = self.generic_visit(node)
        match node.source:
            case ex.Const(tuple() as items) if len(set(items)) == len(items) >= _FEWEST_ITEMS:
                with suppress(OutOfFuel):
                    return self._pruned(node, items) if node.source.type.base == "row" else node
        return node

    def _pruned(self, node: ex.Fold, items: tuple[int, ...]) -> ex.Fold:
        if (test := self._test(node)) is None:
            return node
        keys = self._keys(node, test, len(items))
        sweep = Sweep(
            self.spans,
            [*(span.values for _, span in keys.values()), items],
            self._fuel // 3,
            _LONGEST_INNER_LOOP,
        )
        axes = {**dict(zip(keys, sweep.axes, strict=False)), _Key(node.slot, None): sweep.axes[-1]}
        given = {
            key.slot: Bound(
                axis,
                {v: axes[_Key(slot, v)] for slot, v in axes if slot == key.slot and v is not None},
            )
            for key, axis in axes.items()
            if key.variable is None
        }
        try:
            kept = sweep.truth(test, Frame(self.scope, given), sweep.everywhere)[0] | sweep.doubtful
        finally:
            self._fuel -= self._fuel // 3 - sweep.fuel
        if kept.bit_count() > _WORTHWHILE * sweep.size:
            return node
        strides = dict(zip(keys, sweep.strides, strict=False))
        for key in reversed([*keys]):
            if (
                kept.bit_count()
                > _WORTHWHILE * (wider := _ignoring(kept, axes[key], strides[key])).bit_count()
            ):
                kept = wider
                del keys[key]
        bits, size = bin(kept)[:1:-1].ljust(sweep.size, "0"), len(items)
        starts = product(
            *(range(0, span.size * strides[k], strides[k]) for k, (_, span) in keys.items())
        )
        patterns = [bits[start : start + size] for start in map(sum, starts)]
        lists = {
            p: tuple(item for item, bit in zip(items, p, strict=True) if bit == "1")
            for p in {*patterns}
        }
        if not keys:
            return replace(node, source=ex.Const(lists[patterns[0]], node.source.type))
        array = self.constant_array(tuple(map(lists.__getitem__, patterns)))
        table = ex.Lookup(array, table_index([*keys.values()]), node.source.type)
        if [*keys][-1].slot != node.slot:
            return replace(node, source=table)
        item = ex.Local(node.slot, node.source.type.item)
        is_listed = contains(table, item)
        return replace(node, condition=ex.conjunction([is_listed, *ex.conjuncts(node.condition)]))

    def _test(self, node: ex.Fold) -> ex.Expr | None:
        """What an item must pass to matter, but for the first tests, which bit sets do better."""
        tests = ex.conjuncts(node.condition)
        if node.op in ("any", "all"):
            tests += ex.conjuncts(node.body) if node.op == "any" else [ex.Not(node.body)]
        elif node.op == "flat":
            tests.append(is_filled(node.body))
        bit_tests, each = BitTests(self.program, node.slot), self.spans.inside(node, self.scope)[0]
        while tests and bit_tests.accepts(tests[0]) and self.spans.of(tests[0], each).is_safe:
            del tests[0]
        return ex.conjunction(tests)

    def _keys(self, node: ex.Fold, test: ex.Expr, points: int) -> dict[_Key, tuple[ex.Expr, Span]]:
        """The likeliest that fit. At most one is a field of the item itself, and it is last."""
        locals_, uses = free_locals(test), Counter[_Key]()
        self._count_uses(test, {slot: slot for slot in locals_}, uses, 0)
        keys: dict[_Key, tuple[ex.Expr, Span]] = {}
        own: dict[_Key, tuple[ex.Expr, Span]] = {}
        for key in sorted(uses, key=lambda key: (key.variable is not None, -uses[key])):
            local, is_item = locals_[key.slot], key.slot == node.slot
            if key.variable is None and not is_item:
                value: ex.Expr = local
                span = self.spans.of_type(self.type_of(local))
                span = span._replace(optional=self.span(local).optional)
            elif key.variable is None or (own if is_item else (key.slot, None) not in keys):
                continue
            else:
                family = self.program.variables[key.variable]
                value = ex.Load(key.variable, family.address([local]), family.type)
                span = self.spans.of_type(family.type)
                is_there = not self.span(node.source if is_item else local).optional
                if not is_there or span.size > _MOST_FIELD_VALUES:
                    continue
            if points * span.size * prod(s.size for _, s in (keys | own).values()) <= _MOST_POINTS:
                (own if is_item else keys)[key] = value, span
        return keys | own

    def _count_uses(
        self, node: ex.Expr, outer: dict[int, int], uses: Counter[_Key], depth: int
    ) -> None:
        """Counts the look-ups by each local, and the reads of its fields, also inside calls."""

        def origin(part: ex.Expr) -> int | None:
            part = part.value if isinstance(part, ex.Need) else part
            if not isinstance(part, ex.Local):
                return None
            return origin(named[part.slot]) if part.slot in named else outer.get(part.slot)

        parts = ex.walk(node)
        named = {p.slot: p.value for p in parts if type(p) is ex.Let and p.slot not in outer}
        for part in parts:
            match part:
                case ex.Lookup(_, index):
                    terms = index.terms if isinstance(index, ex.Address) else (index,)
                    uses.update(_Key(s, None) for s in map(origin, terms) if s is not None)
                case ex.Load(variable, ex.Address(terms=(row,))):
                    if (slot := origin(row)) is not None and value_count(self.program, variable):
                        uses[_Key(slot, variable)] += 1
                case ex.Call(routine, arguments) if depth < _DEEPEST_CALL:
                    given = {n: s for n, s in enumerate(map(origin, arguments)) if s is not None}
                    if given and (formula := self.program.routines[routine].formula):
                        self._count_uses(formula, given, uses, depth + 1)


def _ignoring(points: int, axis: dict[int, int], stride: int) -> int:
    """The points, with all that differ from one of them only on that axis."""
    first = 0
    for n, among in enumerate(axis.values()):
        first |= (points & among) >> n * stride
    return sum(first << n * stride for n in range(len(axis)))
