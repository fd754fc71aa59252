"""Warns of a revealed fact that gives away more than the piece that it is about."""

from __future__ import annotations

from collections.abc import Iterator

from ruleengine.diagnostics import Diagnostic
from ruleengine.i18n import msg, problem
from ruleengine.program.analysis.secrets import SecretsAtQuestions
from ruleengine.program.analysis.value_flow import Use
from ruleengine.program.ir import instructions as ins
from ruleengine.program.ir.model import Program


def check_facts(program: Program) -> Iterator[Diagnostic]:
    """To learn which faces `a.rank > b.rank` leaves for `a` is to learn the rank of `b`."""
    told = [
        (Use(number, at, step.values), step)
        for number, routine in enumerate(program.routines)
        for at, step in enumerate(routine.code)
        if type(step) is ins.Narrow and not step.silent
    ]
    if not told:
        return
    secrets = SecretsAtQuestions(program)
    for use, step in told:
        # The one who looks may well know the other value, unless only that one is hidden.
        is_in_doubt = step.audience is None or not secrets.is_secret(use.part(step.pieces))
        if is_in_doubt and secrets.is_secret(use):
            message = problem(
                "fact-tells-more",
                "this fact compares a piece with something that may be secret, and so gives that"
                " away too",
            )
            hint = msg(
                "name the hidden piece first, and keep what everyone knows in a variable; to tell"
                " only the result, use an `announce` step"
            )
            yield Diagnostic(step.place, message, hint, severity="warning")
