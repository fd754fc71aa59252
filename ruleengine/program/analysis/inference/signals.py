"""What every seat can tell of how the rules ran, from the events that they all see.

A test of a secret may leave no trace, as in `limit = 2 if ace in p.hand`. Nothing may be concluded
from such a test. If it may leave a trace that looks like another, nothing may be concluded from the
steps after it either, until a question shows where play has got to.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable
from functools import cache, cached_property

from ruleengine.program.analysis.inference.paths import Paths, Point
from ruleengine.program.analysis.inference.traces import Traces, is_always_asked
from ruleengine.program.analysis.secrets import Secrets
from ruleengine.program.analysis.value_flow import Use, ValueFlow
from ruleengine.program.ir import expressions as ex
from ruleengine.program.ir import instructions as ins
from ruleengine.program.ir.model import Family


class Signals:
    """Errs towards saying that the seats cannot tell."""

    def __init__(self, flow: ValueFlow, has_a_turn: Callable[[int, int], bool]) -> None:
        """`has_a_turn` says whether the loop at a position of a routine has at least one item."""
        self._flow, self._program = flow, flow.program
        self._secrets = Secrets(flow.program, flow)
        self.paths = Paths(flow, self._secrets.locations)
        self._traces = Traces(self.paths, has_a_turn)
        zones = self._program.zones
        self.hidden_kinds = {zones[n].type.table for n in self._secrets.locations.hidden}
        self._public_calls: dict[int, bool] = {}
        self.is_followed = cache(self._is_followed)

    def rides_on_hidden_pieces(self, family: Family) -> bool:
        kinds = (axis.type.table for axis in family.axes if axis.type.base == "piece")
        return not self.hidden_kinds.isdisjoint(kinds)

    def is_public_variable(self, variable: int) -> bool:
        is_declared = bool(self._program.variables[variable].name)
        return is_declared and not self._secrets.holds_secret(variable)

    def is_public(self, routine: int, at: int, node: ex.Expr) -> bool:
        """Whether a seat that knows that play is at that instruction knows the value there."""
        return not self._secrets.is_secret(Use(routine, at, node)) and self._is_call_public(routine)

    def is_private(self, routine: int, at: int) -> bool:
        """Whether the others may not hear the answer to the `Ask` at that position."""
        step = self._program.routines[routine].code[at]
        assert isinstance(step, ins.Ask)
        return bool(step.secret or step.continues) or (routine, at) in self.paths.in_together

    def is_heard(self, routine: int, at: int) -> bool:
        """Whether everyone who hears its answer knows that it was the `Ask` at that position."""
        step = self._program.routines[routine].code[at]
        assert isinstance(step, ins.Ask)
        return self._ids[step.id] == 1 or self.is_followed(routine, at)

    def is_seen(self, routine: int, at: int) -> bool:
        """Whether everyone can tell which way the branch at that position went."""
        return self._traces.is_told_apart(routine, at) and self.is_followed(routine, at)

    def _is_call_public(self, routine: int) -> bool:
        """Whether no unseen test can have decided which call of the routine is running."""
        if routine not in self._public_calls:
            self._public_calls[routine] = False  # For a routine that calls itself.
            sites = self._flow.calls.callers(routine)
            self._public_calls[routine] = not self._program.routines[routine].parameters or all(
                self._is_call_public(site.routine)
                and (len(sites) == 1 or self.is_followed(site.routine, site.at))
                for site in sites
            )
        return self._public_calls[routine]

    def _is_followed(self, routine: int, at: int) -> bool:
        """Whether everyone can tell when play reaches that instruction.

        Every test of a secret since the last question must have shown which way it went, or else
        have done nothing that can be seen.
        """
        paths = self.paths
        if (routine, at) in paths.in_together:
            return False
        pending = [(*point, True) for point in paths.before(routine, at, may_leave=True)]
        seen = set(pending)
        for number, position, may_leave in pending:
            step = self._program.routines[number].code[position]
            if isinstance(step, ins.Join) or (number, position) in paths.in_together:
                return False
            if isinstance(step, ins.Ask):
                is_private = step.secret or any(branch.is_step for branch in step.branches)
                if step.continues or (is_private and len(step.branches) > 1):
                    return False
                if is_always_asked(step) and self._ids[step.id] == 1:
                    continue
            elif self._hides_its_way(number, position):
                return False
            earlier = {(*point, may_leave) for point in paths.before(number, position, may_leave)}
            if isinstance(step, ins.Invoke) and paths.enters(step):
                graph = self._flow.graph(step.routine)
                earlier |= {(step.routine, last, False) for last in graph.predecessors[graph.exit]}
            pending += earlier - seen
            seen |= earlier
        return True

    def _hides_its_way(self, routine: int, at: int) -> bool:
        graph = self._flow.graph(routine)
        match step := graph.code[at]:
            case ins.JumpUnless(_, ex.Compare(_, ex.Local(slot), limit)) if self._counts_turns(
                routine, slot
            ):
                tested = limit
            case ins.JumpUnless(condition=tested) | ins.Switch(value=tested):
                pass
            case ins.Next():
                tested = ex.Length(ex.Local(step.items, graph.routine.locals[step.items]))
            case _:
                return False
        if not self._secrets.is_secret(Use(routine, at, tested)):
            return False
        sites = self._flow.effects.of_code(routine, graph.region(at)).sites
        if not any(self._traces.of(Point(site.routine, site.at)).events for site in sites):
            return False
        return not self._traces.is_told_apart(routine, at)

    def _counts_turns(self, routine: int, slot: int) -> bool:
        """Whether it is a loop's own count of the players passed over since the last turn.

        Anyone who has followed the loop's tests knows it.
        """
        graph = self._flow.graph(routine)
        kinds = set()
        for at in graph.writers(slot):
            match graph.code[at] if at >= 0 else None:
                case ins.SetLocal(value=ex.Const(0)):
                    kinds.add("reset")
                case ins.SetLocal(value=ex.Arithmetic("+", ex.Local(own), ex.Const(1))) if (
                    own == slot
                ):
                    kinds.add("count")
                case _:
                    return False
        return len(kinds) == 2 and not graph.routine.local_ref(slot).name

    @cached_property
    def _ids(self) -> Counter[str]:
        return Counter(step.id for _, _, step in self._flow.questions)
