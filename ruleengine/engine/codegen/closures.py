"""Closures for the instructions that involve chance, knowledge, `together` or the end."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

from ruleengine.engine.codegen.context import Context
from ruleengine.engine.codegen.expressions import function_of
from ruleengine.engine.codegen.writer import Closure
from ruleengine.engine.faults import Fault, nothing_to_roll, too_many_sides
from ruleengine.engine.operations import narrowing, table, together
from ruleengine.engine.state import events
from ruleengine.engine.state.chance import Draw, WideOutcomes, below, consult, stream_key
from ruleengine.engine.state.keys import value_key
from ruleengine.engine.state.layout import mask_of
from ruleengine.engine.state.observations import describe
from ruleengine.engine.state.position import WAIT, Frame, Outcome, Position
from ruleengine.program.ir import expressions as ex
from ruleengine.program.ir import instructions as ins
from ruleengine.program.limits import LARGEST_NUMBER, LIST_LENGTH, WORK_BETWEEN_ANSWERS


class ClosureMaker:
    """For the routine that starts at `base`. A closure gives the next program counter."""

    def __init__(self, context: Context, base: int) -> None:
        self.context, self.base, self.value = context, base, partial(function_of, context)

    def closure(self, step: ins.Instruction, after: int) -> Closure:
        make: Callable[[Any, int], Closure] = getattr(self, "_" + type(step).__name__.lower())
        return make(step, after)

    def _audience(self, seats: ex.Expr | None) -> Closure:
        everyone = self.context.layout.everyone
        if seats is None:
            return lambda s, f: everyone
        listed = self.value(seats)
        return lambda s, f: mask_of(listed(s, f))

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
            together.show(s, pieces(s, f), audience(s, f), step.unnoticed)
            return after

        return show

    def _narrow(self, step: ins.Narrow, after: int) -> Closure:
        pieces, values = self.value(step.pieces), self.value(step.values)
        audience = self._audience(step.audience)

        def narrow(s: Position, f: Frame) -> int:
            if s.knowledge is None:
                return after
            work, depth, s.work = s.work, s.depth, WORK_BETWEEN_ANSWERS
            try:
                narrowing.narrow(s, step, pieces(s, f), values(s, f), audience(s, f))
            except Fault:
                if not step.silent:
                    raise
            finally:
                s.work, s.depth = work, depth
            return after

        return narrow

    def _disclose(self, step: ins.Disclose, after: int) -> Closure:
        address, audience = self.value(step.address), self._audience(step.audience)

        def disclose(s: Position, f: Frame) -> int:
            together.disclose(s, address(s, f), audience(s, f))
            return after

        return disclose

    def _sides(self, outcomes: ex.Expr) -> Closure:
        """A range is not made into a list, so it may be wide."""
        if not isinstance(outcomes, ex.Range):
            return self.value(outcomes)
        ends = self.value(ex.MakeList((outcomes.low, outcomes.high)))

        def sides(s: Position, f: Frame) -> range:
            low, high = ends(s, f)
            if high - low >= LARGEST_NUMBER:
                raise too_many_sides(outcomes.place)
            numbers = range(low, high + 1)
            s.work -= len(numbers) >> 4 if len(numbers) <= LIST_LENGTH else 0
            return numbers

        return sides

    def _roll(self, step: ins.Roll, after: int) -> Closure:
        outcomes, audience = self._sides(step.outcomes), self._audience(step.audience)
        program = self.context.program
        name = f"roll in {program.dice[step.die]}"
        stream, key = stream_key(name), partial(value_key, program)

        def roll(s: Position, f: Frame) -> int:
            sides = outcomes(s, f)
            if not sides:
                raise nothing_to_roll(step.place)
            turn, bits = table.next_key(s, stream)
            pick = below(bits, len(sides))
            if s.oracle is not None or s.knowledge is not None:
                draw = Draw(name, turn, number=s.rolls)
                keys: Sequence[str] = (
                    WideOutcomes(sides)
                    if len(sides) > LIST_LENGTH
                    else [key(step.type, describe(s, step.type, side)) for side in sides]
                )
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

    def _whole_answer(self, step: ins.Say, question: ins.Ask, after: int) -> Closure:
        player, *values = map(self.value, step.phrase.arguments)
        (branch,) = question.branches

        def log(s: Position, f: Frame) -> int:
            if s.knowledge is not None:
                seat, pairs = player(s, f), zip(branch.fields, values, strict=True)
                looker = question.look << seat
                told = tuple(
                    events.also_seen_by(describe(s, p.type, v(s, f)), looker) for p, v in pairs
                )
                audience = s.layout.everyone if s.seat is None else 1 << seat
                s.record(events.Answered(audience, seat, question, branch, told, ""))
            return after

        return log

    def _say(self, step: ins.Say, after: int) -> Closure:
        if step.answer is not None:
            return self._whole_answer(step, step.answer, after)
        arguments = list(
            zip(step.phrase.types, map(self.value, step.phrase.arguments), strict=True)
        )
        audience, everyone = self._audience(step.audience), self.context.layout.everyone

        def say(s: Position, f: Frame) -> int:
            if s.knowledge is not None:
                told = tuple(
                    describe(s, type_, value(s, f), everyone) for type_, value in arguments
                )
                s.knowledge.disclosures += step.announced
                together.record(s, events.Said(audience(s, f), step, told))
            return after

        return say

    def _fork(self, step: ins.Fork, after: int) -> Closure:
        players, join, context = self.value(step.players), self.base + step.target, self.context

        def fork(s: Position, f: Frame) -> int:
            s.pc = join
            context.start_together(s, sorted(set(players(s, f))))
            return WAIT if s.waiting() else join

        context.forks[join] = (after, step.slot)
        return fork

    def _join(self, step: ins.Join, after: int) -> Closure:
        return lambda s, f: together.join(s, f, after - 1)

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
