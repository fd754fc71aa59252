"""A training's name, and the cache of policies."""

import os

import pytest
from helpers import game

from ruleengine.bots import Seat, make_bot, training
from ruleengine.bots.training import Training, exact_name, is_ready, policy_for
from ruleengine.diagnostics import UsageError
from ruleengine.files import cache_folder
from ruleengine.native import engines
from ruleengine.native.compilers import Unavailable

RULES = """
    about: {about}
    options: {{most: 3}}
    state: {{player.score: 0}}
    play:
      for: p in players
      do: {{ask: p, choose: {{n: 1..most}}, then: p.score += n}}
"""
BRIEF = Training(0.01, 7)


def rules(about="A game.", **options):
    return game(RULES.format(about=about), options=options)


@pytest.fixture(autouse=True)
def _nothing_in_memory():
    training._policies.clear()


def test_a_policy_is_kept_by_its_rules_and_not_by_its_words():
    trained = policy_for(rules().program, BRIEF)
    training._policies.clear()
    assert is_ready(rules("Other words.").program, BRIEF)
    assert policy_for(rules("Other words.").program, BRIEF, pytest.fail) == trained
    assert not is_ready(rules(most=4).program, BRIEF)
    assert not is_ready(rules().program, Training(0.01, 8))


@pytest.mark.parametrize("damage", [lambda b: b[:-9], lambda b: b"", lambda b: b[:99] + b[100:]])
def test_a_damaged_file_is_trained_again(damage):
    program = rules().program
    trained = policy_for(program, BRIEF)
    for file in (cache_folder() / "trained").glob(f"*-{BRIEF}"):
        file.write_bytes(damage(file.read_bytes()))
    training._policies.clear()
    assert not is_ready(program, BRIEF)
    assert policy_for(program, BRIEF) == trained


def test_the_bare_name_means_the_training_that_was_chosen():
    program = rules(most=5).program
    assert exact_name("trained:9+never:1", program) == "trained:9@30s.1+never:1"
    training.choose_usual(program, Training(2.5, 3))
    assert exact_name("trained", program) == "trained@2.5s.3"
    assert exact_name("mcts:9", program) == "mcts:9"


def test_a_studys_many_trainings_do_not_push_out_the_chosen_one(monkeypatch, tmp_path):
    program = rules().program
    policy = policy_for(program, BRIEF)
    monkeypatch.setattr(training, "cache_folder", lambda: tmp_path)
    monkeypatch.setattr(training, "_FILES_KEPT", 2)
    training.save(program, BRIEF, policy)
    training.choose_usual(program, BRIEF)
    for file in (tmp_path / "trained").iterdir():
        os.utime(file, (0, 0))
    others = [Training(1, seed) for seed in range(5)]
    for other in others:
        training.save(program, other, policy)
    training._policies.clear()
    assert is_ready(program, BRIEF)
    assert sum(is_ready(program, other) for other in others) == 2


@pytest.mark.parametrize("name", ["trained@", "trained@8", "trained@0s", "trained@99999s.1"])
def test_a_wrong_training_is_refused(name):
    with pytest.raises(UsageError, match="such as"):
        make_bot(name, rules())


def test_with_no_compiler_it_says_so_and_searches(monkeypatch, caplog):
    def refuse(program):
        raise Unavailable("this test has no compiler")

    monkeypatch.setattr(engines, "arena_game", refuse)
    state = rules(most=2).start(1)
    state.apply(0, "1")
    assert make_bot("trained", state.game).choose(Seat(state, 1)).key == "2"
    assert "search instead, as this test has no compiler" in caplog.text
