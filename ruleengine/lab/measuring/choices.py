"""Do choices matter? Which questions are forced, and which answers are never or always taken."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace

from ruleengine.engine import Game
from ruleengine.lab import statistics
from ruleengine.lab.playing.matches import GameResult
from ruleengine.lab.playing.runs import Run, Series
from ruleengine.lab.playing.tracing import Trace, answer_name
from ruleengine.lab.statistics import Figure, Rate
from ruleengine.program.analysis.live_code import live_code
from ruleengine.program.ir.instructions import Ask


@dataclass(frozen=True)
class Choices:
    forced: Figure | None
    """Of all questions, the share with only one answer."""
    forced_by_question: dict[str, Figure]
    taken: dict[str, Figure]
    """For each answer: of the times that there was another, the share in which it was taken."""
    never_asked: list[str]
    """But for those that the options switch off."""
    never_offered: list[str]
    """Among the questions that were asked."""


def questions_of(game: Game) -> dict[str, Ask]:
    steps = (step for routine in game.program.routines for step in routine.code)
    return {step.id: step for step in steps if isinstance(step, Ask) and not step.continues}


def _possible_answers(game: Game, step: Ask) -> Iterator[str]:
    """The name of each answer that the question could offer.

    Numbers are left out, since nobody expects every number to come up.
    """
    for branch in step.branches:
        if branch.name:
            yield answer_name(step.id, branch.name)
        for field in branch.fields:
            if field.type.base in ("piece", "row"):
                for word in game.program.tables[field.type.table].ids:
                    yield answer_name(step.id, branch.name, field.name, word)


def measure_choices(game: Game, games: Iterable[GameResult]) -> Choices:
    """Counts how often each question was forced, and each answer offered and taken."""
    forced, offered = Rate(), set[str]()
    by_question: defaultdict[str, Rate] = defaultdict(Rate)
    taken: defaultdict[str, Rate] = defaultdict(Rate)
    for trace in (played.trace for played in games if played.trace):
        counts = trace.questions.values()
        forced.add(sum(only for _, only in counts), sum(came_up for came_up, _ in counts))
        for question, (came_up, only) in trace.questions.items():
            by_question[question].add(only, came_up)
        offered.update(trace.forced)
        _count_takings(trace, taken)
    offered.update(taken)
    questions = questions_of(game)
    # A field with no value on record was picked blind, or belongs to a branch that is listed.
    seen_fields = {name.rpartition("|")[0] for name in offered}
    possible = [
        name
        for question, step in questions.items()
        if question in by_question
        for name in _possible_answers(game, step)
        if name.endswith("|") or name.rpartition("|")[0] in seen_fields
    ]
    return Choices(
        forced.share(),
        {name: figure for name, rate in sorted(by_question.items()) if (figure := rate.share())},
        {name: figure for name, rate in sorted(taken.items()) if (figure := rate.share())},
        _not_switched_off(game, [name for name in questions if name not in by_question]),
        [name for name in possible if name not in offered],
    )


def choices_of(run: Run, series: Series) -> Choices:
    """How often an answer is taken is the likeliest of all figures to be one training's habit."""
    found = measure_choices(series.game, run.finished(series))
    if len(series.parts) == 1:
        return found
    parts = [taken_rates(run.finished(part)) for part in series.parts]
    taken = {
        name: statistics.widened(rate, [part[name] for part in parts if name in part])
        for name, rate in found.taken.items()
    }
    return replace(found, taken=taken)


def _not_switched_off(game: Game, unasked: list[str]) -> list[str]:
    """A question that no option could bring up stays, since that is likely a slip in the rules."""
    if not unasked:
        return []
    now, ever = (live_code(game.program, any_options).questions for any_options in (False, True))
    return [name for name in unasked if name in now or name not in ever]


def taken_rates(games: Iterable[GameResult]) -> dict[str, Figure]:
    """`Choices.taken` alone, which needs no analysis of the rules."""
    return {name: figure for name, rate in takings(games).items() if (figure := rate.share())}


def takings(games: Iterable[GameResult]) -> dict[str, Rate]:
    """How often each answer was on offer beside another, and how often it was taken."""
    taken: defaultdict[str, Rate] = defaultdict(Rate)
    for trace in (played.trace for played in games if played.trace):
        _count_takings(trace, taken)
    return taken


def _count_takings(trace: Trace, taken: defaultdict[str, Rate]) -> None:
    hits = _summed(trace.taken)
    for answer, chances in _summed(trace.offered).items():
        taken[answer].add(hits[answer], chances)


def _summed(seats: Iterable[dict[str, int]]) -> Counter[str]:
    total: Counter[str] = Counter()
    for counts in seats:
        total.update(counts)
    return total
