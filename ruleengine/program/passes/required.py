"""The passes that are part of what a game means. No back end can run a program without them."""

from __future__ import annotations

from collections.abc import Callable

from ruleengine.program.ir.model import Program
from ruleengine.program.passes.copies import tell_copies_apart
from ruleengine.program.passes.move_order import order_moves
from ruleengine.program.passes.range_tests import compare_with_ends
from ruleengine.program.passes.secrecy import keep_secrets
from ruleengine.program.passes.secret_positions import hide_positions
from ruleengine.program.passes.shared_changes import defer_shared_changes
from ruleengine.program.passes.wide_numbers import mark_wide_numbers

REQUIRED: tuple[Callable[[Program], Program], ...] = (
    tell_copies_apart,
    order_moves,
    hide_positions,
    keep_secrets,
    defer_shared_changes,
    compare_with_ends,
    mark_wide_numbers,
)
"""In this order: what `order_moves` and `defer_shared_changes` add is no rule's look at a zone."""
