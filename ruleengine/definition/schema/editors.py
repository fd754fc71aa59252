"""Lets a schema accept in an editor all that the loader accepts.

An editor reads YAML 1.2, in which `4.10` and `0x1F` are numbers and `Null` is nothing. The loader
reads each of them as text. So wherever text is allowed, a schema's `type` also allows those, and
`x-type` keeps the types that the loader holds a file to.
"""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import Any

_SPELLINGS = {"number": ("4.10", "1e3"), "null": ("Null",)}
_DATA = ("examples", "const", "enum", "x-hints")
_NAMED = ("properties", "patternProperties", "definitions", "dependencies")


def _parts(schema: Any, skipped: tuple[str, ...]) -> Iterator[dict[str, Any]]:
    if isinstance(schema, list):
        for inner in schema:
            yield from _parts(inner, skipped)
    elif isinstance(schema, dict):
        yield schema
        for key, inner in schema.items():
            if key not in skipped:
                yield from _parts(list(inner.values()) if key in _NAMED else inner, skipped)


def for_loader(schema: Any) -> None:
    for part in _parts(schema, _DATA):
        if "x-type" in part:
            part["type"] = part.pop("x-type")


def for_editors(schema: Any) -> None:
    """A test for a type, under `if` or `not`, stays as it is."""
    for_loader(schema)
    for part in _parts(schema, (*_DATA, "if", "not")):
        strict = part.get("type", [])
        types = [strict] if isinstance(strict, str) else strict
        more = [
            name
            for name, spellings in _SPELLINGS.items()
            if name not in types and any(re.search(part.get("pattern", ""), s) for s in spellings)
        ]
        if "string" in types and more:
            entries = list(part.items())
            part.clear()
            for key, value in entries:
                part |= {key: types + more, "x-type": strict} if key == "type" else {key: value}
