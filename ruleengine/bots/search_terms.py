"""What a search is told to do, and what it reports. Both engines' searches share these."""

from __future__ import annotations

from typing import NamedTuple


class Method(NamedTuple):
    iterations: int
    room: int
    """The most that the trees may hold. With 0, the choices take turns and later play is random."""
    exploration: float
    """The weight of exploration in UCB1."""


class Tally(NamedTuple):
    """For each choice, sums over its playouts. All are whole numbers."""

    visits: list[int]
    payoffs: list[float]
    answers: list[int]
    """How many answers the playouts took."""
    lowest: float
    highest: float
    """The extremes of any seat's payoff in any playout."""
