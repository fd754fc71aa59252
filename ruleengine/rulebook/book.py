"""Puts a game's rulebook together, from what its designer wrote and from what is generated."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from functools import cached_property

from ruleengine.definition import Document
from ruleengine.document.nodes import text_of
from ruleengine.i18n import best_language, msg, speaking
from ruleengine.language import Compiler, Printed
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


class Author:
    """Writes the book of one compiled game, in any language. It uses the compiler up."""

    def __init__(self, document: Document, compiler: Compiler) -> None:
        self.document = document
        self.own_language = text_of(document.root.entries.get("language")) or "en"
        self.outline = Outline(document.book, self.own_language)
        self.printed = Printed(compiler)
        self.program = self.printed.program
        self._values = Values(self.printed)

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
            drafts, explained = self.drafts(lang)
            sections = list(self._sections(drafts, lang))
        shown = {section.id for section in sections}
        ties = Ties(self.program, {id: names for id, names in explained.items() if id in shown})
        title = self.program.title.plain(lang)
        return Book(
            self.program.name, title, self.program.players, tuple(sections), ties.questions()
        )

    def generated(self, lang: str) -> list[Draft]:
        """A written book needs only the aid and the stand-ins, in case it lacks them."""
        made = generated.sections(self.document, self.printed, self.words(lang))
        return [m for m in made if not self.outline.has_base or m.id in (AID, STAND_INS)]

    def drafts(self, lang: str) -> tuple[list[Draft], dict[str, list[str]]]:
        """The sections in order, and the names that each explains."""
        explained = self.outline.explained()
        made = self.generated(lang)
        drafts = self.outline.merged(lang, [m for m in made if m.id not in (AID, STAND_INS)])
        removed = {name.text for part in self.document.book.parts for name in part.removed}
        taken = {draft.id for draft in drafts} | removed
        drafts += [each for each in made if each.id in (AID, STAND_INS) and each.id not in taken]
        for each in made:
            explained.setdefault(each.id, [each.id]).extend(each.names)
        return drafts, explained

    def _sections(self, drafts: list[Draft], lang: str) -> Iterator[Section]:
        finished = [self._section(draft) for draft in drafts]
        if opening := self._opening(drafts, finished, lang):
            yield opening
        about = self.differences.base_about(lang)
        if about and all(draft.id != INTRODUCTION for draft in drafts):
            yield Section(INTRODUCTION, "", (paragraph(about),), lang)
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
        kept = {draft.id for draft in drafts}
        removed = {name.text for part in self.document.book.parts for name in part.removed} - kept
        base = (
            d
            for p, texts in self.outline.parts
            if not p.is_variant
            for d in for_reader(texts, lang)
        )
        return [self.filled(draft).title for draft in base if draft.id in removed]
