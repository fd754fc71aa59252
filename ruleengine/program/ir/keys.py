"""Keys: numbers, ids, players and tests in one list, by which hands are compared.

A number is its own key. Anything else is stored with its kind in the high bits, which keeps the
order within a kind and lets a text show the word. A key that is turned round is negated.
"""

from __future__ import annotations

from ruleengine.program.ir.model import Program
from ruleengine.program.ir.values import BOOL, NUMBER, PLAYER, Type

KEY = Type("key")

_FIRST_WORD = 2**30
_WORDS_PER_KIND = 2**20
_PLAIN_KINDS = (BOOL, PLAYER)


def offset(type_: Type) -> int:
    """What to add to a value of this type to make it a key."""
    if type_.base in ("number", "key"):
        return 0
    kind = _PLAIN_KINDS.index(type_) if type_ in _PLAIN_KINDS else len(_PLAIN_KINDS) + type_.table
    return _FIRST_WORD + kind * _WORDS_PER_KIND


def meaning(program: Program, key: int) -> tuple[Type, int]:
    """The value that a key was made from."""
    kind, value = divmod(abs(key) - _FIRST_WORD, _WORDS_PER_KIND)
    sizes = (2, program.players, *(len(table.ids) for table in program.tables))
    if not 0 <= kind < len(sizes) or value >= sizes[kind]:
        return NUMBER, key
    table = kind - len(_PLAIN_KINDS)
    return (_PLAIN_KINDS[kind] if table < 0 else Type("row", table)), value
