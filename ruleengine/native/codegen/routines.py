"""Writes a routine as a C function: a plain one for expressions, or one that can be resumed."""

from __future__ import annotations

from collections import Counter

from ruleengine.i18n import msg
from ruleengine.native.codegen import bit_sets, facts, knowledge, memos, questions
from ruleengine.native.codegen.expressions import ExpressionWriter
from ruleengine.native.codegen.inferences import infer
from ruleengine.native.codegen.probes import ProbingWriter
from ruleengine.native.codegen.secret_locals import write_redraws
from ruleengine.native.codegen.sites import Test
from ruleengine.native.codegen.unit import TranslationUnit
from ruleengine.native.codegen.writer import Buffer, Items, Writer
from ruleengine.native.compilers import Unavailable
from ruleengine.program.analysis.open_loops import closes_open_loop
from ruleengine.program.ir import expressions as ex
from ruleengine.program.ir import instructions as ins
from ruleengine.program.ir.values import NUMBER
from ruleengine.program.limits import CALL_DEPTH, LIST_LENGTH, WORK_PER_TURN

_C_STACK_WORDS = 100_000
_SMALL_FRAME_WORDS = 4_000
_SHELF_WORDS = 32_000_000
"""Of static memory, which costs nothing until it is touched."""


class _Function:
    """The instructions that both sorts of function have. A number local is a C variable."""

    def __init__(self, unit: TranslationUnit, number: int, depth: str) -> None:
        self.unit, self.number, self.routine = unit, number, unit.program.routines[number]
        self.is_recursive = unit.loops.is_recursive(number)
        self.frame, self.out = (
            unit.frames[number],
            Writer("shelf" if self.is_recursive else None, unit.playouts),
        )
        self.probes = unit.sites and ProbingWriter(unit, self.out, number, depth)
        self.expressions = self.probes or ExpressionWriter(unit, self.out, number, depth)
        self.value = self.expressions.value
        self.scalars = [s for s in self.frame.words if not self.routine.locals[s].is_list]
        self.buffers: dict[int, Buffer] = {}
        sets = [step for step in self.routine.code if isinstance(step, ins.SetLocal)]
        writes = Counter(step.slot for step in sets)
        writes.update(range(self.routine.parameters))
        writes.update(
            s.result
            for s in self.routine.code
            if isinstance(s, ins.Invoke) and s.result is not None
        )
        self.writes = writes
        for step in sets:
            is_constant = isinstance(step.value, ex.Const) and isinstance(step.value.value, tuple)
            if is_constant and writes[step.slot] == 1:
                self.expressions.lists[step.slot] = self.expressions.items(step.value)

    def unplaced_lists(self) -> list[int]:
        placed = {*self.scalars, *self.expressions.lists}
        return [slot for slot in self.frame.words if slot not in placed]

    def place_list(self, slot: int, start: str, count: str) -> None:
        self.expressions.lists[slot] = Items(start, count)
        self.buffers[slot] = Buffer(
            start, self.unit.capacities.local(self.number, slot), self.unit.playouts
        )
        tests = (part for step in self.routine.code for part in step.find(ex.Position))
        if any(test.by_bits and ex.is_local(test.items, slot) for test in tests):
            rows = self.unit.program.tables[self.routine.locals[slot].table].ids
            self.expressions.members[slot] = bit_sets.no_members(self.out, len(rows))

    def set_list(self, slot: int, items: Items, unchanged: str = "0") -> None:
        """The first `unchanged` items are those that the list had."""
        self.out.copy(items, self.buffers[slot])
        if words := self.expressions.members.get(slot):
            bit_sets.note_members(
                self.out, words, self.buffers[slot].start, unchanged, items.length
            )
        self.out.line(f"{self.expressions.lists[slot].length} = {items.length};")

    def limit_depth(self, levels: int, level: str) -> None:
        """A recursive function keeps its lists off the C stack, on one of `levels` shelves."""
        words, opening = max(1, self.out.shelf_words), ["  REQUIRE(depth <= CALL_DEPTH);"]
        if self.unit.is_shallow:
            opening = []
        if self.out.most_words > _C_STACK_WORDS or words > _SHELF_WORDS:
            raise Unavailable(msg("this game's lists are too long for C"))
        if self.is_recursive:
            levels = min(levels, _SHELF_WORDS // words)
            opening += [
                f"  static int32_t shelves[{levels}][{words}];",
                f"  int32_t *shelf = shelves[({level}) < {levels} ? {level} : (fault(), 0)];",
            ]
        if self.out.most_words > _SMALL_FRAME_WORDS:
            self.out.lines[0] = f"OWN_FRAME {self.out.lines[0]}"
        if self.is_recursive or self.out.most_words > _SMALL_FRAME_WORDS:
            opening.append("  require_stack();")
        self.out.lines[1:1] = opening

    def write_code(self) -> None:
        prepaid = self.unit.prepaid
        charges = prepaid.charges(self.number) if prepaid else {}
        if charges.get(-1):
            self.out.spend(charges[-1])
        for at, step in enumerate(self.routine.code):
            with self.out.statement(f"at{at}"), self.expressions.running(step.place, False):
                if charges.get(at):
                    self.out.line(f"spend(s, {charges[at]});")
                self.out.is_prepaid = bool(prepaid and prepaid.steps(self.number)[at] is not None)
                if self.probes:
                    self.probes.before_step(step, at)
                getattr(self, "_" + type(step).__name__.lower())(step, at)
        self.out.line(f"at{len(self.routine.code)}: fault();")

    def _setlocal(self, step: ins.SetLocal, at: int) -> None:
        if step.slot in self.scalars:
            self.out.line(f"l{step.slot} = {self.value(step.value)};")
        elif step.slot in self.buffers:
            if isinstance(step.value, ex.Concat) and ex.is_local(step.value.left, step.slot):
                start, length = self.expressions.lists[step.slot]
                count = self.out.variable(length)
                self.expressions.append(step.value.right, self.buffers[step.slot], count)
                self.set_list(step.slot, Items(start, count), length)
                return
            reads_itself = any(ex.is_local(part, step.slot) for part in ex.walk(step.value))
            buffer = None if reads_itself else self.buffers[step.slot]
            self.set_list(step.slot, self.expressions.items(step.value, buffer))

    def _jump(self, step: ins.Jump, at: int) -> None:
        if step.target <= at:
            self.out.spend(WORK_PER_TURN, closes_open_loop(self.routine.code, at))
        self.out.line(f"goto at{step.target};")

    def _jumpunless(self, step: ins.JumpUnless, at: int) -> None:
        holds = self.expressions.condition(step.condition)
        infer(self.expressions, step.if_false, f"!{holds}")
        self.out.line(f"if (!{holds}) goto at{step.target};")
        infer(self.expressions, step.if_true, "1")

    def _switch(self, step: ins.Switch, at: int) -> None:
        with self.out.under(f"switch ({self.value(step.value)})"):
            for value, target in enumerate(step.targets):
                self.out.line(f"case {value}:;")
                if self.probes:
                    self.probes.probe("0", Test.NOTHING, is_way=True)
                self.out.line(f"goto at{target};")
            self.out.line("default: fault();")

    def _next(self, step: ins.Next, at: int) -> None:
        items = self.expressions.lists[step.items]
        infer(self.expressions, step.at_end, f"l{step.cursor} >= {items.length}")
        self.out.line(f"if (l{step.cursor} >= {items.length}) goto at{step.target};")
        self.out.require(f"l{step.cursor} >= 0")
        self.out.line(f"l{step.slot} = {items.start}[l{step.cursor}++];")

    def _assert(self, step: ins.Assert, at: int) -> None:
        if self.probes or not step.thorough:
            self.out.require(self.value(step.condition))


class PureFunction(_Function):
    """A list that it returns lies in `result`, in the state or in a constant."""

    def __init__(self, unit: TranslationUnit, number: int) -> None:
        super().__init__(unit, number, "depth")
        routine, out = self.routine, self.out
        self.gives_list = routine.returns is not None and routine.returns.is_list
        parameters = ["State *s", "int depth", *(["int32_t *result"] if self.gives_list else [])]
        for slot in range(routine.parameters):
            if slot in self.scalars:
                parameters.append(f"int32_t l{slot}")
            else:
                parameters.append(f"const int32_t *given{slot}, int32_t n{slot}")
                if self.writes[slot] == 1:
                    self.expressions.lists[slot] = Items(f"given{slot}", f"n{slot}")
        kind = "List" if self.gives_list else "int32_t"
        self.heading = f"static inline {kind} pure{number}({', '.join(parameters)})"
        with out.under(self.heading.replace("pure", "fresh") if routine.memo else self.heading):
            for slot in self.scalars:
                if slot >= routine.parameters:
                    out.line(f"int32_t l{slot} = 0;")
            for slot in self.unplaced_lists():
                self.place_list(slot, f"l{slot}", f"n{slot}")
                out.line(out.array(f"l{slot}", self.buffers[slot].capacity))
                if slot < routine.parameters:
                    out.copy(Items(f"given{slot}", f"n{slot}"), self.buffers[slot])
                else:
                    out.line(f"int32_t n{slot} = 0;")
            self.write_code()
        self.limit_depth(CALL_DEPTH + 1, "depth")
        if routine.memo:
            is_counted = not unit.prepaid or unit.prepaid.whole(number) is None
            capacity = unit.capacities.result(number)
            out.line(memos.wrapper(unit.program, number, routine.memo, capacity, is_counted))

    def _return(self, step: ins.Return, at: int) -> None:
        if step.value is None or not self.gives_list:
            self.out.line(f"return {self.value(step.value or ex.Const(0))};")
            return
        buffer = Buffer("result", self.unit.capacities.result(self.number), self.unit.playouts)
        items = self.expressions.items(step.value, buffer)
        if not isinstance(step.value, ex.Const | ex.Lookup | ex.Contents | ex.Load | ex.Call):
            items = self.out.copy(items, buffer)
        self.out.line(f"return (List){{{items.start}, {items.length}}};")


class StepsFunction(_Function):
    """Gives true if play has stopped. Its frame then says how to get back to where it was."""

    def __init__(self, unit: TranslationUnit, number: int) -> None:
        super().__init__(unit, number, "0")
        self.write_function()

    def write_function(self) -> None:
        out, words, number = self.out, self.frame.words, self.number
        self.heading = f"static int steps{number}(State *s, int32_t *f, int depth)"
        with out.under(self.heading):
            out.line(f"int32_t *callee = f + {self.frame.size};")
            for slot in self.scalars:
                start = f"f[{words[slot]}]" if slot < self.routine.parameters else "0"
                out.line(f"int32_t l{slot} = {start};")
            for slot in self.unplaced_lists():
                self.place_list(slot, f"(f + {words[slot] + 1})", f"f[{words[slot]}]")
            with out.under("if (UNLIKELY(f[0]))"):
                for slot in self.scalars:
                    out.line(f"l{slot} = f[{words[slot]}];")
                for at, step in enumerate(self.routine.code):
                    if isinstance(step, ins.Ask | ins.Fork | ins.Invoke | ins.Join):
                        label = "at" if isinstance(step, ins.Ask | ins.Fork) else "resume"
                        write_redraws(self.expressions, at, self.set_list)
                        out.line(f"if (f[0] == {at + 1}) goto {label}{at};")
            for slot in self.buffers:
                if slot >= self.routine.parameters:
                    out.line(f"f[{words[slot]}] = 0;")
            self.write_code()
            with out.under("suspend:"):
                for slot in self.scalars:
                    out.line(f"f[{words[slot]}] = l{slot};")
                out.line("return 1;")
        # No list lasts over a call of steps, but a search may start while a question is waiting.
        self.limit_depth(2, "s->is_guess != 0")

    def may_be_undone(self, at: int) -> bool:
        """Whether a change that the instruction makes may have to go in the journal."""
        return self.unit.togethers.may_hold(self.number, at)

    def fork_of(self, join: int) -> tuple[int, ins.Fork]:
        forks = enumerate(self.routine.code)
        return next((n, s) for n, s in forks if isinstance(s, ins.Fork) and s.target == join)

    def _suspend(self, at: int) -> str:
        return f"{{ f[0] = {at + 1}; goto suspend; }}"

    def _put(self, start: str, value: ex.Expr, capacity: int) -> None:
        """Writes a value, or a list after its length."""
        if not value.type.is_list:
            self.out.line(f"*({start}) = {self.value(value)};")
            return
        items = self.expressions.items(value)
        self.out.copy(items, Buffer(f"{start} + 1", capacity))
        self.out.line(f"*({start}) = {items.length};")

    def _store(self, step: ins.Store, at: int) -> None:
        unit, slot = self.unit, self.expressions.kept(step.address)
        word = self.out.keep(unit.word(step.variable, slot))
        capacity = unit.capacities.variable(step.variable)
        claimed = slot if unit.program.variables[step.variable].name else "-1"
        if self.may_be_undone(at):
            self.out.line(f"if (IN_TOGETHER(s)) note_store(s, {claimed}, {word}, {1 + capacity});")
        self._put(f"s->table.values + {word}", step.value, capacity)
        if self.probes and (step.value.type.is_list or step.value.type == NUMBER):
            self.probes.probe(f"s->table.values[{word}]", Test.NOTHING)
        if step.variable in unit.watched_variables:
            self.out.line(f"s->stores[{step.variable}]++;")
            bit_sets.after_store(unit, self.out, step.variable, word)
        knowledge.after_store(self.expressions, step, slot)

    def _invoke(self, step: ins.Invoke, at: int) -> None:
        out, unit, frame = self.out, self.unit, self.unit.frames[step.routine]
        with out.under(""):
            out.spend(WORK_PER_TURN, unit.loops.recurs(step))
            out.line(f"open_frame(s, callee, {frame.size}, depth);")
            for slot, argument in enumerate(step.arguments):
                capacity = unit.capacities.local(step.routine, slot)
                self._put(f"callee + {frame.words[slot]}", argument, capacity)
        if step.waits_for_join:
            is_last = int(unit.program.routines[step.routine].kind == "afterwards")
            noted = f"note_call(s, {step.routine}, {is_last}, callee, {frame.parameters_end});"
            out.line(f"if (IN_TOGETHER(s)) {{ {noted} goto at{at + 1}; }}")
        call = f"{unit.function(step.routine, False)}(s, callee, depth + 1)"
        out.line(f"resume{at}: if (UNLIKELY({call})) {self._suspend(at)}")
        self.take_result(step)

    def take_result(self, step: ins.Invoke) -> None:
        if step.result in self.buffers:
            self.set_list(step.result, Items("s->result + 1", "s->result[0]"))
        elif step.result is not None:
            self.out.line(f"l{step.result} = s->result[0];")

    def _return(self, step: ins.Return, at: int) -> None:
        if step.value is not None:
            self._put("s->result", step.value, self.unit.capacities.result(self.number))
        self.out.line("return 0;")

    def _move(self, step: ins.Move, at: int) -> None:
        piece, zone = self.expressions.kept(step.piece), self.expressions.kept(step.zone)
        place = self.expressions.kept(step.position) if step.position else int(step.bottom)
        knowers = self.expressions.kept(step.knowers) if step.knowers else None
        knowledge.before_move(self.expressions, step, piece, zone)
        moved = f"s, {piece}, {zone}, {place}"
        if self.probes:
            self.out.line(f"move_and_probe({moved});")
            return
        if self.may_be_undone(at):
            self.out.line(f"if (IN_TOGETHER(s)) move_and_note({moved}); else")
        self.out.line(f"move({moved});")
        if knowers is not None:
            knowledge.after_insertion(self.expressions, zone, knowers)

    def _shuffle(self, step: ins.Shuffle, at: int) -> None:
        zone = self.expressions.kept(step.zone)
        self.out.line(f"{'shuffle_lazily' if self.probes else 'shuffle'}(s, {zone});")
        knowledge.after_shuffle(self.expressions, zone)

    def _show(self, step: ins.Show | ins.Disclose, at: int) -> None:
        knowledge.reveal(self.expressions, step)

    _disclose = _show

    def _narrow(self, step: ins.Narrow, at: int) -> None:
        if self.probes and not step.silent:
            self.probes.try_values(ex.operands(step))
        facts.narrow(self.expressions, step)

    def _say(self, step: ins.Say, at: int) -> None:
        """Playouts have no narration, but the fuzzer looks for faults in it."""
        if self.probes:
            self.probes.try_phrase(step.phrase)

    def _roll(self, step: ins.Roll, at: int) -> None:
        span, out = step.outcomes, self.out
        if not isinstance(span, ex.Range) or _is_short(span):
            self._roll_from_list(step)
            return
        low, high = self.expressions.kept(span.low), self.expressions.kept(span.high)
        count = out.variable(f"in_range((int64_t){high} - {low} + 1)")
        stream = self.unit.streams[self.unit.die_keys[step.die]]
        with out.under(f"if ({count} > {LIST_LENGTH})"):
            pick = self._pick(stream, count)
            if self.probes:
                pick = f"roll_wide(s, {stream}, {low}, {count})"
            out.line(f"l{step.slot} = {low} + {pick};")
        if not _is_constant(span):
            with out.under("else"):
                self._roll_from_list(step)

    def _roll_from_list(self, step: ins.Roll) -> None:
        sides, stream = (
            self.expressions.items(step.outcomes),
            self.unit.streams[self.unit.die_keys[step.die]],
        )
        self.out.require(f"{sides.length} > 0")
        if self.probes:
            self.probes.never_zero(sides.length)
            self.out.line(f"l{step.slot} = roll(s, {stream}, {', '.join(sides)});")
            return
        self.out.line(f"l{step.slot} = {sides.start}[{self._pick(stream, sides.length)}];")

    def _pick(self, stream: int, count: str) -> str:
        if self.unit.playouts:
            return f"roll_below(s, {stream}, {count})"
        return f"below(next_key(s, {stream}), {count})"

    def _ask(self, step: ins.Ask, at: int) -> None:
        facts.show_tops(self.expressions)
        if self.probes:
            questions.ask_fuzzer(self.probes, step, self._suspend(at))
        else:
            questions.ask(self.expressions, step, self._suspend(at))

    def _fork(self, step: ins.Fork, at: int) -> None:
        facts.show_tops(self.expressions)
        players = self.expressions.items(step.players)
        self.out.line(f"begin_together(s, f + {self.frame.join}, {', '.join(players)});")
        knowledge.after_fork(self.expressions, at, self.frame.join)
        self.out.line(f"goto at{step.target};")

    def _join(self, step: ins.Join, at: int) -> None:
        out, join = self.out, f"f + {self.frame.join}"
        start, fork = self.fork_of(at)
        knowledge.before_join(self.expressions, join)
        out.line(f"if (next_seat(s, {join})) {{ l{fork.slot} = s->seat; goto at{start + 1}; }}")
        with (
            out.under(f"while (repeat_until_call(s, {join}, callee, depth))"),
            out.under(f"resume{at}: switch (({join})[JOIN_ROUTINE])"),
        ):
            for routine in self.unit.deferred_routines:
                call = f"{self.unit.function(routine, False)}(s, callee, depth + 1)"
                out.line(f"case {routine}: if ({call}) {self._suspend(at)} break;")

    def _end(self, step: ins.End, at: int) -> None:
        facts.show_tops(self.expressions)
        out = self.out
        for name, value in (
            ("winners", step.winners),
            ("scores", step.scores),
            ("payoffs", step.payoffs),
        ):
            self._put(f"s->outcome.{name}", value or ex.Const(-1), self.unit.program.players)
        out.line("require_between(s->outcome.winners + 1, *s->outcome.winners, 0, PLAYERS - 1);")
        for index, metric in enumerate(step.metrics):
            out.line(f"s->outcome.metrics[{index}] = {self.value(metric)};")
        out.line(f"s->outcome.ending = {step.ending};")
        out.line("return 1;")


def _is_constant(span: ex.Range) -> bool:
    return isinstance(span.low, ex.Const) and isinstance(span.high, ex.Const)


def _is_short(span: ex.Range) -> bool:
    match span:
        case ex.Range(ex.Const(int() as low), ex.Const(int() as high)):
            return high - low < LIST_LENGTH
    return False
