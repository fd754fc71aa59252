"""The pytest plugin, as its entry point loads it."""

import pytest

# Pytester forgets the modules that a run imports, so import the engine once, beforehand.
import ruleengine.verify.scenarios.running  # noqa: F401

pytest_plugins = ["pytester"]

GAME = "format: 1\nname: Die\nplayers: 1\nstate: {n: 0}\nplay: n = roll(6)\n"
SCENARIOS = """scenarios:
  Right: {rule: R7, dice: 2, script: [expect: n == 2]}
  Wrong: {dice: 3, script: [expect: n == 2]}
"""


@pytest.fixture
def run(pytester):
    def run(files, *flags, runner=pytester.runpytest_inprocess):
        for name, text in files.items():
            (pytester.path / name).parent.mkdir(exist_ok=True)
            (pytester.path / name).write_text(text, encoding="utf-8")
        return runner("-p", "no:hypothesispytest", *flags)

    return run


def test_each_scenario_is_a_test_and_a_failure_has_its_line(run):
    result = run({"die.yaml": GAME, "scenarios/die.yaml": SCENARIOS})
    result.assert_outcomes(passed=1, failed=1)
    result.stdout.fnmatch_lines(["*die.yaml:3:37: error: expected `n == 2`", "*hint: `n` is 3"])
    result.stdout.no_fnmatch_line("*.py:*")


def test_a_file_may_name_its_game_and_a_rule_picks_scenarios(run):
    files = {"die.yaml": GAME, "checks.yaml": "game: die.yaml\n" + SCENARIOS}
    run(files, "-k", "R7").assert_outcomes(passed=1, deselected=1)


def test_a_faulty_game_is_a_located_collection_error(run):
    result = run(
        {"die.yaml": GAME.replace("n = roll", "m = roll"), "scenarios/die.yaml": SCENARIOS}
    )
    result.assert_outcomes(errors=1)
    result.stdout.fnmatch_lines(["*die.yaml:5:7: error: unknown name `m`"])
    result.stdout.no_fnmatch_line("*.py:*")


def test_another_tools_files_are_left_alone_and_the_engine_is_not_imported(run, pytester):
    files = {
        "scenarios/load.yaml": "scenarios:\n  - flow: [get: /]\n",
        "load.yaml": "target: staging\n",
        "broken.yaml": "[",
        "test_it.py": "import sys\ndef test_it():\n"
        "    assert 'ruleengine.verify.pytest_plugin' in sys.modules\n"
        "    assert 'ruleengine.diagnostics' not in sys.modules\n",
    }
    run(files, runner=pytester.runpytest_subprocess).assert_outcomes(passed=1)
