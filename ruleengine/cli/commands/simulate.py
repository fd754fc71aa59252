"""`simulate`: many games between bots."""

from __future__ import annotations

from argparse import ArgumentParser, Namespace
from pathlib import PurePath
from typing import TYPE_CHECKING, Any

from ruleengine.cli.arguments import ENGINES, GAME, add_common, at_least, help_text
from ruleengine.cli.common import load_game, print_json, print_table, progress_bar, say
from ruleengine.cli.progress import training_progress
from ruleengine.i18n import (
    msg,
    msg_in,
    plural,
)

if TYPE_CHECKING:
    from ruleengine.engine import Game

_LINES_SHOWN, _LEAST_SHARE = 10, 0.01
_ENGINE_LABELS = {
    "interpreter": msg_in("name of an engine", "interpreter"),
    "native": msg_in("name of an engine", "native"),
}


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("game", metavar="GAME", help=help_text(GAME))
    add_common(parser)
    parser.add_argument(
        "--games",
        type=at_least(1),
        default=1000,
        metavar="N",
        help=help_text(msg("how many (1000)")),
    )
    parser.add_argument(
        "--bots",
        default="random",
        metavar="B,...",
        help=help_text(msg("one for all seats, or one each")),
    )
    parser.add_argument(
        "--rotate", action="store_true", help=help_text(msg("move the bots one seat on each game"))
    )
    parser.add_argument(
        "--jobs",
        type=at_least(1),
        default=1,
        metavar="J",
        help=help_text(msg("processes to use (1)")),
    )
    parser.add_argument(
        "--engine",
        choices=ENGINES,
        default="auto",
        help=help_text(msg("native is compiled C, with the same results (auto)")),
    )
    parser.add_argument(
        "--profile",
        action="store_true",
        help=help_text(msg("also show which lines of the rules take the time")),
    )


def run(arguments: Namespace) -> int:
    from ruleengine.bots import seat_bots
    from ruleengine.engine import fresh_seed
    from ruleengine.lab.playing.simulation import Plan, simulate
    from ruleengine.lab.playing.trainees import train_bots

    game = load_game(arguments)
    seed = fresh_seed() if arguments.seed is None else arguments.seed
    bots = tuple(seat_bots(arguments.bots, game))
    plan = Plan(arguments.games, seed, bots, arguments.rotate, arguments.engine)
    train_bots(game, bots, plan.engine, training_progress)
    with progress_bar(msg_in("progress", "Playing"), plan.games) as progress:
        summary = simulate(game, plan, arguments.jobs, progress)
    if arguments.profile:
        from ruleengine.lab.playing.profiles import profile

        summary["profile"] = profile(game, seed, summary["engine"])
    if arguments.json:
        print_json(summary)
    else:
        _print(game, summary)
        if arguments.profile:
            _print_profile(summary["profile"])
    return 0


def _print_profile(profile: dict[str, Any]) -> None:
    print()
    engine = _ENGINE_LABELS[profile["engine"]]
    say(msg("The lines that take the most time in random games ({engine}):", engine=engine))
    shown = [line for line in profile["lines"][:_LINES_SHOWN] if line["share"] >= _LEAST_SHARE]
    names = {line["file"]: PurePath(line["file"]).name for line in shown}
    if len(set(names.values())) < len(names):
        names = {file: file for file in names}
    print_table(
        (msg_in("column", "time"), msg_in("column", "where"), msg_in("column", "line")),
        [
            (f"{line['share']:.0%}", f"{names[line['file']]}:{line['line']}", line["text"])
            for line in shown
        ],
    )
    say(
        msg(
            "Other lines take {others:.0%}, and the engine itself {engine:.0%}. "
            "A function's time is counted at its own lines.",
            others=sum(line["share"] for line in profile["lines"][len(shown) :]),
            engine=profile["outside_the_rules"],
        )
    )


def _print(game: Game, summary: dict[str, Any]) -> None:
    from ruleengine.bots import bot_label
    from ruleengine.engine import Wording
    from ruleengine.lab.playing.simulation import ROTATING
    from ruleengine.lab.shares import share_interval
    from ruleengine.native.engines import handed_back_notice
    from ruleengine.program.ir.values import seat_letter

    games, word = summary["games"], Wording(game.program, game.lang).translated

    def share(part: float) -> str:
        low, high = share_interval(part, games)
        return f"{part:.1%} ({low:.1%}–{high:.1%})"

    say(
        msg(
            "{title}: {games}, {players}, seed {seed} ({seconds:.1f} s, {engine})",
            title=game.title,
            games=plural("{n:,} game", "{n:,} games", games),
            players=plural("{n:,} player", "{n:,} players", summary["players"]),
            seed=summary["seed"],
            seconds=summary["seconds"],
            engine=_ENGINE_LABELS[summary["engine"]],
        )
    )
    print()
    seats = [
        (
            seat_letter(number),
            msg_in("bot", "rotating") if seat["bot"] == ROTATING else bot_label(seat["bot"], game),
            share(seat["win_share"]),
            f"{seat['mean_score']:.2f}",
        )
        for number, seat in enumerate(summary["seats"])
    ]
    print_table(
        (
            msg_in("column", "seat"),
            msg_in("column", "bot"),
            msg_in("column", "wins"),
            msg_in("column", "mean score"),
        ),
        seats,
    )
    tables = (
        (
            (
                msg_in("column", "bot"),
                msg_in("column", "wins for each seat held"),
                msg_in("column", "mean score"),
            ),
            [
                (bot_label(name, game), share(bot["win_share"]), f"{bot['mean_score']:.2f}")
                for name, bot in summary["bots"].items()
            ],
        ),
        (
            (msg_in("column", "ending"), msg_in("column", "games")),
            [(word(name), share(part)) for name, part in summary["endings"].items()],
        ),
        (
            (msg_in("column", "metric"), msg_in("column", "mean")),
            [(word(name), f"{m['mean']:.3f}") for name, m in summary["metrics"].items()],
        ),
    )
    for headings, rows in tables[len(summary["bots"]) == 1 :]:
        if rows:
            print()
            print_table(headings, rows)
    print()
    answers = summary["decisions"] / games
    say(
        msg(
            "A game takes {answers:.1f} answers. The ranges in brackets are 95% intervals.",
            answers=answers,
        )
    )
    if summary["handed_back"]:
        say(handed_back_notice(summary["handed_back"]))
