"""Standard output and standard error, through which everything that a command prints must pass.

Text cannot drive the terminal. A failed write never raises, so a command goes on to write its
files and to find its true exit status.
"""

from __future__ import annotations

import io
import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager, redirect_stderr, redirect_stdout, suppress
from typing import TextIO, cast

from ruleengine.control_characters import for_terminal


class _Borrowed(io.TextIOBase):
    """Stands in for a stream, and never closes it."""

    def __init__(self, stream: TextIO) -> None:
        self.stream = stream

    def flush(self) -> None:
        self.stream.flush()

    def close(self) -> None:
        pass

    def isatty(self) -> bool:
        return self.stream.isatty()

    def fileno(self) -> int:
        return self.stream.fileno()

    @property
    def encoding(self) -> str:  # type: ignore[override]
        return self.stream.encoding


class _Forgiving(_Borrowed):
    """Remembers the first failure, and drops all that is written after it."""

    failure: OSError | None = None

    def write(self, text: str) -> int:
        try:
            if not self.failure:
                self.stream.write(text)
        except OSError as failure:
            self._give_up(failure)
        return len(text)

    def flush(self) -> None:
        try:
            if not self.failure:
                self.stream.flush()
        except OSError as failure:
            self._give_up(failure)

    def _give_up(self, failure: OSError) -> None:
        self.failure = failure
        # Python flushes the stream again on its way out, and would report that failure too.
        with suppress(OSError), open(os.devnull, "wb") as nowhere:
            os.dup2(nowhere.fileno(), self.fileno())


class _Guarded(_Borrowed):
    def __init__(self, stream: TextIO | None) -> None:
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding=None if stream.isatty() else "utf-8", errors="replace")
        self.unfiltered = cast(TextIO, _Forgiving(stream or io.StringIO()))
        super().__init__(self.unfiltered)

    def write(self, text: str) -> int:
        self.stream.write(for_terminal(text))
        return len(text)


@contextmanager
def guarded() -> Iterator[None]:
    """Guards both streams during the block."""
    out, err = cast(TextIO, _Guarded(sys.stdout)), cast(TextIO, _Guarded(sys.stderr))
    with redirect_stdout(out), redirect_stderr(err):
        yield


def unfiltered(stream: TextIO) -> TextIO:
    """The stream for a writer of escape sequences, which must disarm its own text."""
    return getattr(stream, "unfiltered", stream)


def failure_of(stream: TextIO) -> OSError | None:
    """Flushes the stream, and tells why nobody gets what is written to it, if that is so."""
    stream.flush()
    return getattr(unfiltered(stream), "failure", None)


def lost_output(stream: TextIO) -> OSError | None:
    """As `failure_of`, but a reader that has had enough, such as `head`, is no failure."""
    if (failure := failure_of(stream)) is None:
        return None
    from ruleengine.files import is_closed_pipe  # Importing it would slow `--help`.

    return None if is_closed_pipe(failure) else failure
