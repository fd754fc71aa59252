"""Everything a game declares, and everything made from it so far."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from msgspec.structs import replace

from ruleengine.diagnostics import DefinitionError, Diagnostic, Place, error
from ruleengine.document.nodes import Mapping, Node, Scalar, Sequence
from ruleengine.program.ir.expressions import Address, Arithmetic, Const, Expr
from ruleengine.program.ir.instructions import Routine
from ruleengine.program.ir.model import Column, Family
from ruleengine.program.ir.origins import RoutineKind, RowRef, TriggerRef
from ruleengine.program.ir.texts import Text
from ruleengine.program.ir.values import NUMBER, PLAYER, Type, Value
from ruleengine.syntax.parser import RESERVED, is_name

if TYPE_CHECKING:
    from ruleengine.language.body import Body
    from ruleengine.language.triggers import Trigger


class Reported(Exception):
    """The fault behind this one has been reported already."""


class Pending(Reported):
    """A function's result is needed inside itself, before its type is known."""


@dataclass
class Typed:
    expr: Expr
    type: Type

    def __post_init__(self) -> None:
        if isinstance(self.expr, Const | Arithmetic | Address):
            self.expr = replace(self.expr, type=self.type)


@dataclass
class Row:
    cells: dict[str, Node]
    place: Place
    keys: dict[str, Scalar] = field(default_factory=dict)


@dataclass(eq=False)
class Function:
    """A function, a phase, a code column or a handler. It is checked for each set of types."""

    name: str
    place: Place
    parameters: tuple[str, ...]
    source: Node | Callable[[Body], None]
    is_phase: bool = False
    is_action: bool = False
    """Its source is steps, even if that is one expression with a value."""
    event: str = ""
    """The name by which triggers know it."""
    kind: RoutineKind = "dispatch"
    row: RowRef | None = None
    trigger: TriggerRef | None = None


@dataclass
class Instance:
    routine: int
    returns: Type | None = None
    is_pure: bool = False
    is_open: bool = True
    is_known: bool = False
    was_needed: bool = False
    has_faults: bool = False
    is_draft: bool = False
    """Part of it waits for the type of a function that is still being checked."""


@dataclass
class TableDraft:
    index: int
    name: str
    place: Place
    ids: list[str]
    rows: list[Row] = field(default_factory=list)
    labels: list[Text] = field(default_factory=list)
    descriptions: list[Text | None] = field(default_factory=list)
    defaults: dict[str, Node] = field(default_factory=dict)
    headings: dict[str, Place] = field(default_factory=dict)
    """Each data column, and where it is first written."""
    column_types: dict[str, Type] = field(default_factory=dict)
    columns: dict[str, Column] = field(default_factory=dict)
    drawn: set[str] = field(default_factory=set)
    """The columns that `layout` uses."""
    code: dict[str, Function] = field(default_factory=dict)
    node: Mapping | None = None
    is_kind: bool = False
    is_inferred: bool = False
    owned: bool = False
    pieces: range = range(0)
    copies: list[int] = field(default_factory=list)
    grid: tuple[int, int] | None = None
    cells_of: int | None = None
    """For the lines of a grid: that grid."""

    @property
    def row_type(self) -> Type:
        return Type("row", self.index)

    @property
    def type(self) -> Type:
        return Type("piece" if self.is_kind else "row", self.index)


class Catalog:
    def __init__(self, root: Mapping, players: int) -> None:
        self.root = root
        self.players = players
        self.variants: dict[str, str] = {}
        self.language = text_at(root, "language") or "en"
        self.languages = {self.language: None}
        self.diagnostics: list[Diagnostic] = []
        self.declared: dict[tuple[Type | None, str], tuple[str, Place]] = {}
        self.used: set[tuple[Type | None, str]] = set()
        self.faulty: set[str] = set()
        """Names whose declarations failed, so that their uses stay quiet."""
        self.used_texts: set[str] = set()
        self.options: dict[str, Typed] = {}
        self.option_settings: dict[str, int | bool | str] = {}
        self.option_values: list[int] = []
        self.tables: list[TableDraft] = []
        self.table_named: dict[str, TableDraft] = {}
        self.words: dict[str, dict[int, int]] = {}
        """For each id, its row in each table that has it."""
        self.variables: list[Family] = []
        self.zones: list[Family] = []
        self.families: dict[tuple[Type | None, str], tuple[int, Family]] = {}
        """By owner and name. A zone's index is -1."""
        self.functions: dict[str, Function] = {}
        self.rules: dict[str, Function] = {}
        """Functions made from other sections, such as an ending's ranking."""
        self.triggers: dict[str, list[Trigger]] = {}
        self.trigger_count = 0
        self.instances: dict[tuple[Function, tuple[Type, ...]], Instance] = {}
        self.postponed = 0
        """How often a value has been left out of a draft, for want of its type."""
        self.routines: list[Routine | None] = []
        self.arrays: dict[tuple[Value, ...], int] = {}
        self.column_arrays: dict[tuple[Type, str], int] = {}
        self.texts: list[Text] = []
        self.dice: dict[str, int] = {}
        self.questions: dict[Place, str] = {}
        self.question_counts: Counter[str] = Counter()
        self.endings: dict[str, int] = {}
        self.used_endings: set[str] = set()
        self.faces: list[int] = []
        self.homes: list[int] = []

    def section(self, name: str) -> Iterator[tuple[Scalar, Node]]:
        return entries(self.root.entries.get(name))

    @contextmanager
    def reporting(self, name: str | None = None) -> Iterator[None]:
        """Records a fault raised inside, so that checking goes on."""
        try:
            yield
        except (DefinitionError, Reported) as fault:
            if isinstance(fault, DefinitionError):
                self.diagnostics.extend(fault.diagnostics)
            if name is not None:
                self.faulty.add(name)

    def warn(self, place: Place, message: str, hint: str = "") -> None:
        self.diagnostics.append(Diagnostic(place, message, hint, "warning"))

    def declare(self, name: str, what: str, place: Place, owner: Type | None = None) -> None:
        check_name(name, place)
        if earlier := self.declared.get((owner, name)):
            raise error(place, f"`{name}` is already the name of the {earlier[0]} at {earlier[1]}")
        self.declared[owner, name] = (what, place)

    def add_table(self, name: str, place: Place, ids: list[str], words: bool = True) -> TableDraft:
        table = TableDraft(len(self.tables), name, place, ids)
        self.tables.append(table)
        if words:
            self.table_named.setdefault(name, table)
            for row, word in enumerate(ids):
                self.words.setdefault(word, {})[table.index] = row
        return table

    def table_called(self, name: str) -> TableDraft | None:
        """A table by its name or its English plural."""
        forms = [name]
        for ending, stem in (("s", ""), ("es", ""), ("ies", "y")):
            if name.endswith(ending):
                forms.append(name.removesuffix(ending) + stem)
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

    def array(self, values: tuple[Value, ...]) -> int:
        return self.arrays.setdefault(values, len(self.arrays))

    def text_value(self, text: Text) -> int:
        self.texts.append(text)
        return len(self.texts) - 1

    def describe(self, type_: Type) -> str:
        """A type in a designer's words."""
        name = self.tables[type_.table].name if type_.table >= 0 else ""
        noun = {
            "number": "number",
            "bool": "true-or-false value",
            "player": "player",
            "text": "text",
            "piece": f"`{name}`",
            "zone": f"zone of `{name}`",
            "row": f"`{name}` id" if name and self.tables[type_.table].is_kind else f"`{name}`",
        }.get(type_.base)
        if noun is None:
            return "an empty list" if type_.is_list else "`none`"
        if type_.is_list:
            return f"a list of {noun}{'' if noun.endswith('`') else 's'}"
        return f"{'an' if noun.lstrip('`')[0] in 'aeiou' else 'a'} {noun}"


def check_name(name: str, place: Place) -> None:
    if name in RESERVED:
        raise error(place, f"`{name}` is a word of the language, and cannot be a name")
    if not is_name(name):
        hint = "a name is letters, digits and `_`, and does not start with a digit"
        raise error(place, f"`{name}` cannot be a name", hint)


def entries(node: Node | None) -> Iterator[tuple[Scalar, Node]]:
    if isinstance(node, Mapping):
        for key, value in node.entries.items():
            yield node.keys.get(key) or Scalar(key, value.place), value


def items(node: Node | None) -> list[Node]:
    """A list's items; one value counts as a list of one."""
    if node is None:
        return []
    return node.items if isinstance(node, Sequence) else [node]


def scalar(node: Node) -> Scalar:
    if not isinstance(node, Scalar):
        raise error(node.place, "expected a single value here")
    return node


def get(node: Node | None, key: str) -> Node | None:
    return node.entries.get(key) if isinstance(node, Mapping) else None


def text_at(node: Node | None, key: str) -> str | None:
    found = get(node, key)
    return found.text if isinstance(found, Scalar) else None
