"""The compiler, the cache, the choice of engine and Ctrl-C."""

import json
import os
import signal
import subprocess
import sys
from ctypes import c_int32, c_int64, c_uint64
from importlib.util import find_spec

import helpers
import pytest
from cli_support import run
from native_support import needs_compiler

import ruleengine
from ruleengine.lab.playing.simulation import Plan, simulate
from ruleengine.native import cache, compilers
from ruleengine.native.codegen import emit
from ruleengine.native.engines import native_game
from ruleengine.native.game import NativeGame, pointer

SOURCE = "int answer(void) { return 42; }"
LOAD = f"from ruleengine.native import cache; print(cache.load({SOURCE!r}).answer())"


@pytest.fixture
def folder(tmp_path, monkeypatch):
    monkeypatch.setenv("RULEENGINE_CACHE", str(tmp_path / "cache"))
    return tmp_path / "cache"


def python(*arguments):
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    return subprocess.Popen([sys.executable, *arguments], text=True, **pipes)


def lose_compiler(monkeypatch):
    monkeypatch.setenv("RULEENGINE_CC", "no-such-compiler")


@needs_compiler
def test_processes_that_race_all_get_the_library(folder):
    noisy = "c = cache.compile_library; cache.compile_library = lambda *a: (print('cc'), c(*a))"
    waiting = f"from ruleengine.native import cache; {noisy}; print(flush=True); input(); {LOAD}"
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    racers = [subprocess.Popen([sys.executable, "-c", waiting], **pipes) for _ in range(4)]
    for racer in racers:
        racer.stdout.readline()
    for racer in racers:
        print(file=racer.stdin, flush=True)
    said = "".join(racer.communicate()[0] for racer in racers)
    assert said.count("42\n") == 4
    assert said.count("cc\n") == 1 or os.name == "nt"
    assert cache.holds(SOURCE) and all(path.is_file() for path in folder.iterdir())


@needs_compiler
def test_an_entry_is_used_again_and_a_damaged_one_is_rebuilt(folder, monkeypatch):
    assert python("-c", LOAD).communicate() == ("42\n", "")
    (entry,) = folder.iterdir()
    entry.write_bytes(entry.read_bytes()[:2000])
    assert cache.load(SOURCE).answer() == 42
    lose_compiler(monkeypatch)
    assert cache.load(SOURCE).answer() == 42
    assert not cache.holds(SOURCE + " ")


@needs_compiler
def test_a_folder_that_cannot_be_written_is_no_obstacle(folder):
    folder.write_text("a file, so not even an administrator can write inside it")
    assert cache.load(SOURCE).answer() == 42


@needs_compiler
def test_only_the_caches_own_oldest_entries_are_dropped(folder, monkeypatch):
    monkeypatch.setattr(cache, "ENTRIES_KEPT", 1)
    assert python("-c", LOAD).communicate() == ("42\n", "")
    (folder / "mine.so").write_text("")
    for path in folder.iterdir():
        os.utime(path, (0, 0))
    cache.load(SOURCE + " ")
    assert (cache.holds(SOURCE), cache.holds(SOURCE + " ")) == (False, True)
    assert (folder / "mine.so").exists()


def test_zig_is_tried_after_the_systems_compilers_except_on_windows(monkeypatch):
    monkeypatch.delenv("RULEENGINE_CC", raising=False)
    monkeypatch.setattr(compilers, "find_spec", lambda name: name == "ziglang")
    monkeypatch.setattr(compilers, "find_program", {"gcc": "/bin/gcc"}.get)
    both = [("/bin/gcc",), (sys.executable, "-P", "-m", "ziglang", "cc")]
    monkeypatch.setattr(sys, "platform", "linux")
    assert list(compilers.compilers()) == both
    monkeypatch.setattr(sys, "platform", "win32")
    assert list(compilers.compilers()) == both[::-1]


@pytest.mark.skipif(not find_spec("ziglang"), reason="the `zig` extra is not installed")
def test_zig_stands_in_for_a_missing_compiler(folder, monkeypatch):
    monkeypatch.delenv("RULEENGINE_CFLAGS")  # Unoptimised, zig first builds its sanitizer.
    monkeypatch.setattr(compilers, "find_program", lambda name: None)
    monkeypatch.delenv("RULEENGINE_CC", raising=False)
    game = ruleengine.load("goofspiel")
    native, interpreted = (
        simulate(game, Plan(50, 1, ("random",) * 2, engine=e)) for e in ("native", "interpreter")
    )
    assert (native["engine"], native["seats"]) == ("native", interpreted["seats"])


def test_with_no_compiler_one_line_says_how_to_get_the_speed(folder, monkeypatch):
    lose_compiler(monkeypatch)
    code = (
        "import sys; from ruleengine.cli import main; from ruleengine.native import engines\n"
        "engines._SECONDS_TO_START_COMPILER = engines._SECONDS_TO_COMPILE_A_STEP = 0\n"
        "sys.exit(main(['simulate', 'pig', '--games', '20', '--jobs', '2', '--json']))"
    )
    process = python("-c", code)
    out, err = process.communicate()
    assert (process.returncode, json.loads(out)["engine"]) == (0, "interpreter")
    assert len(err.splitlines()) == 1 and "pip install ziglang" in err


@pytest.mark.parametrize(
    ("compiler", "reason"), [("no-such-compiler", "no C compiler"), (sys.executable, "failed")]
)
def test_asking_for_native_with_no_working_compiler(folder, monkeypatch, compiler, reason):
    monkeypatch.setenv("RULEENGINE_CC", compiler)
    result = run("simulate", "pig", "--engine", "native")
    assert (result.status, result.out) == (2, "")
    assert reason in result.err and len(result.err.splitlines()) == 1


@needs_compiler
def test_auto_compiles_only_when_the_work_repays_it(folder):
    def uses_c(seconds):
        return native_game(ruleengine.load("pig").program, "auto", seconds) is not None

    assert [uses_c(seconds) for seconds in (0.1, 10, 0.1, 0.0001)] == [False, True, True, False]


def test_a_game_too_large_for_c_is_interpreted(monkeypatch, caplog):
    monkeypatch.setattr(emit, "_LARGEST_STATE_WORDS", 1)
    assert native_game(ruleengine.load("pig").program, "auto") is None
    assert "too large" in caplog.text


@needs_compiler
@pytest.mark.skipif(not hasattr(signal, "setitimer"), reason="there is no timer signal")
def test_ctrl_c_stops_the_c_in_the_middle_of_a_call():
    game = helpers.game("""
        state: {x: 1}
        play:
          repeat: 40000
          do: [{repeat: 9000, do: x = (x * 7 + 1) % 1009}, {ask: players.first, then: nothing}]
        endings: {over: {rank: [most: x]}}
    """)
    native = NativeGame(game.program)
    state, outcome = pointer(bytearray(native.state_size)), (c_int32 * native.outcome_words)()
    previous = signal.signal(signal.SIGVTALRM, signal.default_int_handler)
    try:
        signal.setitimer(signal.ITIMER_VIRTUAL, 0.02)
        with pytest.raises(KeyboardInterrupt):
            native.call("play_out", state, native.options, c_uint64(1), c_int64(0), 1, outcome)
    finally:
        signal.signal(signal.SIGVTALRM, previous)
    assert not any(outcome), "the game was played to its end"
