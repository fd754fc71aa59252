"""The part of a page's message that tells its own seat's picks, sent and unsent."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Any

from ruleengine.engine import RuleFault, State
from ruleengine.engine.drafts import sent_in_secret
from ruleengine.scene.picks import PickDrawing
from ruleengine.web.tables.session import TableSession

Data = dict[str, Any]


def own_picks(
    table: TableSession,
    seat: int | None,
    lang: str | None,
    names: Sequence[str],
    scene_of: Callable[[State], Data],
) -> Data:
    """Gives `draft` and `sent`, and while there are picks, the `scene` that they are marked on.

    `seat` is the one that the page answers for, if any.
    """
    nothing: Data = {"draft": None, "sent": []}
    if seat is None:
        return nothing
    ask = table.ask(seat)
    held = table.drafts.of(table.state, seat, ask) if ask else None
    sent = sent_in_secret(table.states, seat)
    shown = held.draft.table if held and held.draft.picks else table.state
    drawing = PickDrawing(shown, seat, lang, names, scene_of)
    try:
        if held and held.draft.is_open:
            draft = {"id": held.id, **drawing.draft(held.draft)}
            return {"draft": draft, "sent": drawing.picks(sent), "scene": scene_of(shown)}
        return {"draft": None, "sent": drawing.picks(sent)}
    except RuleFault:  # In a text. Answers then go one by one, until the table itself meets it.
        return nothing
