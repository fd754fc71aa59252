"""Runs ruleengine from this folder, after installing it into `.venv` if need be.

python run.py play kungfu_hedgehog    any ruleengine command
python run.py pytest                  the tests; also ruff, mypy, lint-imports and check-wheel
"""

from __future__ import annotations

import hashlib
import os
import shutil
import signal
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parent
ENVIRONMENT = ROOT / ".venv"
PYTHON = str(ENVIRONMENT / ("Scripts/python.exe" if os.name == "nt" else "bin/python"))
INSTALLED = ENVIRONMENT / "installed"
UNFINISHED = ENVIRONMENT / "unfinished"
"""Marks an environment that this script began, and so may throw away."""
# Not their own scripts, which stop working when the folder is moved.
TOOLS = {
    "pytest": ["-m", "pytest"],
    "ruff": ["-m", "ruff"],
    "mypy": ["-m", "mypy"],
    "lint-imports": ["-c", "from importlinter.cli import lint_imports_command as run; run()"],
    "check-wheel": [".ci/check_wheel.py"],
}


def succeeds(*command: str) -> bool:
    try:
        return subprocess.call(command, cwd=ROOT, stdin=subprocess.DEVNULL, stdout=sys.stderr) == 0
    except OSError:
        return False


def point_here_in_ascii() -> None:
    """Python 3.11 reads this file in the locale's encoding, which garbles a Chinese folder name."""
    for site in ("Lib/site-packages", "lib/python*/site-packages"):
        for pointer in ENVIRONMENT.glob(f"{site}/*ruleengine.pth"):
            pointer.write_text(os.path.relpath(ROOT, pointer.parent), "ascii")


def install(with_tools: bool) -> None:
    source = hashlib.sha256((ROOT / "pyproject.toml").read_bytes() + bytes(ROOT)).hexdigest()
    target = ".[dev]" if with_tools else "."
    stamp = INSTALLED.read_text("ascii") if INSTALLED.is_file() else ""
    if stamp in (f"{source} {target}", f"{source} .[dev]") and os.path.exists(PYTHON):
        return
    print("Installing into .venv, once...", file=sys.stderr)
    INSTALLED.unlink(missing_ok=True)
    if UNFINISHED.exists():
        for entry in ENVIRONMENT.iterdir():  # The mark stays, in case this is interrupted too.
            if entry.is_dir() and not entry.is_symlink():
                shutil.rmtree(entry)
    if not ENVIRONMENT.exists():
        ENVIRONMENT.mkdir()
        UNFINISHED.touch()
    point_here_in_ascii()  # An interrupted run may not have got as far as the call below.
    finding_pip = "import importlib.util, sys; sys.exit(not importlib.util.find_spec('pip'))"
    has_pip = succeeds(PYTHON, "-c", finding_pip)
    if not has_pip and not succeeds(sys.executable, "-m", "venv", str(ENVIRONMENT)):
        sys.exit("Could not make .venv. Mend what is said above, delete .venv and try again.")
    pip = [PYTHON, "-m", "pip", "--quiet", "--disable-pip-version-check"]
    if not succeeds(*pip, "install", "--editable", target):
        sys.exit("The installation failed. Check the network, or delete .venv, and try again.")
    point_here_in_ascii()
    UNFINISHED.unlink(missing_ok=True)
    INSTALLED.write_text(f"{source} {target}", "ascii")


def main(arguments: list[str]) -> int:
    if sys.version_info < (3, 11):  # noqa: UP036
        sys.exit("ruleengine needs Python 3.11 or later.")
    is_tool = bool(arguments) and arguments[0] in TOOLS
    try:
        install(is_tool)
    except KeyboardInterrupt:
        print("\nStopped. The next run starts the installation again.", file=sys.stderr)
        return 130
    except OSError as fault:
        sys.exit(f"Cannot install into .venv: {fault}")
    if arguments == ["pytest"]:
        arguments = ["pytest", "--numprocesses=auto", "--maxprocesses=4", "--dist=worksteal"]
    call = [*TOOLS[arguments[0]], *arguments[1:]] if is_tool else ["-m", "ruleengine", *arguments]
    child = subprocess.Popen([PYTHON, "-P", *call], cwd=ROOT if is_tool else None)
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is the child's to handle.
    return child.wait()


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
