"""The one policy for the files that a user is given: what is refused, replaced or kept.

A file that the command reads is never written. What a file holds is replaced only if it can be
made again; otherwise it is kept under another name. `docs/saving.md` has the whole table.
"""

from __future__ import annotations

import errno
import filecmp
import io
import os
import shutil
import sys
import unicodedata
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from itertools import combinations, count
from pathlib import Path
from typing import TextIO

from ruleengine.control_characters import for_terminal
from ruleengine.diagnostics import UsageError
from ruleengine.files import (
    copy_permissions,
    draft_in,
    is_closed_pipe,
    is_stream,
    replacing,
    sync,
    sync_folder,
)
from ruleengine.i18n import Message, msg, reason_of

_LEAST_FREE_BYTES = 2**20


def check_names(outputs: Iterable[Path | None], inputs: Iterable[Path] = ()) -> None:
    """Raises `UsageError` if an output is also an input, or another output, by any name."""
    files = [path for path in outputs if path is not None and not is_stream(path)]
    existing = list(filter(os.path.exists, files))
    for read in inputs:
        for path in existing:
            if _is_one_file(path, read):
                raise UsageError(
                    msg(
                        "`{path}` is one of the files that this command reads: choose another name",
                        path=path,
                    )
                )
    for one, other in combinations(files, 2):
        if _is_one_file(one, other) or _folded(one) == _folded(other):
            raise UsageError(msg("two of the files to write have the same name"))


def _is_one_file(one: Path, other: Path) -> bool:
    try:
        return os.path.samefile(one, other)
    except OSError:
        return False


def _folded(path: Path) -> str:
    """Windows and macOS ignore case in a name, and macOS also how an accent is stored."""
    return unicodedata.normalize("NFC", os.path.realpath(path)).casefold()


def check_suffix(path: Path | None, flag: Message | str, *suffixes: str) -> None:
    """Raises `UsageError` for another suffix, so that a typo cannot hit a game file.

    A link is judged by the file that it leads to as well.
    """
    if path is None or is_stream(path):
        return
    target = Path(os.path.realpath(path))
    for name in (path, target) if holds_something(target) else (path,):
        if name.suffix.lower() not in suffixes:
            raise UsageError(
                msg(
                    "the file for {flag} must end in {suffix}, unlike `{path}`",
                    flag=flag,
                    suffix=suffixes[0],
                    path=name,
                )
            )


def check_file(path: Path) -> None:
    """Raises `UsageError` unless the file can be written. Call it before any slow work."""
    if is_stream(path):
        return
    with writing(path):
        _check_room(path, Path(os.path.realpath(path)).parent if path.is_symlink() else path.parent)
        if path.is_dir():
            raise OSError(errno.EISDIR, "")
        with suppress(FileNotFoundError):
            path.open("r+b").close()  # Windows refuses this while Excel or a viewer has the file.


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
    # `tempfile` would try name after name in a folder that Windows does not let us write to.
    probe = draft_in(folder)
    probe.touch(exist_ok=False)
    probe.unlink()
    if shutil.disk_usage(folder).free < _LEAST_FREE_BYTES:
        raise OSError(errno.ENOSPC, "")


def holds_something(path: Path) -> bool:
    """Whether writing to this name would replace any bytes."""
    return os.path.isfile(path) and not is_stream(path) and path.stat().st_size > 0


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


def write_text(
    path: Path, write: Callable[[TextIO], object], *, keep_old: bool, encoding: str = "utf-8"
) -> Path | None:
    """Replaces a file with what `write` gives, or raises `OSError` and changes nothing.

    With `keep_old`, what the file held is first copied to a new name, which is returned.
    """
    if is_stream(path):
        _write_to_stream(path, write, encoding)
        return None
    made: list[Path] = []
    try:
        with replacing(path, encoding) as file:
            write(file)
            return _copy_aside(path, made) if keep_old and holds_something(path) else None
    except OSError:  # Not after Ctrl-C, which may come when the file has been replaced.
        for copy in made:
            copy.unlink()
        raise


def _write_to_stream(path: Path, write: Callable[[TextIO], object], encoding: str) -> None:
    sys.stdout.flush()
    try:
        with replacing(path, encoding) as file:
            if file.isatty():
                write(text := io.StringIO(newline=""))
                file.write(for_terminal(text.getvalue().replace("\r\n", "\n")))
            else:
                write(file)
    except OSError as failure:
        if not is_closed_pipe(failure):
            raise


def _copy_aside(path: Path, made: list[Path]) -> Path:
    """Copies `save.json` to the first free name such as `save.old-1.json`, unless one holds it."""
    names = (path.with_name(f"{path.stem}.old-{number}{path.suffix}") for number in count(1))
    while True:
        copy = next(names)
        try:
            file = copy.open("xb")
        except FileExistsError:
            if not copy.is_symlink() and filecmp.cmp(path, copy, shallow=False):
                return copy
            continue
        made.append(copy)
        with file, path.open("rb") as old:
            copy_permissions(path, file.fileno())
            shutil.copyfileobj(old, file)
            sync(file)
        sync_folder(copy.parent)
        return copy


def kept_notice(path: Path, kept: Path) -> Message:
    return msg("What was in {path} before is kept as {kept}.", path=path, kept=kept)
