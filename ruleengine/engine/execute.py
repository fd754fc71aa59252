"""Turns instructions into closures, each of which gives the next program counter."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING, Any

from ruleengine.engine import asking, events, table, together
from ruleengine.engine.chance import Draw, below, consult, stream_key
from ruleengine.engine.evaluate import too_deep
from ruleengine.engine.faults import Fault, OutOfWork
from ruleengine.engine.folds import Closure
from ruleengine.engine.layout import mask_of
from ruleengine.engine.position import WAIT, Frame, Outcome, Position
from ruleengine.engine.sights import describe
from ruleengine.engine.wording import Wording
from ruleengine.program import expressions as ex
from ruleengine.program import instructions as ins
from ruleengine.program.limits import CALL_DEPTH, WORK_PER_TURN

if TYPE_CHECKING:
    from ruleengine.engine.machine import Machine


class Executor:
    """Makes the closures of one routine, whose first instruction is at `base`."""

    def __init__(self, machine: Machine, base: int, is_pure: bool) -> None:
        self.machine, self.base, self.is_pure = machine, base, is_pure
        self.value = machine.evaluator.closure

    def closure(self, step: ins.Instruction, index: int) -> Closure:
        make: Callable[[Any, int], Closure] = getattr(self, "_" + type(step).__name__.lower())
        return make(step, self.base + index + 1)

    def _audience(self, seats: ex.Expr | None) -> Closure:
        everyone = self.machine.layout.everyone
        if seats is None:
            return lambda s, f: everyone
        listed = self.value(seats)
        return lambda s, f: mask_of(listed(s, f))

    def _setlocal(self, step: ins.SetLocal, after: int) -> Closure:
        slot, value = step.slot, self.value(step.value)

        def set_local(s: Position, f: Frame) -> int:
            f[slot] = value(s, f)
            return after

        return set_local

    def _store(self, step: ins.Store, after: int) -> Closure:
        address, value = self.value(step.address), self.value(step.value)

        def store(s: Position, f: Frame) -> int:
            slot, new = address(s, f), value(s, f)
            if s.seat is not None:
                together.note_store(s, slot, step)
            if s.knowledge is None:
                s.values[slot] = new
            else:
                table.store(s, slot, new, step.obvious)
            return after

        return store

    def _jump(self, step: ins.Jump, after: int) -> Closure:
        target = self.base + step.target
        if target >= after:
            return lambda s, f: target

        def again(s: Position, f: Frame) -> int:
            s.work -= WORK_PER_TURN
            if s.work < 0:
                raise OutOfWork(step.place)
            return target

        return again

    def _jumpunless(self, step: ins.JumpUnless, after: int) -> Closure:
        # A backward one only passes over an item of a list, so it cannot loop for ever.
        test, target = self.value(step.condition), self.base + step.target
        return lambda s, f: after if test(s, f) else target

    def _switch(self, step: ins.Switch, after: int) -> Closure:
        value, targets = self.value(step.value), [self.base + target for target in step.targets]
        return lambda s, f: targets[value(s, f)]

    def _next(self, step: ins.Next, after: int) -> Closure:
        items, cursor, slot, done = step.items, step.cursor, step.slot, self.base + step.target

        def next_item(s: Position, f: Frame) -> int:
            index = f[cursor]
            if index >= len(f[items]):
                return done
            f[slot] = f[items][index]
            f[cursor] = index + 1
            return after

        return next_item

    def _invoke(self, step: ins.Invoke, after: int) -> Closure:
        arguments = [self.value(argument) for argument in step.arguments]
        entry, result = self.machine.entries[step.routine], step.result
        blank = self.machine.blank_frame(step.routine)[len(arguments) :]

        def invoke(s: Position, f: Frame) -> int:
            frame = [argument(s, f) for argument in arguments] + blank if arguments else blank[:]
            if s.seat is not None and step.waits_for_join:
                s.put_off += (("call", entry, tuple(frame)),)
                return after
            s.work -= WORK_PER_TURN
            if len(s.stack) >= CALL_DEPTH or s.work < 0:
                raise too_deep(step.place) if s.work >= 0 else OutOfWork(step.place)
            s.stack.append((after, f, result))
            s.frame = frame
            return entry

        return invoke

    def _return(self, step: ins.Return, after: int) -> Closure:
        value = self.value(step.value or ex.Const(0))

        def give(s: Position, f: Frame) -> int:
            f[-1] = value(s, f)
            return WAIT

        def leave(s: Position, f: Frame) -> int:
            result = value(s, f)
            if not s.stack:
                return WAIT
            pc, s.frame, slot = s.stack.pop()
            if slot is not None:
                s.frame[slot] = result
            return pc

        return give if self.is_pure else leave

    def _move(self, step: ins.Move, after: int) -> Closure:
        piece, zone = self.value(step.piece), self.value(step.zone)
        bottom, with_the_rest, perform = step.bottom, step.with_the_rest, table.move

        def move(s: Position, f: Frame) -> int:
            moved, to = piece(s, f), zone(s, f)
            if s.seat is not None:
                together.note_move(s, moved, to, step)
            perform(s, moved, to, bottom, with_the_rest)
            return after

        return move

    def _shuffle(self, step: ins.Shuffle, after: int) -> Closure:
        zone = self.value(step.zone)

        def shuffle(s: Position, f: Frame) -> int:
            number = zone(s, f)
            s.work -= len(s.zones[number])
            table.shuffle(s, number)
            return after

        return shuffle

    def _show(self, step: ins.Show, after: int) -> Closure:
        pieces, audience = self.value(step.pieces), self._audience(step.audience)

        def show(s: Position, f: Frame) -> int:
            together.show(s, pieces(s, f), audience(s, f))
            return after

        return show

    def _disclose(self, step: ins.Disclose, after: int) -> Closure:
        address, audience = self.value(step.address), self._audience(step.audience)

        def disclose(s: Position, f: Frame) -> int:
            together.disclose(s, address(s, f), audience(s, f))
            return after

        return disclose

    def _roll(self, step: ins.Roll, after: int) -> Closure:
        outcomes, audience = self.value(step.outcomes), self._audience(step.audience)
        program = self.machine.program
        name = f"roll in {program.dice[step.die]}"
        stream, key = stream_key(name), Wording(program).key

        def roll(s: Position, f: Frame) -> int:
            sides = outcomes(s, f)
            if not sides:
                raise Fault(step.place, "there is nothing to roll: the list of outcomes is empty")
            turn, bits = table.next_key(s, stream)
            pick = below(bits, len(sides))
            if s.oracle is not None or s.knowledge is not None:
                draw = Draw(name, turn, number=s.rolls)
                keys = [key(step.type, describe(s, step.type, side)) for side in sides]
                pick = consult(s.oracle, draw, keys, pick) if s.oracle else pick
                s.rolls += 1
                if s.knowledge is not None:
                    s.knowledge.disclosures += 1
                    s.record(events.Drawn(0, draw, keys[pick]))
                    rolled = describe(s, step.type, sides[pick])
                    s.record(events.Rolled(audience(s, f), step.type, rolled))
            f[step.slot] = sides[pick]
            return after

        return roll

    def _say(self, step: ins.Say, after: int) -> Closure:
        arguments = list(
            zip(step.phrase.types, map(self.value, step.phrase.arguments), strict=True)
        )
        audience, everyone = self._audience(step.audience), self.machine.layout.everyone

        def say(s: Position, f: Frame) -> int:
            if s.knowledge is not None:
                told = tuple(
                    describe(s, type_, value(s, f), everyone) for type_, value in arguments
                )
                s.knowledge.disclosures += step.announced
                together.record(s, events.Said(audience(s, f), step, told))
            return after

        return say

    def _ask(self, step: ins.Ask, after: int) -> Closure:
        question = asking.Question(step, self.value, self.base, after - 1)
        self.machine.questions[after - 1] = question
        return question.ask

    def _fork(self, step: ins.Fork, after: int) -> Closure:
        players, join, machine = self.value(step.players), self.base + step.target, self.machine

        def fork(s: Position, f: Frame) -> int:
            s.pc = join
            together.start(machine, s, sorted(set(players(s, f))))
            return WAIT if s.waiting() else join

        machine.forks[join] = (after, step.slot)
        return fork

    def _join(self, step: ins.Join, after: int) -> Closure:
        return lambda s, f: together.join(s, f, after - 1)

    def _assert(self, step: ins.Assert, after: int) -> Closure:
        test = self.value(step.condition)

        def check(s: Position, f: Frame) -> int:
            skipped = (step.thorough and s.knowledge is None) or step.message in s.excused
            if not skipped and not test(s, f):
                raise Fault(step.place, step.message)
            return after

        return check

    def _end(self, step: ins.End, after: int) -> Closure:
        winners, scores = self.value(step.winners), self.value(step.scores)
        payoffs = self.value(step.payoffs) if step.payoffs else None
        metrics = self.value(ex.MakeList(step.metrics))

        def end(s: Position, f: Frame) -> int:
            won, scored = winners(s, f), scores(s, f)
            paid = payoffs(s, f) if payoffs else None
            s.outcome = Outcome(step.ending, won, scored, paid, metrics(s, f))
            s.pc = after - 1
            if s.knowledge is not None:
                s.record(events.Ended(s.layout.everyone, step.ending, won, scored))
            return WAIT

        return end
