import json

import pytest
from scipy import stats

from ruleengine.bots import trained
from ruleengine.cli import main
from ruleengine.lab.shares import share_interval

TAKING = """
format: 1
name: Taking
players: 2
state: {player.coins: 0}
play:
  for: p in players
  do: {ask: p, choose: {n: [1, 5]}, then: p.coins += n}
score: p.coins
endings: {over: {rank: [most: p.coins]}}
"""


@pytest.fixture
def simulate(tmp_path, capsys):
    (file := tmp_path / "taking.yaml").write_text(TAKING, encoding="utf-8")

    def run(*flags):
        assert main(["simulate", str(file), "--games", "4", "--seed", "1", "--rotate", *flags]) == 0
        return capsys.readouterr()

    return run


def test_each_bot_has_its_mean_score_and_an_interval_that_is_not_a_point(simulate):
    rows = [line.split() for line in simulate("--bots", "never:1,never:5").out.splitlines()]
    assert ["never:1", "100.0%", "(55.5%–100.0%)", "5.00"] in rows
    found = json.loads(simulate("--bots", "never:1,never:5", "--json").out)
    assert [seat["mean_score"] for seat in found["seats"]] == [3, 3]
    assert found["bots"]["never:5"] == {"seats": 1, "win_share": 0, "mean_score": 1}


@pytest.mark.parametrize("games", [1, 4, 1000, 10**8])
@pytest.mark.parametrize("share", [0, 0.001, 0.375, 1])
def test_the_interval_is_jeffreys(share, games):
    low, high = stats.beta.interval(0.95, share * games + 0.5, (1 - share) * games + 0.5)
    expected = min(share, low), max(share, high)
    assert share_interval(share, games) == pytest.approx(expected, abs=1e-5)


def test_with_no_compiler_a_search_stands_in_and_that_is_said_once(
    simulate, monkeypatch, tmp_path, caplog
):
    monkeypatch.setenv("RULEENGINE_CC", "no-such-compiler")
    monkeypatch.setenv("RULEENGINE_CACHE", str(tmp_path / "cache"))
    trained.say_cannot_train.cache_clear()
    told = simulate("--bots", "trained:20,never:5", "--json")
    found = json.loads(told.out)
    assert (found["engine"], found["bots"]["trained:20"]["mean_score"]) == ("interpreter", 5)
    (line,) = told.err.splitlines() or caplog.messages
    assert "search instead" in line
