"""Makes the explanation of a finished game for one reader, and the parts of a score so far."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from functools import cached_property
from typing import Any
from weakref import WeakKeyDictionary

from msgspec import structs

from ruleengine.engine.explanation import Explanation, Line, ScorePart, Standing
from ruleengine.engine.presentation.results.hindsight import Hindsight
from ruleengine.engine.presentation.results.ranking import Keys, Ranking, TieBreak, rank
from ruleengine.engine.presentation.results.winning_lines import winning_lines
from ruleengine.engine.presentation.wording import Wording
from ruleengine.engine.runtime.machine import Machine
from ruleengine.engine.state.observations import describe
from ruleengine.engine.state.position import Position
from ruleengine.i18n import Message, joined, msg_in
from ruleengine.program.analysis.secrets import Secrets
from ruleengine.program.ir.expressions import Const, Expr
from ruleengine.program.ir.instructions import Return
from ruleengine.program.ir.model import Family, Program
from ruleengine.program.ir.scoring import (
    Alternatives,
    Caption,
    Criterion,
    EndingRules,
    Scoring,
    Word,
)
from ruleengine.program.ir.texts import Phrase
from ruleengine.program.ir.values import PLAYER

_UNKNOWN = "?"


class _Prepared:
    """What all the explanations of one game's results share."""

    def __init__(self, scoring: Scoring) -> None:
        self.scoring = scoring

    @cached_property
    def _secrets(self) -> Secrets:
        return Secrets(self.scoring.program)

    @cached_property
    def machine(self) -> Machine:
        return Machine(self.scoring.program)

    def is_open(self, family: Family) -> bool:
        index = [each.base for each in self.scoring.program.variables].index(family.base)
        return not self._secrets.holds_secret(index)


_prepared: WeakKeyDictionary[Machine, _Prepared] = WeakKeyDictionary()


def explain(
    machine: Machine, position: Position, wording: Wording, scoring: Callable[[], Scoring] | None
) -> Explanation:
    """Uses only what the viewers of `wording` know. The position is over, and is untouched."""
    return _Explainer(machine, position, wording, _prepare(machine, scoring)).explanation()


def parts_so_far(
    machine: Machine,
    position: Position,
    wording: Wording,
    scoring: Callable[[], Scoring] | None,
    scores: tuple[int, ...],
) -> list[tuple[ScorePart, ...]]:
    """The parts of each seat's score in a game that goes on. It has none if it is all one."""
    prepared = _prepare(machine, scoring)
    reader = _Reader(prepared.machine, position, wording, prepared, scores)
    for rules in prepared.scoring.endings.values():
        reader.rules = rules
        # An ending may have a score of its own, which is not the one on show.
        if reader.adds_up():
            return [reader.parts(seat) for seat in reader.seats]
    return [() for _ in scores]


def _prepare(machine: Machine, scoring: Callable[[], Scoring] | None) -> _Prepared:
    if machine not in _prepared:
        program = machine.program.unoptimised or machine.program
        _prepared[machine] = _Prepared(scoring() if scoring else Scoring(program, {}, frozenset()))
    return _prepared[machine]


class _Reader:
    """Works out an ending's values, and the parts of its scores, from what the viewers know."""

    def __init__(
        self,
        machine: Machine,
        position: Position,
        wording: Wording,
        prepared: _Prepared,
        scores: tuple[int, ...],
    ) -> None:
        self.machine, self.position, self.prepared = machine, position, prepared
        self.wording = Wording(
            prepared.scoring.program, wording.lang, wording.viewers, wording.names
        )
        self.scores, self.seats = scores, range(len(scores))
        self.winners: tuple[int, ...] = ()
        self.rules = EndingRules()
        self.hindsight = Hindsight(position, wording.viewers, prepared.is_open)

    def _value(self, expression: Expr, seat: int = 0) -> Any:
        frame = [seat, self.winners, *[0] * self.rules.locals]
        return self.hindsight.value(self.machine, expression, frame)

    def _text(self, label: Caption | None) -> str:
        return "" if label is None else self.wording.caption(label)

    def _terms(self, seat: int) -> list[tuple[str, int, Any]]:
        """The label, sign and value of each. A secret value is None."""
        terms = self.rules.score
        while isinstance(terms, Alternatives):
            if (holds := self._value(terms.condition, seat)) is None:
                return []
            terms = terms.then if holds else terms.otherwise
        fixed = msg_in("result", "fixed points")
        return [
            (self._text(t.label or fixed), t.sign, self._value(t.value, seat)) for t in terms or ()
        ]

    def adds_up(self) -> bool:
        """Whether the ending's terms are all of each seat's score."""
        return all(
            (terms := self._terms(seat)) and sum(sign * (n or 0) for _, sign, n in terms) == score
            for seat, score in enumerate(self.scores)
        )

    def parts(self, seat: int) -> tuple[ScorePart, ...]:
        if not (named := self._terms(seat)):
            return ()
        hidden = [label for label, _, value in named if value is None]
        rest = self.scores[seat] - sum(sign * (value or 0) for _, sign, value in named)
        parts: dict[tuple[str, int], int] = {}
        for label, sign, value in named:
            if value is not None:
                parts[label, sign] = parts.get((label, sign), 0) + sign * value
            else:  # The score is public, so what the secret parts come to together is too.
                together = joined(dict.fromkeys(hidden), msg_in("list", " and "))
                parts[self._text(together), 0] = rest
        if rest and not hidden:  # A trigger has modified the score.
            parts[self._text(msg_in("result", "other effects")), 0] = rest
        found = tuple(ScorePart(label, points) for (label, _), points in parts.items())
        return found if len(found) > 1 else ()


class _Explainer(_Reader):
    def __init__(
        self, played: Machine, position: Position, wording: Wording, prepared: _Prepared
    ) -> None:
        outcome = position.outcome
        assert outcome is not None
        self.played, self.ending = played, played.program.endings[outcome.ending]
        machine = Machine(_with_winners(prepared.scoring.program, self.ending, outcome.winners))
        super().__init__(machine, position, wording, prepared, outcome.scores)
        self.winners = outcome.winners
        self.rules = prepared.scoring.endings.get(self.ending, EndingRules())
        among = self.rules.among
        self.can_win: list[bool | None] = [
            among is None or seat in self.winners or self._value(among.holds, seat)
            for seat in self.seats
        ]
        """None where that is a secret."""

    def explanation(self) -> Explanation:
        rules, lines = self.rules, self._lines()
        ranking, columns = self._ranking(), list(self._columns())
        places: dict[int, int] = {}
        for group in ranking.groups:
            places |= dict.fromkeys(group, len(places) + 1)
        is_contest = bool(self.winners) and len(self.seats) > 1
        standings = tuple(
            Standing(
                seat,
                places.get(seat) if is_contest else None,
                seat in self.winners,
                tuple(figures[seat] for _, figures in columns),
                self.parts(seat),
                "" if seat in places else self._exclusion(seat),
            )
            for seat in [*places, *(seat for seat in self.seats if seat not in places)]
        )
        notes = [self._tie_break(each) for each in ranking.tie_breaks if is_contest]
        notes += (
            self._phrase(note.text)
            for note in rules.notes
            if note.condition is None or self._value(note.condition)
        )
        sentences = (
            self._phrase(rules.reason) or self._text(self._reason(lines)),
            self._phrase(rules.wins) or self._text(self._rule()),
        )
        return Explanation(
            self._text(self._headline()),
            tuple(filter(None, sentences)),
            tuple(self._text(label) for label, _ in columns),
            standings,
            tuple(filter(None, notes)),
            lines,
            rules.score is not None,
        )

    def _shown(self, expression: Expr, seat: int = 0) -> str | None:
        if (value := self._value(expression, seat)) is None:
            return None
        return self.wording.label(expression.type, describe(self.position, expression.type, value))

    def _phrase(self, phrase: Phrase | None) -> str:
        """Empty if there is none, or if a value in it is not the reader's to know."""
        if phrase is None or None in (values := [self._value(a) for a in phrase.arguments]):
            return ""
        pairs = zip(phrase.types, values, strict=True)
        return self.wording.phrase(phrase, [describe(self.position, *pair) for pair in pairs])

    def _headline(self) -> Message:
        who = joined(map(self.wording.player, self.winners))
        if not self.winners:
            return msg_in("result", "Nobody wins.")
        if len(self.winners) == 1:
            return msg_in("result", "{who} wins!", who=who)
        if self.rules.criteria:
            return msg_in("result", "{who} share the win.", who=who)
        if len(self.winners) == len(self.seats):
            return msg_in("result", "Everyone wins together!")
        return msg_in("result", "{who} win together!", who=who)

    def _reason(self, lines: tuple[Line, ...]) -> Message:
        if len(lines) > 1:
            return msg_in("result", "The marked lines decided the game.")
        if lines:
            count = len(lines[0].cells)
            return msg_in("result", "The marked line of {n} decided the game.", n=count)
        if self.ending == "win" and self.winners:
            who = joined(map(self.wording.player, self.winners))
            return msg_in("result", "{who} reached the goal of the game.", who=who)
        if self.ending == "draw":
            return msg_in("result", "The game ended in a draw.")
        if self.ending in ("end", "win"):
            return msg_in("result", "The game was played to its end.")
        ending = self.wording.word(self.ending)
        return msg_in("result", "The game ended by the rule “{ending}”.", ending=ending)

    def _rule(self) -> Message | None:
        among = self.rules.among
        if not self.rules.criteria:
            if among is None or among.label is None:
                return None
            return msg_in("result", "Winning depends on “{what}”.", what=among.label)
        if len(self.seats) == 1:
            return None
        first = self.rules.criteria[0]
        if first.measure != "size":
            return msg_in("result", "The win goes to {best}.", best=first.best)
        if first.is_most:
            return msg_in("result", "The highest {what} wins.", what=first.label)
        return msg_in("result", "The lowest {what} wins.", what=first.label)

    def _number(self, criterion: Criterion, seat: int) -> int | None:
        """A criterion need make sense only for those who can win, so it is left alone otherwise."""
        if criterion.value is None:
            return self.scores[seat]
        found: int | None = self._value(criterion.value, seat) if self.can_win[seat] else None
        return found

    def _figure(self, criterion: Criterion, seat: int) -> str:
        if (number := self._number(criterion, seat)) is None:
            return _UNKNOWN if self.can_win[seat] in (None, True) else ""
        return (criterion.shown and self._shown(criterion.shown, seat)) or str(number)

    def _ranking(self) -> Ranking:
        rules, scores = self.rules, self.scores
        seats = [seat for seat in self.seats if self.can_win[seat] in (None, True)]
        keys: list[Keys] = []
        for criterion in rules.criteria:
            sign = -1 if criterion.is_most else 1
            numbers = {seat: self._number(criterion, seat) for seat in seats if self.can_win[seat]}
            known = {seat: n for seat, n in numbers.items() if n is not None}
            levels = sorted(known.values())  # Each may be a list of keys.
            keys.append({seat: sign * levels.index(n) for seat, n in known.items()})
        if not rules.criteria and rules.score is not None and rules.among is None:
            # A step named the winners. Their scores tell whether high or low is good.
            won = {scores[seat] for seat in self.winners}
            sign = -1 if won == {max(scores)} else 1 if won == {min(scores)} else 0
            keys.append({seat: sign * scores[seat] for seat in seats})
        return rank(seats, self.winners, keys)

    def _columns(self) -> Iterator[tuple[Caption | None, list[str]]]:
        rules = self.rules
        for first in rules.criteria[:1]:
            figures = [self._figure(first, seat) for seat in self.seats]
            if first.value is not None and set(figures) - {"", _UNKNOWN}:
                yield first.label, figures
        if rules.score is not None:
            yield rules.score_label or Word("score"), list(map(str, self.scores))
        elif (progress := rules.progress) is not None:
            yield progress.label, [self._shown(progress.value, s) or _UNKNOWN for s in self.seats]

    def _exclusion(self, seat: int) -> str:
        among = self.rules.among
        if own := self._phrase(self.rules.excluded):
            return own
        if among is None or among.label is None:  # As for `among: false`.
            return ""
        if among.failure is None:
            return self._text(msg_in("result", "Cannot win"))
        if among.figure is None:
            return self._text(msg_in("result", "Cannot win: {why}", why=among.failure))
        if (figure := self._shown(among.figure, seat)) is None:
            return self._text(msg_in("result", "Cannot win"))
        why = msg_in("result", "{what} {figure}", what=among.failure, figure=figure)
        return self._text(msg_in("result", "Cannot win: {why}", why=why))

    def _tie_break(self, tie: TieBreak) -> str:
        criterion, player = self.rules.criteria[tie.criterion], self.wording.player
        figures = joined(
            msg_in("result", "{who} has {figure}", who=player(s), figure=self._figure(criterion, s))
            for s in tie.seats
        )
        best = criterion.best
        if tie.place == 1:
            sentence = msg_in(
                "result",
                "The tie for the win goes to {best}: {figures}.",
                best=best,
                figures=figures,
            )
        else:
            sentence = msg_in(
                "result",
                "The tie for place {place} goes to {best}: {figures}.",
                place=tie.place,
                best=best,
                figures=figures,
            )
        return self._text(sentence)

    def _lines(self) -> tuple[Line, ...]:
        """Lines that overlap in one direction are given as one, such as five discs in a row."""
        tables, kinds = self.played.program.tables, self.prepared.scoring.lines
        runs: list[tuple[int, int, set[int]]] = []
        found = winning_lines(self.played, self.position, kinds, self.hindsight)
        chains = [
            Line(tables[grid].name, tuple(tables[grid].ids[cell] for cell in chain))
            for grid, chain in found
            if isinstance(chain, tuple)
        ]
        for table, row in sorted((table, row) for table, row in found if isinstance(row, int)):
            column = tables[table].columns["cells"]
            cells: Any = column.values[row]
            grid, stride, run = column.type.table, cells[1] - cells[0], set(cells)
            for other in [r for r in runs if r[:2] == (grid, stride) and r[2] & run]:
                runs.remove(other)
                run |= other[2]
            runs.append((grid, stride, run))
        straight = [
            Line(tables[grid].name, tuple(tables[grid].ids[cell] for cell in sorted(run)))
            for grid, _, run in runs
        ]
        return (*straight, *chains)


def _with_winners(program: Program, ending: str, winners: tuple[int, ...]) -> Program:
    """All know who won, so `winners(ending)` gives them without reading anyone's cards."""
    known = Const(winners, PLAYER.listed)
    routines = tuple(
        structs.replace(routine, code=(Return(routine.origin, known),))
        if (routine.kind, routine.name) == ("winners", ending) and ending != "win"
        else routine
        for routine in program.routines
    )
    return structs.replace(program, routines=routines)
