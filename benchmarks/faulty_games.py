"""How often `verify` catches each game in `tests/verify/faulty`, and names its marked line.

The budget is CPU time, so a busy machine changes little.
"""

import argparse
import time
from pathlib import Path
from random import Random

from ruleengine.definition import read_game
from ruleengine.diagnostics import DefinitionError
from ruleengine.engine import Game
from ruleengine.loading import build
from ruleengine.program.ir.instructions import Say
from ruleengine.verify import Budget, verify
from ruleengine.verify.counterexamples.plans import Plan, Setup
from ruleengine.verify.fuzzing.executor import Executor, FuzzInput
from ruleengine.verify.fuzzing.feedback import Feedback
from ruleengine.verify.fuzzing.policies import Policy

FOLDER = Path(__file__).resolve().parent.parent / "tests" / "verify" / "faulty"


def is_marked(place):
    return place is not None and place.source.rstrip().endswith("# fault")


def attempt(path, seed, budget):
    """The games played before the marked line was named, or else what was reported."""
    try:
        report = verify(read_game(path), seed, budget)
    except DefinitionError as fault:
        return 0 if any(is_marked(d.place) for d in fault.diagnostics) else str(fault)
    if any(is_marked(f.diagnostic.place) or is_marked(f.cause) for f in report.findings):
        return report.tried["games"]
    found = (f"{f.kind} at line {f.diagnostic.place.line}" for f in report.findings)
    return ", ".join(found) or "nothing"


def rarity(path, games):
    """In how many random games, as usually set up, a rule fails or a marked `say` runs."""
    game, random = build(read_game(path), optimise=False), Random(1)
    said = set()

    def watcher(pc, closure):
        step = machine.instruction(pc)
        if not (isinstance(step, Say) and is_marked(step.place)):
            return closure
        return lambda position, frame: said.add(position.seed) or closure(position, frame)

    machine = Game(game.program, watcher=watcher).machine
    narrates = any(
        isinstance(step, Say) and is_marked(step.place)
        for routine in game.program.routines
        for step in routine.code
    )
    executor, failed = Executor(game.program, Feedback()), 0
    for seed in range(games):
        if not narrates:
            plan = Plan(Setup(game.players), seed, (), {})
            failed += executor.play(FuzzInput(plan, Policy(random))).fault is not None
            continue
        position = machine.new_position(seed, tracked=False)
        machine.enter(position, game.program.main)
        while waiting := position.waiting():
            offered = position.thread(waiting[0]).answers
            machine.answer(position, waiting[0], random.randrange(len(offered)))
    return failed + len(said)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", help="only the files whose paths hold one of these")
    parser.add_argument("--seeds", type=int, default=10)
    parser.add_argument("--seconds", type=float, default=30)
    parser.add_argument("--unshrunk", action="store_true", help="save the time of shrinking")
    parser.add_argument("--rarity", type=int, metavar="GAMES", help=rarity.__doc__)
    arguments = parser.parse_args()
    budget = Budget(arguments.seconds, wall_clock=lambda: 0, shrinks=not arguments.unshrunk)
    for path in sorted(FOLDER.rglob("*.yaml")):
        name = path.relative_to(FOLDER).as_posix()
        if arguments.names and not any(part in name for part in arguments.names):
            continue
        if arguments.rarity:
            print(f"{name:48} {rarity(path, arguments.rarity)} in {arguments.rarity:,}", flush=True)
            continue
        began, seeds = time.process_time(), range(1, arguments.seeds + 1)
        results = [attempt(path, seed, budget) for seed in seeds]
        caught = [games for games in results if isinstance(games, int)]
        each = (time.process_time() - began) / len(seeds)
        instead = "; ".join(sorted({found for found in results if isinstance(found, str)}))
        print(
            f"{name:48} {len(caught)}/{len(seeds)}, {each:4.1f} s each,"
            f" at most {max(caught, default=0):,} games{instead and f'; otherwise {instead}'}",
            flush=True,
        )


if __name__ == "__main__":
    main()
