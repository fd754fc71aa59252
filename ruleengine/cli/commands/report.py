"""`report`: how balanced a game is, as one page."""

from __future__ import annotations

from argparse import SUPPRESS, ArgumentParser, Namespace
from functools import partial
from pathlib import Path

from ruleengine.cli import lab_commands
from ruleengine.cli.arguments import GAME, help_text
from ruleengine.i18n import (
    msg,
)


def add_arguments(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("game", metavar="GAME", nargs="?", help=help_text(GAME))
    add("more", metavar="FILE", nargs="*", help=SUPPRESS)  # Records typed without --records.
    add("--out", type=Path, metavar="FILE.html", help=help_text(msg("write the whole report here")))
    about = msg("try a bot that may not choose this card or answer (repeatable)")
    add("--bar", action="append", default=[], metavar="ID", help=help_text(about))
    about = msg("add people's games, from these records or folders (the web table's)")
    add("--records", nargs="*", action="extend", metavar="FILE", help=help_text(about))
    lab_commands.add_flags(parser)


def run(arguments: Namespace) -> int:
    from ruleengine.cli import report_records
    from ruleengine.lab.pages.people_section import with_people
    from ruleengine.lab.pages.report_page import report_page
    from ruleengine.lab.pages.wording import PageWording
    from ruleengine.lab.playtests.bot_games import bot_figures
    from ruleengine.lab.playtests.study import people_json, people_report, people_rows
    from ruleengine.lab.report import report
    from ruleengine.lab.report.findings import findings
    from ruleengine.rulebook.versions import differences_in_play

    report_records.sort_out(arguments)
    rules = lab_commands.rules(arguments, arguments.game)
    games, people = rules.each_count(arguments.bots), None
    if arguments.records is not None:
        people = report_records.read_people(arguments.records, rules, games[0])
    with lab_commands.running(arguments, [rules], arguments.out) as lab_run:
        request = lab_commands.request(arguments)
        with lab_commands.showing_progress(lab_run):
            found = report(lab_run, games, request, arguments.bar)
        top = findings(found)
        words = PageWording(*games)
        page = report_page(words, lab_run, found, top, rules.stand_ins, request, arguments.bar)
        results = {"game": games[0].name, "stand_ins": rules.stand_ins, "findings": top}
        results, rows = results | vars(found), []
        if people:
            with lab_commands.showing_progress(lab_run):
                bots = bot_figures(lab_run, request, found, games, people.versions)
            differences = partial(differences_in_play, today=rules.document, lang=words.lang)
            played = people_report(people, bots, differences)
            page, rows = with_people(page, words, played), list(people_rows(played))
            results["people"] = people_json(played)
        return lab_commands.finish(arguments, lab_run, page, arguments.out, results, rows)
