"""Rewrites from program to program, which run before either back end."""

from __future__ import annotations

from collections.abc import Callable

from ruleengine.program.ir.model import Program
from ruleengine.program.passes.required import REQUIRED

Pass = Callable[[Program], Program]

OPTIMISATIONS: tuple[Pass, ...] = ()
"""These change only how fast it plays."""


def complete(program: Program) -> Program:
    for rewrite in REQUIRED:
        program = rewrite(program)
    return program


def optimise(program: Program) -> Program:
    for rewrite in OPTIMISATIONS:
        program = rewrite(program)
    return program
