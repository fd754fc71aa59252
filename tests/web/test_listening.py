"""What the server does for the sake of Windows."""

import asyncio
import mimetypes
import socket
from pathlib import Path

from ruleengine.web import listening
from ruleengine.web.routes import app


def test_no_file_of_the_page_takes_its_type_from_the_system(monkeypatch):
    names = {f"a{file.suffix}" for file in Path(app._STATIC).rglob("*.*")}
    mimetypes.init()
    for name in names:
        monkeypatch.setitem(mimetypes.types_map, name[1:], "from/registry")
    assert mimetypes.guess_type("a.css")[0] == "from/registry"
    app.make_app(None)
    assert {name: mimetypes.guess_type(name)[0] for name in names} == {
        "a.css": "text/css",
        "a.html": "text/html",
        "a.js": "text/javascript",
        "a.svg": "image/svg+xml",
    }


def test_connections_past_the_limit_are_closed_and_the_server_goes_on(monkeypatch):
    monkeypatch.setattr(listening, "MOST_CONNECTIONS", 2)
    heard, accepted = [], []

    def greet(_, writer):
        accepted.append(writer)
        writer.write(b"hello")

    async def main():
        listener = listening.Listener(("127.0.0.1", 0), socket.AF_INET)
        async with await asyncio.start_server(greet, sock=listener):
            clients = []
            for number in range(4):
                if number == 3:
                    accepted[0].close()
                    await accepted[0].wait_closed()
                clients.append(await asyncio.open_connection(*listener.getsockname()))
                heard.append(await clients[-1][0].read(5))
            for writer in (*accepted, *(writer for _, writer in clients)):
                writer.close()

    listening.run_loop(main())
    assert heard == [b"hello", b"hello", b"", b"hello"]
