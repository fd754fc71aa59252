"""Processor time and peak memory to load a game and play it once, as its card list grows.

python benchmarks/loading.py

Every card is different and has its own effect, and one in ten has a trigger. Each figure comes
from a fresh process, after a 20-card game has paid for the imports and the grammar. Time is the
best of three runs. Memory is Python's own allocations, traced in a separate run.
"""

import multiprocessing
import platform
import tempfile
import time
import tracemalloc
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

import ruleengine

SIZES = (500, 5000)
RULES = """\
format: 1
name: Many cards
players: 2
zones:
  deck: {holds: card, seen_by: nobody}
  player.hand: {holds: card, seen_by: owner}
  player.tableau: card
state: {player.score: 0, pot: 0}
functions:
  gain(p, n): p.score += n
play:
  - shuffle(deck)
  - repeat: 10
    do:
      for: p in players
      do:
        - deal(deck, p.hand, 1 if p.hand else 2) if deck
        - ask: p
          choose: {pick: p.hand}
          then: move(pick, p.tableau); pick.effect(p)
  - end: done
endings:
  done: {rank: [most: p.score]}
pieces:
  card:
    start: deck
    fields: {effect(user): nothing}
    rows:
"""
EFFECTS = (
    "gain(user, {n})",
    "gain(user, {n} - count(user.hand)) if pot < {n}",
    "gain(p, {n} % 7) for p in others(user)",
    "pot += {n}; gain(user, pot % 5)",
)


def write_game(folder: Path, cards: int) -> Path:
    lines = [RULES]
    for n in range(cards):
        lines.append(f"      - id: card_{n}\n        name: Card {n}\n")
        lines.append(f"        effect: {EFFECTS[n % len(EFFECTS)].format(n=n)}\n")
        if n % 10 == 0:
            lines.append(f"        triggers: after gain in tableau do pot += {n}\n")
    path = folder / f"cards_{cards}.yaml"
    path.write_text("".join(lines), encoding="utf-8")
    return path


def load_and_play(path: Path) -> None:
    state = ruleengine.load(path).start(seed=1)
    while not state.is_over:
        seat = state.to_act[0]
        state.apply(seat, state.legal_actions(seat)[0])


def seconds(path: Path) -> float:
    started = time.process_time()
    load_and_play(path)
    return time.process_time() - started


def megabytes(path: Path) -> float:
    tracemalloc.start()
    load_and_play(path)
    return tracemalloc.get_traced_memory()[1] / 1e6


def main() -> None:
    print(f"Python {platform.python_version()}")
    with tempfile.TemporaryDirectory() as folder:
        warm_up = (write_game(Path(folder), 20),)
        context = multiprocessing.get_context("spawn")
        with ProcessPoolExecutor(1, context, load_and_play, warm_up, max_tasks_per_child=1) as pool:
            figures = []
            for cards in SIZES:
                path = write_game(Path(folder), cards)
                spent = min(pool.map(seconds, [path] * 3))
                peak = pool.submit(megabytes, path).result()
                print(f"{cards:>5,} cards: {spent:.2f} s, {peak:.1f} MB")
                figures.append((spent, peak))
    slower, larger = (big / small for small, big in zip(*figures, strict=True))
    print(f"{SIZES[1] // SIZES[0]} times the cards: {slower:.1f} times the time, ", end="")
    print(f"{larger:.1f} times the memory")


if __name__ == "__main__":
    main()
