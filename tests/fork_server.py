"""Starts commands by forking a process that has already imported the package.

Importing is most of what it costs to start a server. Run as a script, this is that process.
"""

import atexit
import gc
import json
import os
import signal
import subprocess
import sys
import tempfile
from contextlib import suppress
from functools import cache
from importlib import import_module

import psutil

CAN_FORK = sys.platform == "linux"
_PRELOADED = (
    "anyio._backends._asyncio",
    "lark",
    "ruleengine.cli.commands.serve",
    "ruleengine.web.server",
    "uvicorn.protocols.http.auto",
    "uvicorn.protocols.websockets.auto",
)


class Forked:
    """`ruleengine ARGUMENTS`, with this process's environment and folder.

    `log` is the path for its standard error. It has `pid`, `stdout`, `kill` and `wait`
    as a `Popen` does, but no exit status.
    """

    def __init__(self, arguments, log):
        parent = _parent()
        with tempfile.TemporaryDirectory() as folder:
            os.mkfifo(out := os.path.join(folder, "out"))
            request = [arguments, dict(os.environ), os.getcwd(), out, log]
            print(json.dumps(request), file=parent.stdin, flush=True)
            self.pid = int(parent.stdout.readline())
            self._process = psutil.Process(self.pid)
            self.stdout = open(out, "rb")  # noqa: SIM115

    def kill(self):
        with suppress(psutil.NoSuchProcess):
            self._process.kill()

    def wait(self):
        self._process.wait()


@cache
def _parent():
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    parent = subprocess.Popen([sys.executable, "-P", __file__], text=True, **pipes)
    atexit.register(parent.communicate)
    return parent


def _fork_on_request():
    """Returns in each child, with its request. The parent ends when its input does."""
    signal.signal(signal.SIGCHLD, signal.SIG_IGN)  # The system then clears away ended children.
    for line in sys.stdin:
        if not (pid := os.fork()):
            signal.signal(signal.SIGCHLD, signal.SIG_DFL)
            return json.loads(line)
        print(pid, flush=True)
    sys.exit()


def _main():
    from ruleengine.cli import main

    gc.disable()
    for name in _PRELOADED:
        import_module(name)
    gc.freeze()
    gc.enable()
    arguments, environment, folder, out, log = _fork_on_request()
    for number, (path, mode) in enumerate([(os.devnull, "rb"), (out, "wb"), (log, "ab")]):
        with open(path, mode) as file:
            os.dup2(file.fileno(), number)
    os.environ.clear()
    os.environ.update(environment)
    os.chdir(folder)
    sys.exit(main(arguments))


if __name__ == "__main__":
    _main()
