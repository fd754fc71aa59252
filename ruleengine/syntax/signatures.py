"""Splits a key such as `gain(p, amount = 1)` into its name and inputs, without checking them."""

from __future__ import annotations

import re
from typing import NamedTuple

from ruleengine.document.nodes import Scalar
from ruleengine.syntax.expressions import Span

_SIGNATURE = re.compile(r"\s*([^\s()]+)\s*(?:\((.*)\))?\s*", re.DOTALL)
_PUNCTUATION = re.compile(r""""[^"]*"|'[^']*'|[()\[\],]""")


class Input(NamedTuple):
    at: Span
    name: str
    default: Span | None


class Signature(NamedTuple):
    name: str
    inputs: tuple[Input, ...]


def split_signature(key: Scalar) -> Signature | None:
    """`None` if the key is not a name, with or without one balanced pair of brackets after it."""
    match = _SIGNATURE.fullmatch(key.text)
    if match is None:
        return None
    if not (match[2] or "").strip():
        return Signature(match[1], ())
    inputs, depth, (start, end) = [], 0, match.span(2)
    for mark in _PUNCTUATION.finditer(key.text, start, end):
        depth += (mark[0] in "([") - (mark[0] in ")]")
        if depth < 0:
            return None
        if mark[0] == "," and not depth:
            inputs.append(_input(key, start, mark.start()))
            start = mark.end()
    return None if depth else Signature(match[1], (*inputs, _input(key, start, end)))


def _input(key: Scalar, start: int, end: int) -> Input:
    name, equals, _ = key.text[start:end].partition("=")
    default = Span(key, start + len(name) + 1, end) if equals else None
    return Input(Span(key, start + len(name) - len(name.lstrip()), end), name.strip(), default)
