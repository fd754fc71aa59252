"""Writes a routine for the playout build, in which play never waits.

So its arguments and locals are the C compiler's to place, and it needs no way to be resumed.
"""

from __future__ import annotations

from ruleengine.native.codegen import questions
from ruleengine.native.codegen.routines import StepsFunction
from ruleengine.native.codegen.writer import Buffer, Items
from ruleengine.program.ir import expressions as ex
from ruleengine.program.ir import instructions as ins
from ruleengine.program.limits import CALL_DEPTH, LIST_LENGTH, WORK_PER_TURN


class PlayoutFunction(StepsFunction):
    """Gives true if the game is over. A list that it is given stays as it is until it returns."""

    def write_function(self) -> None:
        routine, out, lists = self.routine, self.out, self.expressions.lists
        self._ranges: dict[int, str] = {}
        """For each range that is only looped over, and never listed, C for its first number."""
        self._views: set[int] = set()
        """The lists that always lie in a constant, and so are never copied."""
        parameters = ["State *s", "int depth"]
        for slot in range(routine.parameters):
            if slot in self.scalars:
                parameters.append(f"int32_t l{slot}")
                continue
            parameters.append(f"const int32_t *given{slot}, int32_t n{slot}")
            if self.writes[slot] == 1:
                lists[slot] = Items(f"given{slot}", f"n{slot}")
        self.heading = f"static int steps{self.number}({', '.join(parameters)})"
        with out.under(self.heading):
            if any(isinstance(step, ins.Fork) for step in routine.code):
                out.line("int32_t join[4];")
            for slot in self.scalars:
                if slot >= routine.parameters:
                    out.line(f"int32_t l{slot} = 0;")
            for slot in self.unplaced_lists():
                self._declare_list(slot)
            self.write_code()
        self.limit_depth(CALL_DEPTH + 1, "depth")

    def _declare_list(self, slot: int) -> None:
        out, code, is_given = self.out, self.routine.code, slot < self.routine.parameters
        values = [
            step.value for step in code if isinstance(step, ins.SetLocal) and step.slot == slot
        ]
        if not is_given:
            out.line(f"int32_t n{slot} = 0;")
        if len(values) == self.writes[slot] > 0:
            if all(isinstance(value, ex.Const | ex.Lookup) for value in values):
                self._views.add(slot)
                out.line(f"const int32_t *l{slot} = 0;")
                self.expressions.lists[slot] = Items(f"l{slot}", f"n{slot}")
                return
            is_read = any(ex.is_local(part, slot) for step in code for part in step.expressions)
            if not is_read and all(isinstance(value, ex.Range) for value in values):
                self._ranges[slot] = out.variable("0")
                return
        self.place_list(slot, f"l{slot}", f"n{slot}")
        out.line(out.array(f"l{slot}", self.buffers[slot].capacity))
        if is_given:
            out.copy(Items(f"given{slot}", f"n{slot}"), self.buffers[slot])

    def _setlocal(self, step: ins.SetLocal, at: int) -> None:
        out, slot = self.out, step.slot
        if self._moves_whole_zone(at):
            return
        if slot in self._views:
            start, length = self.expressions.items(step.value)
            out.line(f"l{slot} = {start}, n{slot} = {length};")
        elif slot in self._ranges:
            assert isinstance(step.value, ex.Range)
            low, high = map(self.expressions.kept, (step.value.low, step.value.high))
            out.require(f"(int64_t){high} - {low} < {LIST_LENGTH}")
            out.line(f"{self._ranges[slot]} = {low};")
            out.line(f"n{slot} = {high} < {low} ? 0 : {high} - {low} + 1;")
            out.spend(f"n{slot} >> 4")
        else:
            super()._setlocal(step, at)

    def _moves_whole_zone(self, at: int) -> bool:
        """Writes a loop that only moves each piece of a zone to one other as a single step."""
        code, togethers = self.routine.code, self.unit.togethers
        match code[at : at + 5]:
            case (
                ins.SetLocal(_, items, ex.Contents() as source),
                ins.SetLocal(_, cursor, ex.Const(0)),
                ins.Next() as head,
                ins.Move(_, piece, ex.Const() | ex.Local() as zone, False, _, None),
                ins.Jump(_, back),
            ) if (head.items, head.cursor, back) == (items, cursor, at + 2):
                used = (part for n, s in enumerate(code) if n != at + 3 for part in s.expressions)
                is_read = any(ex.is_local(p, items) or ex.is_local(p, head.slot) for p in used)
                entries = [n for s in code for n in ins.targets(s) if at < n < at + 5]
                if is_read or entries != [back] or togethers.may_hold(self.number, at):
                    return False
                if not ex.is_local(piece, head.slot) or source.table != zone.type.table:
                    return False
                zones = f"{self.value(source.zone)}, {self.value(zone)}"
                self.out.line(f"move_all(s, {zones}, {source.table}); goto at{head.target};")
                return True
        return False

    def _next(self, step: ins.Next, at: int) -> None:
        if step.items in self._ranges:
            length, item = f"n{step.items}", f"{self._ranges[step.items]} + l{step.cursor}++"
        else:
            start, length = self.expressions.lists[step.items]
            item = f"{start}[l{step.cursor}++]"
        self.out.line(f"if (l{step.cursor} >= {length}) goto at{step.target};")
        self.out.line(f"l{step.slot} = {item};")

    def may_be_undone(self, at: int) -> bool:
        return super().may_be_undone(at) and not self.unit.togethers.is_separate(self.number, at)

    def _invoke(self, step: ins.Invoke, at: int) -> None:
        out, unit = self.out, self.unit
        out.spend(WORK_PER_TURN, unit.loops.recurs(step))
        out.require("IS_SHALLOW || depth < CALL_DEPTH")
        arguments = [self._argument(step.routine, *pair) for pair in enumerate(step.arguments)]
        if step.waits_for_join and self.may_be_undone(at):
            with out.under("if (IN_TOGETHER(s))"):
                self._note_call(step, arguments)
                out.line(f"goto at{at + 1};")
        self._run(step.routine, arguments)
        self.take_result(step)

    def _argument(self, routine: int, slot: int, node: ex.Expr) -> str | Items:
        if not node.type.is_list:
            return self.expressions.kept(node)
        if isinstance(node, ex.Const | ex.Lookup | ex.Local):
            return self.expressions.items(node)
        buffer = self.out.buffer(self.unit.capacities.local(routine, slot))
        start, length = self.out.copy(self.expressions.items(node, buffer), buffer)
        return Items(start, self.out.keep(length))

    def _run(self, routine: int, arguments: list[str | Items]) -> None:
        parts = [each if isinstance(each, str) else ", ".join(each) for each in arguments]
        call = f"{self.unit.function(routine, False)}({', '.join(['s', 'depth + 1', *parts])})"
        self.out.line(f"if (UNLIKELY({call})) return 1;")

    def _note_call(self, step: ins.Invoke, arguments: list[str | Items]) -> None:
        """The state's stack holds nothing but the one frame that is being noted or repeated."""
        out, unit, frame = self.out, self.unit, self.unit.frames[step.routine]
        for slot, argument in enumerate(arguments):
            word = frame.words[slot]
            if isinstance(argument, Items):
                capacity = unit.capacities.local(step.routine, slot)
                out.copy(argument, Buffer(f"s->stack + {word + 1}", capacity))
                argument = argument.length
            out.line(f"s->stack[{word}] = {argument};")
        is_last = int(unit.program.routines[step.routine].kind == "afterwards")
        out.line(f"note_call(s, {step.routine}, {is_last}, s->stack, {frame.parameters_end});")

    def _noted_argument(self, routine: int, slot: int) -> str | Items:
        word = self.unit.frames[routine].words[slot]
        value = self.out.variable(f"s->stack[{word}]")
        if not self.unit.program.routines[routine].locals[slot].is_list:
            return value
        buffer = self.out.buffer(self.unit.capacities.local(routine, slot))
        return self.out.copy(Items(f"s->stack + {word + 1}", value), buffer)

    def _move(self, step: ins.Move, at: int) -> None:
        kind, kept = step.zone.type.table, self.expressions.kept
        if self.may_be_undone(at) or step.position or step.bottom or step.piece.type.table != kind:
            super()._move(step, at)
        elif self.unit.togethers.may_hold(self.number, at):
            piece, zone = kept(step.piece), kept(step.zone)
            self.out.line(f"claim(s, ZONE_OWNER[s->table.where[{piece}]]);")
            self.out.line(f"move_onto(s, {piece}, {zone}, {kind});")
        elif isinstance(step.piece, ex.Need) and isinstance(step.piece.value, ex.Top):
            origin = kept(step.piece.value.zone)
            self.out.line(f"move_top(s, {origin}, {kept(step.zone)}, {kind});")
        else:
            self.out.line(f"move_onto(s, {kept(step.piece)}, {kept(step.zone)}, {kind});")

    def _ask(self, step: ins.Ask, at: int) -> None:
        questions.ask_at_random(
            self.expressions, step, self.unit.togethers.may_hold(self.number, at)
        )

    def _fork(self, step: ins.Fork, at: int) -> None:
        self.out.line(
            f"begin_together(s, join, {', '.join(self.expressions.items(step.players))});"
        )
        self.out.line(f"goto at{step.target};")

    def _join(self, step: ins.Join, at: int) -> None:
        out, unit = self.out, self.unit
        start, fork = self.fork_of(at)
        is_separate = unit.togethers.is_separate(self.number, at)
        with out.under(f"if ({'next_separate_seat' if is_separate else 'next_seat'}(s, join))"):
            out.line(f"l{fork.slot} = s->seat; goto at{start + 1};")
        if is_separate:
            return
        with (
            out.under("while (repeat_until_call(s, join, s->stack, depth))"),
            out.under("switch (join[JOIN_ROUTINE])"),
        ):
            for routine in unit.deferred_routines:
                with out.under(f"case {routine}:"):
                    slots = range(unit.program.routines[routine].parameters)
                    self._run(routine, [self._noted_argument(routine, slot) for slot in slots])
                    out.line("break;")
