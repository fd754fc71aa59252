"""Where a save says that its images are."""

from __future__ import annotations

import re
from pathlib import PurePath
from urllib.parse import quote, urlsplit

from ruleengine.diagnostics import UsageError
from ruleengine.i18n import msg

_LONE_PERCENT = re.compile(r"%(?![0-9A-Fa-f]{2})")
_TO_QUOTE = re.compile("[%#?\udc80-\udcff]")
"""What a URL would misread, and Python's stand-ins for bytes that the locale cannot decode."""


def local_base(folder: PurePath) -> str:
    """The program itself writes a path after `file:///` with its spaces and letters unquoted."""
    path = _TO_QUOTE.sub(lambda mark: quote(mark[0], errors="surrogateescape"), folder.as_posix())
    path = path.rstrip("/")
    return f"file:{path}/" if path.startswith("//") else f"file:///{path.lstrip('/')}/"


def hosted_base(url: str) -> str:
    """A web folder's address, quoted once, and ready for a file's name to be added."""
    try:
        parts = urlsplit(url.strip())
        host = parts.netloc.encode("idna").decode()
        path = quote(_LONE_PERCENT.sub("%25", parts.path), safe="/%:@!$&'()*+,;=")
        is_web = parts.scheme in ("http", "https") and parts.hostname and parts.port != 0
    except ValueError:
        is_web = False
    if not is_web or " " in host or "\\" in host:
        raise UsageError(
            msg(
                "`--base-url` takes the web address of a folder, such as "
                "https://example.com/my-game/, not `{url}`",
                url=url,
            )
        )
    if parts.query or parts.fragment or "@" in host:
        raise UsageError(
            msg(
                "`--base-url` cannot have a password, a `?` or a `#`, since each image's name is "
                "added to its end and every player sees it. Give the plain address of a folder."
            )
        )
    return f"{parts.scheme}://{host}{path.rstrip('/')}/"
