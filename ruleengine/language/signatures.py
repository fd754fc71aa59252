"""Checks keys such as `gain(p, amount = 1)`, which name a function and its inputs."""

from __future__ import annotations

from ruleengine.diagnostics import error
from ruleengine.document.nodes import Scalar
from ruleengine.i18n import msg, problem
from ruleengine.language.reading import check_name
from ruleengine.language.symbols.entries import Inputs
from ruleengine.syntax import expressions as sx
from ruleengine.syntax.parser import parse_expression
from ruleengine.syntax.signatures import split_signature


def signature(key: Scalar) -> tuple[str, Inputs]:
    """The function's name and its inputs. Raises if the key is not a valid signature."""
    written = split_signature(key)
    if written is None:
        raise error(
            key.place,
            problem("bad-signature", "cannot read `{name}`", name=key.text),
            msg("write it like `gain(p, amount)`"),
        )
    names = tuple(each.name for each in written.inputs)
    for name in (written.name, *names):
        check_name(name, key.place)
    if len(set(names)) < len(names):
        raise error(
            key.place,
            problem(
                "duplicate-name",
                "`{name}` gives two of its values the same name",
                name=written.name,
            ),
        )
    defaults: dict[str, sx.Syntax] = {}
    for each in written.inputs:
        if each.default is not None:
            defaults[each.name] = parse_expression(key, each.default.start, each.default.end)
        elif defaults:
            raise error(
                each.at.place,
                problem("missing-default", "`{name}` needs a default too", name=each.name),
                msg("put the inputs that have defaults last"),
            )
    return written.name, Inputs(names, defaults)
