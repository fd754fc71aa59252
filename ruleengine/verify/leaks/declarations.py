"""Finds a public variable that should have been declared secret."""

from __future__ import annotations

from collections.abc import Iterable

from ruleengine.diagnostics import Place
from ruleengine.i18n import msg
from ruleengine.program.analysis.secrets import Secrets
from ruleengine.program.analysis.value_flow import Use, ValueFlow
from ruleengine.program.ir import expressions as ex
from ruleengine.program.ir.model import Family, Program
from ruleengine.verify.counterexamples.findings import Note


def missing_seen_by(program: Program, changed: Iterable[Family], blamed: Place) -> Note | None:
    """A note on the declaration of the variable, among `changed`, that the blamed line leaks by.

    Only if it holds nothing but secrets. One that also follows the open play is meant to be
    public, and so is one from a variant's base: then the step is at fault.
    """
    for family in changed:
        is_candidate = family.seen_by == "everyone" and family.place.file == blamed.file
        if is_candidate and _holds_only_secrets(program, family, blamed):
            told = msg(
                "note: `{name}` is public, but is only ever worked out from secrets."
                " To hide it, give it `seen_by` and `values`",
                name=family.name,
            )
            return Note(family.place, told)
    return None


def _holds_only_secrets(program: Program, family: Family, blamed: Place) -> bool:
    """Whether each step that sets it is a reset or depends on a secret, and one is to blame."""
    flow = ValueFlow(program)
    secrets, is_blamed = Secrets(program, flow), False
    for routine, at, store in flow.stores(program.variables.index(family)):
        values = (Use(routine, at, value) for value in ex.operands(store))
        if secrets.decides_step(routine, at) or any(map(secrets.is_secret, values)):
            graph = flow.graph(routine)
            is_blamed |= any(graph.code[n].place == blamed for n in (at, *graph.controllers(at)))
        elif program.routines[routine].kind != "setup" and not isinstance(store.value, ex.Const):
            return False
    return is_blamed
