"""`verify`: searches a game for a broken rule."""

from __future__ import annotations

import errno
import os
import sys
import tempfile
from argparse import ArgumentParser, Namespace
from collections import Counter
from pathlib import Path
from typing import TYPE_CHECKING, Any

from ruleengine.cli.arguments import GAME, add_common, at_least, help_text
from ruleengine.cli.common import note, print_json
from ruleengine.destinations import check_folder, kept_notice
from ruleengine.diagnostics import DefinitionError, UsageError, limited
from ruleengine.i18n import Message, joined, msg, plural, reason_of

if TYPE_CHECKING:
    from ruleengine.verify import Finding, Report

_MOST_MISSED = 20
_FEW_GAMES = 300
"""With fewer, a fault that shows in 1 game in 100 is missed more than 1 time in 20."""
_COUNTS = ("games", "ended", "answers", "twins", "replays", "native_games", "native_answers")
_STOPS = {
    "budget": msg("Stopped because its budget was spent."),
    "nothing new": msg("Stopped because it was finding nothing new."),
}


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("games", nargs="+", metavar="GAME", help=help_text(GAME))
    budget = parser.add_mutually_exclusive_group()
    budget.add_argument(
        "--seconds",
        type=at_least(1),
        default=30,
        metavar="S",
        help=help_text(msg("the time for each (30)")),
    )
    budget.add_argument(
        "--games",
        dest="most_games",
        type=at_least(1),
        metavar="N",
        help=help_text(
            msg("play at least this many instead, with the same result for the same seed")
        ),
    )
    parser.add_argument(
        "--out", default=".", metavar="FOLDER", help=help_text(msg("where to save failing games"))
    )
    add_common(parser)


def run(arguments: Namespace) -> int:
    from hypothesis.configuration import set_hypothesis_home_dir

    from ruleengine.engine import fresh_seed

    seed = fresh_seed() % 1_000_000 if arguments.seed is None else arguments.seed
    saved = _SavedFinds(Path(arguments.out))
    saved.check()
    with tempfile.TemporaryDirectory() as folder:  # Or Hypothesis leaves caches in the designer's.
        set_hypothesis_home_dir(folder)
        try:
            results = [_verify(game, seed, arguments, saved) for game in arguments.games]
        finally:
            set_hypothesis_home_dir(None)
    ok = all(result["ok"] for result in results)
    if arguments.json:
        print_json({"ok": ok, "seed": seed, "games": results})
    return 1 if not ok else 2 if saved.met_a_full_disk else 0


def _verify(game: str, seed: int, arguments: Namespace, saved: _SavedFinds) -> dict[str, Any]:
    from ruleengine.definition import read_game
    from ruleengine.language import with_cells
    from ruleengine.verify import Budget, Finding, Report, verify

    budget = Budget(arguments.seconds, arguments.most_games)
    name = game
    try:
        document = read_game(game)
        name = document.name
        if sys.stderr.isatty():
            note(msg("Verifying {game}...", game=name))
        document, options = with_cells(document, arguments.players, dict(arguments.set))
        report = verify(document, seed, budget, arguments.players, options, arguments.lang)
    except UsageError:
        raise
    except DefinitionError as fault:
        report = Report([Finding("load", found) for found in fault.diagnostics])
    findings: list[dict[str, Any]] = []
    for finding in _shown(report.findings):
        print(finding, file=sys.stderr)
        paths = saved.add(finding, f"{name}-{finding.kind}-{seed}")
        for line in _replay_commands(paths, finding.seat):
            note(f"  {line}")
        findings.append({**finding.to_json(), "records": paths})
    if not arguments.json:
        print("\n".join(_summary(name, seed, report)), flush=True)
    return {
        "game": name,
        "ok": report.ok,
        "few_games": _rests_on_few(report),
        "stopped": report.stopped,
        "tried": {
            **{key: report.tried[key] for key in _COUNTS},
            "setups": [{"players": s.players, "options": dict(s.options)} for s in report.setups],
        },
        "findings": findings,
        "notes": [str(line) for line in report.notes],
        "coverage": report.coverage.to_json() if report.ok else None,
    }


def _shown(findings: list[Finding]) -> list[Finding]:
    from ruleengine.verify import Finding

    by_fault = {id(finding.diagnostic): finding for finding in findings}
    shown = limited([finding.diagnostic for finding in findings])
    return [by_fault.get(id(fault)) or Finding("load", fault) for fault in shown]


def _replay_commands(paths: list[str], seat: int | None) -> list[Message]:
    """How to see a finding's game again and, for a leak, the game with other secrets."""
    flag = "" if seat is None else f" --seat {seat}"
    quoted = (f'"{path}"' if " " in path else path for path in paths)
    commands = [f"ruleengine replay {path}{flag}" for path in quoted]
    return [
        *(msg("To see it again: {command}", command=command) for command in commands[:1]),
        *(msg("With the other secrets: {command}", command=command) for command in commands[1:]),
    ]


class _SavedFinds:
    """The folder for the records of findings. A failure to write there costs no finding."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._stems: Counter[str] = Counter()
        self.met_a_full_disk = False

    def check(self) -> None:
        """Warns before the search, while it is cheap to start again."""
        around = (self._folder, *self._folder.absolute().parents)
        try:
            check_folder(next(filter(os.path.exists, around), self._folder))
        except UsageError as fault:
            note(msg("warning: {message}", message=fault.args[0]))

    def add(self, finding: Finding, stem: str) -> list[str]:
        """Writes the finding's records, and gives the paths of those that could be written."""
        from ruleengine.records.saving import RecordSaver

        self._stems[stem.casefold()] += 1
        if (number := self._stems[stem.casefold()]) > 1:
            stem += f"-{number}"
        paths = []
        for record, suffix in zip(finding.records, ("", "-twin"), strict=False):
            path = self._folder / f"{stem}{suffix}.record.json"
            try:
                self._folder.mkdir(parents=True, exist_ok=True)
                if kept := RecordSaver().save(record, path):
                    note(f"  {kept_notice(path, kept)}")
                paths.append(str(path))
            except OSError as fault:
                self.met_a_full_disk |= fault.errno == errno.ENOSPC
                message = msg(
                    "Could not save {path}: {reason}", path=str(path), reason=reason_of(fault)
                )
                note(f"  {message}")
        return paths


def _rests_on_few(report: Report) -> bool:
    return report.ok and report.tried["ended"] < _FEW_GAMES


def _summary(name: str, seed: int, report: Report) -> list[str]:
    tried = report.tried
    about = {
        "game": name,
        "games": plural("{n:,} game", "{n:,} games", tried["games"]),
        "seed": seed,
    }
    if not report.ok:
        return [str(msg("{game}: FAILED after {games} (seed {seed})", **about))]
    if report.findings:
        verdict = plural(
            "{game}: no error found in {games}, {n:,} warning (seed {seed}). This is not a proof.",
            "{game}: no error found in {games}, {n:,} warnings (seed {seed}). This is not a proof.",
            len(report.findings),
            **about,
        )
    else:
        verdict = msg(
            "{game}: no error found in {games} (seed {seed}). This is not a proof.", **about
        )
    details = [
        plural(
            "Tried {answers} in {n:,} set-up of options and players ({counts}).",
            "Tried {answers} in {n:,} set-ups of options and players ({counts}).",
            len(report.setups),
            answers=plural("{n:,} answer", "{n:,} answers", tried["answers"]),
            counts=joined(sorted({setup.players for setup in report.setups})),
        ),
        plural(
            "Replayed {n:,} game with other secrets, and {replays:,} from a record.",
            "Replayed {n:,} games with other secrets, and {replays:,} from a record.",
            tried["twins"],
            replays=tried["replays"],
        ),
        _STOPS[report.stopped],
        *report.notes,
        msg("Reached {shares}.", shares=report.coverage.summary()),
    ]
    missed = report.coverage.missed()
    listed: list[object] = list(missed[:_MOST_MISSED])
    if more := len(missed[_MOST_MISSED:]):
        listed.append(msg("... and {more} more, which `--json` lists", more=more))
    heads = [verdict]
    if _rests_on_few(report):
        caution = plural(
            "{game}: only {n:,} game was played to its end, so this run shows little. "
            "Give it more `--seconds` or `--games`.",
            "{game}: only {n:,} games were played to their end, so this run shows little. "
            "Give it more `--seconds` or `--games`.",
            tried["ended"],
            game=name,
        )
        heads.insert(0, caution)
    return [
        *map(str, heads),
        *(f"  {line}" for line in details),
        *(f"    {line}" for line in listed),
    ]
