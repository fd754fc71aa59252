"""The `functions` and `phases` sections."""

from __future__ import annotations

from typing import Literal

from ruleengine.document.nodes import bare_name
from ruleengine.language.declarations.signatures import signature
from ruleengine.language.lowering.body import Context
from ruleengine.language.symbols.entries import Event, Function
from ruleengine.syntax import steps as st


def declare(context: Context) -> None:
    sections: dict[str, Literal["function", "phase"]] = {"functions": "function", "phases": "phase"}
    for section, kind in sections.items():
        for key, node in context.section(section):
            with context.report.recovering(bare_name(key.text)):
                name, parameters = signature(key)
                context.symbols.declare(name, kind, key.place)
                is_phase = kind == "phase"
                context.symbols.functions[name] = Function(
                    name,
                    key.place,
                    parameters,
                    node,
                    kind=kind,
                    is_phase=is_phase,
                    is_action=is_phase,
                    event=Event("call", name),
                )


def check_unreached(context: Context, function: Function) -> None:
    """Finds what faults it can in a function that nothing calls."""
    if not function.parameters:
        context.instance(function, ())
    elif function.source and isinstance(tree := context.parser.block(function.source), st.Line):
        for step in tree.steps:
            context.report.diagnostics.extend(
                step.diagnostics if isinstance(step, st.Invalid) else ()
            )
