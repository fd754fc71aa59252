"""Many tests load the same large games. Each is compiled once, and found again by its content."""

import hashlib
import math
import pickle
from dataclasses import fields
from unittest import mock

from msgspec.structs import replace

from ruleengine import loading
from ruleengine.language import Compiler
from ruleengine.native.recent import Recent
from ruleengine.program import passes

_SMALL_BYTES = 20_000
"""Of what it is made from, pickled. Such a program is quick to make, and not worth the room."""
_programs = Recent(250)


def share_programs(patch):
    optimise = passes.optimise
    patch.setattr(passes, "optimise", lambda program: _once(program, lambda: optimise(program)))
    patch.setattr(loading, "Compiler", _Remembering)


def unshared():
    """A context for a test that changes how games are compiled, which their content cannot show."""
    return mock.patch(f"{__name__}._SMALL_BYTES", math.inf)


class _Remembering:
    """What `loading` uses of a `Compiler`."""

    def __init__(self, document, players, options):
        self._call = document, players, options

    def program(self, *how):
        document, *setup = self._call
        content = [getattr(document, field.name) for field in fields(document)]
        return _once((content, setup, how), lambda: Compiler(*self._call).program(*how))

    def scoring(self):
        return Compiler(*self._call).scoring()


def _once(made_from, make):
    content = pickle.dumps(made_from)
    if len(content) < _SMALL_BYTES:
        return make()
    key = hashlib.sha256(content).digest()
    found = _programs.get(key) or _programs.put(key, make())
    # Compiled C and trained bots are kept for one very object, so each test gets its own.
    return replace(found, unoptimised=found.unoptimised and replace(found.unoptimised))
