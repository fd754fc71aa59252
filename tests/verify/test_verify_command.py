from itertools import count
from pathlib import Path

import pytest
from cli_support import run, write_game

from ruleengine.definition import read_game
from ruleengine.verify import Budget, verify

FAULTY = Path(__file__).parent / "faulty"


@pytest.fixture(autouse=True)
def _own_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def verifying(game, *flags):
    return run("verify", game, "--seed", 1, "--games", 40, *flags)


def test_a_pass_says_what_was_tried_and_leaves_no_files():
    result = verifying("kuhn_poker")
    assert result.status == 0
    assert "no error found in 40 games (seed 1). This is not a proof." in result.out
    assert "players (2, 3)" in result.out
    assert list(Path().iterdir()) == []


def test_a_pass_that_rests_on_few_games_says_so_first():
    few, many = (run("verify", "kuhn_poker", "--games", n, "--players", 2) for n in (5, 400))
    assert few.out.startswith("kuhn_poker: only 5 games were played to their end")
    assert many.out.startswith("kuhn_poker: no error found in ")


def test_a_seed_and_a_number_of_games_fix_the_result():
    first, second = (verifying("kuhn_poker", "--json", "--players", 3).json for _ in range(2))
    assert first == second
    [game] = first["games"]
    assert (first["ok"], game["stopped"], game["tried"]["games"]) == (True, "budget", 40)
    assert game["tried"]["setups"] == [{"players": 3, "options": {}}]


def test_the_search_stops_when_the_clock_passes_its_budget():
    report = verify(
        read_game("kuhn_poker"), 1, Budget(seconds=5, clock=count().__next__, is_native=False)
    )
    assert report.stopped == "budget"
    assert 0 < report.tried["games"] + report.tried["twins"] <= 5  # Each one reads the clock.


@pytest.mark.parametrize("name", ["kuhn_is_a_card_short", "pig_one_odd_goal"])
def test_the_saved_record_fails_in_the_same_way(name):
    result = verifying(FAULTY / f"{name}.yaml", "--json", "--out", "new/folder")
    [found] = result.json["games"][0]["findings"]
    assert (result.status, result.json["ok"], found["kind"]) == (1, False, "rule")
    again = run("replay", *found["records"])
    assert again.status == 1
    assert found["message"].split(" (in phase")[0] in again.err


def test_the_two_records_of_a_leak_differ_only_in_the_line_that_leaks():
    result = verifying(FAULTY / "kuhn_narrates_a_hand.yaml", "--json")
    [found] = result.json["games"][0]["findings"]
    assert found["code"] == "leak-by-narration"
    told = [run("replay", path, "--seat", found["seat"]).out for path in found["records"]]
    [pair] = [p for p in zip(*map(str.splitlines, told), strict=True) if p[0] != p[1]]
    assert all(" bets on " in line for line in pair)


def test_the_story_is_in_the_chosen_language():
    result = verifying(FAULTY / "hedgehog_mints_tokens.yaml", "--lang", "zh", "--players", 2)
    assert "援兵" in result.err
    assert "hedgehog_mints_tokens.yaml:7:17: 錯誤：" in result.err


def test_a_folder_that_cannot_be_made_does_not_cost_the_finding():
    Path("taken").touch()
    result = verifying(FAULTY / "kuhn_is_a_card_short.yaml", "--out", "taken")
    assert result.status == 1
    assert "cannot deal from `deck`" in result.err
    assert "Could not save" in result.err


def test_a_file_that_does_not_load_does_not_stop_the_next():
    broken = write_game(Path("broken.yaml"), "play: [glod += 1]")
    result = run("verify", broken, "tic_tac_toe", "--games", 5, "--json")
    assert result.status == 1
    assert [[f["kind"] for f in g["findings"]] for g in result.json["games"]] == [["load"], []]


@pytest.mark.parametrize(
    "call",
    [
        ["no_such_game"],
        ["pig", "--players", 9],
        ["pig", "--set", "gaol=20"],
        ["pig", "--seconds", 0],
        ["pig", "--seconds", 1, "--games", 1],
    ],
)
def test_a_wrong_call_has_status_2(call):
    assert run("verify", *call).status == 2
