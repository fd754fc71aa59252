"""One routine under construction: its locals, labels and instructions, with their origins."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass

from ruleengine.diagnostics import Place
from ruleengine.i18n import problem
from ruleengine.language.symbols.entries import Typed, literal
from ruleengine.program.ir import expressions as ex
from ruleengine.program.ir import instructions as ins
from ruleengine.program.ir.origins import (
    LocalRef,
    Origin,
    Role,
    RoutineKind,
    RowRef,
    StepRef,
    TriggerRef,
)
from ruleengine.program.ir.values import NUMBER, Type


@dataclass(frozen=True)
class Loop:
    again: int
    done: int


Code = list[ins.Instruction | int]
"""Instructions, and the labels between them. Targets are labels until `finish`."""


class RoutineBuilder:
    def __init__(
        self, name: str, place: Place, kind: RoutineKind, variants: dict[str, str]
    ) -> None:
        self.name = name
        self.place = place
        self.kind = kind
        self.code: Code = []
        self.locals: list[Type] = []
        self.local_refs: list[LocalRef] = []
        self.parameters: list[Typed] = []
        self.returns: Type | None = None
        self.step: StepRef | None = None
        self.row: RowRef | None = None
        self.trigger: TriggerRef | None = None
        self.is_in_header = False
        """What is being lowered is the test or the list of a step, not the step's own work."""
        self._variants = variants
        self._labels = 0

    def origin(self, place: Place, role: Role = "support") -> Origin:
        variant = self._variants.get(place.file)
        return Origin(place, role, self.step, self.row, self.trigger, variant)

    def action(self, place: Place) -> Origin:
        """The origin of an instruction that does the current step's work, if there is a step."""
        return self.origin(place, "support" if self.is_in_header or not self.step else "action")

    @contextmanager
    def in_header(self) -> Iterator[None]:
        outer, self.is_in_header = self.is_in_header, True
        try:
            yield
        finally:
            self.is_in_header = outer

    @contextmanager
    def in_step(self, place: Place, id_: str | None = None, heading: str = "") -> Iterator[None]:
        outer = self.step
        self.step = StepRef(place, id_, outer, heading)
        try:
            yield
        finally:
            self.step = outer

    def local(self, type_: Type) -> ex.Local:
        return ex.Local(self.slot(type_), type_)

    def read(self, slot: int) -> ex.Local:
        return ex.Local(slot, self.locals[slot])

    def emit(self, instruction: ins.Instruction) -> None:
        self.code.append(instruction)

    def label(self) -> int:
        self._labels += 1
        return self._labels

    def mark(self, label: int) -> None:
        self.code.append(label)

    def slot(self, type_: Type, name: str = "") -> int:
        self.locals.append(type_)
        self.local_refs.append(LocalRef(self.step, name))
        return len(self.locals) - 1

    def name_handlers(self, slot: int, name: str) -> None:
        """Marks a local that holds a handler's code, or a list of them."""
        self.local_refs[slot] = LocalRef(self.step, name, holds_handlers=True)

    def store(self, value: Typed, place: Place) -> ex.Local:
        """Works the value out now, into a new local."""
        slot = self.slot(value.type)
        self.emit(ins.SetLocal(self.origin(place), slot, value.expr))
        return self.read(slot)

    def fixed(self, value: Typed, place: Place) -> ex.Expr:
        """Like `store`, but a constant needs no local."""
        return value.expr if isinstance(value.expr, ex.Const) else self.store(value, place)

    def once(self, value: Typed, use: Callable[[Typed], ex.Expr]) -> ex.Expr:
        """An expression that may read the value many times, but works it out only once."""
        if isinstance(value.expr, ex.Const | ex.Local):
            return use(value)
        slot = self.slot(value.type)
        return ex.Let(slot, value.expr, use(Typed(self.read(slot), value.type)))

    @contextmanager
    def aside(self) -> Iterator[Code]:
        """Collects what is emitted inside, for the caller to place or to drop."""
        outer, self.code = self.code, []
        try:
            yield self.code
        finally:
            self.code = outer

    @contextmanager
    def when(self, condition: ex.Expr, place: Place, role: Role = "support") -> Iterator[None]:
        skip = self.label()
        self.emit(ins.JumpUnless(self.origin(place, role), condition, skip))
        try:
            yield
        finally:
            self.mark(skip)

    @contextmanager
    def each(self, source: Typed, slot: int, place: Place) -> Iterator[Loop]:
        """Repeats what is emitted inside for each item that the list has now."""
        loop = Loop(self.label(), self.label())
        items = self.store(source, place)
        cursor = self.store(literal(0, NUMBER), place)
        if (item := self.local_refs[slot]).holds_handlers:
            self.name_handlers(items.slot, f"each {item.name}")
            self.local_refs[cursor.slot] = LocalRef(self.step, f"next {item.name}")
        self.mark(loop.again)
        self.emit(ins.Next(self.origin(place), items.slot, cursor.slot, slot, loop.done))
        try:
            yield loop
        finally:
            self.emit(ins.Jump(self.origin(place), loop.again))
            self.mark(loop.done)

    def reaches_end(self) -> bool:
        return len(self.code) in self._reachable()

    def finish(self, is_phase: bool = False) -> ins.Routine:
        """Ends the routine, drops what nothing reaches and turns labels into positions."""
        if self.returns is None:
            self.emit(ins.Return(self.origin(self.place)))
        else:
            message = problem(
                "missing-return", "`{name}` reached its end without a `return`", name=self.name
            )
            self.emit(ins.Assert(self.origin(self.place), ex.FALSE, message))
        reachable = self._reachable()
        # A label is missing only after a reported fault, when the routine will never run.
        position: defaultdict[int, int] = defaultdict(int)
        kept: list[ins.Instruction] = []
        for index, entry in enumerate(self.code):
            if isinstance(entry, int):
                position[entry] = len(kept)
            elif index in reachable:
                kept.append(entry)
        at = position.__getitem__
        code = tuple([ins.retargeted(s, at) if type(s) in ins.BRANCHING else s for s in kept])
        count = len(self.parameters)
        return ins.Routine(
            self.origin(self.place),
            self.name,
            count,
            tuple(self.locals),
            code,
            self.returns,
            self.kind,
            is_phase,
            local_refs=tuple(self.local_refs),
        )

    def _reachable(self) -> set[int]:
        """The indexes in `code` that can be reached, and its length if its end can be."""
        code, end = self.code, len(self.code)
        where = {entry: index for index, entry in enumerate(code) if type(entry) is int}
        seen: set[int] = set()
        pending = [0]
        while pending:
            index = pending.pop()
            while index not in seen:
                seen.add(index)
                if index == end:
                    break
                if not isinstance(entry := code[index], int):
                    if type(entry) in ins.BRANCHING:
                        pending += [where[label] for label in ins.targets(entry) if label in where]
                    if not ins.falls_through(entry):
                        break
                index += 1
        return seen
