"""Which loops and calls could go on for ever: `while` and its like, and recursion.

A loop over a list always ends, so it is never called endless, however long it takes.
"""

from __future__ import annotations

from collections.abc import Iterator

from ruleengine.program.analysis.call_graph import CallGraph
from ruleengine.program.ir import expressions as ex
from ruleengine.program.ir import instructions as ins
from ruleengine.program.ir.model import Program


def closes_open_loop(code: tuple[ins.Instruction, ...], at: int) -> bool:
    """Whether that instruction jumps back to anything but the head of a loop over a list."""
    step = code[at]
    if not isinstance(step, ins.Jump) or step.target > at:
        return False
    head = code[step.target]
    return not (isinstance(head, ins.Next) and head.target > at)


class OpenLoops:
    """Finds cycles of calls by Tarjan's algorithm, from a routine when it is first asked about."""

    def __init__(self, program: Program) -> None:
        self._routines, self._calls = program.routines, CallGraph(program)
        self._visited: set[int] = set()
        self._recursive: set[int] = set()
        self._inner_calls: set[int] = set()

    def is_recursive(self, routine: int) -> bool:
        if routine not in self._visited:
            self._search(routine)
        return routine in self._recursive

    def recurs(self, call: ex.Call | ins.Invoke) -> bool:
        """Whether that very call can lead back to the routine that makes it."""
        return self.is_recursive(call.routine) and id(call) in self._inner_calls

    def enters_loop(self, call: ex.Call) -> bool:
        """Whether it starts a routine that is recursive or has an open loop of its own."""
        code = self._routines[call.routine].code
        if self.is_recursive(call.routine):
            return not self.recurs(call)
        return any(closes_open_loop(code, at) for at in range(len(code)))

    def _search(self, root: int) -> None:
        waiting: list[int] = []
        lowest: dict[int, int] = {}  # For each routine that is waiting, a position in that list.
        path: list[tuple[int, int, Iterator[int]]] = []

        def enter(routine: int) -> None:
            self._visited.add(routine)
            lowest[routine] = len(waiting)
            path.append((routine, len(waiting), iter(self._calls.callees(routine))))
            waiting.append(routine)

        enter(root)
        while path:
            routine, position, callees = path[-1]
            if (callee := next(callees, None)) is None:
                path.pop()
                if lowest[routine] < position:
                    lowest[path[-1][0]] = min(lowest[path[-1][0]], lowest[routine])
                    continue
                self._note_component(set(waiting[position:]))
                while len(waiting) > position:
                    del lowest[waiting.pop()]
            elif callee not in self._visited:
                enter(callee)
            elif callee in lowest:
                lowest[routine] = min(lowest[routine], lowest[callee])

    def _note_component(self, members: set[int]) -> None:
        for member in members:
            for _, call in self._routines[member].calls:
                if call.routine in members:
                    self._recursive.add(member)
                    self._inner_calls.add(id(call))
