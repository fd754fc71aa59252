"""Work that many tests would repeat, with the same result each time."""

import hashlib
import pickle

from msgspec.structs import replace

from ruleengine.native.recent import Recent

_PROGRAMS_KEPT = 150


def remembering(optimise):
    """`optimise`, run once for each different program. It is half the cost of loading a game."""
    known = Recent(_PROGRAMS_KEPT)

    def optimised(program):
        key = hashlib.sha256(pickle.dumps(program)).digest()
        found = known.get(key) or known.put(key, optimise(program))
        # Compiled C and trained bots are kept for one very object, so each test gets its own.
        return replace(found, unoptimised=replace(found.unoptimised))

    return optimised
