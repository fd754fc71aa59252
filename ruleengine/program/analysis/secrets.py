"""Taint analysis: which values may depend on something that some seat cannot see.

The sources are hidden zones, secret variables, secret rolls and secret answers. The analysis
walks a dependence graph backwards from the value in question, in two modes.

The coarse mode follows only data, and takes no notice of order: a name that ever holds a secret
always does. Records of format 1 were played by this mode alone.

The precise mode also follows control (implicit flows) and the variables that views leave out. So
as to raise few false alarms, it follows each local from point to point, keeps calls apart, and
knows that a piece is no secret once it has been shown or played face up.
"""

from __future__ import annotations

from collections.abc import Iterator
from typing import Literal, NamedTuple

from ruleengine.program.analysis.control_flow import ENTRY, written_slots
from ruleengine.program.analysis.dataflow import FixedPoint, reachable
from ruleengine.program.analysis.locations import Locations
from ruleengine.program.analysis.value_flow import Use, ValueFlow, is_same, move_made, unwrapped
from ruleengine.program.ir import expressions as ex
from ruleengine.program.ir import instructions as ins
from ruleengine.program.ir.model import Family, Program, family_at
from ruleengine.program.ir.nodes import Node


class _Point(NamedTuple):
    """Where a value is looked at, and how."""

    routine: int
    at: int
    is_precise: bool
    in_one_call: bool = False
    """The walk came in by a call, whose arguments it follows there, and not from parameters."""

    def moved(self, at: int) -> _Point:
        return _Point(self.routine, at, self.is_precise, self.in_one_call)


class _Node(NamedTuple):
    """`local` and `length` (of a list) are just before the point. `runs` is whether it is run."""

    what: Literal["secret", "local", "length", "result", "variable", "branch", "runs"]
    point: _Point
    number: int = 0
    """The local's slot, or the variable."""


_DEEPEST_CALL = 3
"""How far into calls to look for the step that shows a value."""
_ANYWHERE = _Point(0, 0, True)
_SECRET = _Node("secret", _ANYWHERE)


class Secrets:
    """Errs towards saying that a value is secret. Answers are remembered, so share an instance."""

    def __init__(self, program: Program, flow: ValueFlow | None = None) -> None:
        self._program, self._flow = program, flow or ValueFlow(program)
        self.locations = Locations(self._flow)
        self._hidden_kinds = {program.zones[n].type.table for n in self.locations.hidden}
        self._tainted: FixedPoint[_Node, bool] = FixedPoint(self._equation, False)

    def reads_secret(self, routine: int, node: Node) -> bool:
        """Whether an expression or an instruction of that routine may depend on a secret."""
        has_locals = any(isinstance(part, ex.Local) for part in ex.walk(node))
        places = range(len(self._program.routines[routine].code) if has_locals else 1)
        points = [_Point(routine, 0, False), *(_Point(routine, at, True) for at in places)]
        return any(self._any(self._sources(point, node)) for point in points)

    def gives_secret(self, routine: int) -> bool:
        """Whether the routine's result may depend on a secret when its arguments do not."""
        modes = (_Point(routine, 0, False), _Point(routine, 0, True, True))
        return any(self._tainted[_Node("result", point)] for point in modes)

    def holds_secret(self, variable: int) -> bool:
        """Whether the variable is a secret itself, or a secret may have been stored in it."""
        is_hidden = self._program.variables[variable].seen_by != "everyone"
        return is_hidden or self.fills(variable)

    def is_secret(self, use: Use) -> bool:
        """Whether the value may be secret at that very instruction, by the precise mode."""
        return self._any(self._sources(_Point(use.routine, use.at, True), use.node))

    def is_published(self, use: Use) -> bool:
        """Whether that instruction lets everyone see the value, before it asks anything."""
        return self._publishes(_Point(use.routine, use.at, True), use.node)

    def decides_answers(self, routine: int, at: int) -> bool:
        """Whether a secret may decide what the `Ask` at that position offers."""
        step = self._program.routines[routine].code[at]
        assert isinstance(step, ins.Ask)
        offered = [
            part
            for branch in step.branches
            for part in (branch.condition, branch.where, *(f.source for f in branch.fields))
            if part is not None
        ]
        modes = (False,) if self._program.format == 1 else (False, True)
        points = (_Point(routine, at, is_precise) for is_precise in modes)
        return any(self._any(self._sources(point, part)) for point in points for part in offered)

    def fills(self, variable: int) -> bool:
        """Whether a variable that views leave out may hold a secret."""
        return self._tainted[_Node("variable", _ANYWHERE, variable)]

    def decides_step(self, routine: int, at: int) -> bool:
        """Whether a test in the step's own routine, of a secret, may decide that it runs."""
        graph, point = self._flow.graph(routine), _Point(routine, at, True)
        tests = reachable(graph.controllers(at), graph.controllers)
        return self._any(_Node("branch", point.moved(test)) for test in tests)

    def _any(self, nodes: Iterator[_Node]) -> bool:
        return any(node is _SECRET or self._tainted[node] for node in nodes)

    def _equation(self, node: _Node) -> bool:
        what, point, number = node
        if what == "variable":
            return self._any(self._stored(number))
        if what == "result":
            return self._any(self._returned(point))
        if what == "branch":
            return self._any(self._tested(point))
        if what == "runs":
            return self._any(self._reached(point))
        return self._any(self._held(node))

    def _sources(self, point: _Point, node: Node) -> Iterator[_Node]:
        """What an expression, or the expressions of an instruction, are worked out from."""
        pending = [node]
        while pending:
            match part := pending.pop():
                case ex.Length(items) if point.is_precise or isinstance(items, ex.Contents):
                    yield from self._length(point, items)
                    continue
                case ex.Contents() | ex.Top() | ex.Load() if self._is_own(point, part):
                    pass
                case ex.Contents() | ex.Top() | ex.Where() if self._is_hidden(point, part):
                    yield _SECRET
                case ex.Load() if self._program.variables[part.variable].seen_by != "everyone":
                    yield _SECRET
                case ex.Load() if point.is_precise:
                    yield _Node("variable", _ANYWHERE, part.variable)
                case ex.Local():
                    yield _Node("local", point if point.is_precise else point.moved(0), part.slot)
                case ex.Call():
                    yield _result(point, part.routine)
            pending += ex.operands(part)

    def _length(self, point: _Point, items: ex.Expr) -> Iterator[_Node]:
        match items:
            case ex.Contents():  # Anyone can count a zone.
                yield from self._sources(point, items.zone)
            case ex.Fold("list" | "sort", source, _, None):
                yield from self._length(point, source)
            case ex.Local() if self._flow.graph(point.routine).writers(items.slot):
                yield _Node("length", point, items.slot)
            case _:
                yield from self._sources(point, items)

    def _is_own(self, point: _Point, node: ex.Contents | ex.Top | ex.Load) -> bool:
        """Whether a strategy reads what only its own player sees, such as `me.hand`."""
        if self._program.routines[point.routine].kind != "strategy":
            return False
        address, family = self._read_by(node)
        if family is None:
            return False
        if family.shows_top and isinstance(node, ex.Top):
            return True
        is_own = isinstance(address, ex.Address) and ex.is_local(address.terms[0], 0)
        is_variable_piece = isinstance(node, ex.Load) and family.type.base == "piece"
        return is_own and family.owned and family.seen_by == "owner" and not is_variable_piece

    def _read_by(self, node: ex.Contents | ex.Top | ex.Load) -> tuple[ex.Expr, Family | None]:
        """The address that it reads, and the family if the address tells."""
        if isinstance(node, ex.Load):
            return node.address, self._program.variables[node.variable]
        return node.zone, family_at(self._program.zones, node.zone)

    def _is_hidden(self, point: _Point, node: ex.Contents | ex.Top | ex.Where) -> bool:
        if node.table not in self._hidden_kinds:
            return False
        if not isinstance(node, ex.Where) and (family := family_at(self._program.zones, node.zone)):
            return family.seen_by != "everyone"
        return not point.is_precise or self._may_be_hidden(point, node)

    def _may_be_hidden(self, point: _Point, node: ex.Expr) -> bool:
        return bool(self.locations.of(Use(point.routine, point.at, node)) & self.locations.hidden)

    def _held(self, node: _Node) -> Iterator[_Node]:
        what, point, slot = node
        graph = self._flow.graph(point.routine)
        writers = graph.writers(slot)
        if not point.is_precise:
            for writer in writers:
                yield from self._defined(what, point, writer, slot)
        elif writers:
            yield from (_Node("branch", point.moved(at)) for at in graph.deciders(point.at, slot))
            local = ex.Local(slot, graph.routine.locals[slot])
            for at in graph.before(point.at):
                if at in writers:
                    yield from self._defined(what, point, at, slot)
                elif at != ENTRY and not self._publishes(point.moved(at), local):
                    yield _Node(what, point.moved(at), slot)

    def _defined(self, what: str, point: _Point, writer: int, slot: int) -> Iterator[_Node]:
        """What one definition of a local depends on."""
        sources = self._length if what == "length" else self._sources
        if writer == ENTRY:
            for site in () if point.in_one_call else self._flow.calls.callers(point.routine):
                # The coarse mode counts a pure call's arguments only where the call is.
                if point.is_precise or isinstance(site.call, ins.Invoke):
                    caller = _Point(site.routine, site.at, point.is_precise)
                    yield from sources(caller, site.call.arguments[slot])
            return
        point, routine = point.moved(writer), self._program.routines[point.routine]
        match step := routine.code[writer]:
            case ins.Invoke():
                yield _result(point, step.routine)
                if point.is_precise:
                    callee = self._program.routines[step.routine]
                    for argument in step.arguments[: callee.parameters - callee.extra_parameters]:
                        yield from self._sources(point, argument)
            case ins.Roll() if step.audience is not None:
                yield _SECRET
            case ins.Ask() if step.secret:
                yield _SECRET
            case ins.Ask() if point.is_precise and routine.locals[slot].base != "piece":
                pass  # All hear the answer.
            case ins.SetLocal() | ins.Next() | ins.Ask():
                for use in self._flow.assigned(point.routine, writer, slot):
                    yield from sources(point, use.node)

    def _returned(self, point: _Point) -> Iterator[_Node]:
        graph = self._flow.graph(point.routine)
        if graph.routine.is_trial:
            yield from self._tried(point)
        if not point.is_precise:
            for step in graph.code:
                if isinstance(step, ins.Return | ins.JumpUnless | ins.Switch):
                    yield from self._sources(point, step)
            return
        results = self._flow.results(point.routine)
        for use in results:
            yield from self._sources(point.moved(use.at), use.node)
            if len(results) > 1:
                yield from (_Node("branch", point.moved(at)) for at in graph.controllers(use.at))

    def _tried(self, point: _Point) -> Iterator[_Node]:
        """Nobody sees what a try puts in the open, so its value may tell all that it has read."""
        for routine, at, step in self._flow.effects.of_routine(point.routine).sites:
            inside = _Point(routine, at, point.is_precise, True)
            if isinstance(step, ins.Move):
                yield from self._sources(inside, ex.Where(step.piece, step.zone.type.table))
            if not isinstance(step, ins.Say | ins.Show | ins.Narrow | ins.Disclose | ins.End):
                is_invariant = isinstance(step, ins.Assert) and step.invariant is not None
                yield from () if is_invariant else self._sources(inside, step)

    def _tested(self, point: _Point) -> Iterator[_Node]:
        """What decides which way a branch goes."""
        match step := self._program.routines[point.routine].code[point.at]:
            case ins.Ask() if step.secret:
                yield _SECRET
            case ins.Next():
                yield _Node("length", point, step.items)
            case ins.JumpUnless() | ins.Switch():
                yield from self._sources(point, step)

    def _reached(self, point: _Point) -> Iterator[_Node]:
        for at in self._flow.graph(point.routine).controllers(point.at):
            yield _Node("branch", point.moved(at))
        for site in self._flow.calls.callers(point.routine):
            yield _Node("runs", _Point(site.routine, site.at, True))

    def _stored(self, variable: int) -> Iterator[_Node]:
        """A public variable tells what is put in it, unless it is not shown or names a piece."""
        family = self._program.variables[variable]
        if not family.name or (family.is_told and family.type.base != "piece"):
            return
        for routine, at, store in self._flow.stores(variable):
            point = _Point(routine, at, True)
            if not family.shown:
                yield _Node("runs", point)
                yield from self._sources(point, store.address)
            names = (store.value, ex.Load(variable, store.address, family.type))
            if not any(self._soon_publishes(point.moved(at + 1), name) for name in names):
                yield from self._sources(point, store.value)

    def _publishes(self, point: _Point, value: ex.Expr, depth: int = 0) -> bool:
        """Whether the instruction lets everyone see the value."""
        step = self._program.routines[point.routine].code[point.at]
        if move := move_made(self._program, step):
            return _names(move.piece, value) and not self._may_be_hidden(point, move.zone)
        match step:
            case ins.Show(pieces=pieces, audience=None):
                shown = pieces.items if isinstance(pieces, ex.MakeList) else (pieces,)
                return any(_names(each, value) for each in shown)
            case ins.Say(audience=None) if step.announced or value.type.base != "piece":
                return any(_names(each, value) for each in step.phrase.arguments)
            case ins.Invoke() if depth < _DEEPEST_CALL:
                callee = _Point(step.routine, 0, True)
                return any(
                    self._soon_publishes(callee, ex.Local(slot, value.type), depth + 1)
                    for slot, argument in enumerate(step.arguments)
                    if _names(argument, value)
                )
        return False

    def _soon_publishes(self, point: _Point, value: ex.Expr, depth: int = 0) -> bool:
        """Whether the value is sure to be shown from here on, before a question is asked."""
        graph, at = self._flow.graph(point.routine), point.at
        while at < graph.exit and not isinstance(graph.code[at], ins.Ask):
            if self._publishes(point.moved(at), value, depth):
                return True
            is_replaced = any(ex.is_local(value, n) for n in written_slots(graph.code[at]))
            if is_replaced or graph.rejoin(at) <= at or self._may_ask(point.moved(at)):
                return False
            at = graph.rejoin(at)
        return False

    def _may_ask(self, point: _Point) -> bool:
        stretch = [point.at, *self._flow.graph(point.routine).region(point.at)]
        return self._flow.effects.of_code(point.routine, stretch).asks


class SecretsAtQuestions(Secrets):
    """For when every pile with `seen_by: top` shows its top piece."""

    def _is_own(self, point: _Point, node: ex.Contents | ex.Top | ex.Load) -> bool:
        family = family_at(self._program.zones, node.zone) if isinstance(node, ex.Top) else None
        return family is not None and family.shows_top


class SecretsBeyondCards(Secrets):
    """For when the pieces whose own steps are running can be seen: `this` is then no secret."""

    def __init__(self, everyones: Secrets) -> None:
        super().__init__(everyones._program, everyones._flow)
        self._everyones = everyones

    def _equation(self, node: _Node) -> bool:
        if node.what in ("variable", "result"):  # These come from calls that are over.
            return self._everyones._tainted[node]
        is_first = node.what == "local" and node.number == 0
        if is_first and has_this(self._program.routines[node.point.routine]):
            return False
        return super()._equation(node)


def has_this(routine: ins.Routine) -> bool:
    """Whether it is a piece's own code, with that piece in its first local."""
    return routine.kind == "field" and routine.parameters > 0 and routine.locals[0].base == "piece"


class OthersSecrets(Secrets):
    """For one call of a routine: leaves out what a player sees of their own, such as `p.hand`.

    `own` are the locals that hold that player. Before one was last set it may have held another, so
    there, and in other routines, every secret counts.
    """

    def __init__(self, everyones: Secrets, routine: int, own: frozenset[int]) -> None:
        super().__init__(everyones._program, everyones._flow)
        self._everyones, self._routine, self._own = everyones, routine, own
        graph = self._flow.graph(routine)
        # A plain copy, such as the one that `choose_some` keeps, names nobody new.
        self._changes = {
            at
            for slot in own
            for at in graph.writers(slot)
            if at != ENTRY and not self._is_copy(graph.code[at])
        }

    def _is_copy(self, step: ins.Instruction) -> bool:
        return isinstance(step, ins.SetLocal) and self._is_holder(step.value)

    def _is_holder(self, value: ex.Expr) -> bool:
        return any(ex.is_local(unwrapped(value), slot) for slot in self._own)

    def _equation(self, node: _Node) -> bool:
        is_here = node.point.routine == self._routine and node.what in ("local", "length", "branch")
        if node.what == "local" and not self._everyones._tainted[node]:
            return False
        if is_here and node.point.at not in self._changes and not node.point.in_one_call:
            return super()._equation(node)
        return self._everyones._tainted[node]

    def _is_own(self, point: _Point, node: ex.Contents | ex.Top | ex.Load) -> bool:
        address, family = self._read_by(node)
        if family is None:
            return False
        is_own = isinstance(address, ex.Address) and self._is_holder(address.terms[0])
        return (
            is_own
            and point.routine == self._routine
            and family.owned
            and (family.seen_by == "owner")
        )


def _names(first: ex.Expr, second: ex.Expr) -> bool:
    return is_same(unwrapped(first), unwrapped(second))


def _result(point: _Point, routine: int) -> _Node:
    return _Node("result", _Point(routine, 0, point.is_precise, point.is_precise))
