"""Makes sure that an export can be written, before the slow work of making it."""

from __future__ import annotations

import errno
import shutil
import tempfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

from ruleengine.diagnostics import UsageError
from ruleengine.i18n import msg, reason_of

_LEAST_FREE_BYTES = 2**20


@contextmanager
def writing(path: Path) -> Iterator[None]:
    """Reports a failure of the file system as a `UsageError`."""
    try:
        yield
    except PermissionError:
        raise UsageError(
            msg(
                "cannot write `{path}`: it is read-only, or another program has it open. "
                "Close it there, or choose another name.",
                path=path,
            )
        ) from None
    except OSError as failure:
        raise UsageError(
            msg("cannot write `{path}`: {reason}", path=path, reason=reason_of(failure))
        ) from None


def check_file(path: Path, is_export: Callable[[Path], bool]) -> None:
    """Raises `UsageError` unless the file can be written, and is new, empty or an export."""
    with writing(path):
        _check_room(path, path.parent)
        if path.is_dir():
            raise OSError(errno.EISDIR, "")
        if not path.exists():
            return
        if not path.is_file() or (path.stat().st_size and not is_export(path)):
            raise UsageError(
                msg(
                    "`{path}` is not an earlier export, or it was changed afterwards, so it was "
                    "left as it is. Choose another name, or delete that file first.",
                    path=path,
                )
            )
        path.open("r+b").close()  # Windows refuses this while a viewer holds the file.


def check_folder(path: Path) -> None:
    """Raises `UsageError` unless the folder can be written to, or made in one that exists."""
    with writing(path):
        if path.exists() and not path.is_dir():
            raise OSError(errno.ENOTDIR, "")
        _check_room(path, path if path.exists() else path.parent)


def _check_room(path: Path, folder: Path) -> None:
    if not folder.is_dir():
        raise UsageError(
            msg(
                "cannot write `{path}`: there is no folder `{folder}`. Make it first.",
                path=path,
                folder=folder,
            )
        )
    tempfile.TemporaryFile(dir=folder).close()
    if shutil.disk_usage(folder).free < _LEAST_FREE_BYTES:
        raise OSError(errno.ENOSPC, "")
