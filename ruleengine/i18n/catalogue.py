"""The languages that there are catalogues for, and the one that is being spoken."""

from __future__ import annotations

import gettext
import io
import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from functools import cache, lru_cache
from typing import TYPE_CHECKING

from ruleengine.i18n.negotiation import best_language

if TYPE_CHECKING:
    from babel.messages import Catalog

LOCALES = os.path.join(os.path.dirname(__file__), "locales")  # `pathlib` would slow `--help`.
"""Holds one file for each language, named by its tag, such as `zh-Hans.po`."""
ENGLISH = "en"

_spoken: ContextVar[str] = ContextVar("language", default=ENGLISH)


@cache
def languages() -> tuple[str, ...]:
    return ENGLISH, *sorted(name[:-3] for name in os.listdir(LOCALES) if name.endswith(".po"))


def current_language() -> str:
    """The language of `str(message)`."""
    return _spoken.get()


@contextmanager
def speaking(lang: str | None) -> Iterator[None]:
    """Sets the language of `str(message)`, for this thread or task. `None` keeps it."""
    token = _spoken.set(lang or _spoken.get())
    try:
        yield
    finally:
        _spoken.reset(token)


@cache
def read_catalogue(tag: str) -> Catalog:
    """The entries of one of `languages()`. English has none."""
    from babel.messages import Catalog  # Slow to import, and English does not need it.
    from babel.messages.pofile import read_po

    if tag == ENGLISH:
        return Catalog(ENGLISH)
    with open(os.path.join(LOCALES, f"{tag}.po"), "rb") as file:
        return read_po(file)


@lru_cache(maxsize=64)
def translations(lang: str) -> gettext.NullTranslations:
    """For the nearest language that has a catalogue, or else English."""
    tag = best_language(lang, languages()) or ENGLISH
    if tag == ENGLISH:
        return gettext.NullTranslations()
    return gettext.GNUTranslations(io.BytesIO(_compiled(tag)))


def _compiled(tag: str) -> bytes:
    """The catalogue in `.mo` form. The cache folder keeps that, since a `.po` is slow to read.

    The kept file starts with a digest of the source and of itself, so a stale or damaged one is
    made again.
    """
    from hashlib import sha256

    from ruleengine.files import cache_folder, replacing_bytes

    with open(os.path.join(LOCALES, f"{tag}.po"), "rb") as file:
        source = file.read()
    kept, size = cache_folder() / f"messages-{tag}", sha256().digest_size
    with suppress(OSError):
        content = kept.read_bytes()
        if content[:size] == sha256(source + content[size:]).digest():
            return content[size:]
    from babel.messages.mofile import write_mo

    write_mo(written := io.BytesIO(), read_catalogue(tag))
    with suppress(OSError):
        kept.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        with replacing_bytes(kept) as target:
            target.write(sha256(source + written.getvalue()).digest() + written.getvalue())
    return written.getvalue()
