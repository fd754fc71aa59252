"""`test`: a designer's scenarios."""

from __future__ import annotations

import sys
from argparse import ArgumentParser, Namespace
from typing import Any

from ruleengine.cli.arguments import GAME_HELP, add_common
from ruleengine.cli.common import counted, print_json
from ruleengine.diagnostics import DefinitionError, Diagnostic, Place, UsageError, printable
from ruleengine.loading import build
from ruleengine.verify.scenario_files import find_scenarios, read_scenarios
from ruleengine.verify.scenarios import run_all


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("games", nargs="+", metavar="GAME", help=f"{GAME_HELP}, or a scenario file")
    add_common(parser, "players", "set", "lang", "json")


def run(arguments: Namespace) -> int:
    reports = [_test(target, arguments) for target in arguments.games]
    if arguments.json:
        print_json({"ok": all(report["ok"] for report in reports), "games": reports})
    return 0 if all(report["ok"] for report in reports) else 1


def _test(target: str, arguments: Namespace) -> dict[str, Any]:
    try:
        game, path = find_scenarios(target)
        build(game, arguments.players, dict(arguments.set))
        if not path.is_file():
            hint = f"write them in {path}"
            raise DefinitionError(
                Diagnostic(Place(str(game.path)), "this game has no scenarios", hint)
            )
        results = list(run_all(read_scenarios(game, path, arguments.players, dict(arguments.set))))
    except UsageError:
        raise
    except DefinitionError as fault:
        print(fault, file=sys.stderr)
        return {"game": target, "ok": False, "faults": [d.to_json() for d in fault.diagnostics]}
    failed = [(scenario, faults) for scenario, faults in results if faults]
    for scenario, faults in failed:
        print(printable(f"FAILED {scenario.name}"), *faults, "", sep="\n", file=sys.stderr)
    if not arguments.json:
        passed = counted(len(results) - len(failed), "scenario")
        print(f"{game.name}: {passed} passed, {len(failed)} failed")
    return {
        "game": game.name,
        "ok": not failed,
        "scenarios": [
            {"name": s.name, "ok": not faults, "faults": [fault.to_json() for fault in faults]}
            for s, faults in results
        ],
    }
