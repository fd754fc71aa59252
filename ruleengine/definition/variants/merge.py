"""Applies a variant to its base: `remove`, then `add`, then its changes, then `steps`.

The variant has passed its schema. The base is validated only after the merge, so nothing here
relies on its shape.
"""

from __future__ import annotations

from collections.abc import Iterable

from ruleengine.definition.boards import board_tables
from ruleengine.definition.variants.endings import only_words_a_win, without_stale_texts
from ruleengine.definition.variants.inputs import keep_optional_inputs
from ruleengine.definition.variants.players import change_players
from ruleengine.definition.variants.step_edits import edit_steps, take_over_ids
from ruleengine.diagnostics import Diagnostic, Place, suggestion
from ruleengine.document.nodes import (
    Mapping,
    Node,
    Scalar,
    Sequence,
    bare_name,
    entries_of,
    is_empty,
    items_of,
    text_of,
)
from ruleengine.document.readers import entries
from ruleengine.i18n import Message, msg, msg_in, problem
from ruleengine.syntax import BUILT_IN_COLUMNS, TABLE_SECTIONS

NAMED_SECTIONS = {
    "options": msg_in("part of a game", "option"),
    "constants": msg_in("part of a game", "constant"),
    "enums": msg_in("part of a game", "enum"),
    "tables": msg_in("part of a game", "table"),
    "pieces": msg_in("part of a game", "kind of piece"),
    "boards": msg_in("part of a game", "board"),
    "grids": msg_in("part of a game", "grid"),
    "zones": msg_in("part of a game", "zone"),
    "state": msg_in("part of a game", "value in `state`"),
    "functions": msg_in("part of a game", "function"),
    "payments": msg_in("part of a game", "way of paying"),
    "phases": msg_in("part of a game", "phase"),
    "endings": msg_in("part of a game", "ending"),
    "metrics": msg_in("part of a game", "metric"),
    "invariants": msg_in("part of a game", "invariant"),
    "possible": msg_in("part of a game", "entry in `possible`"),
    "meant_loops": msg_in("part of a game", "entry in `meant_loops`"),
    "strategies": msg_in("part of a game", "strategy"),
}
"""The sections that hold things by name, each with what one such thing is called."""

MERGED_SECTIONS = ("translations", "layout", "labels", "icons", "designs")
"""Here a variant's entries join the base's, whether or not they are under `add`."""
_MERGED_LEVELS = {"designs": 3}
"""A kind, its `boxes` and a box are each changed key by key."""

DIRECTIVES = ("extends", "add", "remove", "steps")
SHORT_FORMS = {
    "options": "default",
    "state": "start",
    "zones": "holds",
    "invariants": "holds",
    "meant_loops": "uses",
}
WITH_BRACKETS = ("functions", "payments", "phases", "zones", "state", "fields")
COLUMN_KEYS = ("fields", "every")
_ROW, _COLUMN = msg_in("part of a game", "row"), msg_in("part of a game", "column")
_ENTRY, _SETTING = msg_in("part of a game", "entry"), msg_in("part of a game", "setting")
_TRIGGER, _VALUE = msg_in("part of a game", "trigger"), msg_in("part of a game", "value")
_REMOVED_NOUNS = {
    "": msg_in("part of a game", "section"),
    "rows": _ROW,
    "fields": _COLUMN,
    "every": _COLUMN,
    "triggers": msg_in("part of a game", "trigger with the id"),
}


def apply_variant(base: Mapping, variant: Mapping) -> tuple[Mapping, list[Diagnostic]]:
    merger = _Merger(board_tables(variant) | board_tables(base))
    game = base
    if "remove" in variant.entries:
        game = _mapping(merger.remove(game, variant.entries["remove"], ""), base.place)
    for key, value in entries(variant.entries.get("add")):
        game = game.with_entry(key, merger.add(key.text, game.entries.get(key.text), value))
    for key, value in entries(variant.without(*DIRECTIVES)):
        game = game.with_entry(key, merger.change(key.text, game.entries.get(key.text), value))
    game, faults = edit_steps(game, variant.entries.get("steps"))
    game = without_stale_texts(base, keep_optional_inputs(base, game))
    return take_over_ids(game, variant.place.file), merger.faults + faults


def _mapping(node: Node | None, place: Place) -> Mapping:
    return node if isinstance(node, Mapping) else Mapping({}, place)


def _overlay(old: Mapping, new: Mapping) -> Mapping:
    return Mapping(old.entries | new.entries, old.place, old.keys | new.keys)


def _change_board(old: Mapping, new: Mapping) -> Mapping:
    """A grid's size may be given in the other way, and a picture's key changes cell by cell."""
    given = new.entries.keys()
    if text_of(old.entries.get("kind")) in ("squares", "hexes"):
        if "size" in given:
            old = old.without("columns", "rows")
        elif given & {"columns", "rows"} and (size := old.entries.get("size")):
            for side in ("columns", "rows"):
                old = old.with_entry(Scalar(side, old.key("size").place), size)
            old = old.without("size")
    if "key" in given and "picture" not in given:
        key = _mapping(old.entries.get("key"), new.place)
        for letter, cells in entries(new.entries["key"]):
            before = _mapping(key.entries.get(letter.text), cells.place)
            key = key.with_entry(letter, _overlay(before, _mapping(cells, cells.place)))
        new = new.with_entry(new.key("key"), key)
    return _overlay(old, new)


def identity(item: Node) -> str:
    """What a variant calls an item of a list: its `id`, or the word itself."""
    return text_of(item.entries.get("id") if isinstance(item, Mapping) else item)


class _Named:
    """The things of one section while it is being edited. They keep their order."""

    def __init__(self, section: str, node: Node | None, place: Place) -> None:
        self._strips = section in WITH_BRACKETS
        self._place = node.place if node else place
        self.things = {self.name(key): (key, value) for key, value in entries(node)}
        # Two signatures with one name are a fault for the type checker, which must see both.
        self._twins = [
            pair for pair in entries(node) if self.things[self.name(pair[0])][0] != pair[0]
        ]

    def name(self, key: Scalar) -> str:
        return bare_name(key.text) if self._strips else key.text

    def mapping(self) -> Mapping:
        pairs = [*self._twins, *self.things.values()]
        keys = {key.text: key for key, _ in pairs}
        return Mapping({key.text: value for key, value in pairs}, self._place, keys)


class _Merger:
    def __init__(self, of_boards: dict[str, list[str]]) -> None:
        self._of_boards = of_boards
        self.faults: list[Diagnostic] = []

    def _lacks(self, name: Node, noun: Message, known: Iterable[str], addable: bool = True) -> None:
        hint = suggestion(text_of(name), filter(None, known)) if len(self.faults) < 20 else None
        if addable:
            add = msg("to add a new one, put it under `add`")
            hint = msg("{hint}; {further}", hint=hint, further=add) if hint else add
        message = problem(
            "not-in-base", "the base game has no {noun} `{name}`", noun=noun, name=text_of(name)
        )
        self.faults.append(Diagnostic(name.place, message, hint))

    def _exists(self, name: Node, noun: Message) -> None:
        message = problem(
            "already-in-base",
            "the base game already has the {noun} `{name}`",
            noun=noun,
            name=text_of(name),
        )
        hint = msg("to change it, move it out of `add`")
        self.faults.append(Diagnostic(name.place, message, hint))

    def change(self, section: str, old: Node | None, new: Node) -> Node:
        if section == "players" and old and isinstance(new, Mapping):
            return change_players(old, new)
        if section in MERGED_SECTIONS:
            return _merge_entries(old, new, _MERGED_LEVELS.get(section, 1))
        if section in NAMED_SECTIONS:
            return self._change_named(section, old, new)
        return new

    def _change_named(self, section: str, old: Node | None, new: Node) -> Mapping:
        named = _Named(section, old, new.place)
        for key, value in entries(new):
            name = named.name(key)
            if section == "tables" and name in self._of_boards and isinstance(value, Mapping):
                table = _mapping(named.things.get(name, (key, None))[1], value.place)
                named.things[name] = key, self._change_table(table, value, self._of_boards[name])
                continue
            if name not in named.things:
                self._lacks(key, NAMED_SECTIONS.get(section, _COLUMN), named.things)
                continue
            old_key, old_value = named.things[name]
            # Without brackets of its own, a change keeps the base's inputs or indexes.
            key = old_key if key.text == name and old_key.text != name else key
            named.things[name] = key, self._change_thing(section, old_value, value)
        return named.mapping()

    def _change_thing(self, section: str, old: Node, new: Node) -> Node:
        if section in TABLE_SECTIONS and isinstance(new, Mapping):
            return self._change_table(_mapping(old, new.place), new)
        if section in SHORT_FORMS and (isinstance(old, Mapping) or isinstance(new, Mapping)):
            key = SHORT_FORMS[section]
            return _overlay(_long_form(old, key), _long_form(new, key))
        if section == "constants" and isinstance(old, Mapping) and isinstance(new, Mapping):
            return self._change_named(section, old, new)
        if section == "boards" and isinstance(old, Mapping):
            return _change_board(old, _mapping(new, new.place))
        if section in ("grids", "endings") and isinstance(old, Mapping):
            return _overlay(old, _mapping(new, new.place))
        return new

    def _change_table(
        self, table: Mapping, new: Mapping, keyed: list[str] | None = None
    ) -> Mapping:
        """`keyed` is given if a board makes the rows. It lists the columns of the picture's key."""
        for key, value in entries(new.without("rows")):
            if key.text in COLUMN_KEYS:
                value = self._change_named(key.text, table.entries.get(key.text), value)
            elif key.text == "from":
                # By now `from` holds the rows of the variant's own card list.
                key = Scalar("rows", key.place)
                table = table if "every" in table.entries else table.without("except")
            table = table.with_entry(key, value)
        return self._change_rows(table, new, keyed) if "rows" in new.entries else table

    def _change_rows(self, table: Mapping, new: Mapping, keyed: list[str] | None) -> Mapping:
        """Only the compiler knows some ids, such as those of `every`. They go under `except`."""
        changes = new.entries["rows"]
        rows, others = (list(items_of(table.entries.get(key))) for key in ("rows", "except"))
        index = {
            identity(row): (part, at) for part in (rows, others) for at, row in enumerate(part)
        }
        has_unwritten_ids = "every" in table.entries or not rows or "" in index or keyed is not None
        holders = [table.entries.get(name) for name in COLUMN_KEYS] + rows + others
        columns = dict.fromkeys(bare_name(name) for part in holders for name in entries_of(part))
        columns |= dict.fromkeys(keyed or ())
        changed: set[str] = set()
        for change in items_of(changes):
            name = entries_of(change).get("id")
            if name is None or not isinstance(change, Mapping):
                hint = msg("give the `id` of the row to change, or put a new row under `add`")
                self.faults.append(
                    Diagnostic(change.place, problem("unnamed-row", "this row has no `id`"), hint)
                )
            elif (word := text_of(name)) not in index and not has_unwritten_ids:
                self._lacks(name, _ROW, index)
            elif word in changed:
                message = problem(
                    "row-changed-twice", "the row `{word}` is changed twice", word=word
                )
                self.faults.append(Diagnostic(name.place, message, msg("join the two entries")))
            else:
                changed.add(word)
                if word in index:
                    part, at = index[word]
                    part[at] = _overlay(_mapping(part[at], change.place), change)
                else:
                    others.append(change)
                for key, _ in entries(change):
                    if key.text not in columns and key.text not in BUILT_IN_COLUMNS:
                        self._lacks(key, _COLUMN, [*columns, *BUILT_IN_COLUMNS])
        if others:
            table = table.with_entry(Scalar("except", new.place), Sequence(others, changes.place))
        return table.with_entry(new.key("rows"), Sequence(rows, changes.place)) if rows else table

    def add(self, section: str, old: Node | None, new: Node) -> Node:
        if section in MERGED_SECTIONS:
            return _merge_entries(old, new, _MERGED_LEVELS.get(section, 1))
        if section in ("triggers", "rows"):
            return self._append(old, new, _ROW if section == "rows" else _TRIGGER)
        named = _Named(section, old, new.place)
        for key, value in entries(new):
            name = named.name(key)
            old_key, old_value = named.things.get(name, (key, None))
            if section in TABLE_SECTIONS and isinstance(value, Mapping):
                value = self._add_to_table(_mapping(old_value, value.place), value)
            elif section == "constants" and entries_of(old_value) and isinstance(value, Mapping):
                value = self.add(section, old_value, value)
            elif isinstance(old_value, Sequence) and section in ("enums", "every"):
                value = self._append(old_value, value, _VALUE)
            elif old_value is not None and not only_words_a_win(section, name, old_value):
                self._exists(key, NAMED_SECTIONS.get(section, _COLUMN))
                continue
            named.things[name] = old_key, value
        return named.mapping()

    def _add_to_table(self, table: Mapping, new: Mapping) -> Mapping:
        for key, value in entries(new):
            old = table.entries.get(key.text)
            if key.text in (*COLUMN_KEYS, "rows"):
                table = table.with_entry(key, self.add(key.text, old, value))
            elif old is not None:
                self._exists(key, _SETTING)
            else:
                table = table.with_entry(key, value)
        return table

    def _append(self, old: Node | None, new: Node, noun: Message) -> Sequence:
        taken = set(map(identity, items_of(old))) - {""}
        for item in items_of(new):
            if identity(item) in taken:
                self._exists(entries_of(item).get("id", item), noun)
        return Sequence(items_of(old) + items_of(new), new.place)

    def remove(self, old: Node, request: Node, section: str) -> Node:
        """`request` is a list of names to take out of `old`, or a mapping that goes further in."""
        noun = NAMED_SECTIONS.get(section) or _REMOVED_NOUNS.get(section, _ENTRY)
        wanted: list[tuple[Scalar, Node | None]] = [*entries(request)]
        wanted += [(name, None) for name in items_of(request) if isinstance(name, Scalar)]
        if not isinstance(old, Mapping):
            return self._remove_items(old, wanted, noun)
        named = _Named(section, old, old.place)
        for key, inner in wanted:
            name = named.name(key)
            if name not in named.things:
                rows = map(identity, items_of(old.entries.get("rows")))
                if name in rows:
                    hint = msg("write `rows: [{name}]` here", name=name)
                    self.faults.append(
                        Diagnostic(
                            key.place,
                            problem("misplaced-row", "`{name}` is a row", name=name),
                            hint,
                        )
                    )
                else:
                    self._lacks(key, noun, named.things, addable=False)
            elif inner is None:
                del named.things[name]
            else:
                old_key, value = named.things[name]
                named.things[name] = old_key, self.remove(value, inner, name)
        return named.mapping()

    def _remove_items(
        self, old: Node, wanted: list[tuple[Scalar, Node | None]], noun: Message
    ) -> Node:
        items = dict(enumerate(items_of(old)))
        index = {identity(item): at for at, item in items.items()}
        for key, inner in wanted:
            if key.text not in index:
                self._lacks(key, noun, index, addable=False)
            elif inner is None:
                del items[index.pop(key.text)]
            else:
                items[index[key.text]] = self.remove(items[index[key.text]], inner, "fields")
        unchanged = len(items) == 1 and not isinstance(old, Sequence)
        return old if unchanged else Sequence(list(items.values()), old.place)


def _long_form(node: Node, key: str) -> Mapping:
    if isinstance(node, Mapping):
        return node
    return Mapping({} if is_empty(node) else {key: node}, node.place)


def _merge_entries(old: Node | None, new: Node, levels: int) -> Mapping:
    """Goes that many levels into the entries."""
    merged = _mapping(old, new.place)
    for key, entry in entries(new):
        known = merged.entries.get(key.text)
        if levels and isinstance(known, Mapping) and isinstance(entry, Mapping):
            entry = _merge_entries(known, entry, levels - 1)
        merged = merged.with_entry(key, entry)
    return merged
