"""Finds other programs, and never in the current folder.

Commands are run inside game folders, which people share. No file there may be run as code.
"""

from __future__ import annotations

import os
import sys
from functools import cache

_APPLE_STUBS = ("/usr/bin/cc", "/usr/bin/gcc", "/usr/bin/clang", "/usr/bin/git")
"""Without the developer tools, each of these opens a dialog that offers to install them."""
_XCODE_SELECT = "/usr/bin/xcode-select"

_set_aside: list[str] = []


def find_program(name: str) -> str | None:
    """The absolute path of a program on `PATH`. A name with a folder in it is taken as it is.

    `shutil.which` also looks in relative entries of `PATH`, and on Windows in the current folder.
    """
    folders = [""] if os.path.dirname(name) else _path_folders()
    endings = ("", ".exe", ".bat", ".cmd") if sys.platform == "win32" else ("",)
    paths = (os.path.abspath(os.path.join(f, name + end)) for f in folders for end in endings)
    return next(filter(_can_run, paths), None)


def _path_folders() -> list[str]:
    folders = (folder.strip('"') for folder in os.get_exec_path())
    return list(filter(os.path.isabs, folders))


def _can_run(path: str) -> bool:
    if not (os.path.isfile(path) and os.access(path, os.X_OK)):
        return False
    if sys.platform == "darwin" and os.path.realpath(path) in _APPLE_STUBS:
        return _has_developer_tools()
    return sys.platform != "win32" or path.lower().endswith((".exe", ".bat", ".cmd"))


@cache
def _has_developer_tools() -> bool:
    import subprocess

    try:
        answer = subprocess.run([_XCODE_SELECT, "--print-path"], capture_output=True, check=True)
    except (OSError, subprocess.CalledProcessError):
        return False
    # The tools may have been deleted since the folder was chosen.
    return os.path.isdir(os.path.join(os.fsdecode(answer.stdout.strip()), "usr", "bin"))


def restrict_program_search() -> None:
    """Holds libraries, such as `webbrowser`, and child processes to the rule of `find_program`."""
    os.environ["PATH"] = os.pathsep.join(_path_folders()) or os.path.dirname(sys.executable)
    if sys.platform == "win32":
        os.environ["NODEFAULTCURRENTDIRECTORYINEXEPATH"] = "1"


def restrict_imports() -> None:
    """Takes away the current folder, which `python -m` puts first on `sys.path`.

    It stays if this package is in it.
    """
    home = os.path.dirname(os.path.dirname(__file__))
    if not sys.flags.safe_path and sys.path[0] != home and os.path.isdir(sys.path[0]):
        _set_aside.append(sys.path.pop(0))


def restore_imports() -> None:
    """Undoes `restrict_imports`, for a user who has asked to run their own Python."""
    sys.path[:0] = _set_aside
    _set_aside.clear()
