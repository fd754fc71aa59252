"""Refuses what simultaneous players may not do, and warns of what will not work as it reads.

The steps of a `together` are followed into the routines that they call. The program may have other
faults, and so be incomplete.
"""

from __future__ import annotations

from collections.abc import Iterator

from ruleengine.diagnostics import Diagnostic
from ruleengine.i18n import Problem, msg, problem
from ruleengine.program.analysis.call_graph import calls_in
from ruleengine.program.analysis.effects import Site
from ruleengine.program.analysis.ownership import all_forks, steps_from, steps_together
from ruleengine.program.analysis.value_flow import ValueFlow, unwrapped
from ruleengine.program.ir import expressions as ex
from ruleengine.program.ir import instructions as ins
from ruleengine.program.ir.model import Family, Program, family_at

_HINT = msg("do this after the `together`, or in a function that you call with `afterwards(...)`")


def check_together(program: Program) -> Iterator[Diagnostic]:
    """An error for each step that a `together` may not take, and a warning for each trap."""
    flow = ValueFlow(program)
    for fork in all_forks(flow):
        together = _Together(flow, fork)
        traps = (
            *together.races(),
            *together.stale_tests(),
            *together.draws(),
            *together.awaited_pieces(),
        )
        yield from dict.fromkeys([*together.errors(), *traps])


class _Together:
    def __init__(self, flow: ValueFlow, fork: Site) -> None:
        assert isinstance(fork.step, ins.Fork)
        self._flow, self._program = flow, flow.program
        self._routine, self._fork, self._line = fork.routine, fork.step, fork.step.place.line
        self._block = range(fork.at + 1, fork.step.target)
        self._steps = steps_together(flow, [fork])

    def errors(self) -> Iterator[Diagnostic]:
        for routine, at, step in self._steps:
            is_in_block = routine == self._routine and at in self._block
            if is_in_block and isinstance(step, ins.SetLocal) and step.slot <= self._fork.slot:
                fault = problem(
                    "together-changes-name",
                    "this step changes a name that was made outside it,"
                    " inside the `together` at line {line}",
                    line=self._line,
                )
                hint = msg("declare it under `state`, or make it inside the `together`")
                yield Diagnostic(step.place, fault, hint)
            elif forbidden := self._forbidden(step):
                yield Diagnostic(step.place, forbidden, _HINT)

    def races(self) -> Iterator[Diagnostic]:
        """With `bid = choose(...)`, every player sets one variable, and the last seat's stays."""
        graph = self._flow.graph(self._routine)
        for at in self._block:
            step = graph.code[at]
            if not isinstance(step, ins.Store) or not isinstance(step.address, ex.Const):
                continue
            family = self._program.variables[step.variable]
            is_relative = any(load.variable == step.variable for load in step.find(ex.Load))
            is_guarded = any(test in self._block for test in graph.controllers(at))
            if _is_the_tables(family) and not (step.obvious or is_relative or is_guarded):
                fault = problem(
                    "together-overwrites-shared",
                    "every player sets `{name}` inside the `together` at line {line},"
                    " so only the last seat's value stays",
                    name=family.name,
                    line=self._line,
                )
                hint = msg(
                    "to give each player their own, declare `player.{name}`", name=family.name
                )
                yield Diagnostic(step.place, fault, hint, "warning")

    def stale_tests(self) -> Iterator[Diagnostic]:
        """With `bank -= 1 if bank > 0`, every player finds the last coin there."""
        variables = self._program.variables
        stores = (site.step for site in self._steps if isinstance(site.step, ins.Store))
        changed = {s.variable for s in stores if _is_the_tables(variables[s.variable])}
        for _, _, step in self._steps if changed else ():
            tests = isinstance(step, ins.JumpUnless) and step.origin.role != "support"
            for load in step.find(ex.Load) if tests else ():
                if load.variable in changed:
                    fault = problem(
                        "together-tests-shared",
                        "every player finds `{name}` as it was before the `together` at line"
                        " {line}, because their changes to it wait until all have finished",
                        name=variables[load.variable].name,
                        line=self._line,
                    )
                    yield Diagnostic(step.place, fault, _HINT, "warning")

    def draws(self) -> Iterator[Diagnostic]:
        """A piece drawn from a shared pile is not there yet when the next question is asked."""
        for routine, at, step in self._steps:
            drawn = step.piece if isinstance(step, ins.Move) else None
            if isinstance(step, ins.SetLocal) and step.origin.role == "support":
                drawn = step.value  # A move that has triggers keeps its piece in a local first.
            top = drawn and unwrapped(drawn)
            pile = family_at(self._program.zones, top.zone) if isinstance(top, ex.Top) else None
            if pile and _is_the_tables(pile) and self._asks_after(routine, at, set()):
                fault = problem(
                    "together-draws-then-asks",
                    "what is drawn from `{name}` arrives only after the `together` at line {line},"
                    " but the player is asked something before that",
                    name=pile.name,
                    line=self._line,
                )
                hint = msg("deal to every player before the `together`, or make this its last step")
                yield Diagnostic(step.place, fault, hint, "warning")

    def awaited_pieces(self) -> Iterator[Diagnostic]:
        """A piece that is created does not exist before the join, so its name holds `none`."""
        awaited: set[tuple[int, int]] = set()
        for routine, _, step in sorted(self._steps, key=lambda site: site[:2]):
            for need in step.find(ex.Need) if awaited else ():
                if isinstance(need.value, ex.Local) and (routine, need.value.slot) in awaited:
                    fault = problem(
                        "together-uses-new-piece",
                        "the new piece is made only after the `together` at line {line},"
                        " so it is `none` here",
                        line=self._line,
                    )
                    hint = msg(
                        "make it and use it in a function that you call with `afterwards(...)`"
                    )
                    yield Diagnostic(need.place, fault, hint, "warning")
            match step:
                case ins.Invoke(waits_for_join=True, result=int(slot)):
                    awaited.add((routine, slot))
                case ins.SetLocal(value=ex.Local(slot=slot)) if (routine, slot) in awaited:
                    awaited.add((routine, step.slot))
                case ins.SetLocal():
                    awaited.discard((routine, step.slot))

    def _asks_after(self, routine: int, at: int, seen: set[int]) -> bool:
        stops = {self._fork.target} if routine == self._routine else set()
        graph = self._flow.graph(routine)
        later = set(graph.up_to(at, stops)) - {at}
        if any(s.routine == routine and s.at in later and self._asks(s) for s in self._steps):
            return True
        if routine in seen:
            return False
        seen.add(routine)
        callers = (s for s in self._steps if any(c.routine == routine for c in calls_in(s.step)))
        return any(self._asks_after(site.routine, site.at, seen) for site in callers)

    def _asks(self, site: Site) -> bool:
        steps = steps_from(self._flow, [site])
        return any(isinstance(each.step, ins.Ask) for each in steps)

    def _lays_a_tile(self, step: ins.Instruction) -> bool:
        """A move that has triggers is a call, which is given the zone."""
        program = self._program
        boards = {program.zones[table.tiling.zone].base for table in program.tables if table.tiling}
        if not boards or not isinstance(step, ins.Move | ins.Invoke):
            return False
        given = (step.zone,) if isinstance(step, ins.Move) else step.arguments
        return any(
            isinstance(zone, ex.Address) and zone.type.base == "zone" and zone.base in boards
            for zone in given
        )

    def _forbidden(self, step: ins.Instruction) -> Problem | None:
        if self._lays_a_tile(step):
            return problem(
                "together-lays-tile",
                "this step lays or rotates a tile, inside the `together` at line {line}",
                line=self._line,
            )
        match step:
            case ins.Roll() | ins.Shuffle():
                return problem(
                    "together-draws-on-chance",
                    "this step draws on chance, inside the `together` at line {line}",
                    line=self._line,
                )
            case ins.End():
                return problem(
                    "together-ends-game",
                    "this step ends the game, inside the `together` at line {line}",
                    line=self._line,
                )
            case ins.Store() if _is_history(self._program.variables[step.variable]):
                return problem(
                    "together-remembers-position",
                    "this step changes which positions are remembered,"
                    " inside the `together` at line {line}",
                    line=self._line,
                )
            case ins.Fork():
                return problem(
                    "together-nested",
                    "this step starts another `together`, inside the `together` at line {line}",
                    line=self._line,
                )
        return None


def _is_history(family: Family) -> bool:
    """Of the language's own variables, only the ring of positions has rows."""
    return not family.name and [axis.type.base for axis in family.axes] == ["number", "number"]


def _is_the_tables(family: Family) -> bool:
    """Whether it belongs to no player and to no piece."""
    return bool(family.name) and all(a.type.base not in ("player", "piece") for a in family.axes)
