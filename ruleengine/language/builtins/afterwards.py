"""The step `afterwards`, which leaves something until a `together` is over."""

from __future__ import annotations

from ruleengine.diagnostics import error
from ruleengine.i18n import msg, problem
from ruleengine.language.builtins.registry import built_in
from ruleengine.language.lowering import calls
from ruleengine.language.lowering.body import Body, Generated
from ruleengine.program.ir import instructions as ins
from ruleengine.syntax import expressions as sx
from ruleengine.syntax import walk


@built_in("afterwards(call)", True)
def _afterwards(body: Body, at: sx.Span, written: sx.Syntax) -> None:
    """The call becomes a routine, whose parameters are the names that it uses."""
    call = sx.Call(written.at, written, ()) if isinstance(written, sx.Name) else written
    if not isinstance(call, sx.Call):
        raise error(
            written.at.place,
            problem("not-a-function", "`{text}` is not a function", text=written.at.text),
            msg("put the steps in a function, and write `afterwards(claim(p, card))`"),
        )
    used = dict.fromkeys(node.name for node in walk(call) if isinstance(node, sx.Name))
    names = tuple(name for name in used if body.scope_of(name))
    values = [body.value(sx.Name(written.at, name)) for name in names]

    def build(inner: Body) -> None:
        with inner.in_step(at.place, heading=written.at.text):
            calls.lower(inner, call, False)

    function = Generated(
        f"{body.name} afterwards", at.place, names, build=build, kind="afterwards", row=body.row
    )
    found = body.context.instance(function, tuple(value.type for value in values))
    arguments = tuple(value.expr for value in values)
    body.emit(ins.Invoke(body.action(at.place), found.routine, arguments, waits_for_join=True))
