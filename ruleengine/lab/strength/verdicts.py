"""Turns the sums of the strength experiments into a figure and a verdict for each row."""

from __future__ import annotations

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from math import log
from typing import Literal

import numpy as np
from scipy import special

from ruleengine.lab import statistics
from ruleengine.lab.statistics import ClusteredMean, Figure, Mean
from ruleengine.lab.strength.games import Measure, RowSums
from ruleengine.program.passes.withholding import Mark, Subject

Experiment = Literal["never_taken", "never_played", "effect_off", "not_dealt"]
Verdict = Literal["dominant", "useful", "weak", "dead", "burden", "average", "cannot_tell"]
Reason = Literal["never_held", "no_effect", "needed", "same_result", "unfinished"]
"""Why a row has no figure."""

NEGLIGIBLE = statistics.NOTICEABLE_SHARE
"""A piece that surely adds less than this to its holder's wins is dead, or at best weak."""
FLAGS: tuple[Verdict, ...] = ("dominant", "dead", "weak")
_LEAST_DOMINANT, _TIMES_THE_STRONG = 0.08, 1.5
_PART_OF_THE_MEDIAN, _PART_OF_THE_MEAN = 1 / 3, 3 / 4
_NEGLIGIBLE_OFFER = 0.01
"""A piece that is seldom taken is dead too, if the chance to take it surely adds less."""
MOST_SPOILT = 0.1
"""With a larger share of games unfinished, those that did finish would mislead."""
_ENOUGH_GAMES = 200
_FEWEST_DEALS = 10


@dataclass
class Evidence:
    """All that some games tell about one row. Each training is a cluster."""

    subject: Subject
    marks: Counter[int] = field(default_factory=Counter)
    """In how many of the unaltered games the seat had each `Mark`."""
    replays: int = 0
    forced: int = 0
    kept: float = 0
    gains: ClusteredMean = field(default_factory=ClusteredMean)
    deals: ClusteredMean = field(default_factory=ClusteredMean)

    def add(self, training: int, sums: RowSums, measure: Measure) -> None:
        self.marks.update(sums.marks)
        self.replays += sums.replays
        self.forced += sums.forced
        self.kept += sums.kept[measure]
        for means, found in ((self.gains, sums.gains), (self.deals, sums.deals)):
            if more := found.get(measure):
                part = means.part(training)
                means.parts[training] = Mean(
                    part.games + more.games, part.total + more.total, part.squares + more.squares
                )

    @property
    def experiment(self) -> Experiment | None:
        """How the seat mostly went without the row, if replaying its games could change any."""
        had, took = self.marks[Mark.HAD], self.marks[Mark.TOOK]
        is_on_offer = self.marks[Mark.OFFERED] > 0
        if 2 * took > had or (is_on_offer and not had):
            return "never_taken"
        if self.marks[Mark.PLAYED] and not self._is_unavoidable:
            return "never_played"
        if had and self.subject.has_code:
            return "effect_off"
        return "never_played" if is_on_offer and not self._is_unavoidable else None

    @property
    def _is_unavoidable(self) -> bool:
        return 2 * self.forced > self.replays

    @property
    def is_needed(self) -> bool:
        """Whether the rules often fail, or never end, without it."""
        return self.replays - self.gains.whole.games > MOST_SPOILT * self.replays

    @property
    def is_dealt_by_chance(self) -> bool:
        return self.deals.whole.games >= _FEWEST_DEALS

    @property
    def share_with_it(self) -> float:
        """The seat's share of the wins, in the real games that were played again."""
        return self.kept / max(1, self.gains.whole.games)

    @property
    def uptake(self) -> float:
        """At most this share of the games in which it is on offer see it taken."""
        offers, took = self.marks[Mark.OFFERED], self.marks[Mark.HAD]
        if self.experiment != "never_taken" or not 1 < took < offers:
            return 1.0
        return statistics.share(took / offers, offers, offers).high

    def figure(self, experiment: Experiment, usual_games: int = 0) -> Figure:
        """A row with far fewer games than the others is drawn towards 0, so luck cannot rank it."""
        means = self.deals if experiment == "not_dealt" else self.gains
        games = means.whole.games
        found = means.figure()
        if found is None:
            # Going without something can matter only in the games where it would have been taken.
            offers = self.marks[Mark.OFFERED]
            reach = min(1, (3 + self.marks[Mark.HAD]) / max(1, offers))
            return Figure(0.0, -reach, reach, offers, reach / 2)
        value = found.value * games / max(games, min(_ENOUGH_GAMES, usual_games // 2))
        unseen = 3 / games  # What came in none of n games may still come in 3 of every n.
        low, high = min(found.low, value - unseen), max(found.high, value + unseen)
        return replace(found, value=value, low=max(-1.0, low), high=min(1.0, high))


@dataclass(frozen=True)
class Standard:
    """The lines by which one row is judged. They follow from what the other rows add."""

    weak_below: float
    dominant_above: float

    @classmethod
    def of(cls, others: Sequence[float], is_blank: bool = False) -> Standard | None:
        """Overpowered rows do not hide each other: not a tenth of many, nor two of a few.

        A piece with no effect may still be of some use, as a body or a card to hold. It is weak
        once it falls clearly short of the mean.
        """
        if not others:
            return None
        weak = _PART_OF_THE_MEDIAN * float(np.median(others))
        if is_blank:
            weak = max(weak, _PART_OF_THE_MEAN * float(np.mean(others)))
        dominant = max(_LEAST_DOMINANT, _TIMES_THE_STRONG * float(np.percentile(others, 90)))
        if len(others) > 2:
            dominant = min(dominant, 2 * max(_LEAST_DOMINANT, sorted(others)[-2]))
        return cls(weak, dominant)


def standards(found: Sequence[Evidence], values: Mapping[int, float]) -> dict[int, Standard | None]:
    """For each of the rows whose effect is given, by its index in `found`.

    No piece can add more wins than its holder has, so strong ones bunch up under that ceiling.
    A piece is therefore also dominant if it stands out in its effect on the odds of winning.
    """
    shares = {at: found[at].share_with_it for at in values}
    odds = {at: _log_odds(shares[at]) - _log_odds(shares[at] - values[at]) for at in values}
    lines = {}
    for at in values:
        others = [n for n in values if n != at]
        standard = Standard.of([values[n] for n in others], found[at].subject.is_blank)
        if standard:
            factor = log(_TIMES_THE_STRONG) + np.percentile([odds[n] for n in others], 90)
            line = shares[at] - float(special.expit(_log_odds(shares[at]) - factor))
            line = min(standard.dominant_above, max(2 * _LEAST_DOMINANT, line))
            standard = replace(standard, dominant_above=line)
        lines[at] = standard
    return lines


def _log_odds(share: float) -> float:
    return float(special.logit(min(max(share, 0.005), 0.995)))


def verdict_of(
    figure: Figure, experiment: Experiment, standard: Standard | None, uptake: float = 1
) -> Verdict:
    """A verdict needs the whole interval on its side of the line."""
    if experiment == "not_dealt":
        # The seat has another card instead, so about half of a deck must come out below 0.
        if figure.low > 0 or figure.high < 0:
            return "useful" if figure.low > 0 else "burden"
        return "average" if statistics.is_within(figure, NEGLIGIBLE) else "cannot_tell"
    if standard and figure.low > standard.dominant_above:
        return "dominant"
    if figure.high < 0 and experiment == "effect_off":
        return "burden"
    is_idle = figure.low < NEGLIGIBLE and figure.high * uptake < _NEGLIGIBLE_OFFER
    if is_idle or figure.high < NEGLIGIBLE:
        return "dead" if figure.low <= 0 else "weak"
    if standard and figure.high < standard.weak_below:
        return "weak"
    return "useful" if figure.low > 0 else "cannot_tell"


def confirmed(whole: Verdict, fresh: Verdict, figure: Figure) -> Verdict:
    """A flag stands only if the games of the second round, alone, raise it too."""
    if whole not in FLAGS or fresh == whole:
        return whole
    if {whole, fresh} == {"dead", "weak"}:
        return "weak"
    return "useful" if figure.low > 0 else "cannot_tell"


def attention(figure: Figure, standard: Standard | None, best: float) -> float:
    """How much of the second round a row deserves, by what more games could still change."""
    lines = [NEGLIGIBLE, *([standard.weak_below, standard.dominant_above] if standard else [])]
    reach = (figure.high - figure.low) / 2
    if figure.high >= best or (standard and figure.high > standard.dominant_above):
        return 3
    if figure.value < max(lines[:2]):
        return 3 if reach > NEGLIGIBLE / 4 else 1
    return 2 if any(abs(figure.value - line) < reach for line in lines) else 1
