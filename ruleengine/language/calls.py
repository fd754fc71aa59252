"""Calls. `x.f(y)` means `f(x, y)`, and a game's own names come before the built-in ones."""

from __future__ import annotations

from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass

from ruleengine.diagnostics import DefinitionError, closest, error
from ruleengine.language import expressions, functions
from ruleengine.language.body import Body
from ruleengine.language.catalog import Function, Reported, Typed
from ruleengine.language.coercion import as_piece, sure
from ruleengine.program.ir.values import Type
from ruleengine.syntax import expressions as sx


class NoValue(DefinitionError):
    """A step was written where a value is needed."""


@dataclass(frozen=True)
class BuiltIn:
    lower: Callable[..., Typed | None]
    usage: str
    least: int
    most: int
    is_step: bool


BUILT_IN: dict[str, BuiltIn] = {}
_GUESSES = {"len": "count", "size": "count", "random": "roll", "draw": "deal_up_to", "print": "say"}

Lowering = Callable[..., Typed | None]


def built_in(usage: str, is_step: bool = False) -> Callable[[Lowering], Lowering]:
    """Registers `lower(body, at, *arguments)`. In `usage`, `x?` is optional and `...` is more."""

    def register(lower: Lowering) -> Lowering:
        name, listed = usage.rstrip(")").split("(")
        parameters = listed.split(", ")
        least = sum(not parameter.endswith(("?", "...")) for parameter in parameters)
        most = 100 if parameters[-1] == "..." else len(parameters)
        BUILT_IN[name] = BuiltIn(lower, usage.replace("?", ""), least, most, is_step)
        return lower

    return register


def is_callable(body: Body, owner: Type, name: str) -> bool:
    return name in BUILT_IN or name in body.catalog.functions or bool(_code(body, owner, name))


def _code(body: Body, owner: Type, name: str) -> Function | None:
    if owner.base not in ("row", "piece") or owner.is_list:
        return None
    return body.catalog.tables[owner.table].code.get(name)


def value(body: Body, node: sx.Call) -> Typed:
    return _valued(lower(body, node, True), node.at)


def method_value(body: Body, node: sx.Member, owner: Typed, rest: tuple[sx.Syntax, ...]) -> Typed:
    return _valued(_method(body, node.at, node, owner, rest, True), node.at)


def _valued(result: Typed | None, at: sx.Span) -> Typed:
    if result is None:
        hint = "a function gives one with `return`, on some path that does not call itself"
        is_own = at.text.split("(")[0] not in BUILT_IN
        message = f"`{at.text}` does something, but gives no value"
        raise NoValue(*error(at.place, message, hint if is_own else "").args)
    return result


def lower(body: Body, node: sx.Call, needs_value: bool) -> Typed | None:
    if isinstance(node.callee, sx.Member):
        owner = expressions.value(body, node.callee.owner)
        return _method(body, node.at, node.callee, owner, node.arguments, needs_value)
    if not isinstance(node.callee, sx.Name):
        raise error(node.callee.at.place, f"`{node.callee.at.text}` is not a function")
    return _call(body, node.at, node.callee, node.arguments, needs_value)


def _method(
    body: Body,
    at: sx.Span,
    callee: sx.Member,
    owner: Typed,
    rest: tuple[sx.Syntax, ...],
    needs_value: bool,
) -> Typed | None:
    code = _code(body, owner.type, callee.name.name)
    if code is not None:
        with suppress(DefinitionError):  # An id that several pieces share stays an id.
            owner = as_piece(body, owner, callee.owner.at)
        owner = sure(owner, callee.owner.at)
        body.catalog.used.add((body.catalog.tables[owner.type.table].type, callee.name.name))
    # The owner is lowered already, so it is passed on under a name that no designer can write.
    with body.scope():
        body.scopes[-1]["."] = owner
        arguments = (sx.Name(callee.owner.at, "."), *rest)
        if code is not None:
            return _call_function(body, at, code, arguments, needs_value, 1)
        return _call(body, at, callee.name, arguments, needs_value, owner.type)


def _call(
    body: Body,
    at: sx.Span,
    callee: sx.Name,
    arguments: tuple[sx.Syntax, ...],
    needs_value: bool,
    owner: Type | None = None,
) -> Typed | None:
    catalog, name = body.catalog, callee.name
    if function := catalog.functions.get(name):
        catalog.used.add((None, name))
        return _call_function(body, at, function, arguments, needs_value, 0)
    if known := BUILT_IN.get(name):
        if not known.least <= len(arguments) <= known.most:
            message = f"`{name}` cannot take {_values(len(arguments))}"
            raise error(at.place, message, f"write `{known.usage}`")
        if not needs_value and not known.is_step:
            raise unused_value(at)
        return known.lower(body, at, *arguments)
    if name in catalog.faulty:
        raise Reported
    code = catalog.tables[owner.table].code if owner and owner.table >= 0 else {}
    match = _GUESSES.get(name) or closest(name, [*catalog.functions, *code, *BUILT_IN])
    hint = f"did you mean `{match}`?" if match else "define it under `functions`"
    if owner and owner.table >= 0 and (table := catalog.tables[owner.table]):
        written = next((h for h in table.headings if h.split("(")[0] == name), None)
        if written is not None:
            hint = f"declare the column under `fields`, as in `{name}(p): nothing`"
    if name == "end":
        hint = "write `end NAME`, without brackets"
    raise error(callee.at.place, f"unknown function `{name}`", hint)


def _call_function(
    body: Body,
    at: sx.Span,
    function: Function,
    arguments: tuple[sx.Syntax, ...],
    needs_value: bool,
    implied: int,
) -> Typed | None:
    if len(arguments) != len(function.parameters):
        listed = function.parameters[implied:]
        message = f"`{function.name}` takes {_values(len(listed))}, not {len(arguments) - implied}"
        raise error(at.place, message, f"write `{function.name}({', '.join(listed)})`")
    values = [
        expressions.value(body, argument, body.catalog.type_called(parameter))
        for argument, parameter in zip(arguments, function.parameters, strict=True)
    ]
    return functions.call(body, function, values, at.place, needs_value, at)


def unused_value(at: sx.Span) -> DefinitionError:
    hint = "keep it with `let x = ...`, or give it back with `return`"
    return error(at.place, f"`{at.text}` works out a value, but nothing uses it", hint)


def _values(count: int) -> str:
    return f"{count} value{'' if count == 1 else 's'}"
