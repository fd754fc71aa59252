"""The built-in functions, by name. Importing a module registers those that it defines."""

from ruleengine.language.builtins import (  # noqa: F401
    afterwards,
    amounts,
    choices,
    creation,
    directions,
    lists,
    melds,
    pieces,
    rays,
    repetition,
    routes,
    searches,
    steps,
    subsets,
    targets,
    tiles,
    tracks,
    trying,
)
from ruleengine.language.builtins.registry import BUILT_IN

__all__ = ["BUILT_IN"]
