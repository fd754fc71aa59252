"""The old name of `engine.operations.table`."""

from ruleengine.engine.operations.table import move, settle, top

__all__ = ["move", "settle", "top"]
