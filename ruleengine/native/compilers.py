"""Finds a C compiler, and runs it."""

from __future__ import annotations

import logging
import os
import platform
import subprocess
import sys
import threading
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, nullcontext
from importlib.util import find_spec
from pathlib import Path
from typing import NamedTuple

from ruleengine.files import cache_folder
from ruleengine.i18n import Message, msg
from ruleengine.native import failures
from ruleengine.programs import find_program

_FLAGS = (
    *("-std=c11", "-O2", "-w", "-fno-tree-vectorize", "-shared"),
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
_ZIG = (sys.executable, "-P", "-m", "ziglang", "cc")
_SMALLEST_SOURCE = "#include <string.h>\nint answer(void) { return 42; }\n"
_LONGEST_REASON = 200
_QUIET_SECONDS = 10


class Unavailable(Exception):
    """The game cannot run as C here. The message is one line, with the remedy if there is one."""

    def __init__(self, reason: Message) -> None:
        super().__init__(reason)
        self.reason = reason


def compilers() -> Iterator[tuple[str, ...]]:
    """The commands to try, in order. `RULEENGINE_CC` names the only one."""
    chosen = os.environ.get("RULEENGINE_CC")
    zig = [_ZIG] if chosen in (None, "", "zig") and find_spec("ziglang") else []
    names = (chosen,) if chosen else ("cc", "gcc", "clang")
    paths = dict.fromkeys(filter(None, map(find_program, names)))
    found = [(path, "cc") if Path(path).stem == "zig" else (path,) for path in paths]
    # A compiler on Windows' PATH is often for 32 bits, or for Cygwin. Python cannot load its work.
    yield from zig + found if sys.platform == "win32" else found + zig


def flags() -> tuple[str, ...]:
    # Without this flag, counting the bits of a set is a call. Every such processor in use has it.
    popcount = ("-mpopcnt",) if platform.machine().lower() in ("x86_64", "amd64") else ()
    movable = () if sys.platform == "win32" else ("-fPIC",)  # Clang for MSVC refuses it.
    return *_FLAGS, *movable, *popcount, *os.environ.get("RULEENGINE_CFLAGS", "").split()


def compile_library(source: Path, library: Path, extra_flags: Sequence[str] = ()) -> None:
    """Builds a shared library with the first compiler that can. Raises `Unavailable`.

    Both files are in one scratch folder, where the compiler runs.
    """
    reasons: list[Message] = []
    tried = list(compilers())
    for compiler in tried:
        reason = _attempt(compiler, source, library, extra_flags)
        if reason is None:
            return
        reasons.append(reason)
    if _ZIG in tried:
        raise Unavailable(msg("{reason}: install another C compiler", reason=reasons[0]))
    raise Unavailable(
        msg(
            "{reason}: install a C compiler, or run `{python} -m pip install ziglang`",
            reason=reasons[0] if reasons else msg("there is no C compiler"),
            python=sys.executable,
        )
    )


def _attempt(
    compiler: tuple[str, ...], source: Path, library: Path, extra_flags: Sequence[str]
) -> Message | None:
    """Why the compiler failed, now or lately, or None once the library is there."""
    command = "zig" if compiler == _ZIG else " ".join(compiler)
    any_source = compiler, flags(), os.path.getmtime(compiler[0])
    this_source = any_source, tuple(extra_flags), source.read_bytes()
    if earlier := failures.recall(any_source) or failures.recall(this_source):
        return msg(
            "`{command}` failed in the last hour ({reason}), "
            "and only `--engine native` or `train` tries it again so soon",
            command=command,
            reason=earlier,
        )
    failure = _compile(compiler, source, library, extra_flags)
    if failure is None:
        return None
    if not failure.was_killed:
        smallest = source.with_name("smallest.c")
        smallest.write_text(_SMALLEST_SOURCE, "ascii")
        is_broken = _compile(compiler, smallest, library.with_stem("smallest"), ())
        failures.remember(any_source if is_broken else this_source, str(failure.reason))
    return msg("`{command}` failed ({reason})", command=command, reason=failure.reason)


class _Failure(NamedTuple):
    reason: Message | str
    was_killed: bool = False


def _compile(
    compiler: tuple[str, ...], source: Path, library: Path, extra_flags: Sequence[str]
) -> _Failure | None:
    # The files are named without their folder, whose letters a compiler may not be able to read.
    files = "-o", library.name, source.name, *(() if sys.platform == "win32" else ("-lm",))
    try:
        is_gcc = "Free Software Foundation" in _run(source.parent, *compiler, "--version")
        own = _GCC_FLAGS if is_gcc else _CLANG_FLAGS
        if not is_gcc:  # To Clang these are the same, but Zig would build its sanitizer for `-Og`.
            extra_flags = ["-O1" if flag == "-Og" else flag for flag in extra_flags]
        is_first = compiler == _ZIG and not any(cache_folder().glob(f"*{library.suffix}"))
        with _explaining_the_wait() if is_first else nullcontext():
            _run(source.parent, *compiler, *own, *flags(), *extra_flags, *files)
    except subprocess.CalledProcessError as failure:
        return _Failure(_first_error(failure), failure.returncode < 0)
    except OSError as failure:
        return _Failure(str(failure)[-_LONGEST_REASON:])
    return None if library.is_file() else _Failure(msg("it wrote nothing"))


@contextmanager
def _explaining_the_wait() -> Iterator[None]:
    """Zig's first compile also builds its own libraries."""
    notice = msg("Setting up the C compiler. This happens once, and may take a few minutes.")
    timer = threading.Timer(_QUIET_SECONDS, logging.getLogger("ruleengine").warning, [str(notice)])
    timer.start()
    try:
        yield
    finally:
        timer.cancel()


def _first_error(failure: subprocess.CalledProcessError) -> Message | str:
    lines: list[str] = failure.stdout.strip().splitlines()
    if not lines:
        return msg("status {status}", status=failure.returncode)
    return next((line for line in lines if "error" in line), lines[0])[-_LONGEST_REASON:]


def _run(folder: Path, *command: str) -> str:
    return subprocess.run(
        command,
        cwd=folder,
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        check=True,
        encoding="locale",
        errors="replace",
    ).stdout
