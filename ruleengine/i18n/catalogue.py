"""The languages that there are catalogues for, and the one that is being spoken."""

from __future__ import annotations

import gettext
import io
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from functools import cache, lru_cache
from pathlib import Path
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from babel.messages import Catalog

LOCALES = Path(__file__).with_name("locales")
"""Holds one file for each language, named by its tag, such as `zh-Hans.po`."""
ENGLISH = "en"

_SCRIPT_OF_REGION = {
    "zh-cn": "zh-hans",
    "zh-sg": "zh-hans",
    "zh-tw": "zh-hant",
    "zh-hk": "zh-hant",
}
_spoken: ContextVar[str] = ContextVar("language", default=ENGLISH)


@cache
def languages() -> tuple[str, ...]:
    return ENGLISH, *sorted({path.name.split(".")[0] for path in LOCALES.glob("*.po")})


def best_language(wanted: str | None, available: Iterable[str]) -> str | None:
    """The tag itself, or else another form of the same language: `zh` finds `zh-Hant`."""
    return None if wanted is None else _best_language(wanted, tuple(available))


@lru_cache(maxsize=256)
def _best_language(wanted: str, available: tuple[str, ...]) -> str | None:
    tag = wanted.lower().replace("_", "-")
    tag = _SCRIPT_OF_REGION.get(tag, tag)
    related = [have for have in available if have.lower().split("-")[0] == tag.split("-")[0]]
    return next((have for have in related if have.lower() == tag), related[0] if related else None)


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

    whole = Catalog(tag.replace("-", "_"))
    for path in LOCALES.glob(f"{tag}.*po"):
        with path.open("rb") as file:
            for entry in read_po(file):
                if entry.id:
                    whole[entry.id] = entry
    return whole


@lru_cache(maxsize=64)
def translations(lang: str) -> gettext.NullTranslations:
    """For the nearest language that has a catalogue, or else English."""
    tag = best_language(lang, languages()) or ENGLISH
    if tag == ENGLISH:
        return gettext.NullTranslations()
    from babel.messages.mofile import write_mo

    write_mo(compiled := io.BytesIO(), read_catalogue(tag))
    return gettext.GNUTranslations(io.BytesIO(compiled.getvalue()))
