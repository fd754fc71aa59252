"""A script may give a set on one line, and may leave out the `done` that ends it."""

from __future__ import annotations

import re

from ruleengine.engine import IllegalAction, State, is_called, shortlist
from ruleengine.engine.drafts import is_unfinished

_WORD = re.compile(r"[^\s,\[\]]+(?: #\d+)?")


def end_sets(state: State, wanted: tuple[int, str] | None) -> None:
    """Ends each unfinished set that may end now, unless the wanted answer adds to it."""
    for seat in state.to_act:
        is_wanted = wanted is not None and wanted[0] == seat and _is_legal(state, *wanted)
        if not is_wanted and not (wanted and wanted[0] != seat and state.is_simultaneous):
            _end_set(state, seat)


def give_whole(state: State, seat: int, answer: str) -> bool:
    """Gives `play a b` or `play [a, b]`, step by step. If that is no whole answer, does nothing."""
    question = state.question(seat)
    names = {each.name for each in question.branches if each.is_step} if question else set()
    if not names or is_unfinished(state, seat):
        return False
    first = next(iter(_WORD.findall(answer)), "")
    name = first if first in names else ""
    parts = re.findall(rf"\[\s*\]|\]|{_WORD.pattern}", answer.removeprefix(name))
    try:
        _give(state.clone(), seat, name, parts)
    except IllegalAction:
        return False
    _give(state, seat, name, parts)
    return True


def _give(state: State, seat: int, name: str, parts: list[str]) -> None:
    """Among the parts, `]` ends a set, and `[]` is an empty one."""
    for number, part in enumerate(parts):
        if part == "]":
            if _has_picks(state, seat):
                state.apply(seat, "done")
            continue
        if number and not is_unfinished(state, seat):
            raise IllegalAction
        if part.endswith("]"):
            state.apply(seat, "done" if number else name or "done")
            continue
        key = f"{name} {part}".strip()
        if not _is_legal(state, seat, key):
            _end_set(state, seat)
            if number and not is_unfinished(state, seat):
                raise IllegalAction
        state.apply(seat, key)
    _end_set(state, seat)
    if not parts or is_unfinished(state, seat):
        raise IllegalAction


def _has_picks(state: State, seat: int) -> bool:
    """Whether the seat is being asked to add to a set that it has begun."""
    question, thread = state.question(seat), state.position.thread(seat)
    if question is None or question.picked is None:
        return False
    return bool(state.game.machine.closure(question.picked)(thread, thread.frame))


def _end_set(state: State, seat: int) -> None:
    if is_unfinished(state, seat) and _is_legal(state, seat, "done"):
        state.apply(seat, "done")


def _is_legal(state: State, seat: int, answer: str) -> bool:
    return any(is_called(action, answer) for action in shortlist(state, seat))
