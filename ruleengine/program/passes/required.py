"""The passes that are part of what a game means. No back end can run a program without them."""

from __future__ import annotations

from collections.abc import Callable

from ruleengine.program.ir.model import Program
from ruleengine.program.passes.copies import tell_copies_apart
from ruleengine.program.passes.move_order import order_moves
from ruleengine.program.passes.secrecy import keep_secrets

REQUIRED: tuple[Callable[[Program], Program], ...] = (tell_copies_apart, order_moves, keep_secrets)
"""In this order: the sort that `order_moves` adds is no rule's look at a zone's order."""
