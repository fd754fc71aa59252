"""The scenario runner, on the game and the examples of its page."""

import json
import re
import textwrap
from pathlib import Path

import pytest

from ruleengine.cli import main

PAGE = (Path(__file__).parents[2] / "docs" / "scenarios.md").read_text(encoding="utf-8")
GAME, *PASSING, FAILING = re.findall(r"```yaml\n(.*?)```", PAGE, re.DOTALL)
OVER = "{A: [draw], B: draw}, {A: draw, B: draw}"


@pytest.fixture
def run(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    Path("scenarios").mkdir()

    def run(scenarios, *arguments, game=GAME, target="gems.yaml"):
        Path("gems.yaml").write_text(game, encoding="utf-8")
        if scenarios is not None:
            Path("scenarios/gems.yaml").write_text(scenarios, encoding="utf-8")
        status = main(["test", target, *arguments])
        out, err = capsys.readouterr()
        return status, out, err.replace("\\", "/")

    return run


def one(script, setting="seed: 0"):
    """The setting is on line 3, and the script on line 4."""
    return f"scenarios:\n  Mine:\n    {setting}\n    script: [{script}]\n"


@pytest.mark.parametrize("example", PASSING)
def test_the_pages_examples_pass(run, example):
    assert run(example) == (0, "gems: 1 scenario passed, 0 failed\n", "")


def test_the_page_shows_a_failure_as_it_is_printed(run):
    status, _, err = run(FAILING)
    assert status == 1
    assert re.findall(r"```text\n(.*?)```", PAGE, re.DOTALL)[0] in err


@pytest.mark.parametrize(
    ("script", "words"),
    [
        ("A: drew", "A cannot answer `drew`"),
        ("B: draw", "A is asked `turn"),
        ("C: draw", "there is no player C"),
        (f"{OVER}, A: draw", "the game is over, with `richest`"),
        ("expect: count(deck) < 8", "`count(deck)` is 8"),
        ("expect: A.hand", "expected `A.hand`"),
        ("expect: A.glod == 0", "gold"),
        ("asked: B", "expected to be asked [B], but found [A]"),
        ("asked: []", "but found [A]"),
        ("legal: {A: [draw]}", "but found [dig, draw]"),
        ("legal: {B: [draw, dig]}", "but found []"),
        ("A: draw, knows: {B: A.hand}", "B does not know `A.hand`"),
        ("A: draw, does_not_know: {A: A.hand}", "A knows `A.hand`"),
        ("does_not_know: {B: A.gold}", "B knows `A.gold`"),
        ("does_not_know: {B: A.hand}", "nothing in `A.hand` to know"),
        ("knows: {A: count(deck)}", "is not a piece, a zone or a variable"),
        ("told: {A: gold}", "A was not told `gold`"),
        ("A: dig, not_told: {B: gold}", "B was told `gold`"),
        ("ending: richest", "but found [none]"),
        (f"{OVER}, ending: none", "but found [richest]"),
        ("winners: A", "the game is not over"),
        ("scores: [0, 0]", "the game is not over"),
        ("metrics: {cards_left: 8}", "the game is not over"),
        (f"{OVER}, winners: []", "expected the winners []"),
        (f"{OVER}, scores: [0, 0]", "expected the scores [0, 0]"),
        (f"{OVER}, metrics: {{cards_left: 8}}", "but found [4]"),
        (f"{OVER}, metrics: {{card_left: 4}}", "did you mean `cards_left`"),
        ("expct: A.gold == 0", "expect"),
        ("expect: []", "checks nothing"),
        ("knows: {A: []}", "checks nothing"),
        ("legal: {}", "checks nothing"),
        ("run: set_up", "A is asked"),
        (f"{OVER}, run: set_up", "the game is over"),
        ("run: trun(A)", "turn"),
        ("A: []", "gives no answer"),
    ],
)
def test_a_failing_line_is_located_and_explained(run, script, words):
    status, _, err = run(one(script))
    assert status == 1
    assert "scenarios/gems.yaml:4:" in err
    assert words in err


@pytest.mark.parametrize(
    ("setting", "words"),
    [
        ("set: {A.hand: rubby}", "did you mean `ruby`"),
        ("set: {A.hand: [ruby, ruby, ruby]}", "only 2 of `ruby`"),
        ("set: {A.glod: 1}", "gold"),
        ("set: {A.gold: ruby}", "number"),
        ("set: {deck: []}", "no shared zone"),
        ("cards: {deck: [rubby]}", "did you mean `ruby`"),
        ("cards: {deck: [[ruby], [ruby]]}", "never had its shuffle number 2"),
        ("cards: {A.gold: ruby}", "is not a zone"),
        ("start: trun(A)", "turn"),
    ],
)
def test_a_faulty_position_is_located_and_explained(run, setting, words):
    status, _, err = run(one("asked: A", setting))
    assert status == 1
    assert "scenarios/gems.yaml:3:" in err
    assert words in err


@pytest.mark.parametrize(
    ("setting", "script", "words"),
    [
        ("dice: [1, 2]", "A: dig", "`dice` lists 2, but the script rolled 1"),
        ("dice: 7", "A: dig", "chance cannot give `7`"),
        ("cards: {deck: [ruby, ruby, ruby]}", OVER, "chance cannot give `ruby`"),
        ("before: turn(A)", "asked: A", "`before` must not ask"),
        ("players: 3", "asked: A", "3"),
        ("options: {turns_each: 9}", "asked: A", "turns_each"),
    ],
)
def test_a_scenario_that_cannot_be_played_fails(run, setting, script, words):
    status, _, err = run(one(script, setting))
    assert status == 1
    assert re.search(rf"scenarios/gems.yaml:\d+:\d+: error: .*{re.escape(words)}", err)


def test_a_failing_rule_is_shown_in_both_files(run):
    status, _, err = run(one("A: dig"), game=GAME.replace("roll(6)", "roll(p.gold)"))
    assert status == 1
    assert re.search(r"scenarios/gems.yaml:4:.*\bgems.yaml:\d+:", err, re.DOTALL)


def test_cards_that_were_meant_for_set_are_pointed_out_beside_a_failure(run):
    _, _, err = run(one("expect: A.hand", "cards: {A.hand: [ruby]}"))
    assert "expected `A.hand`" in err
    assert "use `set`" in err


def test_each_shuffle_has_its_own_cards(run):
    scenarios = """
        scenarios:
          Twice:
            cards: {deck: [[ruby, quartz], [ruby]]}
            start: [set_up, turn(A), set_up, turn(B)]
            script: [A: draw, B: draw, expect: [A.hand.top == ruby, B.hand.top == ruby]]
    """
    assert run(textwrap.dedent(scenarios))[0] == 0


def test_json_gives_each_result_and_a_failure_stops_no_other(run):
    status, out, _ = run(FAILING + "  Fine:\n    script: [asked: A]\n", "--json")
    results = json.loads(out)["games"][0]["scenarios"]
    assert status == 1
    assert [(r["name"], r["ok"]) for r in results] == [
        ("Digging pays double", False),
        ("Fine", True),
    ]


def test_the_command_line_sets_only_what_a_scenario_leaves_open(run):
    assert run(one("expect: turns_each == 3"), "--set", "turns_each=3")[0] == 0
    own = one("expect: turns_each == 1", "options: {turns_each: 1}")
    assert run(own, "--set", "turns_each=3")[0] == 0


@pytest.mark.parametrize("top", ["", "game: ../gems.yaml\n"])
def test_a_scenario_file_finds_its_game(run, top):
    assert run(top + one("asked: A"), target="scenarios/gems.yaml")[0] == 0


def test_a_game_without_scenarios_fails_and_says_where_they_go(run):
    status, _, err = run(None)
    assert status == 1
    assert "scenarios/gems.yaml" in err
