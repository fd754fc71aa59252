"""What tells one kept game from another, without giving away a secret of any."""

from __future__ import annotations

import hashlib
import json
from collections.abc import Mapping
from dataclasses import dataclass, replace
from datetime import UTC, datetime
from functools import lru_cache
from typing import Any

from ruleengine.engine import Game, State
from ruleengine.engine.timeline import Timeline
from ruleengine.records import Record
from ruleengine.web.tables.notebook import sitting_of
from ruleengine.web.tables.settings import TableSettings


@dataclass(frozen=True)
class KeptGame:
    """As much of a kept game's record as stays in memory."""

    seed: int
    rules: str
    """A digest."""
    winners: list[int] | None
    """`None` until the game has ended."""
    sitting: str

    @classmethod
    def of(cls, record: Record, table: int) -> KeptGame:
        winners = record["result"] and record["result"]["winners"]
        return cls(record["seed"], _digest(record["rules"]), winners, sitting_of(record, table))


def _digest(rules: object) -> str:
    return hashlib.sha256(json.dumps(rules).encode()).hexdigest()


@lru_cache(maxsize=32)
def _rules_of(game: Game) -> str:
    return _digest(game.rules)


def unfinished_seeds(games: Mapping[int, KeptGame]) -> set[int]:
    return {game.seed for game in games.values() if game.winners is None}


def with_entry(settings: TableSettings, states: Timeline, why: str | None) -> TableSettings:
    """The settings, listing that game as the last kept one. It takes its name with it."""
    # The host may be playing, and must not learn how many secret answers the others gave.
    moves = states.open_answers()
    entry = {
        "id": len(settings.kept) + 1,
        "why": why,
        "time": datetime.now(UTC).isoformat(timespec="seconds"),
        "moves": moves,
        "name": settings.game_name,
    }
    return replace(settings, kept=[*settings.kept, entry], game_name="")


def with_changes(settings: TableSettings, number: int, **changes: object) -> TableSettings:
    kept = [entry | changes if entry["id"] == number else entry for entry in settings.kept]
    return replace(settings, kept=kept)


def listing(
    settings: TableSettings, games: Mapping[int, KeptGame], now: State
) -> list[dict[str, Any]]:
    """The kept games for the host's page, each compared with the game on the table."""
    return [
        entry
        | {
            "winners": game.winners,
            "same_deal": game.seed == now.seed,
            "other_rules": game.rules != _rules_of(now.game),
        }
        for entry in settings.kept
        if (game := games.get(entry["id"]))
    ]
