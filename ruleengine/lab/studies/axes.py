"""Reads `--vary`: the options, cells or player counts to vary, each with its values."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Callable, Mapping, Sequence
from itertools import product
from math import prod

from ruleengine.diagnostics import UsageError
from ruleengine.i18n import msg
from ruleengine.language import Cell, OptionSpec, Setting

Axes = Mapping[str, Sequence[Setting]]

_SPAN = re.compile(r"([-+]?[0-9]{1,10})\s*(?:\.\.\.?|。。|~|〜)\s*([-+]?[0-9]{1,10})")
_ITEM = re.compile(r"(?:[\[(［（【][^\])］）】]*[\])］）】]|[^,，、])+")
"""A comma in brackets belongs to its value."""
_MOST_POINTS = 500


def all_values(spec: OptionSpec) -> Sequence[Setting]:
    """Every value that the option allows. Empty if it has no bounds."""
    if isinstance(spec.default, bool):
        return [False, True]
    if spec.words:
        return [setting for word in spec.words if (setting := spec.read(word)) is not None]
    return [] if spec.least is None or spec.most is None else range(spec.least, spec.most + 1)


def option_values(name: str, spec: OptionSpec, text: str | None) -> Sequence[Setting]:
    """The values that `text` lists, or with no text all of them."""

    def read(word: str) -> Setting:
        if (setting := spec.read(word)) is None:
            raise UsageError(
                msg(
                    "`{name}` must be {allowed}, not `{word}`",
                    name=name,
                    allowed=spec.allowed,
                    word=word,
                )
            )
        return setting

    values = all_values(spec) if text is None else _listed(name, text, read)
    if spec.words and isinstance(values, range):
        values = [value for value in all_values(spec) if value in values]
    return _some(name, values)


def cell_values(cell: Cell, text: str | None) -> Sequence[Setting]:
    """As `option_values`. A number in a cell has no bounds, so it needs a text."""
    if text is None:
        return _some(cell.name, cell.choices)
    if cell.is_list and not re.search(r"[\[［【]", text):
        raise UsageError(
            msg(
                "`{name}` is a list: put each value in brackets, as in `{name}={example}`",
                name=cell.name,
                example=cell.present or "[]",
            )
        )
    return _some(cell.name, _listed(cell.name, text, cell.read))


def _some(name: str, values: Sequence[Setting]) -> Sequence[Setting]:
    if not values:
        raise UsageError(
            msg("`{name}` has no bounds: give its values, as in `{name}=1..5`", name=name)
        )
    return values


def _listed(name: str, text: str, read: Callable[[str], Setting]) -> Sequence[Setting]:
    """`1,2,5`, `1..5` or `none,1..5`. One span alone stays a range, so it can be very long."""
    parts = [
        _span(name, item, read) or [read(item.strip())] for item in _ITEM.findall(text) or [""]
    ]
    if len(parts) == 1:
        return parts[0]
    _check_size(sum(map(len, parts)))
    return list(dict.fromkeys(value for part in parts for value in part))


def _span(name: str, text: str, read: Callable[[str], Setting]) -> range | None:
    span = _SPAN.fullmatch(unicodedata.normalize("NFKC", text).strip())
    if span is None:
        return None
    low, high = map(read, span.groups())
    if type(low) is not int or type(high) is not int:
        raise UsageError(
            msg("`{name}` is not a number: list its values, with commas between", name=name)
        )
    if low > high:
        raise UsageError(
            msg("in `{name}={text}`, write the smaller number first", name=name, text=text)
        )
    return range(low, high + 1)


def size(axes: Axes) -> int:
    return prod(map(len, axes.values()))


def grid(axes: Axes) -> list[dict[str, Setting]]:
    """Every combination of the axes' values. Raises `UsageError` if there are too many."""
    _check_size(size(axes))
    return [dict(zip(axes, values, strict=True)) for values in product(*axes.values())]


def _check_size(points: int) -> None:
    if points > _MOST_POINTS:
        raise UsageError(
            msg(
                "that is {size:,} combinations, and the most is {most}: try `tune`",
                size=points,
                most=_MOST_POINTS,
            )
        )
