"""Pieces as they come out of the box, before any step has changed them."""

from __future__ import annotations

from contextlib import suppress

from ruleengine.engine.faults import Fault
from ruleengine.engine.presentation.texts import show_text
from ruleengine.engine.presentation.wording import Wording
from ruleengine.engine.runtime.machine import Machine
from ruleengine.engine.view import Face, PieceView
from ruleengine.program.ir.model import Program


class PrintedPieces:
    """For one program in one language. Raises `RuleFault` if a starting value is faulty."""

    def __init__(self, program: Program, lang: str) -> None:
        self._machine, self._wording = Machine(program), Wording(program, lang)
        try:
            self._position = self._machine.new_position(0, True)
        except Fault as fault:
            raise fault.located([], program.players, 0) from None

    def view(self, piece: int) -> PieceView:
        """It has no `show` if that cannot be worked out before play."""
        program, lang = self._machine.program, self._wording.lang
        table = self._machine.layout.piece_table[piece]
        kind, show = program.tables[table], None
        seat, row = divmod(program.faces[piece], len(kind.ids))
        label, text = kind.labels[row].plain(lang), kind.descriptions[row]
        owner = seat if kind.owned else None
        with suppress(Fault):
            show = show_text(self._machine, self._position, piece, self._wording)
        face = Face(table, row, kind.ids[row], owner, label, text.plain(lang) if text else "")
        return PieceView(face, show)
