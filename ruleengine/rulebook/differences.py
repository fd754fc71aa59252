"""What a variant or a call changes in the game's numbers and components."""

from __future__ import annotations

from collections.abc import Iterator

from ruleengine.definition import Document, from_data, notes
from ruleengine.diagnostics import DefinitionError
from ruleengine.document.nodes import Node, entries_of, plain
from ruleengine.i18n import Message, msg, msg_in
from ruleengine.language import (
    Compiler,
    Printed,
    TableSymbol,
    describe_counts,
    option_specs,
    player_counts,
)
from ruleengine.rulebook import components
from ruleengine.rulebook.model import Block, bullets, paragraph
from ruleengine.rulebook.words import NOTHING, Words
from ruleengine.sheet.texts import Texts


class Differences:
    def __init__(self, document: Document, printed: Printed, base: Document | None = None) -> None:
        """Compares the document with `base`, or else with the game that it is a variant of."""
        self._document, self._printed = document, printed
        self._base, self._old = document, printed
        try:
            if base := base or _base_of(document):
                players = printed.program.players
                count = players if players in player_counts(base.root)[0] else None
                self._base, self._old = base, Printed(Compiler(base, count, self._shared(base)))
        except DefinitionError:
            pass  # A base need not be playable by itself. Then there is nothing to compare.

    def _shared(self, base: Document) -> dict[str, object]:
        """The options that the base allows too. A cell that only follows one is no change."""
        specs = option_specs(base.root)
        return {
            name: value
            for name, value in self._printed.program.options.items()
            if name in specs and specs[name].read(value) is not None
        }

    def title(self, lang: str) -> str:
        old, new = (each.program.title.plain(lang) for each in (self._old, self._printed))
        title = msg("What differs from {game}", game=old)
        return (msg("What differs from the usual game") if old == new else title).text(lang)

    def base_about(self, lang: str) -> str:
        return Texts(self._base.root, lang).text(self._base.root.entries.get("about"))

    def own_about(self, lang: str) -> str:
        """A variant's `about`, unless it has kept its base's."""
        old, new = (each.root.entries.get("about") for each in (self._base, self._document))
        is_same = new is None or (old is not None and plain(old) == plain(new))
        return "" if is_same else Texts(self._document.root, lang).text(new)

    def changes_stand_ins(self) -> bool:
        old, new = (notes(each.root, "stand_in") for each in (self._base, self._document))
        return {note.text for note in old} != {note.text for note in new}

    def blocks(self, words: Words, removed_sections: list[str]) -> list[Block]:
        old_words = Words(self._old, self._base.root, words.lang)
        changes = [*self._players(), *self._options(words), *self._constants(words, old_words)]
        added: list[Block] = []
        before = {table.name: table for table in self._old.tables if table.rows}
        for table in self._printed.tables if self._old is not self._printed else ():
            old = before.pop(table.name, None)
            if old is not None:
                changes += self._cells(old, table, old_words, words)
            kept = {old.ids[row] for row in components.rows_in_play(old)} if old else set()
            rows = [r for r in components.rows_in_play(table) if table.ids[r] not in kept]
            if rows and table.rows:
                columns = components.usual_columns(self._printed, table, words, rows)
                lead = msg_in("rulebook", "Added ({kind}):", kind=words.name(table.name))
                added += [paragraph(words.say(lead)), components.table_of(columns, rows)]
        gone = [old_words.name(name) for name in before if self._old is not self._printed]
        changes += [_left_out(name) for name in (*gone, *removed_sections)]
        return [bullets([words.say(change) for change in changes])] * bool(changes) + added

    def in_play(self, words: Words) -> Iterator[Message]:
        """The changes to players, constants and components, without those to names and texts."""
        old_words = Words(self._old, self._base.root, words.lang)
        yield from self._players()
        yield from self._constants(words, old_words)
        before = {table.name: table for table in self._old.tables if table.rows}
        for table in (table for table in self._printed.tables if table.rows):
            if old := before.get(table.name):
                yield from self._cells(old, table, old_words, words, with_wording=False)
            kept = {old.ids[row] for row in components.rows_in_play(old)} if old else set()
            rows = (row for row in components.rows_in_play(table) if table.ids[row] not in kept)
            if names := [words.text(table.labels[row]) for row in rows]:
                yield msg("Added: {what}", what=words.listed(names))

    def _players(self) -> Iterator[Message]:
        old, new = (player_counts(each.root)[0] for each in (self._base, self._document))
        if list(old) != list(new):
            yield _changed(msg_in("sheet", "Players"), describe_counts(old), describe_counts(new))

    def _options(self, words: Words) -> Iterator[Message]:
        root = self._document.root
        usual = option_specs(root) | option_specs(self._base.root)
        for name, value in self._printed.program.options.items():
            if value != usual[name].default:
                label = option_label(name, entries_of(root.entries["options"])[name], words)
                yield _changed(label, words.setting(usual[name].default), words.setting(value))

    def _constants(self, words: Words, old_words: Words) -> Iterator[Message]:
        old, new = (
            dict(_leaves(each.root.entries.get("constants"), ()))
            for each in (self._base, self._document)
        )
        for path in (path for path in new if path in old):
            was, now = (
                each.value(*found) if (found := printed.constant(path)) else ""
                for each, printed in ((old_words, self._old), (words, self._printed))
            )
            if was != now:
                label = words.listed([words.heading(path[0]), *map(words.name, path[1:])])
                yield _changed(label, was, now)

    def _cells(
        self,
        old: TableSymbol,
        new: TableSymbol,
        old_words: Words,
        words: Words,
        with_wording: bool = True,
    ) -> Iterator[Message]:
        places = {new.ids[row]: row for row in components.rows_in_play(new)}
        pairs = [(row, places.get(old.ids[row])) for row in components.rows_in_play(old)]
        if gone := [old_words.text(old.labels[row]) for row, at in pairs if at is None]:
            yield _left_out(words.listed(gone))
        columns = {
            name: (
                components.cells(self._old, old, name, old_words),
                components.cells(self._printed, new, name, words),
            )
            for name in components.columns_of(new)
            if name in components.columns_of(old) and (with_wording or name not in ("name", "text"))
        }
        for row, at in ((row, at) for row, at in pairs if at is not None):
            changed = {n: (a[row], b[at]) for n, (a, b) in columns.items() if a[row] != b[at]}
            name = words.text(new.labels[at])
            for column, (was, now) in changed.items():
                if column == "text":
                    yield msg("{name} now reads: {text}", name=name, text=now or NOTHING)
                elif column == "name" and len(changed) == 1:
                    yield msg("{old} is now called {new}.", old=was, new=now)
                elif column != "name":
                    heading = components.heading(new, column, words)
                    label = msg_in("rulebook", "{row}, {column}", row=name, column=heading.lower())
                    yield _changed(label, was, now)


def _base_of(document: Document) -> Document | None:
    if not (replaced := document.book.base_of(document.root, document.stack)):
        return None
    rules = plain(document.root) | replaced
    return from_data({k: v for k, v in rules.items() if v is not None}, document.name)


def option_label(name: str, option: Node, words: Words) -> str:
    about = words.texts.text(entries_of(option).get("about"))
    return about.rstrip(".。") or words.heading(name)


def _leaves(node: Node | None, path: tuple[str, ...]) -> Iterator[tuple[tuple[str, ...], Node]]:
    for name, inner in entries_of(node).items():
        yield from _leaves(inner, (*path, name)) if entries_of(inner) else [((*path, name), inner)]


def _changed(what: object, old: object, new: object) -> Message:
    return msg("{what}: {new} (instead of {old})", what=what, new=new, old=old)


def _left_out(what: str) -> Message:
    return msg("Left out: {what}", what=what)
