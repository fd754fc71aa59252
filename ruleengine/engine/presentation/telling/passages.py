"""Puts into sentences what happens from one answer to the next, and tells each thing once."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import TypeVar

from ruleengine.engine.presentation.telling import (
    amounts,
    answers,
    changes,
    creation,
    facts,
    moves,
    repeats,
    temporary,
)
from ruleengine.engine.presentation.telling.nouns import HEADING, Line
from ruleengine.engine.presentation.telling.repeats import Told
from ruleengine.engine.presentation.wording import Wording
from ruleengine.engine.state import events as ev

E = TypeVar("E")

_REACH = 3
"""How many runs of other events may lie between a `say` and what it tells of."""
_NEW_TURN = re.compile(r"'s turn\b|的回合|轮到|輪到")
_NEW_ROUND = re.compile(r"\bgoes first\b|先行")
_NUMBERED = re.compile(r"\w+ ")


class Passage:
    """An answer and its effects, or what happens before the first answer, as a reader saw it."""

    def __init__(self, events: Sequence[ev.Event], wording: Wording) -> None:
        self.wording, self.narrate = wording, wording.program.narrate
        self.answer = events[0] if isinstance(events[0], ev.Answered) else None
        if (
            self.answer
            and self.answer.question.secret
            and wording.viewers & ~(1 << self.answer.seat)
        ):
            self.answer = None
        self.runs = [list(run) for _, run in groupby(filter(self._is_told, events), _kind)]
        self.rolls = _only(ev.Rolled, events)
        self._says: dict[int, list[Told]] = {}

    def _is_told(self, event: ev.Event) -> bool:
        match event:
            case ev.Moved() | ev.Shuffled():
                return "moves" in self.narrate
            case ev.Changed() if not event.disclosed:
                return "changes" in self.narrate and event.variable.family.is_told
            case ev.Rolled():
                return "rolls" in self.narrate
        return isinstance(event, ev.Said | ev.Shown | ev.Told | ev.Changed)

    def lines(self) -> list[Line]:
        answer = self.answer
        if answer is None:
            return list(self._effects([]))
        told = [Told.by_answer(answer, self.wording)]
        if "answers" in self.narrate and not answer.branch.narrated and not self._is_plain(answer):
            opening = Line(answers.sentence(answer, self.wording), answer.seat)
            return [opening, *self._effects(told)]
        found = list(self._effects(told if answer.branch.narrated else []))
        if found and self._opens_with(answer):
            found[0] = Line(found[0].text, answer.seat)
        return found

    def _is_plain(self, answer: ev.Answered) -> bool:
        """Whether the answer needs no sentence of the engine's."""
        if is_private(answer, self.wording) and "moves" in self.narrate and not answer.branch.name:
            # The move is told when all have answered.
            items = ev.items_of(answer.values)
            return bool(items) and all(isinstance(value, ev.Sight) for value in items)
        return self._is_shown_by_effects(answer) or self._is_said(answer)

    def _is_said(self, answer: ev.Answered) -> bool:
        """Whether a `say` that comes straight after it tells who answered, and what."""
        early = (self._said(index) for index in range(min(len(self.runs), _REACH)))
        return any(told.covers_answer(answer) for told in next(filter(None, early), [])[:1])

    def _opens_with(self, answer: ev.Answered) -> bool:
        """Whether the first sentence, with none for the answer itself, is that player's act."""
        first = self.runs[0][0]
        if isinstance(first, ev.Said) and (
            answer.branch.narrated or _subject(first) == answer.seat
        ):
            return True
        return self._is_said(answer) or self._is_shown_by_effects(answer)

    def _is_shown_by_effects(self, answer: ev.Answered) -> bool:
        early = [event for run in self.runs[:2] for event in run]
        moved = moves.transfers(_only(ev.Moved, early), self.wording)
        return repeats.is_told_by_effects(answer, moved, _only(ev.Changed, early), self.wording)

    def _said(self, index: int) -> list[Told]:
        if index not in self._says:
            said = _only(ev.Said, self.runs[index])
            self._says[index] = [Told.by_say(event, self.wording) for event in said]
        return self._says[index]

    def _near(self, index: int) -> list[Told]:
        """The nearest `say`s on each side of a run."""
        before = range(index - 1, max(index - 2 - _REACH, -1), -1)
        after = range(index + 1, min(index + 2 + _REACH, len(self.runs)))
        nearest = (next(filter(None, map(self._said, side)), []) for side in (before, after))
        return [told for side in nearest for told in side]

    def _effects(self, answered: list[Told]) -> Iterator[Line]:
        wording = self.wording
        for index, run in enumerate(self.runs):
            if isinstance(run[0], ev.Said):
                for said in _only(ev.Said, run):
                    if text := wording.phrase(said.step.phrase, said.arguments):
                        yield Line(text, _turn_opened(said))
                continue
            says = self._near(index)
            told = says + answered if index < 2 else says
            if _kind(run[0]) == "Created":
                yield from creation.lines(_only(ev.Moved, run), wording)
            elif _kind(run[0]) == "Temporary":
                yield from temporary.lines(_only(ev.Changed, run), wording)
            elif moved := moves.transfers(_only(ev.Moved, run), wording):
                fresh = [each for each in moved if not any(t.covers_move(each) for t in told)]
                yield from moves.lines(fresh, wording)
            elif rolls := _only(ev.Rolled, run):
                is_said = all(any(t.covers_roll(roll) for t in says) for roll in rolls)
                if not is_said and not self._is_stored(rolls, index):
                    yield Line(changes.rolled(rolls, wording))
            elif _kind(run[0]) == "Changed":
                net = changes.net(_only(ev.Changed, run), wording)
                news = [e for e in net if not self._is_covered(e, told)]
                yield from changes.lines(news, wording)
            else:
                yield from amounts.disclosed(_only(ev.Changed, run), wording)
                yield from (Line(text) for event in run if (text := self._single(event, says)))

    def _is_stored(self, rolls: list[ev.Rolled], index: int) -> bool:
        """Whether the next sentence gives these very rolls, as a variable's new value."""
        values = tuple(roll.value for roll in rolls)
        following = self.runs[index + 1][0] if index + 1 < len(self.runs) else None
        return (
            isinstance(following, ev.Changed)
            and not following.is_relative
            and following.value != following.before
            and following.variable.family.type.base == rolls[0].type.base
            and values in (following.value, (following.value,))
        )

    def _is_covered(self, change: ev.Changed, told: list[Told]) -> bool:
        """An amount is told whole, so no word is left out of it for having been said."""
        is_whole = change.variable.family.is_amount
        return not is_whole and any(each.covers_change(change, self.rolls) for each in told)

    def _single(self, event: ev.Event, says: list[Told]) -> str:
        match event:
            case ev.Shuffled():
                return moves.shuffled(event, self.wording)
            case ev.Shown() if not any(told.has_pieces(event.pieces) for told in says):
                return moves.shown(event, self.wording)
            case ev.Told():
                return facts.told(event, self.wording)
            case ev.Changed() if not event.variable.family.is_amount:
                return changes.disclosed(event, self.wording)
        return ""


def is_private(answer: ev.Answered, wording: Wording) -> bool:
    """Whether it was given inside a `together`, so that its effects come later."""
    return wording.program.players > 1 and answer.audience == 1 << answer.seat


def _only(kind: type[E], events: Sequence[ev.Event]) -> list[E]:
    return [event for event in events if isinstance(event, kind)]


def _kind(event: ev.Event) -> str:
    if isinstance(event, ev.Moved):
        if event.origin.family.is_reserve or event.destination.family.is_reserve:
            return "Created"
    elif isinstance(event, ev.Changed) and event.variable.family.temporary:
        return "Temporary"
    is_disclosed = isinstance(event, ev.Changed) and event.disclosed
    return "Disclosed" if is_disclosed else type(event).__name__


def _subject(said: ev.Said) -> int | None:
    """The first player whom it names."""
    for type_, value in zip(said.step.phrase.types, said.arguments, strict=True):
        if type_.base == "player" and isinstance(value, int) and value >= 0:
            return value
    return None


def _turn_opened(said: ev.Said) -> int | None:
    """A `say` opens one if it says whose turn it is, who goes first, or "Round {number}"."""
    phrase = said.step.phrase
    parts = phrase.text.parts(None)
    words = " ".join(part for part in parts if isinstance(part, str))
    if _NEW_ROUND.search(words):
        return HEADING
    if _NEW_TURN.search(words):
        seat = _subject(said)
        return HEADING if seat is None else seat
    match parts:
        case (str(word), int(value), *_) if _NUMBERED.fullmatch(word):
            return HEADING if phrase.types[value].base == "number" else None
    return None
