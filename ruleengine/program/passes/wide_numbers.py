"""Finds the choices of a number whose range may be too wide to list, and sets `Branch.wide`."""

from __future__ import annotations

from collections.abc import Iterator
from functools import cached_property
from itertools import islice

from msgspec.structs import replace

from ruleengine.i18n import problem
from ruleengine.program import limits
from ruleengine.program.analysis.number_tests import Irregular, NumberTest
from ruleengine.program.analysis.range_widths import RangeWidths
from ruleengine.program.analysis.value_flow import ValueFlow, unwrapped
from ruleengine.program.ir import expressions as ex
from ruleengine.program.ir import instructions as ins
from ruleengine.program.ir.model import Program
from ruleengine.program.ir.values import NONE, NUMBER
from ruleengine.program.ir.visitor import Transformer

_LARGE = 1000
"""A game that writes no number this large, and reaches none early on, has only ordinary ranges."""
_MOST_LANDMARKS = 4
_DEEPEST_CALL = 8


def mark_wide_numbers(program: Program) -> Program:
    steps = (step for routine in program.routines for step in routine.code)
    if not any(type(step) is ins.Ask and step.find(ex.Range) for step in steps):
        return program
    return _Marker(program).run()


class _Marker(Transformer):
    def __init__(self, program: Program) -> None:
        super().__init__(program)
        self._flow = ValueFlow(program)
        self._widths = RangeWidths(self._flow)

    def is_affected(self, step: ins.Instruction) -> bool:
        has_range = type(step) is ins.Ask and bool(step.find(ex.Range))
        return has_range and self._widths.largest_number**2 >= _LARGE * 10

    def visit_ask(self, step: ins.Ask) -> ins.Ask:
        return replace(step, branches=tuple(self._marked(step, b) for b in step.branches))

    def _marked(self, step: ins.Ask, branch: ins.Branch) -> ins.Branch:
        widths: dict[int, float] = {}
        for index, field in enumerate(branch.fields):
            if (span := _range_in(field.source)) is None:
                continue
            asked = self.routine_number, branch, index, span
            declared = field.bounds[1] - field.bounds[0] + 1 if field.bounds else 0
            if declared > limits.LIST_LENGTH:
                widths[index] = declared
            elif self._widths.most(*asked) >= _LARGE:
                early = self._widths.early(*asked)
                if max(early, self._widths.largest_number) >= _LARGE:
                    widths[index] = early
        if not widths:
            return branch
        index = max(reversed(widths), key=widths.__getitem__)
        evident = [each for each, width in widths.items() if width > limits.LIST_LENGTH]
        try:
            if step.look or len(evident) > 1:
                raise Irregular
            return replace(branch, wide=self._wide(step, branch, index, bool(evident)))
        except Irregular:
            fields = (_refused(f) if n in widths else f for n, f in enumerate(branch.fields))
            return replace(branch, fields=tuple(fields))

    def _wide(self, step: ins.Ask, branch: ins.Branch, index: int, is_evident: bool) -> ins.Wide:
        field, tests = branch.fields[index], list[ex.Expr]()
        number, source = ex.Local(field.slot, NUMBER), field.source
        for later in branch.fields[index + 1 :]:
            if any(ex.is_local(part, field.slot) for part in ex.walk(later.source)):
                raise Irregular
        while isinstance(source, ex.Fold):
            if source.condition is not None:
                tests.insert(0, self._opened(source.condition, {source.slot: number}, field.slot))
            source = source.source
        assert isinstance(source, ex.Range)
        if branch.where is not None:
            tests.append(self._opened(branch.where, {}, field.slot))
        test = None
        for each in tests:
            test = each if test is None else ex.Logic("and", test, each)
        parts = NumberTest(test, field.slot)
        return ins.Wide(
            index,
            source.low,
            source.high,
            test,
            tuple(parts.turns),
            tuple(parts.points),
            parts.step,
            parts.offset,
            tuple(self._landmarks(step, number, source)),
            is_evident,
        )

    def _opened(self, node: ex.Expr, names: dict[int, ex.Expr], slot: int) -> ex.Expr:
        return _Opener(self, names, slot).visit(node)

    def _landmarks(self, step: ins.Ask, number: ex.Local, span: ex.Range) -> Iterator[ex.Expr]:
        """Open amounts with their halves and doubles, each player's limit, and thresholds."""
        place, half = span.place, ex.Const(limits.LARGEST_NUMBER // 2)
        told = step.prompt.arguments if step.prompt else ()
        amounts = [value for value in told if value.type == NUMBER and ex.is_skippable(value)]
        for amount in islice(dict.fromkeys([*amounts, *self._totals]), _MOST_LANDMARKS):
            yield from (ex.Arithmetic("//", amount, ex.Const(2), place), amount)
            doubled = ex.Arithmetic(
                "max", ex.Arithmetic("min", amount, half, place), ex.ZERO, place
            )
            yield ex.Arithmetic("*", doubled, ex.Const(2), place)
        limiting = (part.variable for part in ex.walk(span.high) if isinstance(part, ex.Load))
        slots = (
            ex.Load(variable, ex.Const(slot), NUMBER)
            for variable in dict.fromkeys(limiting)
            if self._is_open_number(variable) and not self.program.variables[variable].is_on_pieces
            for slot in self.program.variables[variable].slots
        )
        yield from islice(slots, _MOST_LANDMARKS)
        thresholds = (
            ex.Const(other.value + nudge)
            for each in self.routine.code
            for test in each.find(ex.Compare)
            for own, other in ((test.left, test.right), (test.right, test.left))
            if ex.is_local(unwrapped(own), number.slot) and isinstance(other, ex.Const)
            if isinstance(other.value, int) and abs(other.value) < limits.LARGEST_NUMBER
            for nudge in (0, 1)
        )
        yield from islice(dict.fromkeys(thresholds), _MOST_LANDMARKS)

    def _is_open_number(self, variable: int) -> bool:
        family = self.program.variables[variable]
        is_open = bool(family.name) and family.shown and family.seen_by == "everyone"
        return is_open and family.type == NUMBER

    @cached_property
    def _totals(self) -> list[ex.Expr]:
        """The shared variables that hold amounts, such as a pot, and do not only count."""

        def only_counts(value: ex.Expr) -> bool:
            if isinstance(value, ex.Arithmetic) and value.op in ("+", "-"):
                return value.right == ex.Const(1)
            return isinstance(value, ex.Const) and value.value in (0, 1)

        return [
            ex.Load(variable, ex.Const(family.base), NUMBER)
            for variable, family in enumerate(self.program.variables)
            if self._is_open_number(variable) and not family.axes
            if not all(only_counts(store.value) for _, _, store in self._flow.stores(variable))
        ]


class _Opener(Transformer):
    """Writes out each `Let` and each call that the number in `slot` goes into.

    `names` are locals to replace.
    """

    def __init__(self, host: Transformer, names: dict[int, ex.Expr], slot: int) -> None:
        super().__init__(host.program)
        self._host, self._names, self._slot = host, names, slot
        self._callees: list[ins.Routine] = []

    def visit_local(self, node: ex.Local) -> ex.Expr:
        return self._names.get(node.slot, node)

    def visit_let(self, node: ex.Let) -> ex.Expr:
        self._names[node.slot] = self.visit(node.value)
        return self.visit(node.body)

    def visit_fold(self, node: ex.Fold | ex.Search) -> ex.Expr:
        if not self._callees:
            return self.generic_visit(node)
        item = self._names[node.slot] = self._host.fresh_local(self._callees[-1].locals[node.slot])
        return replace(self.generic_visit(node), slot=item.slot)

    visit_search = visit_fold

    def visit_call(self, node: ex.Call) -> ex.Expr:
        node, callee = self.generic_visit(node), self.program.routines[node.routine]
        if not any(ex.reads(argument, self._slot) for argument in node.arguments):
            return node
        if callee.formula is None or len(self._callees) > _DEEPEST_CALL:
            raise Irregular
        outer, self._names = self._names, dict(enumerate(node.arguments))
        self._callees.append(callee)
        opened = self.visit(callee.formula)
        self._callees.pop()
        self._names = outer
        return opened


def _range_in(source: ex.Expr) -> ex.Range | None:
    """The range that the source is, or only filters."""
    while isinstance(source, ex.Fold) and source.op == "list":
        if not ex.is_local(source.body, source.slot):
            return None
        source = source.source
    return source if isinstance(source, ex.Range) else None


def _refused(field: ins.Field) -> ins.Field:
    """The field with a fault of its own for a range that is too long, which says what to change."""
    message = problem(
        "irregular-wide-choice",
        "`{name}` has more than {limit:,} numbers to choose from. That works for one number in an "
        "answer, with no `look`, if no later choice depends on it, and if `where` only compares it "
        "or asks for a multiple, as in `{name} % 100 == 0`. Ask for the rest in a second question",
        name=field.name,
        limit=limits.LIST_LENGTH,
    )

    def checked(source: ex.Expr) -> ex.Expr:
        if isinstance(source, ex.Fold):
            return replace(source, source=checked(source.source))
        assert isinstance(source, ex.Range)
        width = ex.Arithmetic("-", source.high, source.low, source.place)
        fits = ex.Compare("<", width, ex.Const(limits.LIST_LENGTH))
        high = ex.Either(fits, source.high, ex.Const(NONE, NUMBER.maybe))
        return replace(source, high=ex.Need(high, message, source.place))

    return replace(field, source=checked(field.source))
