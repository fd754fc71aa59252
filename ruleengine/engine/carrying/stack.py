"""Finds where each running phase, function and trigger stands in the new rules."""

from __future__ import annotations

from collections.abc import Hashable, Iterator, Mapping, Sequence
from functools import cache, partial
from typing import Any

from ruleengine.engine.carrying.locals import Code, FrameCarrier, Rewrite, Running
from ruleengine.engine.carrying.names import Gone, Renumbering
from ruleengine.engine.carrying.refusal import CannotCarryOn
from ruleengine.engine.runtime.machine import Machine
from ruleengine.engine.state import events
from ruleengine.engine.state.position import KnownAnswer, Position
from ruleengine.i18n import problem
from ruleengine.program.ir import instructions as ins
from ruleengine.program.ir.model import Program

Effect = tuple[Any, ...]
"""Something that a join has still to do, as `operations/together.py` notes it."""


class StackCarrier:
    def __init__(self, old: Machine, new: Machine, names: Renumbering) -> None:
        self.old, self.new, self.names = old, new, names
        olds, news = cache(partial(Code, old.program)), cache(partial(Code, new.program))
        self._rewrite = cache(lambda was, now: Rewrite(olds(was), news(now)))

    def carry(self, was: Position, now: Position) -> None:
        """Sets the stack, the counter and what waits for a join. `now` has its table already."""
        frames = FrameCarrier(self.names, self.new, now)
        olds = self._running(was)
        news: list[tuple[Code, Running]] = []
        number = self.new.program.main
        for depth, old in enumerate(olds):
            rewrite = self._rewrite(old.routine, number)
            had, has = (code.routine.kind == "event" for code in (rewrite.old, rewrite.new))
            if had != has:
                self._require_no_replacement(olds, rewrite.new)
            if had and not has and old.at == _own_call(rewrite.old):
                continue
            if has and not had:
                at = _own_call(rewrite.new)
                frame = frames.frame(rewrite, old, at, news[-1])
                news.append((rewrite.new, Running(number, at, frame)))
                number = _callee(rewrite.new, at)
                rewrite = self._rewrite(old.routine, number)
            at, is_last = self._point(rewrite, old.at), depth == len(olds) - 1
            # A sample or a search plays the `together` again from its start.
            needed_from = _fork_of(rewrite.new, at) if is_last and was.forks else at
            old_from = _fork_of(rewrite.old, old.at) if is_last and was.forks else old.at
            caller = news[-1] if news else None
            frame = frames.frame(rewrite, old._replace(at=old_from), needed_from, caller)
            news.append((rewrite.new, Running(number, at, frame)))
            if is_last:
                break
            if isinstance(old.frame[-1], tuple):
                frame[-1] = self._effects(old.frame[-1], frames)
                number = self._deferred(olds[depth + 1].routine)
            else:
                number = _callee(rewrite.new, at)
        self._install(now, news)
        now.put_off = self._effects(was.put_off, frames)
        now.given = self._given(was.given)

    def _running(self, position: Position) -> list[Running]:
        """A caller's counter is past its call, except at a join, which it repeats."""
        callers = [(pc - (not isinstance(f[-1], tuple)), f) for pc, f, _ in position.stack]
        return [
            Running(self.old.routine_at[pc], pc - self.old.entries[self.old.routine_at[pc]], frame)
            for pc, frame in (*callers, (position.pc, position.frame))
        ]

    def _install(self, position: Position, running: Sequence[tuple[Code, Running]]) -> None:
        for code, (number, at, frame) in running:
            pc, step = self.new.entries[number] + at, code.routine.code[at]
            if isinstance(step, ins.Invoke):
                position.stack.append((pc + 1, frame, step.result))
            elif isinstance(frame[-1], tuple):
                position.stack.append((pc, frame, None))
            else:
                position.pc, position.frame = pc, frame

    def _point(self, rewrite: Rewrite, at: int) -> int:
        """The new instruction that waits as the old one does, inside the same `together` if any."""
        old, new = rewrite.old, rewrite.new
        found = self._counterpart(rewrite, at)
        if found is None:
            step = old.outline.step(old.routine.code[at].origin.step)
            around = (rewrite.steps.get(each) for each in step.around()) if step else ()
            nearest = next(filter(None, around), None)
            message = problem(
                "carry-step-missing",
                "the game is at a step of `{routine}` that the new rules no longer have",
                routine=new.routine.name,
            )
            raise CannotCarryOn(nearest.ref.place if nearest else new.routine.place, message)
        join = _join_around(old, at)
        moved, around_now = join and self._counterpart(rewrite, join), _join_around(new, found)
        if moved != around_now or (join is None) != (around_now is None):
            message = problem(
                "carry-together-changed",
                "the game is at this step, which has moved into or out of a `together`",
            )
            raise CannotCarryOn(new.routine.code[found].place, message)
        return found

    def _counterpart(self, rewrite: Rewrite, at: int) -> int | None:
        old, new = rewrite.old, rewrite.new
        step = old.outline.step(old.routine.code[at].origin.step)
        if step not in rewrite.steps:
            return None
        label = _label(old.program, old.routine.code[at], self.names.triggers)
        olds, news = (
            [
                position
                for position, each in enumerate(code.routine.code)
                if code.outline.step(each.origin.step) is own
                and _label(code.program, each, numbers) == label
            ]
            for code, own, numbers in (
                (old, step, self.names.triggers),
                (new, rewrite.steps[step], None),
            )
        )
        return news[olds.index(at)] if len(olds) == len(news) else None

    def _require_no_replacement(self, running: Sequence[Running], code: Code) -> None:
        """Which `instead` triggers may run depends on frames that would be added or dropped."""
        triggers = (self.old.program.routines[each.routine].origin.trigger for each in running)
        if any(trigger and trigger.timing == "instead" for trigger in triggers):
            raise _trigger_changed(code.routine)

    def _deferred(self, number: int) -> int:
        """The new routine for a call that waits for a join."""
        old, program = self.old.program.routines[number], self.new.program
        for routine in program.routines:
            for step in routine.code:
                if isinstance(step, ins.Invoke) and step.waits_for_join:
                    if program.routines[step.routine].name != old.name:
                        continue
                    pair = self._rewrite(number, step.routine)
                    types = ((old.locals[n], pair.new.routine.locals[n]) for n in pair.old.inputs)
                    if pair.old.inputs == pair.new.inputs and all(
                        self.names.fits(*both) for both in types
                    ):
                        return step.routine
        raise _trigger_changed(program.routines[program.main])

    def _effects(self, effects: Sequence[Effect], frames: FrameCarrier) -> tuple[Effect, ...]:
        return tuple(new for old in effects for new in self._effect(old, frames))

    def _effect(self, effect: Effect, frames: FrameCarrier) -> Iterator[Effect]:
        """Nothing, if it was to be done to something that has gone."""
        names, program = self.names, self.new.program
        match effect:
            case ("move", piece, zone, *rest) | ("move past", _, piece, zone, *rest):
                if piece in names.pieces and zone not in names.zones:
                    raise together_lost(program)
                if piece in names.pieces:
                    yield "move", names.pieces[piece], names.zones[zone], *rest
            case "show", pieces, *rest:
                yield "show", tuple(names.pieces[p] for p in pieces if p in names.pieces), *rest
            case "disclose", slot, *rest:
                if slot in names.variables:
                    yield "disclose", names.variables[slot], *rest
            case "apply", tell, ins.Narrow() as step, pieces, *rest:
                kind = step.pieces.type.table  # The fact has a value for each of its faces.
                ids = [table.ids for table in program.tables[kind : kind + 1]]
                if ids != [self.old.program.tables[kind].ids]:
                    raise together_lost(program)
                kept = tuple(names.pieces[p] for p in pieces if p in names.pieces)
                yield "apply", tell, step, kept, *rest
            case "event", event:
                yield "event", events.earlier(event, self.old.program)
            case "call" | "last call" as what, entry, arguments:
                was = Running(self.old.routine_at[entry], 0, list(arguments))
                is_trigger = self.old.program.routines[was.routine].local_ref(0).holds_handlers
                if not is_trigger or names.handler(arguments[0]) is not None:
                    number = self._deferred(was.routine)
                    frame = frames.frame(self._rewrite(was.routine, number), was, 0, None)
                    yield what, self.new.entries[number], tuple(frame)
                elif self.old.program.routines[was.routine].name.startswith("instead "):
                    raise together_lost(program)
            case _:
                raise TypeError(f"no way to carry `{effect[0]}` is known")

    def _given(self, given: Sequence[KnownAnswer]) -> tuple[KnownAnswer, ...]:
        """Only a search reads these, so they are dropped if one of them has no counterpart."""
        try:
            return tuple(self._answer(*told) for told in given)
        except Gone:
            return ()

    def _answer(self, pc: int, answer: Sequence[int]) -> KnownAnswer:
        number = self.old.routine_at[pc]
        old, asked = self.old.program.routines[number], self.old.question(pc).step
        branch = asked.branches[answer[0]]
        for now, routine in enumerate(self.new.program.routines):
            if (routine.name, routine.kind) != (old.name, old.kind):
                continue
            rewrite = self._rewrite(number, now)
            inputs = ((old.locals[a], routine.locals[b]) for b, a in rewrite.inputs().items())
            at = self._counterpart(rewrite, pc - self.old.entries[number])
            if at is None or not all(self.names.fits(*both) for both in inputs):
                continue
            question = self.new.question(self.new.entries[now] + at)
            for index, new in enumerate(question.step.branches):
                types = [(a.type, b.type) for a, b in zip(branch.fields, new.fields, strict=False)]
                is_alike = (new.name, len(new.fields)) == (branch.name, len(branch.fields))
                if is_alike and all(self.names.fits(*both) for both in types):
                    values = [
                        self.names.item(v, t) for v, (t, _) in zip(answer[1:], types, strict=True)
                    ]
                    if None in values:
                        raise Gone
                    return KnownAnswer(question.pc, (index, *(v or 0 for v in values)))
        raise Gone


def _label(program: Program, step: ins.Instruction, numbers: Mapping[int, int] | None) -> Hashable:
    """What an instruction waits for. `numbers` turns an old trigger's number into the new one."""
    if not isinstance(step, ins.Invoke):
        return type(step)
    callee = program.routines[step.routine]
    if (trigger := callee.origin.trigger) is not None:
        return trigger.number if numbers is None else numbers.get(trigger.number)
    return callee.name, callee.origin.row


def _callee(code: Code, at: int) -> int:
    call = code.routine.code[at]
    assert isinstance(call, ins.Invoke)
    return call.routine


def _own_call(wrapper: Code) -> int:
    """Where a routine that runs triggers around a function calls the function itself."""
    for at, step in enumerate(wrapper.routine.code):
        if isinstance(step, ins.Invoke) and not step.waits_for_join:
            return at
    raise _trigger_changed(wrapper.routine)


def _forks(code: Code) -> Iterator[tuple[int, int]]:
    """Where each `together` starts and where it joins."""
    return ((at, s.target) for at, s in enumerate(code.routine.code) if isinstance(s, ins.Fork))


def _fork_of(code: Code, join: int) -> int:
    return next(start for start, end in _forks(code) if end == join)


def _join_around(code: Code, at: int) -> int | None:
    return next((end for start, end in _forks(code) if start < at < end), None)


def _trigger_changed(routine: ins.Routine) -> CannotCarryOn:
    message = problem(
        "carry-trigger-changed",
        "a trigger is under way in `{routine}`, and the new rules have changed what sets it off",
        routine=routine.name,
    )
    return CannotCarryOn(routine.place, message)


def together_lost(program: Program) -> CannotCarryOn:
    message = problem(
        "carry-together-lost",
        "the players are answering together, with something that the new rules no longer have",
    )
    return CannotCarryOn(program.routines[program.main].place, message)
