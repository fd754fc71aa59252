"""The entries of the symbol table."""

from __future__ import annotations

import dataclasses
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from ruleengine.diagnostics import Place
from ruleengine.document.nodes import Mapping, Node, Scalar
from ruleengine.program.ir import expressions as ex
from ruleengine.program.ir.boards import Board
from ruleengine.program.ir.model import Column
from ruleengine.program.ir.origins import RoutineKind, RowRef, TriggerRef
from ruleengine.program.ir.texts import Text
from ruleengine.program.ir.tilings import Tiling
from ruleengine.program.ir.values import Type, Value
from ruleengine.syntax import expressions as sx
from ruleengine.syntax import steps as st


class Typed(NamedTuple):
    """A lowered expression, and its type as the designer sees it.

    That can be narrower than `expr.type`: an item whose position is known to be in its list is
    never `none`, and the face of a piece that has no owner is its row.
    """

    expr: ex.Expr
    type: Type


def typed(expr: ex.Expr) -> Typed:
    return Typed(expr, expr.type)


def literal(value: Value, type_: Type) -> Typed:
    return Typed(ex.Const(value, type_), type_)


class Event(NamedTuple):
    """What triggers attach to: a call by its name, a move by its kind of piece, or a value."""

    kind: Literal["call", "move", "column", "variable"]
    name: str


class Inputs(NamedTuple):
    """What a signature lists in its brackets. Only the last names may have defaults."""

    names: tuple[str, ...]
    defaults: dict[str, sx.Syntax]


@dataclass(eq=False)
class Function:
    """A function, a phase, a row's code or a trigger's part.

    It is lowered once for each tuple of argument types (monomorphisation).
    """

    name: str
    place: Place
    parameters: tuple[str, ...]
    """The names of its first arguments. One that the language makes may take more."""
    source: Node | None = None
    _: dataclasses.KW_ONLY
    defaults: dict[str, sx.Syntax] = field(default_factory=dict)
    """For each of the last parameters that a call may leave out, the value that it then has."""
    kind: RoutineKind = "dispatch"
    is_phase: bool = False
    is_action: bool = False
    """Its source is steps, even if that is one expression with a value."""
    event: Event | None = None
    row: RowRef | None = None
    trigger: TriggerRef | None = None

    @property
    def required(self) -> int:
        """How many arguments a call must give."""
        return len(self.parameters) - len(self.defaults)


@dataclass
class Row:
    cells: dict[str, Node]
    place: Place
    keys: dict[str, Scalar] = field(default_factory=dict)


@dataclass
class Reserve:
    """A kind's pieces that are still to be created, and the zones that keep them out of play."""

    sizes: dict[int, int]
    """For each row that may be created, how many spares it has."""
    open: range
    secret: range
    patterns: range
    """One of each face, never used, whose variables keep their starting values."""
    open_zone: ex.Const | None = None
    secret_zone: ex.Const | None = None
    void_zone: ex.Const | None = None
    """For pieces that were destroyed unseen."""


@dataclass
class TableSymbol:
    """An enum, a table, a grid or a kind of piece."""

    index: int
    name: str
    place: Place
    ids: list[str]
    rows: list[Row] = field(default_factory=list)
    labels: list[Text] = field(default_factory=list)
    spellings: list[str] = field(default_factory=list)
    """For an enum that was made from a column of texts: each id as those cells have it."""
    descriptions: list[Text | None] = field(default_factory=list)
    defaults: dict[str, Node] = field(default_factory=dict)
    headings: dict[str, Place] = field(default_factory=dict)
    """Each data column, and where it is first written."""
    column_types: dict[str, Type] = field(default_factory=dict)
    columns: dict[str, Column] = field(default_factory=dict)
    drawn: set[str] = field(default_factory=set)
    """The columns that `layout` uses."""
    designed: set[str] = field(default_factory=set)
    """The columns that a box in `designs` names."""
    started_from: dict[int, str] = field(default_factory=dict)
    """For each variable on its pieces that starts as one of its columns: that column."""
    code: dict[str, Function] = field(default_factory=dict)
    node: Mapping | None = None
    is_kind: bool = False
    is_inferred: bool = False
    owned: bool = False
    pieces: range = range(0)
    copies: list[int] = field(default_factory=list)
    reserve: Reserve | None = None
    grid: tuple[int, int] | None = None
    board: Board | None = None
    tiling: Tiling | None = None
    board_sides: list[tuple[int, ...]] = field(default_factory=list)
    """For each place of a grid, the directions of the board's sides that it lies on."""
    offered: dict[str, Column] = field(default_factory=dict)
    """The columns that a board gives it, unless the game has its own use for their names."""
    cells_of: int | None = None
    """For the lines of a grid: that grid."""

    @property
    def grows(self) -> bool:
        """Whether these are the places of a board that grows."""
        return bool(self.tiling and self.tiling.growth and self.tiling.places == self.index)

    @property
    def row_type(self) -> Type:
        return Type("row", self.index)

    @property
    def type(self) -> Type:
        return Type("piece" if self.is_kind else "row", self.index)

    def face_count(self, players: int) -> int:
        return len(self.ids) * (players if self.owned else 1)


@dataclass(frozen=True)
class Trigger:
    number: int
    syntax: st.Trigger
    kind: TableSymbol | None
    """The kind of piece whose `row` has it, or `None` for one of the game's own."""
    row: int
    zones: tuple[int, ...]
    """Its piece must be in one of these."""

    @property
    def place(self) -> Place:
        return self.syntax.event.place


@dataclass(frozen=True)
class ConstantMap:
    """A map of the `constants` section. One that is nested has several keys for each value."""

    name: str
    key_types: tuple[tuple[Type, ...], ...]
    """For each level, the types that have all of its keys. Two tables may share their ids."""
    values: dict[tuple[str, ...], Value]
    """By the keys as they are written."""
    type: Type


@dataclass
class Constant:
    """An entry of the `constants` section. It is worked out when it is first needed."""

    key: Scalar
    node: Node
    value: Typed | ConstantMap | None = None
    is_open: bool = False
    """It is being worked out, so to need it now is a circular definition."""
