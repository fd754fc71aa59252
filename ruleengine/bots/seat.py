"""All that a bot is given: what one seat knows."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any, Protocol

from ruleengine.engine import Action, State, Stream, shortlist
from ruleengine.engine.lowlevel import InformationSet, chance


def bot_stream(seed: int, seat: int) -> Stream:
    """One draw is taken for each answer that the seat gives."""
    return Stream(seed, f"bot {seat}")


class Seat:
    """One seat at one question."""

    def __init__(self, state: State, number: int, actions: Sequence[Action] | None = None) -> None:
        self._state = state
        self.game, self.number = state.game, number
        self.actions = shortlist(state, number) if actions is None else list(actions)
        """The answers to choose from. A strategy may have left out some of the legal ones, and of
        a wide number there are only a few."""
        self._is_narrowed = actions is not None
        draws = state.answer_counts[number] + 1
        self.seed = chance.mix(bot_stream(state.seed, number).state + draws * chance.GAMMA)
        """Random bits for this decision, so that a bot needs no memory to be repeatable."""

    def view(self) -> dict[str, Any]:
        return self._state.view(self.number)

    def history(self) -> list[dict[str, Any]]:
        return self._state.history(self.number)

    def sample(self, seed: int) -> State:
        """A guess at the whole game, to look at or to play on from."""
        return self._state.sample(self.number, seed)

    def information_set(self) -> InformationSet:
        """What a search guesses from. Its choices are `actions`."""
        legal, allowed = shortlist(self._state, self.number), range(len(self.actions))
        places = None if self.actions == legal else {action: n for n, action in enumerate(legal)}
        indexes = allowed if places is None else [places[action] for action in self.actions]
        position = self._state.position
        return InformationSet(self.game.machine, position, self.number, indexes, self.seed)

    def among(self, actions: Sequence[Action]) -> Seat:
        return Seat(self._state, self.number, actions)


def true_state(seat: Seat) -> State:
    """For a built-in bot whose C keeps to the seat's knowledge by itself. It holds every secret."""
    return seat._state


def all_actions(seat: Seat) -> Sequence[Action]:
    """`seat.actions`, with every number of a wide choice unless a strategy has narrowed them."""
    return seat.actions if seat._is_narrowed else seat._state.legal_actions(seat.number)


class Bot(Protocol):
    def choose(self, seat: Seat) -> Action:
        """One of `seat.actions`."""
