"""Writes the C for `try`: steps that note what they change in the undo log of `trying.h`."""

from __future__ import annotations

from ruleengine.native.codegen import bit_sets
from ruleengine.native.codegen.headers import header
from ruleengine.native.codegen.routines import PureFunction
from ruleengine.native.codegen.unit import TranslationUnit
from ruleengine.native.codegen.writer import Buffer, Items
from ruleengine.program.analysis.trials import may_end, tried_steps
from ruleengine.program.ir import expressions as ex
from ruleengine.program.ir import instructions as ins
from ruleengine.program.limits import WORK_PER_TURN

_TRAIL_ENTRIES = 1 << 16
_MOST_INLINED_STEPS = 24


class TriedFunction(PureFunction):
    """A routine with steps, as a try runs it: it tells nothing, and never waits.

    The state may change under a list that lies in it, so each list that comes in or goes out is
    copied.
    """

    def __init__(self, unit: TranslationUnit, number: int) -> None:
        super().__init__(unit, number)
        is_short = len(tried_steps(unit.program, number)) <= _MOST_INLINED_STEPS
        if is_short and not self.routine.is_trial and not self.is_recursive:
            self.heading = f"__attribute__((always_inline)) {self.heading}"

    def unplaced_lists(self) -> list[int]:
        for slot in range(self.routine.parameters):
            self.expressions.lists.pop(slot, None)
        return super().unplaced_lists()

    def _store(self, step: ins.Store, at: int) -> None:
        unit, out = self.unit, self.out
        word = out.keep(unit.word(step.variable, self.expressions.kept(step.address)))
        if step.value.type.is_list:
            items = self.expressions.items(step.value)
            length, capacity = out.keep(items.length), unit.capacities.variable(step.variable)
            out.require_room(f"{length} <= {capacity}")
            out.line(f"save_words(s, {word}, 1 + {length});")
            out.copy(items, Buffer(f"s->table.values + {word} + 1", capacity))
            out.line(f"s->table.values[{word}] = {length};")
        else:
            value = self.expressions.kept(step.value)
            out.line(f"save_words(s, {word}, 1);")
            bit_sets.before_tried_store(unit, out, step.variable, word, value)
            out.line(f"s->table.values[{word}] = {value};")

    def _move(self, step: ins.Move, at: int) -> None:
        piece, zone = self.expressions.kept(step.piece), self.expressions.kept(step.zone)
        place = self.expressions.kept(step.position) if step.position else int(step.bottom)
        if step.knowers is not None:
            self.expressions.kept(step.knowers)  # For its work.
        self.out.line(f"try_move(s, {piece}, {zone}, {place});")

    def _invoke(self, step: ins.Invoke, at: int) -> None:
        out, program = self.out, self.unit.program
        callee = program.routines[step.routine]
        gives_list = callee.returns is not None and callee.returns.is_list
        room = out.buffer(self.unit.capacities.result(step.routine)) if gives_list else None
        arguments = ["s", "depth + 1", *([room.start] if room else [])]
        for argument in step.arguments:
            is_list = argument.type.is_list
            arguments += self.expressions.items(argument) if is_list else [self.value(argument)]
        out.spend(WORK_PER_TURN, self.unit.loops.recurs(step))
        call = f"{self.unit.function(step.routine, True)}({', '.join(arguments)})"
        given = out.variable(call, "List" if gives_list else "int32_t")
        if may_end(program, step.routine):
            stop = "has_try_ended = 0;" if self.routine.is_trial else self._stopping()
            out.line(f"if (has_try_ended) {stop}")
        if step.result in self.buffers:
            self.set_list(step.result, Items(f"{given}.start", f"{given}.count"))
        elif step.result is not None:
            out.line(f"l{step.result} = {given};")

    def _end(self, step: ins.End, at: int) -> None:
        self.out.line(f"has_try_ended = 1; {self._stopping()}")

    def _stopping(self) -> str:
        return "return (List){result, 0};" if self.gives_list else "return 0;"

    def _assert(self, step: ins.Assert, at: int) -> None:
        """An invariant need not hold in a position that is only tried."""
        if not step.thorough:
            super()._assert(step, at)

    def _jumpunless(self, step: ins.JumpUnless, at: int) -> None:
        super()._jumpunless(ins.JumpUnless(step.origin, step.condition, step.target), at)

    def _next(self, step: ins.Next, at: int) -> None:
        super()._next(ins.Next(step.origin, step.items, step.cursor, step.slot, step.target), at)

    def _say(self, step: ins.Instruction, at: int) -> None:
        """Nobody is told or shown anything."""

    _show = _disclose = _narrow = _say

    def _return(self, step: ins.Return, at: int) -> None:
        if step.value is not None and self.gives_list:
            buffer = Buffer("result", self.unit.capacities.result(self.number))
            items = self.out.copy(self.expressions.items(step.value, buffer), buffer)
            given = f"(List){{result, {self.out.variable(items.length)}}}"
        else:
            given = self.out.variable(self.value(step.value or ex.Const(0)))
        self.before_return()
        self.out.line(f"return {given};")

    def before_return(self) -> None:
        """Writes what comes between working out the result and giving it."""


class TrialFunction(TriedFunction):
    """One try. It counts one store to each variable that it may change, and takes that back too.

    So a memo from before the try holds again after it. None may be learnt inside.
    """

    def write_code(self) -> None:
        unit, out = self.unit, self.out
        unit.declare(f"#define TRAIL_ROOM {_TRAIL_ENTRIES * unit.room}\n" + header("trying.h"))
        steps = tried_steps(unit.program, self.number)
        stored = {step.variable for step in steps if isinstance(step, ins.Store)}
        self._kinds = {step.zone.type.table for step in steps if isinstance(step, ins.Move)}
        self._restoring = [
            bit_sets.before_try(unit, out, n) for n in sorted(stored & unit.bit_boards)
        ]
        for n in sorted(stored & unit.watched_variables):
            out.line(f"s->stores[{n}]++;")
            self._restoring.append(f"s->stores[{n}]--;")
        for n in sorted(self._kinds):
            self._restoring.append(f"s->moves[{n}] = {out.variable(f's->moves[{n}]', 'uint64_t')};")
        if self.probes:
            self._settle_shuffles()
        out.line("Undo *start = begin_try(s);")
        super().write_code()

    def before_return(self) -> None:
        self.out.line(f"end_try(s, start, {int(bool(self._kinds))});")
        for line in self._restoring:
            self.out.line(line)

    def _settle_shuffles(self) -> None:
        """The fuzzing build shuffles lazily, and a move can be undone only in a settled zone."""
        for kind in sorted(self._kinds & self.unit.shuffled_kinds):
            with self.out.under("for (int32_t zone = 0; zone < ZONES; zone++)"):
                self.out.line(
                    f"if (ZONE_KIND[zone] == {kind} && pending[zone].left) settle(s, zone, 0);"
                )


def plain_function(unit: TranslationUnit, number: int) -> PureFunction:
    """The C function for a routine that is called from an expression, or from a try."""
    routine = unit.program.routines[number]
    if routine.is_trial:
        return TrialFunction(unit, number)
    return (PureFunction if routine.is_pure else TriedFunction)(unit, number)
