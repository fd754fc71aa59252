"""Why a game ended as it did, in words and figures that one reader may know."""

from __future__ import annotations

from msgspec import Struct


class ScorePart(Struct, frozen=True):
    label: str
    points: int


class Standing(Struct, frozen=True):
    seat: int
    place: int | None
    """From 1, and the same for players who tie. None for one who could not win, or if none won."""
    is_winner: bool
    figures: tuple[str, ...]
    """One for each of the explanation's `headings`."""
    parts: tuple[ScorePart, ...]
    """They add up to the score. Empty if the score is all of one piece."""
    remark: str
    """Why the player could not win, or ""."""


class Line(Struct, frozen=True):
    """A line on a grid that decided the game."""

    grid: str
    cells: tuple[str, ...]


class Explanation(Struct, frozen=True):
    headline: str
    """Who won."""
    sentences: tuple[str, ...]
    """Why the game ended, and what wins when it ends so."""
    headings: tuple[str, ...]
    standings: tuple[Standing, ...]
    """Every player, the best first."""
    notes: tuple[str, ...]
    """The tie-breaks that decided a place, and the designer's own notes."""
    lines: tuple[Line, ...]
    has_scores: bool
    """False if the scores are only the 1 and -1 of a win and a loss."""

    def marks(self, grid: str, cell: str, owner: int | None) -> bool:
        """Whether the cell is in a winning line. Of the players' own grids, only a winner's is."""
        winners = [standing.seat for standing in self.standings if standing.is_winner]
        return owner in (None, *winners) and any(
            line.grid == grid and cell in line.cells for line in self.lines
        )
