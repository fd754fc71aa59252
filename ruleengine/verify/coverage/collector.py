"""Counts which coverage points are reached, over any number of games and programs."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Hashable
from dataclasses import dataclass, field
from typing import Any

from ruleengine.engine import Game
from ruleengine.engine.lowlevel import WAIT, Closure, Frame, Position, Watcher
from ruleengine.i18n import Message, joined, msg
from ruleengine.program.ir import instructions as ins
from ruleengine.program.ir.model import Program
from ruleengine.verify.coverage.points import Kind, Point, When, marks

_JSON_KEYS: dict[Kind, str] = {
    "phase": "phases",
    "function": "functions",
    "effect": "effects",
    "step": "steps",
    "branch": "branches",
    "answer": "answers",
    "ending": "endings",
}


@dataclass
class _Site:
    """The numbers of the points that one instruction can reach."""

    reaches: defaultdict[When, list[int]] = field(default_factory=lambda: defaultdict(list))
    offers: dict[int, int] = field(default_factory=dict)
    """For a question: by branch, the points that count only once that branch is offered."""


class Coverage:
    """Play the games that `watch` gives, then read `missed`. Load them with `optimise=False`.

    `count` only grows, so a run reached something new if `count` is higher after it.
    """

    def __init__(self) -> None:
        self._numbers: dict[Hashable, int] = {}
        self._points: list[Point] = []
        self._reached: set[int] = set()
        self._possible: set[int] = set()
        """Every point but the answers that the language added and has never offered."""
        self._following = WAIT
        """Where the last instruction led, unless it was a question."""

    def watch(self, game: Game) -> Game:
        """The same game, with everything that happens in it counted here."""
        return Game(game.program, game.rules, game.lang, self.watcher(game.program))

    def watcher(self, program: Program) -> Watcher:
        """Adds the program's points, and gives the watcher that counts them as it runs."""
        sites: defaultdict[int, _Site] = defaultdict(_Site)
        code: list[ins.Instruction] = []
        for routine in program.routines:
            for at, when, point, offer in marks(program, routine):
                number = self._numbers.setdefault(point.key, len(self._points))
                if number == len(self._points):
                    self._points.append(point)
                sites[len(code) + at].reaches[when].append(number)
                if offer is None:
                    self._possible.add(number)
                else:
                    sites[len(code) + offer[0]].offers[offer[1]] = number
            code += routine.code
        return lambda pc, closure: self._watched(pc, code[pc], closure, sites[pc])

    def _watched(self, pc: int, step: ins.Instruction, closure: Closure, site: _Site) -> Closure:
        runs, answers = site.reaches["runs"], site.reaches["is answered"]
        goes_on, jumps, offers = site.reaches["goes on"], site.reaches["jumps"], site.offers
        reach, asks, joins = self._reached.update, type(step) is ins.Ask, type(step) is ins.Join

        def watched(s: Position, f: Frame) -> int:
            if runs:
                reach(runs)
            # Other steps may lead to where an answer does, and so does the end of a `together`.
            if answers and self._following != pc and not (joins and s.seat is None):
                reach(answers)
            following: int = closure(s, f)
            if goes_on:
                reach(goes_on if following == pc + 1 else jumps)
            elif offers and following == WAIT:
                self._possible.update(offers[a[0]] for a in s.answers or () if a[0] in offers)
            self._following = WAIT if asks else following
            return following

        return watched

    @property
    def count(self) -> int:
        """How many points have been reached."""
        return len(self._reached)

    @property
    def total(self) -> int:
        return len(self._possible | self._reached)

    def missed(self) -> list[Point]:
        """The points not reached, by file and line.

        One that lies within another such point is left out, unless it is an ending.
        """
        unreached = [self._points[number] for number in sorted(self._possible - self._reached)]
        idle = {point.key for point in unreached}
        listed = [
            point
            for point in unreached
            if point.within is None or point.within.key not in idle or point.kind == "ending"
        ]
        return sorted(listed, key=lambda p: (p.place.file, p.place.line, p.place.column))

    def tally(self) -> dict[Kind, tuple[int, int]]:
        """For each kind of point that the game has: how many were reached, and how many exist."""
        counted = self._possible | self._reached
        return {
            kind: (len(numbers & self._reached), len(numbers))
            for kind in _JSON_KEYS
            if (numbers := {n for n in counted if self._points[n].kind == kind})
        }

    def summary(self) -> Message:
        return joined(_share(kind, *counts) for kind, counts in self.tally().items())

    def to_json(self) -> dict[str, Any]:
        return {
            "reached": self.count,
            "total": self.total,
            "kinds": {
                _JSON_KEYS[kind]: {"reached": reached, "total": total}
                for kind, (reached, total) in self.tally().items()
            },
            "missed": [point.to_json() for point in self.missed()],
        }


def _share(kind: Kind, reached: int, total: int) -> Message:
    share = f"{reached}/{total}"
    return {
        "phase": msg("{share} phases", share=share),
        "function": msg("{share} functions", share=share),
        "effect": msg("{share} effects", share=share),
        "step": msg("{share} steps", share=share),
        "branch": msg("{share} branches", share=share),
        "answer": msg("{share} answers", share=share),
        "ending": msg("{share} endings", share=share),
    }[kind]
