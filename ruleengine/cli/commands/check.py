"""`check`: every fault in a game's files, once or on each save."""

from __future__ import annotations

import sys
import time
from argparse import ArgumentParser, Namespace
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

from ruleengine.cli import streams
from ruleengine.cli.arguments import GAME, add_common, help_text
from ruleengine.cli.common import note, print_json, say
from ruleengine.cli.list_summary import ListSummary, summarise_lists
from ruleengine.diagnostics import DefinitionError, Diagnostic, Place, UsageError, limited
from ruleengine.file_watcher import watch
from ruleengine.i18n import (
    Message,
    Problem,
    joined,
    msg,
    msg_in,
    plural,
)

if TYPE_CHECKING:
    from ruleengine.definition import Document
    from ruleengine.language import Compiler
    from ruleengine.verify import Note

# For one game file, shared among its player counts. Counted, not timed, so results never vary.
_TRIAL_GAMES = 20
_TRIAL_ANSWERS = 1000


@dataclass
class _Report:
    game: str
    diagnostics: list[Diagnostic] = field(default_factory=list)
    wrong_call: str = ""
    players: list[int] = field(default_factory=list)
    stand_ins: int | None = None
    readings: int | None = None
    trial_games: int = 0
    lists: list[ListSummary] = field(default_factory=list)
    notes: dict[Place, list[Note]] = field(default_factory=dict)
    """By the place of a fault in a trial game, the other lines that bear on it."""

    @property
    def errors(self) -> int:
        return sum(found.severity == "error" for found in self.diagnostics)

    @property
    def status(self) -> int:
        return 2 if self.wrong_call else 1 if self.errors else 0

    def to_json(self) -> dict[str, Any]:
        return {
            "game": self.game,
            "ok": self.status == 0,
            "players": self.players,
            "stand_ins": self.stand_ins,
            "readings": self.readings,
            "trial_games": self.trial_games,
            "lists": [summary.to_json() for summary in self.lists],
            "faults": [
                {**found.to_json(), "notes": [n.to_json() for n in self.notes.get(found.place, ())]}
                for found in limited(self.diagnostics)
            ],
            "wrong_call": self.wrong_call or None,
        }

    def summary(self) -> Message:
        """One line, such as `pig: ok; 2 players, 20 trial games; 0 stand-ins, 0 readings`."""
        errors = plural("{n:,} error", "{n:,} errors", self.errors)
        verdict: list[Message] = [errors if self.errors else msg_in("verdict", "ok")]
        if warnings := len(self.diagnostics) - self.errors:
            verdict.append(plural("{n:,} warning", "{n:,} warnings", warnings))
        if any(found.code == "trial-never-ended" for found in self.diagnostics) and not self.errors:
            verdict[0] = msg("no error, but a trial game did not end")
        parts = [verdict]
        if not self.errors:
            from ruleengine.language import describe_counts

            players = describe_counts(self.players)
            parts.append(
                [players, plural("{n:,} trial game", "{n:,} trial games", self.trial_games)]
            )
        if self.stand_ins is not None and self.readings is not None:
            stand_ins = plural("{n:,} stand-in", "{n:,} stand-ins", self.stand_ins)
            parts.append([stand_ins, plural("{n:,} reading", "{n:,} readings", self.readings)])
        found = joined(map(joined, parts), msg_in("clauses", "; "))
        return msg("{game}: {summary}", game=self.game, summary=found)


class _InPlay(Problem):
    """Says that a fault showed only in a trial game, and keeps that fault's code."""

    def text(self, lang: str | None = None) -> str:
        return msg("in play, {message}", **self.arguments).text(lang)


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("games", nargs="+", metavar="GAME", help=help_text(GAME))
    add_common(parser, "players", "set", "json")
    parser.add_argument(
        "--watch", action="store_true", help=help_text(msg("check again on each save"))
    )
    parser.add_argument(
        "--no-play", action="store_true", help=help_text(msg("leave out the trial games"))
    )


def run(arguments: Namespace) -> int:
    if not arguments.watch:
        return _check_all(arguments)
    for game in arguments.games:
        _must_exist(game)

    def once(on_file: Callable[[Path], None]) -> None:
        status = _check_all(arguments, on_file)
        if streams.failure_of(sys.stdout) or streams.failure_of(sys.stderr):
            raise SystemExit(status)
        now = time.strftime("%H:%M:%S")
        note(msg("Checked at {time}. Waiting for a save; Ctrl-C stops.", time=now))
        print(file=sys.stderr)

    watch(once)
    return 0


def _must_exist(game: str) -> None:
    """Raises `UsageError` for an unknown game, which would otherwise be watched for ever."""
    from ruleengine.definition import read_game

    try:
        read_game(game)
    except UsageError:
        raise
    except DefinitionError:
        return


def _check_all(arguments: Namespace, on_file: Callable[[Path], None] | None = None) -> int:
    reports = []
    for game in arguments.games:
        if on_file:
            on_file(Path(game))
        reports.append(report := _check(game, arguments, on_file))
        for found in limited(report.diagnostics):
            print(found, *report.notes.get(found.place, ()), sep="\n", file=sys.stderr)
        if report.wrong_call:
            note(f"ruleengine check: {report.wrong_call}")
        elif not arguments.json:
            for line in (line for summary in report.lists for line in summary.lines()):
                note(line)
            say(report.summary())
            sys.stdout.flush()
    status = max(report.status for report in reports)
    if arguments.json:
        print_json({"ok": status == 0, "games": [report.to_json() for report in reports]})
        sys.stdout.flush()
    return status


def _check(game: str, arguments: Namespace, on_file: Callable[[Path], None] | None) -> _Report:
    from ruleengine.art import Gallery
    from ruleengine.definition import notes, read_game
    from ruleengine.language import check, player_counts, with_cells
    from ruleengine.rulebook import book_faults

    report = _Report(game)
    try:
        document = read_game(game, on_file)
        document, options = with_cells(document, arguments.players, dict(arguments.set))
        report.stand_ins = len(notes(document.root, "stand_in"))
        report.readings = len(notes(document.root, "reading"))
        compilers: dict[int, Compiler] = {}
        report.diagnostics = check(document, arguments.players, options, compilers.__setitem__)
        if document.lists:
            program = None if report.errors else compilers[min(compilers)].program(optimise=False)
            report.lists = summarise_lists(document, program, report.diagnostics)
        if not report.errors:
            allowed, _ = player_counts(document.root)
            report.players = [arguments.players] if arguments.players else list(allowed)
            if not arguments.no_play:
                _try_out(document, options, compilers, report)
        if not report.errors:
            report.diagnostics += book_faults(document, list(compilers.values()))
            if document.art.is_given:
                program = compilers[max(compilers)].program(optimise=False)
                report.diagnostics += Gallery(program, on_file).faults()
    except UsageError as fault:
        report.wrong_call = str(fault)
    except DefinitionError as fault:
        report.diagnostics += fault.diagnostics
    return report


def _try_out(
    document: Document, options: dict[str, object], compilers: dict[int, Compiler], report: _Report
) -> None:
    """Plays trial games, and adds any fault to the report.

    It uses the fewest and the most players, where rules are likeliest to break.
    """
    from ruleengine.loading import game_of
    from ruleengine.verify import play_trials

    counts = sorted({report.players[0], report.players[-1]})
    games, answers = _TRIAL_GAMES // len(counts), _TRIAL_ANSWERS // len(counts)
    failed = set()
    for players in counts:
        game = game_of(document, compilers[players].program())
        trials = play_trials(document, game, options, games, answers)
        report.trial_games += trials.ended
        if (finding := trials.finding) is not None and finding.identity not in failed:
            failed.add(finding.identity)
            found = finding.diagnostic
            if finding.is_error:
                message = _InPlay("", (("message", found.message),), found.code)
                found = replace(found, message=message)
            report.diagnostics.append(found)
            report.notes[found.place] = finding.notes
