"""Chance: a counter-based generator (SplitMix64), whose draws an oracle may override.

Every draw is a pure function of the seed, its stream, and how often that stream has been used.
So no draw disturbs another, and a shuffle comes out the same whenever its cards are read.
"""

from __future__ import annotations

import hashlib
import re
from collections.abc import Mapping, Sequence
from functools import lru_cache
from typing import Any, NamedTuple, Protocol

from ruleengine.i18n import msg

MASK = 2**64 - 1
GAMMA = 0x9E3779B97F4A7C15


def mix(value: int) -> int:
    """The output function of SplitMix64."""
    value &= MASK
    value = (value ^ value >> 30) * 0xBF58476D1CE4E5B9 & MASK
    value = (value ^ value >> 27) * 0x94D049BB133111EB & MASK
    return value ^ value >> 31


FINGERPRINT_KEYS = tuple(mix(n * GAMMA) for n in range(1, 65))
"""Fixed random numbers, by which the values in a position are weighed to hash it."""


def below(bits: int, count: int) -> int:
    """A number under `count` from 64 random bits, with a bias under `count / 2**32`."""
    return (bits >> 32) * count >> 32


@lru_cache(maxsize=1024)
def stream_key(name: str) -> int:
    return int.from_bytes(hashlib.blake2b(name.encode(), digest_size=8).digest(), "big")


def derive(seed: int, number: int) -> int:
    """The seed of the numbered game of a run. It fits a JSON number exactly."""
    return mix(mix(seed) + (number + 1) * GAMMA) >> 11


class Stream:
    """A sequence of draws for a bot or a sample."""

    __slots__ = ("state",)

    def __init__(self, seed: int, name: str) -> None:
        self.state = mix(mix(seed) + stream_key(name))

    @classmethod
    def at(cls, state: int) -> Stream:
        """The stream that goes on from 64 bits that are already random."""
        stream = cls.__new__(cls)
        stream.state = state
        return stream

    def bits(self) -> int:
        self.state = (self.state + GAMMA) & MASK
        return mix(self.state)

    def below(self, count: int) -> int:
        self.state = state = (self.state + GAMMA) & MASK
        return (mix(state) >> 32) * count >> 32

    def shuffle(self, items: list[int]) -> None:
        for last in range(len(items) - 1, 0, -1):
            other = self.below(last + 1)
            items[last], items[other] = items[other], items[last]


class Draw(NamedTuple):
    """One chance question: a die's `turn`th roll, or the `depth`th card of that shuffle."""

    stream: str
    turn: int
    depth: int = 0
    number: int = 0
    """For a roll: how many rolls of any die came before it."""

    def __str__(self) -> str:
        return f"{self.stream} {self.turn}" + (f".{self.depth}" if self.depth else "")


class WideOutcomes(Sequence[str]):
    """The outcomes of a roll that has too many to list. Never go through them."""

    def __init__(self, numbers: range) -> None:
        self.numbers = numbers

    def __len__(self) -> int:
        return len(self.numbers)

    def __getitem__(self, index: Any) -> Any:
        found = self.numbers[index]
        return WideOutcomes(found) if isinstance(found, range) else str(found)

    def __contains__(self, key: object) -> bool:
        is_number = isinstance(key, str) and re.fullmatch(r"0|-?[1-9][0-9]{0,10}", key)
        return bool(is_number) and int(str(key)) in self.numbers

    def index(self, key: Any, start: int = 0, stop: int | None = None) -> int:
        return self.numbers.index(int(key))


class Oracle(Protocol):
    def answer(self, draw: Draw, outcomes: Sequence[str]) -> str | None:
        """One of the outcomes, or `None` to leave it to the seed. Repeats are weights."""


class Impossible(Exception):
    """An oracle's answer is not among the outcomes."""

    def __init__(self, draw: Draw, answer: str) -> None:
        self.message = msg(
            "chance cannot give `{answer}` for `{draw}`", answer=answer, draw=str(draw)
        )
        super().__init__(self.message)
        self.draw, self.answer = draw, answer


class Undecided(Exception):
    """An exhaustive walk must branch on this draw."""

    def __init__(self, draw: Draw, outcomes: Sequence[str]) -> None:
        super().__init__(str(draw))
        self.draw, self.outcomes = draw, outcomes


class Fixed:
    """Answers the draws that it lists. If `strict`, any other raises `Undecided`."""

    def __init__(self, answers: Mapping[str, str], strict: bool = False) -> None:
        self.answers, self.strict = answers, strict

    def answer(self, draw: Draw, outcomes: Sequence[str]) -> str | None:
        known = self.answers.get(str(draw))
        if known is None and self.strict and any(other != outcomes[0] for other in outcomes):
            raise Undecided(draw, outcomes)
        return known


class Foreseen(Fixed):
    """A whole game's draws. A shuffle settles the listed cards at once, and not as they are read.

    So each position on the way holds the cards that came next, even once it has no oracle.
    """


def consult(oracle: Oracle, draw: Draw, outcomes: Sequence[str], seeded: int) -> int:
    """The index of the outcome. The seed's own choice stands if it agrees with the oracle."""
    answer = oracle.answer(draw, outcomes)
    if answer is None or outcomes[seeded] == answer:
        return seeded
    if answer not in outcomes:
        raise Impossible(draw, answer)
    return outcomes.index(answer)
