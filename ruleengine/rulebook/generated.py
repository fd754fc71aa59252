"""The sections of a game that has no written book, made from the words that its file has."""

from __future__ import annotations

import re
from collections.abc import Iterator

from ruleengine.definition import Document, notes
from ruleengine.diagnostics import Place
from ruleengine.document.nodes import entries_of
from ruleengine.i18n import Message, msg, msg_in, plural
from ruleengine.language import Printed, TableSymbol, describe_counts, player_counts
from ruleengine.rulebook import components
from ruleengine.rulebook.course import Course
from ruleengine.rulebook.differences import option_label
from ruleengine.rulebook.endings import ending_blocks
from ruleengine.rulebook.model import (
    AID,
    STAND_INS,
    Block,
    Heading,
    Section,
    bullets,
    line,
    paragraph,
)
from ruleengine.rulebook.outline import Draft
from ruleengine.rulebook.words import Words

_REFERENCE = re.compile(r"^(?:[A-Z]{1,2}\d+[a-z]?[,、，]?\s*)+(?=\S)")
"""A note may start with the numbers of rules in the designer's sources, such as `H1, H13`."""
_AID_QUESTIONS = 8
_SEEN_BY = {
    "everyone": msg("seen by everyone"),
    "owner": msg("seen only by its owner"),
    "nobody": msg("seen by nobody"),
}


def sections(document: Document, printed: Printed, words: Words) -> list[Draft]:
    course = Course(document, printed, words)
    parts = course.parts()
    endings = ending_blocks(document, printed.program, words)

    def draft(id: str, title: Message | str, blocks: list[Block], level: int = 2) -> Draft:
        made = Section(id, str(title), tuple(blocks), words.lang)
        return Draft(id, words.lang, None, Place(document.file), level, made=made)

    drafts = [
        draft(
            "components", msg_in("sheet", "Components"), [*_components(document, printed, words)]
        ),
        draft("play", msg("How to play"), course.opening()),
    ]
    for part in parts:
        drafts.append(draft(part.id, part.title, part.blocks, 3))
        drafts[-1].names = part.names
    questions = course.main_questions()
    aid = [bullets(questions[:_AID_QUESTIONS])] if questions else []
    return [
        *drafts,
        draft("endings", msg("How the game ends"), endings),
        draft("options", msg_in("sheet", "Options"), _options(document, printed, words)),
        draft(STAND_INS, msg("Stand-in values"), _stand_ins(document, words)),
        draft(AID, msg("Player aid"), [*aid, *endings]),
    ]


def _components(document: Document, printed: Printed, words: Words) -> Iterator[Block]:
    program, root = printed.program, document.root
    counts = player_counts(root)[0]
    text = msg("For {counts}.", counts=describe_counts(counts))
    if len(counts) > 1:
        text = msg(
            "For {counts}. The numbers here are for {players}.",
            counts=describe_counts(counts),
            players=describe_counts([program.players]),
        )
    yield paragraph(text)
    for section in ("grids", "pieces", "tables"):
        for name, node in entries_of(root.entries.get(section)).items():
            if table := printed.table(name):
                yield Heading(line(words.heading(name)))
                if about := words.texts.text(entries_of(node).get("about")):
                    yield paragraph(about)
                yield from _contents(table, printed, words)
    families = {(f.owned, f.name): f for f in (*program.zones, *program.variables)}
    facts = []
    for section in ("zones", "state"):
        for key, node in entries_of(root.entries.get(section)).items():
            owner, _, name = key.partition("[")[0].strip().rpartition(".")
            about = words.texts.text(entries_of(node).get("about"))
            family = families.get((bool(owner), name))
            if family and (about or family.seen_by != "everyone") and family.shown:
                label: object = words.heading(name)
                if family.seen_by != "everyone":
                    seen = _SEEN_BY[family.seen_by]
                    label = msg("{message} ({circumstances})", message=label, circumstances=seen)
                facts.append(
                    msg_in("sheet", "{label}: {text}", label=label, text=about) if about else label
                )
    if facts:
        yield from (Heading(line(msg("On the table"))), bullets([*map(str, facts)]))


def _contents(table: TableSymbol, printed: Printed, words: Words) -> Iterator[Block]:
    if table.grid:
        columns, rows = table.grid
        yield paragraph(
            msg("A board of {columns} columns and {rows} rows.", columns=columns, rows=rows)
        )
        return
    total = sum(table.copies)
    if table.is_kind and table.owned:
        yield paragraph(plural("Each player has {n}.", "Each player has {n} of these.", total))
    elif table.is_kind:
        yield paragraph(plural("There is {n}.", "There are {n} in all.", total))
    every = entries_of(entries_of(table.node).get("every"))
    is_alike = len(set(table.copies)) <= 1 and not any(table.descriptions)
    if every and is_alike and set(components.data_columns(table)) <= set(every):
        ranges = (
            msg_in(
                "sheet",
                "{label}: {text}",
                label=words.heading(name),
                text=words.listed([*dict.fromkeys(components.cells(printed, table, name, words))]),
            )
            for name in every
        )
        yield bullets([*map(str, ranges)])
    elif rows_shown := components.rows_in_play(table):
        yield components.table_of(components.usual_columns(printed, table, words), rows_shown)


def _options(document: Document, printed: Printed, words: Words) -> list[Block]:
    settings = [
        msg_in(
            "sheet",
            "{label}: {text}",
            label=option_label(name, node, words),
            text=words.setting(printed.program.options[name]),
        )
        for name, node in entries_of(document.root.entries.get("options")).items()
    ]
    return [bullets([*map(str, settings)])] if settings else []


def _stand_ins(document: Document, words: Words) -> list[Block]:
    texts = (words.texts.translated(note.text) for note in notes(document.root, "stand_in"))
    told = [" ".join(_REFERENCE.sub("", text).replace("`", "").split()) for text in texts]
    lead = msg("Some values in this game are stand-ins of our own, and not the original's.")
    return [paragraph(lead), bullets([*dict.fromkeys(told)])] if told else []
