"""Runs a program from one question to the next.

Each stretch of instructions becomes a Python function when it is first reached. So a game with
thousands of cards starts at once, and none is translated until it is played.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable
from contextlib import suppress
from functools import cached_property
from itertools import accumulate
from typing import Any

from ruleengine.engine.codegen.blocks import BlockWriter, block
from ruleengine.engine.codegen.context import ForcedListener, Watcher
from ruleengine.engine.codegen.expressions import function_of
from ruleengine.engine.codegen.functions import routine_function
from ruleengine.engine.codegen.inferences import inferring
from ruleengine.engine.codegen.trying import TriedBlockWriter
from ruleengine.engine.codegen.writer import Closure
from ruleengine.engine.faults import (
    Endless,
    Fault,
    OutOfWork,
    endless_game,
    too_deep,
    too_many_sets,
)
from ruleengine.engine.operations.trying import without_trace
from ruleengine.engine.runtime.questions import Question
from ruleengine.engine.state.chance import Oracle
from ruleengine.engine.state.knowledge import Knowledge
from ruleengine.engine.state.layout import Layout
from ruleengine.engine.state.position import WAIT, Frame, Position
from ruleengine.program import limits
from ruleengine.program.analysis.open_loops import OpenLoops, closes_open_loop
from ruleengine.program.analysis.secret_locals import SecretLocals
from ruleengine.program.analysis.secret_stores import secret_slots
from ruleengine.program.ir import expressions as ex
from ruleengine.program.ir import instructions as ins
from ruleengine.program.ir.model import Program

__all__ = ["Machine", "Watcher"]

_LONGEST_BLOCK = 16


class Machine:
    """Runs one program, exactly as given, on any number of positions.

    A program counter numbers the instructions of all routines, one routine after another. With a
    `watcher`, instructions run one at a time, and no result is cached.
    """

    def __init__(
        self, program: Program, watcher: Watcher | None = None, has_onlooker: bool = False
    ) -> None:
        self.program, self.watcher = program, watcher
        self.layout = Layout(program, has_onlooker)
        self.loops = OpenLoops(program)
        self.entries = list(accumulate((len(r.code) for r in program.routines), initial=0))
        """The program counter at which each routine starts."""
        self.routine_at = [n for n, routine in enumerate(program.routines) for _ in routine.code]
        self._trials = {self.entries[n] for n, r in enumerate(program.routines) if r.is_trial}
        self.questions: dict[int, Question] = {}
        """By program counter, those that have been reached."""
        self.on_forced: ForcedListener | None = None
        self.forks: dict[int, tuple[int, int]] = {}
        """For each join, where its copies start and the slot of their seat."""
        self._inferring: dict[tuple[int, int], Closure] = {}
        self._shows: dict[int, list[Closure]] = {}
        self._kept: dict[int, tuple[ex.Expr, Closure]] = {}
        self._cells: dict[int, list[Callable[..., Any]]] = {}
        longest = 1 if watcher else _LONGEST_BLOCK
        self._steps = _Blocks(self, False, longest)
        self._pure_steps = _Blocks(self, True, longest)
        self._single_steps = _Blocks(self, False, 1)

    def closure(self, expression: ex.Expr) -> Closure:
        """The expression as a function of a position and a frame."""
        return function_of(self, expression)

    def kept_closure(self, expression: ex.Expr) -> Closure:
        """As `closure`, but written only once for that very object."""
        if id(expression) not in self._kept:
            self._kept[id(expression)] = expression, self.closure(expression)
        return self._kept[id(expression)][1]

    def instruction(self, pc: int) -> ins.Instruction:
        routine = self.routine_at[pc]
        return self.program.routines[routine].code[pc - self.entries[routine]]

    def secret_slots(self, pc: int, seat: int) -> list[int]:
        """The secret variables that the seat may go on to set from the `Ask` or `Fork` at `pc`."""
        routine = self.routine_at[pc]
        return secret_slots(self.program, routine, pc - self.entries[routine], seat)

    @cached_property
    def secret_locals(self) -> SecretLocals:
        return SecretLocals(self.program)

    def blank_frame(self, routine: int) -> Frame:
        return [0] * (len(self.program.routines[routine].locals) + 1)

    def function_cell(self, routine: int) -> list[Callable[..., Any]]:
        """A list whose one item is the pure routine as a function, written on its first call."""
        if routine not in self._cells:

            def translate_and_call(*arguments: Any) -> Any:
                cell[0] = routine_function(self, routine)
                return cell[0](*arguments)

            cell = self._cells[routine] = [translate_and_call]
        return self._cells[routine]

    def question(self, pc: int) -> Question:
        if pc not in self.questions:
            step = self.instruction(pc)
            assert isinstance(step, ins.Ask)
            self.questions[pc] = Question(self, step, self.entries[self.routine_at[pc]], pc)
        return self.questions[pc]

    def run_pure(self, position: Position, frame: Frame, pc: int) -> Any:
        """Runs a pure routine from `pc` in `frame`, and gives its result."""
        if pc in self._trials:
            return self._run_trial(position, frame, pc)
        made, make = self._pure_steps.made, self._pure_steps.at
        try:
            while pc != WAIT:
                pc = (made[pc] or make(pc))(position, frame)
        except RecursionError:
            raise too_deep(self.instruction(pc).place) from None
        except OutOfWork:
            if (routine := self.program.routines[self.routine_at[pc]]).kind == "set_search":
                raise too_many_sets(routine.place) from None
            raise
        return frame[-1]

    @cached_property
    def _tried_steps(self) -> _Blocks:
        return _Blocks(self, False, self._steps.longest, TriedBlockWriter)

    def _run_trial(self, position: Position, frame: Frame, entry: int) -> Any:
        """Runs the routine of a `try` in a copy of `frame`, gives its result, and undoes it.

        As with a pure routine, a watcher knows its steps by a frame that is not the position's.
        """
        made, make = self._tried_steps.made, self._tried_steps.at

        def run() -> Any:
            pc, running, real = entry, frame[:], position.frame
            while pc != WAIT:
                pc = (made[pc] or make(pc))(position, running)
                if position.frame is not real:
                    running, position.frame = position.frame, real
            return running[-1]

        try:
            return without_trace(position, run)
        except RecursionError:
            raise too_deep(self.instruction(entry).place) from None

    def shows(self, table: int) -> list[Closure]:
        """The values in the text by which a kind of piece is shown."""
        if table not in self._shows:
            show = self.program.tables[table].show
            self._shows[table] = [self.closure(a) for a in show.arguments] if show else []
        return self._shows[table]

    def read(self, position: Position, routine: int, *arguments: int) -> Any:
        """The value of a pure routine. It may settle a shuffle, which changes no game."""
        position.work, position.depth = limits.WORK_BETWEEN_ANSWERS, 0
        frame = [*arguments, *self.blank_frame(routine)[len(arguments) :]]
        return self.run_pure(position, frame, self.entries[routine])

    def new_position(self, seed: int, tracked: bool, oracle: Oracle | None = None) -> Position:
        """The table before the first step of `play`."""
        position = Position(self.layout, seed, oracle)
        self.enter(position, self.program.setup)
        if tracked:
            position.knowledge = Knowledge(len(self.layout.observers), len(self.program.faces))
        return position

    def enter(self, position: Position, routine: int) -> None:
        """Runs a routine from its start, with an empty stack."""
        position.frame, position.stack = self.blank_frame(routine), []
        position.work, position.overtime = limits.WORK_BETWEEN_ANSWERS, None
        self.run(position, self.entries[routine])

    def answer(self, position: Position, seat: int, index: int) -> None:
        """Takes one of the seat's answers, and runs on to the next question or the end."""
        thread = position.forks[seat] if position.forks else position
        question, answers = self.questions[thread.pc], thread.answers
        assert answers is not None
        position.answered += 1
        if position.answered > limits.ANSWERS_PER_GAME:
            raise endless_game(question.step.place, limits.ANSWERS_PER_GAME)
        thread.answers = thread.overtime = position.overtime = None
        thread.work = position.work = limits.WORK_BETWEEN_ANSWERS
        try:
            following = question.take(thread.frame, answers[index])
            if thread.knowledge is not None:
                self._infer(thread, question, answers[index][0])
            self.run(thread, following)
        except Fault:
            position.pc, position.stack = thread.pc, thread.stack
            raise
        if thread is not position and thread.answers is None and not position.waiting():
            self.run(position, position.pc)

    def _infer(self, position: Position, question: Question, branch: int) -> None:
        if inferences := question.step.branches[branch].inferences:
            if (question.pc, branch) not in self._inferring:
                self._inferring[question.pc, branch] = inferring(self, inferences)
            self._inferring[question.pc, branch](position, position.frame)

    def start_together(self, position: Position, seats: Iterable[int]) -> None:
        """Runs a copy for each seat up to its first question. The position is at the join."""
        kept, position.forks = position.forks or {}, None
        entry, slot = self.forks[position.pc]
        forks = {}
        for seat in seats:
            fork = forks[seat] = position.clone()
            fork.seat, fork.stored, fork.frame[slot] = seat, {}, seat
            if position.knowledge is not None:
                fork.stored = dict.fromkeys(self.secret_slots(entry - 1, seat), False)
            self.run(fork, entry)
        position.forks = dict(sorted({**kept, **forks}.items()))

    def run(self, position: Position, pc: int) -> None:
        """Runs from `pc` to the next question or the end. A fault leaves `position.pc` there."""
        made = self._steps.made
        try:
            while pc != WAIT:
                pc = (made[pc] or self._steps.at(pc))(position, position.frame)
        except Endless as fault:
            position.pc = pc
            raise self._endless_loop(position.clone(), pc) or fault from None
        except Fault:
            position.pc = pc
            raise
        except RecursionError:
            position.pc = pc
            raise too_deep(self.instruction(pc).place) from None

    def _endless_loop(self, position: Position, pc: int) -> Fault | None:
        """Runs on a little, to blame the outermost loop that turns, not one inside it."""
        position.work, position.depth = limits.OVERTIME + limits.USUAL_WORK // 10, 0
        position.overtime = limits.OVERTIME_LAPS, 0
        turned: set[tuple[int, int, int]] = set()
        with suppress(Fault):
            while pc != WAIT:
                depth = len(position.stack)
                following = self._single_steps.at(pc)(position, position.frame)
                routine = self.routine_at[pc]
                code, at = self.program.routines[routine].code, pc - self.entries[routine]
                if closes_open_loop(code, at):
                    turned.add((depth, following, -pc))
                pc = following
        return Endless(self.instruction(-min(turned)[2]).place) if turned else None

    def phases(self, position: Position) -> list[str]:
        """The phases that are running, outermost first."""
        counters = [pc - 1 for pc, _, _ in position.stack] + [position.pc]
        routines = (self.program.routines[self.routine_at[pc]] for pc in counters)
        return [routine.name for routine in routines if routine.is_phase]


class _Blocks:
    """For each program counter reached so far, the function that runs on from it."""

    def __init__(
        self,
        machine: Machine,
        is_pure: bool,
        longest: int,
        writing: type[BlockWriter] = BlockWriter,
    ) -> None:
        self.writing = writing
        self.machine, self.is_pure, self.longest = machine, is_pure, longest
        self.made: list[Closure | None] = [None] * (machine.entries[-1] + 1)

    def at(self, pc: int) -> Closure:
        if (found := self.made[pc]) is None:
            made, watcher = (
                block(self.machine, pc, self.is_pure, self.longest, self.writing),
                self.machine.watcher,
            )
            found = self.made[pc] = watcher(pc, made) if watcher else made
        return found
