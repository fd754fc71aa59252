"""`replay`: check a record and narrate it, under its own rules or changed ones."""

from __future__ import annotations

import json
from argparse import ArgumentParser, Namespace
from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

from ruleengine.cli.arguments import add_common, at_least
from ruleengine.cli.common import counted, print_json
from ruleengine.diagnostics import Place, UsageError, error, printable

if TYPE_CHECKING:
    from ruleengine.engine import Game, State
    from ruleengine.records import Record


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("file", metavar="FILE", help="a record, as `play --record` writes")
    parser.add_argument(
        "--seat", type=at_least(0), metavar="N", help="tell it as this seat saw it (A is 0)"
    )
    parser.add_argument("--game", metavar="GAME", help="replay it under these rules instead")
    add_common(parser, "set", "lang", "json")


def run(arguments: Namespace) -> int:
    from ruleengine.cli.terminal.story import summary
    from ruleengine.records import Parted, read_record, recorded_game, replay

    record, seat = read_record(arguments.file), arguments.seat
    game = recorded_game(record, arguments.file, lang=arguments.lang)
    if seat is not None and seat >= game.players:
        raise UsageError(f"there is no seat {seat}: seats are 0 to {game.players - 1}")
    try:
        state = replay(record, game)
    except Parted as parted:
        message = f"this record does not follow its own rules: {parted}"
        raise error(Place(arguments.file), message) from None
    findings: dict[str, Any] = {}
    if arguments.game or arguments.set:
        state, findings = _compare(record, game, _changed_game(record, game, arguments), seat)
    if arguments.json:
        print_json({**summary(state, record.get("bots"), seat), **findings})
    else:
        for line in _narration(record, state, seat, findings):
            print(printable(line))
    return 1 if findings.get("parted") else 0


def _changed_game(record: Record, recorded: Game, arguments: Namespace) -> Game:
    """Under `--game`, an option keeps its recorded value only if that was not the default."""
    from ruleengine.definition import read_game
    from ruleengine.loading import build
    from ruleengine.records import recorded_game

    if not arguments.game:
        return recorded_game(record, arguments.file, dict(arguments.set), arguments.lang)
    defaults = recorded_game({**record, "options": {}}, arguments.file).options
    document = read_game(arguments.game)
    known = build(document, recorded.players).options
    chosen = {n: v for n, v in recorded.options.items() if v != defaults[n] and n in known}
    return build(document, recorded.players, {**chosen, **dict(arguments.set)}, recorded.lang)


def _compare(
    record: Record, recorded: Game, changed: Game, seat: int | None
) -> tuple[State, dict[str, Any]]:
    """The last state that the changed rules reach, and where they differ."""
    from ruleengine.engine import RuleFault
    from ruleengine.records import Parted, replay_steps

    findings: dict[str, Any] = {"first_difference": None, "parted": None}
    old_states, state, given = replay_steps(record, recorded), None, 0
    try:
        for given, state in enumerate(replay_steps(record, changed)):
            if not findings["first_difference"] and (
                reason := _difference(next(old_states).view(seat), state.view(seat))
            ):
                findings["first_difference"] = {"after": given, "reason": reason}
    except Parted as parted:
        findings["parted"] = {"after": parted.answers, "reason": parted.reason}
    except RuleFault as fault:
        findings["parted"] = {"after": given, "reason": f"a rule fails:\n{fault}"}
    return state or changed.start(record["seed"]), findings


def _difference(old_view: dict[str, Any], new_view: dict[str, Any]) -> str | None:
    old, new = dict(_facts(old_view)), dict(_facts(new_view))
    for name in old:
        if name in new and old[name] != new[name]:
            return f"`{name}` was {old[name]} and is now {new[name]}"
    return None


def _facts(holder: dict[str, Any]) -> Iterator[tuple[str, str]]:
    """What a view, or a piece in one, holds, whatever the labels."""
    for name, entry in holder.get("values", {}).items():
        yield name, json.dumps(entry["value"], ensure_ascii=False)
    for name, zone in holder.get("zones", {}).items():
        yield name, f"[{', '.join(piece['id'] or '?' for piece in zone['pieces'])}]"
        for piece in zone["pieces"]:
            yield from _facts(piece)


def _narration(
    record: Record, state: State, seat: int | None, findings: dict[str, Any]
) -> Iterator[str]:
    from ruleengine.cli.terminal.story import closing, seating
    from ruleengine.cli.terminal.words import Words

    words = Words(state.game)
    yield state.game.title
    if record.get("bots"):
        yield seating(record["bots"], words)
    yield ""
    yield from (sentence.strip() for sentence in state.story(seat))
    if state.is_over or not findings.get("parted"):
        yield from closing(state, words)
    if not findings:
        return
    yield ""
    for name, opening in (
        ("first_difference", "The table first differs"),
        ("parted", "The rules part from the record"),
    ):
        if found := findings[name]:
            yield f"{opening} after {counted(found['after'], 'answer')}: {found['reason']}"
    if not findings["parted"]:
        yield "Every recorded answer is still legal, and the result is the same."
