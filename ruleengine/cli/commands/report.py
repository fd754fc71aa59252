"""`report`: how balanced a game is, as one page."""

from __future__ import annotations

from argparse import ArgumentParser, Namespace
from pathlib import Path

from ruleengine.cli import lab_commands
from ruleengine.cli.arguments import GAME, help_text
from ruleengine.i18n import (
    msg,
)


def add_arguments(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("game", metavar="GAME", help=help_text(GAME))
    add("--out", type=Path, metavar="FILE.html", help=help_text(msg("write the whole report here")))
    about = msg("try a bot that may not choose this card or answer (repeatable)")
    add("--bar", action="append", default=[], metavar="ID", help=help_text(about))
    lab_commands.add_flags(parser)


def run(arguments: Namespace) -> int:
    from ruleengine.lab.pages.report_page import report_page
    from ruleengine.lab.pages.wording import PageWording
    from ruleengine.lab.report import report
    from ruleengine.lab.report.findings import findings

    rules = lab_commands.rules(arguments, arguments.game)
    games = rules.each_count(arguments.bots)
    with lab_commands.running(arguments, [rules], arguments.out) as lab_run:
        request = lab_commands.request(arguments)
        with lab_commands.showing_progress(lab_run):
            found = report(lab_run, games, request, arguments.bar)
        top = findings(found)
        page = report_page(
            PageWording(*games), lab_run, found, top, rules.stand_ins, request, arguments.bar
        )
        results = {"game": games[0].name, "stand_ins": rules.stand_ins, "findings": top}
        return lab_commands.finish(arguments, lab_run, page, arguments.out, results | vars(found))
