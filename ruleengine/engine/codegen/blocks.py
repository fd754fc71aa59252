"""Writes the Python for a run of instructions: a function that gives the next program counter."""

from __future__ import annotations

from typing import TYPE_CHECKING

from ruleengine.engine import faults
from ruleengine.engine.codegen.closures import Executor
from ruleengine.engine.codegen.expressions import Evaluator
from ruleengine.engine.codegen.writer import Closure, Writer
from ruleengine.engine.runtime import operations as table
from ruleengine.engine.runtime import simultaneous as together
from ruleengine.engine.state.position import WAIT
from ruleengine.program.ir import instructions as ins
from ruleengine.program.limits import CALL_DEPTH, WORK_PER_TURN

if TYPE_CHECKING:
    from ruleengine.engine.runtime.machine import Machine


def block(machine: Machine, pc: int, is_pure: bool, longest: int) -> Closure:
    """Runs on from `pc` until an instruction leaves, or `longest` of them have run.

    Unless `longest` is 1, it follows forward jumps, and a loop back to `pc` turns inside it.
    """
    base = machine.entries[machine.routine_at[pc]]
    writer = _BlockWriter(machine, base, is_pure, pc if longest > 1 else None)
    with writer.out.under("while True"):
        for _ in range(longest):
            step, pc = machine.instruction(pc), pc + 1
            if isinstance(step, ins.Jump) and base + step.target >= pc:
                pc = base + step.target
                continue
            getattr(writer, "_" + type(step).__name__.lower(), writer.by_closure)(step, pc)
            if not ins.falls_through(step) or isinstance(step, ins.Invoke | ins.Fork | ins.Join):
                break
        writer.out.line(f"return {pc}")
    return writer.out.finish()


class _BlockWriter:
    """The commonest instructions are written out. The rest call a closure of the `Executor`."""

    def __init__(self, machine: Machine, base: int, is_pure: bool, start: int | None) -> None:
        self.machine, self.base, self.is_pure, self.start = machine, base, is_pure, start
        self.out = Writer()
        self.evaluator = Evaluator(machine, self.out)
        self.value, self.kept = self.evaluator.value, self.evaluator.kept

    def by_closure(self, step: ins.Instruction, after: int) -> None:
        call = f"{self.out.object(Executor(self.machine, self.base).closure(step, after))}(s, f)"
        if isinstance(step, ins.Say):
            self.out.line(f"if s.knowledge is not None: {call}")
        elif isinstance(step, ins.Fork | ins.Join | ins.End):
            self.out.line(f"return {call}")
        else:
            self.out.line(call)

    def _go_to(self, target: int) -> str:
        return "continue" if self.base + target == self.start else f"return {self.base + target}"

    def _ask(self, step: ins.Ask, after: int) -> None:
        self.machine.question(after - 1).write(self.out)

    def _setlocal(self, step: ins.SetLocal, after: int) -> None:
        self.out.line(f"f[{step.slot}] = {self.value(step.value)}")

    def _store(self, step: ins.Store, after: int) -> None:
        out, slot, value = self.out, self.kept(step.address), self.kept(step.value)
        if self.machine.program.variables[step.variable].name:
            note = out.object(together.note_store)
            out.line(f"if s.seat is not None: {note}(s, {slot}, {out.object(step)})")
        out.line(f"if s.knowledge is None: s.values[{slot}] = {value}")
        out.line(f"else: {out.object(table.store)}(s, {slot}, {value}, {bool(step.obvious)})")

    def _jump(self, step: ins.Jump, after: int) -> None:
        self.evaluator.spend(WORK_PER_TURN, step.place)
        self.out.line(self._go_to(step.target))

    def _jumpunless(self, step: ins.JumpUnless, after: int) -> None:
        # A backward one only passes over an item of a list, so it cannot loop for ever.
        self.out.line(f"if not {self.value(step.condition)}: {self._go_to(step.target)}")

    def _switch(self, step: ins.Switch, after: int) -> None:
        targets = self.out.object([self.base + target for target in step.targets])
        self.out.line(f"return {targets}[{self.value(step.value)}]")

    def _next(self, step: ins.Next, after: int) -> None:
        out, cursor = self.out, self.out.keep(f"f[{step.cursor}]")
        out.line(f"if {cursor} >= len(f[{step.items}]): return {self.base + step.target}")
        out.line(f"f[{step.slot}], f[{step.cursor}] = f[{step.items}][{cursor}], {cursor} + 1")

    def _invoke(self, step: ins.Invoke, after: int) -> None:
        out, entry = self.out, self.machine.entries[step.routine]
        arguments = [self.value(argument) for argument in step.arguments]
        blank = out.object(self.machine.blank_frame(step.routine)[len(arguments) :])
        frame = out.keep(f"[{', '.join([*arguments, '*' + blank])}]")
        if step.waits_for_join:
            with out.under("if s.seat is not None"):
                out.line(f"s.put_off += (({out.object('call')}, {entry}, tuple({frame})),)")
                out.line(f"return {after}")
        self.evaluator.spend(WORK_PER_TURN, step.place)
        out.fail_if(f"len(s.stack) >= {CALL_DEPTH}", faults.too_deep, step.place)
        out.line(f"s.stack.append(({after}, f, {step.result}))")
        out.line(f"s.frame = {frame}")
        out.line(f"return {entry}")

    def _return(self, step: ins.Return, after: int) -> None:
        out, value = self.out, self.value(step.value) if step.value else None
        if self.is_pure:
            out.line(f"f[-1] = {value}")
            out.line(f"return {WAIT}")
            return
        out.line(f"if not s.stack: return {WAIT}")
        out.line("pc, s.frame, slot = s.stack.pop()")
        if value is not None:
            out.line(f"if slot is not None: s.frame[slot] = {value}")
        out.line("return pc")

    def _move(self, step: ins.Move, after: int) -> None:
        out, moved = self.out, f"s, {self.kept(step.piece)}, {self.kept(step.zone)}"
        note = out.object(together.note_move)
        out.line(f"if s.seat is not None: {note}({moved}, {out.object(step)})")
        out.line(
            f"{out.object(table.move)}({moved}, {bool(step.bottom)}, {bool(step.with_the_rest)})"
        )

    def _assert(self, step: ins.Assert, after: int) -> None:
        out = self.out
        tracked = "s.knowledge is not None and " if step.thorough else ""
        with out.under(f"if {tracked}{out.object(step.invariant)} not in s.excused"):
            out.fail_if(f"not {self.value(step.condition)}", faults.Fault, step.place, step.message)
