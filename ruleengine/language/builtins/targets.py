"""Asks whether a target is a player or a piece."""

from __future__ import annotations

from ruleengine.i18n import msg
from ruleengine.language.builtins.registry import built_in
from ruleengine.language.lowering import target_values
from ruleengine.language.lowering.body import Body
from ruleengine.language.lowering.coercion import is_present, mismatch
from ruleengine.language.symbols.entries import Typed
from ruleengine.program.ir import expressions as ex
from ruleengine.program.ir.values import BOOL
from ruleengine.syntax.expressions import Span, Syntax


@built_in("is_player(target)")
def _is_player(body: Body, at: Span, target: Syntax) -> Typed:
    """A function's input that is tested so becomes a target, whatever the function is given."""
    found, context = body.value(target), body.context
    if found.type.is_list or found.type.base not in ("piece", "player", "target"):
        raise mismatch(context, target.at, found.type, msg("a piece or a player"))
    context.has_targets = True
    if found.type.base == "target":
        found = target_values.if_it_is(body, found, "player", target.at)
    elif found in body.parameters:
        kinds = [table.index for table in body.symbols.tables if table.is_kind]
        kinds = [found.type.table] if found.type.base == "piece" else kinds
        if len(kinds) == 1:
            context.found.targets[body.name, body.parameters.index(found)] = kinds[0]
    return Typed(is_present(found.expr) if found.type.base == "player" else ex.FALSE, BOOL)
