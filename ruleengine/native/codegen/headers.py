"""Reads the fixed parts of the C."""

from __future__ import annotations

from functools import cache
from importlib.resources import files


@cache
def header(name: str) -> str:
    """The text of a file under `ruleengine/native`, such as `arena/facts.h`."""
    return files("ruleengine.native").joinpath(name).read_text(encoding="utf-8")
