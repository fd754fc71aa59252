"""Lays charts out. `charts.html.jinja` draws them.

Every place is a percentage of the plot's width or height, and the text is the page's own. So a
chart fits any screen, and its text keeps its size.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from math import ceil, floor, log10
from typing import Literal, TypeAlias

from rich.cells import cell_len

from ruleengine.i18n import Message
from ruleengine.lab.statistics import Figure

Lines = Mapping[str, Sequence[Figure | None]]
"""By the name in the legend."""
Tone = Literal["plain", "high", "low", "faint"]
Tick: TypeAlias = tuple[float, str]

_MOST_STEPS = 5
_MOST_BINS = 24
_LETTERS_ACROSS = 36
"""What fits under a plot on a phone."""


@dataclass(frozen=True)
class Scale:
    """An axis from `low` to `high`, with a label at each multiple of `step`."""

    low: float
    high: float
    step: float
    form: Literal["number", "share", "points"]

    def at(self, value: float) -> float:
        return round(100 * (value - self.low) / (self.high - self.low), 2)

    @property
    def ticks(self) -> list[Tick]:
        steps = range(ceil(self.low / self.step - 1e-6), floor(self.high / self.step + 1e-6) + 1)
        return [(self.at(n * self.step), self._label(n * self.step)) for n in steps]

    def _label(self, value: float) -> str:
        if self.form == "points":
            return f"{value * 100:+.6g}" if value else "0"
        return f"{value * 100:.6g}%" if self.form == "share" else f"{value:,.9g}"


def _scale(
    values: Iterable[float], form: Literal["number", "share", "points"], least_step: float = 0.001
) -> Scale:
    """The shortest axis that holds the values and ends at round numbers."""
    low, *_, high = sorted([*values] * 2 or [0, 1])
    rough = max((high - low) / (_MOST_STEPS - 1), least_step)
    power = 10.0 ** floor(log10(rough))
    step = next(n * power for n in (1, 2, 5, 10) if n * power >= rough * (1 - 1e-9))
    first, last = floor(low / step + 1e-6), ceil(high / step - 1e-6)
    if first == last:
        first, last = (first - 1, last) if first > 0 else (first, last + 1)
    return Scale(first * step, last * step, step, form)


def _ends(figures: Iterable[Figure | None], mark: float | None) -> list[float]:
    ends = [end for figure in figures if figure for end in (figure.low, figure.high)]
    return ends if mark is None else [*ends, mark]


@dataclass(frozen=True)
class Row:
    """One line of an interval chart."""

    label: Message | str
    figures: Sequence[Figure | None]
    """One for each name in the legend, or just one."""
    value: str = ""
    """The figure in words. A second line, such as its interval, is small print."""
    note: Message | str = ""
    """Small print under the label, such as a cost."""
    flag: Message | str = ""
    """A word or two that stand out beside the label."""
    tone: Tone = "plain"


@dataclass(frozen=True)
class IntervalChart:
    axis: Message | str
    legend: Sequence[str]
    rows: Sequence[Row]
    scale: Scale
    mark: float | None


@dataclass(frozen=True)
class CurveChart:
    axis: Message | str
    legend: Sequence[str]
    lines: Sequence[Sequence[tuple[float, Figure]]]
    labels: Sequence[Tick]
    scale: Scale
    mark: float | None


@dataclass(frozen=True)
class Histogram:
    axis: Message | str
    legend: Sequence[str]
    bars: Sequence[Sequence[tuple[float, float, float]]]
    """For each line, each bar's left edge, width and share of the games."""
    labels: Sequence[Tick]
    scale: Scale


Chart: TypeAlias = IntervalChart | CurveChart | Histogram


def intervals(labels: Sequence[str], lines: Lines, axis: str, mark: float | None) -> Chart:
    """A row for each label, with a dot and a bar for each share. `mark` is a line to judge by."""
    rows = [Row(label, figures) for label, *figures in zip(labels, *lines.values(), strict=True)]
    scale = _scale(_ends((figure for row in rows for figure in row.figures), mark), "share")
    return IntervalChart(axis, list(lines), rows, scale, mark)


def ranked(rows: Sequence[Row], axis: Message | str, legend: Sequence[str] = ()) -> Chart:
    """Differences between shares, in the order given, in percentage points about a line at 0."""
    scale = _scale(_ends((figure for row in rows for figure in row.figures), 0), "points")
    return IntervalChart(axis, legend, rows, scale, 0)


def curves(
    labels: Sequence[str], lines: Lines, axis: str, mark: float | None, is_share: bool = True
) -> Chart:
    """A line through the figures at each label, with their bars."""
    width = 100 / len(labels)
    # Each line is shifted a little, so that its bars stand clear of the others'.
    shifts = [(n - (len(lines) - 1) / 2) * min(1.5, width / 8) for n in range(len(lines))]
    spots = [
        [(round((at + 0.5) * width + shift, 2), f) for at, f in enumerate(figures) if f]
        for shift, figures in zip(shifts, lines.values(), strict=True)
    ]
    every = ceil(len(labels) * (max(map(cell_len, labels)) + 2) / _LETTERS_ACROSS)
    ticks = [(round((at + 0.5) * width, 2), label) for at, label in enumerate(labels)]
    if all(label.lstrip("-").rstrip("%").isdecimal() for label in labels):
        ticks = ticks[::every]  # Words cannot be guessed from their neighbours, so they wrap.
    ends = _ends((figure for line in spots for _, figure in line), mark)
    scale = _scale(ends, "share" if is_share else "number")
    return CurveChart(axis, list(lines), spots, ticks, scale, mark)


def histogram(lines: Mapping[str, Mapping[int, int]], axis: str) -> Chart:
    """The share of games at each value, with the lines' bars side by side."""
    values = [value for counts in lines.values() for value in counts]
    least, most = min(values), max(values)
    width = 1 + (most - least) // _MOST_BINS
    bins = 1 + (most - least) // width
    step = _scale((least, most), "number", least_step=1).step
    across = Scale(least - 0.5, least + bins * width - 0.5, step, "number")
    bars, room = [], 100 / bins
    for index, counts in enumerate(lines.values()):
        games, totals = sum(counts.values()), Counter[int]()
        for value, count in counts.items():
            totals[(value - least) // width] += count
        thickness = 0.8 * room / len(lines)
        lefts = {at: (at + 0.1) * room + index * thickness for at in totals}
        bars.append(
            [(round(lefts[at], 2), round(thickness, 2), n / games) for at, n in totals.items()]
        )
    scale = _scale([0, *(share for line in bars for _, _, share in line)], "share")
    return Histogram(axis, list(lines), bars, across.ticks, scale)
