"""Random games a second on the interpreter, on one core, and memory over a long run.

python benchmarks/interpreter.py
"""

import platform
import statistics
import time
import tracemalloc

import ruleengine
from ruleengine.lab.playing.simulation import Plan, simulate

GAMES = ("kungfu_king", "kungfu_hedgehog")
PLAYERS = 4
BOTS = ("random",) * PLAYERS


def games_per_second(game: ruleengine.Game, games: int, seed: int) -> float:
    started = time.process_time()
    simulate(game, Plan(games, seed, BOTS, engine="interpreter"))
    return games / (time.process_time() - started)


def peak_kilobytes(game: ruleengine.Game, games: int) -> float:
    tracemalloc.start()
    simulate(game, Plan(games, 1, BOTS, engine="interpreter"))
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return peak / 1000


def main() -> None:
    print(f"Python {platform.python_version()}, {PLAYERS} players, processor time")
    for name in GAMES:
        game = ruleengine.load(name, players=PLAYERS)
        rates = [games_per_second(game, 100, seed) for seed in range(9)]
        spread = f"{min(rates):.0f} to {max(rates):.0f}"
        print(f"{name}: a median of {statistics.median(rates):.0f} games a second ({spread})")
        short, long = (peak_kilobytes(game, games) for games in (200, 1000))
        print(f"  peak memory while playing: {short:.0f} kB for 200 games, {long:.0f} kB for 1,000")


if __name__ == "__main__":
    main()
