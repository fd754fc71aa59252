"""`compare`: what changed from one variant to another."""

from __future__ import annotations

from argparse import ArgumentParser, Namespace
from pathlib import Path

from ruleengine.cli import studies
from ruleengine.cli.arguments import GAME_HELP, setting


def add_arguments(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("a", metavar="A", help=f"before: {GAME_HELP}")
    add("b", metavar="B", nargs="?", help="after (A again)")
    about = "set an option in B alone (repeatable)"
    add("--change", type=setting, action="append", default=[], metavar="OPTION=VALUE", help=about)
    add("--unmatched", action="store_true", help="give B seeds of its own")
    add("--out", type=Path, metavar="FILE.html", help="also write a page with charts")
    studies.add_flags(parser)


def run(arguments: Namespace) -> int:
    from ruleengine.diagnostics import UsageError
    from ruleengine.lab.comparison import compare
    from ruleengine.lab.pages.study_pages import comparison_page
    from ruleengine.lab.pages.wording import Words

    if not (arguments.b or arguments.change or arguments.unmatched):
        raise UsageError("name a second game, or an option to --change")
    old = studies.rules(arguments, arguments.a)
    new = studies.rules(arguments, arguments.b or arguments.a, arguments.change)
    shared = [count for count in old.player_counts if count in new.player_counts]
    if not shared:
        raise UsageError("the two games have no number of players in common")
    a = old.game()
    a = a if a.players in shared else old.game({"players": shared[0]})
    b = new.game({"players": a.players})
    names = [a.name, " ".join([b.name, *(f"{name}={value}" for name, value in arguments.change)])]
    with studies.running(arguments, [old, new], arguments.out) as study:
        with studies.shown(study):
            found = compare(study, a, b, studies.request(arguments), not arguments.unmatched)
        stand_ins = max(old.stand_ins, new.stand_ins)
        page = comparison_page(Words(b), study, found, names, stand_ins)
        results = {"names": names, "stand_ins": stand_ins, **vars(found)}
        return studies.finish(arguments, study, page, arguments.out, results)
