"""Which tests of a row can be worked out for all the rows at once, as a set of bits."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Any

from ruleengine.program.ir import expressions as ex
from ruleengine.program.ir.instructions import Instruction
from ruleengine.program.ir.model import Program

MOST_ROWS = 512
_MOST_VALUES = 32
_MOST_SETS = 256


def value_count(program: Program, variable: int) -> int | None:
    """How many values the variable has apart from `NONE`, if a set of rows can be kept for each.

    Everyone must see it, and its last axis must be the rows of a table.
    """
    family = program.variables[variable]
    type_, rows = family.type, family.axes[-1] if family.axes else None
    if family.seen_by != "everyone" or type_.is_list or family.is_on_pieces:
        return None
    if rows is None or rows.type.base != "row" or not 0 < len(rows.values) <= MOST_ROWS:
        return None
    sizes = {"bool": 2, "player": program.players}
    count = len(program.tables[type_.table].ids) if type_.base == "row" else sizes.get(type_.base)
    if not count or count > _MOST_VALUES:
        return None
    return count if count * len(family.slots) <= _MOST_SETS * len(rows.values) else None


def variables_in_bit_tests(steps: Iterable[Instruction]) -> set[int]:
    tests: list[ex.Expr | None] = []
    for step in steps:
        for loop in step.find(ex.Fold):
            tests += ex.conjuncts(loop.condition)[: loop.bit_tests] if loop.bit_tests else ()
        tests += (search.condition for search in step.find(ex.Search) if search.by_bits)
    return {part.variable for test in tests for part in ex.walk(test) if isinstance(part, ex.Load)}


def lists_of(program: Program, source: ex.Const | ex.Lookup) -> set[Any]:
    """Each list that it may be."""
    return {source.value} if isinstance(source, ex.Const) else set(program.arrays[source.array])


def keeps_order(program: Program, loop: ex.Fold) -> bool:
    """Whether a loop with bit tests must follow its list, which is not in the order of the rows."""
    is_settled = len(ex.conjuncts(loop.condition)) == loop.bit_tests and loop.body == ex.TRUE
    if loop.op == "any" and is_settled:
        return False
    assert isinstance(loop.source, ex.Const | ex.Lookup)
    return any(list(rows) != sorted(rows) for rows in lists_of(program, loop.source))


def is_monotonic(program: Program, source: ex.Expr) -> bool:
    """Whether each of the lists only rises or only falls, as a ray on a grid does."""
    assert isinstance(source, ex.Const | ex.Lookup)
    lists = lists_of(program, source)
    return all(sorted(set(rows)) in (list(rows), list(rows)[::-1]) for rows in lists)


class BitTests:
    """For a loop that puts each row in `slot`. No such test costs work."""

    def __init__(self, program: Program, slot: int) -> None:
        self._program, self._slot = program, slot

    def accepts(self, node: ex.Expr) -> bool:
        match node:
            case ex.Logic():
                return self.accepts(node.left) and self.accepts(node.right)
            case ex.Not():
                return self.accepts(node.value)
            case ex.Load():
                return not node.type.optional and self.is_field(node)
            case ex.Compare(">" | "==", ex.Position(item, rows, by_bits), ex.Const(0)):
                return ex.is_local(item, self._slot) and (by_bits or self._is_listed(rows))
            case ex.Compare("==" | "!=", left, right):
                own, other = (right, left) if self.is_fixed(left) else (left, right)
                return self.is_fixed(other) and (ex.is_local(own, self._slot) or self.is_field(own))
        return False

    def is_fixed(self, node: ex.Expr) -> bool:
        """Whether it is a name or a literal that is the same for every row."""
        return isinstance(node, ex.Const | ex.Local) and not ex.is_local(node, self._slot)

    def is_field(self, node: ex.Expr) -> bool:
        """Whether it reads the row's own value of a variable that has bit sets."""
        match node:
            case ex.Load(variable, ex.Address(terms=(*others, row))):
                is_own = ex.is_local(row, self._slot) and all(map(self._is_index, others))
                return is_own and value_count(self._program, variable) is not None
        return False

    def _is_index(self, node: ex.Expr) -> bool:
        return self.is_fixed(node) and not node.type.optional and node.type.base != "number"

    def _is_listed(self, rows: ex.Expr) -> bool:
        """A constant list, or one that is looked up by names and perhaps lastly by a field."""
        match rows:
            case ex.Lookup(_, ex.Address(terms=(*others, last))):
                keys = [without_floor(term) for term in others]
                last = without_floor(last)
                return all(map(self.is_fixed, keys)) and (
                    self.is_fixed(last) or self.is_field(last)
                )
            case ex.Lookup(_, index):
                return self.is_fixed(index)
        return isinstance(rows, ex.Const)


def without_floor(term: ex.Expr) -> ex.Expr:
    """A key that may be `NONE` is raised to just below its other values."""
    match term:
        case ex.Arithmetic("max", key, ex.Const()):
            return key
    return term
