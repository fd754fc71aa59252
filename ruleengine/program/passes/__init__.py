"""Rewrites from program to program, which run before either back end."""

from __future__ import annotations

from collections.abc import Callable

from ruleengine.program.ir.model import Program
from ruleengine.program.passes.move_order import order_moves
from ruleengine.program.passes.secrecy import mark_secret_questions, mark_secret_stores

Pass = Callable[[Program], Program]

REQUIRED: tuple[Pass, ...] = (order_moves, mark_secret_questions, mark_secret_stores)
"""These are part of what a game means. No back end can run a program without them."""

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
