import os
import subprocess
import sys
from pathlib import Path

import pytest
from cli_support import run, write_game

from ruleengine.cli import COMMANDS

TAKE_A_GAME = ["check", "rules", "simulate", "explore", "test"]


@pytest.mark.parametrize("command", COMMANDS)
def test_every_command_has_help(command):
    result = run(command, "--help")
    assert result.status == 0
    assert result.out.startswith(f"usage: ruleengine {command}")


def test_every_command_is_in_the_manual():
    page = (Path(__file__).parents[2] / "docs" / "commands.md").read_text("utf-8")
    assert [command for command in COMMANDS if f"| `{command}" not in page] == []


@pytest.mark.parametrize("call", [[], ["dance"], ["check"], ["list", "--colour"]])
def test_a_malformed_call_exits_2(call):
    result = run(*call)
    assert (result.status, result.out) == (2, "")
    assert "usage: ruleengine" in result.err


@pytest.mark.parametrize("command", TAKE_A_GAME)
@pytest.mark.parametrize(
    ("call", "message"),
    [
        (["pigg"], "did you mean `pig`?"),
        (["pig", "--players", 3], "for 2 players"),
        (["pig", "--set", "gaol=20"], "did you mean `goal`?"),
        (["pig", "--set", "goal=5"], "from 10"),
        (["pig", "--set", "goal"], "OPTION=VALUE"),
    ],
)
def test_a_wrong_game_or_setting_exits_2(command, call, message):
    result = run(command, *call)
    assert (result.status, result.out) == (2, "")
    assert message in result.err


@pytest.mark.parametrize("command", TAKE_A_GAME)
def test_a_faulty_game_exits_1(command, tmp_path):
    game = write_game(tmp_path / "a.yaml", "play: gold += 1")
    result = run(command, game)
    assert result.status == 1
    assert result.err.startswith(f"{game}:1:7: error: ")


def test_piped_output_is_utf8_whatever_the_locale():
    call = [sys.executable, "-m", "ruleengine", "rules", "kungfu_hedgehog", "--lang", "zh"]
    environment = {**os.environ, "PYTHONIOENCODING": "ascii"}
    done = subprocess.run(call, capture_output=True, env=environment, check=True)
    assert done.stdout.decode("utf-8").startswith("功夫刺蝟")
