"""PyYAML's stream of events, from its C parser where that is installed."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

import yaml

USE_C_PARSER = yaml.__with_libyaml__


class _PythonParser(yaml.BaseLoader):
    """Like the C parser, accepts a tab between words and a `?` at the end of a word."""

    def peek(self, index: int = 0) -> str:
        char: str = self.buffer[self.pointer + index]
        if char == "\t" and self.column + index > max(self.indent, 0):
            return " "
        if char == "?" and self.flow_level and self.buffer[self.pointer + index - 1] not in "[{, ":
            return "."
        return char


def events(text: str) -> Iterator[Any]:
    """Events only: nothing in the text is ever constructed as a Python object."""
    parser: Any = yaml.CBaseLoader(text) if USE_C_PARSER else _PythonParser(text)
    mark = yaml.Mark("", 0, 0, 0, None, 0)
    try:
        while parser.check_event():
            event = parser.get_event()
            if not USE_C_PARSER and isinstance(event, yaml.ScalarEvent):
                event.value.encode()  # Refuses half of a surrogate pair, as the C parser does.
            mark = event.end_mark
            yield event
    except (ValueError, OverflowError):
        raise yaml.MarkedYAMLError(problem="invalid escape", problem_mark=mark) from None
