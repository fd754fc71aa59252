"""`tune`: options that meet the designer's targets, written as a variant."""

from __future__ import annotations

import os
from argparse import ArgumentParser, Namespace
from itertools import count
from pathlib import Path
from typing import TYPE_CHECKING

from ruleengine.cli import studies
from ruleengine.cli.arguments import GAME_HELP, at_least
from ruleengine.cli.common import extends, note
from ruleengine.diagnostics import UsageError

if TYPE_CHECKING:
    from ruleengine.lab.sweeping import Rules
    from ruleengine.lab.tuning import Tuning


def add_arguments(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("game", metavar="GAME", help=GAME_HELP)
    about = 'such as "endings >= 30%%", "seats <= 28%%" or "length <= 80" (repeatable)'
    add("--target", action="append", required=True, metavar="TARGET", help=about)
    about = "an option to search, alone or as NAME=1,2,5 or NAME=1..5 (all that have bounds)"
    add("--vary", action="append", default=[], metavar="NAME", help=about)
    add("--trials", type=at_least(1), default=24, metavar="N", help="settings to try (24)")
    add("--out", type=Path, metavar="FILE.yaml", help="the variant to write (GAME_tuned.yaml)")
    add("--page", type=Path, metavar="FILE.html", help="also write a page")
    studies.add_flags(parser)


def run(arguments: Namespace) -> int:
    from ruleengine.lab.pages.study_pages import tuning_page
    from ruleengine.lab.pages.wording import Words
    from ruleengine.lab.targets import read_targets
    from ruleengine.lab.tuning import tune

    rules = studies.rules(arguments, arguments.game)
    game = rules.game()
    targets = read_targets(arguments.target, game)
    axes = rules.axes(arguments.vary or rules.bounded_options)
    if "players" in axes or not axes:
        raise UsageError("`tune` needs options with a `min` and a `max`, or `values`, to --vary")
    path = arguments.out or _free_name(game.name)
    studies.check_suffix(path, "--out", ".yaml", ".yml")
    studies.check_writable(path)
    if os.path.lexists(path):
        raise UsageError(f"`{path}` exists already: choose another name")
    with studies.running(arguments, [rules], arguments.page) as study:
        with studies.shown(study):
            found = tune(study, rules, axes, targets, arguments.trials, studies.request(arguments))
        is_written = found.confirmation is not None and not study.is_stopped
        if is_written:
            with studies.written(path) as file:
                file.write(_variant(rules, found, arguments, path))
        page = tuning_page(Words(game), study, found, targets, rules.stand_ins)
        results = {"game": game.name, "stand_ins": rules.stand_ins, **vars(found)}
        results |= {"confirmed": found.is_confirmed, "variant": str(path) if is_written else None}
        status = studies.finish(arguments, study, page, arguments.page, results)
    if is_written:
        note(f"Wrote {path}.")
    return status or int(not found.is_confirmed)


def _free_name(game: str) -> Path:
    names = (Path(f"{game}_tuned{f'_{n}' if n > 1 else ''}.yaml") for n in count(1))
    return next(name for name in names if not os.path.lexists(name))


def _variant(rules: Rules, found: Tuning, arguments: Namespace, path: Path) -> str:
    import yaml

    best = rules.game(found.trials[0].settings)
    assert found.confirmation is not None
    verdict = "Confirmed" if found.is_confirmed else "Not confirmed"
    bots = ", ".join(dict.fromkeys(found.confirmation.bots))
    variant: dict[str, object] = {
        "extends": extends(arguments.game, path.parent),
        "about": f"Tuned for {'; '.join(arguments.target)}. {verdict} in "
        f"{found.confirmation.games:,} fresh games between {bots} bots.",
        "options": {name: best.options[name] for name in (*rules.options, *found.defaults)},
    }
    if arguments.players:
        variant["players"] = {"default": best.players} if _is_range(rules) else best.players
    return yaml.safe_dump(variant, allow_unicode=True, sort_keys=False, width=100)


def _is_range(rules: Rules) -> bool:
    from ruleengine.language import player_counts

    return len(player_counts(rules.document.root)[0]) > 1
