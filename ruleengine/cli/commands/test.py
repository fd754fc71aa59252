"""`test`: a designer's scenarios, the rules that they reach and the changes that they notice."""

from __future__ import annotations

import sys
from argparse import ArgumentParser, ArgumentTypeError, Namespace
from collections.abc import Sequence
from itertools import chain, groupby, islice
from typing import TYPE_CHECKING, Any

from ruleengine.cli.arguments import add_common, at_least, help_text
from ruleengine.cli.common import note, print_json, progress_bar, say
from ruleengine.diagnostics import (
    MOST_MESSAGES,
    DefinitionError,
    Diagnostic,
    Place,
    UsageError,
    error,
    limited,
)
from ruleengine.i18n import Message, msg, plural, problem

if TYPE_CHECKING:
    from ruleengine.definition import Document
    from ruleengine.verify import MutationReport, ScenarioFile


def _percent(text: str) -> float:
    try:
        if 0 <= (number := float(text.removesuffix("%"))) <= 100:
            return number
    except ValueError:
        pass
    raise ArgumentTypeError(
        str(msg("expected a percentage from 0 to 100, not {text}", text=repr(text)))
    )


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument(
        "games",
        nargs="+",
        metavar="GAME",
        help=help_text(msg("a game file, or the name of a bundled game, or a scenario file")),
    )
    add_common(parser, "players", "set", "json")
    parser.add_argument(
        "--coverage",
        action="store_true",
        help=help_text(msg("list the rules that no scenario reaches")),
    )
    parser.add_argument(
        "--mutate",
        action="store_true",
        help=help_text(msg("change one rule at a time, and list the changes that nothing notices")),
    )
    mutating = parser.add_argument_group(str(msg("with --mutate")))
    mutating.add_argument(
        "--at-least",
        type=_percent,
        metavar="PERCENT",
        help=help_text(msg("fail if fewer changes are noticed")),
    )
    mutating.add_argument(
        "--jobs", type=at_least(1), metavar="J", help=help_text(msg("processes to use (1)"))
    )
    mutating.add_argument(
        "--seconds",
        type=at_least(1),
        metavar="S",
        help=help_text(msg("stop each game after about this long")),
    )


def run(arguments: Namespace) -> int:
    for flag in ("at_least", "jobs", "seconds"):
        if getattr(arguments, flag) is not None and not arguments.mutate:
            raise UsageError(msg("`--{flag}` needs `--mutate`", flag=flag.replace("_", "-")))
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
        faults = [found.to_json() for found in limited(fault.diagnostics)]
        return {"game": target, "ok": False, "faults": faults}


def _test(target: str, arguments: Namespace) -> dict[str, Any]:
    from ruleengine.language import with_cells
    from ruleengine.loading import build
    from ruleengine.verify import Coverage, ScenarioFile, find_scenarios, run_all

    game, path = find_scenarios(target)
    game, options = with_cells(game, arguments.players, dict(arguments.set))
    build(game, arguments.players, options, optimise=False)
    if not path.is_file():
        message = problem("no-scenarios", "this game has no scenarios")
        raise error(Place(str(game.path)), message, msg("write them in {path}", path=str(path)))
    scenarios = ScenarioFile(path, arguments.players, options)
    coverage = Coverage() if arguments.coverage else None
    results = list(run_all(scenarios.compile(game), coverage))
    failed = [(scenario, faults) for scenario, faults in results if faults]
    shown = _within_the_limit([faults for _, faults in results])
    for (scenario, _), faults in zip(results, shown, strict=True):
        if faults:
            heading = msg("FAILED {scenario}", scenario=scenario.name)
            print(heading, *faults, "", sep="\n", file=sys.stderr)
    if not arguments.json:
        say(
            plural(
                "{game}: {n:,} scenario passed, {failed} failed",
                "{game}: {n:,} scenarios passed, {failed} failed",
                len(results) - len(failed),
                game=game.name,
                failed=len(failed),
            )
        )
    report: dict[str, Any] = {
        "game": game.name,
        "ok": not failed,
        "scenarios": [
            {"name": s.name, "ok": not faults, "faults": [fault.to_json() for fault in told]}
            for (s, faults), told in zip(results, shown, strict=True)
        ],
    }
    if coverage:
        report["coverage"] = coverage.to_json()
        if not arguments.json:
            _print_by_place([(point.place, point.message) for point in coverage.missed()])
            say(msg("{game}: reached {shares}", game=game.name, shares=coverage.summary()))
    if arguments.mutate and failed:
        skipped = msg(
            "{game}: no changes were tried, since its scenarios must pass first", game=game.name
        )
        note(skipped)
    elif arguments.mutate:
        findings = _mutate(game, scenarios, arguments)
        report["mutation"] = findings.to_json()
        if 100 * findings.noticed < (arguments.at_least or 0) * findings.total:
            report["ok"] = False
            shortfall = msg(
                "{game}: {percent:g}% is less than {least:g}%",
                game=game.name,
                percent=findings.percent,
                least=arguments.at_least,
            )
            note(shortfall)
    return report


def _within_the_limit(faults: Sequence[Sequence[Diagnostic]]) -> list[list[Diagnostic]]:
    """Each scenario's faults, of as many as one report shows in all."""
    first = list(islice(chain.from_iterable(faults), MOST_MESSAGES + 1))
    shown = iter(limited(first))
    return [list(islice(shown, len(own))) for own in faults]


def _print_by_place(messages: list[tuple[Place, Message]]) -> None:
    """Prints each message with its place. Those at the same words share one excerpt."""
    for _, same in groupby(messages, lambda pair: (pair[0], pair[0].caret, pair[0].width)):
        for place, message in same:
            print(f"{place}: {place.with_cell(message)}")
        if excerpt := place.excerpt():
            print(excerpt)


def _mutate(game: Document, scenarios: ScenarioFile, arguments: Namespace) -> MutationReport:
    from ruleengine.verify import Judge, Verdict, try_mutants

    judge = Judge(game, scenarios)
    with progress_bar(msg("Changing rules"), len(judge.mutants)) as progress:
        findings = try_mutants(judge, arguments.jobs or 1, arguments.seconds, progress)
    if arguments.json:
        return findings
    _print_by_place(
        [
            (
                mutant.place,
                msg("{change}: unnoticed, but a random game fails", change=mutant.change)
                if verdict is Verdict.CRASHES
                else msg("{change}: unnoticed", change=mutant.change),
            )
            for mutant, verdict in findings.survivors
        ]
    )
    say(
        plural(
            "{game}: {noticed:,} of {n:,} change noticed ({percent:g}%)",
            "{game}: {noticed:,} of {n:,} changes noticed ({percent:g}%)",
            findings.total,
            game=game.name,
            noticed=findings.noticed,
            percent=findings.percent,
        )
    )
    notes = []
    if n := findings.count(Verdict.INVARIANT):
        notes.append(msg("{n:,} noticed only by an invariant in a random game", n=n))
    if n := findings.count(Verdict.UNTRIED):
        notes.append(msg("{n:,} not tried in time, and counted as unnoticed", n=n))
    if n := findings.count(Verdict.DOES_NOT_LOAD):
        notes.append(msg("{n:,} more left out, as the game would not load", n=n))
    for line in notes:
        say(f"  {line}")
    return findings
