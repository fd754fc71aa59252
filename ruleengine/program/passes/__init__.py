"""Rewrites from program to program, which run before either back end."""

from __future__ import annotations

from collections.abc import Callable

from msgspec.structs import replace

from ruleengine.program.ir.model import Program
from ruleengine.program.passes.call_costs import set_call_costs
from ruleengine.program.passes.constant_tables import tabulate_columns
from ruleengine.program.passes.grouping import group_folds, push_down_filters
from ruleengine.program.passes.inference import add_inferences
from ruleengine.program.passes.inlining import inline_calls, merge_returns
from ruleengine.program.passes.memoization import memoize
from ruleengine.program.passes.peepholes import simplify
from ruleengine.program.passes.required import REQUIRED

Pass = Callable[[Program], Program]

OPTIMISATIONS: tuple[Pass, ...] = (
    merge_returns,
    memoize,  # Before inlining, which leaves memoized routines alone.
    inline_calls,
    push_down_filters,
    group_folds,  # Before the columns that it looks for become tables.
    tabulate_columns,
    simplify,
)
"""These change only how fast a game plays: never an answer, a fault or the work charged.

None depends on an option's value, so games that differ only in options share their C.
"""


def complete(program: Program) -> Program:
    """Makes a lowered program ready to run."""
    for rewrite in (*REQUIRED, set_call_costs, add_inferences):
        program = rewrite(program)
    return program


def optimise(program: Program) -> Program:
    """The same game, faster. Some calls and instructions are gone, so a watcher misses them."""
    optimised = program
    for rewrite in OPTIMISATIONS:
        optimised = rewrite(optimised)
    return replace(optimised, unoptimised=program)
