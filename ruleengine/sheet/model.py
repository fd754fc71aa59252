"""The shape of a rules sheet. `dataclasses.asdict` gives its JSON."""

from __future__ import annotations

from dataclasses import dataclass


@dataclass(frozen=True, slots=True)
class Item:
    text: str
    """Plain text, never markup. Names and expressions from the rules stand in backticks."""
    items: tuple[Item, ...] = ()
    about: str = ""
    rule: str = ""
    """Where the rulebook says this."""
    place: str = ""
    """For a reading or a stand-in: its `FILE:LINE`."""


@dataclass(frozen=True, slots=True)
class Section:
    id: str
    """The same in every language."""
    title: str
    items: tuple[Item, ...]


@dataclass(frozen=True, slots=True)
class Sheet:
    game: str
    title: str
    about: str
    players: int
    """The player count that the numbers of pieces are worked out for."""
    sections: tuple[Section, ...]
