"""The symbol table: every name that a game declares, and which of them it uses."""

from __future__ import annotations

from typing import Literal

from ruleengine.diagnostics import DefinitionError, Place, error, suggestion
from ruleengine.document.nodes import Scalar
from ruleengine.i18n import Message, msg, msg_in, problem
from ruleengine.language.errors import singulars
from ruleengine.language.reading import check_name
from ruleengine.language.symbols.entries import (
    Constant,
    Event,
    Function,
    TableSymbol,
    Trigger,
    Typed,
)
from ruleengine.program.ir.model import Family
from ruleengine.program.ir.values import NUMBER, PLAYER, Type

Declaration = Literal[
    "option", "constant", "zone", "variable", "metric", "function", "phase", "field"
]
NOUNS: dict[Declaration, Message] = {
    "option": msg_in("declaration", "option"),
    "constant": msg_in("declaration", "constant"),
    "zone": msg_in("declaration", "zone"),
    "variable": msg_in("declaration", "variable"),
    "metric": msg_in("declaration", "metric"),
    "function": msg_in("declaration", "function"),
    "phase": msg_in("declaration", "phase"),
    "field": msg_in("declaration", "field"),
}
UNTYPED_NOUNS = (msg("`none`"), msg("an empty list"))
_BUILT_IN_NOUNS = {
    "number": (msg("a number"), msg("a list of numbers")),
    "bool": (msg("a true-or-false value"), msg("a list of true-or-false values")),
    "player": (msg("a player"), msg("a list of players")),
    "text": (msg("a text"), msg("a list of texts")),
    "key": (msg("a key"), msg("a list of keys")),
    "unknown": UNTYPED_NOUNS,
}


class SymbolTable:
    def __init__(self, players: int) -> None:
        self.players = players
        self.declared: dict[tuple[Type | None, str], tuple[Declaration, Place]] = {}
        """By owner and name, as `used` and `families` are."""
        self.used: set[tuple[Type | None, str]] = set()
        self.used_texts: set[str] = set()
        self.used_payments: set[str] = set()
        self.used_endings: set[str] = set()
        self.options: dict[str, Typed] = {}
        self.constants: dict[str, Constant] = {}
        self.tables: list[TableSymbol] = []
        self.table_named: dict[str, TableSymbol] = {}
        self.directions: TableSymbol | None = None
        """The built-in enum, once a game needs it."""
        self.words: dict[str, dict[int, int]] = {}
        """For each id, its row in each table that has it."""
        self.families: dict[tuple[Type | None, str], tuple[int, Family]] = {}
        """Each variable with its index, and each zone with -1."""
        self.functions: dict[str, Function] = {}
        self.score: Function | None = None
        self.triggers: dict[Event, list[Trigger]] = {}
        self.trigger_count = 0
        self.modified: dict[Place, Event] = {}
        """The variables that `modify` changes, by where they are declared."""
        self.temporary: dict[tuple[Type | None, str], list[int]] = {}
        """By owner and name, the variables that hold a value's changes with `until`."""

    def declare(
        self, name: str, what: Declaration, place: Place, owner: Type | None = None
    ) -> None:
        check_name(name, place)
        if earlier := self.declared.get((owner, name)):
            kind, where = NOUNS[earlier[0]], earlier[1]
            raise error(
                place,
                problem(
                    "duplicate-name",
                    "`{name}` is already the name of the {kind} at {where}",
                    name=name,
                    kind=kind,
                    where=where,
                ),
            )
        self.declared[owner, name] = (what, place)

    def is_global(self, name: str) -> bool:
        """Whether it names an option, a constant, or a zone or variable with no owner."""
        return name in self.options or name in self.constants or (None, name) in self.families

    def place_of(self, name: str) -> Place | None:
        """Where the thing is declared that this bare name means, outside any function."""
        function = self.functions.get(name)
        if (None, name) in self.declared and not (function and function.required):
            return self.declared[None, name][1]
        tables = [self.tables[index] for index in self.words.get(name, ())]
        table = tables[0] if tables else self.table_called(name)
        return table.place if table else None

    def add_table(self, name: str, place: Place, ids: list[str], words: bool = True) -> TableSymbol:
        table = TableSymbol(len(self.tables), name, place, ids)
        self.tables.append(table)
        if words:
            self.table_named.setdefault(name, table)
            for row, word in enumerate(ids):
                self.words.setdefault(word, {})[table.index] = row
        return table

    def table_called(self, name: str) -> TableSymbol | None:
        """A table by its name or its English plural."""
        forms = singulars(name)
        return next((self.table_named[form] for form in forms if form in self.table_named), None)

    def type_called(self, name: str) -> Type | None:
        if table := self.table_called(name):
            return table.type
        return {"player": PLAYER, "number": NUMBER}.get(name.removesuffix("s"))

    def every(self, type_: Type) -> range:
        """All the values of a player, row or piece type."""
        if type_.base == "player":
            return range(self.players)
        table = self.tables[type_.table]
        return table.pieces if type_.base == "piece" else range(len(table.ids))

    def not_an_id(self, word: Scalar, table: TableSymbol) -> DefinitionError:
        message = problem(
            "wrong-cell-type",
            "`{text}` is not {type}",
            text=word.text,
            type=self.describe(table.row_type),
        )
        return error(word.place, message, suggestion(word.text, table.ids))

    def describe(self, type_: Type) -> Message:
        """A type in a designer's words, such as "a list of players"."""
        if type_.is_amount:
            return msg("an amount of `{name}`", name=self.tables[type_.counts].name)
        if type_.nested:
            return msg("a list of lists, each {list}", list=self.describe(type_.inner))
        if type_.base in _BUILT_IN_NOUNS:
            return _BUILT_IN_NOUNS[type_.base][type_.is_list]
        table = self.tables[type_.table]
        name = table.name
        if type_.base == "zone":
            forms = (
                msg("a zone of `{name}`", name=name),
                msg("a list of zones of `{name}`", name=name),
            )
        elif type_.base == "target":
            forms = (
                msg("a `{name}` or a player", name=name),
                msg("a list of `{name}` and players", name=name),
            )
        elif type_.base == "row" and table.is_kind:
            forms = msg("a `{name}` id", name=name), msg("a list of `{name}` ids", name=name)
        else:
            forms = msg("a `{name}`", name=name), msg("a list of `{name}`", name=name)
        return forms[type_.is_list]
