"""JSON for the page.

UTF-8 cannot hold a lone surrogate, so one is stopped where it enters. A request with one is
refused, records and saved tables go through `well_formed`, and file names through `printable`.
"""

from __future__ import annotations

import json
from typing import Any

import msgspec


def encoded(message: object) -> str:
    """Whole numbers may be of any size. Raises `UnicodeEncodeError` for a lone surrogate."""
    return msgspec.json.encode(message).decode()


def well_formed(data: Any) -> Any:
    """The same JSON data, with U+FFFD in place of each lone surrogate."""
    units = json.dumps(data, ensure_ascii=False).encode("utf-16", "surrogatepass")
    return json.loads(units.decode("utf-16", "replace"))
