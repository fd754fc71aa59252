"""Runs `export`: checks where it is to write, makes each output, and says what to do next."""

from __future__ import annotations

import shutil
import sys
import tempfile
from argparse import Namespace
from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from typing import Any, NamedTuple

from ruleengine.cli.common import note_language, print_json, say
from ruleengine.cli.export_selection import Selection
from ruleengine.definition import Document, read_game
from ruleengine.destinations import (
    check_file,
    check_folder,
    check_names,
    check_suffix,
    holds_something,
    writing,
)
from ruleengine.diagnostics import DefinitionError, Diagnostic, UsageError, limited
from ruleengine.export.images import INDEX, write_images
from ruleengine.export.inventory import inventory
from ruleengine.export.model import Inventory
from ruleengine.export.parts import PARTS, counted, only
from ruleengine.export.pdf import PrintSettings, is_export, print_and_play
from ruleengine.export.raster import Renderer
from ruleengine.export.sizes import PAPERS
from ruleengine.export.tts import hosted_base, write_save
from ruleengine.files import replacing_bytes
from ruleengine.i18n import Message, joined, msg, plural
from ruleengine.language import Compiler, with_cells
from ruleengine.rulebook import Book, book_faults, book_for_every_count, rulebook

_FORMS = "card", "tile", "token", "board", "aid"
_NEVER_IN_PRINT = "unused-name", "unreached-phase"


class Written(NamedTuple):
    """What one output has to tell."""

    data: dict[str, Any]
    """For `--json`."""
    lines: Sequence[Message]
    warnings: Sequence[Diagnostic]


def export(arguments: Namespace) -> int:
    _check_destinations(arguments)
    base_url = None if arguments.base_url is None else hosted_base(arguments.base_url)
    document = read_game(arguments.game)
    document, options = with_cells(document, arguments.players, dict(arguments.set))
    compiler = Compiler(document, arguments.players, options)
    note_language(compiler.program(), arguments.asked_lang)
    parts = arguments.only or list(PARTS)
    whole = inventory(document, arguments.players, options, arguments.lang, arguments.card_size)
    box = only(whole, parts)
    written: dict[str, Written] = {}
    book = None
    if arguments.pdf or arguments.tts:
        found = book_faults(document, [compiler]) if {"rules", "aids"} & set(parts) else []
        if faults := [fault for fault in found if fault.severity == "error"]:
            raise DefinitionError(*faults)
        if box.counts:
            book = book_for_every_count(document, options, arguments.lang)
        else:
            book = rulebook(document, arguments.players, options, arguments.lang)
    chosen = Selection(arguments, box, book, parts)
    if book and arguments.pdf and not (chosen.is_unchanged and chosen.is_earlier(arguments.pdf)):
        written["pdf"] = _pdf(arguments, document, chosen.changed, book, chosen.parts)
    renderer = Renderer(chosen.whole, document.path, arguments.save_ink)
    if arguments.images:
        own = renderer
        if arguments.since and not chosen.is_earlier(arguments.images):
            own = Renderer(chosen.changed, document.path, arguments.save_ink)
        written["images"] = _images(own, arguments.images, arguments.bleed)
    if arguments.tts:
        written["tts"] = _tts(renderer, book if "rules" in parts else None, arguments.tts, base_url)
    _tell(arguments, chosen, written, _misreadings(compiler))
    return 0


def _check_destinations(arguments: Namespace) -> None:
    pdf: Path | None = arguments.pdf
    folders = [folder for folder in (arguments.images, arguments.tts) if folder]
    if not pdf and not folders:
        raise UsageError(msg("say what to write: --pdf FILE, --images FOLDER or --tts FOLDER"))
    if arguments.base_url is not None and not arguments.tts:
        raise UsageError(msg("--base-url is for a Tabletop Simulator save: add --tts FOLDER"))
    check_suffix(pdf, "--pdf", ".pdf")
    for folder in folders:
        check_names([pdf, folder])
    if pdf:
        check_file(pdf)
        if holds_something(pdf) and not is_export(pdf):
            raise UsageError(
                msg(
                    "`{path}` is not an earlier export, or it was changed afterwards, so it was "
                    "left as it is. Choose another name, or delete that file first.",
                    path=pdf,
                )
            )
    for folder in folders:
        check_folder(folder)


def _it_has(things: Sequence[Message]) -> Message:
    *others, last = things
    if others:
        return msg("It has {things} and {last}.", things=joined(others), last=last)
    return msg("It has {things}.", things=last)


def _pdf(
    arguments: Namespace, document: Document, box: Inventory, book: Book, parts: Sequence[str]
) -> Written:
    path, paper = arguments.pdf, PAPERS[arguments.paper]
    settings = PrintSettings(
        paper, parts, arguments.bleed, arguments.save_ink, not arguments.no_backs, arguments.lang
    )
    with writing(path), tempfile.TemporaryFile() as content:
        made = print_and_play(box, book, settings, document.path, content)
        content.seek(0)
        with replacing_bytes(path) as file:
            shutil.copyfileobj(content, file)
    counts = _counts(box) + Counter(aid=made.aids)
    held = [counted(form, counts[form]) for form in _FORMS if counts[form]]
    held += [msg("the rulebook")] if "rules" in made.parts else []
    lines = [
        msg(
            "Wrote {path}: {pages}, for {sheets}.",
            path=path,
            pages=plural("{n} page", "{n} pages", made.pages),
            sheets=plural("{n} sheet of paper", "{n} sheets of paper", made.sheets),
        ),
        *([_it_has(held)] if held else []),
        made.advice,
    ]
    data = {
        "file": str(path),
        "paper": arguments.paper,
        "pages": made.pages,
        "sheets": made.sheets,
        "two_sided": made.two_sided,
        "parts": {part: {"first": a, "last": b} for part, (a, b) in made.parts.items()},
    }
    return Written(data, lines, made.warnings)


def _images(renderer: Renderer, folder: Path, bleed: float) -> Written:
    with writing(folder):
        made = write_images(renderer, folder, bleed)
    lines = [
        plural(
            "Wrote {n} image to {path}.",
            "Wrote {n} images to {path}.",
            len(made.files),
            path=folder,
        ),
        msg("{index} says how many of each the game needs.", index=folder / INDEX),
        *(
            msg("{file} is very large, so it has only {dpi} dots to the inch.", file=file, dpi=dpi)
            for file, dpi in made.coarse.items()
        ),
    ]
    data = {"folder": str(folder), "index": str(folder / INDEX), "files": made.files}
    return Written(data, lines, renderer.warnings)


def _tts(renderer: Renderer, book: Book | None, folder: Path, base_url: str | None) -> Written:
    with writing(folder):
        made = write_save(renderer, book, folder, base_url)
    lines = [
        plural(
            "Wrote {path}, with {n} image beside it.",
            "Wrote {path}, with {n} images beside it.",
            len(made.images),
            path=made.file,
        ),
        *made.lacks,
        msg("Copy the .json file into Tabletop Simulator's Saves folder, and load it there."),
        msg("Upload the images to {url} first, and keep their names.", url=base_url)
        if base_url
        else msg("Only this computer can see the images. To play online, give --base-url."),
        msg(
            "This kind of save was checked against public descriptions of the format. "
            "It has not been opened in Tabletop Simulator itself."
        ),
    ]
    data = {
        "save": str(made.file),
        "files": made.images,
        "base_url": base_url,
        "notes": [str(line) for line in (*made.lacks, lines[-1])],
    }
    return Written(data, lines, renderer.warnings)


def _counts(box: Inventory) -> Counter[str]:
    counts: Counter[str] = Counter()
    for piece in box.components:
        counts[piece.form] += piece.copies
    return counts + Counter(board=sum(board.copies for board in box.boards))


def _misreadings(compiler: Compiler) -> list[Diagnostic]:
    """The warnings of `check`. An unread column of copies is better found before the cutting."""
    return [
        fault
        for fault in compiler.diagnostics()
        if fault.severity == "warning" and fault.code not in _NEVER_IN_PRINT
    ]


def _tell(
    arguments: Namespace,
    chosen: Selection,
    written: dict[str, Written],
    misreadings: Sequence[Diagnostic],
) -> None:
    box = chosen.changed
    found = (each for one in written.values() for each in one.warnings)
    warnings = limited(list(dict.fromkeys([*misreadings, *box.warnings, *found])))
    if warnings:
        print(DefinitionError(*warnings), file=sys.stderr)
    if arguments.json:
        counts = _counts(box)
        print_json(
            {
                "game": box.name,
                "players": box.players,
                "lang": box.lang,
                **{f"{form}s": counts[form] for form in ("card", "tile", "token", "board")},
                **{key: one.data for key, one in written.items()},
                **chosen.data,
                "warnings": [each.to_json() for each in warnings],
            }
        )
        return
    for one in written.values():
        for line in one.lines:
            say(line)
    for line in chosen.lines:
        say(line)
