"""A viewer's story, kept up to date without reading the whole game again on each move."""

from __future__ import annotations

from ruleengine.engine import State, Wording
from ruleengine.engine.lowlevel import events, narration

_RUNS = (events.Moved, events.Changed, events.Rolled)


class Story:
    def __init__(self) -> None:
        self._forget(None)

    def _forget(self, teller: object) -> None:
        self._teller = teller
        self._log: events.Log = None
        self._settled: list[str] = []
        self._open: list[tuple[events.Event, int]] = []
        """The latest events, which the next may join in one sentence."""

    def lines(self, state: State, seat: int | None, wording: Wording) -> list[str]:
        """As `State.story` gives them, for the viewers of `wording`."""
        position, viewers = state.position, wording.viewers
        teller = position.layout, viewers, wording.lang, wording.names
        if teller != self._teller or not _follows(position.log, self._log):
            self._forget(teller)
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
