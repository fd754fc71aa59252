"""A reader's story, kept up to date without reading the whole game again on each move."""

from __future__ import annotations

from ruleengine.engine.game import State
from ruleengine.engine.presentation import narration
from ruleengine.engine.presentation.wording import Wording
from ruleengine.engine.state import events

_RUNS = (events.Moved, events.Changed, events.Rolled)


class Story:
    """Gives what `State.story` gives, but words only the events since it was last asked.

    It starts again if the reader changes, or if a state does not follow from the one before.
    """

    def __init__(self) -> None:
        self._forget(None)

    def _forget(self, reader: object) -> None:
        self._reader = reader
        self._log: events.Log = None
        self._settled: list[str] = []
        self._open: list[tuple[events.Event, int]] = []
        """The latest events, which the next may join in one sentence."""

    def lines(self, state: State, seat: int | None, wording: Wording) -> list[str]:
        """The whole story so far. `wording` comes from `state.wording` for the same seat."""
        position, viewers = state.position, wording.viewers
        reader = position.layout, viewers, wording.lang, wording.names
        if reader != self._reader or not _follows(position.log, self._log):
            self._forget(reader)
        seen = [*self._open, *events.witnessed(position.log, viewers, self._log)]
        cut = len(seen)
        while cut and isinstance(seen[cut - 1][0], _RUNS):
            cut -= 1
        self._settled += narration.sentences(seen[:cut], wording)
        self._log, self._open = position.log, seen[cut:]
        own = position if seat is None else position.thread(seat)
        latest = [*self._open, *events.witnessed(own.log, viewers, position.log)]
        return [*self._settled, *narration.sentences(latest, wording)]


def _follows(log: events.Log, earlier: events.Log) -> bool:
    while log is not None and log is not earlier:
        log = log[1]
    return log is earlier
