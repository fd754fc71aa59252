"""The speed and strength of `mcts`, beside OpenSpiel's C++ bots, in CPU time on one core.

python benchmarks/native.py search [--full]
"""

import statistics
import sys
import time
from collections.abc import Callable, Iterator
from functools import cache
from math import sqrt
from typing import Any, NamedTuple

import ruleengine
from ruleengine.bots import Seat, make_bot
from ruleengine.definition import bundled_games
from ruleengine.engine import derive
from ruleengine.lab.playing.simulation import play_out

SIMULATIONS = 10_000
SPIEL_CONSTANT = 2.0
"""The exploration constant of OpenSpiel's own examples, for payoffs from -1 to 1."""
RIVAL_SIMULATIONS = 1000

load = cache(ruleengine.load)


class Row(NamedTuple):
    measure: str
    found: str


def seconds(work: Callable[[], object]) -> float:
    started = time.process_time()
    work()
    return time.process_time() - started


def interval(shares: list[float]) -> str:
    """Wilson's 95% interval, which is a little wide when some wins are shared."""
    mean, z = statistics.fmean(shares), 1.96**2 / len(shares)
    half = sqrt(z * mean * (1 - mean) + z * z / 4)
    low, high = (mean + z / 2 - half) / (1 + z), (mean + z / 2 + half) / (1 + z)
    return f"{mean:.1%} ({low:.1%} to {high:.1%}) of {len(shares):,} games"


def spiel_mcts(spiel: Any, game: Any, simulations: int, seed: int, solve: bool) -> Any:
    evaluator = spiel.RandomRolloutEvaluator(1, seed)
    return spiel.MCTSBot(game, evaluator, SPIEL_CONSTANT, simulations, 1000, solve, seed, False)


def simulation_rate(spiel: Any, name: str, rounds: int) -> Row:
    """From the first decision of the game. The two take turns, and each gives its median."""
    game, theirs = load(name), spiel.load_game(name)
    state = theirs.new_initial_state()
    while state.is_chance_node():
        state.apply_action(state.legal_actions()[0])
    if name == "connect_four":
        rival = spiel_mcts(spiel, theirs, SIMULATIONS, 1, solve=False)
    else:
        rival = spiel.ISMCTSBot(1, spiel.RandomRolloutEvaluator(1, 1), SPIEL_CONSTANT, SIMULATIONS)
    bot, times = make_bot(f"mcts:{SIMULATIONS}", game, "native"), []
    for seed in range(1 + rounds):
        seat = Seat(game.start(seed), 0)
        times.append((seconds(lambda s=seat: bot.choose(s)), seconds(lambda: rival.step(state))))
    ours, other = (SIMULATIONS / statistics.median(each) for each in zip(*times[1:], strict=True))
    found = f"{ours:,.0f} a second against {other:,.0f}: {ours / other:.1f} times"
    return Row(f"{name}: simulations beside OpenSpiel's", found)


def peak_megabytes() -> float | None:
    if sys.platform == "win32":
        return None
    import resource

    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    return peak / (1e6 if sys.platform == "darwin" else 1e3)


def king_in_bulk(games: int) -> Iterator[Row]:
    """This runs first, so that the peak of memory is its own."""
    game, bots = load("kungfu_king", players=4), ("mcts:200",) * 4
    play_out(game, 0, bots, "native")
    taken = seconds(lambda: [play_out(game, derive(1, n), bots, "native") for n in range(games)])
    minutes = taken / games * 1000 / 2 / 60
    found = f"{taken / games:.2f} s a game over {games} games, so {minutes:.1f} minutes"
    yield Row("King, 1,000 games of mcts:200 on two cores", found)
    if (peak := peak_megabytes()) is not None:
        found = f"{peak:.0f} MB a process, so {3 * peak:.0f} MB for two workers and their parent"
        yield Row("the memory of the same", found)


def rotated(
    game: ruleengine.Game, bot: str, rival: str, games: int
) -> Iterator[tuple[float, bool]]:
    """The win share of one `bot` among rivals, in each seat in turn, and whether a rival won."""
    for number in range(games):
        seat = number % game.players
        bots = tuple(bot if other == seat else rival for other in range(game.players))
        winners = play_out(game, derive(2, number), bots, "native")[0].winners
        yield (1 / len(winners), False) if seat in winners else (0.0, bool(winners))


def tic_tac_toe(games: int) -> Row:
    results = rotated(load("tic_tac_toe"), "mcts:2000", "random", games)
    losses = sum(is_lost for _, is_lost in results)
    return Row("tic_tac_toe: games that mcts:2000 loses to random", f"{losses} of {games}")


def kung_fu(name: str, rival: str, games: int) -> Row:
    game = load(name, players=4)
    found = interval([share for share, _ in rotated(game, "mcts:200", rival, games)])
    return Row(f"{name}: win share of mcts:200 against three {rival}", found)


def duel(spiel: Any, iterations: int, number: int, clocks: list[float]) -> float:
    """One game of Connect Four, a draw counting half. Adds each side's time to `clocks`."""
    game, theirs = load("connect_four"), spiel.load_game("connect_four")
    bot = make_bot(f"mcts:{iterations}", game, "native")
    rival = spiel_mcts(spiel, theirs, RIVAL_SIMULATIONS, number, solve=True)
    state, mirror, ours = game.start(derive(3, number)), theirs.new_initial_state(), number % 2
    while not state.is_over:
        seat, started = state.to_act[0], time.process_time()
        column = int(bot.choose(Seat(state, seat)).key) if seat == ours else rival.step(mirror) + 1
        clocks[seat != ours] += time.process_time() - started
        state.apply(seat, str(column))
        mirror.apply_action(column - 1)
        while len(forced := mirror.legal_actions()) == 1:  # Our engine skips such a question.
            mirror.apply_action(forced[0])
    assert mirror.is_terminal()
    return float(mirror.returns()[ours] + 1) / 2


def equal_time(spiel: Any, games: int) -> Row:
    """Trial games find the iterations that take a little less time than OpenSpiel's bot."""
    iterations = 4 * RIVAL_SIMULATIONS
    for trial in range(1, 3):
        clocks = [0.0, 0.0]
        for number in range(6):
            duel(spiel, iterations, games * trial + number, clocks)
        iterations = int(0.9 * iterations * clocks[1] / clocks[0])
    clocks = [0.0, 0.0]
    found = interval([duel(spiel, iterations, number, clocks) for number in range(games)])
    found += f", {iterations:,} simulations to {RIVAL_SIMULATIONS:,}"
    found += f", {clocks[0]:.1f} s to {clocks[1]:.1f} s"
    return Row("connect_four: win share against OpenSpiel's MCTS in equal time", found)


def slowest_answer(name: str, moments: int) -> float:
    """Of plain `mcts` as `play` makes it, at questions spread over one random game."""
    game = ruleengine.load(name)
    state, seats, bot = game.start(1), [], make_bot("random", game)
    while not state.is_over:
        seats.append(Seat(state.clone(), state.to_act[0]))
        state.apply(seats[-1].number, bot.choose(seats[-1]))
    bot, spread = make_bot("mcts", game), seats[:: -(-len(seats) // moments)]
    return max(seconds(lambda s=seat: bot.choose(s)) for seat in spread)


def plain_answers(moments: int) -> Row:
    taken, name = max((slowest_answer(name, moments), name) for name in bundled_games())
    found = f"at most {taken:.2f} s ({name}), over up to {moments} questions of each bundled game"
    return Row("the slowest answer of plain mcts", found)


def rows(is_full: bool) -> Iterator[Row]:
    yield from king_in_bulk(100 if is_full else 12)
    yield plain_answers(20 if is_full else 4)
    yield tic_tac_toe(500)
    for name in ("kungfu_king", "kungfu_hedgehog"):
        for rival in ("random", "greedy"):
            yield kung_fu(name, rival, 600 if is_full else 120)
    try:
        import pyspiel
    except ImportError:
        yield Row("beside OpenSpiel", "not run: `pip install open_spiel`")
        return
    for name in ("connect_four", "leduc_poker"):
        yield simulation_rate(pyspiel, name, 31 if is_full else 9)
    yield equal_time(pyspiel, 400 if is_full else 80)
