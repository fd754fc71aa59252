"""Where a C compiler is installed, by pip and by `run.py`."""

import importlib.util
import sys
from pathlib import Path

import pytest
from packaging.requirements import Requirement


@pytest.fixture
def script(tmp_path, monkeypatch):
    """`run.py`, which only lists its commands. Those with a word of `failing` in them fail."""
    spec = importlib.util.spec_from_file_location("run", Path(__file__).parents[1] / "run.py")
    script = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(script)
    script.ENVIRONMENT, script.calls, script.failing = tmp_path, [], []
    for mark in ("INSTALLED", "UNFINISHED", "COMPILER_SOUGHT"):
        setattr(script, mark, tmp_path / mark)

    def succeeds(*command, quietly=False):
        script.calls.append(" ".join(command))
        return not any(word in script.calls[-1] for word in script.failing)

    script.succeeds = succeeds
    monkeypatch.delenv("RULEENGINE_CC", raising=False)
    return script


def test_a_plain_install_brings_zig_on_windows_where_it_has_a_wheel(script):
    (zig,) = (Requirement(each) for each in script.requirements() if "ziglang" in each)
    systems = [("win32", "AMD64"), ("win32", "ARM64"), ("win32", "IA64"), ("linux", "x86_64")]
    found = [zig.marker.evaluate({"sys_platform": s, "platform_machine": m}) for s, m in systems]
    assert found == [True, True, False, False]


@pytest.mark.parametrize(
    ("system", "failing", "tries"),
    [("linux", [], 0), ("darwin", ["compilers()"], 1), ("win32", [], 1)],
)
def test_zig_is_installed_once_where_it_is_needed(script, monkeypatch, system, failing, tries):
    script.failing = failing
    monkeypatch.setattr(sys, "platform", system)
    script.install_compiler()
    script.install_compiler()
    assert sum("ziglang" in call for call in script.calls) == tries


def test_the_rest_is_installed_if_zig_cannot_be(script, capsys):
    script.failing = ["ziglang", "compilers()"]
    script.install(with_tools=False)
    script.install_compiler()
    assert script.INSTALLED.exists() and any("numpy" in call for call in script.calls)
    assert capsys.readouterr().err.count("Zig could not be installed") == 1
    script.install_compiler()
    assert not capsys.readouterr().err
