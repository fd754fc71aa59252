"""Which compiler is run, with which flags, and how often one that fails is tried."""

import os
import subprocess
import sys

import pytest
from cli_support import run

import ruleengine
from ruleengine import programs
from ruleengine.native import cache, compilers, failures

pytestmark = pytest.mark.skipif(os.name == "nt", reason="these compilers are shell scripts")
SOURCE = "int other(void) { return 1; }"


def script(path, body=""):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(f"#!/bin/sh\n{body}\n")
    path.chmod(0o755)
    return str(path)


@pytest.fixture
def fake(tmp_path, monkeypatch):
    """Makes a script the only compiler, and gives a function that lists its compiles."""
    log = tmp_path / "log"
    monkeypatch.setenv("RULEENGINE_CACHE", str(tmp_path / "cache"))

    def install(body):
        start = f'[ "$1" = --version ] && exit 0; echo "$PWD $*" >> "{log}"'
        monkeypatch.setenv("RULEENGINE_CC", script(tmp_path / "fake-cc", f"{start}\n{body}"))
        return lambda: log.read_text().splitlines()

    return install


def refusal(source=SOURCE):
    with pytest.raises(compilers.Unavailable) as raised:
        cache.load(source)
    return str(raised.value.reason)


@pytest.mark.parametrize(("system", "name"), [("linux", "cc"), ("win32", "cc.exe")])
def test_no_program_is_found_through_the_current_folder(tmp_path, monkeypatch, system, name):
    monkeypatch.chdir(tmp_path)
    _, _, installed = (script(tmp_path / folder / name) for folder in (".", "tools", "installed"))
    monkeypatch.setattr(sys, "platform", system)
    monkeypatch.setenv("PATH", os.pathsep.join(["", ".", "tools"]))
    assert programs.find_program("cc") is None
    assert programs.find_program("tools/cc") == str(tmp_path / "tools" / name)
    monkeypatch.setenv("PATH", os.pathsep.join([".", str(tmp_path / "installed")]))
    assert programs.find_program("cc") == installed


def test_a_command_keeps_libraries_from_relative_path_entries(monkeypatch):
    monkeypatch.setenv("PATH", os.pathsep.join(["", ".", "/usr/bin", "tools"]))
    run("--version")
    assert os.environ["PATH"] == "/usr/bin"


def test_python_m_imports_from_the_current_folder_only_the_bot_that_is_named(tmp_path):
    (tmp_path / "yaml.py").write_text("raise SystemExit('it ran')")
    (tmp_path / "mine.py").write_text(
        "class Bot:\n  def choose(self, seat): return seat.actions[0]"
    )
    call = "-m ruleengine simulate kuhn_poker --games 1 --jobs 1 --bots mine:Bot"
    environment = os.environ | {"PYTHONPATH": os.path.dirname(ruleengine.__path__[0])}
    done = subprocess.run(
        [sys.executable, *call.split()], cwd=tmp_path, env=environment, capture_output=True
    )
    assert done.returncode == 0 and b"mine:Bot" in done.stdout, done.stderr


@pytest.mark.parametrize(
    ("answer", "is_used"), [("exit 2", False), ("echo /deleted", False), ("echo TOOLS", True)]
)
def test_apples_stub_is_used_only_with_the_developer_tools(tmp_path, monkeypatch, answer, is_used):
    stub, other = script(tmp_path / "stubs/cc"), script(tmp_path / "other/cc")
    (tmp_path / "tools/usr/bin").mkdir(parents=True)
    asked = script(tmp_path / "xcode-select", answer.replace("TOOLS", str(tmp_path / "tools")))
    monkeypatch.setattr(programs, "_APPLE_STUBS", [os.path.realpath(stub)])
    monkeypatch.setattr(programs, "_XCODE_SELECT", asked)
    monkeypatch.setattr(programs, "_has_developer_tools", programs._has_developer_tools.__wrapped__)
    monkeypatch.setenv("PATH", os.pathsep.join(map(os.path.dirname, (stub, other))))
    monkeypatch.setattr(sys, "platform", "darwin")
    assert programs.find_program("cc") == (stub if is_used else other)


@pytest.mark.parametrize(("system", "wanted"), [("linux", {"-fPIC", "-lm"}), ("win32", set())])
def test_windows_gets_no_flag_that_clang_for_msvc_refuses(fake, monkeypatch, system, wanted):
    compiles = fake("exit 1")
    monkeypatch.setattr(compilers, "find_program", lambda name: name)
    monkeypatch.setattr(sys, "platform", system)
    refusal()
    folder, *flags = compiles()[0].split()
    assert {"-fPIC", "-lm"} & set(flags) == wanted
    assert os.path.samefile(os.path.dirname(folder), os.environ["RULEENGINE_CACHE"])


def test_a_broken_compiler_is_left_alone_for_an_hour(fake, tmp_path):
    compiles = fake("echo error: no headers; exit 1")
    assert "no headers" in refusal()
    tried = len(compiles())
    assert "no headers" in refusal(SOURCE + " ") and len(compiles()) == tried
    for note in (tmp_path / "cache").iterdir():
        os.utime(note, (0, 0))
    refusal()
    assert len(compiles()) == 2 * tried
    assert run("simulate", "pig", "--engine", "native").status == 2
    assert len(compiles()) == 3 * tried


def test_one_source_that_fails_does_not_stop_another(fake):
    compiles = fake('case "$*" in *game.c*) exit 1;; esac; touch smallest.so')
    refusal()
    tried = len(compiles())
    refusal()
    assert len(compiles()) == tried
    refusal(SOURCE + " ")
    assert len(compiles()) == 2 * tried


def test_a_compiler_that_was_killed_is_not_blamed(fake):
    compiles = fake("kill -9 $$")
    assert "last hour" not in refusal() + refusal() and len(compiles()) == 2


def test_libraries_that_will_not_load_are_not_compiled_again(fake):
    compiles = fake("echo not a library > game.so")
    assert "cannot be used" in refusal()
    tried = len(compiles())
    assert "cannot be used" in refusal(SOURCE + " ") and len(compiles()) == tried
    failures.forget()
    refusal()
    assert len(compiles()) == 2 * tried
