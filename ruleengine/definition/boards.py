"""The tables whose rows a board makes. A game lists only the rows that it has more to say of."""

from __future__ import annotations

from ruleengine.document.nodes import Mapping, entries_of, text_of


def board_tables(game: Mapping) -> dict[str, list[str]]:
    """By name, each with the columns that the key of its picture gives it."""
    found: dict[str, list[str]] = {}
    for name, node in entries_of(game.entries.get("boards")).items():
        board = entries_of(node)
        if text_of(board.get("kind")) in ("squares", "hexes") or "size" in board:
            letters = entries_of(board.get("key")).values()
            found[name] = [column for cells in letters for column in entries_of(cells)]
        found |= {text_of(board[part]): [] for part in ("edges", "corners") if part in board}
    return found
