"""The C for kernels, which only a game that uses one is given."""

from __future__ import annotations

from functools import cache
from importlib.resources import files

from ruleengine.engine.lowlevel import chance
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
    source = _source("trails.h" if op == "trail" else "kernels.h")
    if source not in unit.declarations:
        unit.declarations.append(source)
    return f"kernel_{op}"


@cache
def _source(file: str) -> str:
    limits: dict[str, object] = {
        "KERNEL_LIST": LIST_LENGTH,
        "ITEMS_TO_MELD": ITEMS_TO_MELD,
        "MELD_SEARCH_STEPS": MELD_SEARCH_STEPS,
        "TRAIL_LINKS": TRAIL_LINKS,
        "TRAIL_SEARCH_STEPS": TRAIL_SEARCH_STEPS,
    }
    header = files("ruleengine.native").joinpath(file).read_text(encoding="ascii")
    limits["FINGERPRINT_KEYS"] = ", ".join(f"{key}u" for key in chance.FINGERPRINT_KEYS)
    return "".join(f"#define {name} {value}\n" for name, value in limits.items()) + header
