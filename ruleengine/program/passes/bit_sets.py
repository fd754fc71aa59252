"""Marks the loops over rows whose tests C can work out as bit sets, such as `c.side == p`."""

from __future__ import annotations

from collections.abc import Set

from msgspec.structs import replace

from ruleengine.program.analysis.bit_tests import (
    MOST_ROWS,
    BitTests,
    lists_of,
    variables_in_bit_tests,
)
from ruleengine.program.ir import expressions as ex
from ruleengine.program.ir import instructions as ins
from ruleengine.program.ir.model import Program
from ruleengine.program.ir.shorthands import any_holds
from ruleengine.program.ir.visitor import mapped
from ruleengine.program.passes.scoped import ScopedTransformer, free_locals

_FEWEST_TESTS = 10
"""Rows times tests. Fewer are quicker one by one."""
_FEWEST_TESTS_OF_KEPT = 4
_MOST_SPELT_OUT = 4
_TESTS = (ex.Logic, ex.Not, ex.Compare)
_PUBLIC = (ex.Local, ex.Const, ex.Address, ex.Lookup, ex.Item, ex.Need, ex.Arithmetic)


def mark_bit_tests(program: Program) -> Program:
    """Then also the short loops, if they test only variables that have bit boards anyway."""
    program = _Marker(program).run()
    kept = variables_in_bit_tests(step for routine in program.routines for step in routine.code)
    return _Marker(program, kept).run() if kept else program


class _Marker(ScopedTransformer):
    def __init__(self, program: Program, kept: Set[int] = frozenset()) -> None:
        super().__init__(program)
        self._kept = kept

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
        match node := self.generic_visit(node):
            case ex.Fold("any" | "count", ex.Either(test, rows, ex.Const(())), work=None):
                # From a place that may be none. Each way is then a loop of its own.
                if (marked := self._marked(replace(node, source=rows))).bit_tests:
                    nothing = ex.FALSE if node.op == "any" else ex.Const(0)
                    return ex.Either(test, marked, nothing)
        return self._marked(node)

    def _marked(self, node: ex.Fold) -> ex.Fold:
        if node.bit_tests or not self._is_a_set(node.source):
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
            if bit_tests.accepts(spelt_out := _spelt_out(test)):
                front.append(spelt_out)
            else:
                rest.append(test)
        read = {p.variable for test in front for p in ex.walk(test) if isinstance(p, ex.Load)}
        fewest = _FEWEST_TESTS_OF_KEPT if read and read <= self._kept else _FEWEST_TESTS
        if len(front) * self.span(node.source).longest < fewest:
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
        """Whether it is one of some constant lists of rows, none of which has a row twice."""
        if not isinstance(source, ex.Const | ex.Lookup) or source.type.base != "row":
            return False
        span = self.span(source)
        if span.optional or span.high >= MOST_ROWS:
            return False
        lists = lists_of(self.program, source)
        return all(type(rows) is tuple and len(set(rows)) == len(rows) for rows in lists)


def _spelt_out(test: ex.Expr) -> ex.Expr:
    """`x.man in [rook, queen]` as `x.man == rook or x.man == queen`."""
    match test:
        case ex.Logic() | ex.Not():
            return mapped(test, _spelt_out)
        case ex.Compare(
            ">" | "==" as op,
            ex.Position(ex.Load() as field, ex.Const(tuple() as values, type_)),
            ex.Const(0),
        ) if 0 < len(values) <= _MOST_SPELT_OUT:
            either = any_holds(*(ex.Compare("==", field, ex.Const(v, type_.item)) for v in values))
            return either if op == ">" else ex.Not(either)
    return test
