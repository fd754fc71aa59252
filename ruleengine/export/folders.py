"""Writing an export's files into a folder that may hold an earlier export, and the user's files."""

from __future__ import annotations

import hashlib
import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path, PureWindowsPath

from ruleengine.diagnostics import UsageError
from ruleengine.files import replacing, sync
from ruleengine.i18n import msg

_Listed = set[tuple[str, str]]
"""Files that an export wrote: the SHA-256 and the name of each."""


class Draft:
    """The files of an export that is not finished."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self.digests: dict[str, str] = {}

    def add(self, name: str, data: bytes) -> None:
        with (self._folder / name).open("wb") as file:
            file.write(data)
            sync(file)
        self.digests[name] = hashlib.sha256(data).hexdigest()


@contextmanager
def replacing_export(folder: Path, export: str) -> Iterator[Draft]:
    """Replaces the files of the last export of that name, once all the new ones are made.

    A hidden manifest lists what was written, in the format of `sha256sum`. A file that is not on
    it, or that has changed since, is the user's: it is never replaced or removed.
    """
    manifest = folder / f".ruleengine-{export}"
    staging = folder / f".ruleengine-{export}.draft"
    is_new = not folder.exists()
    shutil.rmtree(staging, ignore_errors=True)  # A killed export leaves it.
    staging.mkdir(parents=True)
    try:
        yield (draft := Draft(staging))
        _publish(staging, manifest, draft.digests)
    finally:
        shutil.rmtree(staging, ignore_errors=True)
        if is_new:
            with suppress(OSError):
                folder.rmdir()  # Only if the export failed, and left it empty.


def _publish(staging: Path, manifest: Path, digests: dict[str, str]) -> None:
    """Files move in the order in which they were added, and stale ones go last."""
    folder, old = manifest.parent, _read(manifest)
    new = {(digest, name) for name, digest in digests.items()}
    ours = old | new
    for name in digests:
        path = folder / name
        if (path.is_symlink() or path.exists()) and (_digest(path), name) not in ours:
            raise UsageError(
                msg(
                    "{path} is in the way: it was not made by this export, or it was changed "
                    "afterwards. Move it, or choose another folder.",
                    path=str(path),
                )
            )
    _write(manifest, ours)  # After an interruption, the next export knows the files of both.
    for name in digests:
        (staging / name).replace(folder / name)
    for digest, name in old:
        if name not in digests and _digest(folder / name) == digest:
            (folder / name).unlink()
    _write(manifest, new)


def _digest(path: Path) -> str | None:
    if path.is_symlink() or not path.is_file():
        return None
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def _read(manifest: Path) -> _Listed:
    """Lines that name anything outside the folder are left out."""
    if not manifest.exists():
        return set()
    lines = (line.partition("  ") for line in manifest.read_text("utf-8", "replace").splitlines())
    return {(digest, name) for digest, _, name in lines if PureWindowsPath(name).name == name}


def _write(manifest: Path, listed: _Listed) -> None:
    with replacing(manifest) as file:
        file.writelines(f"{digest}  {name}\n" for digest, name in sorted(listed))
