"""The few things in a report that a designer should look at first.

A finding's weight is the least that its interval allows, as a difference in the chance of winning.
What only goes with winning is never a finding, since it may not be a cause.
"""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from typing import Literal, get_args

from ruleengine.lab import statistics
from ruleengine.lab.report import PlayerCountReport, Report, StrengthLevel
from ruleengine.lab.statistics import Figure
from ruleengine.program.ir.values import seat_letter

_MOST_FINDINGS = 7
_MOST_OF_A_KIND = 2
_RARE = 0.05
_RUNAWAY = 0.6
"""Of the way from an even share to certainty."""
_OFFERS_FOR_NEVER = 50
_SLIGHTEST_EDGE = 0.01
_SKILLED_EDGE = 0.15
_NOTES = (
    *("skill", "skill_payoff", "alone", "forced", "seldom_taken", "nearly_always_taken"),
    *("rare_ending", "shifting_ending"),
)
"""The kinds that may well be what the designer wants."""

Standing = Literal["problem", "unconfirmed", "note"]
"""`unconfirmed`: the first games showed it, and fresh ones did not. It is never stated as fact."""


@dataclass(frozen=True)
class Finding:
    kind: str
    subject: str
    """A seat, an ending, a card, an answer or a bot."""
    weight: float
    figure: Figure
    bots: tuple[str, ...]
    players: int | None = None
    """`None` for a figure over all the counts."""
    also: list[int] = field(default_factory=list)
    """The other player counts at which it holds."""
    other_bots: tuple[str, ...] = ()
    other_figure: Figure | None = None
    """The same figure, at the other strength."""
    is_main: bool = True
    """False if it comes from the random bots that play beside stronger ones."""
    changes_with_bots: bool = False
    even_share: float | None = None
    """What a share of the wins is judged against."""
    standing: Standing = "problem"


def findings(report: Report) -> list[Finding]:
    """Problems first, each group by weight. A subject comes once, where it shows most."""
    candidates = [found for count in report.counts for found in _of_count(count)]
    candidates += _of_ladders(report)
    chosen: dict[tuple[str, str], Finding] = {}
    for found in sorted(map(_ranked, candidates), key=_importance):
        key = found.kind, found.subject
        if first := chosen.get(key):
            is_new = found.players not in (None, first.players, *first.also)
            if is_new and found.is_main == first.is_main:
                first.also.append(found.players or 0)
        elif sum(kind == key[0] for kind, _ in chosen) < _MOST_OF_A_KIND:
            chosen[key] = found
    return _flagged(list(chosen.values())[:_MOST_FINDINGS])


def _importance(found: Finding) -> tuple[int, float]:
    return get_args(Standing).index(found.standing), -found.weight


def _ranked(found: Finding) -> Finding:
    """What shows only in random play is a note, and weighs less if stronger bots disagree."""
    is_random = not found.is_main and found.kind not in ("fault", "cut_off")
    if found.standing == "problem" and (is_random or found.kind in _NOTES):
        found = replace(found, standing="note")
    if not is_random:
        return found
    other = found.other_figure
    is_denied = other is not None and not other.low <= found.figure.value <= other.high
    return replace(found, weight=found.weight * (0.25 if is_denied else 0.7))


def _flagged(chosen: list[Finding]) -> list[Finding]:
    """Marks the findings whose figure differs significantly between the two bot strengths."""
    p_values = [
        statistics.p_of_gap(found.figure, found.other_figure) if found.other_figure else 1.0
        for found in chosen
    ]
    pairs = zip(chosen, statistics.significant(p_values), strict=True)
    return [replace(f, also=sorted(f.also), changes_with_bots=differs) for f, differs in pairs]


def _of_count(count: PlayerCountReport) -> Iterator[Finding]:
    for level in count.levels:
        other = next((other for other in count.levels if other is not level), None)
        is_main = level is count.levels[0]
        for kind, subject, weight, name in _of_level(level, is_main):
            figures = {**level.watched.figures, **level.summary.figures}
            beside = {**other.watched.figures, **other.summary.figures} if other else {}
            yield Finding(
                *(kind, subject, weight, figures[name], level.summary.bots, count.players),
                other_bots=other.summary.bots if other else (),
                other_figure=beside.get(name),
                is_main=is_main,
                even_share=level.summary.even_share,
            )
    yield from _of_choices(count)
    yield from _of_endings(count)


def _of_ladders(report: Report) -> Iterator[Finding]:
    """Findings on luck and skill, from the strongest bot's gain in payoff, or else in wins.

    The tests for all player counts are corrected together.
    """
    tops = [
        (top, top.share, gain)
        for count in report.counts
        if count.players > 1 and any(count.levels[0].summary.lengths)
        for top in count.ladder[-1:]
        if top.share and (gain := top.payoff or top.edge)
    ]
    p_values = [statistics.p_value(g.value, g.error) if g.error else 0 for _, _, g in tops]
    for (top, share, gain), is_sure in zip(tops, statistics.significant(p_values), strict=True):
        found = Finding("skill", top.bot, 0.001, share, (top.others,), top.players)
        found = replace(found, even_share=top.even_share)
        # If all win or lose together, no bot can gain on the others, however well it plays.
        is_contest = gain.error > 0 and not top.payoff
        if gain.low > 0 and is_sure:
            yield replace(found, kind="skill_payoff", figure=gain) if top.payoff else found
        elif is_contest and gain.low <= 0 and share.high < top.even_share + _SKILLED_EDGE:
            yield replace(found, kind="luck", weight=0.04)


def _of_level(level: StrengthLevel, is_main: bool) -> Iterator[tuple[str, str, float, str]]:
    """Findings at one bot strength, each as its kind, subject, weight and measure's name."""
    figures, players = level.summary.figures, level.summary.players
    for name, weight in (("fault", 30.0), ("cut_off", 20.0)):
        if name in figures and figures[name].value:
            yield name, "", weight + figures[name].value, name
    for seat, edge in enumerate(level.edges):
        is_told = edge.figure.value > 0 or players > 2
        if edge.is_sure and is_told and abs(edge.figure.value) >= _SLIGHTEST_EDGE:
            letter, is_ahead = seat_letter(seat), edge.figure.value > 0
            weight = edge.figure.least_size * players / (players - 1)
            kind = "seat_ahead" if is_ahead else "seat_behind"
            yield kind, letter, weight * (1 if is_ahead else 0.5), f"seat.{letter}"
    if not is_main:
        return
    if players == 1 and "seat.A" in figures:
        yield "alone", "", 0.03, "seat.A"
    even, leader = 1 / players, level.watched.figures.get("halfway_leader")
    if leader and players > 1 and leader.low > even + _RUNAWAY * (1 - even):
        yield "runaway", "", 0.05 * leader.low, "halfway_leader"
    ruled_out = level.summary.ruled_out
    for name, figure in figures.items():
        if name.startswith("ending.") and figure.high < _RARE and name not in ruled_out:
            kind, weight = ("rare_ending", 0.002) if figure.value else ("unseen_ending", 0.003)
            yield kind, name.partition(".")[2], weight, name
    for name in ("no_winner", "shared"):
        if name in figures and figures[name].low > 0.25 and players > 1:
            yield name, "", 0.05 * figures[name].low, name


def _of_endings(count: PlayerCountReport) -> Iterator[Finding]:
    """Findings for the endings that stronger bots reach clearly more often than random ones."""
    main, weak = count.levels[0].summary, count.levels[-1].summary
    for name, figure in main.figures.items():
        other = weak.figures.get(name)
        if name.startswith("ending.") and other and figure.low > other.high + _RARE:
            subject, weight = name.partition(".")[2], 0.2 * (figure.low - other.high)
            found = Finding("shifting_ending", subject, weight, figure, main.bots, count.players)
            yield replace(found, other_bots=weak.bots, other_figure=other)


def _of_choices(count: PlayerCountReport) -> Iterator[Finding]:
    level = count.levels[0]
    bots, forced = level.summary.bots, level.choices.forced
    if forced and forced.low > 0.6:
        yield Finding("forced", "", 0.01 * forced.low, forced, bots, count.players)
    for name, figure in level.choices.taken.items():
        if figure.games >= _OFFERS_FOR_NEVER and (figure.high < _RARE or figure.low > 1 - _RARE):
            kind = "seldom_taken" if figure.value < 0.5 else "nearly_always_taken"
            # With many answers on offer, each is seldom taken even at random.
            usual = count.levels[-1].choices.taken.get(name)
            if usual and abs(usual.value - figure.value) > 3 * _RARE:
                yield Finding(kind, name, 0.02, figure, bots, count.players)
