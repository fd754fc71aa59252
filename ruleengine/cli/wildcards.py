"""Expands `*.yaml` and the like, which the shells of Windows leave to the program."""

from __future__ import annotations

import glob
import os
from argparse import Namespace

from ruleengine.i18n import Message, msg

_LISTS = ("games", "more", "records")
_SINGLES = ("game", "a", "b", "base", "file", "resume", "since")
"""The arguments that name files to read."""


def _matches(name: str) -> list[str]:
    """The files that a name stands for, in order. A name that exists or matches nothing is kept."""
    if os.path.lexists(name):
        return [name]
    # Brackets are ordinary in the names of folders, so they are first taken as they are.
    for pattern in (name.replace("[", "[[]"), name):
        if found := glob.glob(pattern, recursive=True):
            return sorted(found)
    return [name]


def expand(arguments: Namespace) -> Message | None:
    """Changes the arguments in place. Objects if several files match where one is wanted."""
    given = vars(arguments)
    for key in _LISTS:
        if isinstance(given.get(key), list):
            given[key] = [match for name in given[key] for match in _matches(name)]
    for key in _SINGLES:
        if not given.get(key):
            continue
        first, *rest = _matches(name := str(given[key]))
        given[key] = type(given[key])(first)
        if key == "game" and "more" in given:
            given["more"][:0] = rest
        elif key == "a" and len(rest) == 1 and not given["b"]:
            given["b"] = rest[0]
        elif rest:
            return msg(
                "`{pattern}` matches several files, such as `{first}` and `{second}`: name one",
                pattern=name,
                first=first,
                second=rest[0],
            )
    return None
