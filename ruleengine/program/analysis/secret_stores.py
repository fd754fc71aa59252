"""The secret variables that a secret answer might change.

They become unknown whether or not it does, or else their staying known would give it away.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator

from msgspec.structs import replace

from ruleengine.program.ir import instructions as ins
from ruleengine.program.ir.model import Program


def secret_slots(program: Program, routine: int, at: int, seat: int) -> list[int]:
    """The seat's own and the table's, that the `Fork` or the `Ask` at `at` may go on to set."""
    if all(family.seen_by == "everyone" for family in program.variables):
        return []
    stores = _secret_stores(program, routine, at)
    return [
        slot
        for family in (program.variables[v] for v in sorted({s.variable for _, _, s in stores}))
        for slot in family.slots
        if family.owner(slot, "player") in (seat, None) and family.owner(slot, "piece") is None
    ]


def veiled(program: Program) -> Program:
    """A constant is no longer obvious where a secret answer decides whether it is stored."""
    routines = list(program.routines)
    for index, routine in enumerate(program.routines):
        for at, step in enumerate(routine.code):
            if isinstance(step, ins.Ask) and step.secret:
                for owner, where, store in _secret_stores(program, index, at):
                    code = list(routines[owner].code)
                    code[where] = replace(store, obvious=False)
                    routines[owner] = replace(routines[owner], code=tuple(code))
    return replace(program, routines=tuple(routines))


def _secret_stores(program: Program, routine: int, at: int) -> Iterator[tuple[int, int, ins.Store]]:
    pending: list[tuple[int, Iterable[int]]] = [
        (routine, range(at + 1, _end(program.routines[routine], at)))
    ]
    called = set()
    while pending:
        owner, stretch = pending.pop()
        for where in stretch:
            match step := program.routines[owner].code[where]:
                case ins.Store() if program.variables[step.variable].seen_by != "everyone":
                    yield owner, where, step
                case ins.Invoke() if step.routine not in called:
                    called.add(step.routine)
                    pending.append((step.routine, range(len(program.routines[step.routine].code))))


def _end(routine: ins.Routine, at: int) -> int:
    """The join of a `Fork`, or where the branches of an `Ask` meet again."""
    first = routine.code[at]
    if not isinstance(first, ins.Ask):
        return max(ins.targets(first))
    places = {branch.place for branch in first.branches}
    exits = (s.target for s in routine.code[at:] if isinstance(s, ins.Jump) and s.place in places)
    return next(exits, max(ins.targets(first)))
