"""Calls. `x.f(y)` means `f(x, y)`, and a game's own names come before the built-in ones."""

from __future__ import annotations

import re
from contextlib import suppress

from msgspec.structs import replace

from ruleengine.diagnostics import DefinitionError, Diagnostic, closest, error
from ruleengine.i18n import Message, msg, plural, problem
from ruleengine.language.errors import Reported
from ruleengine.language.lowering import targets
from ruleengine.language.lowering.body import Body, Lowered
from ruleengine.language.lowering.coercion import as_piece, sure
from ruleengine.language.symbols.entries import Function, Typed
from ruleengine.program.ir.values import Type
from ruleengine.syntax import expressions as sx

_SUM = re.compile(r"([^\W\d][\w.]*) *([-+*]) *([\w.]+)")
_GUESSES = {"len": "count", "size": "count", "random": "roll", "draw": "deal_up_to", "print": "say"}
_GUESSES |= {
    "connected": "joined",
    "within": "reach",
    "path": "shortest_path",
    "trail": "longest_trail",
}


class NoValue(DefinitionError):
    """A step was written where a value is needed."""


def is_callable(body: Body, owner: Type, name: str) -> bool:
    return (
        name in body.context.built_ins
        or name in body.symbols.functions
        or bool(_code(body, owner, name))
    )


def _code(body: Body, owner: Type, name: str) -> Function | None:
    if owner.base not in ("row", "piece") or owner.is_list:
        return None
    return body.symbols.tables[owner.table].code.get(name)


def method_call(node: sx.Member, owner: Typed) -> sx.Call:
    """`x.f` as the call `x.f()`, when `x` is lowered already."""
    return sx.Call(node.at, replace(node, owner=Lowered(node.owner.at, node.owner, owner)), ())


def value(body: Body, node: sx.Call) -> Typed:
    result = lower(body, node, True)
    if result is None:
        hint = msg("a function gives one with `return`, on some path that does not call itself")
        is_built_in = (
            isinstance(node.callee, sx.Name) and node.callee.name in body.context.built_ins
        )
        message = problem(
            "no-value", "`{text}` does something, but gives no value", text=node.at.text
        )
        raise NoValue(Diagnostic(node.at.place, message, None if is_built_in else hint))
    return result


def lower(body: Body, node: sx.Call, needs_value: bool) -> Typed | None:
    callee = node.callee
    if isinstance(callee, sx.Name):
        return _call(body, node.at, callee, node.arguments, needs_value)
    if not isinstance(callee, sx.Member):
        raise error(
            callee.at.place,
            problem("not-a-function", "`{text}` is not a function", text=callee.at.text),
        )
    owner, owner_at = body.value(callee.owner), callee.owner.at
    if owner.type.base == "target" and _code(body, owner.type.erased, callee.name.name):
        owner = as_piece(body, owner, owner_at)
    code = _code(body, owner.type, callee.name.name)
    if code is not None:
        with suppress(DefinitionError):  # An id that several pieces share stays an id.
            owner = as_piece(body, owner, owner_at)
        owner = sure(owner, owner_at)
        body.symbols.used.add((body.symbols.tables[owner.type.table].type, callee.name.name))
    arguments = (Lowered(owner_at, callee.owner, owner), *node.arguments)
    if code is not None:
        return _call_function(body, node.at, code, arguments, needs_value, 1)
    return _call(body, node.at, callee.name, arguments, needs_value, owner.type)


def _call(
    body: Body,
    at: sx.Span,
    callee: sx.Name,
    arguments: tuple[sx.Syntax, ...],
    needs_value: bool,
    owner: Type | None = None,
) -> Typed | None:
    context, name = body.context, callee.name
    if function := context.symbols.functions.get(name):
        context.symbols.used.add((None, name))
        return _call_function(body, at, function, arguments, needs_value, 0)
    if known := context.built_ins.get(name):
        if not known.least <= len(arguments) <= known.most:
            message = problem(
                "wrong-argument-count",
                "`{name}` cannot take {values}",
                name=name,
                values=_values(len(arguments)),
            )
            raise error(at.place, message, msg("write `{usage}`", usage=known.usage))
        if not needs_value and not known.is_step:
            raise unused_value(at)
        return known.lower(body, at, *arguments)
    if context.report.is_poisoned(name):
        raise Reported
    if owner and owner.base == "unknown":
        raise error(
            callee.at.place,
            problem(
                "unknown-member",
                "{type} has no `{name}`",
                type=context.symbols.describe(owner),
                name=name,
            ),
        )
    code = context.symbols.tables[owner.table].code if owner and owner.table >= 0 else {}
    match = _GUESSES.get(name) or closest(
        name, [*context.symbols.functions, *code, *context.built_ins]
    )
    hint = (
        msg("did you mean `{name}`?", name=match) if match else msg("define it under `functions`")
    )
    if owner and owner.table >= 0 and name in context.symbols.tables[owner.table].headings:
        hint = msg("declare the column under `fields`, as in `{name}(p): nothing`", name=name)
    if name == "end":
        hint = msg("write `end NAME`, without brackets")
    raise error(
        callee.at.place, problem("unknown-function", "unknown function `{name}`", name=name), hint
    )


def _call_function(
    body: Body,
    at: sx.Span,
    function: Function,
    arguments: tuple[sx.Syntax, ...],
    needs_value: bool,
    implied: int,
) -> Typed | None:
    if not function.required <= len(arguments) <= len(function.parameters):
        most = function.required if len(arguments) < function.required else None
        listed = function.parameters[implied:most]
        message = problem(
            "wrong-argument-count",
            "`{name}` takes {values}, not {given}",
            name=function.name,
            values=_values(len(listed)),
            given=len(arguments) - implied,
        )
        raise error(
            at.place,
            message,
            msg("write `{name}({parameters})`", name=function.name, parameters=", ".join(listed)),
        )
    values = [
        body.value(argument, body.symbols.type_called(parameter))
        for argument, parameter in zip(arguments, function.parameters, strict=False)
    ]
    values += [default(body, function, name) for name in function.parameters[len(arguments) :]]
    if body.context.needs.targets:
        values = [targets.widened(body, function, n, value, at) for n, value in enumerate(values)]
    return body.call(function, values, at.place, needs_value, at)


def default(body: Body, function: Function, parameter: str) -> Typed:
    """The value of an input that a call leaves out. It cannot see the caller's own names."""
    scopes, body.scopes = body.scopes, [{}]
    try:
        return body.value(function.defaults[parameter], body.symbols.type_called(parameter))
    finally:
        body.scopes = scopes


def unused_value(at: sx.Span) -> DefinitionError:
    hint = msg("keep it with `let x = ...`, or give it back with `return`")
    if found := _SUM.fullmatch(at.text):
        step = f"{found[1]} {found[2]}= {found[3]}"
        hint = msg("to change `{name}`, write `{step}`", name=found[1], step=step)
    return error(
        at.place,
        problem("unused-value", "`{text}` works out a value, but nothing uses it", text=at.text),
        hint,
    )


def _values(count: int) -> Message:
    return plural("{n} value", "{n} values", count)
