"""Secrets held in `let` and `choose` names, which a sample does not redraw."""

from __future__ import annotations

from collections.abc import Iterator

from ruleengine.diagnostics import Diagnostic
from ruleengine.engine.lowlevel import Frame, Position
from ruleengine.i18n import msg, problem
from ruleengine.program.analysis.control_flow import ENTRY, ControlFlow, written_slots
from ruleengine.program.analysis.dataflow import reachable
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
        flow = ControlFlow(routine)
        for slot, type_ in enumerate(routine.locals):
            is_secret = ours[slot] != theirs[slot] and type_.base not in ("piece", "zone")
            if is_secret and _is_live(flow, at, slot):
                setters = [routine.code[n].place for n in flow.reaching(at, slot) if ENTRY < n < at]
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


def _is_live(flow: ControlFlow, at: int, slot: int) -> bool:
    """Whether the value that the local has at that instruction may be read after it."""

    def onward(node: int) -> tuple[int, ...]:
        is_overwritten = node != flow.exit and slot in written_slots(flow.code[node])
        return () if is_overwritten else flow.successors[node]

    def reads(step: ins.Instruction) -> bool:
        is_own_field = isinstance(step, ins.Ask) and slot in written_slots(step)
        return not is_own_field and any(ex.is_local(part, slot) for part in ex.walk(step))

    return any(reads(flow.code[n]) for n in reachable([at], onward) if n not in (at, flow.exit))
