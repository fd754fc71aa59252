"""This tree beside a checkout of the first release, by whole `simulate` commands taken in turns."""

import os
import statistics
import subprocess
import sys
import tempfile
from collections.abc import Iterator, Sequence
from pathlib import Path

from search import Row

HERE = Path(__file__).resolve().parent.parent
SECONDS_A_TURN = 1.0
KING = ("kungfu_king", "--players=4")


def simulate(tree: Path, scratch: Path, cache: str, game: Sequence[str], games: int) -> float:
    """The command's CPU time, with that of the compiler. Windows does not count it."""
    environment = {
        **os.environ,
        "PYTHONPATH": str(tree),
        "PYTHONPYCACHEPREFIX": str(scratch / "bytecode"),
        "RULEENGINE_CACHE": str(scratch / cache),
    }
    environment.pop("PYTHONDONTWRITEBYTECODE", None)
    words = ["simulate", *game, f"--games={games}", "--seed=1", "--engine=native"]
    started = sum(os.times()[2:4])
    command = [sys.executable, "-m", "ruleengine", *words]
    subprocess.run(command, check=True, capture_output=True, env=environment, cwd=scratch)
    return sum(os.times()[2:4]) - started


def rates(trees: list[Path], scratch: Path, game: Sequence[str], rounds: int) -> list[float]:
    """Random games a second in each tree, without the time that a command takes to start."""

    def playing(tree: Path, games: int) -> float:
        return simulate(tree, scratch, "warm", game, games + 1) - simulate(
            tree, scratch, "warm", game, 1
        )

    sizes = []
    for tree in trees:
        simulate(tree, scratch, "warm", game, 1)
        games = 300
        while (taken := playing(tree, games)) < SECONDS_A_TURN / 3:
            games *= 6
        sizes.append(int(games * SECONDS_A_TURN / taken) + 1)
    turns = [[n / playing(t, n) for t, n in zip(trees, sizes, strict=True)] for _ in range(rounds)]
    return [statistics.median(own) for own in zip(*turns, strict=True)]


def rows(earlier: Path, files: Sequence[Path], is_full: bool) -> Iterator[Row]:
    trees, rounds = [HERE, earlier.resolve()], 9 if is_full else 3
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        scratch = Path(folder)
        now, before = rates(trees, scratch, KING, rounds)
        found = f"{now:,.0f} a second against {before:,.0f}: {now / before:.2f} times"
        yield Row("kungfu_king: twice the first release's speed", found, now >= 2 * before)
        turns = [
            [simulate(tree, scratch, f"cold {n} {at}", KING, 1) for at, tree in enumerate(trees)]
            for n in range(rounds)
        ]
        now, before = (statistics.median(own) for own in zip(*turns, strict=True))
        found = f"{now:.2f} s against {before:.2f} s"
        yield Row("kungfu_king: a first run, with its compile, is no slower", found, now <= before)
        ratios = []
        for file in files:
            now, before = rates(trees, scratch, [str(file.resolve())], rounds)
            ratios.append(now / before)
            found = f"{now:,.0f} a second against {before:,.0f}: {now / before:.2f} times"
            yield Row(f"{file.name}: no slower than in the first release", found, now >= before)
    if ratios:
        mean = statistics.geometric_mean(ratios)
        yield Row("their geometric mean: twice the first release's", f"{mean:.2f} times", mean >= 2)
