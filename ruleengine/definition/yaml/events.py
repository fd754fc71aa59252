"""PyYAML's stream of parsing events, from libyaml."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

import yaml


def events(text: str) -> Iterator[Any]:
    """Events only: nothing in the text is ever constructed as a Python object."""
    mark: Any = yaml.Mark("", 0, 0, 0, None, 0)
    try:
        for event in yaml.parse(text, yaml.CBaseLoader):
            mark = event.end_mark
            yield event
    except UnicodeDecodeError as fault:  # A tag's `%` escapes need not spell a character.
        raise yaml.MarkedYAMLError(problem=fault.reason, problem_mark=mark) from None
