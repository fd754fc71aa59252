"""Questions: working out the answers on offer, and taking one."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import cached_property, partial
from typing import Any

from ruleengine.engine import faults
from ruleengine.engine.codegen.context import Context
from ruleengine.engine.codegen.expressions import function_of
from ruleengine.engine.codegen.questions import offer_function
from ruleengine.engine.codegen.writer import Closure
from ruleengine.engine.operations import together
from ruleengine.engine.operations.copies import first_copies
from ruleengine.engine.runtime.wide_offers import WideOffer
from ruleengine.engine.state.position import WAIT, Answer, Frame, Position
from ruleengine.program.analysis.prompts import subjects_of
from ruleengine.program.ir import instructions as ins
from ruleengine.program.ir.expressions import Local, MakeList
from ruleengine.program.limits import WORK_PER_TURN


class Question:
    """One `Ask` of the program, at `pc`, in the routine that starts at `base`."""

    def __init__(self, context: Context, step: ins.Ask, base: int, pc: int) -> None:
        self.step, self.pc, self._context = step, pc, context
        self.targets = [base + branch.target for branch in step.branches]
        self.slots = [[field.slot for field in branch.fields] for branch in step.branches]
        self._keys: dict[tuple[int, int], Callable[..., Any]] = {}
        self._indexed_slots = [list(enumerate(slots, 1)) for slots in self.slots]

    @cached_property
    def player(self) -> Closure:
        return function_of(self._context, self.step.player)

    @cached_property
    def prompt(self) -> list[Closure]:
        parts = self.step.prompt.arguments if self.step.prompt else ()
        return [function_of(self._context, part) for part in parts]

    @cached_property
    def subjects(self) -> list[Closure]:
        return [function_of(self._context, value) for _, value in subjects_of(self.step)]

    @cached_property
    def offer(self) -> Callable[..., list[Answer]]:
        """Takes the position, the frame, the seat and whether to merge copies of a piece."""
        context, step = self._context, self.step
        plain = offer_function(context, self)
        if not step.is_wide:
            return plain
        outline = offer_function(context, Question(context, step.outline, 0, self.pc))
        return WideOffer(context, step, outline, plain)

    def pose(self, s: Position, f: Frame, seat: int, answers: list[Answer]) -> int:
        """Waits for the seat's answer, or takes its only one. Gives the next program counter."""
        step = self.step
        if not answers:
            raise faults.no_answer(step.place, seat)
        if step.look and s.knowledge is not None:
            is_again = isinstance(step.picked, Local) and bool(f[step.picked.slot])
            together.look_through(s, tuple(dict.fromkeys(self.pieces(s, f))), seat, is_again)
        if len(answers) == 1 and not step.asks_if_forced(s.seat is not None):
            s.work -= WORK_PER_TURN
            if s.work < 0:
                raise faults.OutOfWork(step.place)
            if on_forced := self._context.on_forced:
                on_forced(s, step, seat, answers[0])
            return self.take(f, answers[0])
        s.pc, s.asked, s.answers = self.pc, seat, answers
        return WAIT

    def take(self, f: Frame, answer: Answer) -> int:
        """Puts the answer's values in the frame, and gives its branch's program counter."""
        for index, slot in self._indexed_slots[answer[0]]:
            f[slot] = answer[index]
        return self.targets[answer[0]]

    def distinct(
        self, s: Position, f: Frame, earlier: Answer, values: Sequence[int], seat: int, merged: bool
    ) -> Sequence[int]:
        """The values to offer for the field that follows `earlier`, the start of an answer.

        Checks the field's bounds and drops repeats. If `merged`, it keeps only the first of
        copies that are one answer.
        """
        field = self.step.branches[earlier[0]].fields[len(earlier) - 1]
        if field.bounds is not None:
            low, high = field.bounds
            if stray := [value for value in values if not low <= value <= high]:
                raise faults.outside_range(self.step.place, field.name, stray[0], field.bounds)
        if field.type.base != "piece" or not merged:
            return list(dict.fromkeys(values))
        if len({s.faces[piece] for piece in values}) == len(values) and not self.step.look:
            return values
        if self.step.look:
            values = sorted(values, key=s.faces.__getitem__)
        return list(dict.fromkeys(self._first_copies(s, f, earlier, values, seat).values()))

    def _first_copies(
        self, s: Position, f: Frame, earlier: Answer, pieces: Sequence[int], seat: int
    ) -> dict[int, int]:
        number, *values = earlier
        fields = self.step.branches[number].fields[: len(earlier)]
        if not fields[-1].copy_keys:
            return first_copies(s, pieces, seat, self.step.look, None)
        if (number, len(fields)) not in self._keys:
            keys, slots = MakeList(fields[-1].copy_keys), (field.slot for field in fields)
            self._keys[number, len(fields)] = function_of(self._context, keys, slots)
        keys_of = partial(self._keys[number, len(fields)], s, f, *values)
        return first_copies(s, pieces, seat, self.step.look, keys_of)

    def copies(self, s: Position, f: Frame) -> dict[Answer, list[int]]:
        """Which pieces are one answer: the copies that each piece on offer stands for.

        A key is the start of an answer, up to and including a piece. Its list holds that piece
        and every copy that was merged with it.
        """
        seat = self.player(s, f)
        offered: dict[Answer, dict[int, None]] = {}
        for answer in self.offer(s, f, seat, merged=False):
            for index, field in enumerate(self.step.branches[answer[0]].fields, 1):
                if field.type.base == "piece":
                    offered.setdefault(answer[:index], {})[answer[index]] = None
        found: dict[Answer, list[int]] = {}
        for earlier, pieces in offered.items():
            for piece, first in self._first_copies(s, f, earlier, list(pieces), seat).items():
                found.setdefault((*earlier, first), []).append(piece)
        return found

    def pieces(self, s: Position, f: Frame) -> list[int]:
        """Every piece on offer, copies included, in order of zone and face."""
        found = [
            value
            for number, *values in self.offer(s, f, self.player(s, f), merged=False)
            for field, value in zip(self.step.branches[number].fields, values, strict=True)
            if field.type.base == "piece"
        ]
        return sorted(found, key=lambda piece: (s.where[piece], s.faces[piece]))
