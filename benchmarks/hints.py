"""What the hints of Birds on Hats are worth: each bot's team score with them, and without.

python benchmarks/hints.py [BOT=GAMES ...] [--players N] [--seed S]

Without them, the option `birds_sing` is off. The rules, the deals and the length of the training
are the same, and a bot that trains does so for each setting.
"""

import argparse
import time
from math import hypot, sqrt
from statistics import fmean, stdev

import ruleengine
from ruleengine.lab.playing.matches import Match, play

BOTS = ("trained=2000", "hard=12", "mcts:200=200", "greedy=200", "random=2000")
Z = 1.96


def mean_score(game: ruleengine.Game, bot: str, games: int, seed: int) -> tuple[float, float]:
    """The mean and its standard error, with that bot in every seat."""
    results = play(Match((bot,) * game.players, seed), "native", game, range(games))
    scores = [result.outcome.scores[0] for result in results]
    return fmean(scores), stdev(scores) / sqrt(games)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("bots", nargs="*", default=BOTS)
    parser.add_argument("--players", type=int, default=3)
    parser.add_argument("--seed", type=int, default=2027)
    given = parser.parse_args()
    settings = [
        ruleengine.load("birds_on_hats", players=given.players, options={"birds_sing": sing})
        for sing in (True, False)
    ]
    for bot, _, games in (each.partition("=") for each in given.bots):
        started = time.process_time()
        (told, told_error), (blind, blind_error) = (
            mean_score(game, bot, int(games or 200), given.seed) for game in settings
        )
        ratio, doubt = told / blind, Z * hypot(told_error / told, blind_error / blind)
        print(
            f"{bot}, {games or 200} games each: {told:.1f} ± {Z * told_error:.1f} with hints, "
            f"{blind:.1f} ± {Z * blind_error:.1f} without; {ratio:.1f} ± {ratio * doubt:.1f} times "
            f"({time.process_time() - started:.0f} CPU s)",
            flush=True,
        )


if __name__ == "__main__":
    main()
