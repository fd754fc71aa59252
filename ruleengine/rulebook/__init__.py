"""The rulebook for players: the designer's Markdown with its live values, or a generated one."""

from ruleengine.rulebook.book import book_of, rulebook
from ruleengine.rulebook.checking import book_faults
from ruleengine.rulebook.every_count import book_for_every_count
from ruleengine.rulebook.model import AID, Book, Section
from ruleengine.rulebook.plain_text import book_lines, section_lines, underlined

__all__ = [
    "AID",
    "Book",
    "Section",
    "book_faults",
    "book_for_every_count",
    "book_lines",
    "book_of",
    "rulebook",
    "section_lines",
    "underlined",
]
