"""The grammar, names and types: turns a document into a program."""

from ruleengine.language import builtin_steps, builtin_values  # noqa: F401  (they register)
from ruleengine.language.compiler import Compiler, check
from ruleengine.language.settings import OptionSpec, option_specs, player_counts

__all__ = ["Compiler", "OptionSpec", "check", "option_specs", "player_counts"]
