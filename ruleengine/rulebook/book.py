"""Puts a game's rulebook together, from what its designer wrote and from what is generated."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from functools import cached_property, lru_cache

from msgspec import structs

from ruleengine.definition import Document, from_data
from ruleengine.document.nodes import text_of
from ruleengine.engine import Game
from ruleengine.i18n import best_language, msg, speaking
from ruleengine.language import Compiler, Printed
from ruleengine.program.ir.scoring import Scoring
from ruleengine.rulebook import generated
from ruleengine.rulebook.differences import Differences
from ruleengine.rulebook.filling import Filler, Values
from ruleengine.rulebook.model import (
    AID,
    DIFFERENCES,
    INTRODUCTION,
    STAND_INS,
    Aside,
    Block,
    Book,
    Heading,
    Section,
    line,
    paragraph,
)
from ruleengine.rulebook.outline import Draft, Outline, for_reader
from ruleengine.rulebook.ties import Ties
from ruleengine.rulebook.words import Words

_OUT_OF_DATE = msg("This section was written for other rules, so part of it may not apply.")


def rulebook(
    document: Document,
    players: int | None = None,
    options: Mapping[str, object] | None = None,
    lang: str | None = None,
) -> Book:
    """The book for that player count and those options. Its own faults never stop it.

    Raises `DefinitionError` if the rules are faulty.
    """
    return Author(document, Compiler(document, players, options)).book(lang)


@lru_cache(maxsize=16)
def book_of(game: Game, lang: str | None) -> Book:
    """The book that a game carries, as a record does. No file is read."""
    document = from_data(game.rules, game.name, game.rulebook)
    return rulebook(document, game.players, game.options, lang)


class Author:
    """Writes the book of one compiled game, in any language. It uses the compiler up."""

    def __init__(self, document: Document, compiler: Compiler) -> None:
        self.document = document
        self.own_language = text_of(document.root.entries.get("language")) or "en"
        self.outline = Outline(document.book, self.own_language)
        self.printed = Printed(compiler)
        self.program = self.printed.program
        self._compiler, self._values = compiler, Values(self.printed)

    @cached_property
    def _scoring(self) -> Scoring:
        return self._compiler.scoring()

    @cached_property
    def differences(self) -> Differences:
        return Differences(self.document, self.printed)

    def words(self, lang: str) -> Words:
        return Words(self.printed, self.document.root, lang)

    def filled(self, draft: Draft) -> Filler:
        with speaking(draft.lang):
            return Filler(draft, self._values, self.words(draft.lang))

    def book(self, lang: str | None) -> Book:
        lang = lang or self.own_language
        # The book's own script, so that generated sections match the written ones.
        lang = best_language(lang, [*self.program.languages, *self.outline.languages]) or lang
        with speaking(lang):
            drafts = self.drafts(lang)
            sections = list(self._sections(drafts, lang))
        shown = {section.id for section in sections}
        explained = {d.id: [d.id, *d.names] for d in drafts} | self.outline.explained()
        ties = Ties(self.program, {id: names for id, names in explained.items() if id in shown})
        title = self.program.title.plain(lang)
        return Book(
            self.program.name, title, self.program.players, tuple(sections), ties.questions()
        )

    def generated(self, lang: str) -> list[Draft]:
        """The sections that stand in for a base's book, if it has none."""
        if self.outline.has_base:
            return []
        return generated.main_sections(self.document, self.printed, self._scoring, self.words(lang))

    def drafts(self, lang: str) -> list[Draft]:
        """The sections in order. The stand-ins and the aid are generated if not written."""
        drafts, words = self.outline.merged(lang, self.generated(lang)), self.words(lang)
        if self.differences.changes_stand_ins():  # The base's section would name the wrong values.
            drafts = [draft for draft in drafts if draft.id != STAND_INS or draft.is_in_variant]
        taken = {draft.id for draft in drafts} | self.outline.removed
        if STAND_INS not in taken:
            before_aid = len(drafts) - (bool(drafts) and drafts[-1].id == AID)
            drafts.insert(before_aid, generated.stand_ins(self.document, words))
        if AID not in taken:
            about = self.differences.base_about(lang)
            drafts.append(generated.aid(self.document, self.printed, self._scoring, words, about))
        return drafts

    def _sections(self, drafts: list[Draft], lang: str) -> Iterator[Section]:
        finished = [self._section(draft) for draft in drafts]
        opening, heading = self._opening(drafts, finished, lang), ""
        if opening:
            heading = str(msg("The game"))
            yield opening
        if drafts and drafts[0].id == INTRODUCTION:
            finished[0] = structs.replace(finished[0], title=finished[0].title or heading)
        elif about := self.differences.base_about(lang):
            yield Section(INTRODUCTION, heading, (paragraph(about),), lang)
        levels: list[int] = []
        for at, (draft, section) in enumerate(zip(drafts, finished, strict=True)):
            while levels and levels[-1] >= draft.level:
                levels.pop()
            later = range(at + 1, len(drafts))
            end = next((n for n in later if drafts[n].level <= draft.level), len(drafts))
            if any(each.blocks for each in finished[at:end]):
                yield Section(section.id, section.title, section.blocks, section.lang, len(levels))
            levels.append(draft.level)

    def _section(self, draft: Draft) -> Section:
        if draft.made is not None:
            return draft.made
        filled = self.filled(draft)
        blocks = filled.blocks
        if filled.faults and draft.part and draft.part.is_inherited:
            blocks = (Aside((paragraph(_OUT_OF_DATE.text(draft.lang)),)), *blocks)
        return Section(draft.id, filled.title, blocks, draft.lang)

    def _opening(self, drafts: list[Draft], finished: list[Section], lang: str) -> Section | None:
        """What differs from the base game, or from the usual options."""
        blocks: list[Block] = []
        for part, versions in self.outline.parts:
            for draft in for_reader(versions, lang) if part.is_variant else ():
                blocks += self._section(draft).blocks if draft.id == INTRODUCTION else ()
        if not blocks and (about := self.differences.own_about(lang)):
            blocks.append(paragraph(about))
        blocks += self.differences.blocks(self.words(lang), self._removed_titles(drafts, lang))
        for draft, section in zip(drafts, finished, strict=True):
            is_new = draft.is_in_variant and draft.id not in (AID, STAND_INS)
            if is_new and section.blocks:
                blocks += [Heading(line(section.title)), *section.blocks]
        title = self.differences.title(lang)
        return Section(DIFFERENCES, title, tuple(blocks), lang) if blocks else None

    def _removed_titles(self, drafts: list[Draft], lang: str) -> list[str]:
        removed = self.outline.removed - {draft.id for draft in drafts}
        base = (
            d
            for p, texts in self.outline.parts
            if not p.is_variant
            for d in for_reader(texts, lang)
        )
        return [self.filled(draft).title for draft in base if draft.id in removed]
