"""`explore`: an exact walk of the game tree."""

from __future__ import annotations

from argparse import ArgumentParser, Namespace

from ruleengine.cli.arguments import GAME, add_common, at_least, help_text
from ruleengine.cli.common import load_game, note, print_json, print_table, say
from ruleengine.i18n import (
    msg,
    msg_in,
    plural,
)


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("game", metavar="GAME", help=help_text(GAME))
    add_common(parser, "players", "set", "json")
    parser.add_argument(
        "--depth",
        type=at_least(1),
        metavar="D",
        help=help_text(msg("only count sequences up to this length")),
    )
    parser.add_argument(
        "--count-forced",
        action="store_true",
        help=help_text(msg("count questions that have only one answer too, as other engines do")),
    )


def run(arguments: Namespace) -> int:
    from ruleengine.engine import Wording
    from ruleengine.lab.exploration import TooLarge, count_sequences, explore
    from ruleengine.program.ir.values import seat_letter

    game = load_game(arguments)
    word = Wording(game.program, game.lang).translated
    try:
        found = (
            count_sequences(game, arguments.depth, count_forced=arguments.count_forced)
            if arguments.depth
            else explore(game, count_forced=arguments.count_forced)
        )
    except TooLarge as excess:
        note(
            msg(
                "The tree of {game} is too large to walk: {reason}.",
                game=game.name,
                reason=excess.reason,
            )
        )
        if arguments.depth == 1:
            note(msg("Try smaller options with `--set`, or `simulate`."))
        else:
            note(msg("Try a smaller `--depth`, smaller options with `--set`, or `simulate`."))
        return 1
    if not arguments.count_forced:
        note(msg("Forced answers are skipped, as they are in play. `--count-forced` counts them."))
    if arguments.json:
        print_json(found)
    elif arguments.depth:
        rows = [(length, f"{count:,}") for length, count in enumerate(found["sequences"], 1)]
        print_table((msg_in("column", "answers"), msg_in("column", "sequences")), rows)
    else:
        say(
            plural(
                "{n:,} way for the game to go. Under uniform play:",
                "{n:,} ways for the game to go. Under uniform play:",
                found["terminal_histories"],
            )
        )
        print()
        seats = zip(found["information_states"], found["mean_scores"], strict=True)
        print_table(
            (
                msg_in("column", "seat"),
                msg_in("column", "information states"),
                msg_in("column", "mean score"),
            ),
            [(seat_letter(seat), f"{count:,}", mean) for seat, (count, mean) in enumerate(seats)],
        )
        print()
        print_table(
            (msg_in("column", "ending"), msg_in("column", "probability")),
            [(word(name), chance) for name, chance in found["endings"].items()],
        )
        print()
        say(msg("A shared win, or none: {chance}", chance=found["shared_or_no_win"]))
    return 0
