"""The `functions` and `phases` sections."""

from __future__ import annotations

from typing import Literal

from ruleengine.document.nodes import bare_name
from ruleengine.i18n import msg, problem
from ruleengine.language.lowering import calls
from ruleengine.language.lowering.body import Context
from ruleengine.language.signatures import signature
from ruleengine.language.symbols.entries import Event, Function
from ruleengine.syntax import steps as st


def declare(context: Context) -> None:
    sections: dict[str, Literal["function", "phase"]] = {"functions": "function", "phases": "phase"}
    for section, kind in sections.items():
        for key, node in context.section(section):
            with context.report.recovering(bare_name(key.text)):
                name, inputs = signature(key)
                context.symbols.declare(name, kind, key.place)
                is_phase = kind == "phase"
                context.symbols.functions[name] = Function(
                    name,
                    key.place,
                    inputs.names,
                    node,
                    defaults=inputs.defaults,
                    kind=kind,
                    is_phase=is_phase,
                    is_action=is_phase,
                    event=Event("call", name),
                )


def check_defaults(context: Context) -> None:
    """Checks each input's default, even if no call needs it, and warns of a hidden input.

    A variant may hide an input of its base in silence: the input may be newer than the variant.
    """
    code = [function for table in context.symbols.tables for function in table.code.values()]
    for function in (*context.symbols.functions.values(), *code):
        for name in function.defaults:
            with context.report.recovering():
                calls.default(context.body("", function.place), function, name)
            other = context.symbols.place_of(name)
            if other and (other.file == function.place.file or other.file not in context.variants):
                message = problem(
                    "hidden-input",
                    "`{name}` means what is declared at {where}, so this input cannot be read",
                    name=name,
                    where=other,
                )
                context.report.warn(function.place, message, msg("choose another name"))


def check_unreached(context: Context, function: Function) -> None:
    """Finds what faults it can in a function that nothing calls."""
    if not function.parameters:
        context.instance(function, ())
    elif function.source and isinstance(tree := context.parser.block(function.source), st.Line):
        for step in tree.steps:
            context.report.diagnostics.extend(
                step.diagnostics if isinstance(step, st.Invalid) else ()
            )
