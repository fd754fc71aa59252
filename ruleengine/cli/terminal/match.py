"""A game in progress, with a person or a bot in each seat, and undo."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import replace

from ruleengine.cli.terminal.opponents import Opponents
from ruleengine.engine import Action, Given, State
from ruleengine.engine.drafts import is_unfinished
from ruleengine.engine.timeline import Timeline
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
        self, states: Iterable[State], seats: Sequence[str], playtest: Playtest | None = None
    ) -> None:
        """`states` are the first, and the one after each answer so far. `playtest` is theirs."""
        self._states = states if isinstance(states, Timeline) else Timeline(states)
        self._playtest = playtest or Playtest()
        self._seconds = dict(enumerate(self._playtest.seconds))
        self._id, course = self._playtest.id or new_id(), course_so_far(self.state)
        self._notes = [(note, course_to(note, course)) for note in self._playtest.notes]
        self.game, self.seats = self.state.game, list(seats)
        self.people = [seat for seat, name in enumerate(seats) if name == HUMAN]
        self.opponents = Opponents(self.game, seats)

    @property
    def state(self) -> State:
        return self._states[-1]

    @property
    def moves(self) -> range:
        """A number for each answer so far."""
        return range(len(self._states) - 1)

    def record(self) -> Record:
        """With nothing timed or noted it has no id either, so a script repeats its bytes."""
        seconds = list(map(self._seconds.get, self.moves))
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
        states = [self.state]
        for action in actions:
            states.append(states[-1].clone())
            states[-1].apply(seat, action)
        self._seconds.update(enumerate(seconds or [None] * len(actions), len(self.moves)))
        self._states.append(*states[1:])

    def move_bot(self) -> bool:
        """Lets one bot answer, if any is asked."""
        seat = next((seat for seat in self.state.to_act if seat not in self.people), None)
        if seat is None:
            return False
        self.answer(seat, self.opponents.choose(self.state, seat))
        return True

    def before_last_move(self, seat: int) -> State | None:
        move = self._last_move_by([seat])
        return None if move is None else self._states[move]

    def _last_move_by(self, seats: Sequence[int]) -> int | None:
        return next((n for n in reversed(self.moves) if self._states.given(n).seat in seats), None)

    def _has_answered_in_secret(self, seat: int) -> bool:
        """Whether the seat has answered in the round of simultaneous play that is going on."""
        before = self.before_last_move(seat)
        return before is not None and in_same_round(before, self.state)

    def undo(self, seat: int) -> Given:
        """Takes back the latest answer by a person, with the bots' replies, and returns it.

        `seat` is who asks. Raises `CannotUndo` if going back would let anyone use a secret.
        """
        states, latest = self._states, self._last_move_by(self.people)
        is_together = self.state.is_simultaneous
        if is_together and len(self.people) > 1 and not self._has_answered_in_secret(seat):
            # The same refusal whether or not the others have had anything to answer.
            raise CannotUndo(_TURN_HAS_PASSED)
        if latest is None:
            raise CannotUndo(msg("There is no move to take back."))
        kept, who = latest, states.given(latest).seat
        while kept and is_unfinished(states[kept], who):  # A set goes back whole.
            kept -= 1
        if len(states[kept].earlier) != len(self.state.earlier):
            raise CannotUndo(msg("That move stands: the rules have changed since."))
        # Secret replies are unseen until a join, which counts as a disclosure.
        others = [n for n in self.moves[latest + 1 :] if not states[n].is_simultaneous]
        if states.given(kept).seat != seat:
            others.append(kept)
        # This is tested first, so that the reason tells nothing of another person's answers.
        if any(has_secrets(states[at]) for n in others for at in (n, n + 1)):
            raise CannotUndo(_TURN_HAS_PASSED)
        if any(states[n].disclosures != states[n + 1].disclosures for n in self.moves[kept:]):
            raise CannotUndo(msg("That move stands: something has been rolled or revealed since."))
        self._states = states.first(kept + 1)
        return states.given(kept)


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
