"""`subsets` as a value. Where a player chooses from it, `set_answers` never makes the list."""

from __future__ import annotations

from ruleengine.language.builtins.registry import BUILT_IN, built_in
from ruleengine.language.lowering import set_answers
from ruleengine.language.lowering.body import Body, Lowered
from ruleengine.language.symbols.entries import Typed, typed
from ruleengine.program.ir import expressions as ex
from ruleengine.program.ir.values import NONE
from ruleengine.syntax.expressions import Span, Syntax


@built_in("subsets(items, fewest?, most?)")
def _subsets(body: Body, at: Span, items: Syntax, *sizes: Syntax) -> Typed:
    source, (fewest, most) = set_answers.subsets_of(body, items, *sizes)
    above_zero = ex.Range(ex.Arithmetic("max", fewest, ex.Const(1), at.place), most, at.place)
    given = Lowered(items.at, items, source), Lowered(at, items, typed(above_zero))
    filled = BUILT_IN["combinations"].lower(body, at, *given)
    assert filled is not None
    has_empty = ex.Logic(
        "and", ex.Compare("<=", fewest, ex.Const(0)), ex.Compare(">=", most, ex.Const(0))
    )
    empty = ex.Either(has_empty, ex.Const((NONE,), filled.type), ex.Const((), filled.type))
    return Typed(ex.Concat(empty, filled.expr, at.place), filled.type)
