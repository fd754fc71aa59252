"""The hint `size`, which says how large a piece or a board's place is printed."""

from __future__ import annotations

from ruleengine.diagnostics import closest, error
from ruleengine.document.nodes import Scalar
from ruleengine.i18n import joined, msg, problem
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
