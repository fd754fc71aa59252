"""`train`: lets the bots learn a game ahead of time, or for longer."""

from __future__ import annotations

import sys
from argparse import ArgumentParser, ArgumentTypeError, Namespace
from contextlib import suppress
from typing import TYPE_CHECKING

from ruleengine.cli.arguments import GAME, add_common, help_text
from ruleengine.cli.common import load_game, note, print_json, print_table, say
from ruleengine.cli.progress import share_progress, training_progress
from ruleengine.diagnostics import UsageError
from ruleengine.i18n import Message, msg, msg_in, plural, reason_of

if TYPE_CHECKING:
    from ruleengine.bots.training import Training
    from ruleengine.engine import Game
    from ruleengine.lab.statistics import Figure
    from ruleengine.lab.studies.tryout import Duel

_SHORTEST, _LONGEST = 0.1, 36_000
_LONGEST_DUELS = 5
_DUELS_SHARE = 0.25
"""Of a training's time, what its duels may take."""


def _seconds(text: str) -> float:
    with suppress(ValueError):
        if _SHORTEST <= float(text) <= _LONGEST:
            return round(float(text), 1)
    raise ArgumentTypeError(
        msg(
            "expected seconds from {least} to {most}, not {text!r}",
            least=_SHORTEST,
            most=_LONGEST,
            text=text,
        )
    )


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("game", metavar="GAME", help=help_text(GAME))
    add_common(parser)
    parser.add_argument(
        "--seconds",
        type=_seconds,
        metavar="S",
        help=help_text(msg("about how long to train (as last time for these rules, or 30)")),
    )


def run(arguments: Namespace) -> int:
    from ruleengine.bots.training import choose_usual, is_ready, policy_for, usual_training
    from ruleengine.files import cache_folder
    from ruleengine.lab.studies.tryout import Tryout
    from ruleengine.native import failures
    from ruleengine.native.compilers import Unavailable, compilers
    from ruleengine.native.engines import arena_game

    game = load_game(arguments)
    training = _asked_for(arguments, game)
    bot, was_ready = f"trained@{training}", is_ready(game.program, training)
    tryout = Tryout(game)
    if not was_ready and tryout.always_faults():
        print(tryout.fault, file=sys.stderr)
        return 1
    try:
        if not was_ready and any(compilers()):
            note(msg("Compiling the rules…"))
        failures.forget()
        arena_game(game.program)
        # A folder that cannot be written to is found now, before the time is spent.
        choose_usual(game.program, usual_training(game.program))
        if not was_ready:
            with training_progress(training) as progress:
                policy_for(game.program, training, progress)
        choose_usual(game.program, training)
    except Unavailable as unavailable:
        message = msg("the bots cannot learn this game, as {reason}", reason=unavailable.reason)
        raise UsageError(message) from None
    except OSError as fault:
        message = msg(
            "a training cannot be kept in `{folder}` ({reason}): "
            "set RULEENGINE_CACHE to a folder that you can write to",
            folder=cache_folder(),
            reason=reason_of(fault),
        )
        raise UsageError(message) from None
    found: list[Duel] = []
    if not was_ready:
        with share_progress(msg_in("progress", "Trying it out")) as progress:
            seconds = min(_LONGEST_DUELS, _DUELS_SHARE * training.seconds)
            found = tryout.duels(bot, seconds, progress)
    if arguments.json:
        print_json(_summary(game, training, bot, was_ready, found))
    else:
        _print(game, training, bot, was_ready, found)
    if tryout.unfinished:
        note(
            plural(
                "{n:,} game did not finish, and is left out.",
                "{n:,} games did not finish, and are left out.",
                tryout.unfinished,
            )
        )
    if tryout.fault:
        print(tryout.fault, file=sys.stderr)
    return 1 if tryout.fault else 0


def _asked_for(arguments: Namespace, game: Game) -> Training:
    """With no flag it is the usual training, so that a bare `train` never undoes a longer one."""
    from ruleengine.bots.training import DEFAULT_SEED, Training, usual_training

    usual = usual_training(game.program)
    if arguments.seconds is None and arguments.seed is None:
        return usual
    seed = DEFAULT_SEED if arguments.seed is None else arguments.seed % 2**64
    return Training(arguments.seconds or usual.seconds, seed)


def _summary(
    game: Game, training: Training, bot: str, was_ready: bool, found: list[Duel]
) -> dict[str, object]:
    def figure(wins: Figure) -> dict[str, float]:
        return {"value": wins.value, "low": wins.low, "high": wins.high, "games": wins.games}

    return {
        "game": game.name,
        "players": game.players,
        "options": game.options,
        "bot": bot,
        "seconds": training.seconds,
        "seed": training.seed,
        "already_trained": was_ready,
        "duels": [
            {
                "rival": duel.rival,
                "shared_result": duel.is_shared,
                "bot_wins": figure(duel.bot_wins),
                "rival_wins": figure(duel.rival_wins),
            }
            for duel in found
        ],
    }


def _print(game: Game, training: Training, bot: str, was_ready: bool, found: list[Duel]) -> None:
    players = plural("{n:,} player", "{n:,} players", game.players)
    if was_ready:
        say(
            msg(
                "The bot has learnt {title} for {players} already ({seconds:g} s, seed {seed}). "
                "To train it for longer, give a larger --seconds.",
                title=game.title,
                players=players,
                seconds=training.seconds,
                seed=training.seed,
            )
        )
    else:
        say(
            msg(
                "The bot has learnt {title} for {players} ({seconds:g} s, seed {seed}).",
                title=game.title,
                players=players,
                seconds=training.seconds,
                seed=training.seed,
            )
        )
    say(
        msg(
            "With these rules, `easy`, `normal`, `hard` and `trained` now use this training. "
            "Its exact name is `{bot}`.",
            bot=bot,
        )
    )
    if found:
        _print_duels(found)


def _print_duels(found: list[Duel]) -> None:
    def share(wins: Figure) -> Message:
        return msg(
            "{value:.0%} ({low:.0%} to {high:.0%})", value=wins.value, low=wins.low, high=wins.high
        )

    print()
    print_table(
        (
            msg_in("column", "rival"),
            msg_in("column", "the bot wins"),
            msg_in("column", "the rival wins"),
            msg_in("column", "games"),
            msg_in("column", "the bot is"),
        ),
        [
            (
                msg("random play") if duel.rival == "random" else msg("plain search"),
                share(duel.bot_wins),
                share(duel.rival_wins),
                f"{duel.rival_wins.games:,}",
                _verdict(duel),
            )
            for duel in found
        ],
    )
    print()
    if found[0].is_shared:
        say(msg("All seats had the same result, so the bot and each rival played separate games."))
    else:
        say(msg("The rival took one seat and the bot the others. Wins are for each seat held."))
    say(msg("The ranges are 95% intervals."))


def _verdict(duel: Duel) -> Message:
    if duel.bot_wins.low > duel.rival_wins.high:
        return msg_in("the bot is", "stronger")
    if duel.bot_wins.high < duel.rival_wins.low:
        return msg_in("the bot is", "weaker")
    return msg_in("the bot is", "too close to tell")
