"""Keeps compiled games by their content.

An entry is named by the digest of its source and the digest of its own bytes, and appears by one
rename. So a race does no harm, and a damaged entry is noticed before it is loaded. A lock only
saves work: processes that want the same entry wait for one compile.
"""

from __future__ import annotations

import atexit
import ctypes
import hashlib
import os
import platform
import shutil
import sys
import tempfile
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from functools import cache
from pathlib import Path

from ruleengine.files import cache_folder
from ruleengine.i18n import msg
from ruleengine.native import failures
from ruleengine.native.compilers import Unavailable, compile_library, compilers, flags

ENTRIES_KEPT = 300
_SUFFIX = ".dll" if os.name == "nt" else ".so"
_DIGEST_LENGTH = 24
_ANY_DIGEST = "[0-9a-f]" * _DIGEST_LENGTH


def holds(source: str) -> bool:
    """Whether `load` would need no compiler."""
    return any(_entries(cache_folder(), _key(source)))


def load(source: str, extra_flags: Sequence[str] = ()) -> ctypes.PyDLL:
    """Compiles the source if need be. A folder that cannot be used gives way to a temporary one."""
    key = _key("".join((*extra_flags, source)))
    if library := _loaded(cache_folder(), key):
        return library
    # Windows can be set to refuse every library that has no signature.
    loading = "loading", list(compilers()), flags()
    if not (reason := failures.recall(loading)):
        for place in (cache_folder, _temporary_folder):
            try:
                return _load_from(place(), key, source, extra_flags)
            except OSError as failure:
                reason = str(failure)
        failures.remember(loading, str(reason))
    raise Unavailable(
        msg(
            "the compiled game cannot be used ({reason}): "
            "set RULEENGINE_CACHE to a folder that you can write to and run programs from",
            reason=reason,
        )
    )


def _load_from(place: Path, key: str, source: str, extra_flags: Sequence[str]) -> ctypes.PyDLL:
    place.mkdir(mode=0o700, parents=True, exist_ok=True)
    with _taking_turns(place / f"{key}.lock"):
        return _loaded(place, key) or _compiled(place, key, source, extra_flags)


def _loaded(place: Path, key: str) -> ctypes.PyDLL | None:
    for entry in _entries(place, key):
        with suppress(OSError):
            return ctypes.PyDLL(str(entry))
    return None


@contextmanager
def _taking_turns(path: Path) -> Iterator[None]:
    """Holds a lock on the file, where the system has such locks. It ends with the process."""
    if sys.platform == "win32":
        yield
        return
    import fcntl

    with path.open("ab") as file:
        with suppress(OSError):
            fcntl.flock(file, fcntl.LOCK_EX)
        try:
            yield
        finally:
            with suppress(OSError):
                path.unlink()


def _compiled(place: Path, key: str, source: str, extra_flags: Sequence[str]) -> ctypes.PyDLL:
    with tempfile.TemporaryDirectory(dir=place, ignore_cleanup_errors=True) as scratch:
        text, built = Path(scratch, "game.c"), Path(scratch, f"game{_SUFFIX}")
        text.write_text(source, encoding="ascii")
        compile_library(text, built, extra_flags)
        entry = place / f"{key}-{_digest(built.read_bytes())}{_SUFFIX}"
        # On Windows this fails if another process has already loaded the same bytes.
        with suppress(PermissionError):
            built.replace(entry)
    library = ctypes.PyDLL(str(entry))
    _drop_oldest(place)
    return library


def _entries(place: Path, key: str) -> Iterator[Path]:
    """The sound ones. The rest are removed."""
    with suppress(OSError):
        for entry in sorted(place.glob(f"{key}-{_ANY_DIGEST}{_SUFFIX}")):
            with suppress(OSError):
                if entry.stem == f"{key}-{_digest(entry.read_bytes())}":
                    yield entry
                else:
                    entry.unlink()


def _drop_oldest(place: Path) -> None:
    with suppress(OSError):
        entries = place.glob(f"{_ANY_DIGEST}-{_ANY_DIGEST}{_SUFFIX}")
        for entry in sorted(entries, key=lambda path: path.stat().st_mtime)[:-ENTRIES_KEPT]:
            with suppress(PermissionError):  # Windows keeps a library that a process has loaded.
                entry.unlink()


def _key(source: str) -> str:
    return _digest("\0".join((sys.platform, platform.machine(), *flags(), source)).encode())


def _digest(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()[:_DIGEST_LENGTH]


@cache
def _temporary_folder() -> Path:
    place = tempfile.mkdtemp(prefix="ruleengine-")
    atexit.register(shutil.rmtree, place, ignore_errors=True)
    return Path(place)
