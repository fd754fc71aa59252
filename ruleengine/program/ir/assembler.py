"""Writes a routine's code with labels, for passes that add instructions."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager

from msgspec.structs import replace

from ruleengine.program.ir import expressions as ex
from ruleengine.program.ir import instructions as ins
from ruleengine.program.ir.origins import Origin
from ruleengine.program.ir.values import NUMBER, Type


class Assembler:
    """New code for a routine. Every jump that is emitted names a label, not a position.

    Each position in the old code is a label too, so old instructions are emitted as they are.
    """

    def __init__(self, routine: ins.Routine) -> None:
        self.routine = routine
        self.origin = Origin(routine.place)
        self.locals = list(routine.locals)
        self._code: list[ins.Instruction] = []
        self._labels = len(routine.code)
        self._positions: dict[int, int] = {}

    def local(self, type_: Type) -> ex.Local:
        self.locals.append(type_)
        return ex.Local(len(self.locals) - 1, type_)

    def label(self) -> int:
        self._labels += 1
        return self._labels - 1

    def place(self, label: int) -> None:
        """Makes the label stand for the next instruction."""
        self._positions[label] = len(self._code)

    def emit(self, step: ins.Instruction) -> None:
        self._code.append(step)

    def jump(self, label: int) -> None:
        self.emit(ins.Jump(self.origin, label))

    def assign(self, local: ex.Local, value: ex.Expr) -> None:
        self.emit(ins.SetLocal(self.origin, local.slot, value))

    def keep(self, value: ex.Expr, type_: Type | None = None) -> ex.Local:
        """Works the value out once, into a new local."""
        local = self.local(type_ or value.type)
        self.assign(local, value)
        return local

    def store(self, variable: ex.Load, value: ex.Expr) -> None:
        self.emit(ins.Store(self.origin, variable.variable, variable.address, value))

    @contextmanager
    def when(self, condition: ex.Expr) -> Iterator[None]:
        skip = self.label()
        self.emit(ins.JumpUnless(self.origin, condition, skip))
        yield
        self.place(skip)

    @contextmanager
    def each(self, source: ex.Expr, type_: Type) -> Iterator[ex.Local]:
        items, cursor = self.keep(source, type_.listed), self.keep(ex.Const(0, NUMBER))
        item, again, done = self.local(type_), self.label(), self.label()
        self.place(again)
        self.emit(ins.Next(self.origin, items.slot, cursor.slot, item.slot, done))
        yield item
        self.jump(again)
        self.place(done)

    def finish(self) -> ins.Routine:
        code = tuple(ins.retargeted(step, self._positions.__getitem__) for step in self._code)
        return replace(self.routine, code=code, locals=tuple(self.locals))
