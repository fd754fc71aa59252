"""The characters that can drive a terminal, or make text read in another order than it has.

Joiners and variation selectors are not among them: emoji and several scripts need those.
"""

from __future__ import annotations

import re

_CONTROLS = r"\x00-\x08\x0b-\x1f\x7f-\x9f\u2028\u2029\ufff9-\ufffb"
_REORDERING = r"\u202a-\u202e\u2066-\u206f"
_SURROGATES = r"\ud800-\udfff"
_DIRECTION_MARKS = r"\u061c\u200e\u200f"
"""Ordinary in Arabic and Hebrew, so a page keeps them. Each only nudges its neighbours."""

_UNSAFE = re.compile(f"[{_CONTROLS}{_REORDERING}{_SURROGATES}]")
_MARK = re.compile(f"[{_DIRECTION_MARKS}]")
_ESCAPED_IN_JSON = re.compile(f"[{_CONTROLS}{_REORDERING}{_DIRECTION_MARKS}]")


def is_control(char: str) -> bool:
    """Whether `disarmed` would replace it."""
    return bool(_UNSAFE.match(char))


def disarmed(text: str) -> str:
    """Each such character becomes one U+FFFD, so columns stay. Tabs and line feeds are kept."""
    return _UNSAFE.sub("\ufffd", text)


def for_terminal(text: str) -> str:
    """As `disarmed`, and without the invisible marks of direction."""
    return _MARK.sub("", disarmed(text))


def escaped_json(text: str) -> str:
    """JSON with the same meaning, in which such characters are written as escapes."""
    return _ESCAPED_IN_JSON.sub(lambda found: f"\\u{ord(found[0]):04x}", text)
