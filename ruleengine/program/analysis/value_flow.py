"""Where a value comes from: use-definition chains through locals, calls and variables."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator
from functools import cached_property
from typing import NamedTuple

from ruleengine.program.analysis.call_graph import CallGraph
from ruleengine.program.analysis.control_flow import ENTRY, ControlFlow
from ruleengine.program.analysis.effects import Effects
from ruleengine.program.ir import expressions as ex
from ruleengine.program.ir import instructions as ins
from ruleengine.program.ir.model import Program


class Use(NamedTuple):
    """An expression, in the instruction at position `at` of a routine."""

    routine: int
    at: int
    node: ex.Expr

    def __hash__(self) -> int:
        """Shallow, since hashing a whole tree at each of its nodes would be quadratic."""
        node = self.node
        return hash((self.routine, self.at, type(node), getattr(node, "slot", 0)))

    def part(self, node: ex.Expr) -> Use:
        return Use(self.routine, self.at, node)


def unwrapped(node: ex.Expr) -> ex.Expr:
    """The expression without its checks for `none`."""
    while type(node) is ex.Need:
        node = node.value
    return node


def is_same(first: ex.Expr, second: ex.Expr) -> bool:
    """Whether two expressions are equal, whatever types a name or a constant was given."""
    match first, second:
        case (ex.Local(a), ex.Local(b)) | (ex.Const(a), ex.Const(b)):
            return a == b
    return first == second


def filtered(node: ex.Expr) -> ex.Expr | None:
    """If the expression keeps some items of a list, in order and by what they are: that list.

    `distinct`, `-` and `choose_some` do it by position, but care only where an item first occurs.
    """
    match node:
        case ex.Fold("list") if ex.is_local(unwrapped(node.body), node.slot):
            return node.source
        case ex.Fold(
            "list", ex.Range(ex.Const(1), ex.Length(whole)), slot, test, ex.Item() as item
        ):
            if item.items == whole and ex.is_local(item.position, slot) and _finds_an_item(test):
                return whole
    return None


def _finds_an_item(test: ex.Expr | None) -> bool:
    match test:
        case ex.Logic("or", left):
            return _finds_an_item(left)
        case ex.Compare("==" | "!=", left, right):
            return isinstance(left, ex.Position) or isinstance(right, ex.Position)
    return test is None


def move_made(program: Program, step: ins.Instruction) -> ins.Move | None:
    """The move that a step makes, directly or by way of its triggers."""
    if type(step) is ins.Invoke and program.routines[step.routine].kind == "move_event":
        piece, _, zone, *_ = step.arguments
        return ins.Move(step.origin, piece, zone)
    return step if type(step) is ins.Move else None


class ValueFlow:
    """One program's call graph, effects and control-flow graphs, for its analyses to share."""

    def __init__(self, program: Program) -> None:
        self.program, self.calls = program, CallGraph(program)
        self.effects = Effects(program, self.calls)
        self._graphs: dict[int, ControlFlow] = {}
        self._binders: dict[int, dict[int, ex.Expr]] = {}

    def graph(self, routine: int) -> ControlFlow:
        if routine not in self._graphs:
            self._graphs[routine] = ControlFlow(self.program.routines[routine])
        return self._graphs[routine]

    @cached_property
    def questions(self) -> list[tuple[int, int, ins.Ask]]:
        """Every `Ask`, with its routine and position."""
        return [
            (number, at, step)
            for number, routine in enumerate(self.program.routines)
            for at, step in enumerate(routine.code)
            if type(step) is ins.Ask
        ]

    def stores(self, variable: int) -> list[tuple[int, int, ins.Store]]:
        """Each store into the variable, with its routine and position."""
        return self._stores.get(variable, [])

    def results(self, routine: int) -> list[Use]:
        """What the routine may return."""
        steps = enumerate(self.program.routines[routine].code)
        return [
            Use(routine, at, s.value) for at, s in steps if isinstance(s, ins.Return) and s.value
        ]

    def arguments(self, routine: int, slot: int) -> list[Use]:
        """What any caller passes for the parameter."""
        sites = self.calls.callers(routine)
        return [Use(site.routine, site.at, site.call.arguments[slot]) for site in sites]

    def binder(self, routine: int, slot: int) -> ex.Expr | None:
        """For a local that an expression binds: the `Let`'s value, or the `Fold`'s source."""
        if routine not in self._binders:
            self._binders[routine] = {
                part.slot: part.value if isinstance(part, ex.Let) else part.source
                for step in self.program.routines[routine].code
                for part in step.expressions
                if type(part) is ex.Let or type(part) is ex.Fold or type(part) is ex.Search
            }
        return self._binders[routine].get(slot)

    def assigned(self, routine: int, writer: int, slot: int) -> list[Use]:
        """What one definition puts in a local: these values, or an item of these lists."""
        if writer == ENTRY:
            return self.arguments(routine, slot)
        found: list[ex.Expr] = []
        match step := self.program.routines[routine].code[writer]:
            case ins.Invoke():
                return self.results(step.routine)
            case ins.SetLocal():
                found = [step.value]
            case ins.Next() if slot == step.slot:
                found = [ex.Local(step.items, self.program.routines[routine].locals[step.items])]
            case ins.Roll():
                found = [step.outcomes]
            case ins.Fork():
                found = [step.players]
            case ins.Ask():
                found = [f.source for b in step.branches for f in b.fields if f.slot == slot]
        return [Use(routine, writer, node) for node in found]

    def inputs(self, use: Use) -> Iterator[Use]:
        """The expressions whose value, or whose items, this one hands on unchanged.

        There are none for an expression that makes its own value, such as a constant or a sum.
        """
        routine, at, node = use
        match node:
            case ex.Local() if self.graph(routine).writers(node.slot):
                graph = self.graph(routine)
                step = graph.code[at]
                is_field = isinstance(step, ins.Ask) and at in graph.writers(node.slot)
                for writer in [at] if is_field else graph.reaching(at, node.slot):
                    yield from self.assigned(routine, writer, node.slot)
            case ex.Local():
                if bound := self.binder(routine, node.slot):
                    yield use.part(bound)
            case ex.Load():
                yield from (Use(r, n, store.value) for r, n, store in self.stores(node.variable))
            case ex.Call():
                yield from self.results(node.routine)
            case ex.Fold("sort" | "least" | "most", part) | ex.Item(part):
                yield use.part(part)
            case ex.Fold("list" | "flat" | "first") | ex.Let():
                yield use.part(node.body)
            case ex.Either():
                yield from (use.part(node.then), use.part(node.otherwise))
            case ex.Need() | ex.Concat() | ex.MakeList() | ex.Pickup():
                yield from map(use.part, ex.operands(node))

    @cached_property
    def _stores(self) -> dict[int, list[tuple[int, int, ins.Store]]]:
        found = defaultdict(list)
        for number, routine in enumerate(self.program.routines):
            for at, step in enumerate(routine.code):
                if type(step) is ins.Store:
                    found[step.variable].append((number, at, step))
        return found
