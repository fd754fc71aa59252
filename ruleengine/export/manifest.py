"""The list that every export carries, of all that has been printed so far. `--since` reads it.

It is a stored format: see docs/compatibility.md.
"""

from __future__ import annotations

import json
from pathlib import Path
from typing import Annotated

import msgspec
import pypdfium2
from msgspec import Meta, Struct

from ruleengine.diagnostics import UsageError
from ruleengine.i18n import msg, reason_of

FORMAT = 1
FILE_NAME = "ruleengine-box.json"
"""Of the file in an export's folder, and of the attachment in its PDF."""
_MOST_BYTES = 20 * 2**20


class Entry(Struct, frozen=True):
    """Identical components, or boards."""

    part: str
    """As `--only` calls it."""
    group: str
    """The name of its deck or supply."""
    name: str
    version: str
    copies: Annotated[int, Meta(ge=1, le=10**6)]
    size: tuple[float, float]
    front: str
    """A digest, which for a piece with two fronts is of both."""
    back: str = ""
    is_supply: bool = False
    """A counter or a marker, of which there can never be too many."""


class Manifest(Struct, frozen=True, kw_only=True):
    format: int = FORMAT
    game: str
    title: str
    """For a variant, that of its base."""
    lang: str
    card_size: tuple[float, float]
    """That of the cards whose layout gives none."""
    save_ink: bool = False
    entries: tuple[Entry, ...] = ()
    texts: dict[str, str] = {}
    """A digest of the `rules` and of the `aids`, once they have been in a PDF."""

    def text(self) -> str:
        """JSON, in ASCII."""
        return json.dumps(msgspec.to_builtins(self), separators=(",", ":"))


class _Any(Struct):
    format: int


def read_manifest(export: Path) -> Manifest:
    """From an export's PDF or folder, or from the list's own file. Raises `UsageError`."""
    try:
        data = _stored(export)
        if data is None:
            raise UsageError(
                msg(
                    "`{path}` has no list of what it holds. Give --since a PDF or a folder just "
                    "as `export` wrote it, and not a copy that another program has saved.",
                    path=export,
                )
            )
        if msgspec.json.decode(data, type=_Any).format > FORMAT:
            raise UsageError(
                msg("`{path}` was made by a later version of ruleengine: upgrade it.", path=export)
            )
        return msgspec.json.decode(data, type=Manifest)
    except OSError as failure:
        told = msg("cannot read `{path}`: {reason}", path=export, reason=reason_of(failure))
        raise UsageError(told) from None
    except (pypdfium2.PdfiumError, msgspec.DecodeError, UnicodeError, RecursionError):
        told = msg("`{path}` is damaged, or is not an export.", path=export)
        raise UsageError(told) from None


def _stored(export: Path) -> bytes | None:
    path = export / FILE_NAME if export.is_dir() else export
    export.stat()
    if not path.is_file():
        return None
    with path.open("rb") as file:
        if file.read(5) != b"%PDF-":
            file.seek(0)
            return file.read(_MOST_BYTES)
        with pypdfium2.PdfDocument(file) as pdf:
            attached = map(pdf.get_attachment, range(pdf.count_attachments()))
            ours = next((each for each in attached if each.get_name() == FILE_NAME), None)
            return None if ours is None else bytes(ours.get_data())
