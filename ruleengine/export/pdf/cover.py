"""The words of the first page: what is in the box, what else is needed, and how to print it."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence

from ruleengine.export.model import Board, Component, Inventory, Size
from ruleengine.export.parts import PARTS, counted
from ruleengine.export.pdf.book import book_data
from ruleengine.export.pdf.sheets import Cutout, Data, PrintSettings
from ruleengine.export.sizes import PAPERS, size_in_words
from ruleengine.i18n import Message, msg, msg_in, plural
from ruleengine.language import describe_counts
from ruleengine.rulebook.model import STAND_INS, Book

Holding = tuple[Component | Board | None, int]
"""A component, a board or the aid, and the number of a sheet that it is on."""


def cover(
    box: Inventory,
    book: Book,
    held: Sequence[Holding],
    aid: Cutout | None,
    settings: PrintSettings,
    two_sided: bool,
) -> Data:
    stand_ins = book.section(STAND_INS)
    players = describe_counts(box.counts or [box.players])
    as_the_subtitle = msg("This set is for {players}.", players=players)
    notes = [
        n for n in box.notes if n not in (str(as_the_subtitle), as_the_subtitle.text(box.lang))
    ]
    headings = [
        "",
        msg_in("contents of the box", "How many"),
        msg_in("contents of the box", "Size in mm"),
        msg_in("contents of the box", "Pages"),
    ]
    return {
        "subtitle": str(msg("Print and play, for {players}", players=players)),
        "contents": str(PARTS["contents"]),
        "headings": [str(heading) for heading in headings],
        "rulebook": str(PARTS["rules"]),
        "rows": list(_rows(box, held, aid)),
        "lists": [
            {"title": str(title), "items": [str(item) for item in items]}
            for title, items in (
                (msg("Before you play"), [*_dice(box), *notes]),
                (msg("How to print"), list(_advice(box, held, settings, two_sided))),
            )
            if items
        ],
        "ruler": str(msg("Check with a ruler: this line must be 100 mm, or 3 15/16 inches, long.")),
        "stand_ins": stand_ins and book_data(box, [stand_ins])[0],
    }


def _rows(box: Inventory, held: Sequence[Holding], aid: Cutout | None) -> Iterator[Data]:
    sheets: Mapping[int, list[int]] = defaultdict(list)
    for thing, sheet in held:
        sheets[id(thing)].append(sheet)
    groups: dict[tuple[str, str, Size], list[Component]] = {}
    for piece in box.components:
        groups.setdefault((piece.group, piece.form, piece.size), []).append(piece)

    def row(name: object, count: Message, size: Size, on: list[int]) -> Data:
        words = str(name)
        cells = [words[:1].upper() + words[1:], str(count), size_in_words(size)]
        return {"cells": cells, "first": min(on), "last": max(on)}

    for (group, form, size), pieces in groups.items():
        on = [sheet for piece in pieces for sheet in sheets[id(piece)]]
        yield row(box.groups[group], counted(form, sum(p.copies for p in pieces)), size, on)
    for board in box.boards:
        yield row(board.name, counted("board", board.copies), board.size, sheets[id(board)])
    if aid:
        yield row(PARTS["aids"], counted("aid", aid.copies), aid.size, sheets[id(None)])


def _dice(box: Inventory) -> Iterator[Message]:
    for dice in box.dice:
        yield plural(
            "You need {n} die with {sides} sides, which is not in this file.",
            "You need {n} dice with {sides} sides, which are not in this file.",
            dice.count,
            sides=dice.sides,
        )


def how_to_print(settings: PrintSettings, two_sided: bool) -> Message:
    name = next(name for name, size in PAPERS.items() if size == settings.paper).capitalize()
    if two_sided:
        return msg(
            "Print on {paper} paper at 100% (“Actual size”, not “Fit to page”). "
            "Print on both sides, and choose “Flip on long edge”.",
            paper=name,
        )
    return msg(
        "Print on {paper} paper at 100% (“Actual size”, not “Fit to page”), on one side only.",
        paper=name,
    )


def _advice(
    box: Inventory, held: Sequence[Holding], settings: PrintSettings, two_sided: bool
) -> Iterator[Message]:
    yield how_to_print(settings, two_sided)
    if two_sided:
        yield msg(
            "Fronts are on odd pages, and their backs on the next page. If your printer prints "
            "only one side, print the odd pages, put them in again, and print the even ones. "
            "Try one sheet first, and hold it up to the light."
        )
    elif any(piece.has_two_fronts for piece in box.components):
        yield msg("A piece with two different sides is printed as two. Glue them back to back.")
    if held:
        yield msg(
            "Cut from mark to mark, with a knife and a ruler. Where a dashed line runs "
            "between blocks of pieces, cut along it first."
        )
    if settings.bleed and box.components:
        yield msg(
            "Each piece has {bleed:g} mm of extra colour round it, which you cut off.",
            bleed=settings.bleed,
        )
    forms = {piece.form for piece in box.components}
    if "card" in forms:
        yield msg("Use thick paper for cards, or put each in a sleeve with an old playing card.")
    if forms - {"card"}:
        yield msg("Tokens and tiles are easier to pick up if you print them on card stock.")
