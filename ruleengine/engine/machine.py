"""Runs a program's closures from one question to the next."""

from __future__ import annotations

from collections.abc import Callable
from itertools import accumulate
from typing import Any, TypeAlias

from ruleengine.engine.asking import Question
from ruleengine.engine.chance import Oracle
from ruleengine.engine.evaluate import Evaluator, too_deep
from ruleengine.engine.execute import Executor
from ruleengine.engine.faults import Fault, OutOfWork
from ruleengine.engine.folds import Closure
from ruleengine.engine.knowledge import Knowledge
from ruleengine.engine.layout import Layout
from ruleengine.engine.position import WAIT, Frame, Position
from ruleengine.program import instructions as ins
from ruleengine.program import limits
from ruleengine.program.model import Program

Watcher: TypeAlias = Callable[[int, Closure], Closure]
"""Wraps the closure of the instruction at a program counter, to see it run."""

_UNMADE = -2


class Machine:
    def __init__(self, program: Program, watcher: Watcher | None = None) -> None:
        self.program, self.watcher = program, watcher
        self.layout = Layout(program)
        self.evaluator = Evaluator(program, self.pure_routine)
        self.entries = list(accumulate((len(r.code) for r in program.routines), initial=0))
        self.routine_at = [n for n, routine in enumerate(program.routines) for _ in routine.code]
        self.questions: dict[int, Question] = {}
        self.forks: dict[int, tuple[int, int]] = {}
        """For each join, where its copies start and the slot of their seat."""
        self._pure: dict[int, Closure] = {}
        self._shows: dict[int, list[Closure]] = {}
        # A routine's closures are made when it is first entered: most cards are never drawn.
        self._code: list[Closure] = [self._on_first_entry] * len(self.routine_at)

    def _on_first_entry(self, s: Position, f: Frame) -> int:
        return _UNMADE

    def _closures(self, routine: int, is_pure: bool) -> list[Closure]:
        base = self.entries[routine]
        executor = Executor(self, base, is_pure)
        made = [executor.closure(s, i) for i, s in enumerate(self.program.routines[routine].code)]
        watcher = self.watcher
        return [watcher(pc, step) for pc, step in enumerate(made, base)] if watcher else made

    def instruction(self, pc: int) -> ins.Instruction:
        routine = self.routine_at[pc]
        return self.program.routines[routine].code[pc - self.entries[routine]]

    def blank_frame(self, routine: int) -> Frame:
        return [0] * (len(self.program.routines[routine].locals) + 1)

    def pure_routine(self, routine: int) -> Closure:
        if routine not in self._pure:
            first, base = self.program.routines[routine].code[0], self.entries[routine]
            if isinstance(first, ins.Return) and first.value and self.watcher is None:
                self._pure[routine] = self.evaluator.closure(first.value)
            else:
                code = self._closures(routine, is_pure=True)

                def run(s: Position, f: Frame) -> Any:
                    pc = base
                    while pc != WAIT:
                        pc = code[pc - base](s, f)
                    return f[-1]

                self._pure[routine] = run
        return self._pure[routine]

    def shows(self, table: int) -> list[Closure]:
        """The values in the text by which a kind of piece is shown."""
        if table not in self._shows:
            show = self.program.tables[table].show
            self._shows[table] = [self.evaluator.closure(a) for a in show.arguments] if show else []
        return self._shows[table]

    def read(self, position: Position, routine: int, *arguments: int) -> Any:
        """The value of a pure routine. It may settle a shuffle, which changes no game."""
        position.work, position.depth = limits.WORK_BETWEEN_ANSWERS, 0
        frame = [*arguments, *self.blank_frame(routine)[len(arguments) :]]
        return self.pure_routine(routine)(position, frame)

    def new_position(self, seed: int, tracked: bool, oracle: Oracle | None = None) -> Position:
        """The table before the first step of `play`."""
        position = Position(self.layout, seed, oracle)
        self.enter(position, self.program.setup)
        if tracked:
            position.knowledge = Knowledge(self.program.players, len(self.program.faces))
        return position

    def enter(self, position: Position, routine: int) -> None:
        position.frame, position.stack = self.blank_frame(routine), []
        position.work = limits.WORK_BETWEEN_ANSWERS
        self.run(position, self.entries[routine])

    def answer(self, position: Position, seat: int, index: int) -> None:
        """Takes one of the seat's answers, and runs on to the next question or the end."""
        thread = position.forks[seat] if position.forks else position
        question, answers = self.questions[thread.pc], thread.answers
        assert answers is not None
        position.answered += 1
        if position.answered > limits.ANSWERS_PER_GAME:
            message = f"the game has not ended after {limits.ANSWERS_PER_GAME:,} answers"
            raise Fault(question.step.place, message, "can the players keep it going for ever?")
        thread.answers = thread.actions = None
        thread.work = position.work = limits.WORK_BETWEEN_ANSWERS
        try:
            self.run(thread, question.take(thread.frame, answers[index]))
        except Fault:
            position.pc, position.stack = thread.pc, thread.stack
            raise
        if position.forks and thread is not position and not position.waiting():
            self.run(position, position.pc)

    def run(self, position: Position, pc: int) -> None:
        code = self._code
        try:
            while True:
                following = code[pc](position, position.frame)
                if following >= 0:
                    pc = following
                elif following == WAIT:
                    return
                else:
                    self._make(pc)
        except OutOfWork as fault:
            position.pc = pc
            raise self._endless_loop(position.clone(), pc) or fault from None
        except Fault:
            position.pc = pc
            raise
        except RecursionError:
            position.pc = pc
            raise too_deep(self.instruction(pc).place) from None

    def _make(self, pc: int) -> None:
        routine = self.routine_at[pc]
        self._code[self.entries[routine] : self.entries[routine + 1]] = self._closures(
            routine, False
        )

    def _endless_loop(self, position: Position, pc: int) -> Fault | None:
        """Runs on a little, to blame the outermost loop that turns, not one inside it."""
        position.work, position.depth = limits.WORK_BETWEEN_ANSWERS // 10, 0
        turned: set[tuple[int, int, int]] = set()
        try:
            while pc != WAIT:
                depth, following = len(position.stack), self._code[pc](position, position.frame)
                if following == _UNMADE:
                    self._make(pc)
                    continue
                if 0 <= following <= pc and isinstance(self.instruction(pc), ins.Jump):
                    turned.add((depth, following, -pc))
                pc = following
        except Fault:
            pass
        return OutOfWork(self.instruction(-min(turned)[2]).place) if turned else None

    def phases(self, position: Position) -> list[str]:
        """The phases that are running, outermost first."""
        counters = [pc - 1 for pc, _, _ in position.stack] + [position.pc]
        routines = (self.program.routines[self.routine_at[pc]] for pc in counters)
        return [routine.name for routine in routines if routine.is_phase]
