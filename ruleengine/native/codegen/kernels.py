"""The C for kernels, which only a game that uses one is given."""

from __future__ import annotations

from functools import cache

from ruleengine.engine.lowlevel import chance
from ruleengine.native.codegen.headers import header
from ruleengine.native.codegen.unit import TranslationUnit
from ruleengine.program.limits import (
    ITEMS_TO_MELD,
    LIST_LENGTH,
    MELD_SEARCH_STEPS,
    TRAIL_LINKS,
    TRAIL_SEARCH_STEPS,
)


def function(unit: TranslationUnit, op: str) -> str:
    """The name of a kernel's C function, which the unit then has."""
    unit.declare(_source("trails.h" if op == "trail" else "kernels.h"))
    return f"kernel_{op}"


@cache
def _source(file: str) -> str:
    limits = {
        "KERNEL_LIST": LIST_LENGTH,
        "ITEMS_TO_MELD": ITEMS_TO_MELD,
        "MELD_SEARCH_STEPS": MELD_SEARCH_STEPS,
        "TRAIL_LINKS": TRAIL_LINKS,
        "TRAIL_SEARCH_STEPS": TRAIL_SEARCH_STEPS,
        "FINGERPRINT_KEYS": ", ".join(f"{key}u" for key in chance.FINGERPRINT_KEYS),
    }
    return "".join(f"#define {name} {value}\n" for name, value in limits.items()) + header(file)
