"""The table of built-in functions, and the decorator that adds one to it."""

from __future__ import annotations

from collections.abc import Callable

from ruleengine.language.lowering.body import BuiltIn
from ruleengine.language.symbols.entries import Typed

BUILT_IN: dict[str, BuiltIn] = {}
Lowering = Callable[..., Typed | None]


def built_in(usage: str, is_step: bool = False) -> Callable[[Lowering], Lowering]:
    """Registers `lower(body, at, *arguments)`. In `usage`, `x?` is optional and `...` is more."""

    def register(lower: Lowering) -> Lowering:
        name, listed = usage.rstrip(")").split("(")
        parameters = listed.split(", ") if listed else []
        least = sum(not parameter.endswith(("?", "...")) for parameter in parameters)
        most = 100 if parameters[-1:] == ["..."] else len(parameters)
        BUILT_IN[name] = BuiltIn(lower, usage.replace("?", ""), least, most, is_step)
        return lower

    return register
