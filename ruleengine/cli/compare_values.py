"""`compare --vary`: each value of some options or cells, against the game as it is."""

from __future__ import annotations

from argparse import Namespace

from ruleengine.cli import lab_commands
from ruleengine.cli.common import note
from ruleengine.diagnostics import UsageError
from ruleengine.engine import Game
from ruleengine.i18n import msg
from ruleengine.lab.pages.variations_page import variations_page
from ruleengine.lab.pages.wording import PageWording
from ruleengine.lab.studies.axes import grid
from ruleengine.lab.studies.comparison import compare_each
from ruleengine.lab.studies.setting_costs import SettingCosts
from ruleengine.lab.studies.sweep import PLAYERS, GameSetup, GridPoint, named
from ruleengine.language import Setting


def compare_values(arguments: Namespace, old: GameSetup, new: GameSetup, a: Game) -> int:
    """Varies `new`, and compares each game with `a`, which is `old`'s."""
    axes = new.axes(arguments.vary)
    if PLAYERS in axes:
        raise UsageError(msg("`compare` keeps one number of players: use `sweep` to vary it"))

    def game_with(settings: dict[str, Setting]) -> Game:
        return new.game({**settings, PLAYERS: a.players})

    tried, costs = grid(axes), SettingCosts(game_with, axes, arguments.engine)
    request = costs.left_for_play(lab_commands.request(arguments), len(tried), note)
    games = [(at, game_with(at)) for at in tried]
    others = [(at, b) for at, b in games if (b.rules, b.options) != (a.rules, a.options)]
    if not others:
        raise UsageError(
            msg("the game has `{settings}` already: give other values", settings=named(games[0][0]))
        )
    is_matched = not arguments.unmatched
    with lab_commands.running(arguments, [old, new], arguments.out) as run:
        with lab_commands.showing_progress(run):
            found = compare_each(run, a, [(named(at), b) for at, b in others], request, is_matched)
        pairs = [(at, each) for (at, _), each in zip(others, found, strict=True)]
        after = {named(at): each.b for at, each in pairs}
        points = [GridPoint(at, after.get(named(at), found[0].a)) for at, _ in games]
        words, stand_ins = PageWording(others[0][1]), max(old.stand_ins, new.stand_ins)
        by_name = {words.settings(at): each for at, each in pairs}
        page = variations_page(
            words, run, points, by_name, stand_ins, lab_commands.request(arguments)
        )
        results = {
            "names": [a.name, others[0][1].name],
            "stand_ins": stand_ins,
            "comparisons": [{"settings": at, **vars(each)} for at, each in pairs],
        }
        return lab_commands.finish(arguments, run, page, arguments.out, results)
