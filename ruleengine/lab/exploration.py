"""Exact walks of a game's tree, through every answer and every chance outcome."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Hashable, Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction
from math import comb, log10, prod
from typing import Any

from msgspec.structs import replace

from ruleengine.engine import Fixed, Game, State, Stream, Undecided, Wording
from ruleengine.engine.lowlevel import Position, events, log_answer, narration, shortlists
from ruleengine.i18n import Message, msg
from ruleengine.lab.transpositions import Transpositions
from ruleengine.program.ir import instructions as ins
from ruleengine.program.ir.visitor import Transformer
from ruleengine.program.limits import LIST_LENGTH

MOST_POSITIONS = 2_000_000
_DEEPEST = 200
_PROBES = 30
_GAMES_IN_STEP = 600
_MOST_AT_ONE_DEPTH = 100_000
_TOO_DEEP = msg("a game can last more than {most} answers", most=_DEEPEST)


class TooLarge(Exception):
    """The tree is too large to walk. `reason` says which limit it passes."""

    def __init__(self, reason: Message) -> None:
        super().__init__(reason)
        self.reason = reason


@dataclass
class _Subtree:
    histories: int
    scores: list[Fraction]
    endings: Counter[int]
    decisions: list[int]
    level: Fraction
    """The chance that there is not exactly one winner."""


def explore(game: Game, limit: int = MOST_POSITIONS, count_forced: bool = False) -> dict[str, Any]:
    """Counts the whole tree. Fractions are exact, under uniform play."""
    walk = _Walk(game, limit, count_forced)
    walk.refuse_if_large(None)
    total = walk.combine([(chance, walk.subtree(at, seen)) for chance, at, seen in walk.roots()])
    counts = [len(found) for found in walk.information] if walk.has_secrets else total.decisions
    return {
        "terminal_histories": total.histories,
        "information_states": counts,
        "mean_scores": [str(score) for score in total.scores],
        "shared_or_no_win": str(total.level),
        "endings": {game.program.endings[e]: str(share) for e, share in total.endings.items()},
    }


def count_sequences(
    game: Game, depth: int, limit: int = MOST_POSITIONS, count_forced: bool = False
) -> dict[str, Any]:
    """How many sequences of answers there are of each length, told apart by chance too."""
    walk = _Walk(game, limit, count_forced, needs_knowledge=False)
    walk.refuse_if_large(depth - 1)
    level = walk.merged((position, 1) for _, position, _ in walk.roots())
    counts: list[int] = []
    while len(counts) < depth:
        level = [(position, ways) for position, ways in level if position.outcome is None]
        counts.append(sum(ways * _answer_count(position) for position, ways in level))
        if len(counts) < depth:
            children = ((c, ways) for p, ways in level for _, c, _ in walk.children(p, ()))
            level = walk.merged(children)
    return {"sequences": counts}


def _answer_count(position: Position) -> int:
    answers = position.thread(position.waiting()[0]).answers or ()
    if isinstance(answers, shortlists.Shortlist):
        raise TooLarge(msg("one question has {count:,} answers", count=answers.total))
    return len(answers)


def _listed(outcomes: Sequence[str]) -> Sequence[str]:
    if len(outcomes) > LIST_LENGTH:
        raise TooLarge(msg("one roll has {count:,} outcomes", count=len(outcomes)))
    return outcomes


class _AskEverything(Transformer):
    def visit_ask(self, step: ins.Ask) -> ins.Ask:
        return replace(step, never_skipped=True)


def _asking_everything(game: Game) -> Game:
    twin = Game(_AskEverything(game.program).run(), lang=game.lang)
    twin.origin = game.origin
    return twin


_Child = tuple[Fraction, Position, tuple[int, ...]]
"""A probability, the position reached, and the number of each seat's history there."""


class _Walk:
    def __init__(
        self, game: Game, limit: int, count_forced: bool, needs_knowledge: bool = True
    ) -> None:
        game = _asking_everything(game) if count_forced else game
        self.fewest_answers = 1 if count_forced else 2
        """At a question that counts as a decision."""
        self.key = Transpositions(game.machine).key
        self.game, self.machine, self.limit = game, game.machine, limit
        self.seats = range(game.players)
        self.has_secrets = needs_knowledge and has_secrets(game)
        self.visited = self.depth = 0
        self.known: dict[Hashable, _Subtree] = {}
        self.histories: dict[Hashable, int] = {}
        self.information: list[set[Hashable]] = [set() for _ in self.seats]
        self.wordings = [Wording(game.program, None, 1 << seat) for seat in self.seats]

    def refuse_if_large(self, depth: int | None) -> None:
        """Estimates the size from a few random paths (Knuth, 1975)."""
        stream, sizes = Stream(0, "explore"), []
        for _ in range(_PROBES):
            widths: list[int] = []
            state = self.game.start(0, oracle=_Probe(stream, widths))
            answers = 0
            if prod(widths) > self.limit:
                raise TooLarge(
                    msg(
                        "chance alone has roughly 10^{power:.0f} ways to start it",
                        power=log10(prod(widths)),
                    )
                )
            while not state.is_over and answers != depth:
                actions = state.legal_actions(state.to_act[0])
                widths.append(_answer_count(state.position))
                state.apply(state.to_act[0], actions[stream.below(len(actions))])
                answers += 1
                if answers > _DEEPEST:
                    raise TooLarge(_TOO_DEEP)
            sizes.append(prod(widths))
        # Where nothing is secret, positions reached by several paths are walked once.
        allowed = self.limit if self.has_secrets else self.limit * 20
        size = sum(sizes) // _PROBES
        if size > allowed and (self.has_secrets or not self._has_few_positions(depth)):
            raise TooLarge(msg("it has roughly 10^{power:.0f} histories", power=log10(size)))

    def _has_few_positions(self, depth: int | None) -> bool:
        """Plays many random games in step, and counts the pairs of them that meet.

        Among n positions, one pair in n meets (the birthday problem).
        """
        stream, level, answers = Stream(0, "positions"), list[Position](), 0
        for seed in range(_GAMES_IN_STEP):
            level.append(self.machine.new_position(seed, False))
            with self.game.locating(level[-1], seed):
                self.machine.enter(level[-1], self.game.program.main)
        while len(level) > _GAMES_IN_STEP // 2 and answers != depth and answers <= _DEEPEST:
            for position in level:
                if position.outcome is None:
                    with self.game.locating(position, 0):
                        pick = stream.below(_answer_count(position))
                        self.machine.answer(position, position.waiting()[0], pick)
            level, answers = [p for p in level if p.outcome is None], answers + 1
            pairs = sum(comb(games, 2) for games in Counter(map(self.key, level)).values())
            if comb(len(level), 2) > max(pairs, 1) * _MOST_AT_ONE_DEPTH:
                return False
        return answers <= _DEEPEST

    def merged(self, positions: Iterator[tuple[Position, int]]) -> list[tuple[Position, int]]:
        """Each different position, with the number of ways to reach it."""
        found: dict[Hashable, tuple[Position, int]] = {}
        for position, ways in positions:
            key = self.key(position)
            found[key] = (position, ways + (found[key][1] if key in found else 0))
        return list(found.values())

    def roots(self) -> Iterator[_Child]:
        start = self.machine.new_position(0, self.has_secrets, Fixed({}, strict=True))
        main = self.game.program.main
        return self._outcomes(start, (0,) * len(self.seats), lambda p: self.machine.enter(p, main))

    def children(self, position: Position, histories: tuple[int, ...]) -> Iterator[_Child]:
        seat, count = position.waiting()[0], _answer_count(position)
        named = State(self.game, position, 0).legal_actions(seat) if self.has_secrets else []
        for index in range(count):

            def answer(copy: Position, index: int = index) -> None:
                if named:
                    log_answer(self.machine, copy.thread(seat), index, named[index].key)
                self.machine.answer(copy, seat, index)

            for chance, child, seen in self._outcomes(position, histories, answer):
                yield chance / count, child, seen

    def _outcomes(
        self, position: Position, histories: tuple[int, ...], act: Callable[[Position], None]
    ) -> Iterator[_Child]:
        """Runs `act` again for each way that chance can go during it."""
        assert isinstance(position.oracle, Fixed)
        pending = [(Fraction(1), position.oracle)]
        while pending:
            chance, oracle = pending.pop()
            self.visited += 1
            if self.visited > self.limit or len(oracle.answers) > _DEEPEST:
                raise TooLarge(
                    msg("it has more than {most:,} positions, or no end to chance", most=self.limit)
                )
            copy = position.clone()
            for thread in copy.with_forks():
                thread.oracle = oracle
            try:
                with self.game.locating(copy, 0):
                    act(copy)
            except Undecided as open_draw:
                for outcome, weight in Counter(_listed(open_draw.outcomes)).items():
                    fixed = Fixed({**oracle.answers, str(open_draw.draw): outcome}, strict=True)
                    pending.append((chance * weight / len(open_draw.outcomes), fixed))
                continue
            if self.has_secrets and copy.outcome is None:
                fresh = events.since(copy.log, position.log)
                yield chance, copy, tuple(self._extend(histories[s], s, fresh) for s in self.seats)
            else:
                yield chance, copy, histories

    def _extend(self, history: int, seat: int, fresh: list[events.Event]) -> int:
        seen = [
            narration.event_data(e, self.wordings[seat]) for e in fresh if e.audience >> seat & 1
        ]
        return (
            self.histories.setdefault((history, repr(seen)), len(self.histories) + 1)
            if seen
            else history
        )

    def subtree(self, position: Position, histories: tuple[int, ...]) -> _Subtree:
        if (outcome := position.outcome) is not None:
            scores = [Fraction(score) for score in outcome.scores]
            level = Fraction(len(outcome.winners) != 1)
            return _Subtree(1, scores, Counter([outcome.ending]), [0 for _ in self.seats], level)
        key = None if self.has_secrets else self.key(position)
        if key in self.known:
            return self.known[key]
        self.depth += 1
        if self.depth > _DEEPEST:
            raise TooLarge(_TOO_DEEP)
        parts = [
            (chance, self.subtree(at, seen))
            for chance, at, seen in self.children(position, histories)
        ]
        self.depth -= 1
        total, seat = self.combine(parts), position.waiting()[0]
        if _answer_count(position) >= self.fewest_answers:
            total.decisions[seat] += 1
            if self.has_secrets:
                own = events.since(position.thread(seat).log, position.log)
                self.information[seat].add(self._extend(histories[seat], seat, own))
        if key is not None:
            self.known[key] = total
        return total

    def combine(self, parts: list[tuple[Fraction, _Subtree]]) -> _Subtree:
        endings: Counter[int] = Counter()
        for chance, part in parts:
            for ending, share in part.endings.items():
                endings[ending] += chance * share  # type: ignore[assignment]
        return _Subtree(
            sum(part.histories for _, part in parts),
            [sum((c * part.scores[seat] for c, part in parts), Fraction()) for seat in self.seats],
            endings,
            [sum(part.decisions[seat] for _, part in parts) for seat in self.seats],
            sum((chance * part.level for chance, part in parts if part.level), Fraction()),
        )


class _Probe:
    """A chance oracle that picks a distinct outcome at random, and notes how many there were."""

    def __init__(self, stream: Stream, widths: list[int]) -> None:
        self.stream, self.widths = stream, widths

    def answer(self, draw: object, outcomes: Any) -> str:
        different: list[str] = sorted(set(_listed(outcomes)))
        self.widths.append(len(different))
        return different[self.stream.below(len(different))]


def has_secrets(game: Game) -> bool:
    """Whether the game hides any zone, value or answer from any seat."""
    program = game.program
    return any(family.seen_by != "everyone" for family in program.zones + program.variables) or any(
        isinstance(step, ins.Fork) or (isinstance(step, ins.Ask) and step.secret)
        for routine in program.routines
        for step in routine.code
    )
