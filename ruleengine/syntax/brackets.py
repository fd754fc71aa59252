"""Finds the brackets and quoted text in a line that has not been parsed, or cannot be.

A bracket inside quotes is only text. Nothing here fails on text that is not in the grammar.
"""

from __future__ import annotations

import re

# The grammar's QUOTED, before the line breaks inside it have become spaces.
_TOKEN = re.compile(r""""[^"]*"|'[^']*'|[()\[\]]""")


def unclosed(text: str) -> list[int]:
    """The index of each opening bracket that is never closed."""
    return _scan(text)[1]


def lines_joined(text: str) -> str:
    """The text with a space for each line break that is inside brackets or quotes."""
    if "\n" not in text:
        return text
    closed, opened = _scan(text)
    spans = [*closed, (opened[0], len(text))] if opened else closed
    return _rewritten(text, spans, r"\n", " ")


def spaces_masked(text: str) -> str:
    """The text with `_` for each space inside brackets or quotes, so that each is one word."""
    return _rewritten(text, _scan(text)[0], r"\s", "_")


def _scan(text: str) -> tuple[list[tuple[int, int]], list[int]]:
    """The outermost quoted or bracketed spans in order, and the brackets left open."""
    closed: list[tuple[int, int]] = []
    opened: list[int] = []
    for token in _TOKEN.finditer(text):
        if token[0] in ("(", "["):
            opened.append(token.start())
        elif token[0] not in (")", "]"):
            closed.append(token.span())
        elif opened:
            start = opened.pop()
            while closed and closed[-1][0] > start:
                closed.pop()
            closed.append((start, token.end()))
    return closed, opened


def _rewritten(text: str, spans: list[tuple[int, int]], pattern: str, character: str) -> str:
    characters = list(text)
    for start, end in spans:
        characters[start:end] = re.sub(pattern, character, text[start:end])
    return "".join(characters)
