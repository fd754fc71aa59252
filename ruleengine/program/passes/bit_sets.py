"""Marks the loops over rows whose tests C can work out as bit sets, such as `c.side == p`."""

from __future__ import annotations

from itertools import pairwise

from msgspec.structs import replace

from ruleengine.program.analysis.bit_tests import MOST_ROWS, BitTests
from ruleengine.program.ir import expressions as ex
from ruleengine.program.ir import instructions as ins
from ruleengine.program.ir.model import Program
from ruleengine.program.passes.scoped import ScopedTransformer, free_locals, mapped

_FEWEST_TESTS = 9
"""Rows times tests. Fewer are quicker one by one."""
_TESTS = (ex.Logic, ex.Not, ex.Compare)
_PUBLIC = (ex.Local, ex.Const, ex.Address, ex.Lookup, ex.Item, ex.Need, ex.Arithmetic)


def mark_bit_tests(program: Program) -> Program:
    return _Marker(program).run()


class _Marker(ScopedTransformer):
    def visit_compare(self, node: ex.Compare) -> ex.Expr:
        """A loop that asks whether a row is in a named list of rows tests one bit."""
        match node := self.generic_visit(node):
            case ex.Compare(">" | "==", ex.Position(_, ex.Local() as rows) as test, ex.Const(0)):
                if rows.slot in self._growing_lists():
                    return replace(node, left=replace(test, by_bits=True))
        return node

    def _growing_lists(self) -> set[int]:
        """Those that a routine adds rows to. It must be pure, or it could stop and be resumed."""
        routine, found = self.routine, set()
        for step in routine.code if routine.is_pure else ():
            match step:
                case ins.SetLocal(_, slot, ex.Concat(left)) if ex.is_local(left, slot):
                    span = self.spans.of_type(routine.locals[slot])
                    is_row = routine.locals[slot].base == "row" and not span.optional
                    if is_row and span.high < MOST_ROWS and slot >= routine.parameters:
                        found.add(slot)
        return found

    def visit_fold(self, node: ex.Fold) -> ex.Expr:
        node = self.generic_visit(node)
        if not self._is_a_set(node.source):
            return node
        tests, body = ex.conjuncts(node.condition), node.body
        if node.op == "any" and body != ex.TRUE:
            tests, body = tests + ex.conjuncts(body), ex.TRUE
        each, bit_tests = self.spans.inside(node, self.scope)[0], BitTests(self.program, node.slot)
        front: list[ex.Expr] = []
        rest: list[ex.Expr] = []
        for at, test in enumerate(tests):
            if not self.spans.of(test, each).is_safe:
                rest += tests[at:]
                break
            # A test that jumps the queue also spares the work of those that it passes.
            (front if bit_tests.accepts(test) else rest).append(test)
        if len(front) * self.span(node.source).longest < _FEWEST_TESTS:
            return node
        return replace(
            node, condition=ex.conjunction(front + rest), body=body, bit_tests=len(front)
        )

    def visit_search(self, node: ex.Search) -> ex.Expr:
        node, test = self.generic_visit(node), node.condition
        links = node.links
        is_fixed = isinstance(links, ex.Lookup) and ex.is_local(links.index, node.slot)
        is_small = node.starts.type.base == "row" and node.size <= MOST_ROWS
        if node.op not in ("group", "groups", "joined") or not is_fixed or not is_small:
            return node
        each = self.spans.binding(node.slot, node.source, self.scope)
        if test is not None and not self.spans.of(test, each).is_safe:
            return node
        names: list[tuple[int, ex.Expr]] = []

        def named(part: ex.Expr) -> ex.Expr:
            """In `x.stone == c.stone`, the second is the same for every row."""
            if type(part) in _TESTS:
                return mapped(part, named)
            if not part.CHILDREN or node.slot in free_locals(part):
                return part
            is_public = all(
                self.program.variables[inner.variable].seen_by == "everyone"
                if isinstance(inner, ex.Load)
                else type(inner) in _PUBLIC
                for inner in ex.walk(part)
            )
            if not is_public or not self.span(part).is_safe:
                return part
            names.append(((local := self.fresh_local(part.type)).slot, part))
            return local

        test = test and named(test)
        if test is not None and not BitTests(self.program, node.slot).accepts(test):
            return node
        found: ex.Expr = replace(node, condition=test, by_bits=True)
        for slot, value in names:
            found = ex.Let(slot, value, found)
        return found

    def _is_a_set(self, source: ex.Expr) -> bool:
        """Whether it is one of some constant lists of rows, each in the order of their table."""
        if not isinstance(source, ex.Const | ex.Lookup) or source.type.base != "row":
            return False
        span = self.span(source)
        if span.optional or span.high >= MOST_ROWS:
            return False
        lists = {source.value} if type(source) is ex.Const else {*self.program.arrays[source.array]}
        return all(type(row) is tuple and all(a < b for a, b in pairwise(row)) for row in lists)
