"""Where a card list comes from, and how a place in it is told to the designer."""

from __future__ import annotations

from typing import NamedTuple

from ruleengine.i18n import Message, msg


class Origin(NamedTuple):
    file: str
    sheet: str = ""
    """Empty unless the game names one sheet of a workbook."""

    def describe(self, cell: Message) -> Message:
        """A row or a cell in words, after the sheet if there is one."""
        return msg("sheet `{sheet}`, {cell}", sheet=self.sheet, cell=cell) if self.sheet else cell
