"""Writes the calls that tell seats a fact, or show them the tops of piles: see `arena/telling.h`.

The lean build gets none of them.
"""

from __future__ import annotations

from ruleengine.native.codegen.expressions import ExpressionWriter
from ruleengine.native.codegen.knowledge import audience
from ruleengine.program.ir import instructions as ins


def narrow(expressions: ExpressionWriter, step: ins.Narrow) -> None:
    """It costs no work. If it fails, the interpreter says whether that is a fault."""
    out = expressions.out
    if not expressions.unit.hides_pieces:
        return
    with out.under("if (IS_TRACKED(s))"):
        work = out.variable("s->work", "int64_t")
        out.line("s->work = WORK_BETWEEN_ANSWERS;")
        lists = (", ".join(expressions.items(each)) for each in (step.pieces, step.values))
        told = ", ".join(f"(List){{{items}}}" for items in lists)
        out.line(f"tell_fact(s, {told}, {audience(expressions, step.audience)}, {manner(step)});")
        out.line(f"s->work = {work};")


def manner(step: ins.Narrow) -> int:
    """The flags `IS_SILENT` and `IS_BY_PLACE`."""
    return step.silent + 2 * step.by_place


def show_tops(expressions: ExpressionWriter) -> None:
    """Comes before each question, `together` and ending."""
    unit = expressions.unit
    if unit.hides_pieces and (zones := unit.layout.open_tops):
        call = f"show_tops(s, {unit.constant(zones)}, {len(zones)})"
        expressions.out.line(f"if (IS_TRACKED(s)) {call};")
