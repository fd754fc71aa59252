"""What `verify` found, in the game's own words."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import groupby
from typing import Any, Literal, NamedTuple

from msgspec import structs

from ruleengine.diagnostics import Diagnostic, Place, printable
from ruleengine.engine import Game, State, Wording
from ruleengine.engine.lowlevel import events, narration
from ruleengine.i18n import Message, msg, plural
from ruleengine.records import Record, make_record
from ruleengine.verify.counterexamples.plans import Plan
from ruleengine.verify.counterexamples.playthrough import Playthrough

Kind = Literal[
    "load",
    "rule",
    "endless",
    "combo",
    "stalemate",
    "invariant",
    "impossible",
    "leak",
    "kept_secret",
    "same_deal",
    "engine",
]
_STORY_LINES = 14


class Note(NamedTuple):
    """Another line that bears on a finding."""

    place: Place
    message: Message

    def __str__(self) -> str:
        told = self.message
        if self.place.cell:
            told = msg("{message} ({circumstances})", message=told, circumstances=self.place.cell)
        return "\n".join([printable(f"{self.place}: {told}"), *self.place.excerpt().splitlines()])

    def to_json(self) -> dict[str, str | int]:
        return {**_place_json(self.place), "message": str(self.message)}


@dataclass
class Finding:
    """An error or a warning, with the counterexample that shows it, if there is one."""

    kind: Kind
    diagnostic: Diagnostic
    plan: Plan | None = None
    story: list[str] = field(default_factory=list)
    values: list[Message] = field(default_factory=list)
    """What the failing step read, or what a seat observed in each of two games."""
    cause: Place | None = None
    """The line to change, if that was traced: such as the step that made an invariant false."""
    seat: int | None = None
    """Who learns the secret."""
    records: list[Record] = field(default_factory=list)
    notes: list[Note] = field(default_factory=list)

    @property
    def is_error(self) -> bool:
        return self.diagnostic.severity == "error"

    @property
    def identity(self) -> tuple[Kind, Place]:
        return self.kind, self.diagnostic.place

    def __str__(self) -> str:
        return "\n".join([str(self.diagnostic), *map(printable, self._details())])

    def _details(self) -> Iterator[str]:
        yield from map(str, self.notes)
        if self.plan is not None:
            yield from told_game(self.plan, self.story)
        yield from (f"  {line}" for line in self.values)

    def to_json(self) -> dict[str, Any]:
        cause, plan = self.cause, self.plan
        return {
            "kind": self.kind,
            **self.diagnostic.to_json(),
            "cause": cause and _place_json(cause),
            "notes": [note.to_json() for note in self.notes],
            "players": plan and plan.setup.players,
            "options": plan and dict(plan.setup.options),
            "answers": plan and len(plan.picks),
            "seat": self.seat,
            "story": self.story,
            "values": [str(line) for line in self.values],
        }


def _place_json(place: Place) -> dict[str, str | int]:
    return {"file": place.file, "line": place.line, "column": place.column}


def told_game(plan: Plan, lines: list[str]) -> Iterator[str]:
    """The set-up, and the end of the story."""
    yield f"  {_heading(plan)}"
    if len(lines) > _STORY_LINES:
        yield "    ..."
    yield from (f"    {line}" for line in lines[-_STORY_LINES:])


def _heading(plan: Plan) -> Message:
    setup, count = plan.setup.description, len(plan.picks)
    if not count:
        return msg("With {setup}, at the start:", setup=setup)
    return plural(
        "With {setup}, in {n:,} answer:", "With {setup}, in {n:,} answers:", count, setup=setup
    )


def story(game: Game, log: events.Log, viewers: int = 0) -> list[str]:
    """The log as narration for `viewers`, a bit mask of seats. With none, secrets are told too.

    Answers and rolls are told even if the game does not narrate them. Repeats are counted.
    """
    program = structs.replace(game.program, narrate=game.program.narrate | {"answers", "rolls"})
    told = narration.sentences(events.witnessed(log, viewers), Wording(program, game.lang, viewers))
    lines = []
    for line, repeats in groupby(filter(None, map(str.strip, told))):
        count = sum(1 for _ in repeats)
        lines += [line] * count if count < 3 else [f"{line} (x {count:,})"]
    return lines


def record(run: Playthrough, state: State | None = None) -> Record:
    """A record up to that state, or of the whole run with any answer that made a rule fail."""
    made = make_record(state or run.state)
    if state is None and run.fault is not None:
        made["chance"].update({str(draw): outcome for draw, outcome in run.script.given.items()})
        for asked in run.rounds[-1].asked[-1:]:
            action = asked.legal[asked.chosen]
            last = {"seat": asked.seat, "question": action.question, "answer": action.key}
            made["answers"].append(last)
    return made
