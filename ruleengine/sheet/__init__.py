"""A game as a rules sheet: plain data that a terminal or a page can draw."""

from ruleengine.sheet.boards import board_sentences
from ruleengine.sheet.model import Item, Section, Sheet
from ruleengine.sheet.sections import SEEN_BY, rules_sheet

__all__ = ["SEEN_BY", "Item", "Section", "Sheet", "board_sentences", "rules_sheet"]
