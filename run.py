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
COMPILER_SOUGHT = ENVIRONMENT / "compiler_sought"
PIP = [PYTHON, "-P", "-m", "pip", "--quiet", "--disable-pip-version-check"]
# Not their own scripts, which stop working when the folder is moved.
TOOLS = {
    "pytest": ["-m", "pytest"],
    "ruff": ["-m", "ruff"],
    "mypy": ["-m", "mypy"],
    "lint-imports": ["-c", "from importlinter.cli import lint_imports_command as run; run()"],
    "check-wheel": [".ci/check_wheel.py"],
}


def succeeds(*command: str, quietly: bool = False) -> bool:
    output = subprocess.DEVNULL if quietly else sys.stderr
    streams = {"stdin": subprocess.DEVNULL, "stdout": output, "stderr": output}
    try:
        return subprocess.call(command, cwd=ROOT, **streams) == 0
    except OSError:
        return False


def requirements(extra: str | None = None) -> list[str]:
    """What the project needs, or what one of its extras adds."""
    import tomllib  # An older Python must get as far as being told that it is too old.

    project = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]
    return project["optional-dependencies"][extra] if extra else project["dependencies"]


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
    # Everything works without Zig, so it is left to `install_compiler`, which may fail.
    needed = [each for each in requirements() if not each.startswith("ziglang")]
    needed += requirements("dev") if with_tools else []
    itself = ["--no-deps", "--editable", "."]
    if not (succeeds(*PIP, "install", *needed) and succeeds(*PIP, "install", *itself)):
        sys.exit("The installation failed. Check the network, or delete .venv, and try again.")
    point_here_in_ascii()
    UNFINISHED.unlink(missing_ok=True)
    INSTALLED.write_text(f"{source} {target}", "ascii")


def install_compiler() -> None:
    """Installs Zig on Windows, and wherever there is no C compiler. It is tried only once."""
    if COMPILER_SOUGHT.exists() or os.environ.get("RULEENGINE_CC", "") not in ("", "zig"):
        return
    finding = "from ruleengine.native.compilers import compilers; next(compilers())"
    if sys.platform == "win32" or not succeeds(PYTHON, "-P", "-c", finding, quietly=True):
        print("Installing a C compiler into .venv (Zig, 400 MB), once...", file=sys.stderr)
        if not succeeds(*PIP, "install", "--only-binary=:all:", *requirements("zig"), quietly=True):
            print(
                "Zig could not be installed. Everything works without it, but simulations are "
                f"far slower. To try again, delete {COMPILER_SOUGHT}.",
                file=sys.stderr,
            )
    COMPILER_SOUGHT.touch()


def main(arguments: list[str]) -> int:
    if sys.version_info < (3, 11):  # noqa: UP036
        sys.exit("ruleengine needs Python 3.11 or later.")
    is_tool = bool(arguments) and arguments[0] in TOOLS
    try:
        install(is_tool)
        install_compiler()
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
