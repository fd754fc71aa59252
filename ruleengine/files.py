"""Where things are kept between runs, and writing a file whole or not at all."""

from __future__ import annotations

import io
import os
import secrets
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import BinaryIO, TextIO

_FORMULA_STARTS = tuple("=+-@\t\r＝＋－＠")


def cache_folder() -> Path:
    if chosen := os.environ.get("RULEENGINE_CACHE"):
        return Path(chosen).absolute()
    from platformdirs import user_cache_path

    return user_cache_path("ruleengine", appauthor=False)


@contextmanager
def replacing_bytes(path: str | os.PathLike[str], mode: int = 0o666) -> Iterator[BinaryIO]:
    """Whatever interrupts this, the file holds either its old bytes or the new."""
    target = Path(os.path.realpath(path))
    draft = target.with_name(f".draft-{secrets.token_hex(6)}.tmp")
    try:
        with open(draft, "xb", opener=partial(os.open, mode=mode)) as file:
            yield file
            file.flush()
            os.fsync(file.fileno())
        draft.replace(target)
    finally:
        draft.unlink(missing_ok=True)


@contextmanager
def replacing(path: str | os.PathLike[str], encoding: str = "utf-8") -> Iterator[TextIO]:
    """As `replacing_bytes`, for text."""
    with replacing_bytes(path) as file:
        text = io.TextIOWrapper(file, encoding, "backslashreplace", newline="")
        yield text
        text.detach()


def spreadsheet_cell(cell: object) -> object:
    """A value for a CSV file. An apostrophe keeps a spreadsheet from running text as a formula."""
    is_formula = isinstance(cell, str) and cell.lstrip(" ").startswith(_FORMULA_STARTS)
    return f"'{cell}" if is_formula else cell
