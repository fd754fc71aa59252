"""Rich's console, on the guarded streams."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Any, TextIO

from rich.console import Console, ConsoleOptions, RenderableType
from rich.segment import Segment

from ruleengine.cli.streams import unfiltered
from ruleengine.control_characters import for_terminal


class SafeConsole(Console):
    """Rich's own escape sequences reach the terminal, and none in the text that it draws."""

    def __init__(self, stream: TextIO, **settings: Any) -> None:
        super().__init__(file=unfiltered(stream), **settings)

    def render(
        self, renderable: RenderableType, options: ConsoleOptions | None = None
    ) -> Iterable[Segment]:
        for segment in super().render(renderable, options):
            yield segment if segment.control else Segment(for_terminal(segment.text), segment.style)
