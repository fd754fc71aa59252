"""Every command, in both scripts: no English is left, and the scripts are never mixed."""

import html
import io
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from cli_support import run, write_game
from native_support import needs_compiler

from ruleengine.cli import COMMANDS
from ruleengine.definition import bundled_games
from ruleengine.export.parts import PARTS
from ruleengine.program.ir.sizes import CARD_SIZES

SCRIPTS = {"zh-Hans": ("gb2312", "big5"), "zh-Hant": ("big5", "gb2312")}
"""A character belongs to the other script if only the second codec has it."""
TYPED = re.compile(
    r"""
      `[^`]*`
    | ^\ {4}.*\n\ +\^+$                      # A quoted line of a file, and its carets.
    | \bruleengine\b(?:(?!:\ )[\ -~])*       # A command line, but no message after it.
    | (?<![\w-])--?[a-z][a-z-]*              # A flag.
    | [\w./~\\:-]*[\w~][/\\][\w./\\:-]*      # A path or a link.
    | \w*[._]\w[\w.]*                        # A file's name, or an id of several words.
    | \{[^{}\n]*\}                           # A flag's choices, or a gap in a game's text.
    """,
    re.VERBOSE | re.MULTILINE | re.ASCII,
)
NAMES = {"YAML", "JSON", "CSV", "ID", "Ctrl", "Enter", "Dask", "Python", "Excel"}
NAMES |= {"PDF", "PNG", "Tabletop", "Simulator"}
QUICK = "--games 4 --bots random --jobs 1 --engine interpreter --seed 1"


def assert_chinese(shown, script, ids=""):
    own, other = SCRIPTS[script]
    assert re.search("[\u4e00-\u9fff]", shown)
    words = set(re.findall("[A-Za-z]{2,}", TYPED.sub(" ", shown)))
    assert words - NAMES - set(ids.split()) == set(), shown
    unquoted = re.sub(r"`[^`]*`|^ {4}.*\n +\^+$", "", shown, flags=re.MULTILINE)
    foreign = {
        char
        for char in re.findall("[\u4e00-\u9fff]", unquoted)
        if char.encode(other, "ignore") and not char.encode(own, "ignore")
    }
    assert foreign == set(), shown


def prose_of(page):
    """A page's text, without its style sheet and what it marks as something to type."""
    typed = r'<style.*?</style>|<code>.*?</code>|<pre class="command">.*?</pre>'
    return html.unescape(re.sub(f"(?s){typed}|<[^>]*>", "\n", page))


@pytest.mark.parametrize(
    ("shown", "script"),
    [
        ("错误：unknown", "zh-Hans"),
        ("ruleengine list: no 游戏", "zh-Hans"),
        ("错误", "zh-Hant"),
        ("錯誤", "zh-Hans"),
        (prose_of("<code>a</code><p>错误 unknown</p><code>b</code>"), "zh-Hans"),
    ],
)
def test_english_and_the_other_script_are_noticed(shown, script):
    with pytest.raises(AssertionError):
        assert_chinese(shown, script)


@pytest.fixture(params=SCRIPTS)
def script(request):
    return request.param


@pytest.fixture
def speak(script, tmp_path, monkeypatch):
    """Runs a command in an empty folder, and checks all that it prints and any page it writes."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("COLUMNS", "80")

    def call(command, *, status=0, typed=(), ids=""):
        monkeypatch.setattr(sys, "stdin", io.StringIO("".join(f"{line}\n" for line in typed)))
        result = run(*command.split(), "--lang", script)
        assert result.status in (status if isinstance(status, tuple) else [status]), result.err
        assert_chinese(result.out + result.err, script, ids)
        for page in tmp_path.glob("*.html"):
            assert_chinese(prose_of(page.read_text("utf-8")), script, ids)
        return result

    return call


@pytest.mark.parametrize("command", ["", *COMMANDS])
def test_help(speak, command):
    values = "en zh Hans Hant auto native mcts hard players endings seats length"
    if command == "export":
        values += f" {' '.join([*CARD_SIZES, *PARTS])}"
    speak(f"{command} --help", ids=f"{values} {' '.join(COMMANDS)}")


@pytest.mark.parametrize(
    "call",
    [
        "",
        "dance",
        "check",
        "list --colour",
        "list --players",
        "list --json=1",
        "play --se 1",
        "play --seed x",
        "simulate kungfu_king --engine x",
        "verify kungfu_king --seconds 1 --games 1",
        "check kungfu_kong",
        "rules kungfu_king --players 9",
        "simulate kungfu_king --bots x",
        "replay missing.json",
        "play kungfu_king --record missing/game.json",
        "report kungfu_king --out missing/page.html",
    ],
)
def test_a_wrong_call(speak, call):
    speak(call, status=2, ids=f"dance auto interpreter native {' '.join(COMMANDS)}")


def test_list(speak, monkeypatch):
    ours = {name: path for name, path in bundled_games().items() if name.startswith("kungfu")}
    monkeypatch.setattr("ruleengine.definition.bundled_games", lambda: ours)
    speak("list")


@pytest.mark.parametrize("game", ["kungfu_hedgehog", "kungfu_king"])
class TestQuickCommands:
    def test_new(self, speak, game):
        speak(f"new mine --from {game}", ids="mine")

    def test_check(self, speak, game):
        speak(f"check {game} --players 3 --no-play")
        Path("v.yaml").write_text(f"extends: {game}\noptoins: {{}}\n", encoding="utf-8")
        assert speak("check v.yaml", status=1).err.startswith("v.yaml:2:1: ")

    def test_rules(self, speak, game):
        speak(f"rules {game}")

    def test_simulate(self, speak, game):
        speak(f"simulate {game} {QUICK}")


@pytest.mark.parametrize(
    ("game", "script"), [("kungfu_hedgehog", "zh-Hans"), ("kungfu_king", "zh-Hant")]
)
class TestSlowCommands:
    """Each game is in its second script, which is the one that a careless command would miss."""

    def test_play_and_replay(self, speak, game):
        commands = "help why aid rules cards table story more undo note save quit"
        typed = ["help", "rules", "?!", "undo", *"1" * 8, "quit"]
        seats = "--players 3 --bots human,random,random"
        speak(f"play {game} {seats} --seed 1 --record r.json", typed=typed, ids=commands)
        speak("play --resume r.json --bots random")
        speak("replay r.json --seat 0")

    def test_serve(self, game, script, tmp_path):
        flags = "--lang", script, "--port", "0", "--bots", "human", "--tables", "tables"
        with subprocess.Popen(
            [sys.executable, "-m", "ruleengine", "serve", game, *flags],
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            cwd=tmp_path,
            encoding="utf-8",
        ) as server:
            last = server.stderr.readline()
            server.kill()
            links = server.stdout.read()
        assert "http://" in links
        assert_chinese(links + last, script, "tables")

    def test_explore(self, speak, game):
        speak(f"explore {game} --depth 1", status=(0, 1))

    def test_test(self, speak, game):
        speak(f"test {game} --coverage")

    def test_verify(self, speak, game):
        speak(f"verify {game} --games 1 --players 3 --seed 1")

    def test_report(self, speak, game):
        flags = "--seconds 1 --bots random --jobs 1 --engine interpreter --seed 1"
        seats = "--players 2 --bots human,random"
        typed = ["note 1", *"1" * 500]
        played = f"play {game} {seats} --seed 1 --record r.json"
        speak(played, typed=typed, ids="note")
        speak(f"report {game} --players 2 {flags} --records r.json --out page.html")

    def test_compare(self, speak, game):
        speak(f"compare {game} --unmatched {QUICK} --out page.html")

    def test_sweep(self, speak, game):
        speak(f"sweep {game} --vary players=2,3 {QUICK} --out page.html")

    def test_tune(self, speak, game):
        speak(f"tune {game} --target length<=999 --trials 2 {QUICK} --page page.html")


PICKS = """
    name: 分金
    language: zh-Hans
    translations: {zh-Hant: {金: 金}}
    players: 2
    pieces:
      牌:
        fields: {力: 0, effect(p): p.金 += this.力}
        rows: [{id: 山, 力: 9}, {id: 水, 力: 1}, {id: 木, 力: 0}]
    zones: {市: 牌}
    state: {player.金: 0}
    play:
      - for: p in players
        do:
          - {ask: p, choose: {c: 市}, prompt: "?", then: c.effect(p)}
          - p.金 += roll(6)
    score: p.金
"""


@needs_compiler
class TestTrainedBots:
    @pytest.fixture(autouse=True)
    def _game(self, speak):
        write_game(Path("g.yaml"), PICKS)

    def test_train(self, speak, script):
        """Each script has its own seed, since a training that is ready says less."""
        call = f"train g.yaml --seconds 0.1 --seed {list(SCRIPTS).index(script)}"
        assert "95%" in speak(call).out
        assert "--seconds" in speak(call).out

    def test_the_strength_table(self, speak, script):
        flags = "--bots trained@0.1s.9 --games 200 --jobs 1 --seed 1"
        shown = speak(f"report g.yaml {flags} --out page.html").out
        assert "1. 山" in shown
        assert {"zh-Hans": "太强", "zh-Hant": "太強"}[script] in Path("page.html").read_text(
            "utf-8"
        )


def test_wreckers_cove(speak):
    speak("rules wreckers_cove")
    speak("play wreckers_cove --set tides=3 --bots random --seed 1")


def test_values_of_a_cell(speak):
    write_game(Path("g.yaml"), PICKS)
    speak(f"compare g.yaml --vary 山.力=1,2 {QUICK} --out page.html")
    speak(f"compare g.yaml --change 火.力=1 {QUICK}", status=2)


def test_the_diagnosis_and_story_of_a_broken_invariant(speak):
    faulty = Path(__file__).parents[1] / "verify" / "faulty" / "hedgehog_mints_tokens.yaml"
    shutil.copy(faulty, "g.yaml")
    speak("verify g.yaml --players 2 --games 20 --seed 1", status=1, ids="turn supply")


BREAKS = """
    name: 分金
    language: zh-Hans
    translations: {zh-Hant: {金: 金}}
    state: {金: 0}
    play:
      - {ask: players.first, choose: {n: 0..2}, prompt: "?"}
      - 金 = 6 // n
      - win(players.first)
"""


def test_a_rule_that_fails_in_play(speak):
    write_game(Path("g.yaml"), BREAKS)
    for command in ("check", "verify --games 20 --seed 1", f"simulate {QUICK} --games 20 --jobs 2"):
        assert "divides by zero" in run(*command.split(), "g.yaml", "--lang", "en").err
        assert "g.yaml:7:" in speak(f"{command} g.yaml", status=1, ids="play").err


def test_a_fault_from_a_run_that_was_stored_in_english(speak):
    write_game(Path("g.yaml"), BREAKS)
    call = f"report g.yaml {QUICK} --games 12 --keep kept.run"
    assert "divides by zero" in run(*call.split(), "--lang", "en").out
    assert "g.yaml:7:" in speak(f"{call} --out page.html", status=1, ids="play").out
