"""Inside `together`: whether a step may touch what is not the acting player's own."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from functools import cached_property

from ruleengine.program.analysis.call_graph import CallSite, calls_in
from ruleengine.program.analysis.control_flow import ENTRY
from ruleengine.program.analysis.dataflow import FixedPoint, reachable
from ruleengine.program.analysis.effects import Site
from ruleengine.program.analysis.value_flow import Use, ValueFlow, move_made
from ruleengine.program.ir import expressions as ex
from ruleengine.program.ir import instructions as ins
from ruleengine.program.ir.model import Family, family_at
from ruleengine.program.ir.values import NONE


def steps_together(flow: ValueFlow, forks: Iterable[Site]) -> list[Site]:
    """All that a player's copy may run for these `Fork`s."""
    routines = flow.program.routines
    blocks = [
        Site(routine, at, routines[routine].code[at])
        for routine, start, fork in forks
        if isinstance(fork, ins.Fork)
        for at in range(start + 1, fork.target)
    ]
    return steps_from(flow, blocks)


def steps_from(flow: ValueFlow, steps: list[Site]) -> list[Site]:
    """These, and the steps of all that they call without waiting for the join.

    A move that has triggers counts as one step, and a try as none.
    """
    routines = flow.program.routines

    def sites(routine: int) -> Iterator[Site]:
        return (Site(routine, at, step) for at, step in enumerate(routines[routine].code))

    def callees(callers: Iterable[Site]) -> Iterator[int]:
        for call in (call for site in callers for call in calls_in(site.step)):
            is_later = isinstance(call, ins.Invoke) and call.waits_for_join
            is_there = call.routine < len(routines)  # A game with faults may lack some.
            if (
                is_there
                and not is_later
                and routines[call.routine].kind not in ("move_event", "trial")
            ):
                yield call.routine

    called = reachable(callees(steps), lambda n: callees(sites(n)))
    every = (*steps, *(site for routine in called for site in sites(routine)))
    return list({site[:2]: site for site in every}.values())


def all_forks(flow: ValueFlow) -> list[Site]:
    return [
        Site(number, at, step)
        for number, routine in enumerate(flow.program.routines)
        for at, step in enumerate(routine.code)
        if type(step) is ins.Fork
    ]


def owner_term(family: Family, address: ex.Expr) -> ex.Expr | None:
    """The player in the address of a variable or a zone, or else the piece that it is on."""
    terms = address.terms if isinstance(address, ex.Address) else ()
    pairs = list(zip(family.axes, terms, strict=False))
    return next((t for base in ("player", "piece") for a, t in pairs if a.type.base == base), None)


class Ownership:
    """Errs towards saying that something is not the player's own."""

    def __init__(self, flow: ValueFlow, steps: list[Site]) -> None:
        """`steps` are those of every `together` in the program."""
        self._flow, self._program, self._steps = flow, flow.program, steps
        self._foreign: FixedPoint[Use, bool] = FixedPoint(self._equation, False)
        self._callers: dict[int, list[CallSite]] = {}
        for routine, at, step in steps:
            for call in calls_in(step):
                self._callers.setdefault(call.routine, []).append(CallSite(routine, at, call))

    def may_be_foreign(self, use: Use) -> bool:
        """For a player, a zone, a piece (by where it lies), or a list of them."""
        is_given_away = use.node.type.base == "piece" and self._gives_away
        return self._foreign[use] or (is_given_away and not isinstance(use.node, ex.Top))

    def may_store_abroad(self, site: Site) -> bool:
        step = site.step
        assert isinstance(step, ins.Store)
        owner = owner_term(self._program.variables[step.variable], step.address)
        if owner is None or self._is_owned_kind(owner):
            return True
        return self.may_be_foreign(Use(site.routine, site.at, owner))

    @cached_property
    def _gives_away(self) -> bool:
        """Whether a piece that was the player's own when it was named may since have left."""
        moves = ((site, move_made(self._program, site.step)) for site in self._steps)
        return any(move and self._foreign[Use(*site[:2], move.zone)] for site, move in moves)

    def _is_owned_kind(self, node: ex.Expr) -> bool:
        """What is on such a piece is its owner's, wherever the piece lies."""
        return node.type.base == "piece" and self._program.tables[node.type.table].owned

    def _equation(self, use: Use) -> bool:
        match node := use.node:
            case ex.Const(value):
                return value not in (NONE, ())
            case ex.Address():
                family = family_at(self._program.zones, node)
                owner = family and owner_term(family, node)
                return not owner or self._is_owned_kind(owner) or self._foreign[use.part(owner)]
            case ex.Contents(part) | ex.Top(part) | ex.Where(part):
                return self._foreign[use.part(part)]
            case ex.Load():
                return True
            case ex.Local() if self._flow.graph(use.routine).writers(node.slot):
                return self._holds_foreign(use, node.slot)
        inputs = list(self._flow.inputs(use))
        return not inputs or any(self._foreign[each] for each in inputs)

    def _holds_foreign(self, use: Use, slot: int) -> bool:
        graph = self._flow.graph(use.routine)
        is_field = isinstance(graph.code[use.at], ins.Ask) and use.at in graph.writers(slot)
        inputs: list[Use] = []
        for writer in [use.at] if is_field else graph.reaching(use.at, slot):
            if writer == ENTRY:
                if use.routine not in self._callers:
                    return True
                callers = self._callers[use.routine]
                inputs += (Use(s.routine, s.at, s.call.arguments[slot]) for s in callers)
            elif not isinstance(graph.code[writer], ins.Fork):
                inputs += self._flow.assigned(use.routine, writer, slot)
        return any(self._foreign[each] for each in inputs)
