"""Secrets held in `let` and `choose` names, which a sample does not redraw."""

from __future__ import annotations

from collections.abc import Iterator

from ruleengine.diagnostics import Diagnostic
from ruleengine.engine.lowlevel import Frame, Position
from ruleengine.i18n import msg, problem
from ruleengine.program.ir import expressions as ex
from ruleengine.program.ir import instructions as ins
from ruleengine.program.ir.values import seat_letter
from ruleengine.verify.counterexamples.findings import Finding
from ruleengine.verify.counterexamples.playthrough import Asked


def kept_secrets(first: Asked, second: Asked) -> Iterator[Finding]:
    """Warns of each live local that differs between two games that the asked seat sees alike.

    A name for a piece is safe, since a sample changes what the piece is.
    """
    machine = first.state.game.machine
    pairs = zip(_frames(first.thread), _frames(second.thread), strict=False)
    for (pc, ours), (other_pc, theirs) in pairs:
        if pc != other_pc or ours == theirs:
            continue
        number = machine.routine_at[pc]
        routine, at = machine.program.routines[number], pc - machine.entries[number]
        for slot, type_ in enumerate(routine.locals):
            is_secret = ours[slot] != theirs[slot] and type_.base not in ("piece", "zone")
            if is_secret and _is_read_later(routine, at, slot):
                setters = [step.place for step in routine.code[:at] if _sets(step, slot)]
                message = problem(
                    "kept-secret",
                    "this name holds a secret while {seat} is asked `{question}`,"
                    " so a bot's guess at it is always right",
                    seat=seat_letter(first.seat),
                    question=first.step.id,
                )
                hint = msg("keep it in a variable that has `seen_by` and `values`")
                place = setters[-1] if setters else routine.place
                yield Finding("kept_secret", Diagnostic(place, message, hint, "warning"))


def _frames(position: Position) -> list[tuple[int, Frame]]:
    """The frames on the call stack, each with the question or the call at which it waits."""
    return [*((pc - 1, frame) for pc, frame, _ in position.stack), (position.pc, position.frame)]


def _sets(step: ins.Instruction, slot: int) -> bool:
    match step:
        case ins.SetLocal() | ins.Roll() | ins.Next():
            return step.slot == slot
        case ins.Invoke():
            return step.result == slot
        case ins.Ask():
            return any(field.slot == slot for branch in step.branches for field in branch.fields)
    return False


def _is_read_later(routine: ins.Routine, at: int, slot: int) -> bool:
    pending = [at]
    visited: set[int] = set()
    while pending:
        here = pending.pop()
        step = routine.code[here]
        is_read = any(ex.is_local(part, slot) for part in ex.walk(step))
        if here != at and is_read and not (isinstance(step, ins.Ask) and _sets(step, slot)):
            return True
        if not _sets(step, slot):
            following = {*ins.targets(step), *([here + 1] if ins.falls_through(step) else ())}
            pending += following - visited
            visited |= following
    return False
