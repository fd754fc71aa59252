"""`sweep`: every combination of some options, cells or player counts."""

from __future__ import annotations

from argparse import ArgumentParser, Namespace
from pathlib import Path

from ruleengine.cli import lab_commands
from ruleengine.cli.arguments import GAME, help_text
from ruleengine.cli.common import note
from ruleengine.i18n import (
    Message,
    joined,
    msg,
)


def add_arguments(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("game", metavar="GAME", help=help_text(GAME))
    about = msg(
        "an option, a cell ROW.COLUMN or `players`, alone for all its values or as NAME=1,2,5 or "
        "NAME=1..5 (players)"
    )
    add("--vary", action="append", default=[], metavar="NAME", help=help_text(about))
    add(
        "--out",
        type=Path,
        metavar="FILE.html",
        help=help_text(msg("also write a page with charts")),
    )
    lab_commands.add_flags(parser)


def run(arguments: Namespace) -> int:
    from ruleengine.diagnostics import UsageError
    from ruleengine.lab.pages.sweep_page import sweep_page
    from ruleengine.lab.pages.wording import PageWording
    from ruleengine.lab.studies.sweep import sweep

    rules = lab_commands.rules(arguments, arguments.game)
    game = rules.game()
    if not arguments.vary and len(rules.player_counts) == 1:
        names: list[Message | str] = [*game.options]
        if cell := rules.cells.first:
            names.append(msg("a cell, as in `{name}=1..5`", name=cell))
        options = joined(names) if names else msg("there are no options")
        raise UsageError(msg("say what to --vary: {options}", options=options))
    axes = rules.axes(arguments.vary or ["players"])
    with lab_commands.running(arguments, [rules], arguments.out) as lab_run:
        with lab_commands.showing_progress(lab_run):
            points = sweep(lab_run, rules, axes, lab_commands.request(arguments), note)
        page = sweep_page(
            PageWording(game), lab_run, points, rules.stand_ins, lab_commands.request(arguments)
        )
        results = {"game": game.name, "stand_ins": rules.stand_ins, "points": points}
        return lab_commands.finish(arguments, lab_run, page, arguments.out, results)
