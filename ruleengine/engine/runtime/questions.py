"""Questions: working out the answers on offer, and taking one."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import cached_property, partial
from typing import TYPE_CHECKING, Any

from ruleengine.engine.codegen.expressions import Evaluator
from ruleengine.engine.codegen.writer import Closure, Writer
from ruleengine.engine.faults import Fault, OutOfWork, too_many_answers
from ruleengine.engine.operations.copies import first_copies, identity, is_visible
from ruleengine.engine.runtime import simultaneous as together
from ruleengine.engine.state.position import WAIT, Answer, Frame, Position
from ruleengine.program.ir import instructions as ins
from ruleengine.program.ir.expressions import TRUE, Fold, Local, MakeList
from ruleengine.program.ir.values import seat_letter
from ruleengine.program.limits import ANSWERS_PER_QUESTION, WORK_PER_TURN
from ruleengine.program.passes.peepholes import are_unlike_pieces

if TYPE_CHECKING:
    from ruleengine.engine.runtime.machine import Machine


__all__ = ["Question", "identity", "is_visible"]


class Question:
    def __init__(self, machine: Machine, step: ins.Ask, base: int, pc: int) -> None:
        self.step, self.pc, self._machine = step, pc, machine
        self.targets = [base + branch.target for branch in step.branches]
        self.slots = [[field.slot for field in branch.fields] for branch in step.branches]
        self._keys: dict[tuple[int, int], Callable[..., Any]] = {}
        self._places = [list(enumerate(slots, 1)) for slots in self.slots]

    @cached_property
    def player(self) -> Closure:
        return self._machine.closure(self.step.player)

    @cached_property
    def prompt(self) -> list[Closure]:
        parts = self.step.prompt.arguments if self.step.prompt else ()
        return [self._machine.closure(part) for part in parts]

    @cached_property
    def offer(self) -> Callable[..., list[Answer]]:
        """Takes the position, the frame, the seat and whether to merge copies of a piece."""
        out = Writer("seat", "merged=True")
        self._write_answers(out)
        out.line("return answers")
        return out.finish()

    def write(self, out: Writer) -> None:
        """Ends a block by asking. A plain question with a choice needs no call."""
        out.line(f"seat, merged = {Evaluator(self._machine, out).value(self.step.player)}, True")
        wrong_seat = out.object(self._wrong_seat)
        out.line(f"if s.seat is not None and seat != s.seat: raise {wrong_seat}(s.seat, seat)")
        self._write_answers(out)
        self._write_forced(out)
        unusual = "True" if self.step.look else "len(answers) < 2"
        out.line(f"if {unusual}: return {out.object(self._put)}(s, f, seat, answers)")
        out.line(f"s.pc = {self.pc}; s.asked = seat; s.answers = answers; s.actions = None")
        out.line(f"return {WAIT}")

    def _write_forced(self, out: Writer) -> None:
        """A seat that can only pass is common, and needs no call either."""
        last = len(self.step.branches) - 1
        if last < 0 or self.slots[last] or self.step.look or self.step.even_if_forced:
            return
        is_quiet = f"s.work >= {WORK_PER_TURN} and {out.object(self._machine)}.on_forced is None"
        with out.under(f"if len(answers) == 1 and answers[0][0] == {last} and {is_quiet}"):
            out.line(f"s.work -= {WORK_PER_TURN}")
            out.line(f"return {self.targets[last]}")

    def _write_answers(self, out: Writer) -> None:
        out.line("answers = []")
        for number, branch in enumerate(self.step.branches):
            evaluator = Evaluator(self._machine, out)
            with out.under(f"if {evaluator.value(branch.condition or TRUE)}"):
                self._write_offer(evaluator, branch, [str(number)])

    def _write_offer(self, evaluator: Evaluator, branch: ins.Branch, answer: list[str]) -> None:
        """A loop over the next field's values, around the loops of the fields after it."""
        out, remaining = evaluator.out, branch.fields[len(answer) - 1 :]
        if not remaining:
            where = evaluator.value(branch.where) if branch.where and not branch.fields else "1"
            out.line(f"if {where}: answers.append(({', '.join(answer)},))")
            return
        field, source = remaining[0], remaining[0].source
        if len(remaining) == 1 and branch.where is not None:
            source = Fold(
                "list",
                source,
                field.slot,
                branch.where,
                Local(field.slot, field.type),
                branch.place,
            )
        values, value = out.name(), out.name()
        out.line(f"{values} = {evaluator.value(source)}")
        may_repeat = field.may_repeat and not are_unlike_pieces(self._machine.program, field)
        earlier = f"({', '.join(answer)},)"
        if may_repeat or field.bounds or self.step.look:
            tidied = f"{out.object(self._tidy)}(s, f, {earlier}, {values}, seat, merged)"
            out.line(f"if len({values}) > {0 if field.bounds else 1}: {values} = {tidied}")
        evaluator.spend(f"len({values})", self.step.place)
        with out.under(f"for {value} in {values}"):
            evaluator.bound[field.slot] = value
            self._write_offer(evaluator, branch, [*answer, value])
        out.fail_if(f"len(answers) > {ANSWERS_PER_QUESTION}", too_many_answers, self.step.place)

    def _wrong_seat(self, own: int, seat: int) -> Fault:
        message = f"inside `together`, {seat_letter(own)}'s steps ask {seat_letter(seat)}"
        return Fault(self.step.place, message, "ask only the player whose steps these are")

    def _put(self, s: Position, f: Frame, seat: int, answers: list[Answer]) -> int:
        step = self.step
        if not answers:
            hint = "guard it with `if`, or let them pass with `optional: true`"
            raise Fault(step.place, f"{seat_letter(seat)} has no answer to this question", hint)
        if step.look and s.knowledge is not None:
            together.look_through(s, tuple(dict.fromkeys(self.pieces(s, f))), seat)
        if len(answers) == 1 and (s.seat is not None or not step.even_if_forced):
            s.work -= WORK_PER_TURN
            if s.work < 0:
                raise OutOfWork(step.place)
            if on_forced := self._machine.on_forced:
                on_forced(s, step, seat, answers[0])
            return self.take(f, answers[0])
        s.pc, s.asked, s.answers, s.actions = self.pc, seat, answers, None
        return WAIT

    def take(self, f: Frame, answer: Answer) -> int:
        for index, slot in self._places[answer[0]]:
            f[slot] = answer[index]
        return self.targets[answer[0]]

    def _tidy(
        self, s: Position, f: Frame, earlier: Answer, values: Sequence[int], seat: int, merged: bool
    ) -> Sequence[int]:
        field = self.step.branches[earlier[0]].fields[len(earlier) - 1]
        if field.bounds is not None:
            low, high = field.bounds
            if stray := [value for value in values if not low <= value <= high]:
                message = f"`{field.name}` offers {stray[0]}, outside its `range` of {low}..{high}"
                raise Fault(self.step.place, message)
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
            names = {field.slot: f"p{field.slot}" for field in fields}
            out = Writer(*names.values())
            keys = Evaluator(self._machine, out, names).value(MakeList(fields[-1].copy_keys))
            out.line(f"return {keys}")
            self._keys[number, len(fields)] = out.finish()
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
