"""`sweep`: every combination of some options or player counts."""

from __future__ import annotations

from argparse import ArgumentParser, Namespace
from pathlib import Path

from ruleengine.cli import studies
from ruleengine.cli.arguments import GAME_HELP


def add_arguments(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("game", metavar="GAME", help=GAME_HELP)
    about = "an option or `players`, alone for all its values or as NAME=1,2,5 or NAME=1..5"
    add("--vary", action="append", default=[], metavar="NAME", help=f"{about} (players)")
    add("--out", type=Path, metavar="FILE.html", help="also write a page with charts")
    studies.add_flags(parser)


def run(arguments: Namespace) -> int:
    from ruleengine.diagnostics import UsageError
    from ruleengine.lab.pages.study_pages import sweep_page
    from ruleengine.lab.pages.wording import Words
    from ruleengine.lab.sweeping import sweep

    rules = studies.rules(arguments, arguments.game)
    game = rules.game()
    if not arguments.vary and len(rules.player_counts) == 1:
        raise UsageError(f"say what to --vary: {', '.join(game.options) or 'there are no options'}")
    axes = rules.axes(arguments.vary or ["players"])
    with studies.running(arguments, [rules], arguments.out) as study:
        with studies.shown(study):
            points = sweep(study, rules, axes, studies.request(arguments))
        page = sweep_page(Words(game), study, points, rules.stand_ins)
        results = {"game": game.name, "stand_ins": rules.stand_ins, "points": points}
        return studies.finish(arguments, study, page, arguments.out, results)
