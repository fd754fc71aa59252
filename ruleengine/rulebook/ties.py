"""Finds the section that explains a question, from the rules alone.

No position is looked at. So which section opens can tell a player nothing but the question itself.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping

from ruleengine.program.analysis.call_graph import CallGraph
from ruleengine.program.ir import instructions as ins
from ruleengine.program.ir.model import Program


class Ties:
    def __init__(self, program: Program, explained: Mapping[str, Iterable[str]]) -> None:
        """`explained` has the names that each section is tied to, by the section's id."""
        self._program, self._calls = program, CallGraph(program)
        self._sections: dict[str, list[str]] = {}
        for id, names in explained.items():
            for name in names:
                self._sections.setdefault(name, []).append(id)
        self._around: dict[int, list[str]] = {}

    def of_names(self, names: Iterable[str]) -> list[str]:
        """The sections that are tied to the first of the names that has any."""
        return next((self._sections[name] for name in names if name in self._sections), [])

    def of_routine(self, name: str) -> list[str]:
        """The nearest section around the calls of a phase or function, if there is one."""
        numbers = [n for n, routine in enumerate(self._program.routines) if routine.name == name]
        return _shared([self._around_calls(number) for number in numbers])[:1]

    def questions(self) -> dict[str, str]:
        chains: dict[str, list[list[str]]] = {}
        for number, step in questions_in(self._program):
            chain = [*self._sections.get(step.id, ()), *self._chain(number, step)]
            chains.setdefault(step.id, []).append(chain)
        return {id: chain[0] for id, each in chains.items() if (chain := _shared(each))}

    def _chain(self, routine: int, step: ins.Instruction) -> list[str]:
        """The sections around an instruction, the nearest first."""
        names, written = [], step.origin.step
        while written is not None:
            names.append(written.id or "")
            written = written.parent
        if row := step.origin.row:
            names += [row.id, row.table]
        if self._program.routines[routine].kind in ("play", "phase", "function"):
            names.append(self._program.routines[routine].name)
        own = [id for name in names for id in self._sections.get(name, ())]
        return [*own, *self._around_calls(routine)]

    def _around_calls(self, routine: int) -> list[str]:
        if routine not in self._around:
            self._around[routine] = []  # A recursive call adds nothing.
            routines = self._program.routines
            self._around[routine] = _shared(
                [
                    self._chain(site.routine, routines[site.routine].code[site.at])
                    for site in self._calls.callers(routine)
                ]
            )
        return self._around[routine]


def _shared(chains: list[list[str]]) -> list[str]:
    """The sections that are in every chain, or else the first chain."""
    first, *others = [chain for chain in chains if chain] or [[]]
    return list(dict.fromkeys([id for id in first if all(id in o for o in others)] or first))


def questions_in(program: Program) -> Iterator[tuple[int, ins.Ask]]:
    """Each question, with the number of its routine."""
    for number, routine in enumerate(program.routines):
        yield from ((number, step) for step in routine.code if isinstance(step, ins.Ask))
