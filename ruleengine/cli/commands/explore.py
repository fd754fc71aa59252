"""`explore`: an exact walk of the game tree."""

from __future__ import annotations

from argparse import ArgumentParser, Namespace

from ruleengine.cli.arguments import GAME_HELP, add_common, at_least
from ruleengine.cli.common import load_game, note, print_json, print_table


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("game", metavar="GAME", help=GAME_HELP)
    add_common(parser, "players", "set", "lang", "json")
    parser.add_argument(
        "--depth", type=at_least(1), metavar="D", help="only count sequences up to this length"
    )


def run(arguments: Namespace) -> int:
    from ruleengine.lab.exploration import TooLarge, count_sequences, explore
    from ruleengine.program.ir.values import seat_letter

    game = load_game(arguments)
    try:
        found = count_sequences(game, arguments.depth) if arguments.depth else explore(game)
    except TooLarge as reason:
        note(f"The tree of {game.name} is too large to walk: {reason}.")
        depth = "" if arguments.depth == 1 else "a smaller `--depth`, "
        note(f"Try {depth}smaller options with `--set`, or `simulate`.")
        return 1
    if arguments.json:
        print_json(found)
    elif arguments.depth:
        rows = [(length, f"{count:,}") for length, count in enumerate(found["sequences"], 1)]
        print_table(("answers", "sequences"), rows)
    else:
        print(f"{found['terminal_histories']:,} ways for the game to go. Under uniform play:\n")
        seats = zip(found["information_states"], found["mean_scores"], strict=True)
        print_table(
            ("seat", "information states", "mean score"),
            [(seat_letter(seat), f"{count:,}", mean) for seat, (count, mean) in enumerate(seats)],
        )
        print()
        print_table(("ending", "probability"), list(found["endings"].items()))
        print(f"\nA shared win, or none: {found['shared_or_no_win']}")
    return 0
