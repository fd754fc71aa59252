"""Parses what is written on one line: expressions, statements and triggers. Nothing raises."""

from __future__ import annotations

import dataclasses
import re
from typing import Literal

from msgspec.structs import replace

from ruleengine.diagnostics import DefinitionError, Diagnostic
from ruleengine.document.nodes import Broken, Node, Scalar, Sequence, text_of
from ruleengine.i18n import msg, problem
from ruleengine.syntax import brackets, steps, until
from ruleengine.syntax import expressions as sx
from ruleengine.syntax.parser import parse_expression, parse_steps

_KEYWORDS = {"nothing": steps.Nothing, "break": steps.Break, "continue": steps.Continue}
_TRIGGER = re.compile(
    r"(?:(?P<after>after)|instead(?:\s+of)?|(?P<modify>modify))\s+(?P<event>\S+)"
    r"(?:\s+in\s+(?P<zones>[^\s,]+(?:\s*,\s*[^\s,]+)*))?"
    r"(?:\s+when\s+(?P<when>.+?))?"
    r"\s+(?(modify)to|do)\s+(?P<action>.+)"
)
_TRIGGER_FORMS = {
    "after": msg("write `after EVENT in ZONE when TEST do STEPS`"),
    "instead": msg("write `instead of EVENT in ZONE when TEST do STEPS`"),
    "modify": msg("write `modify VALUE in ZONE when TEST to NEW_VALUE`"),
}


def expression(source: Node | sx.Span) -> sx.Syntax:
    """The expression in a scalar or a span, or the list that a YAML list of them spells."""
    if isinstance(source, Broken):
        return sx.InvalidExpression(_whole(source), ())
    try:
        if isinstance(source, sx.Span):
            return parse_expression(source.scalar, source.start, source.end)
        return _spelt(source)
    except DefinitionError as fault:
        return sx.InvalidExpression(_whole(source), fault.diagnostics)


def _spelt(source: Node) -> sx.Syntax:
    if not isinstance(source, Sequence):
        return parse_expression(source)
    items = tuple(map(_spelt, source.items))
    shown = "[" + ", ".join(item.at.text for item in items) + "]"
    return sx.ListOf(_whole(Scalar(shown, source.place)), items)


def clause(source: Node) -> steps.Each:
    """`p in players`, with or without a trailing `if`."""
    found = expression(source)
    if isinstance(found, sx.InvalidExpression):
        return found
    if each := sx.as_clause(found):
        return each
    items = found.name if isinstance(found, sx.Name) else "players"
    fault = Diagnostic(
        found.at.place,
        problem("not-a-clause", "this needs a name for each item, `in`, and a list"),
        msg("write it like `p in {items}`", items=items),
    )
    return sx.InvalidExpression(found.at, (fault,))


def line(source: Scalar | sx.Span) -> steps.Line:
    """The statements in a scalar or a span. If it cannot be parsed it holds one `Invalid`."""
    at = _whole(source)
    lasting = until.phrases(at)
    try:
        parsed = parse_steps(at.scalar, at.start, at.end, [each.span() for each in lasting])
    except DefinitionError as fault:
        faults = fault.diagnostics
        if (
            faults[0].code == "unexpected-token"
            and " until " in at.text
            and (not lasting or "modify " in at.text)
        ):
            faults = (dataclasses.replace(faults[0], hint=until.advice(at)),)
        invalid = steps.Invalid(faults, "let " in at.text, source=at)
        return steps.Line((invalid,), source=source)
    only = parsed[0] if len(parsed) == 1 and not lasting else None
    return steps.Line(
        tuple(until.attached([*map(_statement, parsed)], at, lasting)), only, source=source
    )


def triggers(source: Scalar) -> list[steps.Trigger | steps.Invalid]:
    """One trigger for each line of the text."""
    lines = re.finditer(r"\S[^\n]*", source.text)
    return [_trigger(sx.Span(source, *found.span())) for found in lines]


def _whole(source: Node | sx.Span) -> sx.Span:
    if isinstance(source, sx.Span):
        return source
    scalar = source if isinstance(source, Scalar) else Scalar(text_of(source), source.place)
    return sx.Span(scalar, 0, len(scalar.text))


def _statement(node: sx.Syntax) -> steps.Step:
    """A trailing `for`, or an `if` with no `else`, governs the whole of `x = 1` or `return 1`."""
    at = node.at
    match node:
        case sx.Assign() | sx.Return() if (
            isinstance(tail := node.value, sx.Conditional) and tail.otherwise is None
        ):
            if sx.as_clause(tail):
                return steps.Invalid((_filter_or_guard(tail),), source=at)
            return _statement(replace(tail, at=at, then=replace(node, value=tail.then)))
        case sx.Assign(value=sx.Comprehension() as loop):
            return _statement(replace(loop, at=at, item=replace(node, value=loop.item)))
        case sx.Assign():
            return steps.Assign(node.target, node.op, node.value, source=at)
        case sx.Let():
            return steps.Let(node.name, node.value, source=at)
        case sx.Return():
            return steps.Return(node.value, source=at)
        case sx.Conditional():
            arms = [steps.Arm(node.condition, _body(node.then), source=at, is_part=True)]
            if node.otherwise is not None:
                arms.append(steps.Arm(None, _body(node.otherwise), source=at, is_part=True))
            return steps.If(tuple(arms), source=at)
        case sx.Comprehension():
            first, *rest = node.clauses
            inner = replace(node, clauses=tuple(rest)) if rest else node.item
            return steps.For(first, _body(inner), source=at)
        case sx.Group():
            return steps.Block((_statement(node.inner),), source=at)
        case sx.Name() if node.name in _KEYWORDS:
            return _KEYWORDS[node.name](node.name, source=at)
        case sx.Words(names=(sx.Name(name="end"), ending)):
            return steps.End(Scalar(ending.name, ending.at.place), source=at)
    return steps.Action(node, source=at)


def _body(node: sx.Syntax) -> steps.Block:
    return steps.Block((_statement(node),), source=node.at, is_part=True)


def _filter_or_guard(tail: sx.Conditional) -> Diagnostic:
    return Diagnostic(
        tail.at.place,
        problem("filter-or-guard", "this `if` could filter the list or guard the step"),
        msg(
            "for a list, write `[{text}]`; for a guard, put the value in (brackets)",
            text=tail.at.text,
        ),
    )


def _trigger(at: sx.Span) -> steps.Trigger | steps.Invalid:
    match = _TRIGGER.fullmatch(brackets.spaces_masked(at.text))
    if match is None:
        usual = msg("start with `after`, `instead of` or `modify`")
        hint = _TRIGGER_FORMS.get(at.text.split()[0], usual)
        unreadable = problem("unreadable-trigger", "cannot read this trigger")
        return steps.Invalid((Diagnostic(at.place, unreadable, hint),), source=at)

    def part(name: str) -> sx.Span:
        return sx.Span(at.scalar, at.start + match.start(name), at.start + match.end(name))

    timing: Literal["after", "instead", "modify"]
    timing = "after" if match["after"] else "modify" if match["modify"] else "instead"
    zones = part("zones").text.split(",") if match["zones"] else []
    return steps.Trigger(
        timing,
        Scalar(part("event").text, part("event").place),
        tuple(Scalar(zone.strip(), part("zones").place) for zone in zones),
        expression(part("when")) if match["when"] else None,
        None if timing == "modify" else line(part("action")),
        expression(part("action")) if timing == "modify" else None,
        source=at,
    )
