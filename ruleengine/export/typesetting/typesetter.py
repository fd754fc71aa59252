"""Runs Typst on one of our own `.typ` files. A game's text reaches it only as JSON data."""

from __future__ import annotations

import re
import shutil
import tempfile
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import msgspec
import typst

from ruleengine.art import Picture
from ruleengine.diagnostics import DefinitionError, Diagnostic, Place
from ruleengine.export.typesetting import fonts
from ruleengine.export.typesetting.findings import Subject, diagnostics
from ruleengine.export.typesetting.jpegs import as_pdf
from ruleengine.export.typesetting.symbols import outlines
from ruleengine.i18n.negotiation import is_chinese

_SOURCES = Path(__file__).parents[1]
_UNPRINTABLE = re.compile(r"[\ud800-\udfff\x00-\x09\x0b-\x1f\x7f-\x9f]")


@dataclass(frozen=True, slots=True)
class Typeset:
    pdf: bytes
    warnings: list[Diagnostic]
    found: list[dict[str, Any]]
    """All that the source gave to `report`, in the order of the pages."""


def typeset(
    source: str,
    data: object,
    *,
    lang: str,
    game_file: Path | None = None,
) -> Typeset:
    """`source` is a path under `export`, such as `pdf/document.typ`. It starts as in `base.typ`.

    `data` is JSON data, which may also hold structs and these:

    - A `Picture` becomes its `width`, `height`, `is_clear` and `file`. Typst can read no others.
    - A mapping with a `Place` as its `place`, and a `name`, is what faults inside it are blamed on.
      Other faults are blamed on `game_file`, beside which the game's own fonts are looked for.

    Raises `DefinitionError` if a character is to be printed that no font has.
    """
    book = fonts.installed(game_file and game_file.parent)
    with tempfile.TemporaryDirectory(prefix="ruleengine-") as folder:
        root = Path(folder)
        for ours in _SOURCES.rglob("*.typ"):
            copy = root / ours.relative_to(_SOURCES)
            copy.parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(ours, copy)
        given = _Given(root, Subject(Place(str(game_file or "")), ""))
        (root / "data.json").write_bytes(msgspec.json.encode(given.plain(data, given.subjects[0])))
        settings = {**_language(lang, book), "characters": list(given.characters())}
        (root / "settings.json").write_bytes(
            msgspec.json.encode({**settings, "outlines": outlines()})
        )
        _empty_caches(root, book)
        compiler = typst.Compiler(root / source, root=root, font_paths=book)
        made = compiler.compile(format="pdf", pdf_tags=False)
        found = msgspec.json.decode(compiler.query("<finding>", field="value"))
        faults = diagnostics(found, given.subjects, book.families())
        if errors := [fault for fault in faults if fault.severity == "error"]:
            raise DefinitionError(*errors)
    assert isinstance(made, bytes)
    return Typeset(made, faults, found)


def _empty_caches(root: Path, book: typst.Fonts) -> None:
    """Typst forgets a result only when it has gone unused for ten runs."""
    (nothing := root / "nothing.typ").touch()
    compiler = typst.Compiler(nothing, root=root, font_paths=book)
    for _ in range(11):
        compiler.compile(format="svg")


def _language(lang: str, book: typst.Fonts) -> dict[str, Any]:
    """Typst breaks lines and sets punctuation by the language and the region."""
    code = lang.replace("_", "-").partition("-")[0].lower()
    available = book.families()
    return {
        "lang": code if code.isascii() and code.isalpha() and len(code) in (2, 3) else "en",
        "region": ("TW" if fonts.is_traditional(lang) else "CN") if is_chinese(lang) else None,
        "latin": fonts.LATIN,
        "fonts": fonts.families_for(lang, available),
        "installed": [family.lower() for family in available],
    }


class _Given:
    """Turns data into plain JSON, copying its pictures and noting whose text is whose."""

    def __init__(self, root: Path, whole: Subject) -> None:
        self.root, self.subjects = root, [whole]

    def plain(self, value: object, subject: Subject) -> object:
        match value:
            case str():
                subject.characters.update(value := _UNPRINTABLE.sub(" ", value))
            case Picture():
                shape = {"width": value.width, "height": value.height, "is_clear": value.is_clear}
                return {**shape, "file": self._file(value)}
            case msgspec.Struct():
                return self.plain(msgspec.structs.asdict(value), subject)
            case list() | tuple():
                return [self.plain(item, subject) for item in value]
            case dict():
                if isinstance(place := value.get("place"), Place):
                    subject = Subject(place, value.get("name", subject.name))
                    value = {**value, "place": len(self.subjects)}
                    self.subjects.append(subject)
                return {key: self.plain(item, subject) for key, item in value.items()}
        return value

    def characters(self) -> Iterator[str]:
        """Those that a font may lack."""
        used = set().union(*(subject.characters for subject in self.subjects))
        return (each for each in sorted(used) if not each.isascii() and not each.isspace())

    def _file(self, picture: Picture) -> str:
        is_jpeg = picture.suffix == "jpg"
        name = f"{picture.digest}.{'pdf' if is_jpeg else picture.suffix}"
        if not (self.root / name).exists():
            (self.root / name).write_bytes(as_pdf(picture) if is_jpeg else picture.data)
        return f"/{name}"
