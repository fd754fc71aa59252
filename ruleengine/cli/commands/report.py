"""`report`: how balanced a game is, as one page."""

from __future__ import annotations

from argparse import ArgumentParser, Namespace
from pathlib import Path

from ruleengine.cli import studies
from ruleengine.cli.arguments import GAME_HELP


def add_arguments(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("game", metavar="GAME", help=GAME_HELP)
    add("--out", type=Path, metavar="FILE.html", help="write the whole report here")
    about = "try a bot that may not choose this card or answer (repeatable)"
    add("--bar", action="append", default=[], metavar="ID", help=about)
    studies.add_flags(parser)


def run(arguments: Namespace) -> int:
    from ruleengine.lab.findings import findings
    from ruleengine.lab.pages.report_page import report_page
    from ruleengine.lab.pages.wording import Words
    from ruleengine.lab.report import report

    rules = studies.rules(arguments, arguments.game)
    games = rules.each_count(arguments.bots)
    with studies.running(arguments, [rules], arguments.out) as study:
        with studies.shown(study):
            found = report(study, games, studies.request(arguments), arguments.bar)
        top = findings(found)
        page = report_page(Words(*games), study, found, top, rules.stand_ins)
        results = {"game": games[0].name, "stand_ins": rules.stand_ins, "findings": top}
        return studies.finish(arguments, study, page, arguments.out, results | vars(found))
