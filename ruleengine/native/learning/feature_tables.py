"""The tables that say what a game's features are. `feature_tables.h` gives their layout.

A feature is named by a hash of names from the rules, and never by a slot's number. So a policy
also fits a program that differs a little from the one that it learnt.
"""

from __future__ import annotations

import zlib
from array import array
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from functools import lru_cache
from itertools import accumulate, chain, combinations, product
from math import prod
from typing import NamedTuple, cast

from ruleengine.engine.lowlevel import Fault, Machine
from ruleengine.native.codegen.unit import TranslationUnit
from ruleengine.native.learning.surroundings import straight_lines, surroundings
from ruleengine.native.learning.tiles import tiling_words
from ruleengine.program.analysis.earlier_picks import earlier_picks
from ruleengine.program.analysis.prompts import picks_so_far, topics
from ruleengine.program.analysis.secrets import Secrets
from ruleengine.program.ir import expressions as ex
from ruleengine.program.ir import instructions as ins
from ruleengine.program.ir.model import Column, Family, Table
from ruleengine.program.ir.values import NONE, PLAYER, Type

_TYPES = {"number": 0, "player": 2, "row": 3, "piece": 4, "zone": 5}
_WORD_TYPE = 1
_SMALL_NUMBERS = 64
_MOST_ON_ONE_THING = 8
"""A family with more slots than this for each row or player does not describe it."""
_MOST_POINTERS = 256
_LARGEST_DECK = 256
_MOST_TRAITS_IN_A_COLUMN = 20
_LINE_LENGTH, _MOST_LINES = 4, 600
_AROUND = [(dx, dy) for dx in (-1, 0, 1) for dy in (-1, 0, 1) if dx or dy]


class _Source(NamedTuple):
    key: int
    type: int
    table: int = -1
    is_list: int = 0
    number: int = -1
    word: int = -1
    player: int = -1
    other_player: int = -1
    starts: int = -1


def _key(*names: object) -> int:
    return zlib.crc32(repr(names).encode()) * 0x9E3779B1 % 2**32 - 2**31


def _typed(key: int, type_: Type) -> _Source:
    return _Source(key, _TYPES.get(type_.base, _WORD_TYPE), type_.table, type_.is_list)


@lru_cache(maxsize=16)
def feature_tables(unit: TranslationUnit) -> list[array[int]]:
    """The arrays of the C's `Tables`, in its order."""
    return [array("i", words or [0]) for words in _Tables(unit).words()]


class _Tables:
    def __init__(self, unit: TranslationUnit) -> None:
        self.unit, self.program = unit, unit.program
        self.secrets = Secrets(unit.program)
        self.starting_values: list[int] = []
        with suppress(Fault):
            self.starting_values = Machine(unit.program).new_position(0, False).values
        shows = (step for step in unit.steps if isinstance(step, ins.Show))
        self.shown_kinds = {step.pieces.type.table for step in shows}
        self.sources: list[_Source] = []
        self.traits: list[tuple[int, int, int]] = []
        self.starts: list[int] = []
        self.kin: list[int] = []
        self.trait_sets: list[list[int]] = []
        self.first_number = len(self.program.faces) + self.program.players
        sizes = (len(table.ids) for table in self.program.tables)
        self.first_rows = list(accumulate(sizes, initial=self.first_number + _SMALL_NUMBERS))
        self.variables = [f for n, f in enumerate(self.program.variables) if self._is_fair(n, f)]

    def _is_fair(self, number: int, family: Family) -> bool:
        """Leaves out bookkeeping, and a variable that is not shown and may hold a secret."""
        if family.shown or not family.name:
            return bool(family.name)
        read = ex.Load(number, ex.Const(family.base), family.type)
        is_open = family.seen_by == "everyone"
        return family.name not in self.program.metrics and not (
            is_open and self.secrets.reads_secret(self.program.main, read)
        )

    def words(self) -> list[list[int]]:
        program, zones = self.program, self.unit.layout.zone_family
        free = [(f, slot) for f in self.variables if not f.is_on_pieces for slot in f.slots]
        variables = self._span(self._variable(family, slot) for family, slot in free)
        entities, row_keys, kinds = self._entities(), *self._rows()
        questions, branches = self._questions()
        pointers, lines = self._pointers(), self._lines()
        free_zones = [zone for zone, family in enumerate(zones) if not family.is_on_pieces]
        is_lead_open = program.lead is not None and not self.secrets.gives_secret(program.lead)
        return [
            [*chain(*self.sources)],
            [*chain(*(self._whole_zone(family, zone) for zone, family in enumerate(zones)))],
            entities,
            [*chain(*self.traits)],
            row_keys,
            kinds,
            questions,
            branches,
            [*chain(*pointers)],
            self.kin,
            [*chain(*self.trait_sets)],
            [*chain(*lines)],
            self.starts,
            free_zones,
            tiling_words(self.unit),
            [*variables, len(free_zones), len(pointers), is_lead_open, len(lines)],
        ]

    def _span(self, sources: Iterable[_Source]) -> tuple[int, int]:
        first = len(self.sources)
        self.sources += sources
        return first, len(self.sources)

    def _located(self, family: Family, slot: int, without: int | None, what: str) -> _Source:
        """A slot. Its key leaves out the pieces and players that index it, and one more axis."""
        names: list[object] = [what, family.name, without]
        players: list[int] = []
        for n, (axis, value) in enumerate(zip(family.axes, family.coordinates(slot), strict=True)):
            if n == without or axis.type.base == "piece" or self.program.is_sited(axis.type):
                continue
            if axis.type.base == "player" and len(players) < 2:
                players.append(value)
            else:
                is_row = axis.type.base == "row"
                names.append(self.program.tables[axis.type.table].ids[value] if is_row else value)
        player, other, *_ = *players, -1, -1
        source = _typed(_key(*names), family.type)
        return source._replace(number=slot, player=player, other_player=other)

    def _variable(self, family: Family, slot: int, without: int | None = None) -> _Source:
        source = self._located(family, slot, without, "variable")
        return source._replace(word=self.unit.slot_words[slot])

    def _zone(self, family: Family, zone: int, without: int | None = None) -> _Source:
        return self._located(family, zone, without, "zone")

    def _whole_zone(self, family: Family, zone: int) -> tuple[int, ...]:
        layout, host = self.unit.layout, family.owner(zone, "piece")
        piece = next(iter(self.program.tables[family.type.table].pieces), None)
        is_described = piece in layout.piece_slots or piece in layout.piece_zones
        return (
            *self._zone(family, zone),
            -1 if host is None else host,
            not family.shown,
            is_described,
            family.type.table in self.shown_kinds,
        )

    def _starts(self, family: Family) -> int:
        """Where `starts` has a piece's variable's starting value for each face, or else -1."""
        if len(family.axes) != 1 or not family.is_on_pieces or family.type.is_list:
            return -1
        values = self.starting_values[family.slots.start : family.slots.stop]
        faces = (self.program.faces[piece] for piece in family.axes[0].values)
        by_face, first = dict(zip(faces, values, strict=False)), len(self.starts)
        self.starts += (by_face.get(face, NONE) for face in range(max(by_face, default=0) + 1))
        return first if by_face else -1

    def _entity(self, type_: Type, value: int) -> int | None:
        match type_.base:
            case "piece":
                return value
            case "player":
                return len(self.program.faces) + value
            case "row":
                return self.first_rows[type_.table] + value
            case "number" if 0 <= value < _SMALL_NUMBERS:
                return self.first_number + value
        return None

    def _indexed(self, families: Sequence[Family]) -> Iterator[tuple[int, Family, int, int]]:
        """Each entity, with a slot that it indexes and the axis by which it does."""
        for family in families:
            for n, axis in enumerate(family.axes):
                is_wide = len(family.slots) > _MOST_ON_ONE_THING * len(axis.values)
                if family.is_on_pieces != (axis.type.base == "piece") or is_wide:
                    continue
                for slot in family.slots:
                    entity = self._entity(axis.type, family.coordinates(slot)[n])
                    if entity is not None:
                        yield entity, family, slot, n

    def _entities(self) -> list[int]:
        variables: defaultdict[int, list[_Source]] = defaultdict(list)
        zones: defaultdict[int, list[_Source]] = defaultdict(list)
        starts = {family.base: self._starts(family) for family in self.variables if family.slots}
        for entity, family, slot, axis in self._indexed(self.variables):
            source = self._variable(family, slot, axis)
            variables[entity].append(source._replace(starts=starts[family.base]))
        for entity, family, slot, axis in self._indexed(self.program.zones):
            zones[entity].append(self._zone(family, slot, axis))
        traits: defaultdict[int, tuple[int, int]] = defaultdict(lambda: (0, 0))
        for table, first in zip(self.program.tables, self.first_rows, strict=False):
            for row in range(len(table.ids)):
                start = len(self.traits)
                self.traits += self._traits(table, row)
                traits[first + row] = start, len(self.traits)
            if table.grid:
                _add_neighbours(variables, first, *table.grid)
                _add_neighbours(zones, first, *table.grid)
        self._add_surroundings((variables, zones), traits)
        return [
            word
            for n in range(self.first_rows[-1])
            for word in (*traits[n], *self._span(variables[n]), *self._span(zones[n]))
        ]

    def _add_surroundings(
        self, states: Sequence[dict[int, list[_Source]]], traits: dict[int, tuple[int, int]]
    ) -> None:
        """Lets each part of a board be described by what is on the parts around it.

        What is printed counts only across parts, as a hex's terrain does for its corner.
        """
        own, printed = [{n: list(s) for n, s in state.items()} for state in states], dict(traits)
        for number, table in enumerate(self.program.tables):
            is_done = table.board is None or (table.grid and len(table.board.tables) == 1)
            is_done = is_done or self.program.is_sited(Type("row", number))
            for row, around in enumerate(() if is_done else surroundings(self.program, number)):
                entity, start = self.first_rows[number] + row, len(self.traits)
                self.traits += self.traits[slice(*printed[entity])]
                for how, other_table, other_row in around:
                    other = self.first_rows[other_table] + other_row
                    for state, before in zip(states, own, strict=True):
                        near = before.get(other, ())
                        state[entity] += (s._replace(key=_key(s.key, how)) for s in near)
                    theirs = self.traits[slice(*printed[other])] if other_table != number else ()
                    self.traits += ((_key(key, how), value, -1) for key, value, _ in theirs)
                traits[entity] = start, len(self.traits)

    def _rows(self) -> tuple[list[int], list[int]]:
        keys: list[int] = []
        kinds: list[int] = []
        words = self.unit.face_count // 64 + 1
        tables = zip(self.program.tables, self.first_rows, self.unit.kind_faces, strict=False)
        for table, first, faces in tables:
            kin = _kin(table, len(keys), words)
            kinds += first, len(table.ids), len(keys), table.owned
            kinds.append(len(self.kin) // (6 * words) if kin else -1)
            self.kin += kin
            kinds += self._trait_sets(table, faces)
            owners = range(self.program.players if table.owned else bool(table.pieces))
            keys += (_key(table.name, row, owner) for owner in owners for row in table.ids)
        return keys, kinds

    def _named(self, column: Column, value: int) -> int:
        """The entity that a cell names, or -1."""
        is_named = value != NONE and column.type.base in ("row", "number")
        entity = self._entity(column.type, value) if is_named else None
        return -1 if entity is None else entity

    def _traits(self, table: Table, row: int) -> Iterator[tuple[int, int, int]]:
        """The row's cells that the rules read: each as a word, and a number also as an amount."""
        for name, column in sorted(table.columns.items()):
            value = column.values[row]
            if isinstance(value, int) and column.type.base != "text":
                yield _key("cell", name, value), 1, self._named(column, value)
                if column.type.base == "number" and value not in (0, NONE):
                    yield _key("cell", name), value, -1

    def _trait_sets(self, table: Table, faces: int) -> list[int]:
        """Gives the last two parts of the C's `Kind`."""
        first, size = len(self.trait_sets), 8 * max(1, self.unit.fact_words)
        for (name, value), mask in _faces_by_trait(table, faces).items():
            about = _key("cell", name, value), _key(name), self._named(table.columns[name], value)
            self.trait_sets.append([*about, *array("i", mask.to_bytes(size, "little"))])
        return [first, len(self.trait_sets), *array("i", (2**faces - 1).to_bytes(size, "little"))]

    def _questions(self) -> tuple[list[int], list[int]]:
        questions: list[int] = []
        branches: list[int] = []
        for step in self.unit.questions:
            shown = topics(self.program, step)
            about = enumerate(shown + picks_so_far(step) + earlier_picks(self.program, step))
            questions += _key(step.id), len(self.sources) + len(shown)
            questions += self._span(_typed(_key(step.id, n), topic.type) for n, topic in about)
            questions += len(branches) // 3, len(branches) // 3 + len(step.branches)
            for branch in step.branches:
                branches += _key(step.id, branch.name, ""), *self._span(_fields(step, branch))
        return questions, branches

    def _lines(self) -> list[tuple[int, ...]]:
        found: list[tuple[int, ...]] = []
        for family in self.variables:
            axis = family.axes[0].type if len(family.axes) == 1 else None
            table = self.program.tables[axis.table] if axis and axis.base == "row" else None
            if table and family.type.sure == PLAYER and family.seen_by == "everyone":
                for cells in _lines_on(table):
                    words = [self.unit.slot_words[family.base + cell] for cell in cells]
                    found.append((len(words), *words, *[0] * (_LINE_LENGTH - len(words))))
        return found if len(found) <= _MOST_LINES else []

    def _pointers(self) -> list[tuple[int, int, int, int]]:
        found = [
            (holder, self.unit.slot_words[slot], slot, _key("pointer", family.name))
            for family in self.variables
            if family.type.base == "piece" and not family.type.is_list
            for slot in family.slots
            if (holder := family.owner(slot, "piece")) is not None
        ]
        return found if len(found) <= _MOST_POINTERS else []


def _fields(step: ins.Ask, branch: ins.Branch) -> Iterator[_Source]:
    return (_typed(_key(step.id, branch.name, field.name), field.type) for field in branch.fields)


def _faces_by_trait(table: Table, faces: int) -> dict[tuple[str, int], int]:
    """By column and value, the mask of the faces that have it."""
    masks: defaultdict[tuple[str, int], int] = defaultdict(int)
    for name, column in sorted(table.columns.items()) if faces else ():
        if column.type.base != "text" and len(set(column.values)) <= _MOST_TRAITS_IN_A_COLUMN:
            for face in range(faces):
                if isinstance(value := column.values[face % len(table.ids)], int):
                    masks[name, value] |= 1 << face
    return {key: mask for key, mask in masks.items() if mask != 2**faces - 1}


def _suits_and_ranks(table: Table) -> tuple[Column, Column] | None:
    """Two columns in which nearly every pair of values is one row. The first has fewer values."""
    columns = [
        column
        for _, column in sorted(table.columns.items())
        if column.type.base in ("row", "number") and not column.type.is_list
    ]
    for suits, ranks in combinations(sorted(columns, key=lambda c: len(set(c.values))), 2):
        widths = len(set(suits.values)), len(set(ranks.values))
        pairs = len(set(zip(suits.values, ranks.values, strict=True)))
        if widths[0] > 1 and 4 * pairs >= 3 * max(len(table.ids), prod(widths)):
            return suits, ranks
    return None


def _kin(table: Table, first_face: int, words: int) -> list[int]:
    """For each row of a deck, the C's `Kin` as 32-bit words. Empty for any other table."""
    is_deck = table.pieces and not table.owned and len(table.ids) <= _LARGEST_DECK
    columns = _suits_and_ranks(table) if is_deck else None
    if columns is None:
        return []
    cards = list(zip(*(cast("tuple[int, ...]", column.values) for column in columns), strict=True))
    found = array("i")
    for suit, rank in cards:
        for related in (
            [s == suit and r > rank for s, r in cards],
            [s == suit and r < rank for s, r in cards],
            [s != suit and r == rank for s, r in cards],
        ):
            faces = sum(1 << first_face + row for row, is_kin in enumerate(related) if is_kin)
            found.frombytes(faces.to_bytes(8 * words, "little"))
    return found.tolist()


def _lines_on(table: Table) -> Iterable[list[int]]:
    if table.grid:
        return _lines(*table.grid)
    is_grid = table.board is not None and table.board.kind in ("squares", "hexes")
    return straight_lines(table.board, _LINE_LENGTH) if table.board and is_grid else ()


def _lines(columns: int, rows: int) -> Iterator[list[int]]:
    length = min(_LINE_LENGTH, max(columns, rows))
    for x, y, (dx, dy) in product(range(columns), range(rows), ((1, 0), (0, 1), (1, 1), (1, -1))):
        if x + dx * (length - 1) < columns and 0 <= y + dy * (length - 1) < rows:
            yield [(y + dy * n) * columns + x + dx * n for n in range(length)]


def _add_neighbours(found: dict[int, list[_Source]], first: int, columns: int, rows: int) -> None:
    """Lets each cell of a grid be described by the cells around it too."""
    own = [list(found[first + cell]) for cell in range(columns * rows)]
    for cell in range(columns * rows):
        for dx, dy in _AROUND:
            x, y = cell % columns + dx, cell // columns + dy
            if 0 <= x < columns and 0 <= y < rows:
                near = own[y * columns + x]
                found[first + cell] += (s._replace(key=_key(s.key, dx, dy)) for s in near)
