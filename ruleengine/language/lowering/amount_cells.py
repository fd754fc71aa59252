"""The cells of a column that is declared as `amount of ...`."""

from __future__ import annotations

from ruleengine.definition import as_amounts
from ruleengine.diagnostics import error
from ruleengine.document.nodes import Mapping, Node, Scalar, Sequence
from ruleengine.document.readers import entries
from ruleengine.i18n import msg, problem
from ruleengine.language.lowering import evaluation
from ruleengine.language.lowering.body import Context
from ruleengine.program.ir.values import Type
from ruleengine.program.limits import LARGEST_NUMBER
from ruleengine.syntax.parser import is_name


def read(context: Context, cell: Node, type_: Type) -> tuple[int, ...]:
    """The count of each word. A word may also be a constant that is an amount."""
    symbols, written = context.symbols, as_amounts(cell)
    table = symbols.tables[type_.counts]
    found = [0] * len(table.ids)
    if isinstance(written, Sequence) and not written.items:
        return tuple(found)
    if not isinstance(written, Mapping):
        message = problem("wrong-cell-type", "this is not {type}", type=symbols.describe(type_))
        raise error(cell.place, message, msg("write it like `2 {word}`", word=table.ids[0]))
    for key, node in entries(written):
        count = evaluation.number(context, node, 0, LARGEST_NUMBER)
        for row, each in enumerate(_term(context, key, type_)):
            found[row] += each * count
    if max(found) > LARGEST_NUMBER:
        message = problem("over-limit", "numbers go up to {limit:,}", limit=LARGEST_NUMBER)
        raise error(cell.place, message)
    return tuple(found)


def _term(context: Context, key: Scalar, type_: Type) -> tuple[int, ...]:
    table, word = context.symbols.tables[type_.counts], key.text
    if word in table.ids:
        return tuple(int(each == word) for each in table.ids)
    if word.isdecimal() or (is_name(word) and word not in context.symbols.constants):
        raise context.symbols.not_an_id(key, table)
    found = evaluation.value(context, key, type_)[0]
    assert isinstance(found, tuple)
    return found
