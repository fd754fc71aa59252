"""What a plain install needs, and what starting it costs. `.ci/check_wheel.py` builds the wheel."""

import re
import subprocess
import sys
import tomllib
from pathlib import Path

from cli_support import run

import ruleengine

ROOT = Path(__file__).parents[2]
ALL_HELP = """
import contextlib, io, sys
before = set(sys.modules)
from ruleengine.cli import COMMANDS, main
for call in [[], *([command] for command in COMMANDS)]:
    with contextlib.suppress(SystemExit), contextlib.redirect_stdout(io.StringIO()):
        main([*call, "--help"])
print(*set(sys.modules) - before)
"""


def test_help_imports_no_library_and_none_of_the_engine():
    loaded = subprocess.check_output([sys.executable, "-c", ALL_HELP], encoding="ascii").split()
    assert "ruleengine.cli.commands.tune" in loaded
    assert {name.split(".")[0] for name in loaded} - sys.stdlib_module_names == {"ruleengine"}
    parts = {name.split(".")[1] for name in loaded if name.startswith("ruleengine.")}
    plumbing = {"control_characters", "destinations", "files", "file_watcher", "programs", "shell"}
    assert parts <= {"cli", "diagnostics", "i18n", *plumbing}


def test_version():
    result = run("--version")
    assert (result.status, result.out) == (0, f"ruleengine {ruleengine.__version__}\n")


def test_a_plain_install_has_all_that_is_imported_apart_from_the_extras():
    project = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]
    declared = {re.match(r"[\w-]+", line)[0] for line in project["dependencies"]}
    modules = {"pyyaml": "yaml", "markdown-it-py": "markdown_it", "pillow": "PIL"}
    provided = {modules.get(name, name) for name in declared}
    needing_more = {
        path.relative_to(ROOT / "ruleengine").as_posix()
        for path in (ROOT / "ruleengine").rglob("*.py")
        if imports(path) - provided - sys.stdlib_module_names - {"ruleengine"}
    }
    assert needing_more == {
        "adapters/openspiel.py",
        "adapters/pettingzoo.py",
        "lab/playing/cluster.py",
        "verify/pytest_plugin.py",
    }


def imports(path):
    return set(
        re.findall(r"^ *(?:import|from(?= \S+ import)) (\w+)", path.read_text("utf-8"), re.M)
    )
