"""Whether a list may hold one value twice, or two pieces with one face."""

from __future__ import annotations

from ruleengine.program.analysis.dataflow import FixedPoint
from ruleengine.program.analysis.value_flow import Use, ValueFlow, filtered
from ruleengine.program.ir import expressions as ex
from ruleengine.program.ir.model import Program


def kinds_with_copies(program: Program) -> set[int]:
    """The kinds of piece in which two pieces have the same face."""
    return {
        number
        for number, table in enumerate(program.tables)
        if len({program.faces[piece] for piece in table.pieces}) < len(table.pieces)
    }


class Repeats:
    """Follows lists through names and calls. Errs towards saying that one repeats."""

    def __init__(self, flow: ValueFlow) -> None:
        self._flow = flow
        self._repeats: FixedPoint[Use, bool] = FixedPoint(self._equation, False)

    def may_repeat(self, items: Use) -> bool:
        """Whether the very same value may occur twice in the list."""
        return self._repeats[items]

    def _equation(self, use: Use) -> bool:
        match node := use.node:
            case ex.Const(tuple() as values):
                return len(set(values)) < len(values)
            case ex.Lookup():
                rows = self._flow.program.arrays[node.array]
                return any(isinstance(row, tuple) and len(set(row)) < len(row) for row in rows)
            case ex.Range() | ex.Contents():
                return False
            case ex.Search():
                return node.op == "groups"
            case ex.MakeList():
                return len(node.items) > 1
            case ex.Fold() if whole := filtered(node):
                return self._repeats[use.part(whole)]
            case ex.Fold("sort") | ex.Either() | ex.Let() | ex.Call() | ex.Local():
                return any(self._repeats[each] for each in self._flow.inputs(use))
        return True
