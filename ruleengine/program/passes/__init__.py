"""Rewrites from program to program, which run before either back end."""

from __future__ import annotations

from collections.abc import Callable

from msgspec.structs import replace

from ruleengine.program.ir.model import Program
from ruleengine.program.passes.bit_sets import mark_bit_tests
from ruleengine.program.passes.call_costs import set_call_costs
from ruleengine.program.passes.common_subexpressions import share_subexpressions
from ruleengine.program.passes.constant_folding import fold_constants
from ruleengine.program.passes.constant_tables import tabulate_columns
from ruleengine.program.passes.formulas import make_formulas
from ruleengine.program.passes.fusion import fuse_loops
from ruleengine.program.passes.grouping import group_folds, push_down_filters
from ruleengine.program.passes.hoisting import hoist_invariants
from ruleengine.program.passes.inference import add_inferences
from ruleengine.program.passes.inlining import inline_calls
from ruleengine.program.passes.memoization import memoize
from ruleengine.program.passes.peepholes import simplify
from ruleengine.program.passes.pruning import prune_loops
from ruleengine.program.passes.required import REQUIRED
from ruleengine.program.passes.specialising import specialise_calls
from ruleengine.program.passes.sure_values import check_once
from ruleengine.program.passes.tabulation import tabulate_expressions

Pass = Callable[[Program], Program]

OPTIMISATIONS: tuple[Pass, ...] = (
    make_formulas,
    fold_constants,
    share_subexpressions,  # Before inlining, while equal calls still look alike.
    specialise_calls,
    memoize,  # Before inlining, which leaves memoized routines alone.
    inline_calls,
    push_down_filters,
    check_once,
    fold_constants,
    fuse_loops,
    prune_loops,  # Before tabulation, as a large table is slow to reason about.
    group_folds,  # Before the columns that it looks for become tables.
    tabulate_columns,
    tabulate_expressions,
    hoist_invariants,
    mark_bit_tests,  # After hoisting, which gives a name to what a row is compared with.
    simplify,
)
"""These change only how fast a game plays: never an answer or a fault, and they add no work.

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
