"""What one seat could work out for itself about what follows its answer.

The rules run on a copy in which all that the seat does not know is guarded, and stop at the first
step that reads any of it, uses chance or involves another seat. Up to there the run has read only
what the seat knows, so whether it stops, and where, is no secret either.
"""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any, cast
from weakref import WeakKeyDictionary

from ruleengine.engine.codegen.writer import Closure
from ruleengine.engine.faults import Fault
from ruleengine.engine.operations.copies import is_visible
from ruleengine.engine.runtime.machine import Machine
from ruleengine.engine.state.guards import Backs, Guarded, GuardedZones, Unseen
from ruleengine.engine.state.position import WAIT, Answer, Frame, Position
from ruleengine.program import limits
from ruleengine.program.analysis.asked_locals import AskedLocals
from ruleengine.program.analysis.control_flow import ControlFlow, written_slots
from ruleengine.program.analysis.secrets import has_this
from ruleengine.program.ir import instructions as ins
from ruleengine.program.ir.model import Program
from ruleengine.program.ir.values import NONE, PLAYER, Value


class _TurnEnds(Unseen):
    """The run stops because the seat has finished, and not at something that it might learn."""


class Foresight:
    """A seat's question, or the end of its part in a `together`, as far as it can see ahead."""

    def __init__(self, runner: _Runner, position: Position) -> None:
        self._runner, self._position = runner, position

    @classmethod
    def at(cls, machine: Machine, thread: Position) -> Foresight:
        """From the question that is waiting in a position with knowledge, which is untouched."""
        frames = [(thread.pc, thread.frame), *((pc, frame) for pc, frame, _ in thread.stack)]
        sees_cards = all(
            is_visible(thread, frame[0], thread.asked)
            for pc, frame in frames
            if has_this(machine.program.routines[machine.routine_at[pc]])
        )
        runners = _runners.setdefault(machine, {})
        if sees_cards not in runners:
            runners[sees_cards] = _Runner(machine.program, sees_cards)
        return cls(runners[sees_cards], runners[sees_cards].guarded(thread))

    @property
    def pc(self) -> int:
        return self._position.pc

    @property
    def answers(self) -> list[Answer]:
        """None are left once the seat has finished its part in a `together`."""
        return self._position.answers or []

    @property
    def continues(self) -> bool:
        """Whether the question is a later step of an answer that holds a set."""
        return bool(self.answers) and self._runner.machine.question(self.pc).step.continues

    @property
    def gathers(self) -> bool:
        """Whether the question is that of a `choose_some`."""
        return self._runner.gathers(self.pc)

    def after(self, answer: Answer) -> Foresight | None:
        """None if the answer might tell the seat something, or might end its turn."""
        try:
            return self._after(answer)
        except (Unseen, Fault):
            return None

    def is_last_pick(self, answer: Answer) -> bool:
        """Whether the question is asked until it is declined, yet this answer, which tells the
        seat nothing, leaves no more to pick."""
        if not self._runner.is_asked_until_declined(self.pc):
            return False
        try:
            return self._after(answer).pc != self.pc
        except (Unseen, Fault) as stop:
            return isinstance(stop, _TurnEnds)

    def _after(self, answer: Answer) -> Foresight:
        position, machine = self._position.clone(), self._runner.machine
        position.answers, position.work = None, limits.WORK_BETWEEN_ANSWERS
        machine.run(position, machine.question(position.pc).take(position.frame, answer))
        return Foresight(self._runner, position)


@contextmanager
def _unguarded(s: Any) -> Iterator[None]:
    guards = s.zones, s.where, s.faces, s.values
    s.zones, s.where, s.faces, s.values = (guard.items for guard in guards)
    try:
        yield
    finally:
        s.zones, s.where, s.faces, s.values = guards


def _require_known(s: Position, pieces: Value) -> None:
    for piece in pieces if isinstance(pieces, tuple) else (pieces,):
        if piece >= 0 and cast(Guarded, s.faces).is_hidden(piece):
            raise Unseen


class _Runner:
    """A machine for one program, which checks each instruction before it runs."""

    def __init__(self, program: Program, sees_cards: bool) -> None:
        self.program, self.locals = program, AskedLocals(program, sees_cards)
        self.machine = Machine(program, self._checked)

    def _place(self, pc: int) -> tuple[int, int]:
        routine = self.machine.routine_at[pc]
        return routine, pc - self.machine.entries[routine]

    def gathers(self, pc: int) -> bool:
        return bool(self.locals.gathered(*self._place(pc)))

    def is_asked_until_declined(self, pc: int) -> bool:
        """Whether a pick can lead straight back to the question for one seat, and a pass cannot."""
        number, at = self._place(pc)
        routine = self.program.routines[number]
        step, flow = routine.code[at], ControlFlow(routine)
        assert isinstance(step, ins.Ask)
        stops = {
            index
            for index, each in enumerate(routine.code)
            if isinstance(each, ins.Ask)
            or any(routine.locals[slot].sure == PLAYER for slot in written_slots(each))
        }
        loops = {(b.declines, at in flow.up_to(b.target, stops)) for b in step.branches}
        return loops == {(False, True), (True, False)}

    def guarded(self, thread: Position) -> Position:
        assert thread.knowledge is not None
        seat, layout, knowledge = thread.asked, thread.layout, thread.knowledge
        unseen = {p for p in range(len(thread.faces)) if not is_visible(thread, p, seat)}
        # To remember that a hand holds a piece is not to know which one it is.
        pieces = {p for p in unseen if knowledge.pools[seat][p] or layout.is_hand[thread.where[p]]}
        zones = {thread.where[piece] for piece in pieces}
        slots = {slot for slot, seats in knowledge.secret_viewers.items() if not seats >> seat & 1}
        slots.update(slot for piece in unseen for slot in layout.piece_slots.get(piece, ()))
        for number, family in enumerate(self.program.variables):
            if not family.shown and self.locals.secrets.fills(number):
                slots.update(family.slots)
        s: Any = thread.clone()
        s.knowledge = s.oracle = None
        s.zones = GuardedZones(s.zones, zones.__contains__)
        s.where = Guarded(s.where, pieces.__contains__)
        s.faces = Guarded(list(s.faces), pieces.__contains__)
        s.values = Guarded(s.values, slots.__contains__)
        s.frame = self._frame(s.frame, s.pc, seat)
        s.stack = [(pc, self._frame(frame, pc, seat), result) for pc, frame, result in s.stack]
        return cast(Position, s)

    def _frame(self, frame: Frame, pc: int, seat: int) -> Guarded:
        routine, at = self._place(pc)
        types = self.program.routines[routine].locals
        own = frozenset(n for n, t in enumerate(types) if t.sure == PLAYER and frame[n] == seat)
        # A local that holds the seat by a secret's doing cannot be known to hold it.
        own = frozenset(n for n in own if not self.locals.is_unknown(routine, at, n, frozenset()))
        return Guarded(frame, lambda n: n >= 0 and self.locals.is_unknown(routine, at, n, own))

    def _checked(self, pc: int, run: Closure) -> Closure:
        step = self.machine.instruction(pc)
        check = getattr(self, "_" + type(step).__name__.lower(), None)
        return check(step, pc, run) if check else run

    def _stop(self, step: ins.Instruction, pc: int, run: Closure) -> Closure:
        def stop(s: Position, f: Frame) -> int:
            raise Unseen

        return stop

    _roll = _shuffle = _fork = _end = _stop

    def _narrow(self, step: ins.Narrow, pc: int, run: Closure) -> Closure:
        return run if step.silent else self._stop(step, pc, run)

    def _assert(self, step: ins.Assert, pc: int, run: Closure) -> Closure:
        return run if step.invariant is None else lambda s, f: pc + 1

    def _invoke(self, step: ins.Invoke, pc: int, run: Closure) -> Closure:
        """An open answer that sets off a card's own steps is a play, and not one of some picks."""
        if self.program.routines[step.routine].kind != "field":
            return run
        stop = self._stop(step, pc, run)
        return lambda s, f: (stop if s.seat is None else run)(s, f)

    def _return(self, step: ins.Return, pc: int, run: Closure) -> Closure:
        routine = self.machine.routine_at[pc]

        def leave(s: Position, f: Any) -> Any:
            was_running = isinstance(f, Guarded)
            ends_phase = s.seat is None and self.program.routines[routine].is_phase
            if was_running and (ends_phase or self.locals.hides_caller(routine)):
                raise _TurnEnds if ends_phase else Unseen
            return run(s, f)

        return leave

    def _setlocal(self, step: ins.SetLocal | ins.Next, pc: int, run: Closure) -> Closure:
        """Outside `together`, a turn ends when a name for the seat moves on, even back to it."""
        types = self.program.routines[self.machine.routine_at[pc]].locals
        if not any(types[slot].sure == PLAYER for slot in written_slots(step)):
            return run

        def assign(s: Position, f: Any) -> Any:
            had_seat = s.seat is None and isinstance(f, Guarded) and f[step.slot] == s.asked
            following = run(s, f)
            if had_seat and (isinstance(step, ins.Next) or f[step.slot] != s.asked):
                raise _TurnEnds
            return following

        return assign

    _next = _setlocal

    def _store(self, step: ins.Store, pc: int, run: Closure) -> Closure:
        """The same, for a variable such as the active player."""
        if self.program.variables[step.variable].type.sure != PLAYER:
            return run
        address = self.machine.closure(step.address)

        def store(s: Position, f: Frame) -> Any:
            if s.seat is None and s.values[address(s, f)] == s.asked:
                raise _TurnEnds
            return run(s, f)

        return store

    def _move(self, step: ins.Move, pc: int, run: Closure) -> Closure:
        piece, zone = self.machine.closure(step.piece), self.machine.closure(step.zone)
        place = step.position and self.machine.closure(step.position)

        def move(s: Position, f: Frame) -> Any:
            _require_known(s, piece(s, f))
            zone(s, f)
            if place:
                place(s, f)
            with _unguarded(s):
                return run(s, f)

        return move

    def _show(self, step: ins.Show, pc: int, run: Closure) -> Closure:
        pieces = self.machine.closure(step.pieces)

        def show(s: Position, f: Frame) -> int:
            _require_known(s, pieces(s, f))
            return pc + 1

        return show

    def _disclose(self, step: ins.Disclose, pc: int, run: Closure) -> Closure:
        address = self.machine.closure(step.address)

        def disclose(s: Position, f: Frame) -> int:
            s.values[address(s, f)]
            return pc + 1

        return disclose

    def _ask(self, step: ins.Ask, pc: int, run: Closure) -> Closure:
        question, gathers = self.machine.question(pc), self.gathers(pc)
        types = step.prompt.types if step.prompt else ()

        def ask(s: Position, f: Frame) -> Any:
            if question.player(s, f) != s.asked:
                raise _TurnEnds
            if step.look:
                _require_known(s, tuple(question.pieces(s, f)))
            if gathers and pc == s.pc:  # It offers the rest of what it did, hidden pieces too.
                with _unguarded(s):
                    following = run(s, f)
            else:
                following = run(s, f)
            for type_, shown in zip(types, question.prompt, strict=True):
                value = shown(s, f) if following == WAIT else NONE
                if isinstance(value, Backs):
                    raise Unseen
                if type_.erased.base == "piece":
                    _require_known(s, value)
            return following

        return ask


_runners: WeakKeyDictionary[Machine, dict[bool, _Runner]] = WeakKeyDictionary()
