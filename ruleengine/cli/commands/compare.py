"""`compare`: what changed from one variant to another."""

from __future__ import annotations

from argparse import ArgumentParser, Namespace
from pathlib import Path

from ruleengine.cli import lab_commands
from ruleengine.cli.arguments import GAME, help_text, setting
from ruleengine.i18n import (
    msg,
)


def add_arguments(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("a", metavar="A", help=help_text(msg("before: {game}", game=GAME)))
    add("b", metavar="B", nargs="?", help=help_text(msg("after (A again)")))
    about = msg("set an option, or one cell as ROW.COLUMN=VALUE, in B alone (repeatable)")
    add(
        "--change",
        type=setting,
        action="append",
        default=[],
        metavar="OPTION=VALUE",
        help=help_text(about),
    )
    about = msg("compare each value of an option or a cell with A, as in ROW.COLUMN=1..5")
    add("--vary", action="append", default=[], metavar="NAME", help=help_text(about))
    add("--unmatched", action="store_true", help=help_text(msg("give B seeds of its own")))
    add(
        "--out",
        type=Path,
        metavar="FILE.html",
        help=help_text(msg("also write a page with charts")),
    )
    lab_commands.add_flags(parser)


def run(arguments: Namespace) -> int:
    from ruleengine.cli.compare_values import compare_values
    from ruleengine.diagnostics import UsageError
    from ruleengine.lab.pages.comparison_page import comparison_page
    from ruleengine.lab.pages.wording import PageWording
    from ruleengine.lab.studies.comparison import compare

    if not (arguments.b or arguments.change or arguments.vary or arguments.unmatched):
        raise UsageError(msg("name a second game, or an option or a cell to --change or --vary"))
    old = lab_commands.rules(arguments, arguments.a)
    new = lab_commands.rules(arguments, arguments.b or arguments.a, arguments.change)
    shared = [count for count in old.player_counts if count in new.player_counts]
    if not shared:
        raise UsageError(msg("the two games have no number of players in common"))
    a = old.game()
    a = a if a.players in shared else old.game({"players": shared[0]})
    if arguments.vary:
        return compare_values(arguments, old, new, a)
    b = new.game({"players": a.players})
    names = [a.name, " ".join([b.name, *(f"{name}={value}" for name, value in arguments.change)])]
    with lab_commands.running(arguments, [old, new], arguments.out) as lab_run:
        with lab_commands.showing_progress(lab_run):
            found = compare(lab_run, a, b, lab_commands.request(arguments), not arguments.unmatched)
        stand_ins = max(old.stand_ins, new.stand_ins)
        page = comparison_page(
            PageWording(b), lab_run, found, names, stand_ins, lab_commands.request(arguments)
        )
        results = {"names": names, "stand_ins": stand_ins, **vars(found)}
        return lab_commands.finish(arguments, lab_run, page, arguments.out, results)
