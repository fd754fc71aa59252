"""Pieces as they come out of the box, before any step has changed them."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress

from msgspec.structs import replace

from ruleengine.engine.faults import Fault
from ruleengine.engine.presentation.texts import show_text, worded
from ruleengine.engine.presentation.wording import Wording
from ruleengine.engine.runtime.machine import Machine
from ruleengine.engine.view import Face, Filled, PieceView, Worded
from ruleengine.program.analysis.call_graph import CallGraph, calls_in
from ruleengine.program.ir import expressions as ex
from ruleengine.program.ir.model import Program, Table
from ruleengine.program.ir.values import NUMBER

BLANK = Worded(NUMBER, None, "")
"""Stands for a value in `show` that cannot be printed, since it depends on the rest of the game."""


class PrintedPieces:
    """For one unoptimised program in one language. Raises `RuleFault` if its set-up does."""

    def __init__(self, program: Program, lang: str) -> None:
        self._program, self._calls = program, CallGraph(program)
        self._wording = Wording(program, lang)
        live = {each.routine for kind in program.tables for each in kind.live}
        self._modifying = live | set(program.readers.values())
        self._blanks = [self._blanks_of(index) for index in range(len(program.tables))]
        tables = tuple(map(_without, program.tables, self._blanks))
        self._machine = Machine(replace(program, tables=tables))
        try:
            self._position = self._machine.new_position(0, True)
        except Fault as fault:
            raise fault.located([], program.players, 0) from None

    def view(self, piece: int, turned: int | None = None) -> PieceView:
        """`turned` is one of its kind's `flags`, to be read the other way from how it starts.

        It has no `show` if that cannot be worked out before play.
        """
        table, lang = self._machine.layout.piece_table[piece], self._wording.lang
        kind, position, show = self._program.tables[table], self._position, None
        seat, row = divmod(self._program.faces[piece], len(kind.ids))
        if turned is not None:
            family, position = self._program.variables[turned], position.clone()
            slot = family.base + family.axes[0].values.index(piece)
            position.values[slot] = int(not position.values[slot])
        with suppress(Fault):
            show = show_text(self._machine, position, piece, self._wording)
        label, text = kind.labels[row].plain(lang), kind.descriptions[row]
        owner = seat if kind.owned else None
        face = Face(table, row, kind.ids[row], owner, label, text.plain(lang) if text else "")
        return PieceView(face, show and self._as_printed(show, table, row))

    def flags(self, table: int) -> set[int]:
        """The yes-or-no variables on a kind's pieces that the printed values of its `show` read."""
        loads = (part for part in self._printed_parts(table) if isinstance(part, ex.Load))
        return {part.variable for part in loads if part.type.base == "bool"}

    def columns(self, table: int) -> set[str]:
        """The columns that the printed values of its `show` are worked out from."""
        kind, arrays = self._program.tables[table], self._program.arrays
        lookups = (part for part in self._printed_parts(table) if isinstance(part, ex.Lookup))
        read = {arrays[part.array][: len(kind.ids)] for part in lookups}
        return {name for name, column in kind.columns.items() if column.values in read}

    def _as_printed(self, show: Filled, table: int, row: int) -> Filled:
        """With its blanks, and with each column as it is before `modify` changes it."""
        kind, values = self._program.tables[table], list(show.values)
        assert kind.show is not None
        modified = {each.routine: kind.columns[each.column] for each in kind.live}
        for at, argument in enumerate(kind.show.arguments):
            if at in self._blanks[table]:
                values[at] = BLANK
            elif isinstance(argument, ex.Call) and (column := modified.get(argument.routine)):
                values[at] = worded(column.type, column.values[row], self._wording)
        parts = kind.show.text.parts(self._wording.lang)
        text = "".join(part if isinstance(part, str) else values[part].text for part in parts)
        return Filled(text, tuple(values))

    def _blanks_of(self, table: int) -> set[int]:
        show = self._program.tables[table].show
        return {
            at
            for at, argument in enumerate(show.arguments if show else ())
            if any(self._is_elsewhere(part, table) for part in self._parts(argument))
        }

    def _is_elsewhere(self, part: ex.Expr, table: int) -> bool:
        """Whether it reads a zone, or a variable that is not on that kind of piece."""
        if not isinstance(part, ex.Load):
            return isinstance(part, ex.Contents | ex.Top | ex.Where)
        axes = [axis.type for axis in self._program.variables[part.variable].axes]
        return [(axis.base, axis.table) for axis in axes] != [("piece", table)]

    def _printed_parts(self, table: int) -> Iterator[ex.Expr]:
        show = self._program.tables[table].show
        for at, argument in enumerate(show.arguments if show else ()):
            if at not in self._blanks[table]:
                yield from self._parts(argument)

    def _parts(self, argument: ex.Expr) -> Iterator[ex.Expr]:
        """Its own, and those of the routines that it calls, but for `modify` and `until`."""
        yield from ex.walk(argument)
        called = (call.routine for call in calls_in(argument))
        for routine in self._calls.closure(called, lambda n: n not in self._modifying):
            for step in self._program.routines[routine].code:
                yield from step.expressions


def _without(kind: Table, blanks: set[int]) -> Table:
    """The kind with a plain number for those values of its `show`, which may fail before play."""
    if kind.show is None:
        return kind
    arguments = (ex.Const(0) if n in blanks else a for n, a in enumerate(kind.show.arguments))
    types = (NUMBER if n in blanks else type_ for n, type_ in enumerate(kind.show.types))
    return replace(kind, show=replace(kind.show, arguments=tuple(arguments), types=tuple(types)))
