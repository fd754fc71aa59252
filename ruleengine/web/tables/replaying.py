"""Plays a record again, as far as the given rules allow."""

from __future__ import annotations

import asyncio
from collections.abc import Sequence
from dataclasses import dataclass, field

from ruleengine.engine import Draw, Foreseen, Game, RuleFault
from ruleengine.engine.timeline import Timeline
from ruleengine.i18n import msg
from ruleengine.records import Parted, Record, replay_steps


@dataclass
class Replay:
    states: Timeline = field(default_factory=Timeline)
    """The first, and the one after each answer. There are none if the game cannot start."""
    parted: Parted | None = None
    fault: RuleFault | None = None


class _WherePossible(Foreseen):
    """Deals the same cards, except those that the rules no longer have."""

    def answer(self, draw: Draw, outcomes: Sequence[str]) -> str | None:
        known = super().answer(draw, outcomes)
        return known if known is not None and known in outcomes else None


async def replayed(record: Record, game: Game, *, is_changed: bool = False) -> Replay:
    """Raises no fault: the result says where and why it stopped. It yields after each answer.

    With `is_changed`, the rules are not the record's own, and draws that they lack are made anew.
    """
    replay, oracle = Replay(), (_WherePossible if is_changed else Foreseen)(record["chance"])
    try:
        for state in replay_steps(record, game, oracle):
            replay.states.append(state)
            await asyncio.sleep(0)
    except Parted as parted:
        replay.parted = parted
    except RuleFault as fault:
        replay.fault = fault
        replay.parted = Parted(max(0, len(replay.states) - 1), msg("a rule fails"))
    return replay
