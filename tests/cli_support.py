"""Runs the command line in this process."""

import contextlib
import io
import json
import textwrap
from dataclasses import dataclass

from ruleengine.cli import main


@dataclass
class Result:
    status: int
    out: str
    err: str

    @property
    def json(self):
        return json.loads(self.out)


def run(*arguments):
    out, err = io.StringIO(), io.StringIO()
    with contextlib.redirect_stdout(out), contextlib.redirect_stderr(err):
        try:
            status = main([str(argument) for argument in arguments])
        except SystemExit as stop:
            status = stop.code
    return Result(status, out.getvalue(), err.getvalue())


def write_game(path, text):
    """`format`, `name` and `players` are filled in at the end, so line numbers are the text's."""
    text = textwrap.dedent(text).strip("\n") + "\n"
    for key, value in (("format", 1), ("name", "Test"), ("players", 2)):
        if f"\n{key}:" not in f"\n{text}":
            text += f"{key}: {value}\n"
    path.write_text(text, encoding="utf-8")
    return path
