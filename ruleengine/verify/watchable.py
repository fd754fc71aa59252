"""Compiles a game so that coverage, probes and blame can watch every call and step of it."""

from __future__ import annotations

from ruleengine.language import Compiler
from ruleengine.program.ir.model import Program
from ruleengine.program.passes.memoization import memoize


def watchable_program(compiler: Compiler) -> Program:
    """The program with only the optimisations that move and remove no instruction or expression.

    A watched game caches no result, so these speed up just the unwatched games. Both kinds have
    the same instruction numbers and locals. Raises `DefinitionError` if the game is faulty.
    """
    return memoize(compiler.program(optimise=False))
