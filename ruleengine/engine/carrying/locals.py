"""Gives the locals of a running routine their values under the new rules."""

from __future__ import annotations

from collections.abc import Hashable, Iterator
from contextlib import suppress
from functools import cached_property
from typing import NamedTuple

from ruleengine.engine.carrying.names import Gone, Renumbering, sort_of
from ruleengine.engine.carrying.pairing import Outline, Step, pair_by, pair_steps
from ruleengine.engine.carrying.refusal import CannotCarryOn
from ruleengine.engine.runtime.machine import Machine
from ruleengine.engine.state.position import Frame, Position
from ruleengine.i18n import problem
from ruleengine.program.analysis.call_graph import calls_in
from ruleengine.program.analysis.control_flow import ENTRY, ControlFlow
from ruleengine.program.ir import expressions as ex
from ruleengine.program.ir import instructions as ins
from ruleengine.program.ir.model import Program
from ruleengine.program.ir.origins import RUNNING_HANDLERS
from ruleengine.program.ir.values import Value


class _Unset(int):
    """A zero, as in any fresh frame, which a later change of rules must not take for a value."""


UNSET = _Unset(0)
_READS_THE_TABLE = (ex.Load, ex.Where, ex.Contents, ex.Top)


class Running(NamedTuple):
    """A routine that is waiting at one of its instructions."""

    routine: int
    at: int
    frame: Frame


class Code:
    """One routine, with what is known of its steps and its locals."""

    def __init__(self, program: Program, number: int) -> None:
        self.program, self.number, self.routine = program, number, program.routines[number]
        self.flow, self.outline = ControlFlow(self.routine), Outline(program, self.routine)
        self.inputs = range(self.routine.parameters - self.routine.extra_parameters)
        """The parameters, less those that only tell copies of a piece apart."""
        self.extras = range(len(self.inputs), self.routine.parameters)
        slots = range(self.routine.parameters, len(self.routine.locals))
        self.made = [slot for slot in slots if self.flow.writers(slot)]
        """The locals that steps set."""

    def name(self, slot: int) -> str:
        return self.routine.local_ref(slot).name

    def maker(self, slot: int) -> Step | None:
        return self.outline.step(self.routine.local_ref(slot).step)

    def is_set(self, slot: int, at: int) -> bool:
        """Whether every way to the instruction gives the local a value."""
        return ENTRY not in self.flow.back_to(at, set(self.flow.writers(slot)))

    def is_live(self, slot: int, at: int) -> bool:
        """Whether its value can still be read, when the routine goes on from the instruction."""
        return self.flow.is_live(at, slot) or self.flow.is_cursor_live(at, slot)

    def use(self, slot: int) -> Hashable:
        """What tells apart the unnamed locals of one step."""
        writers = [self.routine.code[at] for at in self.flow.writers(slot)]
        callees = (self.program.routines[w.routine] for w in writers if isinstance(w, ins.Invoke))
        how = frozenset((*map(type, writers), *(callee.name for callee in callees)))
        return sort_of(self.program, self.routine.locals[slot]), how


class Rewrite:
    """An old routine and the new one that takes its place."""

    def __init__(self, old: Code, new: Code) -> None:
        self.old, self.new = old, new

    @cached_property
    def steps(self) -> dict[Step | None, Step | None]:
        """For each old step that is still there, the new one. None stands for no step."""
        return dict([(None, None), *pair_steps(self.old.outline, self.new.outline).items()])

    def inputs(self) -> dict[int, int]:
        """For new parameters, the old ones: by name, or else by position if none was added."""
        old, new = self.old, self.new
        named = {old.name(slot): slot for slot in old.inputs if old.name(slot)}
        found = {slot: named[new.name(slot)] for slot in new.inputs if new.name(slot) in named}
        renamed = set(new.inputs) - {*found, *found.values()} if old.inputs == new.inputs else ()
        return found | {slot: slot for slot in renamed}

    def made(self, old_at: int, new_at: int) -> dict[int, int]:
        """For the new locals that steps have set by then, the old ones that hold their values."""
        old, new, steps = self.old, self.new, self.steps
        named = [s for s in old.made if old.name(s)], [~s for s in new.made if new.name(s)]
        unnamed = (
            [s for s in old.made if not old.name(s) and old.is_live(s, old_at)],
            [~s for s in new.made if not new.name(s) and new.is_live(s, new_at)],
        )
        paired = set(steps.values())

        def of(slot: int) -> tuple[Code, int, Step | None]:
            if slot < 0:
                return new, ~slot, new.maker(~slot)
            return old, slot, steps.get(old.maker(slot), old.maker(slot))

        def by_name(either: int) -> Hashable:
            code, slot, step = of(either)
            return code.name(slot), step if step in paired else "a step that was rewritten"

        def renamed(either: int) -> Hashable:
            code, slot, step = of(either)
            own = code.maker(slot)
            is_let = own is not None and own.ref.heading.startswith("let ")
            return step and (step, own.code.partition("=")[2] if own and is_let else "")

        def by_use(either: int) -> Hashable:
            code, slot, step = of(either)
            return step, code.use(slot)

        pairs: dict[int, int] = {}
        for sign, slots in ((by_name, named), (renamed, named), (by_use, unnamed)):
            pair_by(sign, *slots, pairs)
        return {
            ~now: was
            for was, now in pairs.items()
            if old.is_set(was, old_at) or not new.is_set(~now, new_at)
        }


class FrameCarrier:
    """Makes new frames for one position, which has its pieces and variables already."""

    def __init__(self, names: Renumbering, machine: Machine, position: Position) -> None:
        self.names, self.machine, self.position = names, machine, position

    def frame(
        self, rewrite: Rewrite, was: Running, at: int, caller: tuple[Code, Running] | None
    ) -> Frame:
        """For the new routine, waiting at `at`. Raises `CannotCarryOn` if it would lack a value."""
        old, new = rewrite.old, rewrite.new
        frame: Frame = [*[UNSET] * len(new.routine.locals), 0]
        sources = rewrite.inputs() | rewrite.made(was.at, at)
        arguments = _arguments(caller)
        for slot in (*new.inputs, *new.made):
            is_gone = False
            if slot in sources:
                try:
                    frame[slot] = self._carried(old, was.frame, sources[slot], new, slot)
                except Gone:
                    is_gone = True
            if frame[slot] is UNSET and (not is_gone or new.routine.locals[slot].base == "text"):
                if slot not in new.inputs:
                    frame[slot] = self._caught_up(new, frame, slot, at)
                elif caller and arguments:
                    frame[slot] = self._timeless(caller[0], caller[1].frame, arguments[slot])
            is_due = slot in new.inputs or new.is_set(slot, at)
            if frame[slot] is UNSET and is_due and new.is_live(slot, at):
                raise _gone(new, slot) if is_gone else _lacking(new, slot)
        for slot in new.extras:
            frame[slot] = ()
            if caller and arguments:
                if all(caller[1].frame[n] is not UNSET for n in _read(caller[0], arguments[slot])):
                    frame[slot] = self._value(arguments[slot], caller[1].frame)
            elif len(old.extras) == len(new.extras):
                with suppress(Gone):
                    same = old.extras[slot - new.extras.start]
                    frame[slot] = self._carried(old, was.frame, same, new, slot) or ()
        return frame

    def _carried(self, old: Code, frame: Frame, slot: int, new: Code, to: int) -> Value:
        value: Value = frame[slot]
        types = old.routine.locals[slot], new.routine.locals[to]
        if value is UNSET or not self.names.fits(*types):
            return UNSET
        for step in old.routine.code:
            if isinstance(step, ins.Next) and step.cursor == slot:
                done = frame[step.items][:value] if value else ()
                return len(self._items(old, step.items, done))
        if not old.routine.local_ref(slot).holds_handlers:
            return self.names.value(value, *types)
        if isinstance(value, tuple):
            return self.names.handlers(value)
        if (code := self.names.handler(value)) is None:
            raise Gone
        return code

    def _items(self, old: Code, slot: int, items: tuple[int, ...]) -> tuple[int, ...]:
        """Those of a loop's items that are still there."""
        if old.routine.local_ref(slot).holds_handlers:
            return self.names.handlers(items)
        type_ = old.routine.locals[slot]
        return tuple(item for item in items if self.names.item(item, type_) is not None)

    def _caught_up(self, code: Code, frame: Frame, slot: int, at: int) -> Value:
        """The value of a local that the new rules would have set earlier, if that is certain."""
        if code.name(slot) == RUNNING_HANDLERS:
            return ()
        first, *others = (code.routine.code[writer] for writer in code.flow.writers(slot))
        if others or not isinstance(first, ins.SetLocal) or not code.is_set(slot, at):
            return UNSET
        return self._timeless(code, frame, first.value) if code.is_live(slot, at) else UNSET

    def _timeless(self, code: Code, frame: Frame, expression: ex.Expr) -> Value:
        """Its value, if it reads nothing that may have changed since its turn came."""
        for slot in _read(code, expression):
            if frame[slot] is UNSET or len(code.flow.writers(slot)) > 1:
                return UNSET
        if any(isinstance(part, _READS_THE_TABLE) for part in _reached(code.program, expression)):
            return UNSET
        return self._value(expression, frame)

    def _value(self, expression: ex.Expr, frame: Frame) -> Value:
        value: Value = self.machine.closure(expression)(self.position, frame[:])
        return value


def _arguments(caller: tuple[Code, Running] | None) -> tuple[ex.Expr, ...]:
    call = caller and caller[0].routine.code[caller[1].at]
    return call.arguments if isinstance(call, ins.Invoke) else ()


def _read(code: Code, expression: ex.Expr) -> list[int]:
    """The locals that it reads, less those that it binds itself."""
    slots = (part.slot for part in ex.walk(expression) if isinstance(part, ex.Local))
    return [slot for slot in slots if code.flow.writers(slot)]


def _reached(program: Program, expression: ex.Expr) -> Iterator[ex.Expr]:
    """Its parts, and those of every routine that it may call."""
    yield from ex.walk(expression)
    called = list(dict.fromkeys(call.routine for call in calls_in(expression)))
    for number in called:
        routine = program.routines[number]
        called += {call.routine for _, call in routine.calls}.difference(called)
        for step in routine.code:
            yield from step.expressions


def _lacking(code: Code, slot: int) -> CannotCarryOn:
    ref, routine = code.routine.local_ref(slot), code.routine
    place = ref.step.place if ref.step else routine.place
    if not ref.name or ref.holds_handlers:
        message = problem(
            "carry-step-rewritten",
            "the game is in the middle of this step, which now works in another way",
        )
    else:
        message = problem(
            "carry-value-unknown",
            "`{routine}` is under way, and it is too late to find out its `{name}`",
            routine=routine.name,
            name=ref.name,
        )
    return CannotCarryOn(place, message)


def _gone(code: Code, slot: int) -> CannotCarryOn:
    ref = code.routine.local_ref(slot)
    message = problem(
        "carry-value-gone",
        "`{routine}` is under way, and is using something that the new rules no longer have",
        routine=code.routine.name,
    )
    return CannotCarryOn(ref.step.place if ref.step else code.routine.place, message)
