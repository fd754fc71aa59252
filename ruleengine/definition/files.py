"""The only place that opens a designer's files, and turns their bytes into text."""

from __future__ import annotations

import codecs
import os
import re
import stat
import unicodedata
from pathlib import Path

from ruleengine.diagnostics import Place, closest, error

YAML_SUFFIXES = (".yaml", ".yml")

# The UTF-32 marks come first because one of them begins with a UTF-16 mark.
_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
    (codecs.BOM_UTF8, "utf-8"),
)
_UNREADABLE = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f\ud800-\udfff\ufffd-\uffff]")


def beside(file: Path, name: str, place: Place) -> Path:
    """The path that `name` means when it is written in `file`, on any system."""
    name = name.replace("\\", "/")
    if name.startswith("//") or "://" in name:
        hint = "keep a copy beside this file, and give its name"
        raise error(place, f"`{name}` is on a network, and a game reads only local files", hint)
    return file.parent / name


def read_bytes(path: Path, suffixes: tuple[str, ...], limit: int, place: Place) -> bytes:
    """The contents of a regular file of an allowed kind. Faults are reported at `place`."""
    try:
        # A link counts as what it points at, so it cannot bring in some other kind of file.
        if {path.suffix.lower(), Path(os.path.realpath(path)).suffix.lower()} - set(suffixes):
            kinds = " or ".join(suffixes)
            raise error(place, f"`{path}` is not a {kinds} file", f"save it as {kinds}")
        if not stat.S_ISREG(path.stat().st_mode):
            raise error(place, f"`{path}` is not an ordinary file")
        with path.open("rb") as stream:
            data = stream.read(limit + 1)
    except FileNotFoundError:
        raise error(place, f"there is no file `{path}`", _similar_file(path, suffixes)) from None
    except (OSError, ValueError) as fault:
        reason = getattr(fault, "strerror", None) or "that is not a file name"
        raise error(place, f"cannot read `{path}`: {reason}") from None
    if len(data) > limit:
        raise error(place, f"`{path}` is over the size limit of {limit // 1_000_000} MB")
    return data


def _similar_file(path: Path, suffixes: tuple[str, ...]) -> str:
    try:
        names = [name for name in os.listdir(path.parent) if name.lower().endswith(suffixes)]
    except OSError:
        return ""
    match = closest(path.name, sorted(names))
    return f"did you mean `{match}`?" if match else ""


def evident_encoding(data: bytes) -> str | None:
    """The Unicode encoding that the first bytes prove, if they prove one."""
    for mark, encoding in _MARKS:
        if data.startswith(mark):
            return encoding
    head = data[:2000]
    even, odd = head[0::2].count(0), head[1::2].count(0)
    if len(data) % 2 == 0 and abs(even - odd) * 8 > len(head):
        return "utf-16-be" if even > odd else "utf-16-le"
    return None


def decode(data: bytes, file: str, hint: str, encoding: str = "utf-8") -> str:
    """Decodes strictly: a legacy encoding is never guessed, since a wrong guess garbles names."""
    encoding = evident_encoding(data) or encoding
    try:
        return data.decode(encoding)
    except UnicodeDecodeError as fault:
        before = data[: fault.start].decode(encoding, "replace")
        place = place_in(file, data.decode(encoding, "replace"), len(before))
        raise error(place, f"this file is not saved as {encoding.upper()} text", hint) from None


def tidy(text: str, file: str) -> str:
    """Text with one kind of line end and one form of each letter, and nothing unreadable."""
    text = text.lstrip("\ufeff").removesuffix("\x1a").replace("\r\n", "\n").replace("\r", "\n")
    if found := _UNREADABLE.search(text):
        place = place_in(file, text, found.start())
        if found[0] == "\ufffd":
            message = "a letter here was lost when the file was saved in the wrong encoding"
            raise error(place, message, "retype it, and save the file as UTF-8")
        hint = "delete it, and save the file as plain UTF-8 text"
        raise error(place, f"{character_name(found[0])} cannot be used in a text file", hint)
    return unicodedata.normalize("NFC", text)


def place_in(file: str, text: str, offset: int) -> Place:
    start = text.rfind("\n", 0, offset) + 1
    line = text[start:].partition("\n")[0].rstrip("\r")
    return Place(file, text.count("\n", 0, start) + 1, offset - start + 1, line)


def character_name(char: str) -> str:
    """Names a character that is invisible or looks like another."""
    if char == "\t":
        return "a tab"
    name = unicodedata.name(char, "control character").lower()
    shown = f" `{char}`" if char.isprintable() else ""
    return f"the {name}{shown} (U+{ord(char):04X})"
