"""`test`: a designer's scenarios, the rules that they reach and the changes that they notice."""

from __future__ import annotations

import sys
from argparse import ArgumentParser, ArgumentTypeError, Namespace
from itertools import groupby
from typing import TYPE_CHECKING, Any

from ruleengine.cli.arguments import GAME_HELP, add_common, at_least
from ruleengine.cli.common import counted, note, print_json, progress_bar
from ruleengine.diagnostics import DefinitionError, Place, UsageError, error, printable

if TYPE_CHECKING:
    from ruleengine.definition import Document
    from ruleengine.verify.mutation.runner import MutationReport
    from ruleengine.verify.scenarios.reading import ScenarioFile


def _percent(text: str) -> float:
    try:
        if 0 <= (number := float(text.removesuffix("%"))) <= 100:
            return number
    except ValueError:
        pass
    raise ArgumentTypeError(f"expected a percentage from 0 to 100, not {text!r}")


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("games", nargs="+", metavar="GAME", help=f"{GAME_HELP}, or a scenario file")
    add_common(parser, "players", "set", "lang", "json")
    parser.add_argument(
        "--coverage", action="store_true", help="list the rules that no scenario reaches"
    )
    parser.add_argument(
        "--mutate",
        action="store_true",
        help="change one rule at a time, and list the changes that nothing notices",
    )
    mutating = parser.add_argument_group("with --mutate")
    mutating.add_argument(
        "--at-least", type=_percent, metavar="PERCENT", help="fail if fewer changes are noticed"
    )
    mutating.add_argument("--jobs", type=at_least(1), metavar="J", help="processes to use (1)")
    mutating.add_argument(
        "--seconds", type=at_least(1), metavar="S", help="stop each game after about this long"
    )


def run(arguments: Namespace) -> int:
    for flag in ("at_least", "jobs", "seconds"):
        if getattr(arguments, flag) is not None and not arguments.mutate:
            raise UsageError(f"`--{flag.replace('_', '-')}` needs `--mutate`")
    reports = [_report(target, arguments) for target in arguments.games]
    if arguments.json:
        print_json({"ok": all(report["ok"] for report in reports), "games": reports})
    return 0 if all(report["ok"] for report in reports) else 1


def _report(target: str, arguments: Namespace) -> dict[str, Any]:
    try:
        return _test(target, arguments)
    except UsageError:
        raise
    except DefinitionError as fault:
        print(fault, file=sys.stderr)
        return {"game": target, "ok": False, "faults": [d.to_json() for d in fault.diagnostics]}


def _test(target: str, arguments: Namespace) -> dict[str, Any]:
    from ruleengine.loading import build
    from ruleengine.verify.coverage.collector import Coverage
    from ruleengine.verify.scenarios.reading import ScenarioFile, find_scenarios
    from ruleengine.verify.scenarios.running import run_all

    game, path = find_scenarios(target)
    build(game, arguments.players, dict(arguments.set))
    if not path.is_file():
        raise error(Place(str(game.path)), "this game has no scenarios", f"write them in {path}")
    scenarios = ScenarioFile(path, arguments.players, dict(arguments.set))
    coverage = Coverage() if arguments.coverage else None
    results = list(run_all(scenarios.compile(game), coverage))
    failed = [(scenario, faults) for scenario, faults in results if faults]
    for scenario, faults in failed:
        print(printable(f"FAILED {scenario.name}"), *faults, "", sep="\n", file=sys.stderr)
    if not arguments.json:
        passed = counted(len(results) - len(failed), "scenario")
        print(printable(f"{game.name}: {passed} passed, {len(failed)} failed"))
    report: dict[str, Any] = {
        "game": game.name,
        "ok": not failed,
        "scenarios": [
            {"name": s.name, "ok": not faults, "faults": [fault.to_json() for fault in faults]}
            for s, faults in results
        ],
    }
    if coverage:
        report["coverage"] = coverage.to_json()
        if not arguments.json:
            _print_by_place([(point.place, point.message) for point in coverage.missed()])
            print(printable(f"{game.name}: reached {coverage.summary()}"))
    if arguments.mutate and failed:
        note(f"{game.name}: no changes were tried, since its scenarios must pass first")
    elif arguments.mutate:
        findings = _mutate(game, scenarios, arguments)
        report["mutation"] = findings.to_json()
        if 100 * findings.noticed < (arguments.at_least or 0) * findings.total:
            report["ok"] = False
            note(f"{game.name}: {findings.percent:g}% is less than {arguments.at_least:g}%")
    return report


def _print_by_place(messages: list[tuple[Place, str]]) -> None:
    for _, same in groupby(messages, lambda pair: (pair[0], pair[0].caret, pair[0].width)):
        for place, message in same:
            print(printable(f"{place}: {place.cell and f'{place.cell}: '}{message}"))
        if excerpt := place.excerpt():
            print(excerpt)


def _mutate(game: Document, scenarios: ScenarioFile, arguments: Namespace) -> MutationReport:
    from ruleengine.verify.mutation.runner import Judge, Verdict, try_mutants

    judge = Judge(game, scenarios)
    with progress_bar("Changing rules", len(judge.mutants)) as progress:
        findings = try_mutants(judge, arguments.jobs or 1, arguments.seconds, progress)
    if arguments.json:
        return findings
    endings = {
        Verdict.UNNOTICED: "unnoticed",
        Verdict.CRASHES: "unnoticed, but a random game fails",
    }
    _print_by_place([(m.place, f"{m.change}: {endings[end]}") for m, end in findings.survivors])
    share = f"{findings.noticed:,} of {counted(findings.total, 'change')}"
    print(printable(f"{game.name}: {share} noticed ({findings.percent:g}%)"))
    for verdict, words in (
        (Verdict.INVARIANT, "noticed only by an invariant in a random game"),
        (Verdict.UNTRIED, "not tried in time, and counted as unnoticed"),
        (Verdict.DOES_NOT_LOAD, "more left out, as the game would not load"),
    ):
        if number := findings.count(verdict):
            print(f"  {number:,} {words}")
    return findings
