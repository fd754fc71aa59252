"""A server's tables in this process, with no sockets, and with a clock that only tests move."""

import asyncio
import json

from ruleengine.records import read_record
from ruleengine.web.bots.pool import BotPool
from ruleengine.web.routes.client import Client
from ruleengine.web.routes.requests import reply_to
from ruleengine.web.tables.collecting import playtests_folder
from ruleengine.web.tables.game_file import GameFile
from ruleengine.web.tables.lobby import Lobby
from ruleengine.web.tables.store import Store

BROWSER = "b" * 8


class Evening:
    """One table of two people. `now` is what the stopwatches are to read."""

    def __init__(self, game):
        self.game, self.now, self._runner = game, 0, asyncio.Runner()
        self.run = self._runner.run

    def start(self):
        self.store = Store(self.game.with_suffix(".tables"))
        game_file = GameFile(str(self.game), None, {}, None, lambda *_: None)
        self.lobby = Lobby(game_file, self.store, BotPool([]), 0)
        if self.lobby.settings:
            self.table = self.run(self.lobby.table(1))
        else:
            self.table = self.run(self.lobby.new_table(["", ""], [None, None], {}, 1))

    def stop(self):
        self.run(self.lobby.close())
        self.store.close()

    def __enter__(self):
        self.start()
        return self

    def __exit__(self, *_):
        self.stop()
        self._runner.close()

    def page(self, who, browser=BROWSER):
        """For a seat's number, `host`, `screen` or `watch`."""
        return Page(self, who, browser)

    def play(self, moves):
        """Such as `A 0, B 1, B north`, by pages that are open only for that move."""
        for move in moves.split(", "):
            page = self.page("AB".index(move[0]))
            page.answer(move[2:])
            page.close()

    def record(self):
        """As the host downloads it."""
        return self.table.notebook.published(self.table.record())

    def collected(self):
        files = sorted(playtests_folder(self.store.path).glob("*"))
        return {file.name: read_record(file) for file in files}


class Page:
    def __init__(self, evening, who, browser):
        self._run, self.wire = evening.run, []
        role, seat = ("seat", who) if isinstance(who, int) else (who, None)
        self._signature = {"browser": browser} if role == "watch" else {}
        self._client = Client(evening.lobby, evening.table, role, seat, self.wire.append)
        evening.table.listeners.append(self._show)
        self._show()

    def _show(self, _=None):
        self._client.show()

    def close(self):
        self._client.table.listeners.remove(self._show)
        self._client.table.stopwatch.show(self._client, None)

    @property
    def table(self):
        return json.loads(self.wire[-1])

    def ask(self, kind, **values):
        return self._run(reply_to(self._client, json.dumps({"type": kind, **values})))

    def do(self, kind, **values):
        reply = self.ask(kind, **values)
        assert reply["type"] == "ok", reply
        return reply

    def answer(self, key):
        self.do("answer", ask=self.table["ask"], key=key)

    def pick(self, key):
        self.do("pick", draft=self.table["draft"]["id"], key=key)

    def confirm(self):
        self.do("confirm", draft=self.table["draft"]["id"])

    @property
    def moment(self):
        story, table = self.table["story"], self.table
        lines = story["from"] + len(story["lines"])
        return {"edition": table["edition"], "lines": lines, "viewer": table["seat"]}

    def note(self, number, text, **more):
        return self.ask("note", note=f"{number:08}", text=text, **self._signature, **more)

    def own(self, **more):
        return [note["text"] for note in self.do("own_notes", **self._signature, **more)["notes"]]
