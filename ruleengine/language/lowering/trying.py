"""`try(STEPS, VALUE)`: runs steps, reads a value, and takes the steps back.

A try becomes a routine of the kind `trial`, whose parameters are the names that it uses. Its
callers treat it as pure, and each back end undoes its changes when it returns.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager

from ruleengine.diagnostics import Place, error
from ruleengine.i18n import msg, problem
from ruleengine.language.lowering import calls, functions
from ruleengine.language.lowering.body import Body, Generated, Lowered
from ruleengine.language.lowering.coercion import as_list
from ruleengine.language.symbols.entries import Function, Typed
from ruleengine.program.ir import expressions as ex
from ruleengine.program.ir import instructions as ins
from ruleengine.syntax import expressions as sx
from ruleengine.syntax import walk

_EXAMPLE = msg("write the step and then the value, as in `try(place(p, c), is_safe(p))`")


def written(body: Body, at: sx.Span, arguments: Sequence[sx.Syntax]) -> Typed:
    """Every argument but the last is a step. The last is the value to read after them."""
    *steps, value = arguments
    tried = [_as_call(body, step) for step in steps]
    if isinstance(arguments[0], Lowered):
        raise _not_a_step(arguments[0])
    used = (node.name for part in arguments for node in walk(part) if isinstance(node, sx.Name))
    names = tuple(name for name in dict.fromkeys(used) if body.scope_of(name))

    def build(inner: Body) -> None:
        with inner.in_step(at.place, heading=at.text), inner.in_header():
            for call in tried:
                calls.lower(inner, call, False)
            try:
                result = inner.value(value)
            except calls.NoValue as fault:
                raise error(value.at.place, fault.diagnostics[0].message, _EXAMPLE) from None
            if result.type.base == "zone" and isinstance(result.expr, ex.Const | ex.Address):
                result = as_list(inner, result, value.at)  # Its pieces as the steps left them.
            functions.give(inner, result, value.at)

    values = [body.value(sx.Name(at, name)) for name in names]
    return _trial(body, at.place, names, values, build)


def of_call(body: Body, function: Function, arguments: list[Typed], place: Place) -> Typed:
    """The value of a function that has steps, without what those steps change."""

    def build(inner: Body) -> None:
        result = inner.call(function, inner.parameters, place)
        assert result is not None
        inner.returns = result.type
        inner.emit(ins.Return(inner.origin(place), result.expr))

    return _trial(body, place, (), arguments, build)


@contextmanager
def every_call(body: Body) -> Iterator[None]:
    """Inside, each call of one of the game's functions that has steps is a try of its own."""
    outer, body.tries_calls = body.tries_calls, True
    try:
        yield
    finally:
        body.tries_calls = outer


def _trial(
    body: Body,
    place: Place,
    names: tuple[str, ...],
    values: list[Typed],
    build: Callable[[Body], None],
) -> Typed:
    function = Generated(body.name, place, names, build=build, kind="trial", row=body.row)
    result = body.call(function, values, place)
    assert result is not None
    return result


def _as_call(body: Body, step: sx.Syntax) -> sx.Call:
    if isinstance(step, sx.Call):
        return step
    if isinstance(step, sx.Name) and not body.scope_of(step.name):
        return sx.Call(step.at, step, ())
    raise _not_a_step(step)


def _not_a_step(node: sx.Syntax) -> Exception:
    message = problem("not-a-function", "`{text}` is not a function", text=node.at.text)
    return error(node.at.place, message, _EXAMPLE)
