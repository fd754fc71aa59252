"""Builds one Python function, line by line.

Only whole numbers and names made here ever reach the source. Anything else, such as a message
or a place in a file, is handed to the function as an object, so no text from a game is run.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import lru_cache
from types import CodeType, FrameType
from typing import Any, TypeAlias

from ruleengine.diagnostics import Place
from ruleengine.engine.state.position import Frame, Position

Closure: TypeAlias = Callable[[Position, Frame], Any]
_FILE = "<rules>"


class Writer:
    """In the function, `s` is the position and `f` the frame."""

    def __init__(self, *parameters: str) -> None:
        self.lines = [f"def run({', '.join(('s', 'f', *parameters))}):"]
        self.objects: dict[str, object] = {}
        self.depth = 1
        self._names = 0

    def line(self, text: str) -> None:
        self.lines.append(" " * self.depth + text)

    @contextmanager
    def under(self, heading: str) -> Iterator[None]:
        self.line(f"{heading}:")
        self.depth += 1
        yield
        self.depth -= 1

    @contextmanager
    def aside(self) -> Iterator[list[str]]:
        """Collects the lines written inside, one level in, for the caller to place."""
        outer, self.lines = self.lines, []
        self.depth += 1
        yield self.lines
        self.depth -= 1
        self.lines = outer

    @contextmanager
    def at(self, place: Place) -> Iterator[None]:
        """Marks the lines written inside with comments, from which `running_place` works."""
        self.lines.append(f"#{self.object(place)}")
        yield
        self.lines.append("#")

    def name(self) -> str:
        self._names += 1
        return f"t{self._names}"

    def keep(self, value: str) -> str:
        """A name for the value, so that it is worked out once."""
        if value.isidentifier() or value.isdigit():
            return value
        name = self.name()
        self.line(f"{name} = {value}")
        return name

    def object(self, value: object) -> str:
        """A name by which the function can reach the object."""
        name = f"k{len(self.objects)}"
        self.objects[name] = value
        return name

    def fail_if(self, condition: str, fault: Callable[..., Exception], *details: Any) -> None:
        """Writes a line that raises `fault(*details)` if the condition holds."""
        self.line(f"if {condition}: raise {self.object(fault)}(*{self.object(details)})")

    def finish(self) -> Callable[..., Any]:
        namespace: dict[str, Any] = {**self.objects, "__builtins__": _BUILT_INS}
        source = namespace["__source__"] = "\n".join(self.lines)
        exec(_compiled(source), namespace)
        function: Callable[..., Any] = namespace["run"]
        return function


def running_place(frame: FrameType | None) -> Place | None:
    """The place in the rules for which that Python frame, or one that called it, is working."""
    while frame is not None:
        if frame.f_code.co_filename == _FILE:
            lines, marks = frame.f_globals.get("__source__", "").split("\n"), list[str]()
            # Python lets another thread look only at a function's start, and after a call or loop.
            for line in lines[: max(3, frame.f_lineno or 0)]:
                if line.startswith("#"):
                    marks = [*marks, line[1:]] if line[1:] else marks[:-1]
            if marks:
                place: Place = frame.f_globals[marks[-1]]
                return place
        frame = frame.f_back
    return None


@lru_cache(maxsize=8_192)
def _compiled(source: str) -> CodeType:
    """Most stretches of a game are written alike for every player count and option."""
    return compile(source, _FILE, "exec")


_BUILT_INS = {function.__name__: function for function in (len, range, tuple)}
