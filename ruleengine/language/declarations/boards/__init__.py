"""The `boards` and `grids` sections."""

from ruleengine.language.declarations.boards.section import declare, link

__all__ = ["declare", "link"]
