"""The version mark on each front, which changes just when that component's print does."""

from __future__ import annotations

import hashlib
from collections.abc import Iterator, Mapping
from typing import Any

from msgspec import json
from msgspec.structs import replace

from ruleengine.export.model import Component, Face
from ruleengine.program.ir.art import ICON

_SIGNS = "0123456789ABCDEFGHJKMNPQRSTVWXYZ"
"""Crockford's: without the letters that can be taken for digits."""
_LENGTH = 4
_OWN_LAYOUTS = {"drawing": ("drawing", "note"), "design": ("design", "note", "seat")}
"""A face with one of these keys prints only what is listed for it."""

Icons = Mapping[str, Mapping[str, Any]]


def digest(data: object) -> str:
    return hashlib.sha256(json.encode(data, order="sorted")).hexdigest()[:20]


def face_digest(face: Face, icons: Icons) -> str:
    """Of all that it prints. A picture is in it as the digest of its bytes."""
    keys = next((keys for key, keys in _OWN_LAYOUTS.items() if key in face), {*face} - {"version"})
    printed = {key: face[key] for key in keys if face.get(key)}
    words = {word for text in _strings(printed) for word in ICON.findall(text)} if icons else ()
    return digest([printed, {word: icons[word] for word in words if word in icons}])


def front_digest(piece: Component, icons: Icons) -> str:
    """For a piece with two fronts, it is of both."""
    fronts = [piece.front] if piece.hides_its_front else [piece.front, piece.back]
    return digest([face_digest(front, icons) for front in fronts])


def with_version(piece: Component, icons: Icons) -> Component:
    number = int(front_digest(piece, icons), 16)
    mark = "".join(_SIGNS[number >> 5 * at & 31] for at in range(_LENGTH))
    return replace(piece, front={**piece.front, "version": mark})


def _strings(data: object) -> Iterator[str]:
    if isinstance(data, str):
        yield data
    elif isinstance(data, dict | list | tuple):
        for item in data.values() if isinstance(data, dict) else data:
            yield from _strings(item)
