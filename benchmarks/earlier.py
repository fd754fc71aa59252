"""This tree beside a checkout of the first release, by whole `simulate` commands taken in turns."""

import json
import os
import statistics
import subprocess
import sys
import tempfile
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from search import Row

HERE = Path(__file__).resolve().parent.parent
SECONDS_A_TURN = 1.0
KING = ("kungfu_king", "--players=4")


class Seconds(NamedTuple):
    whole: float
    """CPU time, with that of the compiler. Windows does not count it."""
    playing: float
    """By the clock, as `simulate` reports it. So the machine must be idle."""


def simulate(tree: Path, scratch: Path, cache: str, game: Sequence[str], games: int) -> Seconds:
    environment = {
        **os.environ,
        "PYTHONPATH": str(tree),
        "PYTHONPYCACHEPREFIX": str(scratch / "bytecode"),
        "RULEENGINE_CACHE": str(scratch / cache),
    }
    environment.pop("PYTHONDONTWRITEBYTECODE", None)
    words = ["simulate", *game, f"--games={games}", "--seed=1", "--engine=native", "--json"]
    started = sum(os.times()[2:4])
    command = [sys.executable, "-m", "ruleengine", *words]
    done = subprocess.run(command, check=True, capture_output=True, env=environment, cwd=scratch)
    return Seconds(sum(os.times()[2:4]) - started, json.loads(done.stdout)["seconds"])


def rates(trees: list[Path], scratch: Path, game: Sequence[str], rounds: int) -> list[float]:
    """Random games a second in each tree, without the time that a command takes to start."""

    def playing(tree: Path, games: int) -> float:
        return simulate(tree, scratch, "warm", game, games).playing

    sizes = [int(500 * SECONDS_A_TURN / playing(tree, 500)) + 1 for tree in trees]
    turns = [[n / playing(t, n) for t, n in zip(trees, sizes, strict=True)] for _ in range(rounds)]
    return [statistics.median(own) for own in zip(*turns, strict=True)]


def cold_compile(trees: list[Path], scratch: Path, rounds: int) -> Row:
    """A compile is what a first run takes more than a second one."""
    compiles: list[list[float]] = [[], []]
    starts: list[list[float]] = [[], []]
    for turn in range(rounds):
        for at, tree in enumerate(trees):
            cold, warm = (simulate(tree, scratch, f"{turn} {at}", KING, 1).whole for _ in range(2))
            compiles[at].append(cold - warm)
            starts[at].append(warm)
    now, before, start, start_before = map(statistics.median, (*compiles, *starts))
    found = (
        f"{now:.2f} s against {before:.2f} s; "
        f"the rest of the command takes {start:.2f} s against {start_before:.2f} s"
    )
    return Row("kungfu_king: a cold compile", found)


def rows(earlier: Path, files: Sequence[Path], is_full: bool) -> Iterator[Row]:
    trees, rounds = [HERE, earlier.resolve()], 9 if is_full else 3
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        scratch = Path(folder)
        now, before = rates(trees, scratch, KING, rounds)
        found = f"{now:,.0f} a second against {before:,.0f}: {now / before:.2f} times"
        yield Row("kungfu_king: random games", found)
        yield cold_compile(trees, scratch, rounds)
        ratios = []
        for file in files:
            now, before = rates(trees, scratch, [str(file.resolve())], rounds)
            ratios.append(now / before)
            found = f"{now:,.0f} a second against {before:,.0f}: {now / before:.2f} times"
            yield Row(f"{file.name}: random games", found)
    if ratios:
        mean = statistics.geometric_mean(ratios)
        yield Row("their geometric mean", f"{mean:.2f} times")
