"""Splits faces among several runs of Typst, which keeps all that a run draws in memory."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from typing import Any, TypeVar

from ruleengine.art import Picture

T = TypeVar("T")

_BATCH_BYTES = 80_000_000
_FACE_BYTES, _PIXEL_BYTES = 1_000_000, 6
"""About what Typst was measured to keep for a card's text, and for a picture's pixel or byte."""


def batches(
    items: Iterable[T], faces: Callable[[T], Iterable[dict[str, Any]]]
) -> Iterator[list[T]]:
    """`faces` gives the `face_data` that an item shows. A face or a picture counts once a batch."""
    batch: list[T] = []
    seen: set[object] = set()
    size = 0
    for item in items:
        if size >= _BATCH_BYTES:
            yield batch
            batch, seen, size = [], set(), 0
        batch.append(item)
        for key, cost in (each for face in faces(item) for each in _costs(face)):
            size += 0 if key in seen else cost
            seen.add(key)
    if batch:
        yield batch


def _costs(face: dict[str, Any]) -> Iterator[tuple[object, int]]:
    yield repr(face), _FACE_BYTES
    for picture in _pictures(face):
        pixels = 0 if picture.suffix == "jpg" else picture.width * picture.height
        yield picture.digest, _PIXEL_BYTES * (pixels + len(picture.data))


def _pictures(value: object) -> Iterator[Picture]:
    if isinstance(value, Picture):
        yield value
    elif isinstance(value, dict | list | tuple):
        for item in value.values() if isinstance(value, dict) else value:
            yield from _pictures(item)
