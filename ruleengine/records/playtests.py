"""A record's `playtest`: how long people thought, and their notes and ratings."""

from __future__ import annotations

import secrets
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import asdict, dataclass, field, replace
from itertools import filterfalse
from typing import Any, Literal, NamedTuple, TypeAlias

from ruleengine.control_characters import is_control
from ruleengine.engine import State, Story, Wording
from ruleengine.records.writing import HUMAN, Record

LONGEST_NOTE = 2000
"""In characters. It holds for a rating's comment too."""
MOST_NOTES = 100
"""For one writer in one game."""
STARS = range(1, 6)
Writer: TypeAlias = Literal["seat", "host", "screen", "watch"]
Course: TypeAlias = tuple[tuple[int, str, str], ...]
"""Answers from the start of a game, each as its seat, its question and its key."""
_ANSWER_KEYS = ("seat", "question", "answer")


def new_id() -> str:
    return secrets.token_hex(6)


@dataclass(frozen=True)
class Note:
    at: int
    """How many of the record's answers came before it."""
    by: Writer
    text: str
    seat: int | None = None
    taken_back: list[dict[str, Any]] = field(default_factory=list)
    """The answers that led on from `at` to the note's moment, if the game went back from there."""


@dataclass(frozen=True)
class Rating:
    by: Writer
    stars: int
    seat: int | None = None
    text: str = ""


class Thought(NamedTuple):
    """One timed decision of a person's. `at` is its index in the record's answers."""

    at: int
    seat: int
    question: str
    seconds: float


@dataclass(frozen=True)
class Playtest:
    id: str = ""
    """Shared by every record of one sitting: copies, earlier saves and branches."""
    names: list[str] = field(default_factory=list)
    """One for each seat, empty where none was given."""
    seconds: list[float | None] = field(default_factory=list)
    """One for each answer: None if no person was timed, 0 if it counts with an earlier one."""
    notes: list[Note] = field(default_factory=list)
    ratings: list[Rating] = field(default_factory=list)


def playtest_of(record: Record) -> Playtest:
    """Any record has one. It is blank where the record says nothing."""
    data = record.get("playtest", {})
    return Playtest(
        data.get("id", ""),
        [plain_text(name) for name in data.get("names", [""] * record["players"])],
        list(data.get("seconds", [None] * len(record["answers"]))),
        [Note(**_with_plain_text(note)) for note in data.get("notes", ())],
        [Rating(**_with_plain_text(rating)) for rating in data.get("ratings", ())],
    )


def with_playtest(record: Record, playtest: Playtest) -> Record:
    """A copy of the record with that playtest, less its blank parts."""
    data = {
        "id": playtest.id,
        "names": playtest.names if any(playtest.names) else [],
        "seconds": playtest.seconds if any(s is not None for s in playtest.seconds) else [],
        "notes": [_filled(asdict(note)) for note in playtest.notes],
        "ratings": [_filled(asdict(rating)) for rating in playtest.ratings],
    }
    rest = {key: value for key, value in record.items() if key not in ("playtest", "checksum")}
    return {**rest, "playtest": filled} if (filled := _filled(data)) else rest


def thoughts(record: Record) -> list[Thought]:
    """Several picks that were sent together for one question are one decision."""
    timed = zip(record["answers"], playtest_of(record).seconds, strict=True)
    return [
        Thought(at, answer["seat"], answer["question"], seconds)
        for at, (answer, seconds) in enumerate(timed)
        if seconds
    ]


def course_so_far(state: State) -> Course:
    return tuple((int(seat), action.question, action.key) for seat, action in state.answers)


def people(record: Record) -> list[int]:
    """The seats that a person played, for all of the game or for part of it."""
    seated = {seat for seat, bot in enumerate(record.get("bots") or ()) if bot == HUMAN}
    return sorted(seated | {thought.seat for thought in thoughts(record)})


def course_of(record: Record) -> Course:
    return tuple(_steps(record["answers"]))


def course_to(note: Note, course: Course) -> Course:
    """The answers that led to a note of the game with that course."""
    return (*course[: note.at], *_steps(note.taken_back))


def placed(note: Note, moment: Course, course: Course) -> Note:
    """The note for a game with that course, given the answers that led to its moment."""
    pairs = enumerate(zip(moment, course, strict=False))
    at = next((n for n, (one, other) in pairs if one != other), min(len(moment), len(course)))
    taken_back = [dict(zip(_ANSWER_KEYS, step, strict=True)) for step in moment[at:]]
    return replace(note, at=at, taken_back=taken_back)


def _steps(answers: Iterable[dict[str, Any]]) -> Iterator[tuple[int, str, str]]:
    return ((answer["seat"], answer["question"], answer["answer"]) for answer in answers)


def lines_before(
    notes: Iterable[Note],
    states: Sequence[State] | Mapping[int, State],
    seat: int | None,
    wording_of: Callable[[State], Wording],
) -> dict[int, int]:
    """For each note's `at`, how many lines the seat's story had by then."""
    story = Story()
    return {
        at: len(story.lines(states[at], seat, wording_of(states[at])))
        for at in sorted({note.at for note in notes})
    }


def plain_text(text: str) -> str:
    """Keeps line breaks, and drops what would steer a terminal or reorder the text around it."""
    lines = text.replace("\t", " ").splitlines()
    return "\n".join("".join(filterfalse(is_control, line)).rstrip() for line in lines).strip()


def _with_plain_text(entry: dict[str, Any]) -> dict[str, Any]:
    return {**entry, "text": plain_text(entry.get("text", ""))}


def _filled(data: dict[str, Any]) -> dict[str, Any]:
    return {key: value for key, value in data.items() if value not in (None, "", [])}
