"""Makes a whole position that one seat cannot tell from the real one, for `State.sample`.

The result depends on the seed and on what the seat knows, and on nothing else.
"""

from __future__ import annotations

from ruleengine.engine.determinization.dealer import Dealer
from ruleengine.engine.determinization.hands import other_hands, reorder, same_slots
from ruleengine.engine.determinization.secret_locals import redraw_locals
from ruleengine.engine.determinization.unfinished import forget_picks
from ruleengine.engine.faults import Fault
from ruleengine.engine.operations import table
from ruleengine.engine.runtime.machine import Machine
from ruleengine.engine.state import events
from ruleengine.engine.state.chance import Stream
from ruleengine.engine.state.facts import put
from ruleengine.engine.state.position import KnownAnswer, Position
from ruleengine.engine.state.shortlists import relisted
from ruleengine.i18n import problem
from ruleengine.program import limits

_ATTEMPTS = 200


def sample(machine: Machine, position: Position, seat: int, seed: int) -> Position:
    """Tries again while the redrawn secrets leave a waiting player with no answer."""
    stream = Stream(seed, "sample")
    for _ in range(_ATTEMPTS - 1):
        try:
            return _attempt(machine, position.clone(), seat, stream)
        except Fault:
            continue
    return _attempt(machine, position.clone(), seat, stream)


def _attempt(machine: Machine, position: Position, seat: int, stream: Stream) -> Position:
    forget_picks(machine, position, seat)
    own = position.thread(seat)
    others = [other for other in position.forks or () if other != seat]
    if position.forks:
        position.forks = {seat: own} if own is not position else {}
    copies = [position] if own is position else [position, own]
    _forget_shuffles(copies)
    hands = other_hands(own, seat)
    zones = own.zones[:]
    for zone, pieces in hands.items():
        zones[zone] = pieces
        # What the seat has given away inside a `together` is not in that hand yet.
        hands[zone] = tuple(piece for piece in pieces if position.where[piece] == zone)
    dealer = Dealer(own, seat, zones)
    replaced = reorder([position], hands, stream)
    for zone in hands if own is not position else ():
        own.zones[zone] = tuple(replaced.get(piece, piece) for piece in own.zones[zone])
    if own.answers is not None and own.asked == seat:
        step = machine.questions[own.pc].step
        own.answers = relisted(own.answers, [same_slots(step, a, replaced) for a in own.answers])
    own.given = tuple(
        KnownAnswer(pc, same_slots(machine.questions[pc].step, answer, replaced))
        for pc, answer in own.given
    )
    dealer.deal(copies, stream)
    redraw_locals(machine, position, seat, None if own is position else own)
    for copy in copies:
        _keep_shared_facts(copy, seat)
    own_events = events.since(own.log, position.log)
    position.record(events.Sampled(0, seat))
    for copy in copies:
        copy.oracle, copy.turns, copy.log = None, {}, position.log
        copy.work, copy.answered = limits.WORK_BETWEEN_ANSWERS, 0
    for event in own_events:
        own.record(event)
    if position.forks is not None:
        machine.start_together(position, others)
        if not position.waiting():
            raise Fault(
                machine.instruction(position.pc).place,
                problem("sample-nobody-left", "nobody is left to answer"),
            )
    elif position.answers is not None and position.asked != seat:
        question = machine.questions[position.pc]
        position.answers = question.offer(position, position.frame, position.asked)
        if not position.answers:
            raise Fault(
                question.step.place,
                problem("sample-unanswerable", "no guess at the secrets lets this be answered"),
            )
    return position


def _keep_shared_facts(position: Position, seat: int) -> None:
    """Of a piece that has been dealt again, the others keep only facts that the seat has too."""
    knowledge = position.knowledge
    if knowledge is None or (facts := knowledge.facts) is None:
        return
    dealt, own = knowledge.pools[seat], facts.ruled_out[seat].copy()
    for masks in (*facts.ruled_out, *facts.stated):
        for piece in [piece for piece in masks if dealt[piece]]:
            put(masks, (piece,), masks[piece] & own.get(piece, 0))


def _forget_shuffles(copies: list[Position]) -> None:
    """The order of a pile is about to be dealt again, so what is left of a shuffle is dropped."""
    for copy in copies:
        if len(copies) > 1:  # The copies must agree on where each piece is.
            knowledge, copy.knowledge, copy.oracle = copy.knowledge, None, None  # Logs no draws.
            for zone in list(copy.unsettled):
                table.settle(copy, zone)
            copy.knowledge = knowledge
        copy.unsettled = {}
