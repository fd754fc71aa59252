"""What generated code needs from the machine that runs it."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from typing import Any, Protocol, TypeAlias

from ruleengine.engine.codegen.writer import Closure
from ruleengine.engine.state.layout import Layout
from ruleengine.engine.state.position import Answer, Frame, Position
from ruleengine.program.analysis.open_loops import OpenLoops
from ruleengine.program.ir import instructions as ins
from ruleengine.program.ir.model import Program

Watcher: TypeAlias = Callable[[int, Closure], Closure]
"""Wraps the closure of the instruction at a program counter, to see it run."""

ForcedListener: TypeAlias = Callable[[Position, ins.Ask, int, Answer], None]
"""Is told of each question that is skipped, with the seat and its one answer."""


class QuestionContext(Protocol):
    """The parts of asking that are too rare or too long to write out. See `Question`."""

    step: ins.Ask
    pc: int
    targets: list[int]

    @property
    def offer(self) -> Callable[..., list[Answer]]: ...

    def distinct(
        self, s: Position, f: Frame, earlier: Answer, values: Sequence[int], seat: int, merged: bool
    ) -> Sequence[int]: ...

    def pose(self, s: Position, f: Frame, seat: int, answers: list[Answer]) -> int: ...


class Context(Protocol):
    """`Machine` is the one implementation, and describes each member."""

    program: Program
    layout: Layout
    loops: OpenLoops
    watcher: Watcher | None
    on_forced: ForcedListener | None
    entries: list[int]
    routine_at: list[int]
    forks: dict[int, tuple[int, int]]

    def instruction(self, pc: int) -> ins.Instruction: ...

    def blank_frame(self, routine: int) -> Frame: ...

    def question(self, pc: int) -> QuestionContext: ...

    def function_cell(self, routine: int) -> list[Callable[..., Any]]: ...

    def run_pure(self, position: Position, frame: Frame, pc: int) -> Any: ...

    def start_together(self, position: Position, seats: Iterable[int]) -> None: ...
