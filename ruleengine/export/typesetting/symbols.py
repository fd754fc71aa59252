"""The built-in pictures, read from the page's script, where they are drawn."""

from __future__ import annotations

import re
from functools import cache
from importlib.resources import files


@cache
def outlines() -> dict[str, str]:
    """Each picture's SVG path in a 24 × 24 box, by its name."""
    script = files("ruleengine").joinpath("web", "static", "board", "symbols.js")
    return dict(re.findall(r'^  (\w+): "(.+)",$', script.read_text(encoding="utf-8"), re.M))
