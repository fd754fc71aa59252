"""Questions: working out the answers on offer, and taking one."""

from __future__ import annotations

from collections.abc import Callable, Hashable

from ruleengine.engine import together
from ruleengine.engine.faults import Fault, OutOfWork
from ruleengine.engine.folds import Closure
from ruleengine.engine.position import WAIT, Answer, Frame, Position
from ruleengine.program import instructions as ins
from ruleengine.program.expressions import Expr
from ruleengine.program.limits import ANSWERS_PER_QUESTION, WORK_PER_TURN
from ruleengine.program.values import seat_letter


def is_visible(position: Position, piece: int, seat: int) -> bool:
    return bool(position.layout.zone_viewers[position.where[piece]] >> seat & 1)


def identity(position: Position, piece: int, seat: int, look: bool) -> Hashable:
    """Equal for pieces that are one answer: seen to be alike, and in the same zone."""
    layout = position.layout
    if piece in layout.piece_zones or not (look or is_visible(position, piece, seat)):
        return piece
    slots = layout.piece_slots.get(piece, ())
    fields = tuple(position.values[slot] for slot in slots)
    return position.faces[piece], position.where[piece], fields


class Question:
    def __init__(self, step: ins.Ask, value: Callable[[Expr], Closure], base: int, pc: int) -> None:
        self.step, self.pc = step, pc
        self.player = value(step.player)
        self.prompt = [value(argument) for argument in step.prompt.arguments] if step.prompt else []
        self.targets = [base + branch.target for branch in step.branches]
        self.slots = [[field.slot for field in branch.fields] for branch in step.branches]
        self.branches = [
            (
                value(branch.condition) if branch.condition else None,
                [(field, value(field.source)) for field in branch.fields],
                value(branch.where) if branch.where else None,
            )
            for branch in step.branches
        ]

    def ask(self, s: Position, f: Frame) -> int:
        step, seat = self.step, self.player(s, f)
        if s.seat is not None and seat != s.seat:
            message = f"inside `together`, {seat_letter(s.seat)}'s steps ask {seat_letter(seat)}"
            raise Fault(step.place, message, "ask only the player whose steps these are")
        answers = self.offer(s, f, seat)
        if not answers:
            hint = "guard it with `if`, or let them pass with `optional: true`"
            raise Fault(step.place, f"{seat_letter(seat)} has no answer to this question", hint)
        if step.look and s.knowledge is not None:
            together.show(s, tuple(dict.fromkeys(self.pieces(s, f))), 1 << seat)
        if len(answers) == 1 and (s.seat is not None or not step.even_if_forced):
            s.work -= WORK_PER_TURN
            if s.work < 0:
                raise OutOfWork(step.place)
            return self.take(f, answers[0])
        s.pc, s.asked, s.answers, s.actions = self.pc, seat, answers, None
        return WAIT

    def take(self, f: Frame, answer: Answer) -> int:
        for slot, value in zip(self.slots[answer[0]], answer[1:], strict=True):
            f[slot] = value
        return self.targets[answer[0]]

    def offer(self, s: Position, f: Frame, seat: int, merged: bool = True) -> list[Answer]:
        answers: list[Answer] = []
        for number, (condition, fields, where) in enumerate(self.branches):
            if condition is not None and not condition(s, f):
                continue
            partial: list[Answer] = [(number,)]
            for index, (field, source) in enumerate(fields):
                last_test = where if index == len(fields) - 1 else None
                longer: list[Answer] = []
                for start in partial:
                    if index:
                        self.take_partly(f, start)
                    values = source(s, f)
                    s.work -= len(values)
                    if last_test is not None:
                        values = [f[field.slot] for f[field.slot] in values if last_test(s, f)]
                    if field.may_repeat or field.bounds or self.step.look:
                        values = self._tidy(s, field, values, seat, merged)
                    longer += [(*start, value) for value in values]
                    if len(longer) + len(answers) > ANSWERS_PER_QUESTION or s.work < 0:
                        message = f"this question has more than {ANSWERS_PER_QUESTION:,} answers"
                        raise Fault(self.step.place, message, "ask for one thing at a time")
                partial = longer
            if fields or where is None or where(s, f):
                answers += partial
        return answers

    def take_partly(self, f: Frame, start: Answer) -> None:
        for slot, value in zip(self.slots[start[0]], start[1:], strict=False):
            f[slot] = value

    def _tidy(
        self, s: Position, field: ins.Field, values: list[int], seat: int, merged: bool
    ) -> list[int]:
        if field.bounds is not None:
            low, high = field.bounds
            if stray := [value for value in values if not low <= value <= high]:
                message = f"`{field.name}` offers {stray[0]}, outside its `range` of {low}..{high}"
                raise Fault(self.step.place, message)
        if field.type.base != "piece" or not merged:
            return list(dict.fromkeys(values))
        if self.step.look:
            values = sorted(values, key=s.faces.__getitem__)
        first: dict[Hashable, int] = {}
        for piece in values:
            first.setdefault(identity(s, piece, seat, self.step.look), piece)
        return list(first.values())

    def pieces(self, s: Position, f: Frame) -> list[int]:
        """Every piece on offer, copies included, in order of zone and face."""
        found = [
            value
            for number, *values in self.offer(s, f, self.player(s, f), merged=False)
            for field, value in zip(self.step.branches[number].fields, values, strict=True)
            if field.type.base == "piece"
        ]
        return sorted(found, key=lambda piece: (s.where[piece], s.faces[piece]))
