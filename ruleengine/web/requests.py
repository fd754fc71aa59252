"""The messages that a page may send: their shapes, who may send each, and what it does."""

from __future__ import annotations

import json
import re
from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from typing import Any

from ruleengine.diagnostics import DefinitionError
from ruleengine.web import scenarios
from ruleengine.web.faults import Refusal, diagnostics
from ruleengine.web.settings import Role, link
from ruleengine.web.viewer import Data, Viewer

LARGEST_MESSAGE = 16 * 1024
_NOTHING = type(None)
Shape = dict[str, tuple[type, ...]]
"""The types that each key may have. A key that may be null may be left out."""
Handler = Callable[..., Awaitable[Data | None]]


@dataclass(frozen=True)
class _Request:
    roles: tuple[Role, ...]
    shape: Shape
    handler: Handler


_REQUESTS: dict[str, _Request] = {}


def _request(*roles: Role, **shape: tuple[type, ...]) -> Callable[[Handler], Handler]:
    def register(handler: Handler) -> Handler:
        _REQUESTS[handler.__name__.removeprefix("_")] = _Request(("host", *roles), shape, handler)
        return handler

    return register


async def reply_to(viewer: Viewer, text: str | None) -> Data:
    """Does what the message asks, or else nothing at all."""
    number = None
    try:
        message = _parsed(text)
        number = _fitted({"id": message.pop("id", None)}, {"id": (int, _NOTHING)})["id"]
        kind = message.pop("type", None)
        if not isinstance(kind, str) or kind not in _REQUESTS:
            raise Refusal("malformed", f"`type` must be one of: {', '.join(_REQUESTS)}.")
        request = _REQUESTS[kind]
        if viewer.role not in request.roles:
            raise Refusal("forbidden", "This link does not allow that.")
        done = await request.handler(viewer, **_fitted(message, request.shape))
        return {"type": "ok", "id": number, **(done or {})}
    except DefinitionError as fault:
        return {"type": "refused", "id": number, **refusal_of(fault).to_json()}
    except Refusal as refusal:
        return {"type": "refused", "id": number, **refusal.to_json()}


def refusal_of(fault: DefinitionError) -> Refusal:
    found = diagnostics(fault, "") if fault.diagnostics else [fault]
    return Refusal("invalid", "\n".join(map(str, found)))


def _parsed(text: str | None) -> Data:
    if text is not None and len(text.encode()) > LARGEST_MESSAGE:
        raise Refusal("too_large", f"A message has at most {LARGEST_MESSAGE:,} bytes.")
    try:
        message = json.loads(text or "")
    except (ValueError, RecursionError):
        message = None
    if not isinstance(message, dict):
        raise Refusal("malformed", "A message is one JSON object, sent as text.")
    return message


def _fitted(given: object, shape: Shape) -> Data:
    if not isinstance(given, dict) or not given.keys() <= shape.keys():
        raise Refusal("malformed", f"Expected only these keys: {', '.join(shape) or 'none'}.")
    for key, types in shape.items():
        if type(given.get(key)) not in types:
            raise Refusal("malformed", f"`{key}` is missing, or has the wrong type.")
    return {key: given.get(key) for key in shape}


def checked_language(lang: str) -> str:
    if not re.fullmatch(r"[A-Za-z0-9_-]{1,35}", lang):
        raise Refusal("invalid", "That is not a language tag.")
    return lang


@_request("screen", "seat", ask=(str,), key=(str,))
async def _answer(viewer: Viewer, ask: str, key: str) -> None:
    if viewer.seat is None:
        raise Refusal("forbidden", "Choose a seat first.")
    await viewer.table.answer(viewer.seat, ask, key)


@_request("screen", "seat", "watch", lang=(str,))
async def _lang(viewer: Viewer, lang: str) -> None:
    viewer.lang = checked_language(lang)
    viewer.show()


@_request("screen", "seat", seat=(int,), name=(str,))
async def _name(viewer: Viewer, seat: int, name: str) -> None:
    if viewer.role == "seat" and seat != viewer.seat:
        raise Refusal("forbidden", "You can name only your own seat.")
    await viewer.table.rename(seat, name)


@_request("screen", seat=(int, _NOTHING), everything=(bool, _NOTHING), at=(int, _NOTHING))
async def _look(viewer: Viewer, seat: int | None, everything: bool | None, at: int | None) -> None:
    bots = viewer.table.settings.bots
    if everything and viewer.role != "host":
        raise Refusal("forbidden", "Only the host can see everything.")
    if seat is not None and not 0 <= seat < len(bots):
        raise Refusal("invalid", "There is no such seat.")
    if not everything and (at is not None or (seat is not None and bots[seat])):
        raise Refusal("forbidden", "The past and the bots' seats need the view of everything.")
    viewer.table.state_at(at)
    viewer.seat, viewer.everything, viewer.at = seat, bool(everything), at
    viewer.show()


@_request(seat=(int,), bot=(str, _NOTHING))
async def _seat(viewer: Viewer, seat: int, bot: str | None) -> None:
    await viewer.table.reseat(seat, bot)


@_request(at=(int,))
async def _branch(viewer: Viewer, at: int) -> None:
    await viewer.table.branch(at)
    viewer.at = None


@_request(kept=(int,))
async def _restore(viewer: Viewer, kept: int) -> None:
    await viewer.table.restore(kept)
    viewer.at = None


@_request()
async def _again(viewer: Viewer) -> None:
    await viewer.table.deal_again()
    viewer.at = None


@_request()
async def _follow(viewer: Viewer) -> None:
    await viewer.table.reload(adopt=True)


@_request(name=(str,), at=(int, _NOTHING))
async def _scenario(viewer: Viewer, name: str, at: int | None) -> Data:
    path = await scenarios.save(viewer.room.rulebook, viewer.table.state_at(at), name)
    return {"file": str(path)}


@_request(seats=(list,), options=(dict, _NOTHING), seed=(int, _NOTHING))
async def _new(viewer: Viewer, seats: list[Any], options: Data | None, seed: int | None) -> Data:
    fitted = [_fitted(seat, {"name": (str, _NOTHING), "bot": (str, _NOTHING)}) for seat in seats]
    options = _fitted(options or {}, dict.fromkeys(options or (), (int, bool, str)))
    names, bots = [seat["name"] or "" for seat in fitted], [seat["bot"] for seat in fitted]
    table = await viewer.room.new_table(names, bots, options, seed)
    return {"link": link(table.settings.host_token)}


@_request(table=(int,))
async def _close(viewer: Viewer, table: int) -> Data:
    if table == viewer.table.number:
        raise Refusal("invalid", "A table can be closed only from another.")
    return {"file": str(await viewer.room.close_table(table))}
