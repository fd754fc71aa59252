"""ASGI middleware against DNS rebinding and cross-site requests.

`Host` must name this server, and any `Origin` must be its own. Responses get security headers.
"""

from __future__ import annotations

import ipaddress
import re
from collections.abc import Iterable

from starlette.datastructures import Headers, MutableHeaders
from starlette.responses import PlainTextResponse
from starlette.types import ASGIApp, Receive, Scope, Send
from starlette.types import Message as Event

from ruleengine.i18n import Message, msg
from ruleengine.web.routes.catalogue import browser_language

_HOST = re.compile(r"(?:\[([0-9a-f:.]+)\]|([a-z0-9._-]+))(?::[0-9]{1,5})?")
_HEADERS = {
    "content-security-policy": (
        "default-src 'self'; img-src 'self' data: blob:; object-src 'none'; base-uri 'none'; "
        "form-action 'none'; frame-ancestors 'none'"
    ),
    "cross-origin-resource-policy": "same-origin",
    "referrer-policy": "same-origin",
    "x-content-type-options": "nosniff",
}


class OriginCheck:
    def __init__(self, app: ASGIApp, names: Iterable[str], is_shared: bool) -> None:
        """A shared server also answers to any numeric address: only a name can be rebound."""
        self._app, self._is_shared = app, is_shared
        self._names = {"localhost", *(name.lower() for name in names)}

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def send_with_headers(message: Event) -> None:
            if message["type"] == "http.response.start":
                keep = "no-cache" if scope["path"].startswith("/static/") else "no-store"
                MutableHeaders(scope=message).update({**_HEADERS, "cache-control": keep})
            await send(message)

        headers = Headers(scope=scope)
        objection = self._objection(headers)
        if objection is None:
            await self._app(scope, receive, send_with_headers)
        elif scope["type"] == "websocket":
            await send({"type": "websocket.close", "code": 1008})
        else:
            text = objection.text(browser_language(headers))
            await PlainTextResponse(text, 403)(scope, receive, send_with_headers)

    def _objection(self, headers: Headers) -> Message | None:
        host = headers.get("host", "").lower()
        named = _HOST.fullmatch(host)
        if not named or not self._answers_to(named[1] or named[2]):
            return msg(
                "This server does not answer to that name. Its host can add --allow-host NAME."
            )
        own = (f"http://{host}", f"https://{host}")
        if any(origin.lower() not in own for origin in headers.getlist("origin")):
            return msg("This server takes requests only from its own page.")
        return None

    def _answers_to(self, name: str) -> bool:
        try:
            return ipaddress.ip_address(name).is_loopback or self._is_shared or name in self._names
        except ValueError:
            return name in self._names
