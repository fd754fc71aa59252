"""Our shrinker against Hypothesis's, on the first failing game that `verify` meets.

Hypothesis has no public way to shrink an example that it did not find, so this uses its internals.
It is given each answer and each draw of chance as a choice, in the order of play.
"""

import argparse
import time
from contextlib import suppress
from pathlib import Path
from random import Random

from hypothesis import HealthCheck, settings
from hypothesis.internal.conjecture.engine import ConjectureRunner
from hypothesis.internal.escalation import InterestingOrigin

from ruleengine.definition import read_game
from ruleengine.verify.counterexamples.plans import Plan
from ruleengine.verify.counterexamples.setups import Setups
from ruleengine.verify.fuzzing.budget import Budget, Timer
from ruleengine.verify.fuzzing.checker import Checker
from ruleengine.verify.fuzzing.executor import FuzzInput
from ruleengine.verify.fuzzing.fuzzer import verify
from ruleengine.verify.fuzzing.policies import Policy

FOLDER = Path(__file__).resolve().parent.parent / "tests" / "verify" / "faulty"
GAMES = ("pig_lucky_streak", "pig_streak_bonus", "hedgehog_mints", "sea_witch")


class Noting(Policy):
    """Repeats a game, and lists its choices."""

    def __init__(self, plan):
        self.picks, self.draws, self.choices = iter(plan.picks), iter(plan.chance.values()), []

    def pick(self, seat, question, answers):
        self.choices.append(next(self.picks).number)
        return self.choices[-1]

    def outcome(self, stream, outcomes):
        self.choices.append(outcomes.index(next(self.draws)))
        return outcomes[self.choices[-1]]


class Drawing(Policy):
    def __init__(self, data):
        self.data, self.random = data, Random(0)

    def pick(self, seat, question, answers):
        return self.data.draw_integer(0, len(answers) - 1)

    def outcome(self, stream, outcomes):
        return outcomes[self.data.draw_integer(0, len(outcomes) - 1)]


def by_hypothesis(checker, plan, seconds):
    """The fewest answers that it gets down to, and the time that it takes."""
    executor, blank = checker.executor(plan.setup), Plan(plan.setup, plan.seed, (), {})
    noting = Noting(executor.play(FuzzInput(plan, Policy(Random(0)))).plan)
    place = executor.play(FuzzInput(blank, noting)).fault.place
    began, lengths = time.process_time(), []

    class Runner(ConjectureRunner):
        def test_function(self, data):
            if time.process_time() - began > seconds:
                raise TimeoutError
            super().test_function(data)

    def test(data):
        execution = executor.play(FuzzInput(blank, Drawing(data)))
        if execution.fault is not None and execution.fault.place == place:
            lengths.append(len(execution.plan.picks))
            data.mark_interesting(InterestingOrigin.from_exception(AssertionError()))

    plain = settings(database=None, deadline=None, suppress_health_check=list(HealthCheck))
    runner = Runner(test, settings=plain, random=Random(1), ignore_limits=True)
    with suppress(TimeoutError):
        runner.cached_test_function(noting.choices)
        runner.shrink_interesting_test_cases()
    return f"{min(lengths):3} in {time.process_time() - began:.1f} s"


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", default=GAMES, help="games in which a rule fails")
    parser.add_argument("--seconds", type=float, default=5, help="the most for Hypothesis")
    arguments = parser.parse_args()
    for name in arguments.names:
        [path] = FOLDER.rglob(f"*{name}*.yaml")
        document = read_game(path)
        raw = verify(document, 1, Budget(games=5_000, shrinks=False)).findings[-1].plan
        checker = Checker(document, Setups(document), None, Random(1), Timer(Budget(games=1)))
        execution = checker.executor(raw.setup).play(FuzzInput(raw, Policy(Random(0))))
        began = time.process_time()
        ours = checker.explain(execution).plan
        print(
            f"{path.stem:24} {len(raw.picks):3} answers;"
            f" ours {len(ours.picks):3} in {time.process_time() - began:.1f} s;"
            f" Hypothesis {by_hypothesis(checker, raw, arguments.seconds)};"
            f" Hypothesis after ours {by_hypothesis(checker, ours, arguments.seconds)}",
            flush=True,
        )


if __name__ == "__main__":
    main()
