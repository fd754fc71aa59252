"""The shared process pool."""

import os
import signal
import subprocess
import sys
import threading
import uuid
from concurrent.futures import CancelledError

import psutil
import pytest

from ruleengine.workers import PerWorker, ProcessPool, WorkerKilled, pool_size, usable_cores

PARENT = """
import os, sys, time
from ruleengine.workers import ProcessPool
try:
    with ProcessPool(2) as pool:
        work = pool.submit(time.sleep, 600)
        if sys.argv[1] == "started":
            pool.submit(os.getpid).result()
        print("ready", flush=True)
        work.result()
except KeyboardInterrupt:
    sys.exit(130)
"""


def test_a_pool_is_no_larger_than_the_machine_but_may_have_two():
    assert [pool_size(jobs) for jobs in (0, 1, 2)] == [1, 1, 2]
    assert pool_size(10_000) == max(2, usable_cores())


def test_a_worker_is_initialized_and_keeps_what_it_built(tmp_path, monkeypatch):
    (tmp_path / "random.py").write_text("raise SystemExit('not the standard module')")
    (tmp_path / "inner").mkdir()
    monkeypatch.setattr(sys, "path", [os.path.abspath(folder) for folder in sys.path])
    monkeypatch.chdir(tmp_path)
    with ProcessPool(1, os.chdir, (tmp_path / "inner",)) as pool:
        assert os.path.samefile(pool.submit(os.getcwd).result(), tmp_path / "inner")
        assert list(pool.map(abs, [-1, 2, -3])) == [1, 2, 3]
        first, second = (pool.submit(PerWorker(uuid.uuid4).get).result() for _ in range(2))
        assert first == second != PerWorker(uuid.uuid4).get()
        with pytest.raises(ZeroDivisionError):
            pool.submit(divmod, 1, 0).result()


def test_only_the_objects_used_last_are_kept():
    old, used = PerWorker(list, "old"), PerWorker(list, "used")
    before = old.get(), used.get()
    for number in range(40):
        assert PerWorker(str, number).get() == str(number)
        assert used.get() is before[1]
    assert old.get() is not before[0]


def test_a_killed_worker_is_a_clear_error():
    with ProcessPool(1) as pool:
        with pytest.raises(WorkerKilled, match="was killed"):
            pool.submit(os._exit, 9).result()
        with pytest.raises(WorkerKilled):
            pool.submit(abs, 1)


def test_leaving_stops_running_and_queued_work(caplog):
    with ProcessPool(1) as pool:
        worker = pool.submit(os.getpid).result()
        running = pool.submit(lambda: threading.Event().wait())
        queued = [pool.submit(len, bytes(200_000)) for _ in range(8)]
        queued[-1].cancel()
    assert not psutil.pid_exists(worker)
    with pytest.raises(CancelledError):
        running.result()
    assert not caplog.records


@pytest.mark.skipif(sys.platform == "win32", reason="signals a process group")
@pytest.mark.parametrize(
    ("stop", "moment"), [("SIGINT", "starting"), ("SIGINT", "started"), ("SIGKILL", "started")]
)
def test_workers_end_with_their_parent_and_print_no_traceback(stop, moment):
    parent = subprocess.Popen(
        [sys.executable, "-c", PARENT, moment],
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        text=True,
        start_new_session=True,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    )
    assert parent.stdout.readline() == "ready\n"
    (os.killpg if stop == "SIGINT" else os.kill)(parent.pid, getattr(signal, stop))
    _, errors = parent.communicate(timeout=60)  # The pipes close only when every worker has ended.
    assert "Traceback" not in errors
    assert parent.returncode == (130 if stop == "SIGINT" else -signal.SIGKILL)
