"""Going on with a game in progress under changed rules."""

from __future__ import annotations

from collections.abc import Sequence

from ruleengine.engine.carrying import carry
from ruleengine.engine.carrying.comparison import Comparison
from ruleengine.engine.carrying.refusal import CannotCarryOn
from ruleengine.engine.game import Game, State, Stretch, with_onlooker
from ruleengine.engine.presentation.rule_changes import consequences
from ruleengine.engine.state import events
from ruleengine.i18n import problem


def carried_on(state: State, game: Game) -> State:
    """The same position, with its story, under that game's rules. `state` is left as it is.

    Raises `CannotCarryOn`, or `RuleFault` if a new rule fails before anyone is asked.
    """
    place = game.program.routines[game.program.main].place
    if state.is_over:
        raise CannotCarryOn(place, problem("carry-game-over", "the game is over"))
    if state.game.players != game.players:
        message = problem("carry-other-players", "the new rules are for another number of players")
        raise CannotCarryOn(place, message)
    assert not state.is_sample and has_onlooker(state.game) == has_onlooker(game)
    twin = state.clone()
    with game.locating(None, state.seed):
        twin.position = carry.carry(state.game.machine, game.machine, state.position)
    twin.game = game
    twin.earlier = (*state.earlier, Stretch(state.game, sum(state.answer_counts)))
    return twin


def has_onlooker(game: Game) -> bool:
    return len(game.machine.layout.observers) > game.players


def watched_alike(game: Game, model: Game) -> Game:
    """The game, in the model's language, and with an onlooker if the model has one."""
    return (with_onlooker(game) if has_onlooker(model) else game).in_language(model.lang)


def what_changed(state: State, names: Sequence[str] = ()) -> list[str]:
    """What the latest change of rules did to the table, in sentences that anyone may read."""
    marks = [e for e in events.since(state.position.log) if isinstance(e, events.RulesChanged)]
    return list(consequences(marks[-1], state.wording(None, names))) if marks else []


def newly_false(before: State, after: State) -> list[str]:
    """The invariants that are false after a change of rules, and were not before it."""
    old, new = (
        [claim.text for claim in carry.false_invariants(state.game.machine, state.position)]
        for state in (before, after)
    )
    return [sentence for sentence in new if sentence not in old]


class TableComparison:
    """Compares the states of two games that were given the same answers."""

    def __init__(self) -> None:
        self._known: dict[tuple[object, object], Comparison] = {}

    def differ(self, old: State, new: State) -> bool:
        """Whether a zone or a variable that both games have holds something else."""
        machines = old.game.machine, new.game.machine
        if machines not in self._known:
            self._known[machines] = Comparison(*machines)
        return self._known[machines].differ(old.position, new.position)
