"""Puts the ledger's marks, and the switches for each row's code, into a program."""

from __future__ import annotations

from typing import Any, NamedTuple

from msgspec.structs import replace

from ruleengine.program.analysis.piece_uses import CodeColumn, PieceUses
from ruleengine.program.ir import expressions as ex
from ruleengine.program.ir import instructions as ins
from ruleengine.program.ir.assembler import Assembler
from ruleengine.program.ir.model import Program, family_at
from ruleengine.program.ir.shorthands import all_hold
from ruleengine.program.ir.values import PLAYER, Type
from ruleengine.program.passes import optimise
from ruleengine.program.passes.withholding.ledger import (
    NO_SUBJECT,
    NOBODY,
    Ledger,
    Mark,
    Subject,
    equal,
    marks_in,
)
from ruleengine.program.passes.withholding.questions import GuardedQuestion


class Withholding(NamedTuple):
    program: Program
    subjects: tuple[Subject, ...]

    def without(self, seat: int, subject: int | None) -> Program:
        """The game in which the seat goes without that subject. With None, it is only watched."""
        chosen = seat, NO_SUBJECT if subject is None else subject
        return replace(self.program, option_values=(*self.program.option_values[:-2], *chosen))

    def marks(self, metrics: Any, subject: int) -> Any:
        """From one game's metrics, or from an array of games that has a row for each metric."""
        return marks_in(metrics, subject)


def withholding(program: Program) -> Withholding | None:
    """None if the game has neither pieces nor a table whose code runs for a player."""
    program = program.unoptimised or program
    uses = PieceUses(program)
    tables = {number for number, table in enumerate(program.tables) if table.pieces}
    tables |= {c.table for c in uses.columns if c.rows and _player(program.routines[c.routine])}
    subjects = tuple(
        Subject(table, row, id_ in with_code, id_ in blank)
        for table in sorted(tables)
        for with_code, blank in [(uses.rows_with_code(table), uses.blank_rows(table))]
        for row, id_ in enumerate(program.tables[table].ids)
        if not _is_only_created(program, table, row)
    )
    if not subjects:
        return None
    ledger = Ledger(program, subjects)
    rewriter = _Rewriter(program, uses, ledger)
    rewritten = ledger.added_to(map(rewriter.routine, range(len(program.routines))))
    return Withholding(optimise(rewritten), subjects)


def _is_only_created(program: Program, table: int, row: int) -> bool:
    """A seat cannot go without a token, but only without what creates it."""
    kind = program.tables[table]
    return bool(kind.spares) and all(program.faces[piece] != row for piece in kind.printed)


def _player(routine: ins.Routine) -> ex.Local | None:
    """The first player that a column's code is called with."""
    parameters = enumerate(routine.locals[: routine.parameters])
    return next((ex.Local(n, type_) for n, type_ in parameters if type_.sure == PLAYER), None)


class _Rewriter:
    def __init__(self, program: Program, uses: PieceUses, ledger: Ledger) -> None:
        self._program, self._uses, self._ledger = program, uses, ledger
        self._columns = {
            column.routine: column
            for column in uses.columns
            if column.rows and ledger.covers(program.routines[column.routine].locals[0])
        }

    def routine(self, number: int) -> ins.Routine:
        routine, ledger = self._program.routines[number], self._ledger
        code = Assembler(routine)
        if number == self._program.main:
            ledger.note_holdings(code)
        elif number in self._columns:
            self._switch_column(code, self._columns[number])
        elif number in self._uses.trigger_tests:
            this = ex.Local(0, routine.locals[0])
            with code.when(self._is_off(this, None)):
                code.emit(ins.Return(code.origin, ex.FALSE))
        for at, step in enumerate(routine.code):
            code.place(at)
            if isinstance(step, ins.Ask | ins.Fork):
                ledger.note_deal(code)
            if isinstance(step, ins.Ask) and (uses := self._uses.by_question.get((number, at))):
                GuardedQuestion(self._program, ledger, code, step).write(uses)
            elif isinstance(step, ins.Move):
                self._move(code, step)
            elif isinstance(step, ins.End):
                ledger.note_deal(code)
                code.emit(replace(step, metrics=(*step.metrics, *ledger.metrics)))
            else:
                code.emit(step)
        return code.finish()

    def _is_the_seats(self, this: ex.Expr, player: ex.Expr | None) -> ex.Expr:
        """Code is its holder's. With none, it is for the player given, or for the last holder."""
        ledger = self._ledger
        if self._program.players == 1:
            return ex.TRUE
        is_for_the_seat = equal(player, ledger.seat) if player else None
        if this.type.base != "piece":
            return is_for_the_seat or ex.FALSE
        holder = ledger.holder(this)
        unheld = is_for_the_seat or (ledger.held_last(this))
        return ex.Either(equal(holder, NOBODY), unheld, equal(holder, ledger.seat))

    def _is_off(self, this: ex.Expr, player: ex.Expr | None) -> ex.Expr:
        """For code that cannot mark the row, and so changes only once something else has."""
        ledger, is_the_seats = self._ledger, self._is_the_seats(this, player)
        return all_hold(ledger.is_withheld(this), is_the_seats, ledger.has(this, Mark.HAD))

    def _switch_column(self, code: Assembler, column: CodeColumn) -> None:
        """Withheld steps do nothing, and a withheld value is the column's default."""
        routine, ledger = code.routine, self._ledger
        this, player = ex.Local(0, routine.locals[0]), _player(routine)
        if routine.returns is not None:
            with code.when(self._is_off(this, player)):
                code.jump(column.default)
            return
        with code.when(all_hold(self._is_the_seats(this, player), ledger.counts(this))):
            ledger.mark(code, this, Mark.HAD)
            with code.when(ledger.is_withheld(this)):
                code.emit(ins.Return(code.origin))

    def _move(self, code: Assembler, step: ins.Move) -> None:
        ledger, table = self._ledger, step.zone.type.table
        family = family_at(self._program.zones, step.zone)
        if family and all(axis.type != PLAYER for axis in family.axes):
            code.emit(step)
            return
        table = family.type.table if family else table
        piece = code.keep(step.piece, Type("piece", table))
        zone = code.keep(step.zone, Type("zone", table))
        code.emit(replace(step, piece=piece, zone=zone))
        if self._program.tables[table].owned:
            return
        holder = ledger.zone_holder(zone)
        with code.when(ex.Compare("!=", holder, NOBODY)):
            code.store(ledger.held_last(piece), equal(holder, ledger.seat))
            with code.when(equal(holder, ledger.seat)):
                ledger.mark(code, piece, Mark.HAD)
