"""The messages that a page may send: their shapes, who may send each, and what it does."""

from __future__ import annotations

import json
import re
from collections.abc import Awaitable, Callable, Sequence
from contextlib import nullcontext
from dataclasses import dataclass
from typing import Any

from ruleengine.diagnostics import DefinitionError, printable
from ruleengine.engine import State
from ruleengine.i18n import joined, msg
from ruleengine.web.encoding import encoded
from ruleengine.web.refusals import Refusal, refusal_of
from ruleengine.web.routes.client import Client, Data
from ruleengine.web.routes.once import once
from ruleengine.web.routes.playtest import author, moment_seen
from ruleengine.web.tables import games, notes, reloading, scenarios, seating
from ruleengine.web.tables.drafts import Held
from ruleengine.web.tables.settings import Role, link

LARGEST_MESSAGE = 16 * 1024
_NOTHING = type(None)
_HAS_OWN_LINK = msg("That seat is played by its own link.")
Shape = dict[str, tuple[type, ...]]
"""The types that each key may have. A key that may be null may be left out."""
Handler = Callable[..., Awaitable[Data | None]]


@dataclass(frozen=True)
class _Request:
    roles: tuple[Role, ...]
    shape: Shape
    handler: Handler


_REQUESTS: dict[str, _Request] = {}
_ONLY_ONCE = {"again", "branch", "follow", "new", "restore"}
"""A repeat of any other changes nothing, or is refused because what it names is gone."""


def _request(*roles: Role, **shape: tuple[type, ...]) -> Callable[[Handler], Handler]:
    def register(handler: Handler) -> Handler:
        _REQUESTS[handler.__name__.removeprefix("_")] = _Request(("host", *roles), shape, handler)
        return handler

    return register


async def reply_to(client: Client, text: str | None) -> Data:
    """Does what the message asks and gives an `ok` reply, or changes nothing and refuses."""
    number = None
    try:
        message = _parsed(text)
        number = _fitted({"id": message.pop("id", None)}, {"id": (int, _NOTHING)})["id"]
        seen = _fitted({"seen": message.pop("seen", None)}, {"seen": (str, _NOTHING)})["seen"]
        kind = message.pop("type", None)
        if not isinstance(kind, str) or kind not in _REQUESTS:
            raise Refusal(
                "malformed", msg("`type` must be one of: {types}.", types=joined(_REQUESTS))
            )
        request = _REQUESTS[kind]
        if client.role not in request.roles:
            raise Refusal("forbidden", msg("This link does not allow that."))
        async with once(client.lobby, client.table, seen) if kind in _ONLY_ONCE else nullcontext():
            done = await request.handler(client, **_fitted(message, request.shape))
        return {"type": "ok", "id": number, **(done or {})}
    except DefinitionError as fault:
        return {"type": "refused", "id": number, **refusal_of(fault).to_json(client.page_lang)}
    except Refusal as refusal:
        return {"type": "refused", "id": number, **refusal.to_json(client.page_lang)}


def _parsed(text: str | None) -> Data:
    if text is not None and len(text.encode()) > LARGEST_MESSAGE:
        raise Refusal(
            "too_large", msg("A message has at most {most:,} bytes.", most=LARGEST_MESSAGE)
        )
    try:
        message = json.loads(text or "")
        encoded(message)
    except UnicodeEncodeError:
        raise Refusal("invalid", msg("A message must be valid Unicode text.")) from None
    except (ValueError, RecursionError):
        message = None
    if not isinstance(message, dict):
        raise Refusal("malformed", msg("A message is one JSON object, sent as text."))
    return message


def _fitted(given: object, shape: Shape) -> Data:
    if not isinstance(given, dict) or not given.keys() <= shape.keys():
        if not shape:
            raise Refusal("malformed", msg("Expected no other keys."))
        raise Refusal("malformed", msg("Expected only these keys: {keys}.", keys=joined(shape)))
    for key, types in shape.items():
        if type(given.get(key)) not in types:
            raise Refusal("malformed", msg("`{key}` is missing, or has the wrong type.", key=key))
    return {key: given.get(key) for key in shape}


def checked_language(lang: str) -> str:
    if not re.fullmatch(r"[A-Za-z0-9_-]{1,35}", lang):
        raise Refusal("invalid", msg("That is not a language tag."))
    return lang


def _own_seat(client: Client) -> int:
    if client.seat is None:
        raise Refusal("forbidden", msg("Choose a seat first."))
    if client.role != "seat" and client.seat in client.table.settings.away:
        raise Refusal("forbidden", _HAS_OWN_LINK)
    return client.seat


def _own_draft(client: Client, draft: str) -> Held:
    seat = _own_seat(client)
    if not client.plays_seat:
        raise Refusal("forbidden", msg("A bot plays this seat."))
    return client.table.drafts.named(seat, client.table.ask(seat), draft)


@_request("screen", "seat", ask=(str,), key=(str,))
async def _answer(client: Client, ask: str, key: str) -> None:
    await client.table.answer(_own_seat(client), ask, key)


@_request("screen", "seat", draft=(str,), key=(str,))
async def _pick(client: Client, draft: str, key: str) -> None:
    client.table.drafts.pick(_own_draft(client, draft), key)
    client.table.tell_listeners(client.seat)


@_request("screen", "seat", draft=(str,), picks=(list,))
async def _unpick(client: Client, draft: str, picks: list[object]) -> None:
    client.table.drafts.unpick(_own_draft(client, draft), picks)
    client.table.tell_listeners(client.seat)


@_request("screen", "seat", draft=(str,))
async def _confirm(client: Client, draft: str) -> None:
    held = _own_draft(client, draft)
    if not held.draft.can_send:
        raise Refusal("illegal", msg("There is more to pick first."))
    keys = [action.key for action in held.draft.actions]
    await client.table.answer(held.draft.seat, held.ask, *keys)


@_request("screen", "seat", "watch", lang=(str,))
async def _lang(client: Client, lang: str) -> None:
    client.asked_lang = checked_language(lang)
    client.show()


@_request("screen", "seat", seat=(int,), name=(str,))
async def _name(client: Client, seat: int, name: str) -> None:
    if client.role == "seat" and seat != client.seat:
        raise Refusal("forbidden", msg("You can name only your own seat."))
    await seating.rename(client.table, seat, name)


@_request("screen", seat=(int, _NOTHING), everything=(bool, _NOTHING), at=(int, _NOTHING))
async def _look(client: Client, seat: int | None, everything: bool | None, at: int | None) -> None:
    bots = client.table.settings.bots
    if everything and client.role != "host":
        raise Refusal("forbidden", msg("Only the host can see everything."))
    if seat is not None and not 0 <= seat < len(bots):
        raise Refusal("invalid", msg("There is no such seat."))
    if not everything and (at is not None or (seat is not None and bots[seat])):
        raise Refusal("forbidden", msg("The past and the bots' seats need the view of everything."))
    if not everything and seat in client.table.settings.away:
        raise Refusal("forbidden", _HAS_OWN_LINK)
    client.table.state_at(at)
    client.seat, client.everything, client.at = seat, bool(everything), at
    client.show()


@_request(seat=(int,), bot=(str, _NOTHING), away=(bool, _NOTHING), afresh=(bool, _NOTHING))
async def _seat(
    client: Client, seat: int, bot: str | None, away: bool | None, afresh: bool | None
) -> None:
    table = client.table
    game, edition = table.state.game, table.settings.edition
    await seating.reseat(table, seat, bot, is_away=bool(away), afresh=bool(afresh))
    if table.settings.edition != edition:
        await reloading.after_going_back(table, game)


@_request("seat")
async def _claim(client: Client) -> None:
    if client.role != "seat" or client.seat is None:
        raise Refusal("forbidden", msg("This link does not allow that."))
    await seating.claim(client.table, client.seat)


@_request(at=(int,))
async def _branch(client: Client, at: int) -> None:
    game = client.table.state.game
    await games.branch(client.table, at)
    client.at = None
    await reloading.after_going_back(client.table, game)


@_request(kept=(int,))
async def _restore(client: Client, kept: int) -> None:
    await games.restore(client.table, kept)
    client.at = None


@_request(kept=(int,), name=(str,))
async def _name_kept(client: Client, kept: int, name: str) -> None:
    await games.name_kept(client.table, kept, name)


@_request(kept=(int,))
async def _remove_kept(client: Client, kept: int) -> None:
    await games.remove_kept(client.table, kept)


@_request()
async def _again(client: Client) -> None:
    await games.deal_again(client.table)
    client.at = None


@_request("screen", "seat")
async def _rematch(client: Client) -> None:
    own = [client.seat] if client.role == "seat" and client.seat is not None else None
    await games.ask_for_rematch(client.table, own or client.table.settings.people_here)


@_request()
async def _follow(client: Client) -> None:
    await reloading.reload(client.table, adopt=True)


@_request(offer=(str,))
async def _carry_on(client: Client, offer: str) -> None:
    await reloading.carry_on(client.table, offer)


@_request(offer=(str,))
async def _replay(client: Client, offer: str) -> None:
    await reloading.replay_from_start(client.table, offer)


@_request(name=(str,), at=(int, _NOTHING))
async def _scenario(client: Client, name: str, at: int | None) -> Data:
    state = client.table.state_at(at)
    path = await scenarios.save(client.lobby.game_file, state, name, client.page_lang)
    return {"file": printable(str(path))}


@_request(
    seats=(list,), options=(dict, _NOTHING), seed=(int, str, _NOTHING), with_guests=(bool, _NOTHING)
)
async def _new(
    client: Client,
    seats: list[Any],
    options: Data | None,
    seed: int | str | None,
    with_guests: bool | None,
) -> Data:
    shape: Shape = {"name": (str, _NOTHING), "bot": (str, _NOTHING), "away": (bool, _NOTHING)}
    fitted = [_fitted(seat, shape) for seat in seats]
    away = [number for number, seat in enumerate(fitted) if seat["away"]]
    if isinstance(seed, str):  # JavaScript would round a long number.
        if not re.fullmatch(r"-?[0-9]{1,4300}", seed):
            raise Refusal("malformed", msg("`{name}` must be a whole number.", name="seed"))
        seed = int(seed)
    options = _fitted(options or {}, dict.fromkeys(options or (), (int, bool, str)))
    names, bots = [seat["name"] or "" for seat in fitted], [seat["bot"] for seat in fitted]
    table = await client.lobby.new_table(names, bots, options, seed, away)
    if with_guests:
        await client.lobby.move_guests(client.table, table)
    return {"link": link(table.settings.host_token)}


@_request(table=(int,))
async def _close(client: Client, table: int) -> Data:
    if table == client.table.number:
        raise Refusal("invalid", msg("A table can be closed only from another."))
    return {"file": printable(str(await client.lobby.close_table(table)))}


@_request(table=(int,))
async def _reopen(client: Client, table: int) -> Data:
    return {"link": link((await client.lobby.reopen_table(table)).settings.host_token)}


_ANYONE: tuple[Role, ...] = ("screen", "seat", "watch")
_WRITER: Shape = {"seat": (int, _NOTHING), "browser": (str, _NOTHING)}
_MOMENT: Shape = {
    "edition": (int,),
    "lines": (int,),
    "viewer": (int, _NOTHING),
    "at": (int, _NOTHING),
}
"""What a page showed: so many lines of a viewer's story, or a position that the host went to."""


def _author(client: Client, seat: int | None, browser: str | None) -> notes.Author:
    return author(client.table, client.role, client.seat, seat, browser)


@_request(*_ANYONE, note=(str,), text=(str,), moment=(dict, _NOTHING), **_WRITER)
async def _note(client: Client, note: str, text: str, moment: Data | None, **writer: Any) -> None:
    table = client.table
    seen = _fitted(moment, _MOMENT) if moment else None
    if seen and seen["viewer"] not in (None, *range(len(table.settings.bots))):
        raise Refusal("invalid", msg("There is no such seat."))

    def moment_in(states: Sequence[State]) -> State:
        if seen is None:
            return states[-1]
        if seen["at"] is not None and client.role == "host":
            return states[max(0, min(int(seen["at"]), len(states) - 1))]
        return moment_seen(states, seen["viewer"], seen["lines"])

    edition = seen["edition"] if seen else table.settings.edition
    await notes.write(table, _author(client, **writer), note, text, edition, moment_in)


@_request(*_ANYONE, note=(str,), **_WRITER)
async def _remove_note(client: Client, note: str, **writer: Any) -> None:
    await notes.remove(client.table, _author(client, **writer), note)


@_request(*_ANYONE, note=(str,), **_WRITER)
async def _share_note(client: Client, note: str, **writer: Any) -> None:
    await notes.share(client.table, _author(client, **writer), note)


@_request(*_ANYONE, sitting=(str,), stars=(int, _NOTHING), text=(str, _NOTHING), **_WRITER)
async def _rate(
    client: Client, sitting: str, stars: int | None, text: str | None, **writer: Any
) -> None:
    await notes.rate(client.table, _author(client, **writer), sitting, stars, text or "")


@_request(*_ANYONE, sitting=(str, _NOTHING), **_WRITER)
async def _own_notes(client: Client, sitting: str | None, **writer: Any) -> Data:
    return notes.written_by(client.table, _author(client, **writer), sitting)


@_request(*_ANYONE, is_writing=(bool,))
async def _writing(client: Client, is_writing: bool) -> None:
    client.is_writing = is_writing
    client.show()
