"""Gives a meaning to a `modify` that needs the very value that it is changing.

A value is worked out in full whenever that ends. If it would go round in a circle, each modifier
reads that column, variable or function as the modifiers before it have left it, for every piece.

The routines on such a cycle of calls get three copies. The probe follows the full reading, and
says whether it comes back to a call that it is already inside. The full copy is the routine as
written. The layered copy is told how many modifiers to apply, and passes on fewer.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence

from msgspec.structs import replace

from ruleengine.program.analysis.call_graph import CallGraph
from ruleengine.program.ir import expressions as ex
from ruleengine.program.ir import instructions as ins
from ruleengine.program.ir.assembler import Assembler
from ruleengine.program.ir.model import Program
from ruleengine.program.ir.origins import MODIFIER, Origin
from ruleengine.program.ir.shorthands import any_holds, contains
from ruleengine.program.ir.values import BOOL, NONE, NUMBER, Type
from ruleengine.program.ir.visitor import N, Transformer
from ruleengine.program.limits import LIST_LENGTH
from ruleengine.program.passes.extra_parameters import renumbered

_PRIMES = 2039, 1_000_003
"""For the hash that stands for a call. Its sums stay within a whole number's range."""
_STOPS_AT: dict[str, Callable[[ex.Expr], ex.Expr]] = {
    "any": lambda body: body,
    "all": ex.Not,
    "first": lambda _: ex.TRUE,
}


def modifier_loop(routine: ins.Routine) -> int | None:
    """The position of the `Next` with which an event's routine takes each of its modifiers."""
    steps = enumerate(routine.code if routine.kind == "event" else ())
    loops = (at for at, step in steps if isinstance(step, ins.Next) and _takes(routine, step))
    return next(loops, None)


def _takes(routine: ins.Routine, step: ins.Next) -> bool:
    return routine.local_ref(step.slot).name == MODIFIER


def cut_self_reading(program: Program) -> Program:
    if not program.modifiers_recur:
        return program
    routines, calls, done = list(program.routines), CallGraph(program), set[int]()
    for number, routine in enumerate(program.routines):
        if number not in done and routine.is_pure and modifier_loop(routine) is not None:
            below = calls.closure(calls.callees(number))
            cycle = [n for n in below if number in calls.closure([n])]
            done.update(cycle)
            _Cycle(program, cycle, len(routines)).rewrite(routines)
    return replace(program, routines=tuple(routines))


class _Copier(Transformer):
    """Copies a routine with more parameters, and with each `Call` replaced."""

    def __init__(self, program: Program, call: Callable[[ex.Call], ex.Expr]) -> None:
        super().__init__(program)
        self._call = call
        self._slots: dict[int, int] = {}

    def copy(self, number: int, extra: Sequence[Type] = ()) -> ins.Routine:
        routine = self.program.routines[number]
        count, slots = routine.parameters, range(len(routine.locals))
        self._slots = {slot: slot + len(extra) for slot in slots[count:]}
        return replace(
            self.rewrite_routine(number),
            parameters=count + len(extra),
            locals=(*routine.locals[:count], *extra, *routine.locals[count:]),
            local_refs=routine.local_refs[:count],
        )

    def is_affected(self, step: ins.Instruction) -> bool:
        return True

    def visit_call(self, node: ex.Call) -> ex.Expr:
        return self._call(self.generic_visit(node))

    def generic_visit(self, node: N) -> N:
        return renumbered(super().generic_visit(node), self._slots)


class _Cycle:
    """Routines that can all call one another. Their copies are numbered from `start`."""

    def __init__(self, program: Program, members: list[int], start: int) -> None:
        self._program, self._members = program, members
        self._full, self._probes, self._layered = (
            {number: start + copy * len(members) + at for at, number in enumerate(members)}
            for copy in range(3)
        )
        self._originals = {copy: number for number, copy in self._full.items()}
        loops = ((n, modifier_loop(program.routines[n])) for n in members)
        self._loops = {number: at for number, at in loops if at is not None}
        self._events = list(dict.fromkeys(program.routines[n].name for n in self._loops))

    def rewrite(self, routines: list[ins.Routine]) -> None:
        routines += [self._full_copy(number) for number in self._members]
        routines += map(self._probe, self._members)
        routines += map(self._layered_copy, self._members)
        for number in self._loops:
            routines[number] = self._entry(number)

    def _entry(self, number: int) -> ins.Routine:
        routine = self._program.routines[number]
        given = _parameters(routine)

        def call(copies: dict[int, int], *extra: ex.Expr, type_: Type | None = None) -> ex.Call:
            returns = type_ or routine.returns or BOOL
            return ex.Call(copies[number], (*given, *extra), routine.place, returns)

        value = ex.Either(
            call(self._probes, ex.Const((), NUMBER.listed), type_=BOOL),
            call(self._layered, *[ex.Const(LIST_LENGTH)] * len(self._events)),
            call(self._full),
        )
        return replace(routine, code=(ins.Return(Origin(routine.place), value),))

    def _full_copy(self, number: int, extra: Sequence[Type] = ()) -> ins.Routine:
        def call(node: ex.Call) -> ex.Expr:
            return replace(node, routine=self._full.get(node.routine, node.routine))

        return _Copier(self._program, call).copy(number, extra)

    def _layered_copy(self, number: int) -> ins.Routine:
        """It takes a limit for each event on the cycle."""
        routine, loop = self._program.routines[number], self._loops.get(number)
        slots = range(routine.parameters, routine.parameters + len(self._events))
        limits = {name: ex.Local(n, NUMBER) for name, n in zip(self._events, slots, strict=True)}
        inside: dict[str, ex.Expr] = dict(limits)
        if loop is not None:
            step = routine.code[loop]
            assert isinstance(step, ins.Next)
            taken = ex.Local(step.cursor + len(limits), NUMBER)
            inside[routine.name] = ex.Arithmetic("-", taken, ex.Const(1), routine.place)

        def call(node: ex.Call) -> ex.Expr:
            if node.routine not in self._layered:
                return node
            passed = inside if loop is not None and copier.position > loop else limits
            arguments = (*node.arguments, *passed.values())
            return replace(node, routine=self._layered[node.routine], arguments=arguments)

        copier = _Copier(self._program, call)
        code = Assembler(copier.copy(number, [NUMBER] * len(limits)))
        for at, each in enumerate(code.routine.code):
            code.place(at)
            if at == loop and isinstance(each, ins.Next):
                has_more = ex.Compare("<", ex.Local(each.cursor, NUMBER), limits[routine.name])
                code.emit(ins.JumpUnless(code.origin, has_more, each.target))
            code.emit(each)
        return code.finish()

    def _probe(self, number: int) -> ins.Routine:
        """It takes the hashes of the events' calls that it is inside."""
        routine = self._full_copy(number, [NUMBER.listed])
        *given, inside = _parameters(routine)
        code = Assembler(replace(routine, returns=BOOL, kind="dispatch"))
        if number in self._loops:
            key: ex.Expr = ex.Const(number)
            for argument in given:
                key = code.keep(_mixed(code, key, argument))
            with code.when(contains(inside, key)):
                code.emit(ins.Return(code.origin, ex.TRUE))
            code.assign(inside, ex.Concat(inside, ex.MakeList((key,)), routine.place))
        for at, step in enumerate(routine.code):
            code.place(at)
            circles = _any([self._circles(part, inside) for part in ex.operands(step)])
            if isinstance(step, ins.Return):
                code.emit(ins.Return(code.origin, circles))
                continue
            if circles != ex.FALSE:
                with code.when(circles):
                    code.emit(ins.Return(code.origin, ex.TRUE))
            code.emit(replace(step, origin=Origin(step.place)))
        return code.finish()

    def _circles(self, node: ex.Expr, inside: ex.Local) -> ex.Expr:
        """Whether working the node out goes round in a circle. It skips what the node skips."""
        if not any(isinstance(n, ex.Call) and n.routine in self._originals for n in ex.walk(node)):
            return ex.FALSE
        parts = [self._circles(part, inside) for part in ex.operands(node)]
        match node:
            case ex.Call() if node.routine in self._originals:
                probe = self._probes[self._originals[node.routine]]
                parts.append(ex.Call(probe, (*node.arguments, inside), node.place, BOOL))
            case ex.Logic():
                goes_on = node.left if node.op == "and" else ex.Not(node.left)
                parts[1] = _only_if(goes_on, parts[1])
            case ex.Either():
                parts[1:] = [ex.Either(node.condition, *parts[1:])]
            case ex.Let():
                parts[1] = ex.Let(node.slot, node.value, parts[1])
            case ex.Search():  # Any place that passes may be met.
                tested = self._circles(node.condition or ex.TRUE, inside)
                rules = (node.links, node.cost, node.link_costs)
                passed = _any([self._circles(rule, inside) for rule in rules if rule])
                item = _any([tested, _only_if(node.condition or ex.TRUE, passed)])
                outside = len([part for part in (node.starts, node.goals, node.limit) if part])
                parts[outside:] = [ex.Fold("any", node.source, node.slot, None, item, node.place)]
            case ex.Fold():
                test = node.condition or ex.TRUE
                item = _any([*parts[1:-1], _only_if(test, parts[-1])])
                if node.op in _STOPS_AT:
                    stops = _any([item, ex.Logic("and", test, _STOPS_AT[node.op](node.body))])
                    first = replace(node, op="first", condition=stops, body=item)
                    parts[1:] = [ex.Compare("==", first, ex.TRUE)]
                else:
                    parts[1:] = [replace(node, op="any", condition=None, body=item)]
        return _any(parts)


def _parameters(routine: ins.Routine) -> list[ex.Local]:
    return [ex.Local(n, type_) for n, type_ in enumerate(routine.locals[: routine.parameters])]


def _any(tests: Sequence[ex.Expr]) -> ex.Expr:
    return any_holds(*(test for test in tests if test != ex.FALSE))


def _only_if(condition: ex.Expr, test: ex.Expr) -> ex.Expr:
    return test if test == ex.FALSE else ex.Logic("and", condition, test)


def _mixed(code: Assembler, key: ex.Expr, argument: ex.Local) -> ex.Expr:
    """The hash, with one more argument in it."""

    def work(op: str, left: ex.Expr, right: ex.Expr | int) -> ex.Expr:
        right = ex.Const(right) if isinstance(right, int) else right
        return ex.Arithmetic(op, left, right, code.routine.place)

    def mix(key: ex.Expr, value: ex.Local) -> ex.Expr:
        number = work("%", replace(value, type=value.type.sure), _PRIMES[1])
        if value.type.optional:
            is_none = ex.Compare("==", value, ex.Const(NONE, value.type))
            number = ex.Either(is_none, ex.Const(_PRIMES[1] - 1), number)
        return work("%", work("+", work("*", key, _PRIMES[0]), number), _PRIMES[1])

    if not argument.type.is_list:
        return mix(key, argument)
    so_far = code.keep(key)
    with code.each(argument, argument.type.item) as item:
        code.assign(so_far, mix(so_far, item))
    return so_far
