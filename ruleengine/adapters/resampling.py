"""Finds another history of a game that one seat cannot tell from the real one.

A depth-first search plays the game again from the root, and turns back whenever the seat would be
told something else. What it saw is repeated, cards follow `redealing`, and the rest is random.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Hashable, Iterator, Sequence
from itertools import pairwise
from random import Random
from typing import NamedTuple

from ruleengine.adapters.redealing import earlier_faces, hidden_hands, interleave, mixed_pieces
from ruleengine.adapters.tree import Chance, Node, Rest
from ruleengine.engine import IllegalAction, RuleFault
from ruleengine.engine.lowlevel import chance, events, keys, shortlists

_DEALS = 30
_SEARCHES = 3
_PATIENCE = 1_500
"""How many nodes a search may try without getting any further."""
_MOST_TRIED = 100
"""With more answers than this, none is tried out in advance."""


def resample(node: Rest, seat: int, seed: int) -> Rest:
    """A node with the same information for the seat. It has no history if none was found."""
    random = Random(seed)
    if node.has_history:
        past, searches = _Past(node, seat), 0
        for _ in range(_DEALS):
            if (hints := past.hints(random)) is None:
                continue
            if found := _Search(past, hints, random).run():
                return found
            if (searches := searches + 1) == _SEARCHES:
                break
    return node.without_history(seat, seed)


class _Step(NamedTuple):
    node: Rest
    action: int
    told: int
    """The length of what the seat has been told so far."""


class _Stretch(NamedTuple):
    """From a node at which no answer is half given, or the start, to the next such node."""

    start: Rest | None
    end: Rest
    steps: list[_Step]
    happened: list[events.Event]


class _Hints(NamedTuple):
    draws: dict[str, str]
    open_answers: dict[tuple[int, int | None], set[Hashable]]
    """By `_Step.told` and the seat that answers: each answer's `_outline`."""
    moved_faces: dict[tuple[int, int | None], list[int]]
    """Likewise for secret answers: the faces of the pieces that they were seen to move."""


def _pieces(node: Rest, action: int) -> tuple[Sequence[int], list[int]]:
    """An answer's values, and the indexes of the pieces among them. Nothing for a wide number."""
    assert node.seat is not None
    answers, step = node.state.position.thread(node.seat).answers, node.state.question(node.seat)
    ids = node.answering.answer_ids
    if isinstance(answers, shortlists.Shortlist) or ids.count(action) != 1:
        return (), []
    assert answers is not None and step is not None
    answer = answers[ids.index(action)]
    fields = enumerate(step.branches[answer[0]].fields, 1)
    return answer, [
        at for at, f in fields if f.type.base in ("piece", "target") and answer[at] >= 0
    ]


def _outline(node: Rest, action: int, faces: Sequence[int]) -> Hashable:
    """What an answer has in common with the same one in another deal."""
    answer, pieces = _pieces(node, action)
    if not pieces:
        return action, node.answering.kind, node.answering.digits
    return "pieces", *(faces[value] if at in pieces else value for at, value in enumerate(answer))


def _is_whole(node: Rest) -> bool:
    step = None if node.seat is None else node.state.question(node.seat)
    is_begun = node.answering.kind is not None or bool(step and step.continues)
    return not (node.state.is_simultaneous or is_begun)


def _picked_blindly(node: Rest) -> set[int]:
    """Pieces that are on offer by their place alone, so that their order matters."""
    if node.seat is None or (step := node.state.question(node.seat)) is None or step.look:
        return set()
    position = node.state.position
    offered = (_pieces(node, action) for action in node.ids)
    return {
        answer[at]
        for answer, pieces in offered
        for at in pieces
        if not position.layout.zone_viewers[position.where[answer[at]]] >> node.seat & 1
    }


def _laid_down_in_order(stretch: _Stretch, seat: int) -> set[int]:
    """Pieces that left a hand together with nobody picking them, which may show their order."""
    assert stretch.start is not None
    position, later = stretch.start.state.position, stretch.end.state.position
    answers = (_pieces(step.node, step.action) for step in stretch.steps)
    picked = {answer[at] for answer, pieces in answers for at in pieces}
    gone = (
        {piece for piece in hand if later.where[piece] != position.where[piece]} - picked
        for hand in hidden_hands(position, seat)
    )
    return set[int]().union(*(pieces for pieces in gone if len(pieces) > 1))


def _known_rolls(happened: list[events.Event], seat: int) -> dict[str, str]:
    """The rolls that the seat saw, and those kept in a secret variable that it was later shown."""
    known: dict[str, str] = {}
    unseen: list[str] = []
    kept: dict[Hashable, list[str]] = {}
    for before, event in pairwise(happened):
        is_seen = event.audience >> seat & 1
        if isinstance(event, events.Rolled) and isinstance(before, events.Drawn):
            if is_seen:
                known[str(before.draw)] = before.outcome
            else:
                unseen.append(str(before.draw))
        elif isinstance(event, events.Changed):
            variable = event.variable.family.base, event.variable.coordinates
            if is_seen and event.disclosed:
                values = map(str, events.items_of((event.value,)))
                known.update(zip(kept.pop(variable, ()), values, strict=False))
            elif not is_seen and unseen:
                kept[variable], unseen = unseen, []
    return known


class _Past:
    """The real history, as far as the search may use it."""

    def __init__(self, node: Rest, seat: int) -> None:
        self.node, self.seat = node, seat
        line = list(node.ancestry())[::-1]
        self.told = "".join(each.news(seat) for each in line)
        self.questions = [each.asked(seat) for each in line if each.seat == seat]
        self.own: list[int] = []
        self.stretches: list[_Stretch] = []
        start, steps, told = None, list[_Step](), 0
        for each, following in zip(line, [*line[1:], None], strict=True):
            told += len(each.news(seat))
            if following is None or _is_whole(each):
                log = each.state.position.thread(seat).log
                happened = events.since(log, start.state.position.log if start else None)
                self.stretches.append(_Stretch(start, each, steps, happened))
                start, steps = each, []
            if following is not None and each.seat == seat:
                self.own.append(following.action_at(each))
            elif following is not None:
                steps.append(_Step(each, following.action_at(each), told))
        self.rolls = _known_rolls(events.since(node.state.position.thread(seat).log), seat)

    def hints(self, random: Random) -> _Hints | None:
        """For one new deal. None if it cannot be traced back to the start."""
        hints = _Hints(dict(self.rolls), defaultdict(set), defaultdict(list))
        sample = self.node.state.sample(self.seat, random.getrandbits(53))
        faces, ordered, placed = list(sample.position.faces), set[int](), set[int]()
        last = [_Stretch(self.node, self.node, [], [])] if _is_whole(self.node) else []
        for stretch in reversed([*self.stretches, *last]):
            self._add(hints, stretch, faces)
            if stretch.start is None:
                break
            position, later = stretch.start.state.position, stretch.end.state.position
            held = set[int]().union(*hidden_hands(position, self.seat))
            placed = (placed | _picked_blindly(stretch.start)) & held
            ordered = (ordered | _laid_down_in_order(stretch, self.seat)) & held
            mixed = mixed_pieces(position, later, stretch.happened, self.seat, ordered | placed)
            if (earlier := earlier_faces(position, self.seat, faces, mixed, random)) is None:
                return None
            faces = earlier
            if not placed:
                ordered = interleave(position, self.seat, faces, ordered, random)
        return hints

    def _add(self, hints: _Hints, stretch: _Stretch, faces: Sequence[int]) -> None:
        end = stretch.end.state.position
        for event in stretch.happened:
            if isinstance(event, events.Drawn) and event.piece is not None:
                family = end.layout.zone_family[end.where[event.piece]]
                kind = end.layout.program.tables[family.type.table]
                hints.draws[str(event.draw)] = keys.face_key(kind, faces[event.piece])
        for node, action, told in stretch.steps:
            assert node.seat is not None
            step, (answer, pieces) = node.state.question(node.seat), _pieces(node, action)
            is_heard = _is_whole(stretch.end) or told < len(self.told)
            if is_heard and step and not step.secret and not node.state.is_simultaneous:
                hints.open_answers[told, node.seat].add(_outline(node, action, faces))
                continue
            for piece in (answer[at] for at in pieces):
                if end.where[piece] != node.state.position.where[piece]:
                    hints.moved_faces[told, node.seat].append(faces[piece])


class _Search:
    def __init__(self, past: _Past, hints: _Hints, random: Random) -> None:
        self.past, self.hints, self.random = past, hints, random
        self.effort = _PATIENCE

    def run(self) -> Rest | None:
        past, seat = self.past, self.past.seat
        wanted = past.node.information(seat)
        stack: list[tuple[Iterator[Node], int, int]] = [(iter([past.node.tree.root]), 0, 0)]
        furthest = 0, 0
        while stack and self.effort > 0:
            nodes, told, asked = stack[-1]
            if (node := next(nodes, None)) is None:
                stack.pop()
                continue
            self.effort -= 1
            if isinstance(node, Rest):
                if not past.told.startswith(news := node.news(seat), told):
                    continue
                told += len(news)
                if node.seat == seat:
                    if past.questions[asked : asked + 1] != [node.asked(seat)]:
                        continue
                    asked += 1
                is_there = (told, asked) == (len(past.told), len(past.questions))
                if is_there and node.seat == past.node.seat and node.information(seat) == wanted:
                    return node
                if (told, asked) > furthest:
                    furthest, self.effort = (told, asked), _PATIENCE
            stack.append((self._children(node, told, asked), told, asked))
        return None

    def _children(self, node: Node, told: int, asked: int) -> Iterator[Node]:
        if isinstance(node, Chance):
            actions = self._outcomes(node)
        else:
            assert isinstance(node, Rest)
            is_own = node.seat == self.past.seat
            actions = (
                self.past.own[asked - 1 : asked] if is_own else self._answers(node, told, asked)
            )
        for action in actions:
            try:
                yield node.child(action)
            except RuleFault:  # The real game got past this point.
                continue

    def _outcomes(self, node: Chance) -> list[int]:
        if (hint := self.hints.draws.get(node.draw)) is not None:
            for action, outcome in enumerate(node.outcomes):
                part = node.parts.get(outcome)
                if hint in part if isinstance(part, chance.WideOutcomes) else hint == outcome:
                    return [action]
        # Sorting by exponential waiting times gives each its true chance of coming first.
        waits = [self.random.expovariate(share) for share in node.probabilities]
        return sorted(range(len(waits)), key=waits.__getitem__)

    def _answers(self, node: Rest, told: int, asked: int) -> list[int]:
        actions, faces = self.random.sample(node.ids, len(node.ids)), node.state.position.faces
        if heard := self.hints.open_answers.get((told, node.seat)):
            same = [action for action in actions if _outline(node, action, faces) in heard]
            # A set that closed by itself in the real hand may have to be closed in this one.
            closing = [] if _is_whole(node) else [a for a in actions if not _pieces(node, a)[1]]
            return list(dict.fromkeys(same + closing))
        if moved := self.hints.moved_faces.get((told, node.seat)):

            def lateness(action: int) -> float:
                answer, pieces = _pieces(node, action)
                ranks = (moved.index(f) for at in pieces if (f := faces[answer[at]]) in moved)
                return min(ranks, default=len(moved) + bool(pieces))

            return sorted(actions, key=lateness)
        if (
            node.state.is_simultaneous
            and told < len(self.past.told)
            and len(actions) <= _MOST_TRIED
        ):
            return self._best_fit_first(node, actions, told, asked)
        return actions

    def _best_fit_first(self, node: Rest, actions: list[int], told: int, asked: int) -> list[int]:
        """By how much of what the seat was told at the end of a `together` each brings about."""
        others = self.random.random()
        results = {action: self._news_after(node, action, others, asked) for action in actions}
        if len(set(results.values())) == 1:
            return actions

        def misfit(action: int) -> tuple[int, int]:
            news = results[action]
            pairs = enumerate(zip(news, self.past.told[told : told + len(news)], strict=False))
            same = next((at for at, (a, b) in pairs if a != b), len(news))
            # If nothing fits better than the rest, the seat most likely saw no trace of an answer.
            return -same, len(_pieces(node, action)[0])

        return sorted(actions, key=misfit)

    def _news_after(self, node: Rest, action: int, others: float, asked: int) -> str:
        """What the seat is told next.

        The later answers of other seats are taken from the fraction `others` along their lists.
        """
        past, at = self.past, node
        try:
            for _ in range(_PATIENCE):
                self.effort -= 1
                following = at.child(action)
                while isinstance(following, Chance):
                    following = following.child(self._outcomes(following)[0])
                assert isinstance(following, Rest)
                at = following
                if (news := at.news(past.seat)) or at.seat is None:
                    return news
                action = at.ids[int(others * len(at.ids))]
                if at.seat == past.seat and asked < len(past.own):
                    action, asked = past.own[asked], asked + 1
        except (RuleFault, IllegalAction):
            pass
        return ""
