"""Keys such as `gain(p, amount)`, which name a function and its values."""

from __future__ import annotations

import re

from ruleengine.diagnostics import error
from ruleengine.document.nodes import Scalar
from ruleengine.i18n import msg, problem
from ruleengine.language.reading import check_name

_SIGNATURE = re.compile(r"\s*([^\s()]+)\s*(?:\(([^()]*)\))?\s*")


def signature(key: Scalar) -> tuple[str, tuple[str, ...]]:
    match = _SIGNATURE.fullmatch(key.text)
    if match is None:
        raise error(
            key.place,
            problem("bad-signature", "cannot read `{name}`", name=key.text),
            msg("write it like `gain(p, amount)`"),
        )
    listed = (match[2] or "").strip()
    parameters = tuple(part.strip() for part in listed.split(",")) if listed else ()
    for name in (match[1], *parameters):
        check_name(name, key.place)
    if len(set(parameters)) < len(parameters):
        raise error(
            key.place,
            problem(
                "duplicate-name", "`{name}` gives two of its values the same name", name=match[1]
            ),
        )
    return match[1], parameters
