"""A table's notes and ratings, for all its games. They are stored apart from the records.

A *sitting* is one deal with all its branches, and is named by the `playtest.id` of its records. A
note belongs to a sitting and holds the answers that led to it, so going back loses none. It enters
a record only in `Notebook.published`, and only once it is no longer private.
"""

from __future__ import annotations

import hashlib
import json
from collections.abc import Iterator, Mapping
from dataclasses import asdict, dataclass, replace
from typing import Any, TypeAlias

from ruleengine.records import Record
from ruleengine.records.playtests import (
    Course,
    Note,
    Rating,
    Writer,
    course_of,
    course_to,
    new_id,
    placed,
    playtest_of,
    with_playtest,
)
from ruleengine.web.tables import store


@dataclass(frozen=True)
class KeptNote:
    """In this class and the next, the fields' names are keys in the tables file."""

    sitting: str
    moment: Course
    by: Writer
    seat: int | None
    owner: str
    """The link that it was written by, and for a spectator the browser too. Empty for nobody."""
    text: str
    """Empty while the note is being written."""
    is_private: bool
    number: int
    """Rises in the order of writing."""


@dataclass(frozen=True)
class KeptRating:
    sitting: str
    by: Writer
    seat: int | None
    stars: int
    text: str


Entry: TypeAlias = KeptNote | KeptRating
Changes: TypeAlias = dict[str, Entry | None]
"""By key, whose first word is the kind of entry. `None` deletes."""


def sitting_of(record: Record, table: int) -> str:
    """A game that an earlier release dealt has no id, and gets the same one each time."""
    return str(record.get("playtest", {}).get("id") or _digest([table, record["seed"]], 12))


def game_id(record: Record, table: int) -> str:
    """Tells the branches of a sitting apart. It can be part of a file's name."""
    return f"{sitting_of(record, table)}-{_digest(record['answers'], 6)}"


def _digest(data: object, length: int) -> str:
    return hashlib.sha256(json.dumps(data).encode()).hexdigest()[:length]


def _entry(key: str, data: dict[str, Any]) -> Entry:
    if key.startswith("note "):
        return KeptNote(**{**data, "moment": tuple(map(tuple, data["moment"]))})
    return KeptRating(**data)


class Notebook:
    """A change is first saved with `writes`, and only then made with `apply`."""

    def __init__(self, table: int, saved: Mapping[str, Any]) -> None:
        """`saved` is `Store.notes`."""
        self._table, self._prefix = table, f"playtest {table} "
        keys = (name.removeprefix(self._prefix) for name in saved if name.startswith(self._prefix))
        self.entries = {key: _entry(key, saved[self._prefix + key]) for key in keys}
        self.version = 0
        """Rises with each change, a private one too, so it is never sent."""

    def writes(self, changes: Changes) -> list[store.Write]:
        return [
            store.put_note(self._prefix + key, asdict(entry))
            if entry
            else store.drop_note(self._prefix + key)
            for key, entry in changes.items()
        ]

    def apply(self, changes: Changes) -> None:
        for key, entry in changes.items():
            if entry:
                self.entries[key] = entry
            else:
                self.entries.pop(key, None)
        self.version += bool(changes)

    def notes(self) -> list[tuple[str, KeptNote]]:
        """With their keys, in the order of writing."""
        found = [(key, each) for key, each in self.entries.items() if isinstance(each, KeptNote)]
        return sorted(found, key=lambda pair: pair[1].number)

    def ratings(self, sitting: str) -> Iterator[Rating]:
        for _, each in sorted(self.entries.items()):
            if isinstance(each, KeptRating) and each.sitting == sitting:
                yield Rating(each.by, each.stars, each.seat, each.text)

    def open_notes(self, sitting: str, course: Course) -> list[Note]:
        """The sitting's notes that are not private, in their order in a game with that course."""
        notes = [
            placed(Note(0, kept.by, kept.text, kept.seat), kept.moment, course)
            for _, kept in self.notes()
            if kept.sitting == sitting and kept.text and not kept.is_private
        ]
        return sorted(notes, key=lambda note: note.at)

    def published(self, record: Record) -> Record:
        """One of the table's records, as it may leave the server. Times wait for the game's end."""
        sitting, playtest = sitting_of(record, self._table), playtest_of(record)
        playtest = replace(
            playtest,
            id=sitting,
            seconds=playtest.seconds if record["result"] else [],
            notes=self.open_notes(sitting, course_of(record)),
            ratings=list(self.ratings(sitting)),
        )
        return with_playtest(record, playtest)

    def at_end(self, sitting: str) -> Changes:
        """One of the sitting's games has just ended, so its notes are private no longer."""
        return {
            key: replace(note, is_private=False)
            for key, note in self.notes()
            if note.sitting == sitting and note.is_private
        }

    def without(self, sitting: str) -> Changes:
        return {key: None for key, entry in self.entries.items() if entry.sitting == sitting}


def brought_in(record: Record, sitting: str) -> Changes:
    """The notes and ratings of a record that the host has opened. Nobody here owns those notes."""
    playtest, course = playtest_of(record), course_of(record)
    changes: Changes = {
        f"note {new_id()}": KeptNote(
            sitting, course_to(note, course), note.by, note.seat, "", note.text, False, number
        )
        for number, note in enumerate(playtest.notes)
    }
    for rating in playtest.ratings:
        key = rating_key(sitting, rating.seat, new_id())
        changes[key] = KeptRating(sitting, rating.by, rating.seat, rating.stars, rating.text)
    return changes


def rating_key(sitting: str, seat: int | None, owner: str) -> str:
    """A seat has one rating, whichever link it comes by."""
    return f"rating {sitting} {owner if seat is None else seat}"
