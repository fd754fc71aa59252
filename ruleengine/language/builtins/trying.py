"""The built-in `try`."""

from __future__ import annotations

from ruleengine.language.builtins.registry import built_in
from ruleengine.language.lowering import trying
from ruleengine.language.lowering.body import Body
from ruleengine.language.symbols.entries import Typed
from ruleengine.syntax import expressions as sx


@built_in("try(step, ...)")
def _try(body: Body, at: sx.Span, *arguments: sx.Syntax) -> Typed:
    return trying.written(body, at, arguments)
