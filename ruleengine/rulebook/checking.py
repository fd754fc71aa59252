"""What `check` says of a rulebook: its faults, and where it no longer matches the rules."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from ruleengine.definition import TYPED, BookPart, Document, Edit, step_addresses
from ruleengine.diagnostics import Diagnostic, suggestion
from ruleengine.document.nodes import Node, bare_name, entries_of, items_of, plain
from ruleengine.i18n import joined, msg, problem, quoted
from ruleengine.language import Compiler
from ruleengine.rulebook.book import Author
from ruleengine.rulebook.model import AID, INTRODUCTION, STAND_INS, Section
from ruleengine.rulebook.outline import Draft, Outline
from ruleengine.rulebook.plain_text import SCREEN_LINES, screen_lines
from ruleengine.rulebook.templates import Choice, Components, Value, every_part
from ruleengine.rulebook.ties import Ties, questions_in
from ruleengine.syntax import TABLE_SECTIONS

_NAMED = (
    *("options", "constants", "enums", "tables", "pieces", "boards", "grids", "zones", "state"),
    *("phases", "functions", "endings"),
)
_ONLY_WORDS = ("about", "rule", "reading", "stand_in", "prompt", "say", "show", "label")
_SHOWN = ("name", "text")


def book_faults(document: Document, compilers: Sequence[Compiler]) -> list[Diagnostic]:
    """Each fault and warning once. There is a compiler for each player count, which is used up."""
    found = list(document.book.faults)
    if not document.book.parts:
        return found
    authors = [Author(document, compiler) for compiler in compilers]
    for author in authors:
        found += _in_sections(author)
    author, outline = authors[0], authors[0].outline
    generated = [AID, STAND_INS, *(draft.id for draft in author.generated(author.own_language))]
    for part, fault in (*outline.faults, *outline.unknown_sections(generated)):
        found.append(_excused(part, fault))
    found += [*_unknown_names(author), *_untranslated(outline), *_out_of_date(author)]
    unique = {(fault.place, fault.code): fault for fault in found}
    return sorted(unique.values(), key=lambda d: (d.place.file, d.place.line, d.place.column))


def _excused(part: BookPart, fault: Diagnostic) -> Diagnostic:
    """A variant may take away what its base's book shows, and must still pass."""
    if not part.is_inherited or fault.severity == "warning":
        return fault
    hint = msg("this was written for the base game; give the variant its own text for this section")
    return replace(fault, severity="warning", hint=hint)


def _in_sections(author: Author) -> Iterator[Diagnostic]:
    outline = author.outline
    read = (draft for lang in outline.languages for draft in outline.merged(lang))
    introductions = (d for d in outline.drafts if d.id == INTRODUCTION and d.is_in_variant)
    for draft in {id(draft): draft for draft in (*read, *introductions)}.values():
        assert draft.part is not None
        filled = author.filled(draft)
        yield from (_excused(draft.part, fault) for fault in filled.faults)
        aid = Section(AID, filled.title, filled.blocks, draft.lang)
        is_own_aid = draft.id == AID and not draft.part.is_inherited
        if is_own_aid and (lines := screen_lines(aid)) > SCREEN_LINES:
            message = problem(
                "long-aid",
                "the player aid takes {lines} lines, and one screen has {limit}",
                lines=lines,
                limit=SCREEN_LINES,
            )
            hint = msg("keep only what players forget, and move the rest to other sections")
            yield Diagnostic(draft.place, message, hint, "warning")


def _unknown_names(author: Author) -> Iterator[Diagnostic]:
    root = author.document.root
    known = ["play", "score", *step_addresses(root), *author.program.endings]
    known += [step.id for _, step in questions_in(author.program)]
    known += [word for table in author.printed.tables if table.rows for word in table.ids]
    for section in _NAMED:
        known += [_own_name(key) for key in entries_of(root.entries.get(section))]
    for draft in author.outline.drafts:
        for name in draft.explains if draft.part and not draft.part.is_inherited else ():
            if name.text not in known:
                message = problem(
                    "unknown-subject", "the rules have nothing named `{name}`", name=name.text
                )
                yield Diagnostic(name.place, message, suggestion(name.text, known), "warning")


def _own_name(key: str) -> str:
    return bare_name(key).rpartition(".")[2]


def _untranslated(outline: Outline) -> Iterator[Diagnostic]:
    for part, versions in outline.parts:
        ids = dict.fromkeys(
            draft.id
            for each in versions.values()
            for draft in each
            if draft.has_id and not draft.is_unchanged
        )
        for (lang, drafts), text in (
            (v, part.texts.get(v[0]) or part.texts.get("")) for v in versions.items()
        ):
            lacking = [id for id in ids if all(draft.id != id for draft in drafts)]
            if lacking and text and not part.is_inherited:
                message = problem(
                    "untranslated-section",
                    "the rulebook in `{lang}` lacks these sections: {names}",
                    lang=lang,
                    names=joined(quoted(lacking)),
                )
                hint = msg("until you add them, its readers see them in another language")
                yield Diagnostic(text.place, message, hint, "warning")


def _out_of_date(author: Author) -> Iterator[Diagnostic]:
    """One warning for each section whose rules the variant changes, and whose text it does not."""
    document, outline = author.document, author.outline
    layers = [x for x in (document.stack.layers if document.stack else ()) if TYPED not in x.files]
    if not layers:
        return
    layer = layers[-1]
    own = {d.id for d in outline.drafts if d.part and d.part.file == layer.files[0]}
    sections = {draft.id: draft for draft in outline.merged(author.own_language)}
    explained = {id: names for id, names in outline.explained().items() if id in sections}
    ties, warned = Ties(author.program, explained), set(own)
    for edit in layer.edits:
        if _is_to_rows(edit) and any(_shows_rows(d, edit, author) for d in sections.values()):
            continue
        for id in _sections_about(edit, ties):
            if id not in warned and not _shows(sections[id], edit, layer.edits, document.root):
                warned.add(id)
                message = problem(
                    "stale-section",
                    "this changes a rule, but not the rulebook's section `{name}` that explains it",
                    name=id,
                )
                hint = msg(
                    "give this variant's `rulebook` a section with `{{#{name}}}`, or with "
                    "`{{#{name} unchanged}}` if the text at {place} is still right",
                    name=id,
                    place=str(sections[id].place),
                )
                yield Diagnostic(edit.place, message, hint, "warning")


def _sections_about(edit: Edit, ties: Ties) -> list[str]:
    section, *path = edit.address
    is_wording = len(path) > 1 and path[-1] in _ONLY_WORDS
    is_wording |= edit.kind in ("before", "after") and all(map(_only_says, items_of(edit.node)))
    if section not in (*_NAMED, "play", "score") or is_wording:
        return []
    if section == "options" and path[1:] not in ([], ["default"]):
        return []
    if section in TABLE_SECTIONS:
        names = [*reversed(path[2:]), *path[:1]]
    elif section in ("play", "phases", "functions"):
        names = [*reversed(path[1:]), path[0] if section != "play" else "play", *path[:1]]
    else:
        names = [_own_name(path[0]) if path else section]
    found = ties.of_names(names)
    if not found and section in ("phases", "functions") and edit.kind != "add" and path:
        return ties.of_routine(path[0])
    return found


def _only_says(step: Node) -> bool:
    return "say" in entries_of(step) and entries_of(step).keys() <= {"say", "to", "id"}


def _live(draft: Draft, root: Node) -> tuple[set[str], list[Components]]:
    """The names that a section's live values read, also through functions, and its tables."""
    names: set[str] = set()
    tables = []
    for part in every_part([*draft.title, *draft.body]):
        if isinstance(part, Value):
            names.update(re.findall(r"\w+", part.code.text))
        elif isinstance(part, Choice):
            names.update(n for test, _ in part.arms if test for n in re.findall(r"\w+", test.text))
        elif isinstance(part, Components):
            tables.append(part)
    written = entries_of(entries_of(root).get("functions"))
    unread = {bare_name(key): body for key, body in written.items()}
    while called := names & unread.keys():
        names.update(n for name in called for n in re.findall(r"\w+", str(plain(unread.pop(name)))))
    return names, tables


def _is_to_rows(edit: Edit) -> bool:
    """Whether it changes which rows a table has, as a card list does, and not one cell."""
    return edit.address[0] in TABLE_SECTIONS and 1 < len(edit.address) < 5


def _shows_rows(draft: Draft, edit: Edit, author: Author) -> bool:
    """Live values can stand for a table of data, but not for one whose rows have effects."""
    name = edit.address[1]
    names, tables = _live(draft, author.document.root)
    if any(each.table.text.startswith(name[:-1]) for each in tables):
        return True
    printed = author.printed
    table = printed.table(name)
    return table is not None and not table.code and any(printed.table(n) is table for n in names)


def _shows(draft: Draft, edit: Edit, edits: Sequence[Edit], root: Node) -> bool:
    """Whether the section's live values or tables follow the edit."""
    section, *path = edit.address
    names, tables = _live(draft, root)
    if section not in TABLE_SECTIONS:
        return bool(path) and path[0] in names
    if len(path) < 4:
        return False
    listed = [table for table in tables if table.table.text.startswith(path[0][:-1])]
    names.update(n for t in listed for c in t.columns for n in re.findall(r"\w+", c.code.text))
    is_reworded = any(other.address == (*edit.address[:4], "text") for other in edits)
    shows_all = any(not table.columns for table in listed)
    is_data = not entries_of(edit.node) and "(" not in str(getattr(edit.node, "value", ""))
    return (
        path[3] in names
        or (shows_all and is_data)
        or (is_reworded and (shows_all or "text" in names))
    )
