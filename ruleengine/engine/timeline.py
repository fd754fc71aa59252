"""Every state of one game, in memory that grows only with the number of answers."""

from __future__ import annotations

import copy
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice, pairwise
from typing import NamedTuple, overload

from ruleengine.engine.game import Given, State
from ruleengine.engine.state import events
from ruleengine.engine.state.chance import Foreseen

_SMALL = 2000
"""A state of up to so many words is always kept whole."""
_WORDS_PER_ANSWER = 200
"""The memory that larger ones may take, on average."""
_WORDS_PER_ACTION = 40
_RECENT = 12


class _Step(NamedTuple):
    """What is kept of every state. Its logs are shared with the later states."""

    given: Given | None
    log: events.Log
    fork_logs: dict[int, events.Log]
    whole: State | None
    unkept: int
    """How many answers have been given since the last state that is kept whole."""


class Timeline(Sequence[State]):
    """The first state, and the one after each answer. Nobody may change them.

    Of a large game it keeps checkpoints, and plays the answers since one again for any other state.
    Such a state is a new object, but has the very log of the original. The first and the last
    states are always the same objects.
    """

    def __init__(self, states: Iterable[State] = ()) -> None:
        self._steps: list[_Step] = []
        self._recent: dict[int, State] = {}
        """By index, the oldest first."""
        for state in states:
            self.append(state)

    def __len__(self) -> int:
        return len(self._steps)

    def append(self, *states: State) -> None:
        """Each follows the one before by one answer. An interrupt adds all of them or none."""
        steps, before = self._steps[-1:], self[-1] if self else None
        for at, state in enumerate(states, len(self)):
            unkept = steps[-1].unkept + 1 if steps else 0
            follows = before and state.game is before.game and state.earlier == before.earlier
            is_kept = not follows or _words(state) <= max(_SMALL, unkept * _WORDS_PER_ANSWER)
            forks = state.position.forks or {}
            logs = state.position.log, {seat: fork.log for seat, fork in forks.items()}
            given = state._trail[0] if state._trail else None
            steps.append(_Step(given, *logs, state if is_kept else None, 0 if is_kept else unkept))
            self._recent.pop(at, None)
            self._recent[at] = before = state
        self._steps += steps[len(steps) - len(states) :]
        self._forget_oldest()

    def first(self, count: int) -> Timeline:
        """Another timeline, of the first states."""
        twin = copy.copy(self)
        twin._steps = self._steps[:count]
        twin._recent = {at: state for at, state in self._recent.items() if at < len(twin)}
        return twin

    def given(self, answer: int) -> Given:
        """The answer that was given in the state with that index."""
        given = self._steps[answer + 1].given
        assert given is not None
        return given

    def looks_unchanged_since(self, at: int) -> bool:
        """As `State.looks_unchanged_since`, of the last state and the one with that index."""
        return self._steps[-1].log is self._steps[at].log

    def open_answers(self, until: int | None = None) -> int:
        """How many answers led to that state, or to the last, if a secret round counts as one."""
        steps = islice(self._steps, None if until is None else until + 1)
        return sum(not b.fork_logs or b.log is not a.log for a, b in pairwise(steps))

    @overload
    def __getitem__(self, at: int) -> State: ...
    @overload
    def __getitem__(self, at: slice) -> Sequence[State]: ...
    def __getitem__(self, at: int | slice) -> State | Sequence[State]:
        if isinstance(at, slice):
            return [self[each] for each in range(len(self))[at]]
        at = range(len(self))[at]
        start = at
        while (state := self._steps[start].whole or self._recent.get(start)) is None:
            start -= 1
        for later in range(start + 1, at + 1):
            self._recent[later] = state = _played_again(state, self._steps[later])
            self._forget_oldest()
        return state

    def __iter__(self) -> Iterator[State]:
        return map(self.__getitem__, range(len(self)))

    def _forget_oldest(self) -> None:
        spare = (at for at in self._recent if at != len(self) - 1)
        for at in list(islice(spare, max(0, len(self._recent) - _RECENT))):
            del self._recent[at]


def _words(state: State) -> int:
    """Roughly the memory that the state shares with no other."""
    words = 0
    for position in state.position.with_forks():
        pools = position.knowledge.pools if position.knowledge else ()
        words += len(position.where) * (2 + len(pools)) + len(position.values) + len(position.zones)
        words += len(position.answers or ()) * _WORDS_PER_ACTION
    return words


def _played_again(before: State, step: _Step) -> State:
    """Chance is told what it drew, since a record may have drawn otherwise than the seed."""
    assert step.given is not None
    logged = events.since(step.log, before.position.log)
    for log in step.fork_logs.values():
        logged += events.since(log, step.log)
    draws = {str(event.draw): event.outcome for event in logged if isinstance(event, events.Drawn)}
    state = before.clone()
    for position in state.position.with_forks():
        position.oracle = Foreseen(draws)
    state.apply(*step.given)
    for position in state.position.with_forks():
        position.oracle = before.position.oracle
        position.log = step.log if position.seat is None else step.fork_logs[position.seat]
    return state
