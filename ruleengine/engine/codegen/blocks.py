"""Writes the Python for a run of instructions: a function that gives the next program counter."""

from __future__ import annotations

from ruleengine.engine import faults
from ruleengine.engine.codegen.closures import ClosureMaker
from ruleengine.engine.codegen.context import Context
from ruleengine.engine.codegen.expressions import ExpressionWriter
from ruleengine.engine.codegen.inferences import inferring
from ruleengine.engine.codegen.questions import write_ask
from ruleengine.engine.codegen.writer import Closure, Writer
from ruleengine.engine.operations import table, together
from ruleengine.engine.operations.narrowing import show_tops
from ruleengine.engine.state.position import WAIT
from ruleengine.program.analysis.open_loops import closes_open_loop
from ruleengine.program.ir import expressions as ex
from ruleengine.program.ir import instructions as ins
from ruleengine.program.limits import CALL_DEPTH, WORK_PER_TURN


def block(
    context: Context, pc: int, is_pure: bool, longest: int, writing: type[BlockWriter]
) -> Closure:
    """Runs on from `pc` until an instruction leaves, or `longest` of them have run.

    Unless `longest` is 1, it follows forward jumps, and a loop back to `pc` turns inside it.
    """
    base = context.entries[context.routine_at[pc]]
    writer = writing(context, base, is_pure, pc if longest > 1 else None)
    with writer.out.under("while True"):
        for _ in range(longest):
            step, pc = context.instruction(pc), pc + 1
            if isinstance(step, ins.Jump) and base + step.target >= pc:
                pc = base + step.target
                continue
            with writer.out.at(step.place):
                getattr(writer, "_" + type(step).__name__.lower(), writer.by_closure)(step, pc)
            if not ins.falls_through(step) or isinstance(step, ins.Invoke | ins.Fork | ins.Join):
                break
        writer.out.line(f"return {pc}")
    return writer.out.finish()


class BlockWriter:
    """The commonest instructions are written out. The rest call a closure of the `ClosureMaker`."""

    def __init__(self, context: Context, base: int, is_pure: bool, start: int | None) -> None:
        self.context, self.base, self.is_pure, self.start = context, base, is_pure, start
        self.out = Writer()
        self.expressions = ExpressionWriter(context, self.out)
        self.value, self.kept = self.expressions.value, self.expressions.kept

    def by_closure(self, step: ins.Instruction, after: int) -> None:
        if isinstance(step, ins.Fork | ins.End):
            self._show_tops()
        call = (
            f"{self.out.object(ClosureMaker(self.context, self.base).closure(step, after))}(s, f)"
        )
        if isinstance(step, ins.Say | ins.Narrow):
            self.out.line(f"if s.knowledge is not None: {call}")
        elif isinstance(step, ins.Fork | ins.Join | ins.End):
            self.out.line(f"return {call}")
        else:
            self.out.line(call)

    def _go_to(self, target: int) -> str:
        return "continue" if self.base + target == self.start else f"return {self.base + target}"

    def _show_tops(self) -> None:
        if self.context.layout.open_tops:
            self.out.line(f"if s.knowledge is not None: {self.out.object(show_tops)}(s)")

    def _ask(self, step: ins.Ask, after: int) -> None:
        self._show_tops()
        write_ask(self.context, self.out, self.context.question(after - 1))

    def _setlocal(self, step: ins.SetLocal, after: int) -> None:
        self.out.line(f"f[{step.slot}] = {self.value(step.value)}")

    def _store(self, step: ins.Store, after: int) -> None:
        out, slot, value = self.out, self.kept(step.address), self.kept(step.value)
        if self.context.program.variables[step.variable].name:
            note = out.object(together.note_store)
            out.line(f"if s.seat is not None: {note}(s, {slot}, {out.object(step)})")
        out.line(f"if s.knowledge is None: s.values[{slot}] = {value}")
        loads = (each for each in step.expressions if isinstance(each, ex.Load))
        how = f"{bool(step.obvious)}, {any(load.variable == step.variable for load in loads)}"
        out.line(f"else: {out.object(table.store)}(s, {slot}, {value}, {how})")

    def _jump(self, step: ins.Jump, after: int) -> None:
        code = self.context.program.routines[self.context.routine_at[self.base]].code
        self.expressions.spend(
            WORK_PER_TURN, step.place, closes_open_loop(code, after - 1 - self.base)
        )
        self.out.line(self._go_to(step.target))

    def _jumpunless(self, step: ins.JumpUnless, after: int) -> None:
        # A backward one only passes over an item of a list, so it cannot loop for ever.
        with self.out.under(f"if not {self.value(step.condition)}"):
            self._infer(step.if_false)
            self.out.line(self._go_to(step.target))
        self._infer(step.if_true)

    def _infer(self, inferences: tuple[ins.Inference, ...]) -> None:
        if inferences:
            infer = self.out.object(inferring(self.context, inferences))
            self.out.line(f"if s.knowledge is not None: {infer}(s, f)")

    def _switch(self, step: ins.Switch, after: int) -> None:
        targets = self.out.object([self.base + target for target in step.targets])
        self.out.line(f"return {targets}[{self.value(step.value)}]")

    def _next(self, step: ins.Next, after: int) -> None:
        out, cursor = self.out, self.out.keep(f"f[{step.cursor}]")
        with out.under(f"if {cursor} >= len(f[{step.items}])"):
            self._infer(step.at_end)
            out.line(f"return {self.base + step.target}")
        out.line(f"f[{step.slot}], f[{step.cursor}] = f[{step.items}][{cursor}], {cursor} + 1")

    def _invoke(self, step: ins.Invoke, after: int) -> None:
        out, entry = self.out, self.context.entries[step.routine]
        arguments = [self.value(argument) for argument in step.arguments]
        blank = out.object(self.context.blank_frame(step.routine)[len(arguments) :])
        frame = out.keep(f"[{', '.join([*arguments, '*' + blank])}]")
        if step.waits_for_join:
            is_last = self.context.program.routines[step.routine].kind == "afterwards"
            what = out.object("last call" if is_last else "call")
            with out.under("if s.seat is not None"):
                out.line(f"s.put_off += (({what}, {entry}, tuple({frame})),)")
                out.line(f"return {after}")
        self.expressions.spend(WORK_PER_TURN, step.place, self.context.loops.recurs(step))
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
        out, piece, zone = self.out, self.kept(step.piece), self.kept(step.zone)
        moved = f"s, {piece}, {zone}"
        note = out.object(together.note_move)
        inserted = "None"
        if step.position is not None and step.knowers is not None:
            inserted, where = out.name(), f"{self.kept(step.position)}, {self.kept(step.knowers)}"
            out.line(f"{inserted} = {out.object(table.insertion_at)}(s, {zone}, {where})")
        out.line(f"if s.seat is not None: {note}({moved}, {out.object(step)}, {inserted})")
        how = f"{bool(step.bottom)}, {bool(step.with_the_rest)}, {inserted}"
        out.line(f"{out.object(table.move)}({moved}, {how})")

    def _assert(self, step: ins.Assert, after: int) -> None:
        out = self.out
        tracked = "s.knowledge is not None and " if step.thorough else ""
        with out.under(f"if {tracked}{out.object(step.invariant)} not in s.excused"):
            out.fail_if(f"not {self.value(step.condition)}", faults.Fault, step.place, step.message)
