"""A whole position under new rules, with the story so far and the question that waits."""

from __future__ import annotations

from ruleengine.engine.carrying import table
from ruleengine.engine.carrying.names import Renumbering, family_name
from ruleengine.engine.carrying.stack import StackCarrier, together_lost
from ruleengine.engine.faults import Fault
from ruleengine.engine.operations import together
from ruleengine.engine.operations.table import settle, settled
from ruleengine.engine.runtime.machine import Machine
from ruleengine.engine.state import events
from ruleengine.engine.state.observations import sight, zone_spot
from ruleengine.engine.state.position import Position
from ruleengine.program import limits
from ruleengine.program.ir import instructions as ins
from ruleengine.program.ir.model import Claim, Family


def carry(old: Machine, new: Machine, position: Position) -> Position:
    """The position, which is left as it is, must have knowledge and be waiting for an answer.

    Raises `CannotCarryOn`, or a `Fault` of the new rules.
    """
    was = position.clone()
    # Which pieces go must not depend on how far a shuffle happens to have been read.
    for copy in was.with_forks():
        for zone in list(copy.unsettled):
            settle(copy, zone)
    names = Renumbering(was, new.program)
    tables, stacks = table.TableCarrier(old, new, names), StackCarrier(old, new, names)
    now = tables.carried(was)
    now.forks = was.forks and {seat: tables.carried(fork) for seat, fork in was.forks.items()}
    if any(table.homeless(copy) != table.homeless(now) for copy in now.with_forks()):
        raise together_lost(new.program)
    for event in events.since(was.log):
        now.record(events.earlier(event, old.program))
    now.record(_announcement(was, now, names))
    table.send_home(now)
    for seat, fork in (now.forks or {}).items():
        fork.log = now.log
        for event in events.since(was.thread(seat).log, position.log):
            fork.record(events.earlier(event, old.program))
    for before, after in zip(was.with_forks(), now.with_forks(), strict=True):
        table.look_round(after)
        stacks.carry(before, after)
    _go_on(new, was, now)
    return now


def _go_on(machine: Machine, was: Position, now: Position) -> None:
    """Asks each waiting question again, and runs on if nobody is left to answer."""
    if not now.forks:
        _ask_again(machine, now, was.asked)
        return
    entry = machine.entries[machine.routine_at[now.pc]]
    for pc in range(entry, now.pc):
        if isinstance(step := machine.instruction(pc), ins.Fork) and entry + step.target == now.pc:
            machine.forks[now.pc] = pc + 1, step.slot
    for seat in was.waiting():
        _ask_again(machine, now.forks[seat], seat)
    if not now.waiting():
        machine.run(now, now.pc)


def _ask_again(machine: Machine, thread: Position, seat: int) -> None:
    """A question that still waits for the same seat adds nothing to the story."""
    question, frame = machine.question(thread.pc), thread.frame
    thread.work = limits.WORK_BETWEEN_ANSWERS
    if question.player(thread, frame) == seat:
        answers = question.offer(thread, frame, seat)
        if len(answers) > 1 or (answers and question.step.asks_if_forced(thread.seat is not None)):
            thread.asked, thread.answers = seat, answers
            assert thread.knowledge is not None
            looked = dict.fromkeys(question.pieces(thread, frame)) if question.step.look else {}
            if any(not thread.knowledge.on_show.get(piece, 0) >> seat & 1 for piece in looked):
                together.look_through(thread, tuple(looked), seat)
            return
    machine.run(thread, thread.pc)


def _is_the_games(family: Family) -> bool:
    return bool(family.name) and not family.is_reserve and not family.temporary


def _announcement(was: Position, now: Position, names: Renumbering) -> events.RulesChanged:
    """It follows from the rules and the open table, so it tells nobody where a piece was."""
    old, new, everyone = names.old, names.new, now.layout.everyone
    kept = set(names.pieces.values())
    added = [piece for kind in new.tables for piece in kind.printed if piece not in kept]
    printed = {piece for kind in old.tables for piece in kind.printed}
    removed = [
        piece
        for piece, zone in enumerate(was.where)
        if piece not in names.pieces
        if piece in printed
        or (was.layout.zone_viewers[zone] == everyone and not was.is_in_reserve(piece))
    ]
    start = Position(now.layout, 0)
    olds = {family_name(old, f): f for f in (*old.zones, *old.variables) if _is_the_games(f)}
    news = {family_name(new, f): f for f in (*new.zones, *new.variables) if _is_the_games(f)}
    return events.RulesChanged(
        everyone,
        old,
        tuple((sight(start, p, everyone), zone_spot(start, new.homes[p])) for p in added),
        tuple(sight(was, p, everyone) for p in removed),
        tuple(f for f in old.zones if not f.is_reserve and not names.zones.keys() >= {*f.slots}),
        tuple(f for name, f in news.items() if name not in olds and f in new.variables),
        tuple(f for name, f in news.items() if name in olds and olds[name].seen_by != f.seen_by),
    )


def false_invariants(machine: Machine, position: Position) -> list[Claim]:
    """Those that the position does not keep, whether or not they are due at this point."""
    copy, found = settled(position), []
    for claim in machine.program.invariants:
        try:
            holds = machine.read(copy, claim.routine)
        except Fault:
            holds = False
        if not holds:
            found.append(claim)
    return found
