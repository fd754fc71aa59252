"""The speed and strength of the native engine, beside OpenSpiel's C++ on one core.

python benchmarks/native.py [playouts] [boards] [gin] [untuned] [kungfu] [start] [search] [--full]
python benchmarks/native.py [--full] --earlier CHECKOUT [GAME_FILE ...]

Each section runs in a process of its own.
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

SMALL_GAMES = {
    "tic_tac_toe": "tic_tac_toe",
    "connect_four": "connect_four",
    "pig": "pig",
    "hearts": "hearts",
    "goofspiel": "goofspiel(num_cards=13,imp_info=True,points_order=random)",
}
BOARD_GAMES = {"reversi": "othello", "hex": "hex", "backgammon": "backgammon", "chess": "chess"}
UNTUNED = Path(__file__).parent / "untuned"
UNTUNED_GAMES = {
    str(UNTUNED / "breakthrough.yaml"): "breakthrough",
    str(UNTUNED / "clobber.yaml"): "clobber",
    str(UNTUNED / "dots_and_boxes.yaml"): "dots_and_boxes(num_rows=4,num_cols=4)",
    str(UNTUNED / "kalah.yaml"): "mancala",
    "kuhn_poker": "kuhn_poker",
    "leduc_poker": "leduc_poker",
    "liars_dice": "liars_dice",
}
"""Held out. A game that is used to tune the compiler must leave this list."""
SECONDS_A_TURN = 0.15


def ours(game: ruleengine.Game) -> Player:
    """All that `simulate` does: the deal, the play, the scores and the summary."""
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


def moves_a_game(spiel: Any, own: ruleengine.Game, theirs: Any) -> tuple[float, float]:
    """Shows whether both sides play the same game. We do not count a forced move, and they do."""
    bots = [spiel.make_uniform_random_bot(seat, seat) for seat in range(theirs.num_players())]
    moves, their_moves = [], []
    for seed in range(100):
        state, their_state, chance = (
            own.start(seed),
            theirs.new_initial_state(),
            random.Random(seed),
        )
        while not state.is_over:
            state.apply(state.to_act[0], chance.choice(state.legal_actions(state.to_act[0])))
        spiel.evaluate_bots(their_state, bots, seed)
        moves.append(len(state.answers))
        their_moves.append(sum(move.player >= 0 for move in their_state.full_history()))
    return statistics.mean(moves), statistics.mean(their_moves)


def playouts(games: dict[str, str], is_full: bool) -> Iterator[Row]:
    """`games` gives OpenSpiel's name for each of ours."""
    try:
        import pyspiel
    except ImportError:
        yield Row("playouts beside OpenSpiel", "not run: `pip install open_spiel`")
        return
    ratios = []
    for name, spiel_name in games.items():
        own, theirs = ruleengine.load(name), pyspiel.load_game(spiel_name)
        rivals = {"whole": spiel_whole(pyspiel, theirs)}
        if theirs.get_type().dynamics == pyspiel.GameType.Dynamics.SEQUENTIAL:
            rivals["rollout"] = spiel_rollouts(pyspiel, theirs)
        rate, *others = rates([ours(own), *rivals.values()], 15 if is_full else 5)
        best, method = max(zip(others, rivals, strict=True))
        ratios.append(rate / best)
        moves, their_moves = moves_a_game(pyspiel, own, theirs)
        found = (
            f"{rate:,.0f} a second against {best:,.0f} ({method}): {rate / best:.1f} times; "
            f"{moves:.0f} moves a game against {their_moves:.0f}"
        )
        yield Row(f"{Path(name).stem}: random games beside OpenSpiel's", found)
    if len(ratios) > 1:
        yield Row("their geometric mean", f"{statistics.geometric_mean(ratios):.1f} times")


def kung_fu(is_full: bool) -> Iterator[Row]:
    for name in ("kungfu_king", "kungfu_hedgehog"):
        (rate,) = rates([ours(ruleengine.load(name, players=4))], 31 if is_full else 9)
        yield Row(f"{name}: four-player random games a second", f"{rate:,.0f}")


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
    for what, times in (("cold compile", compiles), ("cached start", starts), ("`check`", checks)):
        yield Row(f"kungfu_king: a {what}", f"{statistics.median(times):.2f} s")


SECTIONS = {
    "playouts": partial(playouts, SMALL_GAMES),
    "boards": partial(playouts, BOARD_GAMES),
    "gin": partial(playouts, {"gin_rummy": "gin_rummy"}),
    "untuned": partial(playouts, UNTUNED_GAMES),
    "kungfu": kung_fu,
    "start": start,
    "search": search.rows,
}


def print_section(name: str, is_full: bool) -> None:
    print_rows(SECTIONS[name](is_full))


def print_rows(rows: Iterator[Row]) -> None:
    for row in rows:
        print(f"| {row.measure} | {row.found} |", flush=True)


def main() -> None:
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
    print("| measure | found |\n| --- | --- |", flush=True)
    if arguments.earlier:
        tree, *files = arguments.earlier
        print_rows(earlier.rows(tree, files, arguments.full))
        return
    with ProcessPoolExecutor(
        1, multiprocessing.get_context("spawn"), max_tasks_per_child=1
    ) as pool:
        for name in arguments.sections or SECTIONS:
            pool.submit(print_section, name, arguments.full).result()


if __name__ == "__main__":
    main()
