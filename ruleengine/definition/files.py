"""The only place that opens a designer's files, and turns their bytes into text."""

from __future__ import annotations

import json
import os
import re
import stat
import unicodedata
from pathlib import Path

from ruleengine.diagnostics import Place, did_you_mean, error
from ruleengine.i18n import Message, msg, one_of, problem, reason_of

YAML_SUFFIXES = (".yaml", ".yml")

_UNREADABLE = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f\ud800-\udfff\ufffd-\uffff]")


def beside(file: Path, name: str, place: Place) -> Path:
    """The path that `name` means when it is written in `file`, on any system."""
    name = name.replace("\\", "/")
    if name.startswith("//") or "://" in name:
        hint = msg("keep a copy beside this file, and give its name")
        raise error(
            place,
            problem(
                "network-file",
                "`{name}` is on a network, and a game reads only local files",
                name=name,
            ),
            hint,
        )
    return file.parent / name


def read_bytes(path: Path, suffixes: tuple[str, ...], limit: int, place: Place) -> bytes:
    """The contents of a regular file of an allowed kind. Faults are reported at `place`."""
    try:
        # A link counts as what it points at, so it cannot bring in some other kind of file.
        if {path.suffix.lower(), Path(os.path.realpath(path)).suffix.lower()} - set(suffixes):
            kinds = one_of(suffixes)
            raise error(
                place,
                problem(
                    "wrong-file-kind", "`{path}` is not a {kinds} file", path=str(path), kinds=kinds
                ),
                msg("save it as {kinds}", kinds=kinds),
            )
        if not stat.S_ISREG(path.stat().st_mode):
            raise error(
                place,
                problem("wrong-file-kind", "`{path}` is not an ordinary file", path=str(path)),
            )
        with path.open("rb") as stream:
            data = stream.read(limit + 1)
    except FileNotFoundError:
        raise error(
            place,
            problem("missing-file", "there is no file `{path}`", path=str(path)),
            _similar_file(path, suffixes),
        ) from None
    except (OSError, ValueError) as fault:
        reason = reason_of(fault) if isinstance(fault, OSError) else msg("that is not a file name")
        raise error(
            place,
            problem(
                "unreadable-file", "cannot read `{path}`: {reason}", path=str(path), reason=reason
            ),
        ) from None
    if len(data) > limit:
        raise error(
            place,
            problem(
                "over-limit",
                "`{path}` is over the size limit of {limit} MB",
                path=str(path),
                limit=limit // 1000000,
            ),
        )
    return data


def _similar_file(path: Path, suffixes: tuple[str, ...]) -> Message | None:
    try:
        names = [name for name in os.listdir(path.parent) if name.lower().endswith(suffixes)]
    except OSError:
        return None
    return did_you_mean(path.name, sorted(names))


def decode(data: bytes, file: str, hint: Message, encoding: str = "utf-8") -> str:
    """Decodes strictly: a legacy encoding is never guessed, since a wrong guess garbles names.

    A byte-order mark, or the zero bytes of UTF-16 or UTF-32, overrule `encoding`.
    """
    if (evident := json.detect_encoding(data)) != "utf-8":
        encoding = evident.removesuffix("-sig")
    try:
        return data.decode(encoding)
    except UnicodeDecodeError as fault:
        before = data[: fault.start].decode(encoding, "replace")
        place = place_in(file, data.decode(encoding, "replace"), len(before))
        raise error(
            place,
            problem(
                "wrong-encoding",
                "this file is not saved as {encoding} text",
                encoding=encoding.upper(),
            ),
            hint,
        ) from None


def tidy(text: str, file: str) -> str:
    """Text with one kind of line end and one form of each letter, and nothing unreadable."""
    text = text.lstrip("\ufeff").removesuffix("\x1a").replace("\r\n", "\n").replace("\r", "\n")
    if found := _UNREADABLE.search(text):
        place = place_in(file, text, found.start())
        if found[0] == "\ufffd":
            message = problem(
                "wrong-encoding",
                "a letter here was lost when the file was saved in the wrong encoding",
            )
            raise error(place, message, msg("retype it, and save the file as UTF-8"))
        hint = msg("delete it, and save the file as plain UTF-8 text")
        raise error(
            place,
            problem(
                "forbidden-character",
                "{character} cannot be used in a text file",
                character=character_name(found[0]),
            ),
            hint,
        )
    return unicodedata.normalize("NFC", text)


def place_in(file: str, text: str, offset: int) -> Place:
    start = text.rfind("\n", 0, offset) + 1
    line = text[start:].partition("\n")[0].rstrip("\r")
    return Place(file, text.count("\n", 0, start) + 1, offset - start + 1, line)


def character_name(char: str) -> Message:
    """Names a character that is invisible or looks like another, by its name in Unicode."""
    code, name = f"U+{ord(char):04X}", unicodedata.name(char, "").lower()
    if char == "\t":
        return msg("a tab")
    if not name:
        return msg("the control character ({code})", code=code)
    if char.isprintable():
        return msg("the {name} `{character}` ({code})", name=name, character=char, code=code)
    return msg("the {name} ({code})", name=name, code=code)
