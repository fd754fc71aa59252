"""Indexes constant lists of pieces, as a database would.

A loop such as `c in pawns if c.owner == p` then goes through that owner's pawns alone.
"""

from __future__ import annotations

from collections.abc import Hashable

from msgspec.structs import replace

from ruleengine.program.analysis.static_columns import StaticColumn, StaticColumns
from ruleengine.program.ir import expressions as ex
from ruleengine.program.ir import instructions as ins
from ruleengine.program.ir.model import Program
from ruleengine.program.ir.values import PLAYER
from ruleengine.program.ir.visitor import Transformer


def push_down_filters(program: Program) -> Program:
    """Moves a `where` into the source of a branch's only field, for `group_folds` to see."""
    return _FilterMover(program).run()


class _FilterMover(Transformer):
    def is_affected(self, step: ins.Instruction) -> bool:
        return type(step) is ins.Ask

    def visit_branch(self, branch: ins.Branch) -> ins.Branch:
        if branch.where is None or len(branch.fields) != 1:
            return branch
        field = replace(branch.fields[0], source=branch.offered(0))
        return replace(branch, fields=(field,), where=None)


def group_folds(program: Program) -> Program:
    """Rewrites each fold over constant pieces whose condition starts `piece.column == key`."""
    columns = StaticColumns(program)
    return _Grouper(program, columns).run() if columns.kinds else program


class _Grouper(Transformer):
    def __init__(self, program: Program, columns: StaticColumns) -> None:
        super().__init__(program)
        self._columns = columns
        self._indexes: dict[Hashable, tuple[int, int] | None] = {}

    def is_affected(self, step: ins.Instruction) -> bool:
        return any(fold.condition and type(fold.source) is ex.Const for fold in step.find(ex.Fold))

    def visit_fold(self, node: ex.Fold) -> ex.Expr:
        node = self.generic_visit(node)
        if node.condition is None:
            return node
        test, rest = _first_test(node.condition)
        match node.source, test:
            case ex.Const(tuple() as pieces), ex.Compare("==", read, ex.Local() as key):
                column = self._columns.match(read)
            case _:
                return node
        if column is None or not ex.is_local(column.piece, node.slot) or key.slot == node.slot:
            return node
        name = pieces, column.table, column.arrays
        if name not in self._indexes:
            self._indexes[name] = self._index(pieces, column)
        if (index := self._indexes[name]) is None:
            return node
        (array, size), type_ = index, node.source.type
        above, below = ex.Compare(">=", key, ex.Const(0)), ex.Compare("<", key, ex.Const(size))
        group = ex.Lookup(array, key, type_)
        has_every_key = key.type == PLAYER and size == self.program.players
        checked = ex.Either(ex.Logic("and", above, below), group, ex.Const((), type_))
        source = group if has_every_key else checked
        return replace(node, source=source, condition=rest, work=len(pieces))

    def _index(self, pieces: tuple[int, ...], column: StaticColumn) -> tuple[int, int] | None:
        """The array that lists the pieces for each key, and its length, if the keys are small."""
        values, kind = self._columns.values(column), self.program.tables[column.table].pieces
        if values is None or min(values) < 0 or max(values) >= len(pieces):
            return None
        if not all(piece in kind for piece in pieces):
            return None
        groups: list[list[int]] = [[] for _ in range(1 + max(values))]
        for piece in pieces:
            groups[values[piece - kind.start]].append(piece)
        return self.constant_array(tuple(map(tuple, groups))), len(groups)


def _first_test(condition: ex.Expr) -> tuple[ex.Expr, ex.Expr | None]:
    """Splits `a and b and c` into `a` and `b and c`."""
    if not isinstance(condition, ex.Logic) or condition.op != "and":
        return condition, None
    first, rest = _first_test(condition.left)
    return first, condition.right if rest is None else ex.Logic("and", rest, condition.right)
