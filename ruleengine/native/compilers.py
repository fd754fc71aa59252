"""Finds a C compiler, and runs it."""

from __future__ import annotations

import os
import platform
import shutil
import subprocess
import sys
from collections.abc import Iterator, Sequence
from importlib.util import find_spec
from pathlib import Path

from ruleengine.i18n import Message, msg

_FLAGS = (
    *("-std=c11", "-O2", "-w", "-fno-tree-vectorize", "-shared", "-fPIC"),
    # Search must round as Python does, so a multiply and an add are never fused.
    *("-ffp-contract=off", "-fno-math-errno"),
)
_GCC_FLAGS = (
    # Lists are short, so a call to `memcpy` costs more than the loop that it would replace.
    "-fno-tree-loop-distribute-patterns",
    # These passes lengthen a compile, and make play no faster.
    *("-fno-ipa-cp", "-fno-gcse", "-fno-tree-pre", "-fno-code-hoisting", "-fno-schedule-insns2"),
    *("-fno-expensive-optimizations", "-fno-inline-functions", "-fno-rerun-cse-after-loop"),
)
_CLANG_FLAGS = ("-fno-slp-vectorize", "-fno-unroll-loops", "-fno-builtin-memcpy", "-g0")
_LONGEST_REASON = 200


class Unavailable(Exception):
    """The game cannot run as C here. The message is one line, with the remedy if there is one."""

    def __init__(self, reason: Message) -> None:
        super().__init__(reason)
        self.reason = reason


def compilers() -> Iterator[tuple[str, ...]]:
    """The commands to try, in order. `RULEENGINE_CC` names the only one."""
    chosen = os.environ.get("RULEENGINE_CC")
    if chosen in (None, "", "zig") and find_spec("ziglang"):
        zig = [(sys.executable, "-m", "ziglang", "cc")]
    else:
        zig = []
    names = (chosen,) if chosen else ("cc", "gcc", "clang")
    found = dict.fromkeys(filter(None, map(shutil.which, names)))
    yield from ((path, "cc") if Path(path).stem == "zig" else (path,) for path in found)
    yield from zig


def flags() -> tuple[str, ...]:
    # Without this flag, counting the bits of a set is a call. Every such processor in use has it.
    popcount = ("-mpopcnt",) if platform.machine().lower() in ("x86_64", "amd64") else ()
    return *_FLAGS, *popcount, *os.environ.get("RULEENGINE_CFLAGS", "").split()


def compile_library(source: Path, library: Path, extra_flags: Sequence[str] = ()) -> None:
    """Builds a shared library with the first compiler that can. Raises `Unavailable`."""
    failures: list[Message] = []
    for compiler in compilers():
        try:
            is_gcc = "Free Software Foundation" in _run(*compiler, "--version")
            own = _GCC_FLAGS if is_gcc else _CLANG_FLAGS
            _run(*compiler, *own, *flags(), *extra_flags, "-o", str(library), str(source), "-lm")
        except subprocess.CalledProcessError as failure:
            reason = _first_error(failure)
        except OSError as failure:
            reason = str(failure)[-_LONGEST_REASON:]
        else:
            if library.is_file():
                return
            reason = msg("it wrote nothing")
        command = " ".join(compiler)
        failures.append(msg("`{command}` failed ({reason})", command=command, reason=reason))
    raise Unavailable(
        msg(
            "{reason}: install a C compiler, or run `{python} -m pip install ziglang`",
            reason=failures[0] if failures else msg("there is no C compiler"),
            python=sys.executable,
        )
    )


def _first_error(failure: subprocess.CalledProcessError) -> Message | str:
    lines: list[str] = failure.stdout.strip().splitlines()
    if not lines:
        return msg("status {status}", status=failure.returncode)
    return next((line for line in lines if "error" in line), lines[0])[-_LONGEST_REASON:]


def _run(*command: str) -> str:
    return subprocess.run(
        command,
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        check=True,
        encoding="locale",
        errors="replace",
    ).stdout
