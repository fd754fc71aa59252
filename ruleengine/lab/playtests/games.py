"""Replays one record, for its result, its people's choices and times, and its notes' moments."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field

from ruleengine.engine import Game, State, find_answer
from ruleengine.engine.lowlevel import Answer, Position
from ruleengine.lab.playing.matches import GameResult
from ruleengine.lab.playing.tracing import Tracer
from ruleengine.program.ir.instructions import Ask
from ruleengine.program.ir.values import seat_letter
from ruleengine.records import HUMAN, Parted, Record, replay_steps
from ruleengine.records.playtests import Note, Rating, Thought, playtest_of, thoughts

_NEARLY_ALL = 0.9
"""A person's answer goes untimed now and then, as when the server starts again."""
_LINES_BEFORE_A_NOTE = 2


@dataclass(frozen=True)
class Source:
    """A record, and where it was found."""

    file: str
    record: Record
    table: int | None = None
    """For a game in a server's tables file, where `result` may lag behind the answers."""
    saved: float = 0
    """When its file was written."""


@dataclass(frozen=True)
class PlacedNote:
    file: str
    table: int | None
    at: int
    by: str
    seat: int | None
    name: str
    text: str
    before: list[str]
    """The last sentences of the story, as everyone saw it."""
    asked: list[tuple[str, str]]
    """Who was being asked and, if the game was finished, what. Empty at its end."""
    taken_back: int
    """How many further answers, later taken back, came before the note."""


@dataclass
class PeopleGame:
    file: str
    table: int | None
    seed: int
    bots: list[str]
    names: list[str]
    people: list[int]
    """The seats that people played from start to end."""
    is_seating_clear: bool
    """No seat passed between a person and a bot."""
    result: GameResult
    """Its trace has only people's answers. An unfinished game has no outcome and no trace."""
    ending: str | None
    thoughts: list[Thought]
    minutes: float | None
    notes: list[PlacedNote] = field(default_factory=list)
    ratings: list[Rating] = field(default_factory=list)

    @property
    def is_finished(self) -> bool:
        return self.result.outcome is not None


def replayed(source: Source, game: Game) -> PeopleGame:
    """Raises `Parted` or `RuleFault`. `game` stands for the record's latest rules."""
    record, playtest = source.record, playtest_of(source.record)
    answers, game = record["answers"], game.in_format(record["format"])
    seating = _Seating(record, playtest.seconds)
    tracer = None if "earlier_rules" in record else Tracer(game)
    notes_at: dict[int, list[Note]] = {}
    for note in playtest.notes:
        notes_at.setdefault(note.at, []).append(note)
    clock, notes = _Clock(), list[PlacedNote]()

    def forced(position: Position, step: Ask, seat: int, answer: Answer) -> None:
        if tracer and seat in seating.people:
            tracer.forced(position, step, seat, answer)

    at, state = -1, None
    game.machine.on_forced = forced
    try:
        before = None
        for at, state in enumerate(replay_steps(record, game)):
            if before:
                seat, key = answers[at - 1]["seat"], answers[at - 1]["answer"]
                clock.add(seat, playtest.seconds[at - 1] or 0, _is_same_round(before, state))
                if tracer and seating.is_by_a_person[at - 1]:
                    tracer.chosen(before.position, seat, find_answer(before, seat, key)[0])
            if at in notes_at:
                notes += _placed(source, notes_at[at], state, playtest.names)
            before = state
    except Parted:
        if source.table is None or at < len(answers):
            raise
    finally:
        game.machine.on_forced = None
    assert state is not None
    if outcome := state.position.outcome:
        trace = tracer.trace(state.position) if tracer else None
        result = GameResult(0, "finished", at, outcome, trace)
    else:
        result = GameResult(0, "cut_off", at)
    return PeopleGame(
        *(source.file, source.table, record["seed"], seating.bots, playtest.names),
        *(seating.people, seating.is_clear, result, state.ending, thoughts(record)),
        minutes=clock.seconds / 60 if outcome and seating.is_timed else None,
        notes=notes,
        ratings=playtest.ratings if outcome else [],
    )


class _Seating:
    """A record names only each seat's last player. Its times show who gave each answer."""

    def __init__(self, record: Record, seconds: Sequence[float | None]) -> None:
        self.bots: list[str] = record.get("bots") or [HUMAN] * record["players"]
        seats = [answer["seat"] for answer in record["answers"]]
        given = Counter(seats)
        timed = Counter(seat for seat, s in zip(seats, seconds, strict=True) if s is not None)
        seated = [seat for seat, bot in enumerate(self.bots) if bot == HUMAN]
        self.people = [
            seat
            for seat in seated
            if not timed[seat] or timed[seat] >= min(given[seat] - 1, _NEARLY_ALL * given[seat])
        ]
        self.is_clear = set(timed) <= set(self.people)
        self.is_timed = bool(timed) and self.is_clear
        self.is_timed &= all(timed[seat] or not given[seat] for seat in seated)
        self.is_by_a_person = [
            s is not None or seat in self.people for seat, s in zip(seats, seconds, strict=True)
        ]


def _is_same_round(before: State, after: State) -> bool:
    return after.is_simultaneous and after.looks_unchanged_since(before)


class _Clock:
    """Adds up thinking times. When seats think at once, only the slowest counts."""

    def __init__(self) -> None:
        self.seconds = 0.0
        self._round: dict[int, float] = {}

    def add(self, seat: int, seconds: float, goes_on: bool) -> None:
        self._round[seat] = self._round.get(seat, 0) + seconds
        if not goes_on:
            self.seconds += max(self._round.values())
            self._round.clear()


def _placed(
    source: Source, notes: Sequence[Note], state: State, names: Sequence[str]
) -> list[PlacedNote]:
    shown = [name or seat_letter(seat) for seat, name in enumerate(names)]
    story = [line.strip() for line in state.story(None, names=shown)[-_LINES_BEFORE_A_NOTE:]]
    asked = []
    for seat in state.to_act:
        # A prompt may tell what only its reader knows, so it waits for the end of the game.
        question = state.observe(seat, names=shown).question if source.record["result"] else None
        asked.append((shown[seat], question.prompt.text if question else ""))
    return [
        PlacedNote(
            *(source.file, source.table, note.at, note.by, note.seat),
            "" if note.seat is None else names[note.seat],
            *(note.text, story, asked, len(note.taken_back)),
        )
        for note in notes
    ]
