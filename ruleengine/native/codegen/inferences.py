"""Writes the conclusions that `program/passes/inference.py` noted, for the arena build."""

from __future__ import annotations

from ruleengine.native.codegen import facts
from ruleengine.native.codegen.expressions import ExpressionWriter
from ruleengine.program.ir.instructions import Inference


def infer(expressions: ExpressionWriter, inferences: tuple[Inference, ...], when: str) -> None:
    """`when` is C for whether play went the way that they follow from."""
    out = expressions.out
    if inferences and expressions.unit.hides_pieces:
        with out.under(f"if (IS_TRACKED(s) && {when})"):
            for inference in inferences:
                with out.under(f"if ({expressions.value(inference.condition)})"):
                    facts.narrow(expressions, inference.step)
