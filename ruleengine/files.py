"""Where things are kept between runs, and writing a file whole or not at all."""

from __future__ import annotations

import os
import secrets
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TextIO


def cache_folder() -> Path:
    if chosen := os.environ.get("RULEENGINE_CACHE"):
        return Path(chosen).absolute()
    from platformdirs import user_cache_path

    return user_cache_path("ruleengine", appauthor=False)


@contextmanager
def replacing(path: str | os.PathLike[str], encoding: str = "utf-8") -> Iterator[TextIO]:
    """Whatever interrupts this, the file holds either its old text or the new."""
    target = Path(os.path.realpath(path))
    draft = target.with_name(f".draft-{secrets.token_hex(6)}.tmp")
    try:
        with draft.open("x", encoding=encoding, errors="backslashreplace", newline="") as file:
            yield file
            file.flush()
            os.fsync(file.fileno())
        draft.replace(target)
    finally:
        draft.unlink(missing_ok=True)
