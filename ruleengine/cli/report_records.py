"""`report --records`: which words of the call are records, and reading them before the run."""

from __future__ import annotations

import os
from argparse import Namespace
from collections.abc import Iterator, Sequence
from pathlib import Path

from ruleengine.cli.common import note, progress_bar
from ruleengine.cli.record_files import record_files, recorded_name, records_in
from ruleengine.definition import YAML_SUFFIXES, bundled_games
from ruleengine.diagnostics import Place, UsageError, error
from ruleengine.engine import Game
from ruleengine.i18n import msg, plural, problem
from ruleengine.lab.pages.people_notes import left_out_line
from ruleengine.lab.playtests.games import Source
from ruleengine.lab.playtests.gathering import Gathered, LeftOut, gather
from ruleengine.lab.playtests.versions import Versions
from ruleengine.lab.studies.sweep import GameSetup
from ruleengine.shell import command_line

_MOST_TOLD = 20


def sort_out(arguments: Namespace) -> None:
    """Leaves the game in `game` and all else in `records`, in whatever order they were typed."""
    words = [*filter(None, [arguments.game]), *arguments.more, *(arguments.records or ())]
    game = next(filter(_is_a_game, words), None)
    if arguments.game and _is_some_other_file(arguments.game):  # A game may have any suffix.
        game = game or arguments.game
    if game is None and not words:
        raise UsageError(msg("name a game (`ruleengine list` shows some)"))
    if game is None and all(map(os.path.exists, words)):
        name = recorded_name(record_files(words)) or "GAME"
        name = name if name in bundled_games() or name == "GAME" else f"{name}.yaml"
        call = command_line(["ruleengine", "report", name, "--records", *words[:3]])
        raise UsageError(msg("name the game as well as its records, as in `{call}`", call=call))
    arguments.game = game or next(word for word in words if not os.path.exists(word))
    words.remove(arguments.game)
    if others := [word for word in arguments.more if word in words and _is_a_game(word)]:
        call = command_line(["ruleengine", "compare", arguments.game, others[0]])
        raise UsageError(msg("a report is of one game: for two, use `{call}`", call=call))
    if words or arguments.records is not None:
        arguments.records = words


def _is_a_game(word: str) -> bool:
    is_bundled = word in bundled_games() and not os.path.isfile(word)
    return is_bundled or Path(word).suffix.lower() in YAML_SUFFIXES


def _is_some_other_file(word: str) -> bool:
    found = next(records_in(Path(word)), None) if os.path.isfile(word) else None
    return isinstance(found, LeftOut) and found.why == "not_a_record"


def read_people(names: Sequence[str], setup: GameSetup, today: Game) -> Gathered:
    """Replays every record, and tells of the faulty ones. No names mean the web table's games."""
    files = record_files(names or [_table_folder(setup)])
    with progress_bar(msg("Reading records"), 2 * len(files)) as progress:

        def found() -> Iterator[Source | LeftOut]:
            for done, file in enumerate(files):
                progress(done)
                yield from records_in(file) if isinstance(file, Path) else [file]

        versions = Versions(setup, today)
        gathered = gather(found(), versions, lambda done: progress(int((1 + done) * len(files))))
    games = len(gathered.games)
    told = [each for each in gathered.left_out if each.why == "damaged" or not games]
    for each in told[:_MOST_TOLD]:
        note(msg("Left out: {what}", what=left_out_line(each)))
    if rest := len(told[_MOST_TOLD:]):
        note(plural("{n:,} more file was left out.", "{n:,} more files were left out.", rest))
    if not games:
        message = problem(
            "no-playtests", "no sound record of people playing {title} was found", title=today.title
        )
        if faulty := [each for each in told if each.why == "damaged"]:
            raise error(Place(faulty[0].file), message)
        raise UsageError(message)
    note(
        plural("Read {n:,} game that people played.", "Read {n:,} games that people played.", games)
    )
    return gathered


def _table_folder(setup: GameSetup) -> str:
    from ruleengine.web.last_run import tables_file

    assert setup.document.path is not None
    folder = tables_file(setup.document.path, None).parent
    if not folder.is_dir():
        raise UsageError(
            msg("the web table has no games of this file: name files or folders after --records")
        )
    return str(folder)
