"""Which instructions may run so often that it pays to spend load time on them."""

from __future__ import annotations

from ruleengine.program.analysis.call_graph import CallGraph
from ruleengine.program.ir import expressions as ex
from ruleengine.program.ir import instructions as ins
from ruleengine.program.ir.model import Program

_LONG_LIST = 9


class HotCode:
    """A guess: a long loop over rows or numbers, and all that it calls."""

    def __init__(self, program: Program) -> None:
        self._routines, calls = program.routines, CallGraph(program)
        entries = (program.main, program.lead, program.score)
        self._used = set(calls.closure(entry for entry in entries if entry is not None))
        self._repeated = {n for n in self._used if _repeats(program.routines[n])}
        sites = (site for number in self._used for site in calls.sites(number))
        called = [
            call.routine
            for number, at, call in sites
            if type(call) is ex.Call and self.holds(number, self._routines[number].code[at])
        ]
        self._repeated.update(calls.closure(called))

    def holds(self, routine: int, step: ins.Instruction) -> bool:
        if routine in self._repeated:
            return True
        if routine not in self._used:
            return False
        if type(step) is ins.Ask:
            tested = (branch for branch in step.branches if branch.where or branch.fields[1:])
            if any(_is_long(field.source) for branch in tested for field in branch.fields):
                return True
        loops = step.find(ex.Fold)
        return any(_is_long(loop.source) for loop in loops) or bool(step.find(ex.Search))


def _repeats(routine: ins.Routine) -> bool:
    """Whether it is a pure routine with a loop of steps."""
    jumps = ((at, step) for at, step in enumerate(routine.code) if type(step) is ins.Jump)
    return routine.is_pure and any(step.target <= at for at, step in jumps)


def _is_long(source: ex.Expr) -> bool:
    match source:
        case ex.Const(tuple() as items):
            return len(items) >= _LONG_LIST and source.type.base != "piece"
        case ex.Range(ex.Const(int() as low), ex.Const(int() as high)):
            return high - low + 1 >= _LONG_LIST
    return isinstance(source, ex.Call | ex.Local | ex.Lookup) and source.type.base == "row"
