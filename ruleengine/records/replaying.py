"""Plays a record again, and checks that the rules agree with it."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from typing import Any

from ruleengine.engine import (
    CannotCarryOn,
    Fixed,
    Game,
    Impossible,
    Oracle,
    State,
    action_with_key,
    legal_keys,
)
from ruleengine.engine.changes import carried_on, watched_alike
from ruleengine.i18n import Message, joined, msg, plural
from ruleengine.records.reading import earlier_game
from ruleengine.records.writing import Record, result_of

_MADE_UP_ID = re.compile(r".+\.(?P<answer>.+?)(_\d+)?")


class Parted(ValueError):
    """The rules and the record disagree, once `answers` of the record's answers are given."""

    def __init__(self, answers: int, reason: Message) -> None:
        super().__init__(answers, reason)
        self.answers, self.reason = answers, reason

    @property
    def message(self) -> Message:
        return plural(
            "after {n} answer, {reason}",
            "after {n} answers, {reason}",
            self.answers,
            reason=self.reason,
        )

    def __str__(self) -> str:
        return str(self.message)


def replay(record: Record, game: Game) -> State:
    """The state where the record stops, ready to play on. Raises `Parted`."""
    for state in replay_steps(record, game):
        last = state
    return last


def replay_steps(record: Record, game: Game, oracle: Oracle | None = None) -> Iterator[State]:
    """Independent states: the first, then one after each answer. Raises `Parted`.

    The rules take the meaning that they have in the record's format, so the states of an older
    record belong to `game.in_format(...)`, and are recorded again in that format.

    If the rules changed during the game, `game` takes the place of the latest, and the record gives
    the others. The state at a change is the one after it.
    """
    game, given = game.in_format(record["format"]), 0
    first, changes = _succession(record, game)
    try:
        state = first.start(record["seed"], oracle=oracle or Fixed(record["chance"]))
        state = _taken_over(state, changes.get(0, ()), 0)
        yield _left_to_the_seed(state)
        for answer in record["answers"]:
            if reason := _obstacle(record, state, answer):
                raise Parted(given, reason)
            given += 1
            state.apply(answer["seat"], answer["answer"])
            state = _taken_over(state, changes.get(given, ()), given)
            yield _left_to_the_seed(state)
    except Impossible as fault:
        raise Parted(given, fault.message) from None
    if (result := result_of(state)) != record["result"]:
        recorded, found = _result_in_words(record["result"]), _result_in_words(result)
        raise Parted(
            given,
            msg(
                "the record has {recorded}; the rules give {found}", recorded=recorded, found=found
            ),
        )


def _succession(record: Record, latest: Game) -> tuple[Game, dict[int, list[Game]]]:
    """The rules that the game began with, and those that took over after so many answers."""
    points = [stretch["until"] for stretch in record.get("earlier_rules", ())]
    if not points:
        return latest, {}
    games = [*(watched_alike(earlier_game(record, n), latest) for n in range(len(points))), latest]
    changes: dict[int, list[Game]] = {}
    for point, game in zip(points, games[1:], strict=True):
        changes.setdefault(point, []).append(game)
    return games[0], changes


def _taken_over(state: State, games: Iterable[Game], given: int) -> State:
    for game in games:
        try:
            state = carried_on(state, game)
        except CannotCarryOn as fault:
            reason = msg("the new rules cannot take over: {reason}", reason=fault.message)
            raise Parted(given, reason) from None
    return state


def _result_in_words(result: dict[str, Any] | None) -> Message:
    if result is None:
        return msg("a game that goes on")
    return msg(
        "ending `{ending}`, winning seats {winners} and scores {scores}",
        ending=result["ending"],
        winners=str(result["winners"]),
        scores=str(result["scores"]),
    )


def _left_to_the_seed(state: State) -> State:
    """A copy that can take another course, where the record's later draws might not fit."""
    twin = state.clone()
    for position in twin.position.with_forks():
        position.oracle = None
    return twin


def _obstacle(record: Record, state: State, answer: dict[str, Any]) -> Message | None:
    """Why the recorded answer cannot be given now, or None if it can."""
    seat, question, key = answer["seat"], answer["question"], answer["answer"]
    if state.is_over:
        reason = msg("the game is over")
    elif seat not in state.to_act:
        reason = msg("the rules ask seat {seats}", seats=joined(state.to_act))
    elif (asked := state.legal_actions(seat)[0].question) != question and not _is_renumbered(
        record, state.game, asked, question
    ):
        reason = msg("the rules ask `{question}`", question=asked)
    elif action_with_key(state, seat, key) is None:
        keys = legal_keys(state, seat)
        listed = joined([*keys[:20], "..."] if len(keys) > 20 else keys)
        reason = msg("the legal answers are: {keys}", keys=listed)
    else:
        return None
    return msg(
        "the record has seat {seat} answer `{question}` with `{answer}`, but {reason}",
        seat=seat,
        question=question,
        answer=key,
        reason=reason,
    )


def _is_renumbered(record: Record, game: Game, asked: str, recorded: str) -> bool:
    """Whether these are the record's own rules, and the two ids are named after the same answer.

    A game file gives one id to a question and its YAML aliases, and the first release gave one to
    all the questions in a cell. A record's copy of the rules cannot show where that happened.
    """
    ours, theirs = (_MADE_UP_ID.fullmatch(each) for each in (asked, recorded))
    if not ours or not theirs or ours["answer"] != theirs["answer"]:
        return False
    return any(game.rules == each["rules"] for each in (record, *record.get("earlier_rules", ())))
