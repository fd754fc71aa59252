"""Information-set Monte Carlo tree search on the interpreter. `native/search.h` is its twin.

Each seat has a tree of its own. A node stands for the seat's earlier choices, the open answers
that it has heard since the root, and what it sees now. So no seat in a playout acts on another's
secrets. Each playout adds at most one node for each seat, which then plays at random.

Both engines must compute the same bits: sums are whole numbers, the logarithm is our own, and
no product is added to anything, so no compiler can fuse the two.
"""

from __future__ import annotations

from collections.abc import Hashable
from math import inf, sqrt

from ruleengine.bots.search_terms import Method, Tally
from ruleengine.engine import Outcome, Stream
from ruleengine.engine.lowlevel import Answer, Fault, InformationSet, KnownAnswer, Position, chance
from ruleengine.program.limits import WORK_BETWEEN_ANSWERS

WHOLE_WIN = 720720
"""The payoff of a win, in units that up to 16 winners share exactly."""
ROOM_PER_NODE = 8
"""What a node takes of the method's `room`, beside one for each of its answers."""
STRIDE = 1_000_003
"""A prime above any number of answers, so steps of it try each answer once."""
_FAULTS_BORNE = 16


class Node:
    __slots__ = ("first", "payoffs", "total", "visits")

    def __init__(self, count: int, first: int) -> None:
        self.first, self.total = first, 0
        self.visits, self.payoffs = [0] * count, [0.0] * count


def rough_log(number: int) -> int:
    """65,536 times the logarithm to base 2, in straight lines between the powers of 2."""
    power = number.bit_length() - 1
    return (power - 1 << 16) + (number << 16 >> power)


class Search:
    """One search. `run` does all its iterations, and `iterate` one determinization's playout."""

    def __init__(self, infoset: InformationSet, method: Method, seed: int) -> None:
        self.infoset, self.method, self.seed = infoset, method, seed
        self.machine, self.layout = infoset.machine, infoset.machine.layout
        count = len(infoset.choices)
        self.root, self.lengths = Node(count, chance.below(chance.mix(seed), count)), [0] * count
        self.nodes: dict[Hashable, Node] = {}
        self.room = method.room
        self.lowest, self.highest = inf, -inf
        self.faults: list[Fault] = []
        self.work = 0
        """What the rules spent in all the playouts, by the interpreter's own count."""
        self.answers_together = 0
        self._slots = [self.layout.visible_slots(seat) for seat in self.layout.seats]
        self._stream = Stream(seed, "guess")

    def run(self) -> Tally:
        """Gives up early once most playouts meet a fault, since one can be slow to meet."""
        while self.root.total < self.method.iterations:
            self.iterate()
            if len(self.faults) > max(_FAULTS_BORNE, self.root.total // 2):
                break
        return Tally(self.root.visits, self.root.payoffs, self.lengths, self.lowest, self.highest)

    def iterate(self) -> None:
        """The nth playout of every choice has the same luck, so they differ by the choice."""
        root, seats = self.root, self.layout.seats
        # The choices take turns at first, or a little bad luck could bury the best for good.
        has_surveyed = root.total**2 >= self.method.iterations * len(root.visits)
        choice = self._select(root, root.first, has_surveyed and self.method.room > 0)
        self._stream.state = chance.mix(self.seed + (root.visits[choice] + 1) * chance.GAMMA)
        position = self.infoset.determinize(self._stream)
        path = [(root, choice, self.infoset.seat)]
        try:
            payoffs = _payoffs(self._play(position, choice, path))
            self.lowest, self.highest = min(self.lowest, *payoffs), max(self.highest, *payoffs)
        except Fault as fault:
            self.faults.append(fault.with_traceback(None))
            payoffs = [0.0 if self.lowest == inf else self.lowest for _ in seats]
        self.lengths[choice] += position.answered
        for node, pick, seat in path:
            node.total += 1
            node.visits[pick] += 1
            node.payoffs[pick] += payoffs[seat]

    def _select(self, node: Node, start: int, is_selective: bool = True) -> int:
        """Each answer once, and then the one with the highest upper confidence bound.

        A tie goes to the first from `start`, which is random. Otherwise two seats could stay in
        step, and one would seem to guess the other's secret answer every time.
        """
        count = len(node.visits)
        if node.total < count or not is_selective:
            return (node.first + node.total * STRIDE) % count
        spread = self.highest - self.lowest if self.highest > self.lowest else 1.0
        doubt = spread * spread * rough_log(node.total) * self.method.exploration
        bounds = [(p + sqrt(doubt * n)) / n for p, n in zip(node.payoffs, node.visits, strict=True)]
        most = max(bounds)
        return bounds.index(most, start if most in bounds[start:] else 0)

    def _play(self, position: Position, choice: int, path: list[tuple[Node, int, int]]) -> Outcome:
        infoset, machine, seats = self.infoset, self.machine, self.layout.seats
        bits = [self._stream.bits() for _ in seats]
        script = [infoset.choices[choice], *reversed(infoset.earlier)]
        heard: list[Hashable] = []
        # For each seat still in its tree: its last choice there, and how much it had heard by then.
        trails: dict[int, tuple[Hashable, int]] = {seat: (seat, 0) for seat in seats}
        trails[infoset.seat] = (self.root, choice), 0
        if not self.method.room:
            trails.clear()
        if infoset.is_together:
            machine.run(position, position.pc)
        else:
            position.answers = [script[0].answer]
        while position.outcome is None:
            seat = position.waiting()[0] if position.forks else position.asked
            thread = position.thread(seat)
            assert thread.answers is not None
            if script and seat == infoset.seat:
                thread.answers, pick = [self._told(script.pop(), thread)], 0
            else:
                bits[seat] += chance.GAMMA
                pick = chance.below(chance.mix(bits[seat]), len(thread.answers))
                if seat in trails and len(thread.answers) > 1:
                    last, since = trails.pop(seat)
                    key = last, tuple(heard[since:]), len(thread.answers), self._view(thread, seat)
                    if node := self.nodes.get(key):
                        pick = self._select(node, pick)
                        trails[seat] = (node, pick), len(heard)
                    elif self.room >= ROOM_PER_NODE + len(thread.answers):
                        self.room -= ROOM_PER_NODE + len(thread.answers)
                        node = self.nodes[key] = Node(len(thread.answers), pick)
                    if node:
                        path.append((node, pick, seat))
            if trails and thread is position and not machine.questions[thread.pc].step.secret:
                heard.append(self._as_heard(position, thread.answers[pick]))
            machine.answer(position, seat, pick)
            self.work += WORK_BETWEEN_ANSWERS - min(position.work, thread.work)
            self.answers_together += thread is not position
        if script:
            raise infoset.astray(script[-1].pc)
        return position.outcome

    def _told(self, told: KnownAnswer, thread: Position) -> Answer:
        if told.pc != thread.pc or (self.infoset.is_together and thread.seat is None):
            raise self.infoset.astray(told.pc)
        return told.answer

    def _view(self, thread: Position, seat: int) -> Hashable:
        face = thread.faces.__getitem__
        zones = [
            tuple(map(face, pieces)) if viewers >> seat & 1 else len(pieces)
            for pieces, viewers in zip(thread.zones, self.layout.zone_viewers, strict=True)
        ]
        return thread.pc, *map(thread.values.__getitem__, self._slots[seat]), *zones

    def _as_heard(self, position: Position, answer: Answer) -> Hashable:
        """A piece is told by its zone, and by its face only if everyone sees that."""
        heard: list[Hashable] = [position.pc, answer[0]]
        fields = self.machine.questions[position.pc].step.branches[answer[0]].fields
        for field, value in zip(fields, answer[1:], strict=True):
            if field.type.base == "piece" and value >= 0:
                zone = position.where[value]
                is_open = self.layout.zone_viewers[zone] == self.layout.everyone
                heard.append((zone, position.faces[value] if is_open else -1))
            else:
                heard.append(value)
        return tuple(heard)


def _payoffs(outcome: Outcome) -> list[float]:
    if outcome.payoffs is not None:
        return list(map(float, outcome.payoffs))
    seats = range(len(outcome.scores))
    if not outcome.winners:  # Half an even share: better than a loss, worse than any win.
        return [float(WHOLE_WIN // len(seats) // 2) for _ in seats]
    share = float(WHOLE_WIN // len(outcome.winners))
    return [share if seat in outcome.winners else 0.0 for seat in seats]
