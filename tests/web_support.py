"""Real servers on loopback, and a page's side of the conversation with one."""

import contextlib
import json
import subprocess
import sys
import tempfile
from pathlib import Path

from websockets.sync.client import connect

PATIENCE = 60


class Server:
    """`ruleengine serve` in a process of its own. `links` is what it printed."""

    def __init__(self, game, *flags, folder):
        self.folder, self.links, self.process = Path(folder), None, None
        self.arguments = [game, "--json", "--pace", 0, "--tables", folder, *flags]

    def start(self):
        """Started again, it has the same port."""
        port = ["--port", 0 if self.links is None else self.links["port"]]
        command = [sys.executable, "-m", "ruleengine", "serve", *self.arguments, *port]
        self._log = tempfile.TemporaryFile()  # noqa: SIM115
        self.process = subprocess.Popen(
            list(map(str, command)), stdout=subprocess.PIPE, stderr=self._log
        )
        line = self.process.stdout.readline()
        assert line, self.log
        self.links = json.loads(line)
        return self

    @property
    def log(self):
        self._log.seek(0)
        return self._log.read().decode()

    def url(self, link):
        return f"http://127.0.0.1:{self.links['port']}{link}"

    def kill(self):
        """As `kill -9` does."""
        if not self._log.closed:
            self.process.kill()
            self.process.wait()
            self.process.stdout.close()
            log = self.log
            self._log.close()
            assert "Traceback" not in log, log

    def __enter__(self):
        return self.start()

    def __exit__(self, *_):
        self.kill()


class Page:
    """One connection. `wire` is every message that it has had, and `table` the latest view."""

    def __init__(self, url, lang=None, **options):
        self.url, self.wire, self.story, self.table = url, [], [], None
        self._stack = contextlib.ExitStack()
        address = f"ws{url[4:]}/socket" + (f"?lang={lang}" if lang else "")
        self.socket = self._stack.enter_context(
            connect(address, proxy=None, max_size=None, max_queue=None, **options)
        )
        self.receive()

    def close(self):
        self._stack.close()

    def receive(self):
        self.wire.append(self.socket.recv(PATIENCE))
        message = json.loads(self.wire[-1])
        if message["type"] == "table":
            self.table = message
            self.story[message["story"]["from"] :] = message["story"]["lines"]
        return message

    def post(self, kind, **values):
        self.socket.send(json.dumps({"type": kind, **values}))

    def reply(self):
        while (message := self.receive())["type"] == "table":
            pass
        return message

    def ask(self, kind, **values):
        self.post(kind, **values)
        return self.reply()

    def do(self, kind, **values):
        reply = self.ask(kind, **values)
        assert reply["type"] == "ok", reply
        return reply

    def until(self, holds):
        while not holds(self.table):
            self.receive()
        return self.table

    def synced(self):
        """The view once everything sent so far has arrived. The request changes nothing."""
        self.ask("nothing")
        return self.table

    @property
    def keys(self):
        return [answer["key"] for answer in self.table["scene"]["answers"]]

    def answer(self, key=None):
        ask = self.until(lambda table: table["ask"])["ask"]
        self.do("answer", ask=ask, key=self.keys[0] if key is None else key)
