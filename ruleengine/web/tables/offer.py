"""Saved rules that would change what has happened at a table, and so wait for the host's word."""

from __future__ import annotations

import asyncio
import secrets
from collections.abc import Sequence
from typing import Any

from ruleengine.diagnostics import Diagnostic
from ruleengine.engine import CannotCarryOn, Game, RuleFault, State
from ruleengine.engine.changes import TableComparison, carried_on, newly_false, what_changed
from ruleengine.i18n import problem
from ruleengine.records import chance_of
from ruleengine.web.refusals import fault_json
from ruleengine.web.tables.replaying import Replay


async def leaves_the_past_alone(states: Sequence[State], replay: Replay) -> bool:
    """Whether other rules took every answer, and gave the same draws and table after each."""
    if replay.parted or not chance_of(states[-1]).items() <= chance_of(replay.states[-1]).items():
        return False
    comparison = TableComparison()
    for old, new in zip(reversed(states), reversed(replay.states), strict=True):
        if old.game.machine is not new.game.machine and comparison.differ(old, new):
            return False
        await asyncio.sleep(0)
    return True


class Offer:
    """Play goes on under the old rules meanwhile, so what the new ones would do is not fixed."""

    def __init__(self, game: Game, *, is_cut: bool) -> None:
        self.game = game
        """The new rules, in the newest record format."""
        self.is_cut = is_cut
        """They do not allow every answer that was given."""
        self.id = secrets.token_hex(4)
        self._tried: tuple[State, State | Diagnostic, list[str]] | None = None

    def carried(self, state: State) -> State | Diagnostic:
        """The state under the new rules, or why there is none, in words that tell no secret."""
        try:
            return carried_on(state, self.game)
        except CannotCarryOn as refusal:
            return refusal.diagnostics[0]
        except RuleFault as fault:
            message = problem("carry-rule-fails", "this rule fails in the present position")
            return Diagnostic(fault.without_seed.place, message)

    def to_json(
        self, state: State, names: Sequence[str], lang: str | None, page_lang: str
    ) -> dict[str, Any]:
        """For the host, who may be playing: so it does not change with a secret answer."""
        if self._tried is None or not state.looks_unchanged_since(self._tried[0]):
            after = self.carried(state)
            false = newly_false(state, after) if isinstance(after, State) else []
            self._tried = state, after, false
        _, after, false = self._tried
        told = {"id": self.id, "is_cut": self.is_cut, "is_over": state.is_over}
        if isinstance(after, Diagnostic):
            return {**told, "obstacle": fault_json(after, page_lang)}
        return {
            **told,
            "effects": what_changed(after.in_language(lang), names),
            "has_invariants": bool(self.game.program.invariants),
            "false_invariants": false,
        }
