"""The routes. Everything but the page's own files is behind a link's token."""

from __future__ import annotations

import asyncio
import mimetypes
from contextlib import suppress
from pathlib import Path
from urllib.parse import quote

from starlette.applications import Starlette
from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect, HTTPConnection, Request
from starlette.responses import FileResponse, JSONResponse, PlainTextResponse, Response
from starlette.routing import Mount, Route, WebSocketRoute
from starlette.staticfiles import StaticFiles
from starlette.websockets import WebSocket, WebSocketDisconnect

from ruleengine.diagnostics import DefinitionError
from ruleengine.records import record_text
from ruleengine.web import scenarios
from ruleengine.web.faults import Refusal
from ruleengine.web.painter import Painter
from ruleengine.web.requests import checked_language, refusal_of, reply_to
from ruleengine.web.room import Room
from ruleengine.web.settings import Role, link
from ruleengine.web.table import Table
from ruleengine.web.viewer import Viewer, encoded

_STATIC = Path(__file__).parent / "static"
_LARGEST_RECORD = 10_000_000
_LONGEST_BACKLOG = 1000
_NO_TABLE, _TRY_AGAIN = 4404, 1013
_UNKNOWN = "No table has this link. Ask the host for yours."
_STATUS = {"forbidden": 403, "too_large": 413, "not_saved": 507}


def make_app(room: Room) -> Starlette:
    mimetypes.add_type("text/javascript", ".js")  # Windows' registry may say otherwise.
    app = Starlette(
        routes=[
            Route("/", PlainTextResponse("Open the link that the host gave you.")),
            Mount("/static", StaticFiles(directory=_STATIC)),
            Route("/t/{token}", _page),
            Route("/t/{token}/rules", _rules),
            Route("/t/{token}/record", _record),
            Route("/t/{token}/scenario", _scenario),
            Route("/t/{token}/open", _open, methods=["POST"]),
            WebSocketRoute("/t/{token}/socket", _socket),
        ],
        exception_handlers={Refusal: _refused, DefinitionError: _refused},
    )
    app.state.room, app.state.painter = room, Painter()
    return app


def _room(connection: HTTPConnection) -> Room:
    room: Room = connection.app.state.room
    return room


async def _enter(connection: HTTPConnection) -> tuple[Table, Role, int | None]:
    door = _room(connection).door(connection.path_params["token"])
    if door is None:
        raise HTTPException(404, _UNKNOWN)
    return await _room(connection).table(door[0]), door[1], door[2]


async def _as_host(request: Request) -> Table:
    table, role, _ = await _enter(request)
    if role != "host":
        raise Refusal("forbidden", "Only the host can do that.")
    return table


def _language(connection: HTTPConnection) -> str | None:
    with suppress(Refusal):
        return checked_language(connection.query_params.get("lang", ""))
    return _room(connection).rulebook.lang


def _number(request: Request, name: str) -> int | None:
    text = request.query_params.get(name)
    if text and not (text.isascii() and text.isdigit() and len(text) < 10):
        raise Refusal("malformed", f"`{name}` must be a whole number.")
    return int(text) if text else None


def _download(text: str, name: str, kind: str) -> Response:
    name = "".join(c if c.isalnum() or c in "-. " else "_" for c in name[-100:])
    headers = {"content-disposition": f"attachment; filename*=UTF-8''{quote(name)}"}
    return Response(text.encode(errors="backslashreplace"), headers=headers, media_type=kind)


async def _refused(request: Request, fault: Exception) -> Response:
    refusal = refusal_of(fault) if isinstance(fault, DefinitionError) else fault
    assert isinstance(refusal, Refusal)
    status = _STATUS.get(refusal.reason, 400)
    return Response(encoded(refusal.to_json()), status, media_type="application/json")


async def _page(request: Request) -> Response:
    await _enter(request)
    return FileResponse(_STATIC / "index.html")


async def _rules(request: Request) -> Response:
    table, _, _ = await _enter(request)
    sheet = await _room(request).rulebook.sheet(table.state.game, _language(request))
    return Response(encoded(sheet), media_type="application/json")


async def _record(request: Request) -> Response:
    (table, role, _), kept = await _enter(request), _number(request, "kept")
    if role != "host" and (kept is not None or not table.is_open_book):
        raise Refusal("forbidden", "A record holds every secret, so it waits for the game's end.")
    record = table.record() if kept is None else await table.kept(kept)
    name = f"{record['game']}-{table.number}{f'-{kept}' if kept else ''}.json"
    return _download(record_text(record), name, "application/json")


async def _scenario(request: Request) -> Response:
    state = (await _as_host(request)).state_at(_number(request, "at"))
    name = request.query_params.get("name", "")
    text = await scenarios.text(_room(request).rulebook, state, name)
    return _download(text, f"{state.game.name}.yaml", "application/yaml")


async def _open(request: Request) -> Response:
    await _as_host(request)
    content = bytearray()
    try:
        async for chunk in request.stream():
            content += chunk
            if len(content) > _LARGEST_RECORD:
                raise Refusal("too_large", f"A record has at most {_LARGEST_RECORD:,} bytes here.")
    except ClientDisconnect:
        raise Refusal("malformed", "The record was cut short.") from None
    table = await _room(request).open_record(bytes(content))
    return JSONResponse({"link": link(table.settings.host_token)})


async def _socket(socket: WebSocket) -> None:
    await socket.accept()
    try:
        table, role, seat = await _enter(socket)
    except (HTTPException, Refusal):
        await socket.close(_NO_TABLE)
        return
    # Messages queue here, so that a slow page holds up nobody else. A number closes the socket.
    outbox: asyncio.Queue[str | int] = asyncio.Queue()
    viewer = Viewer(_room(socket), table, role, seat, outbox.put_nowait)
    viewer.lang = _language(socket)
    painter: Painter = socket.app.state.painter

    def listen(only_seat: int | None) -> None:
        if table.settings.closed or outbox.qsize() > _LONGEST_BACKLOG:
            table.listeners.remove(listen)
            outbox.put_nowait(_NO_TABLE if table.settings.closed else _TRY_AGAIN)
        elif only_seat in (None, viewer.seat) or viewer.everything:
            painter.soon(viewer)

    sending = asyncio.create_task(_send_all(socket, outbox))
    table.listeners.append(listen)
    try:
        listen(None)
        painter.now(viewer)
        while (message := await socket.receive())["type"] == "websocket.receive":
            if listen not in table.listeners or outbox.qsize() > _LONGEST_BACKLOG:
                break
            reply = await reply_to(viewer, message.get("text"))
            painter.now(viewer)
            outbox.put_nowait(encoded(reply))
            await asyncio.sleep(0)
    finally:
        sending.cancel()
        painter.forget(viewer)
        if listen in table.listeners:
            table.listeners.remove(listen)


async def _send_all(socket: WebSocket, outbox: asyncio.Queue[str | int]) -> None:
    with suppress(WebSocketDisconnect, RuntimeError):  # Either means that the page has gone.
        while isinstance(message := await outbox.get(), str):
            await socket.send_text(message)
        await socket.close(message)
