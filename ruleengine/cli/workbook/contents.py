"""Decides what each sheet holds: its columns, their notes and choices, and their cells."""

from __future__ import annotations

import itertools
import re
from collections.abc import Callable, Collection
from dataclasses import dataclass, field
from typing import Any

import yaml

from ruleengine.cli.workbook.texts import Texts
from ruleengine.definition.spreadsheets.step_cells import holds_yaml
from ruleengine.definition.spreadsheets.vocabulary import CELLS, COLUMNS, folded, written
from ruleengine.document.nodes import bare_name
from ruleengine.i18n import Message, current_language, joined, msg
from ruleengine.program.ir.model import Program, Table
from ruleengine.syntax import TABLE_SECTIONS

Data = dict[str, Any]
_NOTES = ("about", "rule", "reading", "stand_in")
_RANGE = re.compile(r"(-?\d+) *\.\. *(-?\d+)")
_BUILT_IN = {
    "id": msg(
        "The word that the rules know this row by. Keep it when you change the name. "
        "A new row may leave it blank."
    ),
    "name": msg("The name that players see. If you change it, every language shows your name."),
    "text": msg("The text that players read. It can show a value, as in `{{this.COLUMN}}`."),
    "copies": msg("How many of this piece there are: a whole number."),
    "triggers": msg("Rules that start by themselves when something happens, one on each line."),
    **dict.fromkeys(_NOTES, msg("A note for readers of the rules. It does not change play.")),
}


@dataclass
class Column:
    heading: str
    note: list[Message]
    cells: list[str | int | None]
    choices: list[str] = field(default_factory=list)
    is_number: bool = False


@dataclass
class Sheet:
    section: str
    table: str
    title: str
    columns: list[Column]


class Contents:
    """`sheets` has one for each table with rows, but for the generated ones in `left_out`.

    `game` is the plain form of the document that `program` was compiled from. Of a table in
    `of_boards`, the sheet has only the places that the game lists.
    """

    def __init__(
        self,
        game: Data,
        program: Program,
        of_boards: Collection[str],
        of_pictures: Collection[tuple[str, str]] = (),
    ) -> None:
        """`of_pictures` has the table and the key of each column that names image files."""
        self._of_boards, self._of_pictures = of_boards, of_pictures
        self.texts = Texts(program, current_language())
        self._program = program
        self._tables = {table.name: table for table in program.tables}
        self._enums = game.get("enums") or {}
        self.sheets: list[Sheet] = []
        self.left_out: list[str] = []
        places = [(s, name) for s in reversed(TABLE_SECTIONS) for name in game.get(s) or {}]
        self._nodes: dict[str, Data] = {name: game[section][name] or {} for section, name in places}
        for section, name in places:
            rows = self._rows(self._nodes[name], self._tables[name])
            if rows is None:
                self.left_out.append(name)
            elif rows:
                columns = self._columns(self._tables[name], rows, section == "pieces")
                self.sheets.append(Sheet(section, name, self._title(name), columns))

    def _title(self, table: str) -> str:
        """Excel allows 31 characters, not all punctuation, and no two titles alike."""
        stem = re.sub(r"[\[\]:*?/\\']", "_", self.texts.word(table))[:28]
        taken = {"history", *(sheet.title.casefold() for sheet in self.sheets)}
        titles = itertools.chain([stem], (f"{stem} {n}" for n in itertools.count(2)))
        return next(title for title in titles if title.casefold() not in taken)

    def _rows(self, node: Data, table: Table) -> list[Data] | None:
        """With their ids, those of `every` first. None if `every` depends on anything else."""
        axes = {key: self._axis(values) for key, values in (node.get("every") or {}).items()}
        if not all(axes.values()):
            return None
        product = itertools.product(*axes.values()) if axes else ()
        rows = [dict(zip(axes, cells, strict=True)) for cells in product]
        for row, label in zip(rows, table.labels, strict=False):
            if "label" not in node:
                row["name"] = {tag: label.plain(tag) for tag in label.versions}
        rows += node.get("rows") or []
        changes = {change["id"]: change for change in node.get("except") or []}
        if table.name in self._of_boards:
            listed = {row["id"]: row for row in rows}
            return [listed.get(word, {}) | changes.get(word, {}) for word in listed | changes]
        return [
            row | changes.get(word, {}) | {"id": word}
            for row, word in zip(rows, table.ids, strict=False)
        ]

    def _axis(self, values: Any) -> list[Any]:
        if isinstance(values, list):
            return values
        if found := _RANGE.fullmatch(word := str(values)):
            return list(range(int(found[1]), int(found[2]) + 1))
        names = (word, word.removesuffix("s"), word.removesuffix("es"), word[:-3] + "y")
        return next((self._enums[name] for name in names if name in self._enums), [])

    def _columns(self, table: Table, rows: list[Data], is_pieces: bool) -> list[Column]:
        node = self._nodes[table.name]
        fields = node.get("fields") or {}
        code = {bare_name(key): key for key in fields if "(" in key}
        defaults = {bare_name(key): value for key, value in fields.items()}
        given = list(dict.fromkeys([*(key for row in rows for key in row), *defaults]))
        data = [key for key in given if key not in _BUILT_IN and key not in code]
        keys = ["id", "name", *["copies"] * is_pieces, *data, "text", *code]
        keys += [key for key in ("triggers", *_NOTES) if key in given]
        defaults |= {"copies": node.get("copies", 1)}
        columns: list[Column] = []
        show: Callable[[Any], str | int]
        for key in keys:
            values = [row.get(key) for row in rows]
            is_art = (table.name, key) in self._of_pictures and key not in table.columns
            if is_art:
                about = msg("An image file under the game's folder, such as `art/fox.png`.")
                column, show = Column(key, [about], []), _note
            elif key in data:
                column, show = self._data_column(table, key, [*values, defaults.get(key)])
            elif key in code:
                about = msg(
                    "The steps of `{signature}`: one line, or several lines of YAML as in a game "
                    "file.",
                    signature=code[key],
                )
                column, show = Column(key, [about], []), self._steps
            else:
                column = Column(key, [_BUILT_IN[key]], [], is_number=key == "copies")
                shows = {"name": self.texts.cell, "text": self.texts.cell, "triggers": self._steps}
                show = shows.get(key, _note)
            column.cells = [None if value is None else show(value) for value in values]
            if (default := defaults.get(key)) is not None:
                shown = show(default) if key in data else _yaml(default)
                column.note.append(msg("A blank cell means: {value}", value=shown))
            elif key in data and table.name not in self._of_boards and not is_art:
                column.note.append(msg("Every row needs one."))
            if key not in (node.get("every") or {}):
                column.heading = self._heading(key, keys)
            columns.append(column)
        return columns

    def _heading(self, key: str, keys: list[str]) -> str:
        """In the sheet's language, unless that would make two columns alike."""

        def translated(name: str) -> str:
            if name in COLUMNS:
                return written(COLUMNS[name], current_language())
            return self.texts.word(name)

        others = {folded(form) for k in keys if k != key for form in (k, translated(k))}
        return key if folded(translated(key)) in others else translated(key)

    def _data_column(self, table: Table, key: str, values: list[Any]) -> tuple[Column, Any]:
        """A column without its cells, and the function that gives the cell for a value."""
        type_ = table.columns[key].type if key in table.columns else None
        items = [item for value in values for item in (value if type(value) is list else [value])]
        kinds = {type(item) for item in items}
        base = (
            type_.base if type_ else "bool" if bool in kinds else "number" if int in kinds else ""
        )
        is_list = type_.is_list if type_ else any(type(value) is list for value in values)
        own = {word: written(message, current_language()) for word, message in CELLS.items()}
        column, words = Column(key, [msg("The rules call this `{name}`.", name=key)], []), {}
        if type_ and type_.is_amount:
            words = self._words(self._program.tables[type_.counts])
            example = f"2 {next(iter(words.values()))}"
            column.note.append(msg("An amount, such as `{example}`.", example=example))
            column.choices = list(words.values())
        elif base == "bool":
            column.choices = [own["yes"], own["no"]]
        elif type_ and base == "row":
            source = self._program.tables[type_.table]
            is_generated = key in (self._nodes[table.name].get("every") or {})
            words = {word: word for word in source.ids} if is_generated else self._words(source)
            column.choices = [*words.values(), *[own["none"]] * type_.optional]
        elif base == "number":
            column.is_number = not is_list
            column.note.append(msg("A whole number, or `{none}` for no value.", none=own["none"]))
        if column.choices:
            column.note.append(msg("One of: {words}", words=joined(column.choices[:40])))
        if is_list:
            column.choices = []
            column.note.append(msg("Write several with commas between them."))

        def show(value: Any) -> str | int:
            if isinstance(value, bool):
                return own["yes" if value else "no"]
            if isinstance(value, list):
                return ", ".join(str(show(item)) for item in value) or "[]"
            if isinstance(value, str) and value.startswith("amount of ") and is_list:
                return own["none"]
            if value == "none":
                return own["none"] if base != "text" else "none"
            if base == "text" or (isinstance(value, dict) and int not in map(type, value.values())):
                return self.texts.cell(value)
            if isinstance(value, dict):
                return ", ".join(f"{show(word)}: {n}" for word, n in value.items())
            return value if isinstance(value, int) else words.get(value, value)

        return column, show

    def _words(self, source: Table) -> dict[str, str]:
        """What a cell calls each id: its translation or its row's name, if those all differ."""
        words = {word: self.texts.word(word) for word in source.ids}
        if self.texts.language != self._program.languages[0]:
            for row in self._nodes.get(source.name, {}).get("rows") or ():
                if "name" in row and row.get("id") in words and words[row["id"]] == row["id"]:
                    name = re.sub(r"\{this\.\w+\}", "", self.texts.version(row["name"])).strip()
                    words[row["id"]] = name if name.isalpha() else row["id"]
        are_distinct = len(set(map(folded, words.values()))) == len(words)
        return words if are_distinct else {word: word for word in words}

    def _steps(self, code: Any) -> str | int:
        if isinstance(code, bool) or code == []:
            return _yaml(code) if code != [] else "nothing"
        if isinstance(code, int) or (isinstance(code, str) and not holds_yaml(code, False)):
            return code
        return _yaml([code] if isinstance(code, str) else self.texts.steps(code))


def _note(value: Any) -> str | int:
    if isinstance(value, list):
        return "\n".join(map(str, value))
    return value if isinstance(value, int) else str(value)


def _yaml(data: Any) -> str:
    text = yaml.safe_dump(data, allow_unicode=True, sort_keys=False, width=10_000)
    return text.removesuffix("...\n").rstrip("\n")
