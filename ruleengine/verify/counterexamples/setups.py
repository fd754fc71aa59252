"""The player counts and option values that a game allows, and the corners among them."""

from __future__ import annotations

import math
import re
from collections.abc import Mapping, Sequence

from ruleengine.definition import Document
from ruleengine.document.nodes import plain
from ruleengine.language import OptionSpec, option_specs, player_counts
from ruleengine.verify.counterexamples.plans import Setup


class Setups:
    """The set-ups that a game allows. A player count or an option given here stays fixed."""

    def __init__(
        self,
        document: Document,
        players: int | None = None,
        options: Mapping[str, object] | None = None,
    ) -> None:
        allowed, usual = player_counts(document.root)
        self.counts: Sequence[int] = allowed if players is None else [players]
        self.fixed = dict(options or {})
        self._specs = {n: s for n, s in option_specs(document.root).items() if n not in self.fixed}
        self.values = {name: _values(spec) for name, spec in self._specs.items()}
        self.usual = self.make(usual if players is None else players, {})
        self.defaults = {name: spec.default for name, spec in self._specs.items()}
        self.count = len(self.counts) * math.prod(map(len, self.values.values()))
        self._document = document

    def written_numbers(self) -> list[int]:
        """The numbers in the game's files, and those next to them: where rules tend to turn."""
        found = re.findall(r"\b[0-9]{1,9}\b", str(plain(self._document.root)))
        return sorted({int(number) + step for number in found for step in (-1, 0, 1)})

    def make(self, players: int, options: Mapping[str, object]) -> Setup:
        changed = {n: v for n, v in options.items() if v != self._specs[n].default}
        return Setup(players, tuple(sorted({**changed, **self.fixed}.items())))

    def corners(self) -> list[Setup]:
        """Boundary values: the usual set-up, each player count, all options at an extreme together,
        and each at an extreme alone.
        """
        found = [self.usual, *(self.make(players, {}) for players in self.counts)]
        for players in (self.counts[0], self.counts[-1]):
            for end in (0, -1):
                found.append(self.make(players, {n: v[end] for n, v in self.values.items()}))
        for name, values in self.values.items():
            ends = (values[0], values[-1]) if isinstance(values, range) else values
            found += [self.make(self.usual.players, {name: value}) for value in ends]
        return list(dict.fromkeys(found))

    def plainer(self, setup: Setup) -> list[Setup]:
        """The candidates for shrinking: one option back at its default, or fewer players."""
        free = {name: value for name, value in setup.options if name not in self.fixed}
        found = [self.make(setup.players, {n: v for n, v in free.items() if n != x}) for x in free]
        return found + [self.make(n, free) for n in self.counts if n < setup.players][:2]


def _values(spec: OptionSpec) -> Sequence[object]:
    """A number with no stated bound goes from half its default to twice that."""
    if isinstance(spec.default, bool):
        return [False, True]
    if spec.words or isinstance(spec.default, str):
        return [value for word in spec.words if (value := spec.read(word)) is not None]
    low, high = sorted((-(-spec.default // 2), spec.default * 2))
    return range(
        low if spec.least is None else spec.least, (high if spec.most is None else spec.most) + 1
    )
