"""The program's own words in a card list: the built-in headings, and yes, no and none.

Each is a message, so a catalogue gives it in another language. A translation may list several
words with `|` between them. All are read, and the first is the one that is written.
"""

from __future__ import annotations

import re
import unicodedata
from functools import cache

from ruleengine.i18n import Message, languages, msg_in

COLUMNS = {
    "id": msg_in("column", "id"),
    "name": msg_in("column", "name"),
    "text": msg_in("column", "text"),
    "copies": msg_in("column", "copies"),
    "triggers": msg_in("column", "triggers"),
}
CELLS = {
    "yes": msg_in("cell", "yes"),
    "no": msg_in("cell", "no"),
    "none": msg_in("cell", "none"),
}
TOTAL = msg_in("cell", "total")
"""Labels a row of sums."""

_SPACING = re.compile(r"[\s_-]+")
_BEYOND_LATIN = re.compile(r"[^\W\x00-\u036f]")


def folded(text: str) -> str:
    """The form in which texts that differ only in case, width or spacing are equal."""
    if text.isascii() and text.isalnum():
        return text.lower()
    plain = unicodedata.normalize("NFKC", text).casefold().replace("\u200b", "")
    return _SPACING.sub("_", plain.strip())


def written(word: Message, lang: str) -> str:
    """What to write in a sheet for one of the words above."""
    return word.text(lang).split("|")[0].strip()


def column_named(heading: str) -> str | None:
    """The key in `COLUMNS` that a heading stands for, in any language."""
    return _meaning(heading, COLUMNS)


def cell_word(text: str) -> str | None:
    """The key in `CELLS` that a cell stands for, in any language."""
    return _meaning(text, CELLS)


def is_total(text: str) -> bool:
    return _meaning(text, {"total": TOTAL}) is not None


def _meaning(text: str, words: dict[str, Message]) -> str | None:
    """Text in Latin letters is compared with the English alone, so it loads no catalogue."""
    word = folded(text)
    if word.isascii() or not _BEYOND_LATIN.search(word):
        return word if word in words else None
    return next((key for key, message in words.items() if word in _translations(message)), None)


@cache
def _translations(word: Message) -> frozenset[str]:
    return frozenset(folded(each) for tag in languages() for each in word.text(tag).split("|"))
