"""The options, variables and routines by which a game notes what one seat does with each row."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from enum import IntFlag
from typing import Any, NamedTuple

from msgspec.structs import replace

from ruleengine.program.ir import expressions as ex
from ruleengine.program.ir import instructions as ins
from ruleengine.program.ir.assembler import Assembler
from ruleengine.program.ir.model import Axis, Family, Program
from ruleengine.program.ir.origins import Origin
from ruleengine.program.ir.shorthands import all_hold
from ruleengine.program.ir.values import BOOL, NONE, NUMBER, PLAYER, Type, Value

NO_SUBJECT = -1
_ROWS_IN_A_WORD, _BITS = 3, 7


class Mark(IntFlag):
    """What happened between the seat and a row, at any time in one game."""

    HAD = 1
    """It held or chose a copy, or the row's steps ran for it."""
    TOOK = 2
    PLAYED = 4
    OFFERED = 8
    """It could have taken or played one. Noted only when nothing is withheld."""
    DEALT = 16
    """It held one when the first question was asked."""
    SEVERAL = 32
    """It held more than one then. Only the first of these counts for the other marks."""
    FORCED = 64
    """It took or played the withheld row after all, having no other answer."""


class Subject(NamedTuple):
    """A row that can be withheld."""

    table: int
    row: int
    has_code: bool
    is_blank: bool
    """It has no effect, though most rows of its kind do."""


def marks_in(metrics: Any, subject: int) -> Any:
    """The first subjects' marks are in the last metric."""
    word, place = divmod(subject, _ROWS_IN_A_WORD)
    return metrics[-1 - word] >> place * _BITS & (1 << _BITS) - 1


def equal(left: ex.Expr, right: ex.Expr) -> ex.Expr:
    return ex.Compare("==", left, right)


NOBODY = ex.Const(NONE, PLAYER.maybe)


class Ledger:
    """Its variables have no names, so no view or bot sees them, and `together` drops their stores.

    That is why a mark waits for the join.
    """

    def __init__(self, program: Program, subjects: Sequence[Subject]) -> None:
        self._program, self._subjects = program, subjects
        self._place = program.routines[program.main].place
        self._arrays: dict[tuple[Value, ...], int] = {}
        self._variables: list[Family] = []
        self._first = {s.table: at - s.row for at, s in enumerate(subjects)}
        self.seat = ex.Option(len(program.option_values), PLAYER)
        self.withheld = ex.Option(len(program.option_values) + 1, NUMBER)
        self._words = -(-len(subjects) // _ROWS_IN_A_WORD)
        self._marks = self._declare(NUMBER, self._words)
        self._spare = self._declare(BOOL, len(program.faces))
        self._held_last = self._declare(BOOL, len(program.faces))
        self._begun = self._declare(BOOL, 1)
        self._marker, self._opener = len(program.routines), len(program.routines) + 1

    def covers(self, type_: Type) -> bool:
        return type_.base in ("piece", "zone", "row") and type_.table in self._first

    def subject(self, this: ex.Expr) -> ex.Expr:
        """The number among the subjects of a piece or a row."""
        table = self._program.tables[this.type.table]
        first, is_piece = self._first[this.type.table], this.type.base == "piece"
        numbers = tuple(range(first, first + len(table.ids)))
        if not is_piece:
            return self._lookup(numbers, this, NUMBER)
        owners = self._program.players if table.owned else 1
        return self._lookup(numbers * owners, ex.Face(this, this.type.table), NUMBER)

    def zone_holder(self, zone: ex.Expr) -> ex.Expr:
        owners = (family.owner(z, "player") for family in self._program.zones for z in family.slots)
        return self._lookup(tuple(NONE if o is None else o for o in owners), zone, PLAYER.maybe)

    def holder(self, piece: ex.Expr) -> ex.Expr:
        """Its owner if it has one. Otherwise the player in whose zone it is, if any."""
        number = piece.type.table
        if (table := self._program.tables[number]).owned:
            seats = tuple(seat for seat in range(self._program.players) for _ in table.ids)
            return self._lookup(seats, ex.Face(piece, number), PLAYER)
        return self.zone_holder(ex.Where(piece, number))

    def held_last(self, piece: ex.Expr) -> ex.Load:
        """Whether the seat is the last player to have held the piece."""
        return self._load(self._held_last, piece)

    def counts(self, this: ex.Expr) -> ex.Expr | None:
        """False for all but one of the copies that the seat started with."""
        return ex.Not(self._load(self._spare, this)) if this.type.base == "piece" else None

    def is_withheld(self, this: ex.Expr) -> ex.Expr:
        return all_hold(equal(self.subject(this), self.withheld), self.counts(this))

    def has(self, this: ex.Expr, mark: Mark) -> ex.Expr:
        return self._is_set(*self._bit(self.subject(this), ex.Const(int(mark))))

    def mark(self, code: Assembler, this: ex.Expr, *marks: Mark) -> None:
        for mark in marks:
            with code.when(ex.Not(self.has(this, mark))):
                arguments = self.subject(this), ex.Const(int(mark))
                code.emit(ins.Invoke(code.origin, self._marker, arguments, waits_for_join=True))

    def note_holdings(self, code: Assembler) -> None:
        """Marks what the seat holds as play starts."""
        for number in self._kinds():
            with self._each_held(code, number) as piece:
                self.mark(code, piece, Mark.HAD)
                code.store(self.held_last(piece), ex.TRUE)

    def note_deal(self, code: Assembler) -> None:
        """Marks what the seat was dealt, unless a question has been asked already."""
        with code.when(ex.Not(self._load(self._begun, ex.Const(0)))):
            code.emit(ins.Invoke(code.origin, self._opener, ()))

    @property
    def metrics(self) -> tuple[ex.Expr, ...]:
        return tuple(self._load(self._marks, ex.Const(word)) for word in range(self._words))[::-1]

    def added_to(self, routines: Iterable[ins.Routine]) -> Program:
        """The program with these routines in place of its own, and with nothing withheld."""
        program, routines = self._program, (*routines, self._marking(), self._opening())
        return replace(
            program,
            routines=routines,
            arrays=(*program.arrays, *self._arrays),
            variables=(*program.variables, *self._variables),
            option_values=(*program.option_values, 0, NO_SUBJECT),
            metrics=(*program.metrics, *(f"marks {word}" for word in range(self._words))),
        )

    def _kinds(self) -> list[int]:
        return [number for number in self._first if self._program.tables[number].pieces]

    @contextmanager
    def _each_held(self, code: Assembler, table: int) -> Iterator[ex.Local]:
        """Goes by the pieces' numbers, since reading a zone's order would settle its shuffle."""
        type_ = Type("piece", table)
        pieces = ex.Const(tuple(self._program.tables[table].pieces), type_.listed)
        with code.each(pieces, type_) as piece, code.when(equal(self.holder(piece), self.seat)):
            yield piece

    def _routine(self, name: str, *parameters: Type) -> Assembler:
        origin = Origin(self._place)
        return Assembler(
            ins.Routine(origin, name, len(parameters), parameters, (), None, "dispatch")
        )

    def _marking(self) -> ins.Routine:
        code = self._routine("mark", NUMBER, NUMBER)
        word, bit = self._bit(ex.Local(0, NUMBER), ex.Local(1, NUMBER))
        with code.when(ex.Not(self._is_set(word, bit))):
            code.store(word, ex.Arithmetic("+", word, bit, self._place))
        code.emit(ins.Return(code.origin))
        return code.finish()

    def _opening(self) -> ins.Routine:
        code = self._routine("note the deal")
        code.store(self._load(self._begun, ex.Const(0)), ex.TRUE)
        for number in self._kinds():
            with self._each_held(code, number) as piece:
                with code.when(self.has(piece, Mark.DEALT)):
                    code.store(self._load(self._spare, piece), ex.TRUE)
                    self.mark(code, piece, Mark.SEVERAL)
                self.mark(code, piece, Mark.DEALT)
        code.emit(ins.Return(code.origin))
        return code.finish()

    def _bit(self, subject: ex.Expr, mark: ex.Expr) -> tuple[ex.Load, ex.Expr]:
        """The word that holds the subject's marks, and the value of that mark in it."""
        places = [divmod(number, _ROWS_IN_A_WORD) for number in range(len(self._subjects))]
        word = self._lookup(tuple(word for word, _ in places), subject, NUMBER)
        unit = self._lookup(tuple(1 << place * _BITS for _, place in places), subject, NUMBER)
        return self._load(self._marks, word), ex.Arithmetic("*", unit, mark, self._place)

    def _is_set(self, word: ex.Expr, bit: ex.Expr) -> ex.Expr:
        shifted = ex.Arithmetic("//", word, bit, self._place)
        return equal(ex.Arithmetic("%", shifted, ex.Const(2), self._place), ex.Const(1))

    def _declare(self, type_: Type, size: int) -> int:
        families = [*self._program.variables, *self._variables]
        base, axes = sum(len(f.slots) for f in families), (Axis(NUMBER, range(max(1, size))),)
        self._variables.append(Family("", self._place, type_, base, axes, False, shown=False))
        return len(families)

    def _load(self, variable: int, index: ex.Expr) -> ex.Load:
        family = self._variables[variable - len(self._program.variables)]
        return ex.Load(variable, ex.Address(family.base, (index,), (1,), family.base), family.type)

    def _lookup(self, values: tuple[Value, ...], index: ex.Expr, type_: Type) -> ex.Expr:
        number = self._arrays.setdefault(values, len(self._program.arrays) + len(self._arrays))
        return ex.Lookup(number, index, type_)
