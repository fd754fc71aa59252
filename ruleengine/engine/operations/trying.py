"""Runs the steps of a `try` on copies of a position's lists, so that they leave no trace."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Any

from ruleengine.engine.operations.table import settle
from ruleengine.engine.state.chance import Draw
from ruleengine.engine.state.position import Position


class _NeedsOrder(Exception):
    """The steps have come to a piece of a shuffle that is still to be drawn."""

    def __init__(self, stream: str) -> None:
        self.stream = stream


class _NoDraws:
    """An oracle that stops a try at its first draw."""

    def answer(self, draw: Draw, outcomes: Sequence[str]) -> str | None:
        raise _NeedsOrder(draw.stream)


_NO_DRAWS = _NoDraws()


def without_trace(position: Position, run: Callable[[], Any]) -> Any:
    """What `run` gives. Afterwards the position is as it was, but for the work that was done.

    A draw that an oracle answers, or that is logged, must be made only once. So a try that needs
    one is dropped, the piece is drawn in the real position, and the try starts again.
    """
    work, depth = position.work, position.depth
    while True:
        try:
            return _on_copies(position, run)
        except _NeedsOrder as needed:
            streams = position.layout.zone_stream
            zone = next(zone for zone in position.unsettled if streams[zone] == needed.stream)
            settle(position, zone, only_top=True)
            position.work, position.depth = work, depth


def _on_copies(s: Position, run: Callable[[], Any]) -> Any:
    table = s.values, s.zones, s.where, s.unsettled
    rest = s.frame, s.stack, s.knowledge, s.oracle, s.seat
    if s.knowledge is not None or s.oracle is not None:
        s.oracle = _NO_DRAWS
    s.values, s.zones, s.where, s.unsettled = s.values[:], s.zones[:], s.where[:], {**s.unsettled}
    s.stack, s.knowledge, s.seat = [], None, None
    try:
        return run()
    finally:
        s.values, s.zones, s.where, s.unsettled = table
        s.frame, s.stack, s.knowledge, s.oracle, s.seat = rest
