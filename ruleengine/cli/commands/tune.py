"""`tune`: options and cells that meet the designer's targets, written as a variant."""

from __future__ import annotations

import os
from argparse import ArgumentParser, Namespace
from itertools import count
from pathlib import Path
from typing import TYPE_CHECKING

from ruleengine import destinations
from ruleengine.cli import lab_commands, lab_outputs
from ruleengine.cli.arguments import GAME, at_least, help_text
from ruleengine.cli.common import extends, note
from ruleengine.diagnostics import UsageError
from ruleengine.files import is_stream
from ruleengine.i18n import (
    joined,
    msg,
)

if TYPE_CHECKING:
    from ruleengine.lab.studies.sweep import GameSetup
    from ruleengine.lab.studies.tuning import Tuning


def add_arguments(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("game", metavar="GAME", help=help_text(GAME))
    about = msg('such as "endings >= 30%", "seats <= 28%" or "length <= 80" (repeatable)')
    add("--target", action="append", required=True, metavar="TARGET", help=help_text(about))
    about = msg(
        "an option or a cell ROW.COLUMN to search, alone or as NAME=1,2,5 or NAME=1..5 "
        "(all the options that have bounds)"
    )
    add("--vary", action="append", default=[], metavar="NAME", help=help_text(about))
    add(
        "--trials",
        type=at_least(1),
        metavar="N",
        help=help_text(msg("settings to try (as many as fit the time, up to 24)")),
    )
    add(
        "--out",
        type=Path,
        metavar="FILE.yaml",
        help=help_text(msg("the variant to write (GAME_tuned.yaml)")),
    )
    add("--page", type=Path, metavar="FILE.html", help=help_text(msg("also write a page")))
    lab_commands.add_flags(parser)


def run(arguments: Namespace) -> int:
    from ruleengine.lab.pages.tuning_page import tuning_page
    from ruleengine.lab.pages.wording import PageWording
    from ruleengine.lab.studies.targets import read_targets
    from ruleengine.lab.studies.tuning import tune

    rules = lab_commands.rules(arguments, arguments.game)
    game = rules.game()
    targets = read_targets(arguments.target, game)
    axes = rules.axes(arguments.vary or rules.bounded_options)
    if "players" in axes or not axes:
        raise UsageError(
            msg(
                "`tune` needs something to --vary: a cell, as in `ROW.COLUMN=1..5`, or an option "
                "with a `min` and a `max`, or `values`"
            )
        )
    path = arguments.out or _free_name(game.name)
    destinations.check_suffix(path, "--out", ".yaml", ".yml")
    destinations.check_names([path, arguments.page, arguments.csv, arguments.keep])
    if os.path.lexists(path) and not is_stream(path):
        raise UsageError(msg("`{path}` exists already: choose another name", path=path))
    destinations.check_file(path)
    with lab_commands.running(arguments, [rules], arguments.page) as lab_run:
        with lab_commands.showing_progress(lab_run):
            found = tune(
                lab_run,
                rules,
                axes,
                targets,
                arguments.trials,
                lab_commands.request(arguments),
                note,
            )
        outputs = lab_outputs.Outputs(is_complete=not lab_run.is_stopped)
        is_written = found.confirmation is not None and not lab_run.is_stopped
        if is_written:
            is_written = outputs.variant(path, _variant(rules, found, arguments, path))
        request, variant = lab_commands.request(arguments), path if is_written else None
        page = tuning_page(
            PageWording(game), lab_run, found, targets, rules.stand_ins, request, variant
        )
        results = {"game": game.name, "stand_ins": rules.stand_ins, **vars(found)}
        results |= {"confirmed": found.is_confirmed, "variant": str(path) if is_written else None}
        status = lab_commands.finish(arguments, lab_run, page, arguments.page, results, (), outputs)
    return status or int(not found.is_confirmed)


def _free_name(game: str) -> Path:
    names = (Path(f"{game}_tuned{f'_{n}' if n > 1 else ''}.yaml") for n in count(1))
    return next(name for name in names if not os.path.lexists(name))


def _variant(rules: GameSetup, found: Tuning, arguments: Namespace, path: Path) -> str:
    import yaml

    best = rules.game(found.trials[0].settings)
    assert found.confirmation is not None
    facts = {
        "targets": "; ".join(arguments.target),
        "games": found.confirmation.games,
        "bots": joined(dict.fromkeys(found.confirmation.bots)),
    }
    if found.is_confirmed:
        about = msg(
            "Tuned for {targets}. Confirmed in {games:,} fresh games between {bots} bots.", **facts
        )
    else:
        about = msg(
            "Tuned for {targets}. Not confirmed in {games:,} fresh games between {bots} bots.",
            **facts,
        )
    variant: dict[str, object] = {
        "extends": extends(arguments.game, path.parent),
        "about": str(about),
    }
    chosen = [name for name in (*rules.options, *found.trials[0].settings) if name in best.options]
    if chosen:
        variant["options"] = {name: best.options[name] for name in chosen}
    if best.cells:
        variant |= rules.cells.variant(best.cells)
    if arguments.players:
        variant["players"] = (
            {"default": best.players} if _has_several_counts(rules) else best.players
        )
    return yaml.safe_dump(variant, allow_unicode=True, sort_keys=False, width=100)


def _has_several_counts(rules: GameSetup) -> bool:
    from ruleengine.language import player_counts

    return len(player_counts(rules.document.root)[0]) > 1
