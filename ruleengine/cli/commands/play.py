"""`play`: one game in the terminal."""

from __future__ import annotations

from argparse import ArgumentParser, Namespace
from contextlib import closing
from pathlib import Path
from typing import TYPE_CHECKING

from ruleengine.cli.arguments import GAME, add_common, help_text
from ruleengine.cli.common import broken_record, load_game, print_json, seated
from ruleengine.diagnostics import UsageError
from ruleengine.i18n import (
    msg,
    speaking,
)

if TYPE_CHECKING:
    from ruleengine.cli.terminal.match import Match


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("game", metavar="GAME", nargs="?", help=help_text(GAME))
    add_common(parser)
    parser.add_argument(
        "--bots",
        metavar="B,...",
        help=help_text(
            msg("one for all seats, or one each; `human` is a person (you, then `hard` bots)")
        ),
    )
    parser.add_argument(
        "--record",
        type=Path,
        metavar="FILE",
        help=help_text(msg("keep the game here, move by move")),
    )
    parser.add_argument(
        "--resume", type=Path, metavar="FILE", help=help_text(msg("play on from a record"))
    )


def run(arguments: Namespace) -> int:
    from ruleengine.cli.terminal.story import text_language

    match = _resumed(arguments) if arguments.resume else _begun(arguments)
    if arguments.json and match.people:
        raise UsageError(msg("--json is for games between bots: add `--bots random`"))
    with speaking(text_language(match.game)), closing(match.opponents):
        return _play(match, arguments)


def _play(match: Match, arguments: Namespace) -> int:
    from ruleengine.cli.terminal.session import Session
    from ruleengine.cli.terminal.story import summary

    session = Session(match, arguments.record or arguments.resume, arguments.resume)
    if not arguments.record and arguments.resume and _belongs_to_a_table(arguments.resume):
        session.file.move_to_a_new_file()
    session.file.insist()
    if not match.state.is_over:
        match.opponents.prepare(is_seeded=arguments.seed is not None)
    if not arguments.json:
        return session.run()
    try:
        while match.move_bot():
            pass
        print_json(summary(match.state, match.seats, None))
    finally:
        session.file.insist()
    return 0


def _belongs_to_a_table(file: Path) -> bool:
    from ruleengine.web.tables.collecting import is_provisional

    return is_provisional(file)


def _begun(arguments: Namespace) -> Match:
    from ruleengine.cli.terminal.match import Match

    if arguments.game is None:
        raise UsageError(msg("name a game (`ruleengine list` shows some), or a record to --resume"))
    game = load_game(arguments)
    return Match([game.start(arguments.seed)], seated(arguments.bots, game))


def _resumed(arguments: Namespace) -> Match:
    from ruleengine.bots import is_plugged
    from ruleengine.cli.terminal.match import Match
    from ruleengine.engine.timeline import Timeline
    from ruleengine.records import Parted, read_record, recorded_game, replay_steps
    from ruleengine.records.playtests import playtest_of

    file, record = str(arguments.resume), read_record(arguments.resume)
    game = recorded_game(record, file, dict(arguments.set), arguments.lang)
    for flag, differs in (
        (f"`{arguments.game}`", arguments.game and Path(arguments.game).stem != game.name),
        ("--players", arguments.players not in (None, game.players)),
        ("--seed", arguments.seed not in (None, record["seed"])),
        (
            "--set",
            arguments.set and (game.options, game.rules) != (record["options"], record["rules"]),
        ),
    ):
        if differs:
            raise UsageError(
                msg(
                    "{flag} does not match the game in `{file}`: leave it out", flag=flag, file=file
                )
            )
    if arguments.bots is None and any(map(is_plugged, record.get("bots") or ())):
        raise UsageError(
            msg("`{file}` was played with a bot in Python: name the seats with --bots", file=file)
        )
    try:
        states = Timeline(replay_steps(record, game))
    except Parted as parted:
        raise broken_record(file, parted) from None
    if arguments.bots is None and record.get("bots"):
        return Match(states, record["bots"], playtest_of(record))
    return Match(states, seated(arguments.bots, game), playtest_of(record))
