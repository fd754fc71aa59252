"""A game in progress, with a person or a bot in each seat, and undo."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from ruleengine.cli.terminal.opponents import Opponents
from ruleengine.engine import Action, Given, State
from ruleengine.engine.drafts import is_unfinished
from ruleengine.i18n import Message, msg
from ruleengine.records import HUMAN, Record, make_record
from ruleengine.records.playtests import (
    Note,
    Playtest,
    course_so_far,
    course_to,
    new_id,
    placed,
    with_playtest,
)

_TURN_HAS_PASSED = msg("That move stands: the turn has passed on, and the game has secrets.")


class Move(NamedTuple):
    before: State
    given: Given
    after: State
    seconds: float | None = None
    """As in `Playtest.seconds`."""


class CannotUndo(Exception):
    """The move stands. `reason` says why, and gives no secret away."""

    def __init__(self, reason: Message) -> None:
        super().__init__(reason)
        self.reason = reason


class Match:
    """The moves of one game.

    A state is never changed once it is stored, so an interrupt cannot leave half a move.
    """

    def __init__(
        self, states: Sequence[State], seats: Sequence[str], playtest: Playtest | None = None
    ) -> None:
        """`states` are the first, and the one after each answer so far. `playtest` is theirs."""
        self._playtest = playtest or Playtest(seconds=[None] * (len(states) - 1))
        self._id, course = self._playtest.id or new_id(), course_so_far(states[-1])
        self._notes = [(note, course_to(note, course)) for note in self._playtest.notes]
        self.start, self.game, self.seats = states[0], states[-1].game, list(seats)
        self.moves = list(map(Move, states, states[-1].answers, states[1:], self._playtest.seconds))
        self.people = [seat for seat, name in enumerate(seats) if name == HUMAN]
        self.opponents = Opponents(self.game, seats)

    @property
    def state(self) -> State:
        return self.moves[-1].after if self.moves else self.start

    def record(self) -> Record:
        """With nothing timed or noted it has no id either, so a script repeats its bytes."""
        seconds = [move.seconds for move in self.moves]
        playtest = replace(self._playtest, seconds=seconds, notes=self.notes)
        if any(seconds) or playtest.notes:
            playtest = replace(playtest, id=self._id)
        return with_playtest(make_record(self.state, self.seats), playtest)

    @property
    def notes(self) -> list[Note]:
        course = course_so_far(self.state)
        notes = (placed(note, moment, course) for note, moment in self._notes)
        return sorted(notes, key=lambda note: note.at)

    def add_note(self, seat: int, text: str) -> None:
        self._notes.append((Note(0, "seat", text, seat), course_so_far(self.state)))

    def answer(self, seat: int, *actions: Action, seconds: Sequence[float | None] = ()) -> None:
        """Takes all of the answers, or none if a rule fails on one."""
        moves, before = [], self.state
        for action, thought in zip(actions, seconds or [None] * len(actions), strict=True):
            after = before.clone()
            after.apply(seat, action)
            moves.append(Move(before, Given(seat, action), after, thought))
            before = after
        self.moves += moves

    def move_bot(self) -> bool:
        """Lets one bot answer, if any is asked."""
        seat = next((seat for seat in self.state.to_act if seat not in self.people), None)
        if seat is None:
            return False
        self.answer(seat, self.opponents.choose(self.state, seat))
        return True

    def last_move(self, seat: int) -> Move | None:
        return next((move for move in reversed(self.moves) if move.given.seat == seat), None)

    def _has_answered_in_secret(self, seat: int) -> bool:
        """Whether the seat has answered in the round of simultaneous play that is going on."""
        move = self.last_move(seat)
        return move is not None and in_same_round(move.before, self.state)

    def undo(self, seat: int) -> Given:
        """Takes back the latest answer by a person, with the bots' replies, and returns it.

        `seat` is who asks. Raises `CannotUndo` if going back would let anyone use a secret.
        """
        by_people = [n for n, move in enumerate(self.moves) if move.given.seat in self.people]
        is_together = self.state.is_simultaneous
        if is_together and len(self.people) > 1 and not self._has_answered_in_secret(seat):
            # The same refusal whether or not the others have had anything to answer.
            raise CannotUndo(_TURN_HAS_PASSED)
        if not by_people:
            raise CannotUndo(msg("There is no move to take back."))
        kept = by_people[-1]
        who = self.moves[kept].given.seat
        while kept and is_unfinished(self.moves[kept].before, who):  # A set goes back whole.
            kept -= 1
        undone = self.moves[kept:]
        last, replies = undone[0], self.moves[by_people[-1] + 1 :]
        if len(last.before.earlier) != len(self.state.earlier):
            raise CannotUndo(msg("That move stands: the rules have changed since."))
        # Secret replies are unseen until a join, which counts as a disclosure.
        others = [move for move in replies if not move.before.is_simultaneous]
        if last.given.seat != seat:
            others.append(last)
        # This is tested first, so that the reason tells nothing of another person's answers.
        if any(has_secrets(state) for move in others for state in (move.before, move.after)):
            raise CannotUndo(_TURN_HAS_PASSED)
        if any(move.before.disclosures != move.after.disclosures for move in undone):
            raise CannotUndo(msg("That move stands: something has been rolled or revealed since."))
        del self.moves[kept:]
        return last.given


def in_same_round(earlier: State, later: State) -> bool:
    """Whether both states are inside one round of simultaneous play."""
    return earlier.is_simultaneous and later.looks_unchanged_since(earlier)


def has_secrets(state: State) -> bool:
    """Whether a seat may know, or be about to choose, something that not everyone sees."""
    program = state.game.program
    families = *program.zones, *program.variables
    if state.is_simultaneous or any(family.is_held for family in families):
        return True
    if any(asked.secret or asked.look for asked in map(state.question, state.to_act) if asked):
        return True
    table, story = state.view(None), state.story(None)
    for seat in range(program.players):
        view = state.view(seat)
        if (view["zones"], view["values"]) != (table["zones"], table["values"]):
            return True
        if state.story(seat) != story:
            return True
    return False
