"""Makes the record of a state, and writes it as a file."""

from __future__ import annotations

import hashlib
import json
import os
from collections.abc import Sequence
from typing import Any, TypeAlias

from ruleengine.engine import State, chance_of
from ruleengine.files import replacing
from ruleengine.i18n import msg

HUMAN = "human"
"""Stands for a person among the names of bots."""
Record: TypeAlias = dict[str, Any]
"""As `schemas/record.schema.json` describes it."""


def make_record(state: State, bots: Sequence[str] | None = None) -> Record:
    """The game so far, secrets included. `bots` says who sits in each seat."""
    if state.is_sample:
        raise ValueError(msg("a sample has no past of its own, so it cannot be recorded"))
    game = state.game
    return {
        "format": game.program.format,
        "game": game.name,
        "players": game.players,
        "options": game.options,
        "lang": game.lang,
        "bots": None if bots is None else list(bots),
        "seed": state.seed,
        "answers": [
            {"seat": int(seat), "question": action.question, "answer": action.key}
            for seat, action in state.answers
        ],
        "chance": chance_of(state),
        "result": result_of(state),
        "rules": game.rules,
        **({"rulebook": game.rulebook} if game.rulebook else {}),
        **({"earlier_rules": _earlier_rules(state)} if state.earlier else {}),
    }


def _earlier_rules(state: State) -> list[dict[str, Any]]:
    return [
        {
            "until": until,
            "format": game.program.format,
            "options": game.options,
            "rules": game.rules,
            **({"rulebook": game.rulebook} if game.rulebook else {}),
        }
        for game, until in state.earlier
    ]


def under_one_set_of_rules(record: Record) -> Record:
    """The record without its changes of rules, for trying all its answers under other rules."""
    if "earlier_rules" not in record:
        return record
    rest = {key: value for key, value in record.items() if key != "earlier_rules"}
    return {**rest, "format": record["earlier_rules"][0]["format"]}


def checksum(record: Record) -> str:
    """Of the content, not of its layout. The order of keys counts, since it does in rules."""
    content = {key: value for key, value in record.items() if key != "checksum"}
    return hashlib.sha256(json.dumps(content, separators=(",", ":")).encode()).hexdigest()


def write_record(record: Record, path: str | os.PathLike[str]) -> None:
    """Whatever interrupts this, the file holds either the old record or the new one."""
    with replacing(path) as file:
        file.write(record_text(record))


def record_text(record: Record) -> str:
    """The record as JSON with its checksum, one key or one answer to a line."""
    entries = []
    for key, value in {**record, "checksum": checksum(record)}.items():
        text = json.dumps(value, ensure_ascii=False)
        if key in ("answers", "earlier_rules") and value:
            lines = (f"  {json.dumps(answer, ensure_ascii=False)}" for answer in value)
            text = "[\n" + ",\n".join(lines) + "\n ]"
        entries.append(f" {json.dumps(key)}: {text}")
    return "{\n" + ",\n".join(entries) + "\n}\n"


def result_of(state: State) -> dict[str, Any] | None:
    """A record's `result`, which is None while the game goes on."""
    if not state.is_over:
        return None
    return {"ending": state.ending, "winners": state.winners, "scores": state.scores}
