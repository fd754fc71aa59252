"""Gathers a sheet from the file's own words, and from the program's labels and counts."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Iterator
from pathlib import PurePath

from ruleengine.definition import Document
from ruleengine.definition.notes import notes
from ruleengine.document.nodes import Node, bare_name, entries_of, items_of, text_of
from ruleengine.language import player_counts
from ruleengine.language.tables import BUILT_IN_COLUMNS
from ruleengine.program.ir.model import Program, Table
from ruleengine.sheet.model import Item, Section, Sheet
from ruleengine.sheet.prose import Prose, under, written
from ruleengine.sheet.texts import Texts, code


def rules_sheet(document: Document, program: Program, lang: str | None = None) -> Sheet:
    """The sheet for the player count and options that `program` was compiled with."""
    texts = Texts(document.root, lang)
    sections = (
        Section(name, texts.say(name), tuple(items))
        for name, items in _Sections(document, program, texts).all()
    )
    about = texts.text(document.root.entries.get("about"))
    filled = tuple(section for section in sections if section.items)
    return Sheet(program.name, program.title.plain(lang), about, program.players, filled)


class _Sections:
    def __init__(self, document: Document, program: Program, texts: Texts) -> None:
        self._root, self._program, self._texts = document.root, program, texts
        self._say, self._prose = texts.say, Prose(document.root, texts)
        self._tables = {table.name: table for table in program.tables}

    def all(self) -> Iterator[tuple[str, Iterable[Item]]]:
        yield "players", self._players()
        yield "components", [*self._rows_of("pieces"), *self._grids()]
        yield "tables", [*self._enums(), *self._rows_of("tables")]
        yield "zones", self._zones()
        yield "state", self._state()
        yield "play", self._prose.steps(self._root.entries["play"])
        yield "phases", self._definitions("phases")
        yield "functions", self._definitions("functions")
        yield "triggers", self._prose.triggers(self._root.entries.get("triggers"))
        yield "endings", self._endings()
        yield "invariants", self._invariants()
        yield "options", self._options()
        yield "readings", self._notes("reading")
        yield "stand_ins", self._notes("stand_in")

    def _named(self, section: str) -> Iterator[tuple[str, Node, dict[str, Node]]]:
        for name, node in entries_of(self._root.entries.get(section)).items():
            yield name, node, entries_of(node)

    def _entry(
        self, name: str, node: Node, facts: Iterable[str], items: Iterable[Item] = ()
    ) -> Item:
        text = self._texts.described(self._texts.heading(name), facts)
        return self._texts.item(text, node, items)

    def _facts(self, keys: dict[str, Node], **words: str) -> list[str]:
        return [self._say(word, written(keys[key])) for key, word in words.items() if key in keys]

    def _players(self) -> Iterator[Item]:
        allowed, _ = player_counts(self._root)
        name = "counts" if len(allowed) > 1 else "count"
        text = self._say(name, allowed[0], allowed[-1], self._program.players)
        yield self._texts.item(text, self._root.entries["players"])

    def _enums(self) -> Iterator[Item]:
        for name, node, _ in self._named("enums"):
            yield self._entry(name, node, (self._texts.name(text_of(w)) for w in items_of(node)))

    def _grids(self) -> Iterator[Item]:
        for name, node, _ in self._named("grids"):
            yield self._entry(name, node, [self._say("grid", *self._tables[name].grid or ())])

    def _rows_of(self, section: str) -> Iterator[Item]:
        for name, node, keys in self._named(section):
            table, fields = self._tables[name], entries_of(keys.get("fields"))
            copies, facts = None, []
            if section == "pieces":
                one_set = table.pieces[: len(table.pieces) // self._program.players]
                pieces = one_set if table.owned else table.pieces
                copies = Counter(self._program.faces[piece] for piece in pieces)
                facts = [self._say("each_player" if table.owned else "in_all", len(pieces))]
                facts += self._facts(keys, start="start_in")
            scripted = {bare_name(field): field for field in fields if "(" in field}
            rows = list(self._rows(table, items_of(keys.get("rows")), copies, scripted))
            if fields:
                defaults = {bare_name(field): value for field, value in fields.items()}
                rows.append(self._row(self._say("by_default"), defaults, scripted))
            yield self._entry(name, node, facts, rows)

    def _rows(
        self, table: Table, rows: list[Node], copies: Counter[int] | None, scripted: dict[str, str]
    ) -> Iterator[Item]:
        def label(index: int) -> str:
            name = table.labels[index].plain(self._texts.lang)
            return name if copies is None else f"{copies[index]} × {name}"

        # Rows that `every` makes come first, and differ in nothing but their labels.
        made = len(table.ids) - len(rows)
        if made:
            yield Item(self._say("comma").join(label(n).removeprefix("1 × ") for n in range(made)))
        for index, row in enumerate(rows, made):
            cells = entries_of(row)
            heading = (
                f"{label(index)} {code(table.ids[index])}" if "name" in cells else label(index)
            )
            item, notes = self._row(heading, cells, scripted), self._texts.item("", row)
            about = f"{self._texts.text(cells.get('text'))} {notes.about}".strip()
            yield Item(item.text, item.items, about, notes.rule)

    def _row(self, heading: str, cells: dict[str, Node], scripted: dict[str, str]) -> Item:
        facts, items = [], []
        for column, cell in cells.items():
            if column in scripted:
                items.append(self._prose.definition(code(scripted[column]), cell))
            elif column not in BUILT_IN_COLUMNS:
                value = self._texts.text(cell) if entries_of(cell) else written(cell)
                facts.append(f"{self._texts.name(column)} {value}")
        items += self._prose.triggers(cells.get("triggers"))
        return Item(self._texts.described(heading, facts), tuple(items))

    def _zones(self) -> Iterator[Item]:
        for name, node, keys in self._named("zones"):
            facts = [
                self._say("holds", self._texts.name(text_of(keys.get("holds", node)))),
                self._say(text_of(keys.get("seen_by")) or "everyone"),
                self._say("covered") if text_of(keys.get("covered")) == "true" else "",
            ]
            yield self._entry(name, node, facts)

    def _state(self) -> Iterator[Item]:
        for name, node, keys in self._named("state"):
            facts = [self._say("starts", written(keys.get("start", node)))]
            facts += self._facts(keys, values="values")
            facts += [self._say(text_of(keys["seen_by"]))] if "seen_by" in keys else []
            yield self._entry(name, node, facts)

    def _definitions(self, section: str) -> Iterator[Item]:
        for name, body, _ in self._named(section):
            yield self._prose.definition(self._texts.heading(name), body)

    def _endings(self) -> Iterator[Item]:
        top = self._root.entries
        yield from map(Item, self._facts(top, score="score"))
        if "score" not in top and self._program.score is not None:
            yield Item(self._say("score", code("player.score")))
        if self._prose.names_a_winner:
            yield Item(self._say("outright"))
        for name, node, keys in self._named("endings"):
            lines = [*self._facts(keys, score="score"), *self._ranking(keys)]
            yield self._entry(name, node, (), map(Item, lines))
        if {"end", "draw"} & set(self._program.endings) - entries_of(top.get("endings")).keys():
            yield under(self._say("ran_out"), map(Item, self._ranking({})))
        yield from map(Item, self._facts(top, payoff="payoff"))

    def _ranking(self, ending: dict[str, Node]) -> Iterator[str]:
        ranks = items_of(ending.get("rank"))
        yield from self._facts(ending, among="among" if ranks else "winners")
        for place, entry in enumerate(ranks):
            for direction, measure in entries_of(entry).items():
                yield self._say(f"tie_{direction}" if place else direction, written(measure))
        if not ranks and "among" not in ending:
            is_scored = "score" in ending or self._program.score is not None
            yield self._say("best_score" if is_scored else "no_winner")

    def _invariants(self) -> Iterator[Item]:
        for sentence, node, keys in self._named("invariants"):
            facts = [written(keys.get("holds", node)), *self._facts(keys, after="after_phase")]
            text = self._texts.described(self._texts.translated(sentence), facts)
            yield self._texts.item(text, node)

    def _options(self) -> Iterator[Item]:
        for name, node, keys in self._named("options"):
            value, default = self._program.options[name], keys.get("default", node)
            setting = str(value).lower() if isinstance(value, bool) else str(value)
            facts = [code(setting), *self._facts(keys, values="values", min="min", max="max")]
            facts += [self._say("default", written(default))] if setting != text_of(default) else []
            yield self._entry(name, node, facts)

    def _notes(self, kind: str) -> Iterator[Item]:
        for note in notes(self._root, kind):
            place = f"{PurePath(note.place.file).name}:{note.place.line}"
            text = " ".join(self._texts.translated(note.text).split())
            subject = self._say("pair", code(note.subject), "") if note.subject else ""
            yield Item(subject + text, place=place)
