"""Secrets held in `let` and `choose` names, which a sample cannot redraw."""

from __future__ import annotations

from collections.abc import Iterator

from ruleengine.diagnostics import Diagnostic
from ruleengine.engine.lowlevel import waiting_frames
from ruleengine.i18n import msg, problem
from ruleengine.program.analysis.control_flow import ENTRY
from ruleengine.program.ir.values import seat_letter
from ruleengine.verify.counterexamples.findings import Finding
from ruleengine.verify.counterexamples.playthrough import Asked


def kept_secrets(first: Asked, second: Asked) -> Iterator[Finding]:
    """Warns of each live local that differs between two games that the asked seat sees alike.

    A name for a piece is safe, since a sample changes what the piece is.
    """
    machine, passed = first.state.game.machine, set[int]()
    frames = (waiting_frames(machine, asked.thread) for asked in (first, second))
    for (number, at, ours), (*other, theirs) in zip(*frames, strict=False):
        if [number, at] != other:
            return
        redraws, given = machine.secret_locals.at(number, at), passed
        passed = {redraw.slot for redraw in redraws if redraw.is_argument}
        own = (redraw for redraw in redraws if not redraw.is_argument)
        redrawn = {each.slot for each in own if each.draws[0].source or each.slot in given}
        routine, flow = machine.program.routines[number], machine.secret_locals.flow.graph(number)
        for slot, type_ in enumerate(routine.locals):
            is_secret = ours[slot] != theirs[slot] and type_.base not in ("piece", "zone")
            if is_secret and slot not in redrawn and flow.is_live(at, slot):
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
