"""Names for exported files that are safe, and distinct, on Windows, macOS and Linux."""

from __future__ import annotations

import hashlib
import os
import re
import unicodedata
from collections import Counter
from collections.abc import Hashable, Mapping
from typing import TypeVar

from ruleengine.files import is_device_name

K = TypeVar("K", bound=Hashable)

_MOST_BYTES = 80


def stem(text: str) -> str:
    """Lower-case letters of any script, digits, `_` and `-`."""
    folded = unicodedata.normalize("NFKC", unicodedata.normalize("NFKC", text).upper().casefold())
    words = re.sub(r"\W+", "-", folded)
    short = words.encode()[:_MOST_BYTES].decode(errors="ignore").strip("-")
    try:
        os.fsencode(short)
    except UnicodeEncodeError:  # The locale cannot spell it.
        return short_hash(short.encode())
    return f"{short}_" if not short or is_device_name(short) else short


def distinct_stems(wanted: Mapping[K, str]) -> dict[K, str]:
    """Stems that clash each get a hash of their key, so that their order does not matter."""
    stems = {key: stem(text) for key, text in wanted.items()}
    uses = Counter(stems.values())
    return {
        key: name if uses[name] == 1 else f"{name}.{short_hash(repr(key).encode())}"
        for key, name in stems.items()
    }


def short_hash(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()[:12]
