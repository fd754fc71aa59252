"""A seat's unsent answers, which it may take back until it confirms them.

A draft is played on a copy, and grows only while the seat learns nothing by it. An answer that
might tell it something ends the draft, and is not played until it is sent. So all that a draft
shows follows from what the seat already knew, and taking picks back is no way to peek.
"""

from __future__ import annotations

from collections.abc import Hashable, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import islice
from typing import NamedTuple

from ruleengine.engine.faults import IllegalAction, RuleFault
from ruleengine.engine.game import State, find_answer, shortlist
from ruleengine.engine.presentation.actions import Action, log_answer
from ruleengine.engine.presentation.texts import prompt_text
from ruleengine.engine.runtime.foresight import Foresight
from ruleengine.engine.runtime.pick_runs import Run, declines, has_sets, run_at, thing_picked
from ruleengine.engine.state import events
from ruleengine.engine.state.observations import sight
from ruleengine.engine.state.position import Answer
from ruleengine.i18n import Message, msg
from ruleengine.program import limits
from ruleengine.program.analysis.prompts import subjects_of
from ruleengine.program.ir.instructions import Ask


class Subject(NamedTuple):
    """The piece that a question is about, such as the one that is to be sent somewhere."""

    table: int
    owner: int | None
    id: str
    label: str


class Asked(NamedTuple):
    """A question in words."""

    prompt: str
    subject: Subject | None


class Pick(NamedTuple):
    before: State
    action: Action
    table: State
    """What was on show: `before`, or an earlier state in which the picked pieces had not moved."""
    shown: Action
    """The answer to `table`'s question that it was picked as."""


class _WideChoices(dict[Action, Action]):
    """It lists a few numbers of a wide choice, but takes any of the `legal` ones."""

    def __init__(
        self, listed: dict[Action, Action], legal: Sequence[Action], closing: Action | None
    ) -> None:
        super().__init__(listed)
        self._legal, self._closing = legal, closing

    def __contains__(self, choice: object) -> bool:
        return super().__contains__(choice) or (choice != self._closing and choice in self._legal)

    def __missing__(self, choice: Action) -> Action:
        if choice not in self:
            raise KeyError(choice)
        return choice


@dataclass(frozen=True)
class Draft:
    """It never changes: each pick gives a new one. Nor does it change the state it starts from."""

    seat: int
    table: State
    """The state to draw. Picked pieces stay where they were in it."""
    tip: State | None
    """Where the next pick is asked for. None once there is nothing more to pick."""
    _sight: Foresight | None
    _run: Run | None
    picks: tuple[Pick, ...] = ()
    count: int = 0
    """How many things have been picked for the question that is being repeated."""
    later: tuple[Pick, ...] = ()
    """Picks that followed one which is being changed. They are made again where they still fit."""

    @classmethod
    def start(cls, state: State, seat: int) -> Draft:
        """The seat must have a question."""
        thread, step = state.position.thread(seat), state.question(seat)
        assert step is not None
        if not state.is_simultaneous and not Run.may_be(step):
            return cls(seat, state, state, None, None)
        ahead = Foresight.at(state.game.machine, thread)
        run = run_at(step, ahead, thread)
        return cls(seat, state, state, ahead if run or state.is_simultaneous else None, run)

    @cached_property
    def is_open(self) -> bool:
        """Whether answers are being gathered here, and not just sent as they are given."""
        return bool(self.picks) or any(map(self.holds, self.choices))

    @cached_property
    def choices(self) -> dict[Action, Action]:
        """What may be picked next, as `table` offers it, each with the answer that it gives."""
        if self.tip is None:
            return {}
        legal = shortlist(self.tip, self.seat)
        shown = legal if self.tip is self.table else _as_on(self.table, self.tip, self.seat)
        assert shown is not None
        found = {a: b for a, b in zip(shown, legal, strict=True) if b != self.closing}
        every = self.tip.legal_actions(self.seat)
        return _WideChoices(found, every, self.closing) if len(every) > len(legal) else found

    @cached_property
    def closing(self) -> Action | None:
        """The answer, such as `done`, by which the seat may stop picking now."""
        if self.tip is None or self._run is None or self._sight is None:
            return None
        step = self.tip.question(self.seat)
        assert step is not None
        for action, answer in zip(shortlist(self.tip, self.seat), self._answers, strict=True):
            if declines(step, answer) and not self._goes_on(answer):
                return action
        return None

    @property
    def is_once_each(self) -> bool:
        """Whether what is picked is not offered again, so that it can be marked in its place."""
        return self._run is not None and self._run.is_once_each

    @property
    def has_most(self) -> bool:
        """Whether it is known in advance how many things may be picked."""
        return self._run is not None and self._run.most is not None

    @property
    def can_send(self) -> bool:
        return self.tip is None or self.closing is not None

    @property
    def actions(self) -> list[Action]:
        """What confirming sends. Raises `IllegalAction` if more must be picked first."""
        if not self.can_send:
            raise IllegalAction(msg("There is more to pick first."))
        return [pick.action for pick in self.picks] + ([self.closing] if self.closing else [])

    @property
    def progress(self) -> Message | None:
        """Such as `2 of 3`, where several things are picked for one question."""
        run, count = self._run, self.count
        if run is None:
            return None
        if run.most is None or count > run.most:
            return msg("{count} picked", count=count)
        if run.fewest == run.most:
            return msg("{count} of {most}", count=count, most=run.most)
        if count < run.fewest:
            return msg(
                "{count} of {fewest} to {most}", count=count, fewest=run.fewest, most=run.most
            )
        return msg("{count} of up to {most}", count=count, most=run.most)

    def holds(self, choice: Action) -> bool:
        """Whether one of `choices` is to be picked. If not, it is a whole move, to send at once."""
        if self.picks or self.has_most:
            return True
        if self._sight is None:
            return False
        answer, step = self._answer(choice), self.tip and self.tip.question(self.seat)
        return bool(step and step.branches[answer[0]].is_step) or self._goes_on(answer)

    def pick(self, choice: Action) -> Draft:
        """Adds one of `choices`. Raises `IllegalAction` for anything else."""
        draft, later = self._with(choice), list(self.later)
        while again := next((pick for pick in later if draft._fits(pick)), None):
            later.remove(again)
            draft = draft._with(again.shown)
        return replace(draft, later=tuple(later))

    def without(self, *indexes: int) -> Draft:
        """Takes back those picks. The later ones are kept as far as they still can be.

        If the next pick answered another question, this one is asked again first.
        """
        first = min(indexes)
        draft = Draft.start(self.picks[0].before, self.seat)
        for pick in self.picks[:first]:
            draft = draft._with(pick.shown)
        later = [pick for at, pick in enumerate(self.picks) if at > first and at not in indexes]
        while later and draft._fits(later[0]):
            draft = draft._with(later.pop(0).shown)
        return replace(draft, later=(*later, *self.later) if later else ())

    def _fits(self, pick: Pick) -> bool:
        if self.tip is None or pick.shown not in self.choices:
            return False
        return self.tip.prompt(self.seat) == pick.before.prompt(self.seat)

    @property
    def _answers(self) -> list[Answer]:
        return (self.tip.position.thread(self.seat).answers or []) if self.tip else []

    @cached_property
    def _by_action(self) -> dict[Action, Answer]:
        legal = shortlist(self.tip, self.seat) if self.tip else []
        return dict(zip(legal, self._answers, strict=True))

    def _answer(self, choice: Action) -> Answer:
        assert self.tip is not None
        action = self.choices[choice]
        if action in self._by_action:
            return self._by_action[action]
        return self._answers[find_answer(self.tip, self.seat, action)[0]]

    def _goes_on(self, answer: Answer) -> bool:
        assert self._sight is not None
        return self._continues(self._sight.after(answer))

    def _continues(self, ahead: Foresight | None) -> bool:
        """An open draft is for one question. In secret, all of a seat's questions share one."""
        if ahead is None or not ahead.answers or self._sight is None:
            return False
        if self.table.is_simultaneous or ahead.continues:
            return True
        step = self.tip and self.tip.question(self.seat)
        return ahead.pc == self._sight.pc and not (step and has_sets(step))

    def _with(self, choice: Action) -> Draft:
        if choice not in self.choices or self.tip is None or self._sight is None:
            raise IllegalAction(msg("That is not one of the answers on offer."))
        seat, before, answer = self.seat, self.tip, self._answer(choice)
        step, ahead = before.question(seat), self._sight.after(answer)
        assert step is not None
        picks = (*self.picks, Pick(before, self.choices[choice], self.table, choice))
        count = self.count + bool(len(answer) > 1 or not (declines(step, answer) or has_sets(step)))
        after = None
        if ahead is not None:
            with suppress(RuleFault):  # Sending will report it.
                after = _played(before, seat, self.choices[choice])
        if after is None or ahead is None or not self._continues(ahead):
            table = self.table if after is None or self.is_once_each else after
            return Draft(seat, table, None, None, self._run, picks, count)
        if ahead.pc != self._sight.pc and not ahead.continues:
            asking = after.question(seat)
            assert asking is not None
            run = run_at(asking, ahead, after.position.thread(seat))
            return Draft(seat, after, after, ahead, run, picks)
        table = self.table if self.is_once_each and _as_on(self.table, after, seat) else after
        if ahead.continues and not _goes_on_picking(step, answer, after.question(seat)):
            table = after
        return Draft(seat, table, after, ahead, self._run, picks, count)


def is_unfinished(state: State, seat: int) -> bool:
    """Whether the seat is part of the way through an answer that holds a set."""
    step = state.question(seat)
    return step is not None and step.continues


def sent_in_secret(states: Sequence[State], seat: int) -> list[Pick]:
    """What the seat has sent in the round of simultaneous play that the last state is in."""
    now = states[-1]
    own = events.since(now.position.thread(seat).log, now.position.log)
    count = sum(isinstance(e, events.Answered) and bool(e.key) for e in map(events.bare, own))
    if not count:
        return []
    given = zip(islice(reversed(states), 1, None), reversed(now.answers), strict=False)
    picks = (Pick(before, action, before, action) for before, (who, action) in given if who == seat)
    return list(islice(picks, count))[::-1]


def is_in_place(pick: Pick, state: State, seat: int) -> bool:
    """Whether the pieces that were picked are, in a later state, where they were picked from."""
    if pick.table.game.machine is not state.game.machine:  # Other rules number pieces otherwise.
        return False
    step, before = pick.before.question(seat), pick.before.position.thread(seat)
    assert step is not None and before.answers is not None
    number, *values = before.answers[find_answer(pick.before, seat, pick.action)[0]]
    then, now = pick.table.position.thread(seat).where, state.position.thread(seat).where
    pairs = zip(step.branches[number].fields, values, strict=True)
    return all(then[value] == now[value] for field, value in pairs if field.type.base == "piece")


def asked(state: State, seat: int, names: Sequence[str] = ()) -> Asked:
    """The question that the seat has in the state."""
    machine, wording = state.game.machine, state.wording(seat, names)
    thread = state.position.thread(seat).clone()
    question, subjects = machine.question(thread.pc), []
    with state.game.locating(thread, state.seed):
        prompt = prompt_text(machine, thread, wording).text
        for (_, shown), value in zip(subjects_of(question.step), question.subjects, strict=True):
            if shown.type.base == "piece" and (piece := value(thread, thread.frame)) >= 0:
                subjects.append(sight(thread, piece, 1 << seat))
    if not subjects:
        return Asked(prompt, None)
    kind = machine.program.tables[subjects[0].table]
    owner, row = divmod(subjects[0].face, len(kind.ids))
    label = wording.piece(subjects[0], seat)
    return Asked(
        prompt, Subject(subjects[0].table, owner if kind.owned else None, kind.ids[row], label)
    )


def _played(state: State, seat: int, action: Action) -> State:
    """A copy in which only the seat's own steps have run: a `together` is never joined."""
    after, machine = state.clone(), state.game.machine
    thread, index = after.position.thread(seat), find_answer(state, seat, action)[0]
    assert thread.answers is not None
    log_answer(machine, thread, index, action.key)
    answer, thread.answers, thread.work = thread.answers[index], None, limits.WORK_BETWEEN_ANSWERS
    with state.game.locating(thread, state.seed):
        machine.run(thread, machine.question(thread.pc).take(thread.frame, answer))
    return after


def _goes_on_picking(step: Ask, answer: Answer, following: Ask | None) -> bool:
    """Whether the following question is for the same field as the answer."""
    asked = following.branches[0].fields if following else ()
    return [f.name for f in step.branches[answer[0]].fields] == [f.name for f in asked]


def _as_on(table: State, tip: State, seat: int) -> list[Action] | None:
    """Each of the tip's answers as the earlier state offered it, or None if one was not offered."""
    step, earlier = tip.question(seat), table.position.thread(seat)
    assert step is not None and earlier.answers is not None
    offered = dict(zip(earlier.answers, shortlist(table, seat), strict=True))
    if step.continues and (opening := table.question(seat)) is not None:
        # The answers that began this set, numbered as the step numbers its own.
        kinds = [
            (b.name, [f.name for f in b.fields]) for b in (step.branches[0], *opening.branches)
        ]
        offered = {(0, *a[1:]): each for a, each in offered.items() if kinds[a[0] + 1] == kinds[0]}
    copies: dict[Hashable, Action] = {}
    for answer, action in offered.items():
        if not declines(step, answer):
            copies.setdefault(thing_picked(step, earlier, answer), action)
    found = []
    answers = tip.position.thread(seat).answers or []
    for answer, action in zip(answers, shortlist(tip, seat), strict=True):
        if declines(step, answer):
            found.append(action)
        elif same := offered.get(answer) or copies.get(thing_picked(step, earlier, answer)):
            found.append(same)
    return found if len(set(found)) == len(answers) else None
