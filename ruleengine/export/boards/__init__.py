"""A game's boards and tiles as faces to print. The shapes and the looks are the web table's."""

from ruleengine.export.boards.boards import PrintedBoards
from ruleengine.export.boards.tiles import Tiles

__all__ = ["PrintedBoards", "Tiles"]
