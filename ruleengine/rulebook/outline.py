"""Splits a book's files into sections, and lays each variant's sections over its base's."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from itertools import accumulate

from ruleengine.definition import BookPart, BookSource
from ruleengine.diagnostics import Diagnostic, Place, suggestion
from ruleengine.document.nodes import Scalar
from ruleengine.i18n import best_language, msg, problem
from ruleengine.rulebook import markdown, templates
from ruleengine.rulebook.model import AID, INTRODUCTION, Section
from ruleengine.rulebook.templates import Part, stretch
from ruleengine.syntax.expressions import Span

_ATTRIBUTES = re.compile(r"\{\s*#([^{}]*)\}\s*$")
_WORD = re.compile(r"[^\s,，、:：]+")
_ID = re.compile(r"[\w-]+")


@dataclass
class Draft:
    """One section in one language, as it is written."""

    id: str
    lang: str
    part: BookPart | None
    """`None` for a generated section."""
    place: Place
    level: int
    title: list[Part] = field(default_factory=list)
    body: list[Part] = field(default_factory=list)
    has_id: bool = True
    """Otherwise its id is made from its title, so no translation is expected to share it."""
    slug: str = ""
    """Its title, as an id."""
    explains: list[Span] = field(default_factory=list)
    after: Span | None = None
    is_unchanged: bool = False
    made: Section | None = None
    """A generated section, which needs no filling."""
    names: list[str] = field(default_factory=list)
    """What a generated section explains."""

    @property
    def is_in_variant(self) -> bool:
        return self.part is not None and self.part.is_variant


class Outline:
    """A book's sections in each of its languages. `faults` has what is wrong with their form."""

    def __init__(self, source: BookSource, own_language: str) -> None:
        self.own_language = own_language
        self.faults: list[tuple[BookPart, Diagnostic]] = []
        self.parts: list[tuple[BookPart, dict[str, list[Draft]]]] = []
        self._by_title: dict[str, str] = {}
        for part in source.parts:
            self.parts.append((part, self._versions(part)))
        self.drafts = [d for _, texts in self.parts for drafts in texts.values() for d in drafts]
        self.languages = list(dict.fromkeys(draft.lang for draft in self.drafts))
        self.removed = {name.text for part in source.parts for name in part.removed}
        self.has_base = any(texts and not part.is_variant for part, texts in self.parts)

    def _versions(self, part: BookPart) -> dict[str, list[Draft]]:
        """The game's own language comes first."""
        found: list[Diagnostic] = []
        versions = {
            tag or self.own_language: _sections(text, tag or self.own_language, part, found)
            for tag, text in part.texts.items()
        }
        for tag, text in part.texts.items():
            if not versions.get(tag or self.own_language):
                versions.pop(tag or self.own_language, None)
                message = problem("empty-rulebook", "this rulebook has no text")
                found.append(Diagnostic(text.place, message, severity="warning"))
        self.faults += [(part, fault) for fault in found]
        own = best_language(self.own_language, versions)
        versions = {tag: versions[tag] for tag in sorted(versions, key=lambda tag: tag != own)}
        self._match_up(list(versions.values()))
        return versions

    def _match_up(self, versions: list[list[Draft]]) -> None:
        """Finds an id for a section that has none.

        It takes that of an earlier file's section with its title. In a translation whose headings
        are laid out as the original's, it takes that of the section in its place.
        """
        earlier = dict(self._by_title)
        for drafts in versions:
            is_parallel = [d.level for d in drafts] == [d.level for d in versions[0]]
            for at, draft in enumerate(drafts):
                twin = versions[0][at] if is_parallel and drafts is not versions[0] else None
                found = earlier.get(draft.slug) or (twin and twin.id)
                if not draft.has_id and found and all(other.id != found for other in drafts):
                    draft.id = found
                if draft.slug:
                    self._by_title.setdefault(draft.slug, draft.id)

    def explained(self) -> dict[str, list[str]]:
        """By a section's id, the names that it is tied to in any language or file."""
        names: dict[str, list[str]] = {}
        for draft in self.drafts:
            names.setdefault(draft.id, [draft.id]).extend(name.text for name in draft.explains)
        return names

    def merged(self, lang: str, base: list[Draft] | None = None) -> list[Draft]:
        """The sections for a reader of `lang`. `base` stands in for a base with no book.

        A variant's introduction is not among them: it belongs with what differs.
        """
        book = list(base or ())
        for part, versions in self.parts:
            for name in part.removed:
                _remove(book, name.text)
            previous = None
            for draft in for_reader(versions, lang):
                if not part.is_variant:
                    book.append(draft)
                elif draft.id != INTRODUCTION:
                    _lay_over(book, draft, previous)
                    previous = draft.id
        return book

    def unknown_sections(self, generated: list[str]) -> Iterator[tuple[BookPart, Diagnostic]]:
        """A fault for each `remove`, `after` and `unchanged` that names no section."""
        known = list(generated)
        for part, versions in self.parts:
            drafts = [draft for each in versions.values() for draft in each]
            named = [(name.text, name.place, known) for name in part.removed]
            named += [(draft.id, draft.place, known) for draft in drafts if draft.is_unchanged]
            known = [*known, *(draft.id for draft in drafts if not draft.is_unchanged)]
            named += [(d.after.text, d.after.place, known) for d in drafts if d.after]
            for name, place, ids in named:
                if name not in ids:
                    message = problem(
                        "unknown-section", "the rulebook has no section `{name}`", name=name
                    )
                    yield part, Diagnostic(place, message, suggestion(name, ids))


def for_reader(versions: dict[str, list[Draft]], lang: str) -> list[Draft]:
    """One file's sections in the nearest language, with those that only other languages have."""
    if not versions:
        return []
    drafts = list(versions[best_language(lang, versions) or next(iter(versions))])
    for others in versions.values():
        position = 0
        for other in others:
            ids = [draft.id for draft in drafts]
            if other.id in ids:
                position = ids.index(other.id) + 1
            elif other.has_id:
                drafts.insert(position, other)
                position += 1
    return drafts


def _end_of(book: list[Draft], id: str | None) -> int | None:
    """The position after a section and those inside it."""
    for start, draft in enumerate(book):
        if draft.id == id:
            later = range(start + 1, len(book))
            return next((at for at in later if book[at].level <= draft.level), len(book))
    return None


def _remove(book: list[Draft], id: str) -> None:
    if (end := _end_of(book, id)) is not None:
        del book[[draft.id for draft in book].index(id) : end]


def _lay_over(book: list[Draft], draft: Draft, previous: str | None) -> None:
    ids = [each.id for each in book]
    if draft.is_unchanged:
        return
    if draft.id in ids:
        at = ids.index(draft.id)
        book[at] = replace(draft, level=book[at].level)
        return
    is_inner = previous in ids and book[ids.index(previous)].level < draft.level
    anchor = draft.after.text if draft.after else previous if is_inner else None
    at_end = len(book) - (ids[-1:] == [AID])
    book.insert(_end_of(book, anchor) or at_end, draft)


def _sections(text: Scalar, lang: str, part: BookPart, faults: list[Diagnostic]) -> list[Draft]:
    whole = Span(text, 0, len(text.text))
    lines = [0, *accumulate(len(line) + 1 for line in text.text.split("\n"))]
    hidden = list(markdown.comments(text.text))
    headings = [
        heading
        for heading in markdown.headings(text.text.replace("\r", " "))
        if not any(start < lines[heading[1]] < end for start, end in hidden)
    ]
    drafts = [Draft(INTRODUCTION, lang, part, text.place_at(0, 1), level=7, has_id=False)]
    bounds = [0]
    if _starts_with_title(text.text, headings):
        bounds = [lines[headings.pop(0)[2]]]
    for level, first, after, content in headings:
        start = max(lines[first], text.text.find(content, lines[first], lines[after]))
        draft = _heading(stretch(whole, start, start + len(content)), level, lang, part, faults)
        if not draft.has_id and drafts[-1].has_id and level > drafts[-1].level:
            continue
        if any(other.id == draft.id for other in drafts):
            if draft.has_id:
                message = problem(
                    "repeated-section", "another section has the id `{name}`", name=draft.id
                )
                faults.append(Diagnostic(draft.place, message, msg("give each section its own id")))
            draft.id = f"{draft.id}-{len(drafts)}"
        drafts.append(draft)
        bounds += [lines[first], lines[after]]
    bounds = [min(bound, whole.end) for bound in (*bounds, whole.end)]
    for draft, start, end in zip(drafts, bounds[::2], bounds[1::2], strict=True):
        draft.body = templates.parse(Span(text, start, end), faults)
    has_introduction = any(not isinstance(p, str) or p.strip() for p in drafts[0].body)
    return drafts if has_introduction else drafts[1:]


def _starts_with_title(text: str, headings: list[tuple[int, int, int, str]]) -> bool:
    """Whether the file opens with the book's own title, which the game's name replaces."""
    if not headings or [level for level, *_ in headings].count(1) != 1:
        return False
    level, first, _, content = headings[0]
    is_at_top = not "".join(text.split("\n")[:first]).strip()
    return level == 1 and is_at_top and not _ATTRIBUTES.search(content)


def _heading(text: Span, level: int, lang: str, part: BookPart, faults: list[Diagnostic]) -> Draft:
    found = _ATTRIBUTES.search(text.text)
    title = stretch(text, 0, found.start()) if found else text
    slug = "_".join(re.findall(r"\w+", title.text.lower())) or "section"
    slug = AID if slug == "player_aid" else slug
    draft = Draft(slug, lang, part, text.place, level, has_id=False, slug=slug)
    draft.title = templates.parse(title, faults)
    if not found:
        return draft
    words = [stretch(text, *word.span()) for word in _WORD.finditer(text.text, *found.span(1))]
    if words and _ID.fullmatch(words[0].text):
        draft.id, draft.has_id = words.pop(0).text, True
    keyword = ""
    for word in words:
        if draft.has_id and word.text in ("explains", "after") and keyword != "after":
            keyword = word.text
        elif draft.has_id and word.text == "unchanged":
            draft.is_unchanged = True
        elif keyword == "explains":
            draft.explains.append(word)
        elif keyword == "after":
            draft.after, keyword = word, ""
        else:
            message = problem("bad-section-id", "`{word}` has no meaning here", word=word.text)
            hint = msg("write `{{#id}}`, or `{{#id explains one, another}}`")
            faults.append(Diagnostic(word.place, message, hint))
            break
    return draft
