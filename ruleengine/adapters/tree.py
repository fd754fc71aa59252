"""A game as a tree of nodes that never change: one seat at a time, with chance made explicit.

The engine runs from one question to the next without stopping. So a step that meets an open draw
is thrown away and becomes a chance node, and each outcome runs it again with that draw fixed.
"""

from __future__ import annotations

import hashlib
import json
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import lru_cache
from typing import Any, TypeAlias

from ruleengine.adapters.digits import Answering
from ruleengine.adapters.observations import look
from ruleengine.engine import (
    Action,
    Fixed,
    Game,
    IllegalAction,
    State,
    Stream,
    Undecided,
    View,
    Wording,
    view_json,
)
from ruleengine.engine.lowlevel import chance, events, narration
from ruleengine.i18n import msg
from ruleengine.program import limits

_KEPT_WORDS = 20_000_000
"""Roughly how much of a tree stays in memory, for the solvers that walk it again and again."""
_WORDS_PER_NODE = 600
_PARTS_OF_A_ROLL = 100


_Chain: TypeAlias = "tuple[Any, _Chain] | None"
"""The latest item, and the chain before it. A node shares its parent's."""
_Memory: TypeAlias = tuple[_Chain, _Chain]
"""What a seat has been told, and what it has been asked."""
_RESAMPLED = None, "resampled"
"""Starts the path of a node that has no history."""
_as_json = json.JSONEncoder(ensure_ascii=False).encode


def _oldest_first(chain: _Chain) -> Iterator[Any]:
    items = []
    while chain is not None:
        item, chain = chain
        items.append(item)
    return reversed(items)


def _line(data: object) -> str:
    return _as_json(data) + "\n"


def _use(oracle: Fixed, state: State) -> State:
    for thread in state.position.with_forks():
        thread.oracle = oracle
    return state


def _parts(outcomes: Sequence[str]) -> dict[str, Sequence[str]]:
    if not isinstance(outcomes, chance.WideOutcomes):
        return {}
    size = -(-len(outcomes) // _PARTS_OF_A_ROLL)
    parts = (outcomes[start : start + size] for start in range(0, len(outcomes), size))
    return {part[0] if len(part) == 1 else f"{part[0]}..{part[-1]}": part for part in parts}


class Node:
    __slots__ = ("before", "children", "path", "tree")
    before: Rest | None

    def __init__(self, tree: Tree, path: _Chain) -> None:
        self.tree, self.path = tree, path
        self.children: dict[int, Node] = {}

    def view(self, seat: int) -> View | None:
        """Until the first question there is nothing to see."""
        raise NotImplementedError

    def label(self, action: int) -> str | None:
        """`None` if the action is not on offer."""
        raise NotImplementedError

    def information(self, seat: int) -> str:
        """All that the seat has ever seen, been asked and answered."""
        raise NotImplementedError

    def number(self, seat: int) -> tuple[int, int, int] | None:
        """How far the seat has got with a wide number: see `Answering.progress`."""
        return None

    def ancestry(self) -> Iterator[Rest]:
        """The nodes at which the rules have waited, the latest first."""
        node = self if isinstance(self, Rest) else self.before
        while node is not None:
            yield node
            node = node.before

    def last_asked(self, seat: int) -> Rest | None:
        """Where the seat was last asked. Its information state has a digest of what it saw."""
        for node in self.ancestry():
            if node.seat == seat:
                return node
            if node.recalled is not None:
                return node.recalled.get(seat)
        return None

    def actions(self) -> list[int]:
        """Those that lead here from the root."""
        if not self.has_history:
            raise ValueError(
                msg("no history was found for this resampled state, so it cannot be saved")
            )
        return [action for action, _ in _oldest_first(self.path)]

    @property
    def has_history(self) -> bool:
        return all(node.recalled is None for node in self.ancestry())

    def _follow(self, action: int, path: _Chain) -> Node:
        raise NotImplementedError

    def child(self, action: int) -> Node:
        if (found := self.children.get(action)) is None:
            if (label := self.label(action)) is None:
                raise IllegalAction(msg("{action} is not a legal action here", action=action))
            found = self._follow(action, ((action, label), self.path))
            if self.tree.room > 0:
                self.tree.room -= 1
                self.children[action] = found
        return found

    def __str__(self) -> str:
        return "\n".join(label for _, label in _oldest_first(self.path))

    def __deepcopy__(self, memo: object) -> Node:
        return self

    def __reduce__(self) -> tuple[Any, ...]:
        """Is unpickled as the actions that lead here, for `Tree.reach`."""
        return list, (self.actions(),)


class Chance(Node):
    """Part of the way through the step that follows `before`."""

    __slots__ = (
        "action",
        "draw",
        "fixed",
        "outcomes",
        "parts",
        "probabilities",
        "undecided",
    )

    def __init__(
        self, tree: Tree, path: _Chain, step: _Step, fixed: Mapping[str, str], draw: Undecided
    ) -> None:
        super().__init__(tree, path)
        (self.before, self.action), self.fixed, self.draw = step, fixed, str(draw.draw)
        self.undecided, self.parts = draw, _parts(draw.outcomes)
        """A wide roll is narrowed down over several nodes. These are its parts, by name."""
        sizes = {name: len(part) for name, part in self.parts.items()}
        weights = sizes or Counter(draw.outcomes)
        self.outcomes = list(sizes) or sorted(weights, key=lambda key: (len(key), key))
        self.probabilities = [weights[key] / len(draw.outcomes) for key in self.outcomes]

    def view(self, seat: int) -> View | None:
        return self.before.view(seat) if self.before else None

    def label(self, action: int) -> str | None:
        is_offered = 0 <= action < len(self.outcomes)
        return f"{self.draw}: {self.outcomes[action]}" if is_offered else None

    def information(self, seat: int) -> str:
        if self.before is None:
            return _line(["seat", seat])
        own = _line(["answering", self.action]) if seat == self.before.seat else ""
        return self.before.information(seat) + own

    def _follow(self, action: int, path: _Chain) -> Node:
        if len(part := self.parts.get(self.outcomes[action], ())) > 1:
            narrowed = Undecided(self.undecided.draw, part)
            return Chance(self.tree, path, (self.before, self.action), self.fixed, narrowed)
        fixed = {**self.fixed, self.draw: self.outcomes[action]}
        return self.tree.run(path, (self.before, self.action), fixed)


class Rest(Node):
    """The rules wait for `seat`, which is `None` if the game is over or at the length limit."""

    __slots__ = ("answering", "fixed", "ids", "memories", "moves", "recalled", "seat", "state")

    def __init__(
        self,
        tree: Tree,
        path: _Chain,
        state: State,
        before: Rest | None,
        fixed: Mapping[str, str],
        begun: Answering | None = None,
    ) -> None:
        super().__init__(tree, path)
        self.state, self.before, self.fixed = _use(Fixed(fixed), state), before, fixed
        self.moves: int = before.moves + 1 if before else 0
        has_ended = state.is_over or self.moves >= limits.ANSWERS_PER_GAME
        self.seat = None if has_ended else state.to_act[0]
        self.recalled: dict[int, Rest | None] | None = None
        """Only in a resampled node that has no history: its seat's `last_asked`."""
        typed = (begun.kind, begun.digits) if begun else (None, "")
        self.answering = Answering(state, self.seat or 0, *typed)
        self.ids = [] if self.seat is None else self.answering.ids
        self.memories: dict[int, _Memory] = {}
        """Worked out when first wanted, which in a rollout is never."""

    def view(self, seat: int) -> View:
        return self.tree.look(self.state, seat)

    def _answer(self, action: int) -> Action:
        answer = self.answering.after(action)
        assert isinstance(answer, Action)
        return answer

    def number(self, seat: int) -> tuple[int, int, int] | None:
        return self.answering.progress if seat == self.seat else None

    def label(self, action: int) -> str | None:
        return self.answering.label(action) if action in self.ids else None

    def information(self, seat: int) -> str:
        position, (told, asked) = self.state.position, self._memory(seat)
        private = self.tree.lines(position.thread(seat).log, position.log, seat)
        return "".join([*_oldest_first(told), private, *_oldest_first(asked)])

    def news(self, seat: int) -> str:
        """What the seat has been told since the node before."""
        told = self._memory(seat)[0]
        return told[0] if told else ""

    def asked(self, seat: int) -> str:
        """The line for the seat's latest question."""
        asked = self._memory(seat)[1]
        return asked[0] if asked else ""

    def action_at(self, earlier: Rest) -> int:
        """The action that was taken there on the way here."""
        path = self.path
        while path is not None and path[1] is not earlier.path:
            path = path[1]
        assert path is not None
        return int(path[0][0])

    def _memory(self, seat: int) -> _Memory:
        pending: list[Rest] = []
        node: Rest | None = self
        while node is not None and seat not in node.memories:
            pending.append(node)
            node = node.before
        told, asked = node.memories[seat] if node else ((_line(["seat", seat]), None), None)
        for node in reversed(pending):
            start = node.before.state.position.log if node.before else None
            told = (self.tree.lines(node.state.position.log, start, seat), told)
            if node.seat == seat:
                asked = (node._question(seat), asked)
            node.memories[seat] = told, asked
        return told, asked

    def _question(self, seat: int) -> str:
        """A prompt, or the answers on offer, may tell what no event does.

        Left out, that would be forgotten, or give one information state two sets of actions.
        """
        view = view_json(self.view(seat))
        digest = hashlib.blake2b(repr((view, self.ids)).encode(), digest_size=8).hexdigest()
        return _line(["asked", view["question"]["id"], digest, *(self.number(seat) or ())])

    def _follow(self, action: int, path: _Chain) -> Node:
        if isinstance(begun := self.answering.after(action), Answering):
            return Rest(self.tree, path, self.state, self, self.fixed, begun)
        return self.tree.run(path, (self, action), self.fixed)

    def without_history(self, seat: int, seed: int) -> Rest:
        """A node that the seat cannot tell from this one, and that no actions lead to."""
        state, stream = self.state.sample(seat, seed), Stream(seed, "earlier seats")
        while seat == self.seat and (earlier := state.to_act[0]) != seat:
            legal = state.legal_actions(earlier)
            state.apply(earlier, legal[stream.below(len(legal))])
        begun = self.answering if seat == self.seat else None
        node = Rest(self.tree, (_RESAMPLED, None), state, None, {}, begun)
        node.moves, node.recalled = self.moves, {seat: self.last_asked(seat)}
        if self.seat is None:
            node.seat, node.ids = None, []
        node.memories[seat] = self._memory(seat)
        for other in set(range(state.game.players)) - {seat}:
            # No event tells the others of the secrets that they have just been dealt.
            told, asked = node._memory(other)
            node.memories[other] = (_line(view_json(node.view(other))), told), asked
        return node


_Step: TypeAlias = tuple[Rest | None, int]
"""An action at a node, or with `None` the start of the game."""


class Tree:
    def __init__(self, game: Game) -> None:
        self.game = game
        program, layout = game.program, game.machine.layout
        words = len(program.faces) * (game.players + 2) + len(layout.slot_family)
        self.room = _KEPT_WORDS // (_WORDS_PER_NODE + words + len(layout.zone_family))
        self._wordings = [Wording(program, game.lang, 1 << seat) for seat in layout.seats]
        self.look = lru_cache(maxsize=game.players)(look)
        self.root = self.run(None, (None, 0), {})

    def lines(self, log: events.Log, start: events.Log, seat: int) -> str:
        if log is start:
            return ""
        seen = narration.history(events.witnessed(log, 1 << seat, start), self._wordings[seat])
        return "".join(_line(list(event.values())) for event in seen)

    def run(self, path: _Chain, step: _Step, fixed: Mapping[str, str]) -> Node:
        (before, action), oracle = step, Fixed(fixed, strict=True)
        try:
            if before is None:
                state = self.game.start(0, oracle=oracle)
            else:
                assert before.seat is not None
                state = _use(oracle, before.state.clone())
                state.apply(before.seat, before._answer(action))
            self._read_prompt(state)
        except Undecided as draw:
            return Chance(self, path, step, fixed, draw)
        # Only draws that are still to be made are kept, or a long game would copy them all.
        happened = events.since(state.position.log, before.state.position.log if before else None)
        made = {str(event.draw) for event in happened if isinstance(event, events.Drawn)}
        return Rest(self, path, state, before, {k: v for k, v in fixed.items() if k not in made})

    def _read_prompt(self, state: State) -> None:
        """A prompt may name a card that no rule has drawn yet."""
        if state.position.unsettled and not state.is_over:
            state.prompt(state.to_act[0])

    def reach(self, actions: Iterable[int]) -> Node:
        node = self.root
        for action in actions:
            node = node.child(action)
        return node
