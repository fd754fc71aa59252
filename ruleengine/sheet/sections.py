"""Gathers a sheet from the file's own words, and from the program's labels and counts."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Iterator
from pathlib import PurePath

from ruleengine.definition import Document, board_tables, notes
from ruleengine.document.nodes import Node, bare_name, entries_of, items_of, text_of
from ruleengine.i18n import Message, joined, msg, msg_in, one_of, speaking
from ruleengine.language import BUILT_IN_COLUMNS, has_gaps, player_counts
from ruleengine.program.ir.model import Program, Table
from ruleengine.sheet.boards import board_sentences
from ruleengine.sheet.model import Item, Section, Sheet
from ruleengine.sheet.payments import payment_facts
from ruleengine.sheet.prose import Prose, under
from ruleengine.sheet.texts import Texts, clauses, code, labelled, line, written

Facts = list[Message | str]

SEEN_BY = {
    "everyone": msg("seen by everyone"),
    "owner": msg("seen only by its owner"),
    "others": msg("seen by everyone but its owner"),
    "top": msg("only its top piece is seen"),
    "nobody": msg("seen by nobody"),
}


def rules_sheet(document: Document, program: Program, lang: str | None = None) -> Sheet:
    """The sheet for the player count and options that `program` was compiled with."""
    texts = Texts(document.root, lang)
    with speaking(texts.lang):
        sections = [
            Section(name, str(title), tuple(items))
            for name, title, items in _Sections(document, program, texts).all()
        ]
    about = texts.text(document.root.entries.get("about"))
    filled = tuple(section for section in sections if section.items)
    return Sheet(program.name, program.title.plain(lang), about, program.players, filled)


class _Sections:
    def __init__(self, document: Document, program: Program, texts: Texts) -> None:
        self._root, self._program, self._texts = document.root, program, texts
        self._prose = Prose(document.code, texts)
        self._tables = {table.name: table for table in program.tables}

    def all(self) -> Iterator[tuple[str, Message, Iterable[Item]]]:
        yield "players", msg_in("sheet", "Players"), self._players()
        yield (
            "components",
            msg_in("sheet", "Components"),
            [*self._rows_of("pieces"), *self._grids(), *self._boards()],
        )
        yield "tables", msg_in("sheet", "Tables"), [*self._enums(), *self._rows_of("tables")]
        yield "constants", msg_in("sheet", "Fixed values"), self._constants()
        yield "zones", msg_in("sheet", "Zones"), self._zones()
        yield "state", msg_in("sheet", "State"), [*self._state(), *self._position()]
        yield "play", msg("How to play"), self._prose.of(self._root.entries["play"])
        yield "phases", msg_in("sheet", "Phases"), self._definitions("phases")
        yield "functions", msg("Terms used in the rules"), self._definitions("functions")
        yield "payments", msg_in("sheet", "Ways of paying"), self._payments()
        yield (
            "triggers",
            msg_in("sheet", "Standing rules"),
            self._prose.triggers(self._root.entries.get("triggers")),
        )
        yield "endings", msg("Scoring and endings"), self._endings()
        yield "invariants", msg_in("sheet", "Always true"), self._invariants()
        yield "options", msg_in("sheet", "Options"), self._options()
        yield "readings", msg("Readings of unclear rules"), self._notes("reading")
        yield "stand_ins", msg("Stand-ins for missing values"), self._notes("stand_in")

    def _named(self, section: str) -> Iterator[tuple[str, Node, dict[str, Node]]]:
        for name, node in entries_of(self._root.entries.get(section)).items():
            yield name, node, entries_of(node)

    def _entry(
        self, name: str, node: Node, facts: Iterable[Message | str], items: Iterable[Item] = ()
    ) -> Item:
        text = self._texts.described(self._texts.heading(name), facts)
        return self._texts.item(text, node, items)

    def _players(self) -> Iterator[Item]:
        allowed, _ = player_counts(self._root)
        text = msg_in("sheet", "{players}", players=allowed[0])
        if has_gaps(allowed):
            text = msg(
                "{counts}. This sheet counts pieces for {players}.",
                counts=one_of(allowed),
                players=self._program.players,
            )
        elif len(allowed) > 1:
            text = msg(
                "{fewest} to {most}. This sheet counts pieces for {players}.",
                fewest=allowed[0],
                most=allowed[-1],
                players=self._program.players,
            )
        yield self._texts.item(str(text), self._root.entries["players"])

    def _enums(self) -> Iterator[Item]:
        for name, node, _ in self._named("enums"):
            yield self._entry(name, node, (self._texts.name(text_of(w)) for w in items_of(node)))

    def _grids(self) -> Iterator[Item]:
        for name, node, _ in self._named("grids"):
            columns, rows = self._tables[name].grid or (0, 0)
            yield self._entry(
                name, node, [msg("{columns} columns by {rows} rows", columns=columns, rows=rows)]
            )

    def _boards(self) -> Iterator[Item]:
        for name, node, keys in self._named("boards"):
            items = [
                Item(str(s)) for s in board_sentences(self._tables[name], self._program.tables)
            ]
            if "picture" in keys:
                drawn = text_of(keys["picture"]).splitlines()
                items += (Item(code(row)) for row in drawn if row.strip())
            for letter, cells in entries_of(keys.get("key")).items():
                items.append(self._row(code(letter), entries_of(cells), {}))
            if holes := [code(text_of(hole)) for hole in items_of(keys.get("holes"))]:
                items.append(Item(str(msg("Left out: {places}.", places=joined(holes)))))
            yield self._entry(name, node, [], items)

    def _listed_places(
        self, table: Table, keys: dict[str, Node], scripted: dict[str, str]
    ) -> Iterator[Item]:
        for row in (*items_of(keys.get("rows")), *items_of(keys.get("except"))):
            word = text_of(entries_of(row)["id"])
            label = table.labels[table.ids.index(word)] if word in table.ids else None
            heading = label.plain(self._texts.lang) if label else self._texts.name(word)
            yield self._row(heading, entries_of(row), scripted)

    def _rows_of(self, section: str) -> Iterator[Item]:
        for name, node, keys in self._named(section):
            table, fields = self._tables[name], entries_of(keys.get("fields"))
            copies, facts = None, []
            if section == "pieces":
                one_set = table.printed[: len(table.printed) // self._program.players]
                pieces = one_set if table.owned else table.printed
                copies = Counter(self._program.faces[piece] for piece in pieces)
                n = len(pieces)
                facts = [
                    msg("{n} for each player", n=n)
                    if table.owned
                    else msg_in("sheet", "{n} in all", n=n)
                ]
                if "start" in keys:
                    facts.append(msg_in("sheet", "starting in {zone}", zone=written(keys["start"])))
            scripted = {bare_name(field): field for field in fields if "(" in field}
            if name not in board_tables(self._root):
                rows = list(self._rows(table, keys, copies, scripted))
            else:
                rows = list(self._listed_places(table, keys, scripted))
            if fields:
                defaults = {bare_name(field): value for field, value in fields.items()}
                rows.append(self._row(str(msg("Unless a row says otherwise")), defaults, scripted))
            yield self._entry(name, node, facts, rows)

    def _rows(
        self,
        table: Table,
        keys: dict[str, Node],
        copies: Counter[int] | None,
        scripted: dict[str, str],
    ) -> Iterator[Item]:
        def label(index: int) -> str:
            name = table.labels[index].plain(self._texts.lang)
            return name if copies is None else f"{copies[index]} × {name}"

        rows = items_of(keys.get("rows"))
        changes = {text_of(entries_of(c).get("id")): c for c in items_of(keys.get("except"))}
        # Rows that `every` makes come first, and differ in nothing but their labels.
        made = len(table.ids) - len(rows)
        if alike := [n for n in range(made) if table.ids[n] not in changes]:
            yield Item(clauses(label(n).removeprefix("1 × ") for n in alike))
        changed = [(n, changes[word]) for n, word in enumerate(table.ids[:made]) if word in changes]
        for index, row in (*changed, *enumerate(rows, made)):
            cells = entries_of(row) | entries_of(changes.get(table.ids[index]))
            heading = (
                f"{label(index)} {code(table.ids[index])}" if "name" in cells else label(index)
            )
            item, notes = self._row(heading, cells, scripted), self._texts.item("", row)
            told = table.descriptions[index]
            printed = " ".join(told.plain(self._texts.lang).split()) if told else ""
            about = f"{printed} {notes.about}".strip()
            yield Item(item.text, item.items, about, notes.rule)

    def _row(self, heading: str, cells: dict[str, Node], scripted: dict[str, str]) -> Item:
        facts, items = [], []
        for column, cell in cells.items():
            if column in scripted:
                items.append(self._prose.definition(code(scripted[column]), cell))
            elif column not in BUILT_IN_COLUMNS:
                facts.append(f"{self._texts.name(column)} {self._cell(cell)}")
        items += self._prose.triggers(cells.get("triggers"))
        return Item(self._texts.described(heading, facts), tuple(items))

    def _cell(self, cell: Node) -> str:
        """A mapping is amounts if its keys are one table's ids, and else a text by language."""
        amounts = entries_of(cell)
        if not amounts:
            return written(cell)
        for table in self._program.tables:
            if amounts.keys() <= set(table.ids):
                labels = (table.labels[table.ids.index(word)] for word in amounts)
                return " + ".join(
                    f"{written(amount)} {label.plain(self._texts.lang)}"
                    for amount, label in zip(amounts.values(), labels, strict=True)
                )
        return self._texts.text(cell)

    def _zones(self) -> Iterator[Item]:
        for name, node, keys in self._named("zones"):
            facts: Facts = [
                msg_in(
                    "sheet", "holds {kind}", kind=self._texts.name(text_of(keys.get("holds", node)))
                ),
                SEEN_BY[text_of(keys.get("seen_by")) or "everyone"],
                msg("not to be looked through") if text_of(keys.get("covered")) == "true" else "",
            ]
            yield self._entry(name, node, facts)

    def _state(self) -> Iterator[Item]:
        for name, node, keys in self._named("state"):
            facts = [
                msg_in("sheet", "starts at {value}", value=written(keys.get("start", node))),
                *_allowed(keys),
            ]
            facts += [SEEN_BY[text_of(keys["seen_by"])]] if "seen_by" in keys else []
            yield self._entry(name, node, facts)

    def _position(self) -> Iterator[Item]:
        section = self._root.entries.get("position")
        keys = entries_of(section)
        if listed := keys.get("counts") if keys else section:
            yield line(
                msg("Two positions are the same if these are: {names}.", names=written(listed))
            )
        if "memory" in keys:
            yield line(msg("The latest {n} positions are kept.", n=written(keys["memory"])))

    def _definitions(self, section: str) -> Iterator[Item]:
        for name, body, _ in self._named(section):
            yield self._prose.definition(self._texts.heading(name), body)

    def _payments(self) -> Iterator[Item]:
        for name, node, keys in self._named("payments"):
            sources = [self._source(*each) for each in entries_of(keys.get("sources")).items()]
            yield self._entry(name, node, payment_facts(keys), sources)

    def _source(self, name: str, node: Node) -> Item:
        keys = entries_of(node)
        steps = (
            [self._prose.definition(str(msg_in("sheet", "If it is used")), keys["do"])]
            if "do" in keys
            else []
        )
        return self._entry(name, node, payment_facts(keys), steps)

    def _constants(self) -> Iterator[Item]:
        for name, node, _ in self._named("constants"):
            yield Item(self._texts.described(self._texts.heading(name), [written(node)]))

    def _endings(self) -> Iterator[Item]:
        top = self._root.entries
        if "score" in top or self._program.score is not None:
            yield _scoring(written(top["score"]) if "score" in top else code("player.score"))
        if self._prose.names_a_winner:
            yield line(msg("A step that names a winner ends the game at once."))
        for name, node, keys in self._named("endings"):
            scoring = [_scoring(written(keys["score"]))] if "score" in keys else []
            yield self._entry(name, node, (), [*scoring, *map(line, self._ranking(keys))])
        if {"end", "draw"} & set(self._program.endings) - entries_of(top.get("endings")).keys():
            yield under(msg("When the steps run out:"), map(line, self._ranking({})))
        if "payoff" in top:
            yield line(msg("Bots play for {value}.", value=written(top["payoff"])))

    def _ranking(self, ending: dict[str, Node]) -> Iterator[Message]:
        ranks = items_of(ending.get("rank"))
        if "among" in ending:
            who = written(ending["among"])
            yield (
                msg("Who can win: {players}.", players=who)
                if ranks
                else msg("Who wins: {players}.", players=who)
            )
        for place, entry in enumerate(ranks):
            for direction, measure in entries_of(entry).items():
                if direction == "name":
                    continue
                value = written(measure)
                if direction == "most":
                    yield (
                        msg("In a tie, the highest {value}.", value=value)
                        if place
                        else msg("The highest {value} wins.", value=value)
                    )
                else:
                    yield (
                        msg("In a tie, the lowest {value}.", value=value)
                        if place
                        else msg("The lowest {value} wins.", value=value)
                    )
        if not ranks and "among" not in ending:
            is_scored = "score" in ending or self._program.score is not None
            yield msg("The highest score wins.") if is_scored else msg("Nobody wins.")

    def _invariants(self) -> Iterator[Item]:
        for sentence, node, keys in self._named("invariants"):
            facts: Facts = [written(keys.get("holds", node))]
            if "after" in keys:
                facts.append(msg_in("sheet", "tested after {phase}", phase=written(keys["after"])))
            text = self._texts.described(self._texts.translated(sentence), facts)
            yield self._texts.item(text, node)

    def _options(self) -> Iterator[Item]:
        for name, node, keys in self._named("options"):
            value, default = self._program.options[name], keys.get("default", node)
            setting = str(value).lower() if isinstance(value, bool) else str(value)
            facts: Facts = [code(setting), *_allowed(keys)]
            if setting != text_of(default):
                facts.append(msg("the default is {value}", value=written(default)))
            yield self._entry(name, node, facts)

    def _notes(self, kind: str) -> Iterator[Item]:
        for note in notes(self._root, kind):
            place = f"{PurePath(note.place.file).name}:{note.place.line}"
            text = " ".join(self._texts.translated(note.text).split())
            subject = labelled(code(note.subject), "") if note.subject else ""
            yield Item(subject + text, place=place)


def _scoring(score: str) -> Item:
    return line(msg("Each player scores {value}.", value=score))


def _allowed(keys: dict[str, Node]) -> Iterator[Message]:
    if "values" in keys:
        yield msg_in("sheet", "one of {values}", values=written(keys["values"]))
    if "min" in keys:
        yield msg_in("sheet", "at least {value}", value=written(keys["min"]))
    if "max" in keys:
        yield msg_in("sheet", "at most {value}", value=written(keys["max"]))
