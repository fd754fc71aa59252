"""The ways in which people write an amount in a cell, such as `2 wood + 1 clay` or `wood ×2`."""

from __future__ import annotations

import re
from collections.abc import Iterator

from ruleengine.definition.spreadsheets.cells import amounts_of
from ruleengine.definition.spreadsheets.vocabulary import cell_word
from ruleengine.document.nodes import Mapping, Node, Scalar, Sequence, items_of, text_of

_SEPARATOR = re.compile(r"[+＋,，、;；]|\sand\s|和(?=\s*\d)")
_COUNT_FIRST = re.compile(r"(?P<count>\d{1,9})\s*(?:[×*]|x\s)?\s*(?P<word>[^\W\d].*)")
_COUNT_LAST = re.compile(r"(?P<word>.*?[^\W\d].*?)\s*(?:[×*:：]|\sx)\s*(?P<count>\d{1,9})")


def declares_amounts(default: Node | None) -> bool:
    return text_of(default).startswith("amount of ")


def as_amounts(cell: Node) -> Node:
    """The cell as a mapping from words to counts, or as an empty list if it stands for nothing.

    What is not made of words is left as it is.
    """
    if isinstance(cell, Mapping):
        written = [(cell.keys[word], count) for word, count in cell.entries.items()]
    else:
        written = [(item, Scalar(1, item.place)) for item in items_of(cell)]  # type: ignore[misc]
    terms: list[tuple[Scalar, int]] = []
    for item, times in written:
        if not (
            isinstance(item, Scalar) and isinstance(times, Scalar) and type(times.value) is int
        ):
            return cell
        terms += [(word, count * times.value) for word, count in _terms(item)]
    return amounts_of(terms, cell.place) if terms else Sequence([], cell.place)


def _terms(item: Scalar) -> Iterator[tuple[Scalar, int]]:
    for part in [item.text] if "(" in item.text else _SEPARATOR.split(item.text):
        text = part.strip()
        found = None if "(" in text else _COUNT_FIRST.fullmatch(text) or _COUNT_LAST.fullmatch(text)
        word = found["word"] if found else text
        if word not in ("", "0") and cell_word(word) != "none":
            yield (
                item if word == item.text else Scalar(word, item.place),
                int(found["count"]) if found else 1,
            )
