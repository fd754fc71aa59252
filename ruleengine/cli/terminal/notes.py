"""Notes and ratings, in the words that `play` and `replay` print."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator, Sequence

from ruleengine.engine import Game
from ruleengine.i18n import Message, msg, plural
from ruleengine.program.ir.values import seat_letter
from ruleengine.records import Record, replay_steps
from ruleengine.records.playtests import (
    LONGEST_NOTE,
    MOST_NOTES,
    Note,
    Rating,
    lines_before,
    playtest_of,
)


def objection_to(text: str, seat: int, notes: Sequence[Note]) -> Message | None:
    """Why the seat cannot add that note to those, if it cannot."""
    if len(text) > LONGEST_NOTE:
        return msg("A note has at most {most:,} characters.", most=LONGEST_NOTE)
    if sum(note.seat == seat for note in notes) >= MOST_NOTES:
        return msg("You can leave at most {most} notes in one game.", most=MOST_NOTES)
    return None


def note_lines(note: Note, names: Sequence[str]) -> list[str]:
    who = _writer(note, names)
    if note.taken_back:
        return _quoted(msg("Note from {who}, on a move that was taken back", who=who), note.text)
    return _quoted(msg("Note from {who}", who=who), note.text)


def notes_by_line(record: Record, game: Game, seat: int | None) -> dict[int, list[str]]:
    """What to print before each line of the seat's story. Until the end, no other seat's notes."""
    playtest = playtest_of(record)
    notes = [note for note in playtest.notes if record["result"] or note.seat in (None, seat)]
    if not notes:
        return {}
    wanted = {note.at for note in notes}
    states = {at: state for at, state in enumerate(replay_steps(record, game)) if at in wanted}
    lines = lines_before(notes, states, seat, lambda state: state.wording(seat))
    found: dict[int, list[str]] = defaultdict(list)
    for note in notes:
        found[lines[note.at]] += note_lines(note, playtest.names)
    return dict(found)


def rating_lines(record: Record) -> Iterator[str]:
    playtest = playtest_of(record)
    for rating in playtest.ratings:
        heading = plural(
            "Rating from {who}: {n} star of 5",
            "Rating from {who}: {n} stars of 5",
            rating.stars,
            who=_writer(rating, playtest.names),
        )
        yield from _quoted(heading, rating.text)


def _quoted(heading: Message, text: str) -> list[str]:
    """Every line is marked, so that none of a note can pass for the story."""
    return [f"  > {heading}", *(f"  >   {line}".rstrip() for line in text.splitlines())]


def _writer(entry: Note | Rating, names: Sequence[str]) -> Message | str:
    if entry.seat is None:
        return msg("the host") if entry.by == "host" else msg("an onlooker")
    name = " ".join(names[entry.seat].split())
    letter = seat_letter(entry.seat)
    return msg("{seat} ({who})", seat=letter, who=name) if name else letter
