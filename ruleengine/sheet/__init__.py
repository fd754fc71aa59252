"""A game as a rules sheet: plain data that a terminal or a page can draw."""

from ruleengine.sheet.boards import board_sentences
from ruleengine.sheet.model import Item, Section, Sheet
from ruleengine.sheet.sections import rules_sheet

__all__ = ["Item", "Section", "Sheet", "board_sentences", "rules_sheet"]
