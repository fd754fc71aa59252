"""Reads `until end of PHASE`, which may stand anywhere after the assignment that it belongs to.

It is taken out of the line before the grammar reads that, so `until` remains free as a name.
"""

from __future__ import annotations

import re

from msgspec.structs import replace

from ruleengine.diagnostics import Diagnostic
from ruleengine.document.nodes import Scalar
from ruleengine.i18n import Message, msg, problem
from ruleengine.syntax import expressions as sx
from ruleengine.syntax import steps
from ruleengine.syntax.names import NAME
from ruleengine.syntax.visitor import NodeTransformer, walk

_UNTIL = re.compile(
    r""""[^"\n]*"|'[^'\n]*'|\buntil +(?:the +)?end +of +(?:(?:the|this) +)?"""
    rf"(?P<phase>{NAME.pattern})"
)


def advice(at: sx.Span) -> Message:
    if "modify " not in at.text:
        return msg("write it like `x += 2 until end of turn`")
    return msg(
        "put the `modify` under `triggers` and let it read a variable; then change that here, "
        "as in `p.discount += 1 until end of turn`"
    )


def phrases(at: sx.Span) -> list[re.Match[str]]:
    """Those outside quotations, placed in the whole scalar."""
    if "until" not in at.text:
        return []
    return [each for each in _UNTIL.finditer(at.scalar.text, at.start, at.end) if each["phase"]]


def attached(
    statements: list[steps.Step], at: sx.Span, found: list[re.Match[str]]
) -> list[steps.Step]:
    """The statements, with each phrase given to the last assignment before it in its statement."""
    for phrase in found:
        begun = [n for n, step in enumerate(statements) if step.at.start < phrase.start()]
        parts = walk(statements[begun[-1]]) if begun else ()
        changes = [n for n in parts if isinstance(n, steps.Assign)]
        before = [change for change in changes if change.target.at.start < phrase.start()]
        if not before or before[-1].until:
            message = problem("misplaced-until", "`until` must follow a change, such as `+=`")
            fault = Diagnostic(at.scalar.place_at(*phrase.span()), message, advice(at))
            return [steps.Invalid((fault,), "let " in at.text, source=at)]
        phase = Scalar(phrase["phase"], at.scalar.place_at(*phrase.span("phase")))
        statements[begun[-1]] = _Marker(before[-1], phase).visit(statements[begun[-1]])
    return statements


class _Marker(NodeTransformer):
    def __init__(self, change: steps.Assign, phase: Scalar) -> None:
        self._change, self._phase = change, phase

    def visit_Assign(self, node: steps.Assign) -> steps.Assign:
        return replace(node, until=self._phase) if node is self._change else node
