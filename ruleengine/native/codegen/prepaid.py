"""Works out the most work that small steps can do, so that the playout build need not count it.

That much is charged on entering a routine and at the head of each loop. It is far more than is
used, so a game that runs out is played again in a build with more room, which counts exactly.
"""

from __future__ import annotations

from math import inf

from ruleengine.program.analysis.list_lengths import Capacities
from ruleengine.program.analysis.open_loops import OpenLoops, closes_open_loop
from ruleengine.program.ir import expressions as ex
from ruleengine.program.ir import instructions as ins
from ruleengine.program.limits import WORK_PER_TURN

HELD_BACK = 1_000_000
"""An answer renews the work, and so wipes out what was paid for the steps after it. This covers
all such steps together."""
_MOST_FOR_A_STEP = 4_000
_DEEPEST_CALL = 12
_FREE_NODES = (
    *(ex.Const, ex.Option, ex.Local, ex.Address, ex.Load, ex.Lookup, ex.Face, ex.Where, ex.Top),
    *(ex.Contents, ex.Length, ex.Need, ex.Arithmetic, ex.Compare, ex.Logic, ex.Not, ex.Either),
    *(ex.MakeList, ex.Concat, ex.Item, ex.Position, ex.Let),
)
_FREE_STEPS = (
    *(ins.SetLocal, ins.Store, ins.JumpUnless, ins.Switch, ins.Next, ins.Return, ins.Move),
    *(ins.Roll, ins.Assert, ins.End, ins.Fork),
)


class Prepaid:
    def __init__(self, capacities: Capacities, loops: OpenLoops) -> None:
        self._routines, self._capacities, self._loops = (
            capacities.program.routines,
            capacities,
            loops,
        )
        self._steps: dict[int, list[int | None]] = {}
        self._left, self._depth = HELD_BACK, 0

    def steps(self, routine: int) -> list[int | None]:
        """For each instruction, the work that is paid for it, or `None` if it counts its own."""
        if routine not in self._steps:
            code = self._routines[routine].code
            self._steps[routine] = [None] * len(code)
            if not self._loops.is_recursive(routine) and self._depth < _DEEPEST_CALL:
                self._depth += 1
                found = [self._of_step(routine, at) for at in range(len(code))]
                self._depth -= 1
                paid = [int(work) if work <= _MOST_FOR_A_STEP else None for work in found]
                waits = any(isinstance(step, ins.Ask | ins.Invoke | ins.Fork) for step in code)
                if (held := sum(filter(None, paid)) * waits) <= self._left:
                    self._left -= held
                    self._steps[routine] = paid
        return self._steps[routine]

    def whole(self, routine: int) -> int | None:
        """All that a pure routine can do, if its callers pay for that, and it counts nothing."""
        paid, found = self.steps(routine), self._routines[routine]
        if not found.is_pure or found.is_trial or None in paid or _loops_in(found.code):
            return None
        return sum(filter(None, paid))

    def charges(self, routine: int) -> dict[int, int]:
        """What to charge at each instruction that heads a loop. -1 stands for the way in."""
        paid = self.steps(routine)
        if self.whole(routine) is not None:
            return {}
        ranges = {**_loops_in(self._routines[routine].code), -1: len(paid)}
        return {at: sum(filter(None, paid[max(0, at) : end + 1])) for at, end in ranges.items()}

    def _of_step(self, routine: int, at: int) -> float:
        code = self._routines[routine].code
        step = code[at]
        match step:
            case ins.Jump():
                return inf if closes_open_loop(code, at) else WORK_PER_TURN
            case ins.Ask() if not step.is_wide:
                offers = (self._of_branch(routine, branch) for branch in step.branches)
                return self._of(routine, step.player) + sum(offers)
            case ins.Invoke():
                return WORK_PER_TURN + self._of(routine, *step.arguments)
        return self._of(routine, *ex.operands(step)) if isinstance(step, _FREE_STEPS) else inf

    def _of_branch(self, routine: int, branch: ins.Branch) -> float:
        work, times = self._of(routine, branch.condition, branch.where), 1.0
        for index in range(len(branch.fields)):
            values = branch.offered(index)
            length = self._longest(routine, values)
            work += times * (self._of(routine, values) + length)
            times *= length
        return work

    def _longest(self, routine: int, node: ex.Expr) -> float:
        return max(1, self._capacities.proven(routine, node))

    def _of(self, routine: int, *nodes: ex.Expr | None) -> float:
        return sum(self._of_node(routine, node) for node in nodes if node is not None)

    def _of_node(self, routine: int, node: ex.Expr) -> float:
        match node:
            case ex.Fold():
                length = self._longest(routine, node.source)
                each = 1 + self._of(routine, node.condition, node.body, node.stop_at)
                return self._of(routine, node.source) + (node.work or 0) + length * each
            case ex.Range():
                return self._of(routine, node.low, node.high) + self._longest(routine, node)
            case ex.Call() if not self._loops.is_recursive(node.routine):
                own = self._routines[node.routine].call_cost.work + (self.whole(node.routine) or 0)
                return own + self._of(routine, *node.arguments)
        return self._of(routine, *ex.operands(node)) if isinstance(node, _FREE_NODES) else inf


def _loops_in(code: tuple[ins.Instruction, ...]) -> dict[int, int]:
    """For each instruction that is jumped back to, the last that does so."""
    found: dict[int, int] = {}
    for at, step in enumerate(code):
        if isinstance(step, ins.Fork):
            found[at + 1] = max(step.target, found.get(at + 1, 0))
        for target in ins.targets(step):
            if target <= at:
                found[target] = max(at, found.get(target, 0))
    return found
