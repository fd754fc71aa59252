"""The price that is shown beside an answer to a payment's question.

It is the answer's last field, and has one value, so bots see it too. It is no part of the answer's
key or action id, and the other players are not told it.
"""

from __future__ import annotations

from msgspec.structs import replace

from ruleengine.program.ir.instructions import Branch, Field

_PREFIX = "priced in "
"""No name in the rules has a space."""


def field_name(money: str) -> str:
    return _PREFIX + money


def money_of(field: Field) -> str | None:
    """If the field is a price, the name of the variable that it is paid from."""
    return field.name.removeprefix(_PREFIX) if field.name.startswith(_PREFIX) else None


def unpriced(branch: Branch) -> Branch:
    """The branch with only the fields that the player chooses."""
    has_price = bool(branch.fields) and money_of(branch.fields[-1]) is not None
    return replace(branch, fields=branch.fields[:-1]) if has_price else branch
