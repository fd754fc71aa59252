"""Where things are kept between runs, and writing a file whole or not at all."""

from __future__ import annotations

import errno
import io
import os
import re
import secrets
import stat
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import partial
from pathlib import Path
from typing import BinaryIO, TextIO

_FORMULA_STARTS = tuple("=+-@\t\r＝＋－＠")
_DEVICE = re.compile(r"con|prn|aux|nul|(com|lpt)\d", re.IGNORECASE)


def cache_folder() -> Path:
    if chosen := os.environ.get("RULEENGINE_CACHE"):
        return Path(chosen).absolute()
    from platformdirs import user_cache_path

    return user_cache_path("ruleengine", appauthor=False)


@contextmanager
def replacing_bytes(path: str | os.PathLike[str], mode: int | None = None) -> Iterator[BinaryIO]:
    """Whatever interrupts this, even a power cut, the file holds either its old bytes or the new.

    A link is followed. Without `mode`, a file keeps its permissions. A stream is just written to.
    """
    if is_stream(path):
        own = _standard_stream(path)
        with open(own or path, "wb", closefd=not own) as file:
            yield file
        return
    target = Path(os.path.realpath(path))
    draft = draft_in(target.parent)
    try:
        with open(draft, "xb", opener=partial(os.open, mode=mode or 0o666)) as file:
            if mode is None:
                copy_permissions(target, file.fileno())
            yield file
            sync(file)
        draft.replace(target)
    finally:
        with suppress(OSError):
            draft.unlink()
    sync_folder(target.parent)


@contextmanager
def replacing(path: str | os.PathLike[str], encoding: str = "utf-8") -> Iterator[TextIO]:
    """As `replacing_bytes`, for text."""
    with replacing_bytes(path) as file:
        text = io.TextIOWrapper(file, encoding, "backslashreplace", newline="")
        yield text
        text.detach()


def draft_in(folder: Path) -> Path:
    """A hidden name that no other file has."""
    return folder / f".draft-{secrets.token_hex(6)}.tmp"


def sync(file: BinaryIO) -> None:
    """Waits until what was written is on the disk."""
    file.flush()
    os.fsync(file.fileno())


def sync_folder(folder: Path) -> None:
    """Waits until the names in a folder are on the disk. Windows and some drives cannot do it."""
    with suppress(OSError):
        descriptor = os.open(folder, os.O_RDONLY)
        try:
            os.fsync(descriptor)
        finally:
            os.close(descriptor)


def copy_permissions(old: Path, new: int) -> None:
    """On Windows they come from the folder. Some drives have none."""
    if sys.platform != "win32":
        with suppress(OSError):
            found = old.stat()
            os.fchmod(new, stat.S_IMODE(found.st_mode))
            os.fchown(new, -1, found.st_gid)
            os.fchown(new, found.st_uid, -1)


def is_device_name(name: str) -> bool:
    """Whether Windows takes a file of this name for a device, which it does with any suffix."""
    return bool(_DEVICE.fullmatch(name.partition(".")[0]))


def is_stream(path: str | os.PathLike[str]) -> bool:
    """Whether it is a pipe, a device, or the file that this process's own output goes to."""
    try:
        mode = os.stat(path).st_mode
    except OSError:
        return False
    return not stat.S_ISDIR(mode) and (not stat.S_ISREG(mode) or bool(_standard_stream(path)))


def _standard_stream(path: str | os.PathLike[str]) -> int | None:
    """1 or 2, if standard output or error goes there. To open it again would empty a file."""
    for descriptor in (1, 2):
        with suppress(OSError):
            found = os.stat(path)
            # On Windows, every device and pipe has the number 0.
            if found.st_ino and os.path.samestat(found, os.fstat(descriptor)):
                return descriptor
    return None


def is_closed_pipe(failure: OSError) -> bool:
    """Whether a write to a stream failed because its reader left. Windows says `EINVAL`."""
    return isinstance(failure, BrokenPipeError) or failure.errno == errno.EINVAL


def spreadsheet_cell(cell: object) -> object:
    """A value for a CSV file. An apostrophe keeps a spreadsheet from running text as a formula."""
    is_formula = isinstance(cell, str) and cell.lstrip(" ").startswith(_FORMULA_STARTS)
    return f"'{cell}" if is_formula else cell
