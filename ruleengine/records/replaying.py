"""A game as JSON data that stands alone, and the same game played again from that data."""

from __future__ import annotations

import hashlib
import json
import os
from collections.abc import Iterator, Sequence
from typing import Any, TypeAlias

from ruleengine.engine import Fixed, Game, Impossible, Oracle, State
from ruleengine.engine import chance_of as chance_of
from ruleengine.files import replacing

HUMAN = "human"
"""Stands for a person among the names of bots."""
Record: TypeAlias = dict[str, Any]
"""As `schemas/record.schema.json` describes it."""


class Parted(ValueError):
    """The rules and the record disagree, once `answers` of the record's answers are given."""

    def __init__(self, answers: int, reason: str) -> None:
        super().__init__(answers, reason)
        self.answers, self.reason = answers, reason

    def __str__(self) -> str:
        return f"after {self.answers} answer{'' if self.answers == 1 else 's'}, {self.reason}"


def make_record(state: State, bots: Sequence[str] | None = None) -> Record:
    """The game so far, secrets included. `bots` says who sits in each seat."""
    if state.is_sample:
        raise ValueError("a sample has no past of its own, so it cannot be recorded")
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
        "result": _result(state),
        "rules": game.rules,
    }


def replay(record: Record, game: Game) -> State:
    """The state where the record stops, ready to play on. Raises `Parted`."""
    for state in replay_steps(record, game):
        last = state
    return last


def replay_steps(record: Record, game: Game, oracle: Oracle | None = None) -> Iterator[State]:
    """Independent states: the first, then one after each answer. Raises `Parted`.

    The rules take the meaning that they have in the record's format, so the states of an older
    record belong to `game.in_format(...)`, and are recorded again in that format.
    """
    game, given = game.in_format(record["format"]), 0
    try:
        state = game.start(record["seed"], oracle=oracle or Fixed(record["chance"]))
        yield _left_to_the_seed(state)
        for answer in record["answers"]:
            if reason := _obstacle(state, answer):
                raise Parted(given, reason)
            given += 1
            state.apply(answer["seat"], answer["answer"])
            yield _left_to_the_seed(state)
    except Impossible as fault:
        raise Parted(given, str(fault)) from None
    if (result := _result(state)) != record["result"]:
        recorded = _result_in_words(record["result"])
        raise Parted(given, f"the record has {recorded}; the rules give {_result_in_words(result)}")


def checksum(record: Record) -> str:
    """Of the content, not of its layout. The order of keys counts, since it does in rules."""
    content = {key: value for key, value in record.items() if key != "checksum"}
    return hashlib.sha256(json.dumps(content, separators=(",", ":")).encode()).hexdigest()


def write_record(record: Record, path: str | os.PathLike[str]) -> None:
    """Whatever interrupts this, the file holds either the old record or the new one."""
    with replacing(path) as file:
        file.write(record_text(record))


def record_text(record: Record) -> str:
    entries = []
    for key, value in {**record, "checksum": checksum(record)}.items():
        text = json.dumps(value, ensure_ascii=False)
        if key == "answers" and value:
            lines = (f"  {json.dumps(answer, ensure_ascii=False)}" for answer in value)
            text = "[\n" + ",\n".join(lines) + "\n ]"
        entries.append(f" {json.dumps(key)}: {text}")
    return "{\n" + ",\n".join(entries) + "\n}\n"


def _result(state: State) -> dict[str, Any] | None:
    if not state.is_over:
        return None
    return {"ending": state.ending, "winners": state.winners, "scores": state.scores}


def _result_in_words(result: dict[str, Any] | None) -> str:
    if result is None:
        return "a game that goes on"
    return "ending `{ending}`, winning seats {winners} and scores {scores}".format(**result)


def _left_to_the_seed(state: State) -> State:
    """A copy that can take another course, where the record's later draws might not fit."""
    twin = state.clone()
    for position in twin.position.with_forks():
        position.oracle = None
    return twin


def _obstacle(state: State, answer: dict[str, Any]) -> str | None:
    """Why the recorded answer cannot be given now."""
    seat, question, key = answer["seat"], answer["question"], answer["answer"]
    recorded = f"the record has seat {seat} answer `{question}` with `{key}`"
    if state.is_over:
        return f"{recorded}, but the game is over"
    if seat not in state.to_act:
        return f"{recorded}, but the rules ask seat {', '.join(map(str, state.to_act))}"
    legal = state.legal_actions(seat)
    if legal[0].question != question:
        return f"{recorded}, but the rules ask `{legal[0].question}`"
    if key not in (keys := [action.key for action in legal]):
        listed = ", ".join(keys[:20]) + (", ..." if len(keys) > 20 else "")
        return f"{recorded}, but the legal answers are: {listed}"
    return None
