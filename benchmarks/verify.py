"""How fast `verify` searches, and what each of the ways in which C plays reaches.

python benchmarks/verify.py speed [GAME...] [--beside FOLDER]
python benchmarks/verify.py tactics [GAME...]

`speed` makes a default run with an empty cache, and counts the processor time of every thread and
compiler. `--beside` does the same in another checkout. If that one budgets by the clock on the
wall, it is given processor time instead, so that a busy machine is fair to both.
"""

import argparse
import json
import os
import statistics
import subprocess
import sys
import tempfile
from pathlib import Path

from ruleengine.definition import read_game
from ruleengine.loading import build
from ruleengine.native.fuzzing.search import NativeSearch, Tactic

ROOT = Path(__file__).resolve().parent.parent
RUN = """
import sys, time
time.monotonic = time.thread_time
from ruleengine.cli import main
sys.exit(main(["verify", sys.argv[1], "--seed", sys.argv[2], "--json"]))
"""
WORK, SEEDS = 200_000, 3


def default_run(checkout, game, seed):
    """What was tried, and the processor seconds that it took."""
    before = sum(os.times()[2:4])
    with tempfile.TemporaryDirectory() as folder:
        environment = {**os.environ, "PYTHONPATH": str(checkout), "RULEENGINE_CACHE": folder}
        command = [sys.executable, "-c", RUN, game, str(seed)]
        done = subprocess.run(command, cwd=folder, env=environment, stdout=subprocess.PIPE)
    return json.loads(done.stdout)["games"][0]["tried"], sum(os.times()[2:4]) - before


def speed(game, seed, beside):
    rates = []
    for checkout in filter(None, (ROOT, beside)):
        tried, seconds = default_run(checkout, game, seed)
        rates.append(tried["answers"] / seconds)
        print(
            f"{Path(game).stem:16} {checkout}: {tried['answers']:,} answers in {seconds:.1f} s,"
            f" {rates[-1]:,.0f} a second; {tried['twins']:,} games with other secrets",
            flush=True,
        )
    if beside:
        print(f"{Path(game).stem:16} {rates[0] / rates[1]:.0f} times")


def seen_by(program, tactic, seed):
    search = NativeSearch(program, {}, seed, 500, tactics=tactic)
    search.add_setup(program.option_values)
    while search.tally.work < WORK:
        search.explore(WORK - search.tally.work)
    return search.seen()


def tactics(game):
    """For equal work: the results of tests that each saw, and the probes at which it went further
    than uniform play did. A second uniform search shows how many of those are luck.
    """
    program = build(read_game(game)).program
    plain = [seen_by(program, Tactic.UNIFORM, SEEDS + seed) for seed in range(SEEDS)]
    for tactic in Tactic.UNIFORM, Tactic.HABITS, Tactic.MERIT, Tactic.FORESIGHT, ~Tactic(0):
        runs = [seen_by(program, tactic, seed) for seed in range(SEEDS)]
        results = statistics.mean(sum(seen.results for seen in run) for run in runs)
        further = statistics.mean(
            sum(
                bool(a.results) and (not b.results or a.least < b.least or a.most > b.most)
                for a, b in zip(run, other, strict=True)
            )
            for run, other in zip(runs, plain, strict=True)
        )
        name = "all" if len(tactic) > 1 else tactic.name.lower()
        print(f"{Path(game).stem:16} {name:10} {results:4.0f} results, further at {further:3.0f}")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("what", choices=["speed", "tactics"])
    parser.add_argument("games", nargs="*", default=["kungfu_king", "wreckers_cove"])
    parser.add_argument("--beside", type=lambda text: Path(text).resolve(), metavar="FOLDER")
    parser.add_argument("--seed", type=int, default=1)
    arguments = parser.parse_args()
    for game in arguments.games:
        if arguments.what == "tactics":
            tactics(game)
        else:
            path = str(Path(game).resolve()) if Path(game).is_file() else game
            speed(path, arguments.seed, arguments.beside)


if __name__ == "__main__":
    main()
