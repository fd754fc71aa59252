"""The routes. Everything but the page's own files is behind a link's token."""

from __future__ import annotations

import asyncio
import mimetypes
from contextlib import suppress
from pathlib import Path
from urllib.parse import quote

from starlette.applications import Starlette
from starlette.concurrency import run_in_threadpool
from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect, HTTPConnection, Request
from starlette.responses import FileResponse, PlainTextResponse, Response
from starlette.routing import Mount, Route, WebSocketRoute
from starlette.staticfiles import StaticFiles
from starlette.websockets import WebSocket, WebSocketDisconnect

from ruleengine.diagnostics import DefinitionError
from ruleengine.engine import Game
from ruleengine.i18n import msg
from ruleengine.records import record_text
from ruleengine.web.encoding import encoded
from ruleengine.web.refusals import Refusal, refusal_of
from ruleengine.web.routes.catalogue import (
    browser_language,
    in_games_script,
    page_catalogue,
    page_language,
)
from ruleengine.web.routes.client import Client
from ruleengine.web.routes.once import once
from ruleengine.web.routes.pictures import picture_response
from ruleengine.web.routes.redraws import RedrawQueue
from ruleengine.web.routes.requests import checked_language, reply_to
from ruleengine.web.tables import scenarios
from ruleengine.web.tables.lobby import Lobby
from ruleengine.web.tables.session import TableSession
from ruleengine.web.tables.settings import Role, link

_STATIC = Path(__file__).parents[1] / "static"
_CONTENT_TYPES = {
    ".css": "text/css",
    ".html": "text/html",
    ".js": "text/javascript",
    ".svg": "image/svg+xml",
}
"""Of the page's files. Windows' registry may say otherwise, and a browser would refuse the file."""
_LARGEST_RECORD = 10_000_000
_LONGEST_BACKLOG = 1000
_NO_TABLE, _TRY_AGAIN = 4404, 1013
_UNKNOWN = msg("No table has this link. Ask the host for yours.")
_STATUS = {"forbidden": 403, "too_large": 413, "not_saved": 507}


def make_app(lobby: Lobby) -> Starlette:
    for ending, kind in _CONTENT_TYPES.items():
        mimetypes.add_type(kind, ending)
    app = Starlette(
        routes=[
            Route("/", _no_link),
            Mount("/static", StaticFiles(directory=_STATIC)),
            Route("/t/{token}", _page),
            Route("/t/{token}/catalogue", _catalogue),
            Route("/t/{token}/rules", _rules),
            Route("/t/{token}/rulebook", _rulebook),
            Route("/t/{token}/pictures", _pictures),
            Route("/t/{token}/pictures/{address}", _pictures),
            Route("/t/{token}/record", _record),
            Route("/t/{token}/scenario", _scenario),
            Route("/t/{token}/open", _open, methods=["POST"]),
            WebSocketRoute("/t/{token}/socket", _socket),
        ],
        exception_handlers={Refusal: _refused, DefinitionError: _refused},
    )
    app.state.lobby, app.state.redraws = lobby, RedrawQueue()
    return app


def _lobby(connection: HTTPConnection) -> Lobby:
    lobby: Lobby = connection.app.state.lobby
    return lobby


async def _authorized(connection: HTTPConnection) -> tuple[TableSession, Role, int | None]:
    access = _lobby(connection).access(connection.path_params["token"])
    if access is None:
        raise HTTPException(404, _UNKNOWN.text(browser_language(connection.headers)))
    return await _lobby(connection).table(access[0]), access[1], access[2]


async def _as_host(request: Request) -> TableSession:
    table, role, _ = await _authorized(request)
    if role != "host":
        raise Refusal("forbidden", msg("Only the host can do that."))
    return table


def _asked_language(connection: HTTPConnection) -> str | None:
    with suppress(Refusal):
        return checked_language(connection.query_params.get("lang", ""))
    return _lobby(connection).game_file.lang


def _language(connection: HTTPConnection, game: Game | None = None) -> str | None:
    """The language to answer in, for that game or else the server's own."""
    return in_games_script(_asked_language(connection), game or _lobby(connection).game_file.usual)


def _number(request: Request, name: str) -> int | None:
    text = request.query_params.get(name)
    if text and not (text.isascii() and text.isdigit() and len(text) < 10):
        raise Refusal("malformed", msg("`{name}` must be a whole number.", name=name))
    return int(text) if text else None


def _json(data: object, status: int = 200) -> Response:
    return Response(encoded(data), status, media_type="application/json")


def _download(text: str, name: str, kind: str) -> Response:
    name = "".join(c if c.isalnum() or c in "-. " else "_" for c in name[-100:])
    headers = {"content-disposition": f"attachment; filename*=UTF-8''{quote(name)}"}
    return Response(text.encode(errors="backslashreplace"), headers=headers, media_type=kind)


async def _refused(request: Request, fault: Exception) -> Response:
    refusal = refusal_of(fault) if isinstance(fault, DefinitionError) else fault
    assert isinstance(refusal, Refusal)
    status = _STATUS.get(refusal.reason, 400)
    return _json(refusal.to_json(_language(request)), status)


async def _no_link(request: Request) -> Response:
    advice = msg("Open the link that the host gave you.")
    return PlainTextResponse(advice.text(browser_language(request.headers)))


async def _catalogue(request: Request) -> Response:
    game = (await _authorized(request))[0].state.game
    tag = page_language(_language(request, game) or game.program.languages[0])
    return _json(await run_in_threadpool(page_catalogue, tag))


async def _page(request: Request) -> Response:
    await _authorized(request)
    return FileResponse(_STATIC / "index.html")


async def _rules(request: Request) -> Response:
    """The technical sheet. The page offers it only to the host, though it holds no secret."""
    game = (await _authorized(request))[0].state.game
    return _json(await _lobby(request).game_file.sheet(game, _language(request, game)))


async def _rulebook(request: Request) -> Response:
    (table, role, _), game_file = await _authorized(request), _lobby(request).game_file
    game, lang = table.state.game, _language(request, table.state.game)
    faults = await game_file.book_errors(game, lang) if role == "host" else []
    return _json({**await game_file.book(game, lang), "faults": faults})


async def _pictures(request: Request) -> Response:
    game, address = (await _authorized(request))[0].state.game, request.path_params.get("address")
    return await picture_response(_lobby(request).pictures, game, address)


async def _record(request: Request) -> Response:
    (table, role, _), kept = await _authorized(request), _number(request, "kept")
    if role != "host" and (kept is not None or not table.state.is_over):
        raise Refusal(
            "forbidden", msg("A record holds every secret, so it waits for the game's end.")
        )
    if role != "host" and not table.is_deal_public:
        raise Refusal(
            "forbidden",
            msg("The seed and the record stay secret: an unfinished game has the same deal."),
        )
    record = table.notebook.published(table.record() if kept is None else await table.kept(kept))
    name = f"{record['game']}-{table.number}{f'-{kept}' if kept else ''}.json"
    return _download(record_text(record), name, "application/json")


async def _scenario(request: Request) -> Response:
    state = (await _as_host(request)).state_at(_number(request, "at"))
    name = request.query_params.get("name", "")
    text = await scenarios.text(_lobby(request).game_file, state, name, _language(request))
    return _download(text, f"{state.game.name}-scenario.yaml", "application/yaml")


async def _open(request: Request) -> Response:
    here = await _as_host(request)
    content = bytearray()
    try:
        async for chunk in request.stream():
            content += chunk
            if len(content) > _LARGEST_RECORD:
                raise Refusal(
                    "too_large",
                    msg("A record has at most {most:,} bytes here.", most=_LARGEST_RECORD),
                )
    except ClientDisconnect:
        raise Refusal("malformed", msg("The record was cut short.")) from None
    async with once(_lobby(request), here, request.query_params.get("seen")):
        table = await _lobby(request).open_record(bytes(content))
    return _json({"link": link(table.settings.host_token)})


async def _socket(socket: WebSocket) -> None:
    await socket.accept()
    try:
        table, role, seat = await _authorized(socket)
    except (HTTPException, Refusal):
        await socket.close(_NO_TABLE)
        return
    # Messages queue here, so that a slow page holds up nobody else. A number closes the socket.
    outbox: asyncio.Queue[str | int] = asyncio.Queue()
    client = Client(_lobby(socket), table, role, seat, outbox.put_nowait)
    client.asked_lang = _asked_language(socket)
    redraws: RedrawQueue = socket.app.state.redraws
    token = socket.path_params["token"]

    def listen(only_seat: int | None) -> None:
        has_moved = seat is not None and token != table.settings.seat_tokens[seat]
        if table.settings.closed or has_moved or outbox.qsize() > _LONGEST_BACKLOG:
            table.listeners.remove(listen)
            outbox.put_nowait(_NO_TABLE if table.settings.closed else _TRY_AGAIN)
        elif only_seat in (None, client.seat) or client.everything:
            redraws.soon(client)

    sending = asyncio.create_task(_send_all(socket, outbox))
    table.listeners.append(listen)
    try:
        listen(None)
        redraws.now(client)
        while (message := await socket.receive())["type"] == "websocket.receive":
            if listen not in table.listeners or outbox.qsize() > _LONGEST_BACKLOG:
                break
            reply = await reply_to(client, message.get("text"))
            redraws.now(client)
            outbox.put_nowait(encoded(reply))
            await asyncio.sleep(0)
    finally:
        sending.cancel()
        redraws.forget(client)
        table.stopwatch.show(client, None)
        if listen in table.listeners:
            table.listeners.remove(listen)


async def _send_all(socket: WebSocket, outbox: asyncio.Queue[str | int]) -> None:
    with suppress(WebSocketDisconnect, RuntimeError):  # Either means that the page has gone.
        while isinstance(message := await outbox.get(), str):
            await socket.send_text(message)
        await socket.close(message)
