"""`replay`: check a record and narrate it, under its own rules or changed ones."""

from __future__ import annotations

import json
from argparse import ArgumentParser, Namespace
from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

from ruleengine.cli.arguments import add_common, at_least, help_text
from ruleengine.cli.common import broken_record, print_json, say
from ruleengine.diagnostics import UsageError
from ruleengine.i18n import (
    Message,
    msg,
    plural,
    speaking,
)

if TYPE_CHECKING:
    from ruleengine.engine import Game, State
    from ruleengine.records import Record


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument(
        "file", metavar="FILE", help=help_text(msg("a record, as `play --record` writes"))
    )
    parser.add_argument(
        "--seat",
        type=at_least(0),
        metavar="N",
        help=help_text(msg("tell it as this seat saw it (A is 0)")),
    )
    parser.add_argument(
        "--game", metavar="GAME", help=help_text(msg("replay it under these rules instead"))
    )
    add_common(parser, "set", "json")


def run(arguments: Namespace) -> int:
    from ruleengine.cli.terminal.notes import notes_by_line, rating_lines
    from ruleengine.cli.terminal.story import summary, text_language
    from ruleengine.records import Parted, read_record, recorded_game, replay

    record, seat = read_record(arguments.file), arguments.seat
    game = recorded_game(record, arguments.file, lang=arguments.lang)
    if seat is not None and seat >= game.players:
        raise UsageError(
            msg("there is no seat {seat}: seats are 0 to {last}", seat=seat, last=game.players - 1)
        )
    try:
        state = replay(record, game)
    except Parted as parted:
        raise broken_record(arguments.file, parted) from None
    findings: dict[str, Any] = {}
    if arguments.game or arguments.set:
        state, findings = _compare(record, game, _changed_game(record, game, arguments), seat)
    if arguments.json:
        print_json({**summary(state, record.get("bots"), seat), **findings})
    else:
        with speaking(text_language(state.game)):
            # Under other rules, a note's moment may never come.
            _narrate(record, state, seat, {} if findings else notes_by_line(record, game, seat))
            for line in (*_closing(state, findings), *(() if findings else rating_lines(record))):
                say(line)
    return 1 if findings.get("parted") else 0


def _changed_game(record: Record, recorded: Game, arguments: Namespace) -> Game:
    """The rules to compare the record with, read in the record's format.

    Under `--game`, an option keeps its recorded value only if that was not the default.
    """
    from ruleengine.definition import read_game
    from ruleengine.loading import build
    from ruleengine.records import recorded_game

    if not arguments.game:
        return recorded_game(record, arguments.file, dict(arguments.set), arguments.lang)
    defaults = recorded_game({**record, "options": {}}, arguments.file).options
    document = read_game(arguments.game)
    known = build(document, recorded.players, format=record["format"]).options
    chosen = {n: v for n, v in recorded.options.items() if v != defaults[n] and n in known}
    options = {**chosen, **dict(arguments.set)}
    return build(document, recorded.players, options, recorded.lang, format=record["format"])


def _compare(
    record: Record, recorded: Game, changed: Game, seat: int | None
) -> tuple[State, dict[str, Any]]:
    """Replays under both sets of rules, one answer at a time.

    Returns the last state that the changed rules reach, and the findings `first_difference` (where
    the seat's view first differs) and `parted` (where the record stops being legal).
    """
    from ruleengine.engine import RuleFault
    from ruleengine.records import Parted, replay_steps

    findings: dict[str, Any] = {"first_difference": None, "parted": None}
    old_states, state, given = replay_steps(record, recorded), None, 0
    try:
        for given, state in enumerate(replay_steps(record, changed)):
            if not findings["first_difference"] and (
                reason := _difference(next(old_states).view(seat), state.view(seat))
            ):
                findings["first_difference"] = {"after": given, "reason": str(reason)}
    except Parted as parted:
        findings["parted"] = {"after": parted.answers, "reason": str(parted.reason)}
    except RuleFault as fault:
        failure = msg("a rule fails:\n{fault}", fault=str(fault))
        findings["parted"] = {"after": given, "reason": str(failure)}
    return state or changed.start(record["seed"]), findings


def _difference(old_view: dict[str, Any], new_view: dict[str, Any]) -> Message | None:
    old, new = dict(_facts(old_view)), dict(_facts(new_view))
    for name in old:
        if name in new and old[name] != new[name]:
            return msg(
                "`{name}` was {old} and is now {new}", name=name, old=old[name], new=new[name]
            )
    return None


def _facts(holder: dict[str, Any]) -> Iterator[tuple[str, str]]:
    """The name and content of each value and zone in a view or a piece, without its labels."""
    for name, entry in holder.get("values", {}).items():
        yield name, json.dumps(entry["value"], ensure_ascii=False)
    for name, zone in holder.get("zones", {}).items():
        yield name, f"[{', '.join(piece['id'] or '?' for piece in zone['pieces'])}]"
        for piece in zone["pieces"]:
            yield from _facts(piece)


def _narrate(record: Record, state: State, seat: int | None, notes: dict[int, list[str]]) -> None:
    from ruleengine.cli.terminal.result import show_replayed
    from ruleengine.cli.terminal.story import seating

    say(state.game.title)
    if record.get("bots"):
        say(seating(state.game, record["bots"]))
    say("")
    sentences = state.story(seat)
    told = sentences[:-1] if state.is_over else sentences  # The result says who won.
    for number, sentence in enumerate(told):
        for line in notes.get(number, ()):
            say(line)
        say(sentence.strip())
    for line in (line for at in sorted(notes) if at >= len(told) for line in notes[at]):
        say(line)
    show_replayed(state, seat)


def _closing(state: State, findings: dict[str, Any]) -> Iterator[Message | str]:
    from ruleengine.cli.terminal.story import closing

    if state.is_over or not findings.get("parted"):
        yield from closing(state)
    if not findings:
        return
    yield ""
    if state.earlier:
        yield plural(
            "Only the rules that took over after {n:,} answer are replaced.",
            "Only the rules that took over after {n:,} answers are replaced.",
            state.earlier[-1].until,
        )
    if found := findings["first_difference"]:
        yield plural(
            "The table first differs after {n:,} answer: {reason}",
            "The table first differs after {n:,} answers: {reason}",
            found["after"],
            reason=found["reason"],
        )
    if found := findings["parted"]:
        yield plural(
            "The rules part from the record after {n:,} answer: {reason}",
            "The rules part from the record after {n:,} answers: {reason}",
            found["after"],
            reason=found["reason"],
        )
    else:
        yield msg("Every recorded answer is still legal, and the result is the same.")
