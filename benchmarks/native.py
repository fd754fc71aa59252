"""Every speed and strength target of the native engine, beside OpenSpiel's C++ on one core.

python benchmarks/native.py [playouts] [boards] [gin] [kungfu] [start] [search] [--full]
python benchmarks/native.py [--full] --earlier CHECKOUT [GAME_FILE ...]

Each section runs in a process of its own. The exit status is 1 if a target is missed.
"""

import argparse
import multiprocessing
import os
import platform
import random
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from pathlib import Path
from typing import Any

import earlier
import search
from search import Row, seconds

import ruleengine
from ruleengine.lab.playing.simulation import Plan, simulate
from ruleengine.native.game import NativeGame

Player = Callable[[int], object]
"""Plays that many random games."""

SPIEL_NAMES = {
    "tic_tac_toe": "tic_tac_toe",
    "connect_four": "connect_four",
    "pig": "pig",
    "hearts": "hearts",
    "goofspiel": "goofspiel(num_cards=13,imp_info=True,points_order=random)",
}
BOARD_GAMES = {"reversi": "othello", "hex": "hex", "backgammon": "backgammon", "chess": "chess"}
SECONDS_A_TURN = 0.15
KUNG_FU_RATE = 40_000


def ours(name: str, players: int | None = None) -> Player:
    """All that `simulate` does: the deal, the play, the scores and the summary."""
    game = ruleengine.load(name, players=players)
    return lambda games: simulate(game, Plan(games, 1, ("random",) * game.players, engine="native"))


def spiel_whole(spiel: Any, game: Any) -> Player:
    bots = [spiel.make_uniform_random_bot(seat, seat) for seat in range(game.num_players())]

    def play(games: int) -> None:
        for seed in range(games):
            spiel.evaluate_bots(game.new_initial_state(), bots, seed)

    return play


def spiel_rollouts(spiel: Any, game: Any) -> Player:
    """Stays in C++ throughout, and leaves the opening deal out."""
    state = game.new_initial_state()
    while state.is_chance_node():
        state.apply_action(state.legal_actions()[-1])

    def play(games: int) -> None:
        evaluator = spiel.RandomRolloutEvaluator(games, 1)
        spiel.MCTSBot(game, evaluator, 2.0, 1, 1000, False, 1, False).mcts_search(state)

    return play


def rates(players: list[Player], rounds: int) -> list[float]:
    """Games a second. The players take turns, and each gives its median."""
    sizes = []
    for play in players:
        play(1)
        games = 100
        while (taken := seconds(lambda p=play, n=games: p(n))) < SECONDS_A_TURN / 4:
            games *= 3
        sizes.append(int(games * SECONDS_A_TURN / taken))
    turns = [
        [n / seconds(lambda p=play, n=n: p(n)) for play, n in zip(players, sizes, strict=True)]
        for _ in range(rounds)
    ]
    return [statistics.median(own) for own in zip(*turns, strict=True)]


def playouts(is_full: bool) -> Iterator[Row]:
    try:
        import pyspiel
    except ImportError:
        yield Row("playouts beside OpenSpiel", "not run: `pip install open_spiel`", False)
        return
    ratios = []
    for name, spiel_name in SPIEL_NAMES.items():
        game = pyspiel.load_game(spiel_name)
        rivals = {"whole": spiel_whole(pyspiel, game)}
        if game.get_type().dynamics == pyspiel.GameType.Dynamics.SEQUENTIAL:
            rivals["rollout"] = spiel_rollouts(pyspiel, game)
        rate, *theirs = rates([ours(name), *rivals.values()], 15 if is_full else 5)
        best, method = max(zip(theirs, rivals, strict=True))
        ratios.append(rate / best)
        found = f"{rate:,.0f} a second against {best:,.0f} ({method}): {rate / best:.1f} times"
        yield Row(f"{name}: playouts no slower than OpenSpiel's", found, rate >= best)
    mean = statistics.geometric_mean(ratios)
    yield Row("their geometric mean: 8 times OpenSpiel's", f"{mean:.1f} times", mean >= 8)


def boards(is_full: bool) -> Iterator[Row]:
    try:
        import pyspiel
    except ImportError:
        yield Row("board games beside OpenSpiel", "not run: `pip install open_spiel`", False)
        return
    ratios = []
    for name, spiel_name in BOARD_GAMES.items():
        game = pyspiel.load_game(spiel_name)
        rivals = {"whole": spiel_whole(pyspiel, game), "rollout": spiel_rollouts(pyspiel, game)}
        rate, *theirs = rates([ours(name), *rivals.values()], 15 if is_full else 5)
        best, method = max(zip(theirs, rivals, strict=True))
        ratios.append(rate / best)
        found = f"{rate:,.0f} a second against {best:,.0f} ({method}): {rate / best:.1f} times"
        yield Row(f"{name}: 1.5 times OpenSpiel's playouts", found, rate >= 1.5 * best)
    mean = statistics.geometric_mean(ratios)
    yield Row("their geometric mean: 3 times OpenSpiel's", f"{mean:.1f} times", mean >= 3)


def gin_rummy(is_full: bool) -> Iterator[Row]:
    """Both play one hand, to a knock or to the last two cards of the stock."""
    try:
        import pyspiel
    except ImportError:
        yield Row("gin_rummy beside OpenSpiel", "not run: `pip install open_spiel`", False)
        return
    game, own = pyspiel.load_game("gin_rummy"), ruleengine.load("gin_rummy")
    rivals = {"whole": spiel_whole(pyspiel, game), "rollout": spiel_rollouts(pyspiel, game)}
    rate, *theirs = rates([ours("gin_rummy"), *rivals.values()], 15 if is_full else 5)
    best, method = max(zip(theirs, rivals, strict=True))
    bots = [pyspiel.make_uniform_random_bot(seat, seat) for seat in range(2)]
    moves, their_moves = [], []
    for seed in range(100):
        state, their_state, chance = own.start(seed), game.new_initial_state(), random.Random(seed)
        while not state.is_over:
            state.apply(state.to_act[0], chance.choice(state.legal_actions(state.to_act[0])))
        pyspiel.evaluate_bots(their_state, bots, seed)
        moves.append(len(state.answers))
        their_moves.append(sum(move.player >= 0 for move in their_state.full_history()))
    found = (
        f"{rate:,.0f} a second against {best:,.0f} ({method}): {rate / best:.1f} times; "
        f"{statistics.mean(moves):.0f} moves a hand against {statistics.mean(their_moves):.0f}"
    )
    yield Row("gin_rummy: hands no slower than OpenSpiel's", found, rate >= best)


def kung_fu(is_full: bool) -> Iterator[Row]:
    for name in ("kungfu_king", "kungfu_hedgehog"):
        (rate,) = rates([ours(name, players=4)], 31 if is_full else 9)
        target = f"{name}: {KUNG_FU_RATE:,} four-player random games a second"
        yield Row(target, f"{rate:,.0f}", rate >= KUNG_FU_RATE)


def seconds_with_children(work: Callable[[], object]) -> float:
    """CPU time, but by the clock on Windows, which does not count a child's."""

    def now() -> float:
        return time.perf_counter() if os.name == "nt" else sum(os.times()[:4])

    started = now()
    work()
    return now() - started


def start(is_full: bool) -> Iterator[Row]:
    """A compile is writing, building and loading the C. A start is a whole command."""
    program, compiles = ruleengine.load("kungfu_king", players=4).program, []

    def run(*words: str) -> None:
        subprocess.run(
            [sys.executable, "-m", "ruleengine", *words], check=True, capture_output=True
        )

    play = partial(run, "simulate", "kungfu_king", "--players=4", "--games=1", "--engine=native")
    check = partial(run, "check", "kungfu_king")
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
        os.environ["PYTHONPYCACHEPREFIX"] = folder
        for number in range(7 if is_full else 3):
            os.environ["RULEENGINE_CACHE"] = os.path.join(folder, str(number))
            compiles.append(seconds_with_children(lambda: NativeGame(program, playouts=True)))
        play()  # These leave the bytecode that an installed package has.
        check()
        starts = [seconds_with_children(play) for _ in compiles]
        checks = [seconds_with_children(check) for _ in compiles]
    found = (("cold compile", compiles, 3), ("cached start", starts, 1), ("`check`", checks, 1))
    for what, times, most in found:
        taken = statistics.median(times)
        yield Row(f"kungfu_king: a {what} within {most} s", f"{taken:.2f} s", taken <= most)


SECTIONS = {
    "playouts": playouts,
    "boards": boards,
    "gin": gin_rummy,
    "kungfu": kung_fu,
    "start": start,
    "search": search.rows,
}


def print_section(name: str, is_full: bool) -> bool:
    """Gives whether every target is met."""
    return print_rows(SECTIONS[name](is_full))


def print_rows(rows: Iterator[Row]) -> bool:
    verdicts = []
    for row in rows:
        print(f"| {row.target} | {row.found} | {'yes' if row.is_met else 'no'} |", flush=True)
        verdicts.append(row.is_met)
    return all(verdicts)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sections", nargs="*", help=f"any of {', '.join(SECTIONS)} (all)")
    parser.add_argument("--full", action="store_true", help="measure for longer")
    parser.add_argument(
        "--earlier",
        nargs="+",
        type=Path,
        metavar="PATH",
        help="only compare with a checkout of the first release, on King and any files after it",
    )
    arguments = parser.parse_args()
    if unknown := [name for name in arguments.sections if name not in SECTIONS]:
        parser.error(f"there is no section `{unknown[0]}`: choose from {', '.join(SECTIONS)}")
    print(f"Python {platform.python_version()} on {platform.machine()}\n")
    print("| target | found | met |\n| --- | --- | --- |", flush=True)
    if arguments.earlier:
        tree, *files = arguments.earlier
        return int(not print_rows(earlier.rows(tree, files, arguments.full)))
    with ProcessPoolExecutor(
        1, multiprocessing.get_context("spawn"), max_tasks_per_child=1
    ) as pool:
        names = arguments.sections or SECTIONS
        verdicts = [pool.submit(print_section, name, arguments.full).result() for name in names]
    return int(not all(verdicts))


if __name__ == "__main__":
    sys.exit(main())
