"""What the search bot gains, and what it costs, to infer from legal moves. CPU time on one core.

python benchmarks/inference.py [GAME] [--deals N]

GAME is a trick game for four with zones named `hand` and `trick`: `hearts`, or
`benchmarks/trumps.yaml`.
"""

import argparse
import platform
import statistics
import time
from collections.abc import Callable, Iterator
from math import sqrt
from unittest.mock import patch

import ruleengine
from ruleengine.bots import Seat, make_bot
from ruleengine.engine import derive
from ruleengine.lab.playing.simulation import play_out
from ruleengine.native.game import NativeGame
from ruleengine.native.learning.self_play import Effort, train
from ruleengine.program import passes

BOT = "mcts:200"


def without_inference(name: str) -> ruleengine.Game:
    with patch.object(passes, "add_inferences", lambda program: program):
        return ruleengine.load(name)


def seconds(work: Callable[[], object]) -> float:
    started = time.process_time()
    work()
    return time.process_time() - started


def mean_of(values: list[float], form: str) -> str:
    """With a 95% interval."""
    half = 1.96 * statistics.stdev(values) / sqrt(len(values))
    return f"{statistics.fmean(values):{form}} ± {half:{form}}"


def duel(games: tuple[ruleengine.Game, ...], deals: int) -> Iterator[tuple[str, str, str]]:
    """Two bots that infer sit across from each other. Each deal is played again with seats swapped.

    The game is played on both sets of rules at once, and each bot looks at its own.
    """
    bots = [make_bot(BOT, game, "native") for game in games]
    scores, wins = ([[0.0] * deals for _ in games] for _ in range(2))
    for deal in range(deals):
        for shift in range(2):
            states = [game.start(derive(4, deal)) for game in games]
            while not states[0].is_over:
                seat = states[0].to_act[0]
                side = (seat + shift) % 2
                key = bots[side].choose(Seat(states[side], seat)).key
                for state in states:
                    state.apply(seat, key)
            for seat, score in enumerate(states[0].scores):
                side, winners = (seat + shift) % 2, states[0].winners
                scores[side][deal] += score / 4
                wins[side][deal] += (seat in winners) / len(winners) / 4
    yield f"score, over {2 * deals:,} games", *(mean_of(each, ".2f") for each in scores)
    gains = [ours - theirs for ours, theirs in zip(*scores, strict=True)]
    yield "difference in score", mean_of(gains, ".2f"), ""
    yield "win share (even is 25%)", *(mean_of(each, ".1%") for each in wins)


def voids_filled(game: ruleengine.Game, hands: int = 40) -> str:
    """Just after a player fails to follow suit: the others' samples that give them that suit."""
    table = next(table for table in game.program.tables if table.pieces)
    suit_of = dict(zip(table.ids, table.columns["suit"].values, strict=True))
    bot, filled = make_bot("random", game), []

    def suits(state: ruleengine.State, seat: int, name: str) -> list[object]:
        zones = state.view(seat)["zones"].values()
        zone = next(z for z in zones if z["name"] == name and z["player"] in (None, seat))
        return [suit_of[piece["id"]] for piece in zone["pieces"]]

    for number in range(hands):
        state = game.start(derive(5, number))
        while not state.is_over:
            seat = state.to_act[0]
            led, action = suits(state, seat, "trick")[:1], bot.choose(Seat(state, seat))
            state.apply(seat, action)
            if led and suit_of[action.key] != led[0] and not state.is_over:
                guesses = (state.sample(other, number) for other in range(4) if other != seat)
                filled += (led[0] in suits(guess, seat, "hand") for guess in guesses)
    return f"{statistics.fmean(filled):.1%} of {len(filled):,}"


def search_rate(game: ruleengine.Game, engine: str, games: int) -> str:
    play_out(game, 0, (BOT,) * 4, "native")
    taken = seconds(lambda: [play_out(game, n, (BOT,) * 4, engine) for n in range(games)])
    return f"{1000 * taken / games:,.0f} ms"


def training_rate(game: ruleengine.Game) -> str:
    native, effort = NativeGame(game.program, arena=True), Effort()
    train(native, 0.1, 1)
    taken = seconds(lambda: train(native, 2, 1, effort=effort))
    return f"{effort.games / taken:,.0f}"


def main(arguments: list[str] | None = None) -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("game", nargs="?", default="hearts")
    parser.add_argument("--deals", type=int, default=600)
    given = parser.parse_args(arguments)
    games = ruleengine.load(given.game), without_inference(given.game)

    def show(*cells: str) -> None:
        print(f"| {' | '.join(cells)} |", flush=True)

    print(f"Python {platform.python_version()} on {platform.machine()}\n")
    show(given.game, "with inference", "without")
    show("---", "---", "---")
    show("samples that fill a void", *map(voids_filled, games))
    show(f"a game of four `{BOT}`, in C", *(search_rate(game, "native", 20) for game in games))
    show("the same, interpreted", *(search_rate(game, "interpreter", 1) for game in games))
    show("training games a second", *map(training_rate, games))
    for row in duel(games, given.deals):
        show(*row)


if __name__ == "__main__":
    main()
