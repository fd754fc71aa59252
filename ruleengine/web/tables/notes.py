"""Writing, changing, sharing and deleting one's own notes, and rating a game."""

from __future__ import annotations

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import Any

from ruleengine.engine import State
from ruleengine.i18n import msg
from ruleengine.records.playtests import (
    LONGEST_NOTE,
    MOST_NOTES,
    STARS,
    Writer,
    course_so_far,
    plain_text,
)
from ruleengine.web.refusals import Refusal
from ruleengine.web.tables.notebook import Changes, KeptNote, KeptRating, rating_key
from ruleengine.web.tables.session import TableSession

_MOST_BEGUN = 8
"""Notes with no text yet, for one owner. One more makes the oldest go."""
_MOST_BY_SPECTATORS = 5 * MOST_NOTES
"""Notes and ratings in one game. Spectators share a link, so there can be any number of them."""


@dataclass(frozen=True)
class Author:
    by: Writer
    seat: int | None
    owner: str
    """As `KeptNote.owner`."""


async def write(
    table: TableSession,
    author: Author,
    note: str,
    text: str,
    edition: int,
    moment_in: Callable[[Sequence[State]], State],
) -> None:
    """Gives a note its text. A repeat changes nothing, so a page may send it until it is taken.

    A new note gets its moment here, so a page sends it with no text when the writer begins.
    `moment_in` picks that moment among the states of the game that the page had, by `edition`.
    """
    text = _checked(text)
    async with table.lock:
        old = _own(table, author, note)
        if old and not text:
            return
        if old:
            new = replace(old, text=text, by=author.by, seat=author.seat)
        else:
            sitting, states = table.game_in(edition)
            moment, is_private = course_so_far(moment_in(states)), not states[-1].is_over
            number = max((each.number for _, each in table.notebook.notes()), default=0) + 1
            new = KeptNote(
                sitting, moment, author.by, author.seat, author.owner, text, is_private, number
            )
        changes = {} if old and old.text else _room_for(table, _key(note), new)
        await _change(table, {**changes, _key(note): new}, new.sitting, new)


def _room_for(table: TableSession, key: str, new: KeptNote) -> Changes:
    """Refuses a note too many. Gives the deletion of notes that were begun and never written."""
    notes = [(k, note) for k, note in table.notebook.notes() if k != key]
    own = [(k, note) for k, note in notes if note.owner == new.owner]
    written = sum(bool(n.text) for _, n in own if (n.sitting, n.seat) == (new.sitting, new.seat))
    if new.text and written >= MOST_NOTES:
        message = msg("You can leave at most {most} notes in one game.", most=MOST_NOTES)
        raise Refusal("invalid", message)
    _require_room_for_spectator(table, new.by, new.sitting)
    return dict.fromkeys([k for k, note in own if not note.text][: 1 - _MOST_BEGUN])


def _require_room_for_spectator(table: TableSession, by: Writer, sitting: str) -> None:
    entries = table.notebook.entries.values()
    count = sum((entry.by, entry.sitting) == ("watch", sitting) for entry in entries)
    if by == "watch" and count >= _MOST_BY_SPECTATORS:
        raise Refusal("invalid", msg("This game has no room for more from spectators."))


async def remove(table: TableSession, author: Author, note: str) -> None:
    async with table.lock:
        if old := _own(table, author, note):
            await _change(table, {_key(note): None}, old.sitting, old)


async def share(table: TableSession, author: Author, note: str) -> None:
    """Lets the note into the record before the end, for a game that will not be finished."""
    async with table.lock:
        if old := _own(table, author, note):
            new = replace(old, is_private=False)
            await _change(table, {_key(note): new}, new.sitting, new)


async def rate(
    table: TableSession, author: Author, sitting: str, stars: int | None, text: str
) -> None:
    """It may come after the next game has begun. No `stars` deletes the rating."""
    text = _checked(text)
    if stars is not None and stars not in STARS:
        raise Refusal("invalid", msg("A rating is from 1 to 5 stars."))
    async with table.lock:
        ended = {game.sitting for game in table.kept_games.values() if game.winners is not None}
        if sitting not in ended and not (sitting == table.sitting and table.state.is_over):
            raise Refusal("invalid", msg("A rating waits for the game's end."))
        key = rating_key(sitting, author.seat, author.owner)
        if key not in table.notebook.entries:
            _require_room_for_spectator(table, author.by, sitting)
        rating = KeptRating(sitting, author.by, author.seat, stars, text) if stars else None
        await _change(table, {key: rating}, sitting)


def written_by(table: TableSession, author: Author, sitting: str | None) -> dict[str, Any]:
    """The author's notes at this table, and their rating of that sitting.

    No note says where it is, since that would count the others' secret answers.
    """
    notes = [
        {
            "note": key.removeprefix("note "),
            "text": note.text,
            "is_private": note.is_private,
            "is_earlier": note.sitting != table.sitting,
        }
        for key, note in table.notebook.notes()
        if note.text and (note.owner, note.seat) == (author.owner, author.seat)
    ]
    given = table.notebook.entries.get(rating_key(sitting or "", author.seat, author.owner))
    rating = {"stars": given.stars, "text": given.text} if isinstance(given, KeptRating) else None
    return {"notes": notes, "rating": rating}


def checked_id(text: str) -> str:
    """For the random ids that a page makes up."""
    if not re.fullmatch(r"[0-9a-f]{8,64}", text):
        raise Refusal("malformed", msg("An id is 8 to 64 hexadecimal digits."))
    return text


def _key(note: str) -> str:
    return f"note {checked_id(note)}"


def _own(table: TableSession, author: Author, note: str) -> KeptNote | None:
    found = table.notebook.entries.get(_key(note))
    if isinstance(found, KeptNote) and found.owner != author.owner:
        raise Refusal("forbidden", msg("This link does not allow that."))
    return found if isinstance(found, KeptNote) else None


def _checked(text: str) -> str:
    if len(text := plain_text(text)) > LONGEST_NOTE:
        message = msg("A note has at most {most:,} characters.", most=LONGEST_NOTE)
        raise Refusal("invalid", message)
    return text


async def _change(
    table: TableSession, changes: Changes, sitting: str, note: KeptNote | None = None
) -> None:
    """A change to a `note` that is private or blank touches no other page, and no record's file."""
    await table.services.store.write(*table.notebook.writes(changes))
    table.notebook.apply(changes)
    if note is None or (note.text and not note.is_private):
        await table.collect(sitting)
        table.tell_listeners()
