import os
import subprocess
import sys
from pathlib import Path

import pytest
from cli_support import run, write_game

from ruleengine.cli import COMMANDS
from ruleengine.i18n import catalogue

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


ESPERANTO = {
    "the number of players": "la nombro de ludantoj (100%)",
    "--json is for games between bots: add `--bots random`": "--json estas por robotoj",
    "Seed: {seed}": "Semo: {seed}",
    "Answers in a game": "Respondoj en ludo",
}


@pytest.fixture
def _with_esperanto(tmp_path, monkeypatch):
    entries = (f'msgid "{english}"\nmsgstr "{text}"\n' for english, text in ESPERANTO.items())
    (tmp_path / "eo.po").write_text("\n".join(entries), encoding="utf-8")
    monkeypatch.setattr(catalogue, "LOCALES", tmp_path)
    catalogue.languages.cache_clear()
    yield
    catalogue.languages.cache_clear()


@pytest.mark.usefixtures("_with_esperanto")
def test_one_catalogue_file_translates_help_errors_the_terminal_and_reports(tmp_path):
    rules = """
        name: {en: Count, eo: Kalkulo}
        options: {most: {default: 2, min: 2, max: 3}}
        play: [{ask: players.first, choose: {n: 1..most}}, win(players.first)]
    """
    game, eo = write_game(tmp_path / "a.yaml", rules), ("--lang", "eo")
    assert "la nombro de ludantoj (100%)" in run("play", "--help", *eo).out
    assert "estas por robotoj" in run("play", game, "--json", *eo).err
    assert "Semo: 3" in run("play", game, "--bots", "random", "--seed", 3, *eo).out
    quick = "--games", 2, "--bots", "random", "--jobs", 1, "--engine", "interpreter"
    assert "Respondoj en ludo" in run("sweep", game, "--vary", "most", *quick, *eo).out
    assert "the number of players" in run("play", "--help").out
