"""Names, descriptions and the notebook, all of which Tabletop Simulator reads as BBCode."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from typing import Any

from ruleengine.diagnostics import printable
from ruleengine.i18n import msg
from ruleengine.rulebook.model import (
    Aside,
    Block,
    Book,
    Diagram,
    Heading,
    Line,
    Listing,
    Paragraph,
    Table,
)

_BRACKETS = str.maketrans("[]\t", "［］ ")
_LANGUAGE_TAG = re.compile(r"\{([a-zA-Z]{2}(?:-\w+)?)\}")
"""A tag such as `{en}` hides the text after it from readers of other languages."""
_INDENT = "    "


def plain(text: str) -> str:
    """Text that is shown as it is. There is no escape, so brackets become full-width ones."""
    return printable(_LANGUAGE_TAG.sub(r"｛\1｝", text.translate(_BRACKETS)))


def notebook(book: Book | None, notes: Sequence[str], lang: str) -> dict[str, dict[str, Any]]:
    """`TabStates`: a tab for each main section, and one for the notes on the box."""
    tabs = _tabs(book) if book else []
    tabs.append((msg("What is in the box").text(lang), [plain(note) for note in notes]))
    return {
        str(number): {
            "title": title,
            "body": "\n\n".join(parts),
            "color": "Grey",
            "visibleColor": {"r": 0.5, "g": 0.5, "b": 0.5},
            "id": number,
        }
        for number, (title, parts) in enumerate(tab for tab in tabs if tab[1])
    }


def _tabs(book: Book) -> list[tuple[str, list[str]]]:
    """The title and the paragraphs of each."""
    tabs: list[tuple[str, list[str]]] = []
    for section in book.sections:
        if section.depth == 0 or not tabs:
            tabs.append((plain(section.title or book.title), []))
        elif section.title:
            tabs[-1][1].append(f"[b]{plain(section.title)}[/b]")
        tabs[-1][1].extend("\n".join(_lines(block)) for block in section.blocks)
    return tabs


def _lines(block: Block) -> Iterator[str]:
    """Nothing is wrapped or set in columns, since the notebook's letters differ in width."""
    match block:
        case Paragraph():
            yield _styled(block.runs)
        case Heading():
            yield f"[u]{_styled(block.runs)}[/u]"
        case Listing():
            for number, item in enumerate(block.items, block.start or 0):
                lead = "- " if block.start is None else f"{number}. "
                for line in (line for inner in item for line in _lines(inner)):
                    yield lead + line
                    lead = _INDENT
        case Aside():
            yield from (_INDENT + line for inner in block.blocks for line in _lines(inner))
        case Diagram():
            yield plain(block.text)
        case Table():
            if any(headings := [_styled(cell) for cell in block.headings]):
                yield f"[u]{' | '.join(headings)}[/u]"
            yield from (" | ".join(map(_styled, row)) for row in block.rows)


def _styled(runs: Line) -> str:
    text = ""
    for run in runs:
        words = plain(run.text)
        words = f"[b]{words}[/b]" if run.bold else words
        text += f"[i]{words}[/i]" if run.italic else words
    return text
