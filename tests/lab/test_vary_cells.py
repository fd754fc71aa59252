"""`--vary` and `--change` with cells, in `compare`, `sweep` and `tune`."""

import csv
import shlex
from pathlib import Path

import pytest
from cli_support import run, write_game

import ruleengine
from ruleengine.definition import read_game
from ruleengine.lab import statistics
from ruleengine.lab.planning.budget import Request
from ruleengine.lab.studies.setting_costs import SettingCosts
from ruleengine.lab.studies.sweep import GameSetup
from ruleengine.lab.studies.tuning_search import points_to_try

QUICK = ("--bots", "random", "--jobs", 1, "--engine", "interpreter", "--seed", 1)
RACE = """
    options:
      laps: {default: 1, min: 1, max: 3}
    tables:
      horse:
        fields: {start: 0, lame: false, jumps: [1]}
        rows:
          - {id: grey, name: Old Grey, start: 4, stable: 1}
          - {id: bay, stable: 2}
    state: {player.score: 0}
    play:
      - players.first.score += grey.start + sum(j for j in grey.jumps) if not grey.lame
      - players.last.score += bay.start + 1
      - repeat: laps
        do:
          for: p in players
          do: p.score += roll(choose(p, [5, 6], "Which die?"))
    metrics: {head_start: grey.start}
    translations:
      zh-Hans: {Old Grey: 老灰马, start: 起点}
"""


@pytest.fixture(autouse=True)
def _in_a_folder_with_a_game(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write_game(tmp_path / "race.yaml", RACE)


def test_a_sweep_of_a_cell_is_carried_into_the_figures_the_csv_and_the_commands():
    flags = "--vary", "老灰马.起点＝１～２，５", "--games", 4, "--csv", "g.csv", *QUICK
    points = run("sweep", "race.yaml", *flags, "--json").json["points"]
    assert [point["settings"] for point in points] == [{"grey.start": n} for n in (1, 2, 5)]
    assert [p["summary"]["figures"]["metric.head_start"]["value"] for p in points] == [1, 2, 5]
    with open("g.csv", encoding="utf-8-sig", newline="") as file:
        rows = list(csv.DictReader(file))
    assert {row["option.grey.start"] for row in rows} == {"1", "2", "5"}
    example = next(e for e in points[2]["summary"]["examples"] if e["why"] == "longest")
    again = run(*shlex.split(example["command"])[1:], "--json")
    assert again.json["options"]["grey.start"] == 5
    assert "老灰马.起点=5" in run("sweep", "race.yaml", *flags, "--lang", "zh").out


@pytest.mark.parametrize(
    ("vary", "values"),
    [("grey.lame", [False, True]), ("grey.jumps=[1,2],[]", ["[1,2]", "[]"])],
)
def test_the_values_of_a_switch_and_of_a_list(vary, values):
    points = run("sweep", "race.yaml", "--vary", vary, "--games", 2, "--json", *QUICK).json
    assert [value for point in points["points"] for value in point["settings"].values()] == values


def test_kept_games_are_found_by_the_cell_s_value():
    def head_start(value):
        flags = "--change", f"grey.start={value}", "--keep", "k.run", "--games", 4, "--json"
        found = run("compare", "race.yaml", *flags, *QUICK).json
        return [found[side]["figures"]["metric.head_start"]["value"] for side in "ab"]

    assert [head_start(1), head_start(2)] == [[4, 1], [4, 2]]


def test_compare_tests_each_value_against_the_game_as_it_is_in_one_family(monkeypatch):
    families, real = [], statistics.significant
    monkeypatch.setattr(statistics, "significant", lambda p: families.append(len(p)) or real(p))
    flags = "--vary", "grey.start=-4,4,5", "--games", 60, *QUICK
    found = run("compare", "race.yaml", *flags, "--json").json["comparisons"]
    assert [each["settings"] for each in found] == [{"grey.start": -4}, {"grey.start": 5}]
    assert families[0] == sum(len(each["changes"]) for each in found)
    verdicts = [{c["measure"]: c["verdict"] for c in each["changes"]} for each in found]
    assert [each["metric.head_start"] for each in verdicts] == ["changed", "changed"]
    assert [each["seat.A"] == "changed" for each in verdicts] == [True, False]
    told = run("compare", "race.yaml", *flags, "--out", "c.html").out
    assert "from 4 to -4" in told.replace("−", "-")
    assert "grey.start=5" in Path("c.html").read_text(encoding="utf-8")


def test_tune_writes_the_cells_into_its_variant():
    flags = "--vary", "grey.start=-6,0,4", "--set", "bay.jumps=2,3", "--set", "laps=2"
    result = run("tune", "race.yaml", "--target", "seats <= 60%", *flags, "--games", 60, *QUICK)
    assert result.status == 0
    chosen = ruleengine.load("race.yaml", options={"grey.start": 0, "bay.jumps": [2, 3]})
    tuned = ruleengine.load("race_tuned.yaml")
    assert (tuned.rules["tables"], tuned.options) == (chosen.rules["tables"], {"laps": 2})


def test_tune_confirms_on_trainings_and_deals_that_no_trial_had():
    flags = "--vary", "laps=1..3", "--games", 24, "--seconds", 1, "--bots", "trained", "--seed", 1
    flags += "--jobs", 1, "--csv", "g.csv", "--json"
    found = run("tune", "race.yaml", "--target", "length ＞＝ ６", *flags).json
    assert (found["confirmed"], found["trials"][0]["settings"]) == (True, {"laps": 3})
    with open("g.csv", encoding="utf-8-sig", newline="") as file:
        rows = list(csv.DictReader(file))
    for column in ("seed", "bots"):
        trial, own, fresh = (
            {row[column] for row in rows if row["series"] == name}
            for name in ("laps=3", "laps=1", "confirmation")
        )
        assert trial < own
        assert len(fresh) == len(trial) * (8 if column == "seed" else 4)
        assert not fresh & own


@pytest.mark.parametrize("trials", [5, 11, 12, 20])
def test_no_setting_is_tried_twice(trials):
    axes, tried = {"a": range(4), "b": ["x", "y", "z"]}, []

    def loss(point):
        assert point in tried
        return sum(point)

    for points in points_to_try(axes, (2, 1), trials, 1, loss):
        tried += points
    assert tried[0] == (2, 1)
    assert len(set(tried)) == len(tried) <= trials
    assert len(tried) == 12 if trials >= 12 else len(tried) >= 5


def test_the_budget_allows_a_compile_for_each_value_of_a_cell_and_warns_at_once():
    rules, said = GameSetup(read_game("race.yaml"), None, {}, None), []

    def left(vary, settings, engine="auto"):
        costs = SettingCosts(rules.game, rules.axes([vary]), engine)
        return costs.left_for_play(Request(60), settings, said.append).seconds

    assert left("laps", 40) == left("grey.start=1..40", 40, "interpreter") == 60
    assert left("grey.start=1..40", 40) < 45
    assert not said
    assert left("grey.start=1..200", 200) > 0
    assert "200 settings" in str(said[0])


@pytest.mark.parametrize(
    ("call", "message"),
    [
        ("sweep", "laps, a cell, as in `grey.start=1..5`"),
        ("sweep --vary grey.start", "give its values"),
        ("sweep --vary start=1..3", "its row and its column"),
        ("sweep --vary gray.start=1..3", "did you mean `grey`?"),
        ("sweep --vary grey.start=1,x", "must be a whole number"),
        ("sweep --vary grey.lame=0..1", "not a number"),
        ("sweep --vary grey.jumps=1,2", "in brackets"),
        ("sweep --vary grey.stable=1..3", "no rule reads"),
        ("sweep --vary grey.start=1..900000000", "the most is 500"),
        ("sweep --vary grey.start=1..3 --set 老灰马.起点=2", "given twice"),
        ("tune --target team.A+B<=60% --games 9", "no seats were found to play as a team"),
        ("compare --vary grey.start=4", "already"),
        ("compare --vary players", "use `sweep`"),
    ],
)
def test_a_wrong_call(call, message):
    verb, *flags = call.split()
    result = run(verb, "race.yaml", *flags, *QUICK)
    assert result.status == 2
    assert message in result.err
