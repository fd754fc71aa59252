"""What `verify` found, in the game's own words."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import groupby
from typing import Any, Literal

from msgspec import structs

from ruleengine.diagnostics import Diagnostic, Place, printable
from ruleengine.engine import Game, State, Wording
from ruleengine.engine.lowlevel import events, narration
from ruleengine.records import Record, make_record
from ruleengine.verify.counterexamples.plans import Plan
from ruleengine.verify.counterexamples.playthrough import Playthrough

Kind = Literal[
    "load",
    "rule",
    "endless",
    "invariant",
    "impossible",
    "leak",
    "kept_secret",
    "same_deal",
    "engine",
]
_STORY_LINES = 14


@dataclass
class Finding:
    kind: Kind
    diagnostic: Diagnostic
    plan: Plan | None = None
    story: list[str] = field(default_factory=list)
    values: list[str] = field(default_factory=list)
    cause: Place | None = None
    """The step that made an invariant false."""
    seat: int | None = None
    """Who learns the secret."""
    records: list[Record] = field(default_factory=list)

    @property
    def is_error(self) -> bool:
        return self.diagnostic.severity == "error"

    @property
    def identity(self) -> tuple[Kind, Place]:
        return self.kind, self.diagnostic.place

    def __str__(self) -> str:
        return "\n".join([str(self.diagnostic), *map(printable, self._details())])

    def _details(self) -> Iterator[str]:
        if self.cause is not None:
            yield f"{self.cause}: note: this step made it false"
            yield from self.cause.excerpt().splitlines()
        if self.plan is not None:
            count = len(self.plan.picks)
            when = f"in {count:,} answer{'' if count == 1 else 's'}" if count else "at the start"
            yield f"  With {self.plan.setup}, {when}:"
            if len(self.story) > _STORY_LINES:
                yield "    ..."
            yield from (f"    {line}" for line in self.story[-_STORY_LINES:])
        yield from (f"  {line}" for line in self.values)

    def to_json(self) -> dict[str, Any]:
        cause, plan = self.cause, self.plan
        return {
            "kind": self.kind,
            **self.diagnostic.to_json(),
            "cause": cause and {"file": cause.file, "line": cause.line, "column": cause.column},
            "players": plan and plan.setup.players,
            "options": plan and dict(plan.setup.options),
            "answers": plan and len(plan.picks),
            "seat": self.seat,
            "story": self.story,
            "values": self.values,
        }


def story(game: Game, log: events.Log, viewers: int = 0) -> list[str]:
    """With no viewers, all that happened. Answers and rolls are told even if the game is quiet."""
    program = structs.replace(game.program, narrate=game.program.narrate | {"answers", "rolls"})
    told = narration.sentences(events.witnessed(log, viewers), Wording(program, game.lang, viewers))
    lines = []
    for line, repeats in groupby(filter(None, map(str.strip, told))):
        count = sum(1 for _ in repeats)
        lines += [line] * count if count < 3 else [f"{line} (x {count:,})"]
    return lines


def record(run: Playthrough, state: State | None = None) -> Record:
    """Up to that state, or else to the end, with the answer that made a rule fail."""
    made = make_record(state or run.state)
    if state is None and run.fault is not None:
        made["chance"].update({str(draw): outcome for draw, outcome in run.script.given.items()})
        for asked in run.rounds[-1].asked[-1:]:
            action = asked.legal[asked.chosen]
            last = {"seat": asked.seat, "question": action.question, "answer": action.key}
            made["answers"].append(last)
    return made
