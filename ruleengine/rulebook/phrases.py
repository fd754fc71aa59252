"""Prompts and other texts of play, as they read before there is a game to fill them in."""

from __future__ import annotations

from contextlib import suppress

from ruleengine.engine import BeforePlay, RuleFault
from ruleengine.i18n import msg_in
from ruleengine.program.analysis.effects import Effects
from ruleengine.program.ir import expressions as ex
from ruleengine.program.ir.model import Program
from ruleengine.program.ir.origins import RowRef
from ruleengine.program.ir.texts import Phrase
from ruleengine.program.ir.values import Type
from ruleengine.rulebook.words import Words, capitalised

_BLANK = "…"


class Phrases:
    """A value that is known before play is filled in. Any other reads `[player]`, or `…`."""

    def __init__(self, program: Program, words: Words) -> None:
        self._program, self._words = program, words
        self._table, self._effects = BeforePlay(program), Effects(program)

    def text(self, phrase: Phrase | None, row: RowRef | None = None) -> str:
        """`row` is the one whose code has the phrase."""
        if phrase is None:
            return ""
        parts = phrase.text.parts(self._words.lang)
        text = "".join(
            p if isinstance(p, str) else self._value(phrase.arguments[p], phrase.types[p], row)
            for p in parts
        )
        return capitalised(" ".join(text.split()))

    def any(self, type_: Type) -> str:
        if type_.base == "player":
            return self._words.say(msg_in("rulebook", "[player]"))
        if type_.base in ("row", "piece"):
            return f"[{self._words.name(self._program.tables[type_.table].name)}]"
        return _BLANK

    def _value(self, expr: ex.Expr, type_: Type, row: RowRef | None) -> str:
        if type_.base == "text" and isinstance(expr, ex.Either):
            # The noun of `{n|card|cards}`, which is plural after a blank.
            return (
                self._fixed(expr, type_, row) or self._fixed(expr.otherwise, type_, row) or _BLANK
            )
        return self._fixed(expr, type_, row) or self.any(type_)

    def _fixed(self, expr: ex.Expr, type_: Type, row: RowRef | None) -> str | None:
        """In a row's own code, `this` is local 0."""
        parts = list(ex.walk(expr))
        if any(
            isinstance(part, ex.Fold | ex.Search | ex.Let) for part in parts
        ) or self._effects.readers(expr):
            return None
        used = {(part.slot, part.type.table) for part in parts if isinstance(part, ex.Local)}
        number, this = self._this(row) or (-1, None)
        if used and (this is None or used != {(0, number)}):
            return None
        with suppress(RuleFault):
            return self._words.value(self._table.value(expr, [this or 0]), type_)
        return None

    def _this(self, row: RowRef | None) -> tuple[int, int | None] | None:
        """The row's table, and the row or one of its pieces."""
        for number, table in enumerate(self._program.tables):
            if row and table.name == row.table and row.id in table.ids:
                at, faces = table.ids.index(row.id), self._program.faces
                pieces = (piece for piece in table.pieces if faces[piece] == at)
                return number, next(pieces, None) if table.pieces else at
        return None
