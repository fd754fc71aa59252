"""Finds the lines of a grid that decided a game.

It starts from the tests that led to the `End`, and from the code that chose the winners. It works
those out again in the final position, and keeps each line that passes a test made of every line.
Where a test finds places of a grid to be `joined`, the line is a shortest chain between them.
"""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from typing import Any

from msgspec.structs import replace

from ruleengine.engine.codegen.writer import Closure
from ruleengine.engine.faults import Fault
from ruleengine.engine.presentation.results.hindsight import Hindsight
from ruleengine.engine.runtime.machine import Machine
from ruleengine.engine.state.guards import Unseen
from ruleengine.engine.state.position import Frame, Position
from ruleengine.program import limits
from ruleengine.program.analysis.value_flow import ValueFlow
from ruleengine.program.ir import expressions as ex
from ruleengine.program.ir import instructions as ins
from ruleengine.program.ir.values import BOOL, PLAYER, Type

Decider = tuple[int, int | tuple[int, ...]]
"""A table of lines and one of its rows, or a grid and a chain of its places."""
Found = Iterator[Decider]

_DEEPEST_CALL = 8


def winning_lines(
    played: Machine, position: Position, tables: frozenset[int], hindsight: Hindsight
) -> list[Decider]:
    """`tables` are those of lines. A loser's line counts only if the winners have none."""
    assert position.outcome is not None
    steps = (step for routine in played.program.routines for step in routine.code)
    if not position.outcome.winners or not (tables or any(s.find(ex.Search) for s in steps)):
        return []
    calls = [(pc - 1, frame) for pc, frame, _ in position.stack] + [(position.pc, position.frame)]
    running = [
        (routine := played.routine_at[pc], pc - played.entries[routine], frame)
        for pc, frame in reversed(calls)
    ]
    for seats in (position.outcome.winners, tuple(played.layout.seats)):
        search = _Search(played, tables, hindsight, seats)
        for routine, at, frame in running:
            if found := list(search.leading_to(routine, at, frame[:])):
                return list(dict.fromkeys(found))
        if found := list(search.noted_earlier()):
            return list(dict.fromkeys(found))
    return []


class _Search:
    def __init__(
        self, played: Machine, tables: frozenset[int], hindsight: Hindsight, seats: tuple[int, ...]
    ) -> None:
        self._program = played.program.unoptimised or played.program
        self._machine = Machine(self._program, self._watch)
        self._flow = ValueFlow(self._program)
        self._tables, self._hindsight, self._seats = tables, hindsight, seats
        self._runs: list[tuple[Frame, list[tuple[int, Frame]]]] = []
        """For each call being followed: its frame, and each step taken with the frame as it was."""
        self._read: dict[int, None] = {}
        """The variables that the tests have read."""
        self._is_frame_lost = False

    def _watch(self, pc: int, step: Closure) -> Closure:
        def watched(position: Position, frame: Frame) -> Any:
            if self._runs and self._runs[-1][0] is frame:
                self._runs[-1][1].append((pc, frame[:]))
            return step(position, frame)

        return watched

    def _value(self, expression: ex.Expr, frame: Frame) -> Any:
        return self._hindsight.value(self._machine, expression, frame)

    def _is_line(self, type_: Type) -> bool:
        return type_.base == "row" and type_.table in self._tables

    def leading_to(self, routine: int, at: int, frame: Frame) -> Found:
        """The lines in all that decided that this step runs, and in the values that it uses."""
        graph, pending, seen = self._flow.graph(routine), [at], {at}
        if not self._is_frame_lost:
            yield from self._line_in_hand(routine, at, frame)
        for step_at in pending:
            step = graph.code[step_at]
            used = [step.winners] if isinstance(step, ins.End) else ex.operands(step)
            earlier = list(graph.controllers(step_at))
            for expression in used:
                yield from self._within(expression, frame, 0)
                self._note_variables(expression)
                slots = (part.slot for part in ex.walk(expression) if isinstance(part, ex.Local))
                earlier += (writer for slot in slots for writer in graph.writers(slot))
            for other in earlier:
                if other not in seen and 0 <= other < len(graph.code):
                    seen.add(other)
                    if isinstance(graph.code[other], ins.SetLocal | ins.JumpUnless | ins.Invoke):
                        pending.append(other)

    def _note_variables(self, expression: ex.Expr) -> None:
        parts = ex.walk(expression)
        called = self._flow.calls.closure(p.routine for p in parts if isinstance(p, ex.Call))
        parts += (p for n in called for s in self._program.routines[n].code for p in s.expressions)
        self._read |= {part.variable: None for part in parts if isinstance(part, ex.Load)}

    def noted_earlier(self) -> Found:
        """The lines behind a variable, as in `winner = p if ...`, that the ending then read.

        That step's frame is gone. Its players are guessed, and its lines may lie anywhere.
        """
        self._is_frame_lost = True
        for variable in list(self._read):
            for routine, at, _ in self._flow.stores(variable):
                types = self._program.routines[routine].locals
                for seat in self._seats:
                    frame: Frame = [
                        seat if type_.sure == PLAYER else _lost(type_) for type_ in types
                    ]
                    yield from self.leading_to(routine, at, [*frame, 0])

    def _line_in_hand(self, routine: int, at: int, frame: Frame) -> Found:
        """The line that a `for` step has reached, if the step is inside one."""
        code, types = self._program.routines[routine].code, self._program.routines[routine].locals
        for step in code[:at]:
            if isinstance(step, ins.Next) and at < step.target and self._is_line(types[step.slot]):
                line: Any = frame[step.slot]
                yield types[step.slot].table, line

    def _within(self, node: ex.Expr, frame: Frame, depth: int) -> Found:
        if not self._has_lines(node):
            return
        match node:
            case ex.Search() if self._is_chain(node):
                yield from self._chain(node, frame)
            case ex.Search():
                return
            case ex.Fold() if self._is_line(node.source.type) and node.op != "flat":
                yield from self._passing(node, frame)
            case ex.Fold():
                yield from self._within(node.source, frame, depth)
                for item in self._value(node.source, frame) or ():
                    if node.source.type.base == "player" and item not in self._seats:
                        continue
                    frame[node.slot] = item
                    if node.condition is None or self._value(node.condition, frame):
                        for part in filter(None, (node.condition, node.body)):
                            yield from self._within(part, frame, depth)
            case ex.Let():
                yield from self._within(node.value, frame, depth)
                if (value := self._value(node.value, frame)) is not None:
                    frame[node.slot] = value
                    yield from self._within(node.body, frame, depth)
            case ex.Logic(op="and") if not self._is_frame_lost and not self._value(node, frame):
                return
            case ex.Call() if self._program.routines[node.routine].is_trial:
                return  # A line that was only tried is not on the board.
            case ex.Call() if depth < _DEEPEST_CALL:
                yield from self._inside_call(node, frame, depth)
            case _:
                for operand in ex.operands(node):
                    yield from self._within(operand, frame, depth)

    def _has_lines(self, node: ex.Expr) -> bool:
        parts = ex.walk(node)
        called = self._flow.calls.closure(p.routine for p in parts if isinstance(p, ex.Call))
        types = [part.type for part in parts]
        types += (type_ for number in called for type_ in self._program.routines[number].locals)
        parts += (p for n in called for s in self._program.routines[n].code for p in s.expressions)
        return any(map(self._is_line, types)) or any(map(self._is_chain, parts))

    def _is_chain(self, node: ex.Expr) -> bool:
        if not isinstance(node, ex.Search) or node.op != "joined" or node.starts.type.table < 0:
            return False
        board = self._program.tables[node.starts.type.table].board
        return board is not None and board.part == "places" and bool(board.coordinates)

    def _chain(self, search: ex.Search, frame: Frame) -> Found:
        """A path does not test its start, so those that fail are left out first."""
        places = search.starts.type.sure
        start = ex.Local(search.slot, places.item)
        starts = ex.Fold("list", search.starts, search.slot, search.condition, start, search.place)
        if chain := self._value(replace(search, op="path", starts=starts, type=places), frame):
            yield places.table, chain

    def _passing(self, fold: ex.Fold, frame: Frame) -> Found:
        """The lines that count in a fold over lines."""
        table, line = fold.source.type.table, ex.Local(fold.slot, fold.source.type.item)
        test = fold.condition
        if fold.op in ("max", "most"):
            if (best := self._value(replace(fold, op="max"), frame)) is None:
                return
            counts: ex.Expr | None = ex.Compare("==", fold.body, ex.Const(best))
        elif fold.op == "sum":
            counts = ex.Compare("!=", fold.body, ex.Const(0))
        else:
            counts = fold.body if fold.body.type == BOOL else None
        if counts is not None:
            test = counts if test is None else ex.Logic("and", test, counts)
        if test is None or fold.op in ("all", "min", "least"):
            return
        source = fold.source
        if self._is_frame_lost:
            source = ex.Const(tuple(range(len(self._program.tables[table].ids))), source.type)
        passing = ex.Fold("list", source, fold.slot, test, line, fold.place)
        yield from ((table, row) for row in self._value(passing, frame) or ())

    def _inside_call(self, call: ex.Call, frame: Frame, depth: int) -> Found:
        for argument in call.arguments:
            yield from self._within(argument, frame, depth)
        arguments = [self._value(argument, frame) for argument in call.arguments]
        if None in arguments:
            return
        machine, position = self._machine, self._hindsight.position
        inner = [*arguments, *machine.blank_frame(call.routine)[len(arguments) :]]
        entry, result = machine.entries[call.routine], None
        position.work, position.depth = limits.WORK_BETWEEN_ANSWERS, 0
        self._runs.append((inner, []))
        with suppress(Unseen, Fault):
            result = machine.run_pure(position, inner, entry)
        steps = self._runs.pop()[1]
        if result is None or (call.type == BOOL and not result and not self._is_frame_lost):
            return
        for pc, before in steps:
            step = machine.instruction(pc)
            if isinstance(step, ins.Return):
                yield from self._line_in_hand(call.routine, pc - entry, before)
            for operand in ex.operands(step):
                yield from self._within(operand, before, depth + 1)


def _lost(type_: Type) -> Any:
    return () if type_.is_list else 0
