"""Which players know a secret local, while its routine waits at one instruction.

Players are named by expressions that can be worked out there. A player is named only if the rules
make sure that they know.
"""

from __future__ import annotations

from collections.abc import Iterator
from typing import TypeAlias

from ruleengine.program.analysis.control_flow import ENTRY, written_slots
from ruleengine.program.analysis.secrets import Secrets
from ruleengine.program.analysis.value_flow import Use, ValueFlow, is_same, unwrapped
from ruleengine.program.ir import expressions as ex
from ruleengine.program.ir import instructions as ins
from ruleengine.program.ir.model import family_at
from ruleengine.program.ir.nodes import Node
from ruleengine.program.ir.values import PLAYER

Players: TypeAlias = tuple[ex.Expr, ...]
"""Each is a player or a list of them."""

_DEEPEST_CALL = 3


class Knowers:
    def __init__(self, flow: ValueFlow, secrets: Secrets, routine: int, at: int) -> None:
        self._flow, self._secrets, self._program = flow, secrets, flow.program
        self._routine, self._at, self._graph = routine, at, flow.graph(routine)

    def between(self, since: int) -> list[int]:
        """The instructions that may have run after the latest run of the one at `since`."""
        if since == self._at:
            return []
        graph = self._graph
        later = {n for start in graph.successors[since] for n in graph.up_to(start, {since})}
        return [n for n in graph.back_to(self._at, {since}) if n in later and n != since]

    def player(self, node: ex.Expr, since: int) -> Players:
        """The players that it named at that instruction, if it still does."""
        node = unwrapped(node)
        while isinstance(node, ex.Local) and not self._graph.writers(node.slot):
            bound = self._flow.binder(self._routine, node.slot)
            if bound is None or bound.type.is_list:  # It is each of several players in turn.
                return ()
            node = unwrapped(bound)
        parts = ex.walk(node)
        if not all(isinstance(part, ex.Const | ex.Option | ex.Arithmetic) for part in parts):
            stretch = self.between(since)
            slots = {n for at in stretch for n in written_slots(self._graph.code[at])}
            changed = self._flow.effects.of_code(self._routine, [*stretch, self._at])
            if any(isinstance(part, ex.Local) and part.slot in slots for part in parts):
                return ()
            for part in self._flow.effects.readers(node):
                if not isinstance(part, ex.Load) or part.variable in changed.variables_written:
                    return ()
        return (node,)

    def told(self, slot: int) -> Players | None:
        """Who has been told the local since it was set, or is asked about it. `None` for all."""
        graph, step = self._graph, self._graph.code[self._at]
        starts, local = set(graph.writers(slot)), ex.Local(slot, graph.routine.locals[slot])
        if self._secrets.is_published(Use(self._routine, self._at, local)):
            return None
        tellings = {
            at: audience
            for at in graph.readers(slot)
            if at != self._at and at not in starts
            for audience in self._audiences(graph.code[at], slot)
        }

        def is_sure(tellers: set[int]) -> bool:
            return starts.isdisjoint(graph.back_to(self._at, tellers | starts))

        if is_sure({at for at, audience in tellings.items() if audience is None}):
            return None
        found = [
            player
            for at, audience in tellings.items()
            if audience is not None and is_sure({at})
            for player in self.player(audience, at)
        ]
        if isinstance(step, ins.Ask) and self._at in graph.readers(slot):
            found.append(step.player)  # A sample keeps the seat's own question as it is.
        return tuple(found)

    def _audiences(self, step: Node, slot: int, depth: int = 0) -> Iterator[ex.Expr | None]:
        """Whom the instruction tells the local, with `None` for everyone."""
        match step:
            case ins.Say() if any(_gives(part, slot) for part in step.phrase.arguments):
                yield step.audience
            case ins.Show() if _gives(step.pieces, slot):
                yield step.audience
            case ins.Ask() if step.prompt and any(_gives(a, slot) for a in step.prompt.arguments):
                yield step.player
            case ins.Store() if _gives(step.value, slot) and step.value.type.base != "piece":
                family = self._program.variables[step.variable]
                if family.seen_by == "everyone" and family.shown:
                    yield None
            case ins.Invoke() if depth < _DEEPEST_CALL:
                callee = self._flow.graph(step.routine)
                for number, argument in enumerate(step.arguments):
                    readers = callee.readers(number) if _gives(argument, slot) else ()
                    told = (self._audiences(callee.code[at], number, depth + 1) for at in readers)
                    if any(None in audiences for audiences in told):
                        yield None

    def of_value(self, node: Node, at: int) -> Players:
        """The one player, if there is one, who saw every secret that the value was made from."""
        return _same(list(self._seers(node, at, set())))

    def of_local(self, slot: int) -> Players:
        return self.of_value(ex.Local(slot, self._graph.routine.locals[slot]), self._at)

    def _seers(self, node: Node, at: int, seen: set[tuple[int, int]]) -> Iterator[Players]:
        """For each secret that is read, who sees it."""
        for part in ex.walk(node):
            if not self._secrets.is_secret(Use(self._routine, at, part)):
                continue
            match part:
                case ex.Local() if self._graph.writers(part.slot):
                    yield from self._local_seers(part.slot, at, seen)
                case ex.Call():
                    yield self._callee_seer(part, at)
                case ex.Contents() | ex.Top() | ex.Load() | ex.Where():
                    owner = self._owner(part)
                    yield self.player(owner, at) if owner else ()

    def _local_seers(self, slot: int, at: int, seen: set[tuple[int, int]]) -> Iterator[Players]:
        graph = self._graph
        writers = graph.reaching(at, slot)
        tests = {n for w in writers for n in graph.controllers(w)} if len(writers) > 1 else set()
        for source in (*writers, *tests.difference(graph.controllers(at))):
            if (slot, source) in seen:
                continue
            seen.add((slot, source))
            match None if source == ENTRY else graph.code[source]:
                case ins.Ask() as step:
                    if step.secret or source in writers:
                        yield self.player(step.player, source)
                case ins.Invoke() as step:
                    yield self._callee_seer(step, source)
                case ins.Next() as step:
                    yield from self._local_seers(step.items, source, seen)
                case ins.SetLocal() | ins.JumpUnless() | ins.Switch() as step:
                    yield from self._seers(step, source, seen)
                case _:
                    yield ()

    def _owner(self, node: ex.Expr) -> ex.Expr | None:
        """The player whose hand or secret variable this reads."""
        address = ex.operands(node)[0]
        if isinstance(node, ex.Load):
            family = self._program.variables[node.variable]
        elif isinstance(node, ex.Where) or not (found := family_at(self._program.zones, address)):
            return None
        else:
            family = found
        if family.seen_by != "owner":
            return None
        if isinstance(address, ex.Const) and isinstance(address.value, int):
            return ex.Const(family.owner(address.value, "player") or 0, PLAYER)
        terms = address.terms if isinstance(address, ex.Address) else ()
        return next((term for term in terms if term.type.base == "player"), None)

    def _callee_seer(self, call: ex.Call | ins.Invoke, at: int) -> Players:
        """The argument whose hand, variables and answers are all the secrets in the routine."""
        if self._program.routines[call.routine].is_trial:
            return ()
        code, seers = self._program.routines[call.routine].code, list[ex.Expr | None]()
        for position, step in enumerate(code):
            if isinstance(step, ins.Ask):
                seers.append(step.player)
            for part in step.expressions:
                is_source = isinstance(part, ex.Contents | ex.Top | ex.Load | ex.Where | ex.Call)
                if is_source and self._secrets.is_secret(Use(call.routine, position, part)):
                    seers.append(None if isinstance(part, ex.Call) else self._owner(part))
        match _same([(unwrapped(seer),) if seer else () for seer in seers]):
            case (ex.Local(slot),) if self._flow.graph(call.routine).writers(slot) == [ENTRY]:
                return self.player(call.arguments[slot], at)
        return ()


def _same(each: list[Players]) -> Players:
    """The player whom all of them name."""
    is_one = each and all(one and is_same(one[0], each[0][0]) for one in each)
    return each[0] if is_one else ()


def _gives(node: ex.Expr, slot: int) -> bool:
    """Whether the local can be read off the value, as it can off `pot + bid` or `[card]`."""
    match node := unwrapped(node):
        case ex.Arithmetic("+" | "-" | "*") | ex.MakeList():
            return any(_gives(part, slot) for part in ex.operands(node))
    return ex.is_local(node, slot)
