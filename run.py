"""Runs ruleengine from this folder, after installing it into `.venv` if need be.

python run.py play kungfu_hedgehog    any ruleengine command
python run.py pytest                  the tests; also ruff, mypy and lint-imports
"""

import hashlib
import os
import signal
import subprocess
import sys
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parent
ENVIRONMENT = ROOT / ".venv"
SCRIPTS = ENVIRONMENT / ("Scripts" if os.name == "nt" else "bin")
TOOLS = ("pytest", "ruff", "mypy", "lint-imports")


def install(with_tools: bool) -> None:
    wanted = hashlib.sha256((ROOT / "pyproject.toml").read_bytes() + bytes(ROOT)).hexdigest()
    stamps = [ENVIRONMENT / name for name in ("installed-dev", "installed")]
    enough = stamps[:1] if with_tools else stamps
    if any(stamp.is_file() and stamp.read_text() == wanted for stamp in enough):
        return
    print("Installing into .venv, once...", file=sys.stderr)
    if not (ENVIRONMENT / "pyvenv.cfg").is_file():
        venv.create(ENVIRONMENT, with_pip=True)
    pip = [str(SCRIPTS / "python"), "-m", "pip", "--quiet", "--disable-pip-version-check"]
    target = ".[dev]" if with_tools else "."
    if subprocess.call([*pip, "install", "--editable", target], cwd=ROOT, stdout=sys.stderr):
        sys.exit("The installation failed.")
    enough[-1].write_text(wanted)


def main(arguments: list[str]) -> int:
    if sys.version_info < (3, 11):  # noqa: UP036
        sys.exit("ruleengine needs Python 3.11 or later.")
    is_tool = bool(arguments) and arguments[0] in TOOLS
    install(is_tool)
    program, *rest = arguments if is_tool else ["ruleengine", *arguments]
    if arguments == ["pytest"]:
        rest = ["--numprocesses=auto", "--maxprocesses=4", "--dist=worksteal"]
    child = subprocess.Popen([str(SCRIPTS / program), *rest], cwd=ROOT if is_tool else None)
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is the child's to handle.
    return child.wait()


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
