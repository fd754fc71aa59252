"""The hints that only print uses: `size`, and the `sides` of counters."""

from __future__ import annotations

from ruleengine.diagnostics import closest, error, suggestion
from ruleengine.document.nodes import Scalar
from ruleengine.i18n import joined, msg, problem
from ruleengine.language.lowering.body import Context
from ruleengine.program.ir.sizes import CARD_SIZES, read_length, read_sides

_SHORTEST, _LONGEST = 10, 300


def printed_size(value: Scalar) -> tuple[float, float]:
    """The width and the height. One length stands for both."""
    length = read_length(value.text)
    sides = read_sides(value.text) if length is None else (length, length)
    if sides is None:
        near = closest(value.text, CARD_SIZES)
        hint = msg(
            "write millimetres, such as `63x88` or `20`, or one of: {names}",
            names=joined(CARD_SIZES),
        )
        raise error(
            value.place,
            problem("bad-size", "`{text}` is not a size", text=value.text),
            msg("did you mean `{name}`?", name=near) if near else hint,
        )
    if min(sides) < _SHORTEST or max(sides) > _LONGEST:
        message = problem(
            "bad-size",
            "each side must be from {low} to {high} millimetres",
            low=_SHORTEST,
            high=_LONGEST,
        )
        raise error(value.place, message, msg("an inch is 25.4 millimetres"))
    return sides


def check_sides(context: Context, value: Scalar) -> None:
    pairs = [name for name, table in context.symbols.table_named.items() if len(table.ids) == 2]
    if value.text not in pairs and not context.report.poisoned:
        message = problem("bad-sides", "`{name}` is not an enum of two words", name=value.text)
        raise error(value.place, message, suggestion(value.text, pairs))
