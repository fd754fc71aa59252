"""`verify`: searches a game for a broken rule."""

from __future__ import annotations

import sys
import tempfile
from argparse import ArgumentParser, Namespace
from pathlib import Path
from typing import TYPE_CHECKING, Any

from ruleengine.cli.arguments import GAME_HELP, add_common, at_least
from ruleengine.cli.common import counted, note, print_json
from ruleengine.diagnostics import DefinitionError, UsageError, printable

if TYPE_CHECKING:
    from ruleengine.verify.counterexamples.findings import Finding
    from ruleengine.verify.fuzzing.fuzzer import Report

_MOST_MISSED = 20
_STOPS = {"budget": "its budget was spent", "nothing new": "it was finding nothing new"}


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("games", nargs="+", metavar="GAME", help=GAME_HELP)
    budget = parser.add_mutually_exclusive_group()
    budget.add_argument(
        "--seconds", type=at_least(1), default=30, metavar="S", help="the time for each (30)"
    )
    budget.add_argument(
        "--games",
        dest="most_games",
        type=at_least(1),
        metavar="N",
        help="play this many instead, with the same result for the same seed",
    )
    parser.add_argument("--out", default=".", metavar="FOLDER", help="where to save failing games")
    add_common(parser)


def run(arguments: Namespace) -> int:
    from hypothesis.configuration import set_hypothesis_home_dir

    from ruleengine.engine import fresh_seed

    seed = fresh_seed() % 1_000_000 if arguments.seed is None else arguments.seed
    with tempfile.TemporaryDirectory() as folder:  # Or Hypothesis leaves caches in the designer's.
        set_hypothesis_home_dir(folder)
        try:
            results = [_verify(game, seed, arguments) for game in arguments.games]
        finally:
            set_hypothesis_home_dir(None)
    ok = all(result["ok"] for result in results)
    if arguments.json:
        print_json({"ok": ok, "seed": seed, "games": results})
    return 0 if ok else 1


def _verify(game: str, seed: int, arguments: Namespace) -> dict[str, Any]:
    from ruleengine.definition import read_game
    from ruleengine.verify.counterexamples.findings import Finding
    from ruleengine.verify.fuzzing.fuzzer import Budget, Report, verify

    budget = Budget(arguments.seconds, arguments.most_games)
    name = game
    try:
        document = read_game(game)
        name = document.name
        if sys.stderr.isatty():
            note(f"Verifying {name}...")
        options = dict(arguments.set)
        report = verify(document, seed, budget, arguments.players, options, arguments.lang)
    except UsageError:
        raise
    except DefinitionError as fault:
        report = Report([Finding("load", found) for found in fault.diagnostics])
    findings = []
    for finding in report.findings:
        print(finding, file=sys.stderr)
        paths = _save(finding, Path(arguments.out), f"{name}-{finding.kind}-{seed}")
        seat = "" if finding.seat is None else f" --seat {finding.seat}"
        for path, lead in zip(paths, ("To see it again", "With the other secrets"), strict=False):
            quoted = f'"{path}"' if " " in path else path
            note(f"  {lead}: ruleengine replay {quoted}{seat}")
        findings.append({**finding.to_json(), "records": paths})
    if not arguments.json:
        print(printable("\n".join(_summary(name, seed, report))), flush=True)
    return {
        "game": name,
        "ok": report.ok,
        "stopped": report.stopped,
        "tried": {
            **{key: report.tried[key] for key in ("games", "answers", "twins", "replays")},
            "setups": [{"players": s.players, "options": dict(s.options)} for s in report.setups],
        },
        "findings": findings,
        "coverage": report.coverage.to_json() if report.ok else None,
    }


def _save(finding: Finding, folder: Path, stem: str) -> list[str]:
    """A folder that cannot be written to does not cost the designer the finding."""
    from ruleengine.records import write_record

    paths = []
    for record, suffix in zip(finding.records, ("", "-twin"), strict=False):
        path = folder / f"{stem}{suffix}.record.json"
        try:
            folder.mkdir(parents=True, exist_ok=True)
            write_record(record, path)
            paths.append(str(path))
        except OSError as fault:
            note(f"  Could not save {path}: {fault.strerror}")
    return paths


def _summary(name: str, seed: int, report: Report) -> list[str]:
    tried = report.tried
    games = counted(tried["games"], "game")
    if not report.ok:
        return [f"{name}: FAILED after {games} (seed {seed})"]
    warnings = f", {counted(len(report.findings), 'warning')}" if report.findings else ""
    counts = sorted({setup.players for setup in report.setups})
    missed = report.coverage.missed()
    lines = [
        f"{name}: no error found in {games}{warnings} (seed {seed}). This is not a proof.",
        f"  Tried {counted(tried['answers'], 'answer')} in {counted(len(report.setups), 'set-up')}"
        f" of options and players ({', '.join(map(str, counts))}).",
        f"  Replayed {counted(tried['twins'], 'game')} with other secrets,"
        f" and {tried['replays']:,} from a record.",
        f"  Stopped because {_STOPS[report.stopped]}.",
        f"  Reached {report.coverage.summary()}.",
        *(f"    {point}" for point in missed[:_MOST_MISSED]),
    ]
    if missed[_MOST_MISSED:]:
        lines.append(f"    ... and {len(missed) - _MOST_MISSED} more, which `--json` lists")
    return lines
