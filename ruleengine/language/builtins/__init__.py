"""The built-in functions, by name. Importing a module registers those that it defines."""

from ruleengine.language.builtins import afterwards, choices, lists, pieces, steps  # noqa: F401
from ruleengine.language.builtins.registry import BUILT_IN

__all__ = ["BUILT_IN"]
