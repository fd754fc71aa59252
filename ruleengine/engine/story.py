"""A reader's story, grouped by turn, and kept up to date without reading the whole game again."""

from __future__ import annotations

from collections.abc import Iterable, Iterator

from ruleengine.engine.game import State
from ruleengine.engine.presentation import narration
from ruleengine.engine.presentation.telling.nouns import HEADING, Line
from ruleengine.engine.presentation.wording import Wording
from ruleengine.engine.state import events


class Story:
    """Gives what `State.story` gives, but words only the events since it was last asked.

    It starts again if the reader changes, or if a state does not follow from the one before.
    """

    def __init__(self) -> None:
        self.turns: list[int | None] = []
        """For each of the last `lines`: the seat whose turn it opens, -1 for nobody's, or None."""
        self._forget(None)

    def _forget(self, reader: object) -> None:
        self._reader = reader
        self._log: events.Log = None
        self._settled: list[Line] = []
        self._open: list[tuple[events.Event, int]] = []
        """The latest passage, which the next events may join."""
        self._turn: int | None = None

    def lines(self, state: State, seat: int | None, wording: Wording) -> list[str]:
        """The whole story so far. `wording` comes from `state.wording` for the same seat."""
        position, viewers = state.position, wording.viewers
        reader = position.layout, viewers, wording.lang, wording.names
        if reader != self._reader or not events.follows(position.log, self._log):
            self._forget(reader)
        seen = [*self._open, *events.witnessed(position.log, viewers, self._log)]
        passages = list(narration.passages(seen, wording))
        cut = len(seen) - len(passages[-1][0]) if passages else 0
        for line in _by_turn(narration.lines(seen[:cut], wording), self._turn):
            self._settled.append(line)
            self._turn = self._turn if line.turn is None else line.turn
        self._log, self._open = position.log, seen[cut:]
        own = position if seat is None else position.thread(seat)
        latest = [*self._open, *events.witnessed(own.log, viewers, position.log)]
        whole = [*self._settled, *_by_turn(narration.lines(latest, wording), self._turn)]
        self.turns = [line.turn for line in whole]
        return [line.text for line in whole]


def lines_since(state: State, seat: int | None, earlier: State | None) -> list[Line]:
    """As `State.story`, with a `turn` on each line that opens one."""
    lines = narration.lines(state._witnessed(seat, earlier), state.wording(seat))
    return list(_by_turn(lines, None))


def _by_turn(lines: Iterable[Line], turn: int | None) -> Iterator[Line]:
    """A player's further acts belong to the turn that they have opened."""
    for line in lines:
        if line.turn is None or line.turn == turn != HEADING:
            yield Line(line.text)
        else:
            turn = line.turn
            yield line
