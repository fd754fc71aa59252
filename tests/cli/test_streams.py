"""What commands print: to a closed pipe or a full disk, how much, and which characters."""

import errno
import io
import sys
from contextlib import redirect_stderr, redirect_stdout
from pathlib import Path

import pytest
from cli_support import run, write_game
from rich.text import Text

from ruleengine.cli import main, streams
from ruleengine.cli.console import SafeConsole

GOOD = "play: [{ask: players.first, choose: {n: 1..2}}, win(players.first)]"
FAMILY = "👩\u200d👧 می\u200cشود 中文"
HARMFUL = "\x1b\x07\x9b\u202e\u2067\u200f"


@pytest.fixture(autouse=True)
def games(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write_game(Path("good.yaml"), GOOD)
    write_game(Path("bad.yaml"), "play: gold += 1")


class Failing(io.StringIO):
    def __init__(self, code):
        super().__init__()
        self.code = code

    def write(self, text):
        raise OSError(self.code, "")


def status_of(call, out, err):
    with redirect_stdout(out), redirect_stderr(err):
        try:
            return main(call.split())
        except SystemExit as stop:
            return stop.code


@pytest.mark.parametrize("code", [errno.EPIPE, errno.EINVAL])
@pytest.mark.parametrize(
    ("call", "status"),
    [
        ("check good.yaml", 0),
        ("check good.yaml bad.yaml", 1),
        ("check bad.yaml --watch", 1),
        ("test bad.yaml --json", 1),
        ("verify bad.yaml", 1),
        ("play good.yaml --bots random", 0),
        ("rules nothing", 2),
    ],
)
def test_a_closed_pipe_does_not_change_the_status(code, call, status):
    assert status_of(call, Failing(code), Failing(code)) == status


@pytest.mark.parametrize(
    "call",
    ["--help", "rules good.yaml", "simulate good.yaml --games 1", "play good.yaml --bots human"],
)
def test_a_full_disk_under_the_output_is_one_line(call):
    assert status_of(call, Failing(errno.ENOSPC), err := io.StringIO()) == 2
    assert err.getvalue() == "ruleengine: cannot write the output: No space left on device\n"


@pytest.mark.parametrize("call", ["check --json", "test --json", "verify --json", "rules"])
def test_no_report_has_more_than_200_messages(call):
    write_game(Path("many.yaml"), "play:\n" + "".join(f"  - x{n} += 1\n" for n in range(230)))
    result = run(*call.split(), "many.yaml")
    assert (result.status, result.err.count("error: unknown name")) == (1, 200)
    assert result.err.count("only the first 200") == 1
    assert result.out.count('"code"') == (201 if "--json" in call else 0)


def test_failing_scenarios_share_the_limit():
    write_game(Path("g.yaml"), "play: win(players.first)")
    scenarios = "".join(f"  s{n}: {{script: [scores: [9, 9]]}}\n" for n in range(205))
    Path("scenarios").mkdir()
    Path("scenarios/g.yaml").write_text(f"scenarios:\n{scenarios}")
    result = run("test", "g.yaml", "--json")
    assert result.err.count("error:") == 201
    assert [each["ok"] for each in result.json["games"][0]["scenarios"]] == [False] * 205


@pytest.mark.parametrize(
    "call",
    ["rules", "rules --json", "play --bots random", "simulate --games 1", "check --players 9"],
)
def test_a_games_text_cannot_drive_the_terminal(call):
    name = (HARMFUL + FAMILY).encode("unicode_escape").decode()
    write_game(file := Path("x\u202ey.yaml"), f'name: "{name}"\n{GOOD}')
    result = run(*call.split(), file)
    assert not set(HARMFUL) & set(result.out + result.err)
    assert FAMILY in result.out + result.err or "x\ufffdy" in result.err


def test_json_keeps_the_characters_as_escapes():
    write_game(file := Path("x\u202ey.yaml"), GOOD)
    assert run("check", file, "--json", "--no-play").json["games"][0]["game"] == str(file)


def test_only_the_consoles_own_escape_sequences_pass():
    with redirect_stdout(out := io.StringIO()), streams.guarded():
        console = SafeConsole(sys.stdout, force_terminal=True, color_system="standard")
        console.print(Text("a\x1b[2J", "bold"))
        print("\x1b[2J")
    assert out.getvalue() == "\x1b[1ma\ufffd[2J\x1b[0m\n\ufffd[2J\n"


def test_wildcards_are_expanded_where_the_shell_left_them():
    Path("[old]").mkdir()
    write_game(Path("[old]", "first.yaml"), GOOD)
    checked = run("check", "*.yaml", "[old]/*.yaml", "--json", "--no-play").json["games"]
    assert [Path(each["game"]).stem for each in checked] == ["bad", "good", "first"]
    assert run("rules", "go?d.yaml").status == 0
    several, none = run("rules", "*.yaml"), run("check", "*.yml")
    assert (several.status, none.status) == (2, 2)
    assert "matches several files" in several.err and "*.yml" in none.err
