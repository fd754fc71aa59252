"""Replays a game and records what each step depended on. This is dynamic slicing."""

from __future__ import annotations

import heapq
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from itertools import count
from typing import Any

from ruleengine.engine.lowlevel import Closure, Fault, Frame, Machine, Position
from ruleengine.program.ir import expressions as ex
from ruleengine.program.ir import instructions as ins
from ruleengine.program.ir.model import Claim, Program
from ruleengine.program.ir.origins import RowRef
from ruleengine.program.limits import OVERTIME, OVERTIME_LAPS
from ruleengine.verify.counterexamples.plans import Plan, Script

_GLUE = ("event", "move_event", "dispatch", "trigger_test")
"""Kinds of routine that only pass a call on. Their places belong to rules that may not have run."""
_WORK_OF_A_LOOP = 60_000
"""So much of a loop that is known to be endless is enough to see what it depends on."""
_MOST_VISITS = 150_000


@dataclass(eq=False, slots=True)
class Step:
    """One run of one instruction, with all the functions that its expressions called."""

    pc: int
    moment: int
    caller: Step | None
    test: Step | None
    """The latest branch or question before it in the same call."""
    sources: tuple[Step, ...] = ()
    """The steps that last wrote what it read."""
    formulas: dict[int, int] | None = None
    """The instructions that its expressions called, each with how deep it lay."""
    pieces: tuple[int, ...] = ()
    """Those whose columns it read."""

    def chain(self) -> Iterator[Step]:
        """Itself and the calls that led to it, innermost first."""
        step: Step | None = self
        while step is not None:
            yield step
            step = step.caller


@dataclass(slots=True)
class _Call:
    frame: Frame
    """Held so that its `id` is not used again."""
    caller: Step | None
    writers: dict[int, Step] = field(default_factory=dict)
    test: Step | None = None


class _Logged(list[Any]):
    """Stands in for one of a position's lists, and notes which items are read and written."""

    __slots__ = ("read", "written")
    read: set[int]
    written: set[int]

    def __getitem__(self, index: Any) -> Any:
        if type(index) is int:
            self.read.add(index)
        return list.__getitem__(self, index)

    def __setitem__(self, index: Any, value: Any) -> None:
        self.written.add(index)
        list.__setitem__(self, index, value)


_LISTS = ("values", "zones", "where", "faces")


class Dependences:
    """Plays the plan on a watchable program. With a `claim`, it also finds what made that false."""

    def __init__(
        self, program: Program, plan: Plan, claim: Claim | None = None, is_endless: bool = False
    ) -> None:
        self.machine, self._plain = Machine(program, self._watch), Machine(program)
        self.latest: dict[int, Step] = {}
        """By program counter, in the order in which they last ran."""
        self.failed: Step | None = None
        self.failed_in: list[int] = []
        """The instructions, outermost first, of the functions that `failed` was calling."""
        self.falsifier: Step | None = None
        """The last write that turned the claim from true to false."""
        self.held_at_first = False
        """Whether the claim was true at the first question."""
        self._claim, self._held = claim, False
        self._in_copies: list[Step] = []
        self._calls: dict[int, _Call] = {}
        self._forking: _Call | None = None
        self._step: Step | None = None
        self._formulas: list[int] = []
        self._read: list[set[int]] = [set() for _ in _LISTS]
        self._written: list[set[int]] = [set() for _ in _LISTS]
        self._writers: list[dict[int, Step]] = [{} for _ in _LISTS]
        self._is_spinning, self._moments = False, count()
        self.fault: Fault | None = None
        try:
            self._play(plan, is_endless)
        except Fault as fault:
            self.fault = fault

    def _play(self, plan: Plan, is_endless: bool) -> None:
        position = self.machine.new_position(plan.seed, True, Script(plan.chance))
        self._is_spinning = is_endless and not plan.picks
        self._held = self._holds(position)
        self.machine.enter(position, self.machine.program.main)
        self.held_at_first = self._held
        for number, pick in enumerate(plan.picks, 1):
            if position.outcome is None:
                self._is_spinning = is_endless and number == len(plan.picks)
                seat = position.waiting()[0]
                index = pick.among(position.thread(seat).answers or ())
                self.machine.answer(position, seat, index)

    def _watch(self, pc: int, closure: Closure) -> Closure:
        instruction = self.machine.instruction(pc)
        reads = {part.slot for part in instruction.expressions if type(part) is ex.Local}
        if isinstance(instruction, ins.Next):
            reads.add(instruction.items)
        note = self._effect_of(instruction)

        def formula(s: Position, f: Frame) -> int:
            if (step := self._step) is not None:
                step.formulas = step.formulas or {}
                step.formulas.setdefault(pc, len(self._formulas))
            self._formulas.append(pc)
            try:
                return closure(s, f)  # type: ignore[no-any-return]
            except Fault:
                if self.failed is None and not self.failed_in:
                    self.failed_in = self._formulas[:]
                raise
            finally:
                self._formulas.pop()

        def watched(s: Position, f: Frame) -> int:
            if f is not s.frame:
                return formula(s, f)
            if self.failed is not None:  # The engine is running on, to find which loop is endless.
                return closure(s, f)  # type: ignore[no-any-return]
            if self._is_spinning:
                s.work, s.overtime = min(s.work, OVERTIME + _WORK_OF_A_LOOP), (OVERTIME_LAPS, 0)
            call = self._call_of(f)
            step = self._step = Step(pc, next(self._moments), call.caller, call.test)
            self.latest.pop(pc, None)
            self.latest[pc] = step
            self._begin(s)
            returns_to = s.stack[-1] if s.stack else None
            if type(instruction) is ins.Fork:
                self._forking = call
            try:
                following: int = closure(s, f)
            except Fault:
                self.failed = self.failed or step
                raise
            finally:
                self._note_reads(step, (call.writers.get(slot) for slot in reads))
            if s.frame is f:
                note(step, call, s)
            elif returns_to is None or s.frame is not returns_to[1]:
                parameters = range(len(s.frame) if type(instruction) is ins.Join else 0)
                if isinstance(instruction, ins.Invoke):
                    parameters = range(len(instruction.arguments))
                self._calls[id(s.frame)] = _Call(s.frame, step, dict.fromkeys(parameters, step))
            else:
                del self._calls[id(f)]
                if returns_to[2] is not None:
                    self._call_of(s.frame).writers[returns_to[2]] = step
            return following

        return watched

    def _call_of(self, frame: Frame) -> _Call:
        """A frame that no call made is the first of a routine, or a seat's copy in a `together`."""
        if id(frame) not in self._calls:
            model = self._forking or _Call(frame, None)
            self._calls[id(frame)] = _Call(frame, model.caller, dict(model.writers), model.test)
        return self._calls[id(frame)]

    def _begin(self, position: Position) -> None:
        for name, read, written in zip(_LISTS, self._read, self._written, strict=True):
            read.clear()
            written.clear()
            if type(items := getattr(position, name)) is not _Logged:
                logged = _Logged(items)
                logged.read, logged.written = read, written
                setattr(position, name, logged)

    def _note_reads(self, step: Step, of_locals: Iterable[Step | None]) -> None:
        found = list(of_locals)
        for read, writers in zip(self._read, self._writers, strict=True):
            found += map(writers.get, sorted(read))
        step.sources = tuple(dict.fromkeys(filter(None, found)))
        step.pieces = tuple(self._read[-1])

    def _effect_of(self, instruction: ins.Instruction) -> Callable[[Step, _Call, Position], None]:
        slots: list[int] = []
        is_test = isinstance(instruction, ins.JumpUnless | ins.Switch | ins.Next | ins.Ask)
        writes = isinstance(instruction, ins.Move | ins.Shuffle)
        match instruction:
            case ins.SetLocal() | ins.Roll() | ins.Next() | ins.Fork():
                slots = [instruction.slot]
            case ins.Ask():
                slots = [each.slot for branch in instruction.branches for each in branch.fields]
            case ins.Store():
                writes = bool(self.machine.program.variables[instruction.variable].name)
        joins = isinstance(instruction, ins.Join)

        def note(step: Step, call: _Call, position: Position) -> None:
            call.writers.update(dict.fromkeys(slots, step))
            if is_test:
                call.test = step
            if writes:
                for written, writers in zip(self._written, self._writers, strict=True):
                    writers.update(dict.fromkeys(written, step))
            if self._claim is not None and (writes or (joins and position.seat is None)):
                self._test_claim(step, position)

        return note

    def _test_claim(self, step: Step, position: Position) -> None:
        """In a `together`, a seat's write takes effect at the join."""
        holds = self._holds(position)
        if position.seat is not None:
            self._in_copies.insert(len(self._in_copies) if holds else 0, step)
            return
        if self._held and not holds:
            self.falsifier = self._in_copies[0] if self._in_copies else step
        self._in_copies.clear()
        self._held = holds

    def _holds(self, position: Position) -> bool:
        with suppress(Fault):
            return bool(self._claim and self._plain.read(position.clone(), self._claim.routine))
        return False

    def routine(self, pc: int) -> ins.Routine:
        return self.machine.program.routines[self.machine.routine_at[pc]]

    def is_written(self, pc: int) -> bool:
        """Whether the designer wrote the instruction. The others only pass a call on."""
        return self.routine(pc).kind not in _GLUE

    def rows(self, pieces: Iterable[int]) -> set[RowRef]:
        program, found = self.machine.program, set()
        for piece in pieces:
            table = program.tables[self.machine.layout.piece_table[piece]]
            found.add(RowRef(table.name, table.ids[program.faces[piece] % len(table.ids)]))
        return found

    def slice(self, roots: Iterable[tuple[Step, int]]) -> Iterator[tuple[Step, int]]:
        """Every step that the roots depend on, nearest first, with how many lines away it is.

        Each root comes with its own distance. A test is further than a value or a call.
        """
        order = count()
        seen: set[Step] = set()
        queue = [(distance, next(order), step) for step, distance in roots]
        heapq.heapify(queue)
        while queue and len(seen) < _MOST_VISITS:
            distance, _, step = heapq.heappop(queue)
            if step in seen:
                continue
            seen.add(step)
            yield step, distance
            here = self.machine.instruction(step.pc).place
            links = [(step.caller, 1), *((each, 1) for each in step.sources), (step.test, 2)]
            for other, cost in links:
                if other is not None and other not in seen:
                    there = self.machine.instruction(other.pc).place
                    is_free = (there.line, there.file) == (here.line, here.file)
                    is_free |= cost == 1 and not self.is_written(other.pc)
                    heapq.heappush(queue, (distance + cost * (not is_free), next(order), other))
