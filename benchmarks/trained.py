"""The speed and strength of `trained`, in CPU time on one core.

python benchmarks/trained.py [GAME ...] [--seconds S] [--games N] [--search-games N] [--seed S]
"""

import argparse
import resource
import time

import ruleengine
from ruleengine.bots.training import DEFAULT_SECONDS, Training, adopt
from ruleengine.lab.playing.simulation import Plan, simulate
from ruleengine.native.engines import arena_game
from ruleengine.native.learning.policy import BoundPolicy
from ruleengine.native.learning.self_play import Effort, train

GAMES = ("kungfu_king", "kungfu_hedgehog", "hearts", "wreckers_cove", "night_ferry", "connect_four")
SPEED_GAMES = 2000


def load(name: str) -> ruleengine.Game:
    """At four players, if the game allows that."""
    try:
        return ruleengine.load(name, players=4)
    except ruleengine.DefinitionError:
        return ruleengine.load(name)


def share(game: ruleengine.Game, bots: list[str], games: int, seed: int) -> str:
    """What the first bot's seats win together, with seats rotated, and Wilson's 95% interval."""
    found = simulate(game, Plan(games, seed, tuple(bots), rotate=True))["bots"][bots[0]]
    mean, z = found["win_share"] * found["seats"], 1.96**2 / games
    half = (z * mean * (1 - mean) + z * z / 4) ** 0.5
    low, high = (mean + z / 2 - half) / (1 + z), (mean + z / 2 + half) / (1 + z)
    even = found["seats"] / len(bots)
    return f"{mean:.1%} ({low:.1%} to {high:.1%}) of {games} games; even is {even:.0%}"


def measure(name: str, given: argparse.Namespace) -> None:
    game, training, effort = load(name), Training(given.seconds, given.seed), Effort()
    native, seats, bot = arena_game(game.program), game.players, f"trained@{training}"
    BoundPolicy(native)  # Compiles the network.
    print(f"{game.title}, {seats} players")
    started = time.process_time()
    adopt(game.program, training, train(native, *training, effort=effort))
    seconds = time.process_time() - started
    print(f"  training: {seconds:.1f} CPU s, {effort.games / seconds:,.0f} games a CPU second")
    started = time.process_time()
    simulate(game, Plan(SPEED_GAMES, given.seed, (bot,) * seats))
    print(f"  playing: {SPEED_GAMES / (time.process_time() - started):,.0f} games a CPU second")
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024
    print(f"  peak memory so far: {peak:.0f} MB", flush=True)
    if given.games:
        lone = share(game, ["mcts:200", *[bot] * (seats - 1)], given.games, given.seed)
        print(f"  a lone mcts:200 against trained: {lone}", flush=True)
    if given.search_games:
        bots = ([f"trained:200@{training}", "mcts:1000"] * seats)[:seats]
        guided = share(game, bots, given.search_games, given.seed)
        print(f"  trained:200 in every other seat, against mcts:1000: {guided}", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", default=GAMES)
    parser.add_argument("--seconds", type=float, default=DEFAULT_SECONDS)
    parser.add_argument("--games", type=int, default=600)
    parser.add_argument("--search-games", type=int, default=100)
    parser.add_argument("--seed", type=int, default=1)
    given = parser.parse_args()
    for name in given.names:
        measure(name, given)


if __name__ == "__main__":
    main()
