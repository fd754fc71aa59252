"""Boolean formulas, as reduced ordered binary decision diagrams. Equal formulas are one number."""

from __future__ import annotations

from collections.abc import Callable, Hashable
from typing import NamedTuple, NewType

Formula = NewType("Formula", int)
NEVER, ALWAYS = Formula(0), Formula(1)
_MOST_STEPS = 8_000
_MOST_ATOMS = 200
"""No path is longer, so recursion stays shallow."""


class TooHard(Exception):
    """The rules in question would take too long to analyse."""


class Atom(NamedTuple):
    """Atoms are tested in order of rank, and then of number."""

    rank: int
    number: int
    meaning: Hashable


class Decision(NamedTuple):
    atom: Atom
    then: Formula
    otherwise: Formula


class Formulas:
    def __init__(self) -> None:
        self._atoms: dict[Hashable, Formula] = {}
        self._decisions: dict[Formula, Decision] = {}
        self._numbers: dict[tuple[int, Formula, Formula], Formula] = {}
        self._results: dict[tuple[Formula, Formula, Formula], Formula] = {}
        self._steps = 0

    def charge(self) -> None:
        """Counts one step of the analysis, and raises `TooHard` after too many."""
        self._steps += 1
        if self._steps > _MOST_STEPS or len(self._atoms) > _MOST_ATOMS:
            raise TooHard

    def atom(self, rank: int, meaning: Hashable) -> Formula:
        """Equal meanings give the same atom."""
        if meaning not in self._atoms:
            atom = Atom(rank, len(self._atoms), meaning)
            self._atoms[meaning] = self._decide(atom, ALWAYS, NEVER)
        return self._atoms[meaning]

    def decision(self, formula: Formula) -> Decision | None:
        """Its first test. A constant has none."""
        return self._decisions.get(formula)

    def either(self, test: Formula, then: Formula, otherwise: Formula) -> Formula:
        if test == ALWAYS or then == otherwise:
            return then
        if test == NEVER:
            return otherwise
        if (key := (test, then, otherwise)) not in self._results:
            self.charge()
            first = min(self._decisions[part].atom for part in key if part > ALWAYS)
            yes, no = zip(*(self._split(part, first) for part in key), strict=True)
            self._results[key] = self._decide(first, self.either(*yes), self.either(*no))
        return self._results[key]

    def both(self, first: Formula, second: Formula) -> Formula:
        return self.either(first, second, NEVER)

    def one_of(self, first: Formula, second: Formula) -> Formula:
        return self.either(first, ALWAYS, second)

    def negated(self, formula: Formula) -> Formula:
        return self.either(formula, NEVER, ALWAYS)

    def possible(self, formula: Formula, values: Callable[[Atom], tuple[bool, ...]]) -> Formula:
        """Whether it holds for some of the `values` of each atom. An atom with none is kept."""
        done: dict[Formula, Formula] = {NEVER: NEVER, ALWAYS: ALWAYS}

        def without(part: Formula) -> Formula:
            if part not in done:
                atom, then, otherwise = self._decisions[part]
                if tried := values(atom):
                    arms = [without(then if value else otherwise) for value in tried]
                    done[part] = self.one_of(arms[0], arms[-1])
                else:
                    done[part] = self._decide(atom, without(then), without(otherwise))
            return done[part]

        return without(formula)

    def cases(self, formula: Formula, rank: int) -> dict[Formula, Formula]:
        """What may be left once the atoms of that rank or less are decided, and when each is."""
        done: dict[Formula, dict[Formula, Formula]] = {}

        def left_of(part: Formula) -> dict[Formula, Formula]:
            decision = self.decision(part)
            if decision is None or decision.atom.rank > rank:
                return {part: ALWAYS}
            if part not in done:
                yes, no = left_of(decision.then), left_of(decision.otherwise)
                done[part] = {
                    rest: self._decide(decision.atom, yes.get(rest, NEVER), no.get(rest, NEVER))
                    for rest in {**yes, **no}
                }
            return done[part]

        return left_of(formula)

    def _split(self, formula: Formula, atom: Atom) -> tuple[Formula, Formula]:
        decision = self.decision(formula)
        if decision is None or decision.atom is not atom:
            return formula, formula
        return decision.then, decision.otherwise

    def _decide(self, atom: Atom, then: Formula, otherwise: Formula) -> Formula:
        if then == otherwise:
            return then
        if (key := (atom.number, then, otherwise)) not in self._numbers:
            self.charge()
            number = self._numbers[key] = Formula(len(self._numbers) + 2)
            self._decisions[number] = Decision(atom, then, otherwise)
        return self._numbers[key]
