"""A game that is learnt in a moment, and a compiler that waits until a test lets it go."""

import contextlib
import shlex
import sys
import time

import psutil
import pytest

from ruleengine.native.compilers import compilers

HIGHEST = """\
format: 1
name: Highest
players: 2
options:
  rounds: {default: 3, min: 1, max: 9}
state:
  player.total: 0
play:
  - repeat: rounds
    do:
      for: p in players
      do: p.total += choose(p, 1..9, "Which number?")
  - end highest
score: p.total
endings:
  highest: {rank: [most: p.total]}
"""
PATIENCE = 120


def wait_until(holds):
    deadline = time.monotonic() + PATIENCE
    while not holds():
        assert time.monotonic() < deadline
        time.sleep(0.02)


def is_running(pid):
    with contextlib.suppress(psutil.NoSuchProcess):
        return psutil.Process(pid).status() != psutil.STATUS_ZOMBIE
    return False


class HeldCompiler:
    """Until `release`, every training is stuck in its first compile."""

    def __init__(self, folder):
        self.cache, self.script = folder / "cache", folder / "held-cc"
        self._gate, self._log = folder / "gate", folder / "compilers"
        self._log.touch()
        self.script.write_text(
            f"#!/bin/sh\necho $$ >> {shlex.quote(str(self._log))}\n"
            f"until [ -e {shlex.quote(str(self._gate))} ]; do sleep 0.05; done\n"
            f'exec {shlex.join(next(compilers()))} "$@"\n'
        )
        self.script.chmod(0o755)

    def started(self, count):
        """The ids of all the compilers so far, once there are at least that many."""
        wait_until(lambda: len(self._log.read_text().split()) >= count)
        return list(map(int, self._log.read_text().split()))

    def release(self):
        self._gate.touch()

    @property
    def scratch(self):
        return [*self.cache.glob("tmp*"), *self.cache.rglob(".draft*")]


@pytest.fixture
def held(tmp_path, monkeypatch):
    if sys.platform == "win32":
        pytest.skip("the compiler is held by a shell script")
    compiler = HeldCompiler(tmp_path)
    monkeypatch.setenv("RULEENGINE_CC", str(compiler.script))
    monkeypatch.setenv("RULEENGINE_CACHE", str(compiler.cache))
    yield compiler
    compiler.release()
