"""`test --mutate` and `test --coverage`."""

import itertools
import re
from pathlib import Path

import pytest
from cli_support import run, write_game
from helpers import document

from ruleengine.definition import plain, read_game
from ruleengine.verify.mutation import runner as runner
from ruleengine.verify.mutation.mutants import mutants

PAGE = (Path(__file__).parents[2] / "docs" / "coverage.md").read_text(encoding="utf-8")
TOLL, POOR = re.findall(r"```yaml\n(.*?)```", PAGE, re.DOTALL)


@pytest.fixture
def cli(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("scenarios").mkdir()

    def cli(*flags, game=TOLL, scenarios=POOR):
        write_game(Path("toll.yaml"), game)
        Path("scenarios/toll.yaml").write_text(scenarios, encoding="utf-8")
        return run("test", "toll.yaml", *flags)

    return cli


@pytest.mark.parametrize("shown", re.findall(r"```text\n\$ (.*?)```", PAGE, re.DOTALL))
def test_the_page_shows_what_is_printed(cli, shown):
    command, _, printed = shown.partition("\n")
    result = cli(command.split()[-1])
    assert result.status == 0
    assert re.fullmatch(".*".join(map(re.escape, printed.split("...\n"))), result.out, re.DOTALL)


def changed(text, section):
    game = document(text)
    return [plain(mutant.applied(game).root)[section] for mutant in mutants(game)]


@pytest.mark.parametrize(
    ("step", "variants"),
    [
        ("a = b>=c", ["nothing", "a = b>c"]),
        ("a += -b", ["nothing", "a -= -b", "a += b"]),
        ("let a = (b) + 0", ["let a = (b) - 0", "let a = (b) + 1", "let a = (b) + -1"]),
        ("let a = not b or c", ["let a =  b or c", "let a = not b and c"]),
        ("let a = b not  in c", ["let a = b in c"]),
        ("a; b", ["nothing; b", "a; nothing"]),
        ("say('{1 + 1}') if a > 1", []),
        ("{if: a > 1, then: [say: '{1 + 1}']}", []),
        ("{ask: p, prompt: '{1 + 1}?', choose: {c: c in deck}}", ["nothing"]),
    ],
)
def test_the_changes_to_a_step(step, variants):
    assert changed(f"play:\n  - {step}", "play") == [[variant] for variant in variants]


def test_each_arm_of_a_choice_changes():
    arms = "[{if: a > b, then: c}, {elif: a < b, then: d}, {else: e}]"
    assert [str(mutant.change) for mutant in mutants(document(f"play: {arms}"))] == [
        "`>` became `>=`",
        "`c` was dropped",
        "`<` became `<=`",
        "`d` was dropped",
        "`e` was dropped",
    ]
    assert changed(f"play: {arms}", "play")[3][1] == {"elif": "a < b", "then": "nothing"}


def test_a_step_is_dropped_wherever_it_is_aliased():
    text = "phases: {a: [&same {ask: p}], b: [*same]}\nplay: nothing"
    assert changed(text, "phases") == [{"a": ["nothing"], "b": ["nothing"]}]


def test_constants_change():
    text = "constants: {goal: 5, double: goal + goal}\nplay: nothing"
    assert [tuple(each.values()) for each in changed(text, "constants")] == [
        (6, "goal + goal"),
        (4, "goal + goal"),
        (5, "goal - goal"),
    ]


def test_options_change_their_defaults_and_claims_never_change():
    text = """
        options: {a: {default: 2, min: 1}, b: {default: y, values: [x, y]}}
        invariants: {it holds: a > 1}
        possible: {it happens: a > 1}
        play: nothing
    """
    defaults = [(o["a"]["default"], o["b"]["default"]) for o in changed(text, "options")]
    assert defaults == [(3, "y"), (1, "y"), (2, "x")]


def test_an_alias_changes_with_its_anchor():
    text = "phases: {a: &same let n = true, b: *same}\nplay: nothing"
    assert changed(text, "phases") == [{"a": "let n = false", "b": "let n = false"}]


def test_cells_and_triggers_of_a_card_list_change(tmp_path):
    rows = "id,name,cost,triggers\naxe,Axe 2,3,after go in deck when n > m do n = m\n"
    (tmp_path / "cards.csv").write_text(rows, encoding="utf-8")
    game = read_game(write_game(tmp_path / "g.yaml", "pieces: {card: {from: cards.csv}}\nplay: []"))
    assert [(m.place.line, m.place.column, str(m.change)) for m in mutants(game)] == [
        (2, 3, "`3` became `4`"),
        (2, 3, "`3` became `2`"),
        (2, 4, "`>` became `>=`"),
        (2, 4, "`n = m` was dropped"),
    ]


def survivors(result):
    found = result.json["games"][0]["mutation"]["survivors"]
    return [(each["line"], each["change"], each["verdict"]) for each in found]


def test_scenarios_at_the_boundary_leave_only_what_they_cannot_see(cli):
    more = "  Three: {dice: 3, script: [scores: [3]]}\n  Six: {dice: 6, script: [scores: [4]]}\n"
    more += "  Four: {dice: 4, script: [scores: [2]]}\n"
    result = cli("--mutate", "--json", "--at-least", "75", scenarios=POOR + more)
    changes = [change for _, change, _ in survivors(result)]
    assert changes == ["`0` became `1`", "`0` became `-1`", "`6` became `7`"]
    assert result.status == 0
    result = cli("--mutate", "--at-least", "75.1", scenarios=POOR + more)
    assert (result.status, result.err) == (1, "toll: 75% is less than 75.1%\n")


UNREACHED = """
    options: {size: {default: 1, min: 1, max: 1}}
    state: {n: size}
    phases: {work: n += size, wait: {while: n > size + size, do: nothing}}
    play: [work, wait]
"""
IDLE = "scenarios: {Idle: {start: nothing, script: [expect: n == 1]}}"


def test_a_loop_counts_in_a_scenario_but_not_in_a_random_game(cli):
    loop = (3, "`>` became `>=`", "crashes")
    assert loop in survivors(cli("--mutate", "--json", game=UNREACHED, scenarios=IDLE))
    whole = "scenarios: {Whole: {script: [ending: draw]}}"
    left = survivors(cli("--mutate", "--json", game=UNREACHED, scenarios=whole))
    assert [change for _, change, _ in left if change == loop[1]] == []


def test_an_invariant_notices_and_what_does_not_load_is_left_out(cli):
    game = UNREACHED + "    invariants: {it doubles: {after: work, holds: n == 2}}"
    found = cli("--mutate", "--json", game=game, scenarios=IDLE).json["games"][0]["mutation"]
    # `n += size` is dropped or subtracts, and `size` leaves its range both ways.
    assert (found["verdicts"]["invariant"], found["verdicts"]["does_not_load"]) == (2, 2)
    assert (found["noticed"], found["total"]) == (2, 6)


def test_processes_change_nothing(cli):
    assert cli("--mutate", "--json", "--jobs", "2").json == cli("--mutate", "--json").json


def test_untried_changes_count_against_the_share(cli, monkeypatch):
    monkeypatch.setattr(runner, "monotonic", itertools.count().__next__)
    found = cli("--mutate", "--json", "--seconds", "3").json["games"][0]["mutation"]
    assert (found["verdicts"]["untried"], found["noticed"], found["total"]) == (9, 1, 12)


def test_a_game_that_already_fails_is_not_changed(cli):
    result = cli("--mutate", scenarios=POOR.replace("scores: [2]", "scores: [1]"))
    assert (result.status, "noticed" in result.out) == (1, False)
    assert "must pass first" in result.err
    result = cli("--mutate", game=UNREACHED + "    invariants: {same: n == 1}", scenarios=IDLE)
    assert (result.status, "noticed" in result.out) == (1, False)
    assert "the invariant `same` is false" in result.err


@pytest.mark.parametrize("flags", ["--at-least 0", "--jobs 2", "--mutate --at-least nan"])
def test_a_wrong_call(cli, flags):
    assert cli(*flags.split()).status == 2


@pytest.mark.parametrize("name", ["kungfu_hedgehog", "kungfu_king"])
def test_the_kung_fu_scenarios_reach_every_rule(name):
    coverage = run("test", name, "--coverage", "--json").json["games"][0]["coverage"]
    assert coverage["missed"] == []
    assert coverage["reached"] == coverage["total"] > 100
