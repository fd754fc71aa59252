"""Traces a game as it is played: who led, what was offered and taken, and what was gained."""

from __future__ import annotations

from collections import Counter
from itertools import chain, pairwise
from typing import NamedTuple

from ruleengine.engine import Game
from ruleengine.engine.lowlevel import Answer, Fault, Position, events, is_visible, shortlists
from ruleengine.native.arena.games import STAGES
from ruleengine.program.ir.instructions import Ask
from ruleengine.program.ir.values import NONE

__all__ = ["STAGES", "Trace", "Tracer", "answer_name", "is_answer", "piece_name"]


class Trace(NamedTuple):
    """The trace of one game. Answers are named as `answer_name` names them."""

    leaders: list[int | None]
    """After each stage but the last. `None` is a tie."""
    lead_changes: int | None
    """`None` if the game does not say who leads, or that could not be worked out."""
    questions: dict[str, tuple[int, int]]
    """How often each came up, and how often with only one answer."""
    forced: list[str]
    """Answers that were the only one."""
    asked: list[dict[str, int]]
    """For each seat: the real choices that it had, by question."""
    offered: list[dict[str, int]]
    taken: list[dict[str, int]]
    """Among real choices."""
    gained: list[dict[str, int]]
    """The pieces that came into each seat's zones, by kind and id."""


def answer_name(question: str, branch: str, field: str = "", value: str = "") -> str:
    """`question|branch|field|value`, which names the same answer in every game."""
    return "|".join((question, branch, field, value))


def band_name(number: int) -> str:
    """A wide number is counted with all that have as many digits. A ladder has one of each."""
    if number <= 0:
        return "0" if number == 0 else "< 0"
    lowest = 10 ** (len(str(number)) - 1)
    return f"{lowest:,}\u2013{10 * lowest - 1:,}"


def piece_name(kind: str, row: str) -> str:
    return f"{kind}|{row}"


def is_answer(name: str) -> bool:
    """Whether the name is an answer's. Otherwise it is a card's: `kind|id`."""
    return name.count("|") > 1


class Tracer:
    """Builds one game's trace. Call `forced` or `chosen` for each question, before its answer.

    `native/arena/trace.h` is its twin, down to the order of each dictionary.
    """

    def __init__(self, game: Game) -> None:
        self._game, seats = game, range(game.players)
        self._leaders: list[int | None] | None = None if game.program.lead is None else []
        self._came_up: Counter[str] = Counter()
        self._only_one: Counter[str] = Counter()
        self._forced: set[str] = set()
        self._asked: list[Counter[str]] = [Counter() for _ in seats]
        self._offered: list[Counter[str]] = [Counter() for _ in seats]
        self._taken: list[Counter[str]] = [Counter() for _ in seats]

    def forced(self, position: Position, step: Ask, seat: int, answer: Answer) -> None:
        self._came_up[step.id] += 1
        self._only_one[step.id] += 1
        self._forced.update(self._names(position, step, seat, answer))

    def chosen(self, position: Position, seat: int, index: int) -> None:
        self._note_leader(position)
        thread = position.thread(seat)
        step, answers = self._game.machine.questions[thread.pc].step, thread.answers or []
        if len(answers) == 1:
            self.forced(thread, step, seat, answers[0])
            return
        if isinstance(answers, shortlists.Shortlist):
            index = answers.nearest(index)
        names = [self._names(thread, step, seat, answer) for answer in answers]
        shared = set(names[0]).intersection(*names)
        self._forced |= shared
        self._came_up[step.id] += 1
        self._asked[seat][step.id] += 1
        offered = dict.fromkeys(chain.from_iterable(names))
        self._offered[seat].update(name for name in offered if name not in shared)
        self._taken[seat].update(name for name in names[index] if name not in shared)

    def _names(self, position: Position, step: Ask, seat: int, answer: Answer) -> list[str]:
        """The answer's names: one for its branch, and one for each field.

        Players, unseen pieces, grown places and parts of tiles are left out, since they differ
        from game to game.
        """
        branch, tables = step.branches[answer[0]], self._game.program.tables
        names = [answer_name(step.id, branch.name)] if branch.name else []
        for field, value in zip(branch.fields, answer[1:], strict=True):
            base = field.type.base
            if value == NONE or (base == "row" and self._game.program.is_sited(field.type)):
                continue
            if base == "piece" and (step.look or is_visible(position, value, seat)):
                ids = tables[field.type.table].ids
                word = ids[position.faces[value] % len(ids)]
            elif base == "row":
                word = tables[field.type.table].ids[value]
            elif branch.wide and field is branch.fields[branch.wide.field]:
                word = band_name(value)
            elif base in ("number", "bool"):
                word = str(value) if base == "number" else "true" if value else "false"
            else:
                continue
            names.append(answer_name(step.id, branch.name, field.name, word))
        return names

    def _note_leader(self, position: Position) -> None:
        game = self._game
        if self._leaders is None or game.program.lead is None:
            return
        try:
            standings = game.machine.read(position, game.program.lead)
        except Fault:
            self._leaders = None
            return
        best = max(standings)
        self._leaders.append(standings.index(best) if standings.count(best) == 1 else None)

    def trace(self, position: Position) -> Trace:
        """The finished trace, given the game's last position."""
        self._note_leader(position)
        leaders, changes = [], None
        if self._leaders and len(self._leaders) > 1:  # With no answers, there is no mid-game.
            last = len(self._leaders) - 1
            leaders = [self._leaders[last * stage // STAGES] for stage in range(1, STAGES)]
            sole = (leader for leader in self._leaders if leader is not None)
            changes = sum(one != other for one, other in pairwise(sole))
        questions = {name: (n, self._only_one[name]) for name, n in sorted(self._came_up.items())}
        counts = (self._asked, self._offered, self._taken, self._gained(position))
        asked, offered, taken, gained = ([dict(seat) for seat in count] for count in counts)
        forced = sorted(self._forced)
        return Trace(leaders, changes, questions, forced, asked, offered, taken, gained)

    def _gained(self, position: Position) -> list[Counter[str]]:
        """Counts the pieces that moved into each seat's zones, except kinds that players own."""
        gained: list[Counter[str]] = [Counter() for _ in range(self._game.players)]
        for event in events.since(position.log):
            if isinstance(event, events.Moved):
                table, seat = (
                    self._game.program.tables[event.piece.table],
                    _owner(event.destination),
                )
                if seat is not None and seat != _owner(event.origin) and not table.owned:
                    gained[seat][piece_name(table.name, table.ids[event.piece.face])] += 1
        return gained


def _owner(zone: events.Spot) -> int | None:
    for axis, value in zip(zone.family.axes, zone.coordinates, strict=True):
        if axis.type.base == "player" and isinstance(value, int):
            return value
    return None
