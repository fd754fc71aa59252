"""Takes one edit of a variant back, and sees whether a failing game still fails."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from random import Random
from typing import Literal

from ruleengine.definition import Document
from ruleengine.engine import Game, RuleFault, State, shortlist
from ruleengine.language import option_specs, player_counts
from ruleengine.loading import build
from ruleengine.verify.counterexamples.findings import Finding
from ruleengine.verify.counterexamples.plans import Script, Setup

Outcome = Literal["still fails", "mended", "not seen"]
"""`mended`: the very same answers now pass. `not seen`: the game went otherwise, and passed."""

_MORE_ANSWERS = 1500
"""Of random play, where the failing game does not fit the changed rules."""
_HORIZON = 3000


def nearest_setup(document: Document, setup: Setup) -> Setup:
    """The set-up, with whatever that game does not allow put back to what it does."""
    specs = option_specs(document.root)
    players = min(player_counts(document.root)[0], key=lambda n: abs(n - setup.players))
    kept = ((n, v) for n, v in setup.options if n in specs and specs[n].read(v) is not None)
    return Setup(players, tuple(kept))


def replayed(document: Document, finding: Finding, anywhere: bool = False) -> Outcome:
    """How the finding's game goes by other rules. Raises `DefinitionError` if they do not load.

    With `anywhere`, the same fault counts on any line: the failing line itself was taken back.
    """
    plan = finding.plan
    assert plan is not None
    setup = nearest_setup(document, plan.setup)
    game = build(document, setup.players, dict(setup.options), optimise=False)
    keys = [given["answer"] for given in finding.records[0]["answers"]]
    random, left = Random(0), _MORE_ANSWERS
    fits = setup == plan.setup
    for attempt, seed in enumerate(range(plan.seed, plan.seed + 20)):
        script = Script(plan.chance if attempt < 3 else {})
        try:
            state = game.start(seed, oracle=script)
            followed = _follow(state, keys if attempt < 3 else (), random, skips=attempt != 1)
            if finding.kind == "endless":
                return "mended" if _can_end(game, state, random) else "still fails"
            _show(state)
            if attempt == 0:
                fits &= followed and script.given.keys() >= plan.chance.keys()
            left -= 10 + sum(state.answer_counts)
            for _ in _random_play(state, random, 40 if attempt < 3 else left):
                left -= 1
        except RuleFault as fault:
            if _is_same(fault, finding, anywhere):
                return "still fails"
            fits &= attempt > 0
        if left <= 0:
            break
    return "mended" if fits else "not seen"


def _is_same(fault: RuleFault, finding: Finding, anywhere: bool) -> bool:
    """A line that the variant repeats is in another file once the edit is taken back."""
    ours, theirs = finding.diagnostic, fault.diagnostics[0]
    is_line = ours.place.source.strip() == theirs.place.source.strip()
    return ours.code == theirs.code and (is_line or anywhere or ours.code == "calls-too-deep")


def _follow(state: State, keys: Sequence[str], random: Random, skips: bool) -> bool:
    """Gives those answers, and says whether all were legal. Others are skipped or replaced."""
    fits = True
    for key in keys:
        if state.is_over:
            return False
        legal = shortlist(state, seat := state.to_act[0])
        same = [action for action in legal if action.key == key]
        fits &= bool(same)
        if same or not skips:
            state.apply(seat, same[0] if same else random.choice(legal))
    return fits


def _show(state: State) -> None:
    for seat in state.to_act:
        state.view(seat)


def _random_play(state: State, random: Random, most: int) -> Iterator[None]:
    machine, position = state.game.machine, state.position
    with state.game.locating(position, state.seed):
        while position.outcome is None and (most := most - 1) >= 0:
            seat = position.waiting()[0]
            machine.answer(
                position, seat, random.randrange(len(position.thread(seat).answers or ()))
            )
            yield


def _can_end(game: Game, state: State, random: Random) -> bool:
    for _ in range(3):
        position = state.position.clone()
        for each in position.with_forks():
            each.knowledge = None
        try:
            for _ in _random_play(State(game, position, state.seed), random, _HORIZON):
                pass
        except RuleFault:
            continue
        if position.outcome is not None:
            return True
    return False
