"""A whole game, lowered for one player count and one set of options."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from functools import cached_property
from math import prod
from typing import Literal, NamedTuple

from msgspec import Struct, field

from ruleengine.diagnostics import Place
from ruleengine.i18n import best_language
from ruleengine.program.ir.boards import Board
from ruleengine.program.ir.expressions import Address, Const, Expr, Lookup
from ruleengine.program.ir.hints import Hints
from ruleengine.program.ir.instructions import Routine
from ruleengine.program.ir.texts import Label, Phrase, Text
from ruleengine.program.ir.tilings import Tiling
from ruleengine.program.ir.values import NUMBER, Type, Value, player_code

FORMAT = 2
"""The format of new records. It goes up whenever a correction changes what some game asks."""

SeenBy = Literal["everyone", "owner", "others", "nobody"]


class Column(Struct, frozen=True):
    type: Type
    values: tuple[Value, ...]


class LiveColumn(Struct, frozen=True):
    """Where to find what a piece's column is now. It has a `variable` or a `routine`."""

    column: str
    variable: int | None = None
    """One on the piece that starts as the column."""
    routine: int | None = None
    """A pure routine of the piece, which gives the column as `modify` leaves it."""


class Table(Struct, frozen=True):
    """An enum, a table, a part of a board, or the rows of a kind of piece."""

    name: str
    ids: tuple[str, ...]
    labels: tuple[Text, ...]
    descriptions: tuple[Text | None, ...]
    columns: Mapping[str, Column] = field(default_factory=dict)
    """The columns that the rules read."""
    grid: tuple[int, int] | None = None
    """For a whole rectangle of squares, its columns and rows. The bottom row comes first."""
    pieces: range = range(0)
    owned: bool = False
    show: Phrase | None = None
    """How a piece appears on the table. The piece is local 0 of `show_locals`."""
    show_locals: int = 0
    live: tuple[LiveColumn, ...] = ()
    spares: int = 0
    """So many of the last `pieces` start in the reserve, for steps to create."""
    board: Board | None = None
    tiling: Tiling | None = None
    """For a kind of tile, the places that it is laid on, and its parts."""

    @property
    def printed(self) -> range:
        """The pieces that the game starts with."""
        return range(self.pieces.start, self.pieces.stop - self.spares)

    def face_count(self, players: int) -> int:
        """Each row is a face, or for an owned kind, one for each player."""
        return len(self.ids) * (players if self.owned else 1)


class Temporary(NamedTuple):
    """One part of the changes to a variable or a column that last until the end of a phase."""

    name: str
    phase: str
    part: str
    """`+` holds all that is added, `*` the factor, `=` the new value, and `order` which `=` is
    the latest, or else 0."""
    is_shown: bool
    """The value that it changes is one that players see, so they are told of the change."""


class Axis(Struct, frozen=True):
    type: Type
    values: range


class Family(Struct, frozen=True, dict=True):
    """A variable or a zone, with one slot for each combination of its axes.

    A variable with no name is the language's own bookkeeping.
    """

    name: str
    place: Place
    type: Type
    base: int
    axes: tuple[Axis, ...]
    owned: bool
    """The first axis is an owner, as in `player.hand`; the others are written in brackets."""
    seen_by: SeenBy = "everyone"
    shown: bool = True
    """False for a working variable that views leave out, and for a covered zone."""
    redraw: tuple[int, ...] | range = ()
    """For a secret variable: the values that a sample may give it."""
    is_amount: bool = False
    """Its last axis lists the words of an amount, which rules and people read as one value."""
    shows_top: bool = False
    """For a zone that nobody sees: its top piece is shown to everyone before each question."""
    is_reserve: bool = False
    """A zone of pieces that are still to be created, or have been destroyed. Nobody is shown it."""
    temporary: Temporary | None = None

    @cached_property
    def slots(self) -> range:
        return range(self.base, self.base + prod(len(axis.values) for axis in self.axes))

    @property
    def is_held(self) -> bool:
        """Whether some players see it and others do not, as with a hand."""
        return self.seen_by in ("owner", "others")

    @property
    def is_on_pieces(self) -> bool:
        """Whether its slots ride on pieces, as `card.damage` does."""
        return any(axis.type.base == "piece" for axis in self.axes)

    @property
    def is_told(self) -> bool:
        """Whether those who see the variable are told when it changes."""
        return self.temporary.is_shown if self.temporary else self.shown

    @property
    def owner_type(self) -> Type | None:
        return self.axes[0].type if self.owned else None

    def address(self, terms: Sequence[Expr], type_: Type = NUMBER) -> Expr:
        """A zone, or the number of a variable's slot, from a value for each axis."""
        offset, stride = self.base, 1
        strides: list[int] = []
        for axis in reversed(self.axes):
            strides.insert(0, stride)
            offset -= axis.values.start * stride
            stride *= len(axis.values)
        if not terms:
            return Const(offset, type_)
        return Address(offset, tuple(terms), tuple(strides), self.base, type_)

    def coordinates(self, slot: int) -> tuple[int, ...]:
        """The value on each axis that leads to this slot."""
        rest, found = slot - self.base, []
        for axis in reversed(self.axes):
            rest, index = divmod(rest, len(axis.values))
            found.append(axis.values[index])
        return tuple(reversed(found))

    def owner(self, slot: int, base: str) -> int | None:
        """The player or the piece that the slot belongs to, if it belongs to that sort of thing."""
        for axis, value in zip(self.axes, self.coordinates(slot), strict=True):
            if axis.type.base == base:
                return value
        return None


def family_at(families: Sequence[Family], address: Expr) -> Family | None:
    """The family of a zone, when its expression alone tells."""
    if isinstance(address, Const):
        slot = address.value
        return next((family for family in families if slot in family.slots), None)
    if isinstance(address, Address):
        return next((f for f in families if f.base == address.base and f.slots), None)
    return None


def names_a_player(program: Program, node: Expr) -> bool:
    """Whether an expression with the type of a piece is a player who stands as a target."""
    codes = program.arrays[node.array] if isinstance(node, Lookup) else ()
    return node.type.base == "piece" and codes[:1] == (player_code(0),)


class Claim(Struct, frozen=True):
    """A sentence of the designer's, and the pure routine that tests it."""

    text: str
    place: Place
    routine: int
    ending: int | None = None
    """For something possible: the ending that the game must have too."""


PreferenceKind = Literal["prefer", "avoid", "most", "fewest"]


class PreferenceTest(Struct, frozen=True):
    routine: int
    """A pure routine of the player, the answer's fields, and then the `subjects`."""
    subjects: tuple[str, ...]
    """What it reads of the question's prompt, by name."""
    pieces: tuple[int, ...]
    """The fields that it reads, and that hold a piece."""


class Preference(Struct, frozen=True):
    kind: PreferenceKind
    tests: Mapping[str, Mapping[int, PreferenceTest]]
    """By question and branch."""


class Strategy(Struct, frozen=True):
    name: str
    preferences: tuple[Preference, ...]


class Program(Struct, frozen=True):
    name: str
    title: Text
    languages: tuple[str, ...]
    """The game's own language first."""
    translations: Mapping[str, Mapping[str, str]]
    players: int
    options: Mapping[str, int | bool | str]
    option_values: tuple[int, ...]
    tables: tuple[Table, ...]
    arrays: tuple[tuple[Value, ...], ...]
    texts: tuple[Text, ...]
    """What values of the type `text` stand for."""
    variables: tuple[Family, ...]
    zones: tuple[Family, ...]
    faces: tuple[int, ...]
    homes: tuple[int, ...]
    """The zone where each piece starts."""
    dice: tuple[str, ...]
    routines: tuple[Routine, ...]
    setup: int
    """The routine that gives variables their starting values."""
    main: int
    score: int | None
    """A pure routine from a player to their score so far."""
    lead: int | None
    """A pure routine that lists how each player stands. The highest is ahead."""
    endings: tuple[str, ...]
    metrics: tuple[str, ...]
    invariants: tuple[Claim, ...]
    possible: tuple[Claim, ...]
    """Each should be true at the end of some game."""
    narrate: frozenset[str]
    strategies: tuple[Strategy, ...]
    hints: Hints = field(default_factory=Hints)
    labels: Mapping[str, Label] = field(default_factory=dict)
    acting_seat: int | None = None
    """The slot, if any, that is 1 plus the seat in a `together`'s copy, and 0 outside."""
    readers: Mapping[int, int] = field(default_factory=dict)
    """For a variable that `modify` or `until` may change, by its `base`: the pure routine that
    gives its value from a slot's coordinates."""
    modifiers_recur: bool = False
    """A modified value may be read while it is being worked out. See `passes/self_reading`."""
    format: int = FORMAT
    """The record format whose meaning it has. An older record is replayed by its own."""
    unoptimised: Program | None = None
    """If it has been optimised, the program as it was.

    What an analysis can prove depends on how the code is written, so anything that must never
    change, such as the numbers of actions, is worked out from this one.
    """

    def is_sited(self, type_: Type) -> bool:
        """Whether it is a part of a tile or a place of a growing board, whose id means nothing."""
        tiling = self.tables[type_.table].tiling if type_.base == "row" else None
        if tiling is None:
            return False
        return type_.table == tiling.parts or (type_.table == tiling.places and bool(tiling.growth))

    def language(self, wanted: str | None) -> str:
        """The game's nearest, or else the one wanted, for the words that are not the game's."""
        return best_language(wanted, self.languages) or wanted or self.languages[0]

    def word(self, name: str, lang: str | None) -> str:
        """A name from the rules, as people read it."""
        tag = best_language(lang or self.languages[0], self.translations)
        known = self.translations[tag] if tag else {}
        return known.get(name, name.replace("_", " "))
