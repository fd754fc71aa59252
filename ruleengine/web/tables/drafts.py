"""The answers that a table's people have picked and not yet sent. They are kept in memory only."""

from __future__ import annotations

from contextlib import suppress
from typing import NamedTuple

from ruleengine.engine import RuleFault, State, action_with_key
from ruleengine.engine.drafts import Draft
from ruleengine.i18n import msg
from ruleengine.web.refusals import Refusal


class Held(NamedTuple):
    ask: str
    changes: int
    draft: Draft

    @property
    def id(self) -> str:
        """New after each change, so that a request which comes late or twice can be refused."""
        return f"{self.ask}.{self.changes}"


class Drafts:
    """One for each seat. It lasts as long as the seat's question does, whatever the others do."""

    def __init__(self) -> None:
        self._held: dict[int, Held] = {}

    def of(self, state: State, seat: int, ask: str) -> Held:
        """`ask` is the id of the question that the seat has in the state."""
        if seat not in self._held or self._held[seat].ask != ask:
            self._held[seat] = Held(ask, 0, Draft.start(state, seat))
        return self._held[seat]

    def carry_over(self, state: State, seat: int, old_ask: str | None, ask: str | None) -> None:
        """The rules were reloaded under the seat's question. Its picks stay while they fit."""
        old = self._held.pop(seat, None)
        if old is None or old.ask != old_ask or ask is None or not old.draft.picks:
            return
        with suppress(Refusal, RuleFault):
            for pick in old.draft.picks:
                held = self.of(state, seat, ask)
                if not held.draft.tip or held.draft.tip.prompt(seat) != pick.before.prompt(seat):
                    return
                self.pick(held, pick.shown.key)

    def named(self, seat: int, ask: str | None, id_: str) -> Held:
        """The seat's draft, if that is still its id."""
        held = self._held.get(seat)
        if held is None or (held.ask, held.id) != (ask, id_):
            raise Refusal("stale", msg("Your picks have changed, or the game has moved on."))
        return held

    def pick(self, held: Held, key: str) -> None:
        choice = next((choice for choice in held.draft.choices if choice.key == key), None)
        if choice is None and held.draft.tip:  # A wide number is not among those listed.
            choice = action_with_key(held.draft.tip, held.draft.seat, key)
        if choice is None or choice not in held.draft.choices or not held.draft.holds(choice):
            raise Refusal("illegal", msg("That is not one of the answers on offer."))
        self._change(held, held.draft.pick(choice))

    def unpick(self, held: Held, indexes: list[object]) -> None:
        known = [at for at in indexes if type(at) is int and 0 <= at < len(held.draft.picks)]
        if not known or known != indexes:
            raise Refusal("invalid", msg("There is no such pick to take back."))
        self._change(held, held.draft.without(*known))

    def _change(self, held: Held, draft: Draft) -> None:
        self._held[draft.seat] = Held(held.ask, held.changes + 1, draft)
