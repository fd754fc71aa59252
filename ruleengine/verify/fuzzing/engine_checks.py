"""What the engine promises of every game, tested on one that was just played."""

from __future__ import annotations

import json
from collections.abc import Iterator
from contextlib import suppress
from random import Random

from ruleengine.diagnostics import Diagnostic
from ruleengine.engine import IllegalAction, RuleFault, State
from ruleengine.i18n import Problem, msg, problem
from ruleengine.records import Parted, make_record, replay
from ruleengine.verify.counterexamples.findings import Finding, record, story
from ruleengine.verify.counterexamples.playthrough import Playthrough, Round


def check_engine(run: Playthrough, random: Random) -> Finding | None:
    """The first broken promise of the engine in that run, if any.

    Pieces are conserved, the record replays, copies are independent, and simultaneous answers
    commute.
    """
    for state, message in _breaches(run, random):
        game = state.game
        place = game.machine.instruction(state.position.pc).place
        hint = msg(
            "this is a fault in ruleengine, not in the game: please report it with the record"
        )
        told = story(game, state.position.log)
        found = Diagnostic(place, message, hint)
        return Finding("engine", found, run.plan, told, records=[record(run)])
    return None


def _breaches(run: Playthrough, random: Random) -> Iterator[tuple[State, Problem]]:
    for each in run.rounds:
        if each.after is not None and not _is_conserved(each.after):
            yield each.after, problem("engine-lost-piece", "a piece is lost, or is in two places")
    if not _replays(run):
        yield (
            run.state,
            problem(
                "engine-bad-replay", "the record of this game does not replay to the same position"
            ),
        )
    answered = [each for each in run.rounds if each.asked and each.after]
    if answered and not _is_independent(each := random.choice(answered), random):
        yield (
            each.asked[0].state,
            problem("engine-shared-copy", "a copy of this position does not play on by itself"),
        )
    together = [each for each in answered if each.asked[0].seat != each.asked[-1].seat]
    if together and not _commutes(each := random.choice(together), random):
        yield (
            each.asked[0].state,
            problem(
                "engine-answer-order", "the order of these simultaneous answers changes the game"
            ),
        )


def _is_conserved(state: State) -> bool:
    position = state.position
    placed = sorted((piece, zone) for zone, held in enumerate(position.zones) for piece in held)
    return placed == list(enumerate(position.where))


def _picture(state: State) -> object:
    seats = range(state.game.players)
    return [(state.view(seat), state.history(seat)) for seat in seats], state.position.values[:]


def _replays(run: Playthrough) -> bool:
    written = json.loads(json.dumps({**make_record(run.state), "rules": None}))
    try:
        return _picture(replay(written, run.traced.plain)) == _picture(run.state)
    except Parted:
        return False


def _is_independent(each: Round, random: Random) -> bool:
    """Playing on in one copy changes neither the original nor what another copy goes on to do."""
    assert each.after is not None
    original = each.asked[0].state
    before, stray, faithful = original.position.future_key(), original.clone(), original.clone()
    with suppress(RuleFault):
        for _ in range(5):
            for seat in stray.to_act[:1]:
                stray.apply(seat, random.choice(stray.legal_actions(seat)))
    try:
        for asked in each.asked:
            faithful.apply(asked.seat, asked.legal[asked.chosen])
    except (IllegalAction, RuleFault):
        return False
    return original.position.future_key() == before and _alike(faithful, each.after)


def _commutes(each: Round, random: Random) -> bool:
    assert each.after is not None
    state = each.asked[0].state.clone()
    given = [asked.seat for asked in each.asked]
    seats = random.sample(given, len(given))
    if seats == given:
        seats.reverse()
    answers = {s: iter([a.legal[a.chosen] for a in each.asked if a.seat == s]) for s in seats}
    try:
        for seat in seats:
            state.apply(seat, next(answers[seat]))
    except (IllegalAction, RuleFault):
        return False
    return _alike(state, each.after)


def _alike(first: State, second: State) -> bool:
    """A playthrough settles each shuffle at once, so the order of a pile is left out."""
    seats = range(first.game.players)
    return first.position.values == second.position.values and all(
        first.history(seat) == second.history(seat) for seat in seats
    )
