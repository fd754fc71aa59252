import re
from pathlib import Path

import pytest
from cli_support import run
from hypothesis import HealthCheck, Phase, settings
from hypothesis.stateful import invariant, run_state_machine_as_test

import ruleengine
from ruleengine.verify.fuzzing import engine_checks
from ruleengine.verify.stateful import GameMachine

QUICK = settings(
    max_examples=8,
    database=None,
    deadline=None,
    derandomize=True,
    suppress_health_check=list(HealthCheck),
    phases=[Phase.generate, Phase.shrink],
)
FAULTY = Path(__file__).parent / "faulty"


@pytest.fixture(autouse=True)
def _own_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def failure(machine, kind, **changes):
    """It stops at a failure, so many examples cost little, and no draw of them misses it."""
    patient = settings(QUICK, max_examples=1000, report_multiple_bugs=False, **changes)
    with pytest.raises(kind) as raised:
        run_state_machine_as_test(machine, settings=patient)
    return "\n".join([str(raised.value), *raised.value.__notes__])


def test_each_game_is_played_to_its_end_and_seen_after_every_answer():
    games = []

    class Hearts(GameMachine):
        game = "hearts"

        def __init__(self):
            super().__init__()
            games.append(seen := {})
            self.seen = seen

        @invariant()
        def watch(self):
            self.seen[len(self.state.answers)] = self.state.is_over

    run_state_machine_as_test(
        Hearts, settings=settings(QUICK, max_examples=3, stateful_step_count=2)
    )
    assert len(games) >= 3
    for seen in filter(None, games):
        assert list(seen) == list(range(len(seen)))
        assert len(seen) > 48 and seen[len(seen) - 1]
    assert list(Path().iterdir()) == []


def test_a_user_s_invariant_fails_with_a_story_and_a_record_that_replays():
    class Kuhn(GameMachine):
        game = "kuhn_poker"

        @invariant()
        def of_three_nobody_folds_at_once(self):
            folds = [given for given in self.state.answers[:2] if given.action.key == "fold"]
            assert not folds or self.state.game.players < 3

    told = failure(Kuhn, AssertionError)
    assert "With 3 players, in 2 answers:" in told
    assert "B folds" in told
    [path] = re.findall(r"ruleengine replay (\S+)", told)
    assert "B folds" in run("replay", path).out


def test_a_fault_of_the_game_is_told_with_its_culprit():
    class Leduc(GameMachine):
        game = FAULTY / "culprits" / "leduc_burns_the_deck.yaml"

    told = failure(Leduc, ruleengine.RuleFault, phases=[Phase.generate])
    assert "leduc_burns_the_deck.yaml:10:" in told


def test_the_game_s_own_invariants_are_tested():
    class Hedgehog(GameMachine):
        game = FAULTY / "culprits" / "hedgehog_step_is_removed.yaml"
        players = 2

    told = failure(Hedgehog, ruleengine.RuleFault, phases=[Phase.generate])
    assert "the invariant `tokens are conserved` is false" in told


def test_a_game_that_is_too_long_and_a_broken_promise_of_the_engine_fail(monkeypatch):
    class Pig(GameMachine):
        game = "pig"
        options = {"goal": 10}  # noqa: RUF012

    class ShortPig(Pig):
        max_answers = 1

    assert "has not ended" in failure(ShortPig, AssertionError, phases=[Phase.generate])
    monkeypatch.setattr(engine_checks, "_is_conserved", lambda state: False)
    assert "a piece is lost" in failure(Pig, AssertionError, phases=[Phase.generate])


def test_the_manual_s_machine_passes():
    page = (Path(__file__).parents[2] / "docs" / "verify.md").read_text(encoding="utf-8")
    [example] = [b for b in re.findall(r"```python\n(.*?)```", page, re.S) if "GameMachine" in b]
    names = {}
    exec(example, names)
    run_state_machine_as_test(names["Hearts"], settings=settings(QUICK, max_examples=2))
