"""A page's part in a playtest: who is writing, at what moment, and what is read after the end."""

from __future__ import annotations

from bisect import bisect_right
from collections.abc import Callable, Sequence
from typing import Any

from ruleengine.engine import State, Wording
from ruleengine.i18n import msg
from ruleengine.records.playtests import Note, Rating, course_so_far, lines_before
from ruleengine.web.refusals import Refusal
from ruleengine.web.tables.notes import Author, checked_id
from ruleengine.web.tables.session import TableSession
from ruleengine.web.tables.settings import Role

Data = dict[str, Any]


def author(
    table: TableSession, role: Role, own_seat: int | None, seat: int | None, browser: str | None
) -> Author:
    """A shared screen names the `seat` that is writing. Spectators differ only by `browser`."""
    if role == "seat":
        return Author("seat", own_seat, f"seat {own_seat}")
    if role == "watch":
        return Author("watch", None, f"watch {checked_id(browser or '')}")
    if seat is not None and seat not in table.settings.people_here:
        raise Refusal("forbidden", msg("Nobody plays that seat on this screen."))
    return Author(role if seat is None else "seat", seat, role)


def moment_seen(states: Sequence[State], viewer: int | None, lines: int) -> State:
    """The latest state in which the viewer's story had no more than so many lines.

    A page cannot name its position by a count of answers, since some of them are secret.
    """

    def length(state: State) -> int:
        return len(state.story(viewer))

    if length(states[-1]) <= lines:
        return states[-1]
    return states[max(0, bisect_right(states, lines, key=length) - 1)]


class Feedback:
    """Everyone's notes and ratings, for one page. There are none until the game is over."""

    def __init__(self) -> None:
        self._made_for: object = None
        self._made: Data | None = None

    def of(
        self, table: TableSession, seat: int | None, wording_of: Callable[[State], Wording]
    ) -> Data | None:
        if not table.state.is_over:
            return None
        wording = wording_of(table.state)
        subject = table.state, table.notebook.version, wording.viewers, wording.lang
        if subject != self._made_for:
            notes = table.notebook.open_notes(table.sitting, course_so_far(table.state))
            lines = lines_before(notes, table.states, seat, wording_of)
            self._made_for = subject
            self._made = {
                "sitting": table.sitting,
                "notes": [
                    _said(n) | {"at": n.at, "line": lines[n.at], "taken_back": bool(n.taken_back)}
                    for n in notes
                ],
                "ratings": [
                    _said(rating) | {"stars": rating.stars}
                    for rating in table.notebook.ratings(table.sitting)
                ],
            }
        return self._made


def _said(entry: Note | Rating) -> Data:
    return {"by": entry.by, "seat": entry.seat, "text": entry.text}
