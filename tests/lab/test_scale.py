"""The same result with any workers, and after any interruption."""

import json
import os
import signal
import subprocess
import sys
import time
from pathlib import Path

import pytest
from cli_support import run

CALL = ["sweep", "tic_tac_toe", "--vary", "players", "--games", "60", "--engine", "interpreter"]
CALL += ["--bots", "gate.py:Gate", "--json"]

# Until the file `open` exists, each worker stops in mid-game once it has answered for a while.
GATE = """
import os, pathlib, time

class Gate:
    def choose(self, seat):
        with open(f"answers-{os.getpid()}", "ab") as tally:
            tally.write(b".")
            is_due = tally.tell() > 120
        while is_due and not os.path.exists("open"):
            pathlib.Path(f"waiting-{os.getpid()}").touch()
            time.sleep(0.02)
        return seat.actions[seat.seed % len(seat.actions)]
"""


@pytest.fixture(autouse=True)
def _with_a_gate(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("gate.py").write_text(GATE)


@pytest.fixture
def start():
    started = []

    def start(*arguments):
        pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
        command = [sys.executable, "-m", *arguments]
        started.append(subprocess.Popen(command, start_new_session=True, **pipes))
        return started[-1]

    yield start
    for process in started:
        process.kill()
        process.wait()


def eventually(find):
    for _ in range(6000):
        if found := find():
            return found
        time.sleep(0.02)
    pytest.fail("it never happened")


def waiting():
    return [int(path.name.partition("-")[2]) for path in Path().glob("waiting-*")]


def answers_here():
    return Path(f"answers-{os.getpid()}").stat().st_size


def undisturbed(seed):
    Path("open").touch()
    return run(*CALL, "--seed", seed, "--jobs", 1).json


@pytest.mark.skipif(os.name == "nt", reason="it sends POSIX signals")
@pytest.mark.parametrize(("stop", "jobs"), [("SIGINT", "2"), ("SIGKILL", "1")])
def test_a_stopped_run_resumes_with_the_same_result(start, stop, jobs):
    first = start("ruleengine", *CALL, "--jobs", jobs)
    eventually(lambda: len(waiting()) == int(jobs))
    os.killpg(first.pid, getattr(signal, stop))
    out, err = first.communicate()
    if stop == "SIGINT":
        partial = json.loads(out)
        assert (first.returncode, partial["complete"], err) == (130, False, "")
        assert 0 < partial["games"] == partial["points"][0]["summary"]["games"] < 60
    Path("open").touch()
    resumed = run(*CALL, "--jobs", 1)
    resuming = answers_here()
    assert "Going on" in resumed.err
    assert resumed.json == undisturbed(resumed.json["seed"])
    assert resuming < answers_here() - resuming


def test_a_cluster_that_loses_a_worker_gives_the_same_result(start):
    local = "--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"
    file = "--scheduler-file", "scheduler.json"
    start("distributed.cli.dask_scheduler", "--port", "0", *local, *file)
    call = "distributed.cli.dask_worker", "--no-nanny", "--nthreads", "1", *local, *file
    for worker in [start(*call), start(*call)]:  # The study would give up on a slow start.
        assert any("Registered to" in line for line in worker.stderr)
    address = json.loads(Path("scheduler.json").read_text())["address"]
    study = start("ruleengine", *CALL, "--seed", "1", "--cluster", address)
    lost = eventually(waiting)[0]
    os.kill(lost, getattr(signal, "SIGKILL", signal.SIGTERM))
    Path("open").touch()
    out, err = study.communicate()
    assert study.returncode == 0, err
    assert json.loads(out) == undisturbed(1)


def test_a_cluster_without_dask_says_what_to_install(monkeypatch):
    monkeypatch.setitem(sys.modules, "distributed", None)
    result = run(*CALL, "--cluster", "unused")
    assert result.status == 2
    assert "[cluster]" in result.err
