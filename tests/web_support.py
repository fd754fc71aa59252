"""Real servers on loopback, and a page's side of the conversation with one."""

import contextlib
import json
import subprocess
import sys
import tempfile
from pathlib import Path

import httpx
from fork_server import CAN_FORK, Forked
from websockets.sync.client import connect

PATIENCE = 60
_WITH_LOCALES = """\
import pathlib, sys
from ruleengine.i18n import catalogue
catalogue.LOCALES = pathlib.Path(sys.argv.pop(1))
from ruleengine.cli import main
sys.exit(main(sys.argv[1:]))
"""


class Server:
    """`ruleengine serve` in a process of its own. `links` is what it printed."""

    def __init__(self, game, *flags, folder, locales=None, fork=True):
        """`locales` is a folder of catalogues to use in place of the program's own.

        Without `fork`, even its first start is that of a new Python, and `process` is a `Popen`.
        """
        self._forks = fork and CAN_FORK and locales is None
        self.program = ["-m", "ruleengine"] if locales is None else ["-c", _WITH_LOCALES, locales]
        self.folder, self.links, self.process = Path(folder), None, None
        self.arguments = [game, "--json", "--pace", 0, "--tables", folder, *flags]

    def start(self):
        """Started again, it has the same port, and is a new Python with another hash seed."""
        port = ["--port", 0 if self.links is None else self.links["port"]]
        arguments = list(map(str, ["serve", *self.arguments, *port]))
        self._log = tempfile.NamedTemporaryFile()  # noqa: SIM115
        if self._forks and self.links is None:
            self.process = Forked(arguments, self._log.name)
        else:
            command = [sys.executable, *map(str, self.program), *arguments]
            self.process = subprocess.Popen(command, stdout=subprocess.PIPE, stderr=self._log)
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


ENVOYS = """\
format: 1
name: {en: Envoys, zh: 使节}
players: {min: 2, max: 3}
options:
  rounds: {default: 2, min: 1, max: 9}
translations:
  zh: {wait: 等待, boast: 夸口}
pieces:
  card:
    rows: [{id: amber}, {id: beryl}, {id: coral}, {id: garnet}, {id: jasper}]
zones:
  deck: {holds: card, seen_by: nobody}
  player.hand: {holds: card, seen_by: owner}
state:
  player.gold: 0
  player.errands: {start: 0, values: 0..3, seen_by: owner}
play:
  - shuffle(deck); deal(deck, p.hand) for p in players
  - repeat: rounds
    do:
      - together: p in players
        do:
          - p.errands = choose(p, 0..3, "How many errands?")
          - repeat: p.errands
            do: {ask: p, id: road, answers: {north: nothing, south: nothing}}
      - for: p in players
        do:
          ask: p
          id: speech
          answers:
            wait: nothing
            boast: p.gold += 1
            gamble: p.gold += roll(6)
            blunder: p.gold = 6 // (p.gold - p.gold)
  - end richest
score: p.gold
endings:
  richest: {rank: [most: p.gold]}
"""


POLISH = """\
msgid ""
msgstr ""
"Language: pl\\n"
"Content-Type: text/plain; charset=utf-8\\n"
"Plural-Forms: nplurals=3; plural=(n==1 ? 0 : n%10>=2 && n%10<=4 && "
"(n%100<10 || n%100>=20) ? 1 : 2);\\n"

msgid "{n} player"
msgid_plural "{n} players"
msgstr[0] "{n} gracz"
msgstr[1] "{n} gracze"
msgstr[2] "{n} graczy"

msgctxt "web page"
msgid "Rules"
msgstr "Zasady {{gry}}"

#, fuzzy
msgctxt "button"
msgid "Play"
msgstr "Sztuka"

msgid "A name has at most {most} characters."
msgstr "Najwyżej {most} znaków."

msgid "Only the host can do that."
msgstr "Tylko gospodarz."

msgid "No table has this link. Ask the host for yours."
msgstr "Nie ma stołu."

msgid "in phase {phase}"
msgstr "w fazie {phase}"
"""
UNKNOWN_TO_BABEL = """\
msgctxt "the name of this catalogue's language"
msgid "English"
msgstr "Gamish"
"""


def write_catalogues(folder):
    """Two small made-up catalogues."""
    folder.mkdir()
    (folder / "pl.po").write_text(POLISH, encoding="utf-8")
    (folder / "qaa.po").write_text(UNKNOWN_TO_BABEL, encoding="utf-8")


def line_of(words, text=ENVOYS):
    return next(n for n, line in enumerate(text.splitlines(), 1) if words in line)


class Table:
    """A table as its host finds it. Pages are opened when they are first used."""

    def __init__(self, server, link):
        self.server, self.host = server, Page(server.url(link))
        self.links, self._pages = self.host.table["host"]["links"], {link: self.host}

    def page(self, who):
        """For a seat's number, `screen` or `watch`."""
        link = self.links["seats"][who] if isinstance(who, int) else self.links[who]
        if link not in self._pages:
            self._pages[link] = Page(self.server.url(link))
        return self._pages[link]

    def play(self, moves):
        """Such as `A 0, B 1, B north`. Every page has seen each move before the next is made."""
        for move in moves.split(", "):
            page = self.page("ABC".index(move[0]))
            page.synced()
            page.answer(move[2:])
            for other in self._pages.values():
                other.synced()

    def answers(self, kept=""):
        record = fetch(f"{self.host.url}/record?kept={kept}").json()
        return ", ".join(f"{'ABC'[a['seat']]} {a['answer']}" for a in record["answers"])

    def gold(self):
        things = (t for p in self.page(0).synced()["scene"]["players"] for t in p["things"])
        return [int(thing["text"]) for thing in things if thing["label"] == "gold"]

    def choose(self, how):
        """Waits for the host to be offered new rules, and takes them by `carry_on` or `replay`."""
        offer = self.host.until(lambda now: now["host"]["offer"])["host"]["offer"]
        self.host.do(how, offer=offer["id"])

    def everything(self, **more):
        self.host.do("look", everything=True, **more)
        return self.host.table["host"]["everything"]

    def close(self):
        for page in self._pages.values():
            page.close()


class Tables:
    """Opens tables at a server, and closes their pages afterwards."""

    def __init__(self, server):
        self.server, self._opened = server, []

    def at(self, link):
        self._opened.append(Table(self.server, link[link.index("/t/") :]))
        return self._opened[-1]

    def new(self, *bots, seed=1, **options):
        seats = [{"bot": bot} for bot in bots or (None, None)]
        with contextlib.closing(Page(self.server.links["host"])) as host:
            return self.at(host.do("new", seats=seats, seed=seed, options=options)["link"])

    def upload(self, content):
        body = content if isinstance(content, bytes) else json.dumps(content).encode()
        return fetch(f"{self.server.links['host']}/open", "POST", content=body)

    def open(self, record):
        return self.at(self.upload(record).raise_for_status().json()["link"])

    def close(self):
        while self._opened:
            self._opened.pop().close()


def fetch(url, method="GET", **options):
    return httpx.request(method, url, trust_env=False, verify=False, timeout=PATIENCE, **options)
