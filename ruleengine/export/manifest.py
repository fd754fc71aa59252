"""The list that every export carries, of all that has been printed so far. `--since` reads it.

It is a stored format: see docs/compatibility.md.
"""

from __future__ import annotations

import json
import stat
from pathlib import Path
from typing import Annotated

import msgspec
import pypdfium2
from msgspec import Meta, Struct

from ruleengine.diagnostics import UsageError
from ruleengine.export.file_names import stem
from ruleengine.i18n import msg, reason_of

FORMAT = 1
ATTACHMENT = "ruleengine-box.json"
"""Its name in a PDF."""
SUFFIX = ".ruleengine-box"
"""Of its file in a folder. Tabletop Simulator would take a `.json` file for a save."""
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


def file_name(output: str, game: str) -> str:
    """`output` is `images` or `tts`."""
    return f"{output}-{stem(game)}{SUFFIX}"


def read_manifest(export: Path, game: str) -> Manifest:
    """From an export's PDF or folder, or from the list's own file. Raises `UsageError`."""
    try:
        data = _stored(export, game)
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


def _stored(export: Path, game: str) -> bytes | None:
    """Of several in one folder, it is the game's latest."""
    path = export
    if stat.S_ISDIR(export.stat().st_mode):
        found = [each for each in export.glob(f"*{SUFFIX}") if each.is_file()]
        own = [each for each in found if each.stem.partition("-")[2] == stem(game)]
        path = max(own or found, key=lambda each: each.stat().st_mtime, default=export)
    if not path.is_file():
        return None
    with path.open("rb") as file:
        if file.read(5) != b"%PDF-":
            file.seek(0)
            return file.read(_MOST_BYTES)
        with pypdfium2.PdfDocument(file) as pdf:
            attached = map(pdf.get_attachment, range(pdf.count_attachments()))
            ours = next((each for each in attached if each.get_name() == ATTACHMENT), None)
            return None if ours is None else bytes(ours.get_data())
