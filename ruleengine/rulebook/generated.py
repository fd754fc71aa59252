"""The sections of a game that has no written book, made from the words that its file has."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from ruleengine.definition import Document, notes
from ruleengine.diagnostics import Place
from ruleengine.document.nodes import entries_of
from ruleengine.i18n import Message, msg, msg_in, plural
from ruleengine.language import Printed, TableSymbol, describe_counts, player_counts
from ruleengine.program.ir.scoring import Scoring
from ruleengine.rulebook import components
from ruleengine.rulebook.course import Course
from ruleengine.rulebook.differences import option_label
from ruleengine.rulebook.endings import ending_blocks
from ruleengine.rulebook.model import (
    AID,
    DIFFERENCES,
    INTRODUCTION,
    STAND_INS,
    Block,
    Heading,
    Section,
    bullets,
    line,
    paragraph,
)
from ruleengine.rulebook.outline import Draft
from ruleengine.rulebook.plain_text import SCREEN_LINES, screen_lines
from ruleengine.rulebook.words import Words
from ruleengine.sheet import SEEN_BY, board_sentences

_REFERENCE = re.compile(r"^(?:[A-Z]{1,2}\d+[a-z]?[,、，]?\s*)+(?=\S)")
"""A note may start with the numbers of rules in the designer's sources, such as `H1, H13`."""
_OWN_IDS = ("components", "endings", "options", AID, DIFFERENCES, INTRODUCTION, STAND_INS)


def main_sections(
    document: Document, printed: Printed, scoring: Scoring, words: Words
) -> list[Draft]:
    course = Course(document.root, printed.program, words)
    opening = course.opening()
    things = [*_components(document, printed, words)]
    drafts = [
        _draft("components", msg_in("sheet", "Components"), things, words),
        _draft("play", opening.title, opening.blocks, words),
    ]
    for part in course.parts():
        id = f"{part.name}-phase" if part.name in _OWN_IDS else part.name
        draft = _draft(id, part.title, part.blocks, words)
        drafts.append(replace(draft, level=3, names=[part.name, *part.questions]))
    endings = ending_blocks(document.root, scoring, words)
    return [
        *drafts,
        _draft("endings", msg("How the game ends"), endings, words),
        _draft("options", msg_in("sheet", "Options"), _options(document, printed, words), words),
    ]


def aid(document: Document, printed: Printed, scoring: Scoring, words: Words, about: str) -> Draft:
    """The game's `about`, its ending, and as many of its questions as fit on the screen."""
    questions = Course(document.root, printed.program, words).main_questions()
    endings = ending_blocks(document.root, scoring, words)
    while True:
        asked: list[Block] = (
            [Heading(line(msg("You may be asked:"))), bullets(questions)] if questions else []
        )
        ending: list[Block] = [Heading(line(msg("How the game ends"))), *endings] if endings else []
        blocks: list[Block] = [*([paragraph(about)] if about else []), *asked, *ending]
        draft = _draft(AID, msg("Player aid"), blocks, words)
        if not questions or (draft.made and screen_lines(draft.made) <= SCREEN_LINES):
            return draft
        questions = questions[: min(len(questions) - 1, SCREEN_LINES)]


def stand_ins(document: Document, words: Words) -> Draft:
    texts = (words.texts.translated(note.text) for note in notes(document.root, "stand_in"))
    told = [" ".join(_REFERENCE.sub("", text).replace("`", "").split()) for text in texts]
    lead = msg("Some values in this game are stand-ins of our own, and not the original's.")
    blocks: list[Block] = [paragraph(lead), bullets([*dict.fromkeys(told)])] if told else []
    return _draft(STAND_INS, msg("Stand-in values"), blocks, words)


def counts_sentence(counts: Sequence[int], players: int | None = None) -> Message:
    """Who the game is for, and which of those counts a book is worked out for."""
    if players is None or len(counts) == 1:
        return msg("For {counts}.", counts=describe_counts(counts))
    return msg(
        "For {counts}. The numbers here are for {players}.",
        counts=describe_counts(counts),
        players=describe_counts([players]),
    )


def _draft(id: str, title: Message | str, blocks: Sequence[Block], words: Words) -> Draft:
    made = Section(id, str(title), tuple(blocks), words.lang)
    return Draft(id, words.lang, None, Place(""), level=2, made=made)


def _components(document: Document, printed: Printed, words: Words) -> Iterator[Block]:
    program, root = printed.program, document.root
    yield paragraph(counts_sentence(player_counts(root)[0], program.players))
    boards = entries_of(root.entries.get("boards"))
    for section in ("grids", "boards", "pieces", "tables"):
        for name, node in entries_of(root.entries.get(section)).items():
            if section == "tables" and name in boards:
                continue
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
                    seen = SEEN_BY["top" if family.shows_top else family.seen_by]
                    label = msg("{message} ({circumstances})", message=label, circumstances=seen)
                facts.append(
                    msg_in("sheet", "{label}: {text}", label=label, text=about) if about else label
                )
    if facts:
        yield from (Heading(line(msg("On the table"))), bullets([*map(str, facts)]))


def _board(table: TableSymbol, printed: Printed, words: Words) -> Iterator[Block]:
    """What the board is, and the places that the game says something about."""
    tables = printed.program.tables
    if table.board and table.board.part == "places":
        yield from map(paragraph, board_sentences(tables[table.index], tables))
    unseen = {words.heading("x"), words.heading("y")} if "x" in table.drawn else set()
    rows = [number for number, row in enumerate(table.rows) if row.cells.keys() - {"id"}]
    links = []
    if table.board and table.board.kind == "map" and "routes" not in table.board.tables:
        rows, near = list(range(len(table.ids))), table.board.links
        cells = [words.value(places, table.row_type.listed) for places in near]
        links = [(words.say(msg_in("rulebook", "Next to")), cells)]
    if rows:
        columns = [*components.usual_columns(printed, table, words, rows), *links]
        yield components.table_of([pair for pair in columns if pair[0] not in unseen], rows)


def _contents(table: TableSymbol, printed: Printed, words: Words) -> Iterator[Block]:
    if table.board:
        yield from _board(table, printed, words)
        return
    total = sum(table.copies)
    if table.reserve and not total:
        yield paragraph(msg("These are created during the game."))
    elif table.is_kind and table.owned:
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
        yield components.table_of(
            components.usual_columns(printed, table, words, rows_shown), rows_shown
        )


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
