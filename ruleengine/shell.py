"""Commands written out for a person to copy into a shell."""

from __future__ import annotations

import os
import shlex
import subprocess
from collections.abc import Sequence


def command_line(words: Sequence[str]) -> str:
    """Joins the words, with the quoting that this system's shell needs."""
    return subprocess.list2cmdline(words) if os.name == "nt" else shlex.join(words)
