"""Charts as SVG, drawn by Matplotlib. Text stays text, so the browser supplies the fonts."""

from __future__ import annotations

import io
import warnings
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import TYPE_CHECKING, Any

from rich.cells import cell_len, set_cell_size

from ruleengine.diagnostics import printable
from ruleengine.lab.statistics import Figure

if TYPE_CHECKING:
    from matplotlib.axes import Axes

Lines = Mapping[str, Sequence[Figure | None]]
"""By the name in the legend."""

_COLOURS = ("#1763a6", "#c77700", "#2f855a", "#9b2c5e", "#5a4fa2", "#52606d")
_MARKERS = "osD^vP"
_NARROW, _WIDE = 3.5, 9.0
_LONGEST_LABEL = 56
_INCHES_FOR_A_CELL = 0.068
_STYLE: Any = {
    "svg.fonttype": "none",
    "svg.hashsalt": "",
    "text.parse_math": False,
    "font.size": 8.5,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.edgecolor": "#9aa5b1",
    "axes.unicode_minus": False,
    "xtick.color": "#52606d",
    "ytick.color": "#52606d",
    "ytick.labelcolor": "#1f2933",
}


@contextmanager
def _drawing(out: io.StringIO, width: float, height: float, left: float) -> Iterator[Axes]:
    """Sizes are in inches. They are fixed, as Matplotlib cannot measure text in fonts it lacks."""
    import matplotlib
    from matplotlib.figure import Figure as Canvas

    with matplotlib.rc_context(_STYLE), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing")
        canvas = Canvas((width, height + 0.75))
        tall = height + 0.75
        box = left / width, 0.45 / tall, (width - left - 0.2) / width, height / tall
        yield canvas.add_axes(box)
        metadata = dict.fromkeys(("Creator", "Date", "Format", "Type"))
        canvas.savefig(out, format="svg", metadata=metadata, transparent=True)


def _svg(out: io.StringIO) -> str:
    return "<svg" + out.getvalue().partition("<svg")[2]


def _short(label: str, cells: int = _LONGEST_LABEL) -> str:
    label = printable(label).replace("\n", " ")
    return label if cell_len(label) <= cells else set_cell_size(label, cells - 1) + "…"


def _legend(axes: Axes, handles: list[Any], names: Sequence[str]) -> None:
    # Spaces make up for the width of the wide characters that Matplotlib cannot measure.
    labels = [_short(name, 24) + " " * 2 * (cell_len(name) - len(name)) for name in names]
    place: Any = {"loc": "lower right", "bbox_to_anchor": (1, 0.98), "borderaxespad": 0}
    axes.legend(handles, labels, ncols=len(labels), frameon=False, handletextpad=0.2, **place)


def _as_percent(axis: Any) -> None:
    axis.set_major_formatter(lambda value, _: f"{value * 100:.3g}%")


def _plot(axes: Axes, index: int, spots: Sequence[tuple[float, Figure]], upright: bool) -> Any:
    places, values = [at for at, _ in spots], [figure.value for _, figure in spots]
    reach = [[f.value - f.low for _, f in spots], [f.high - f.value for _, f in spots]]
    look: Any = {"color": _COLOURS[index % 6], "marker": _MARKERS[index % 6], "markersize": 4.5}
    if upright:
        return axes.errorbar(places, values, yerr=reach, linewidth=1.3, elinewidth=0.8, **look)
    return axes.errorbar(values, places, xerr=reach, linestyle="none", elinewidth=1.6, **look)


def _plot_all(axes: Axes, lines: Lines, mark: float | None, upright: bool) -> list[Any]:
    """Each line is shifted a little, so that its bars stand clear of the others'."""
    handles = []
    for index, figures in enumerate(lines.values()):
        shift = (index - (len(lines) - 1) / 2) * (0.05 if upright else 0.3)
        spots = [(at + shift, figure) for at, figure in enumerate(figures) if figure]
        handles.append(_plot(axes, index, spots, upright))
    if mark is not None:
        rule = axes.axhline if upright else axes.axvline
        rule(mark, color="#7b8794", linestyle=":", linewidth=1)
    return handles


def intervals(
    labels: Sequence[str], lines: Lines, axis: str, mark: float | None, wide: bool = False
) -> str:
    """A row for each label, with a dot and a bar for each share. `mark` is a line to judge by."""
    out, labels = io.StringIO(), [_short(text, _LONGEST_LABEL if wide else 20) for text in labels]
    left = 0.2 + _INCHES_FOR_A_CELL * max(map(cell_len, labels))
    height = 0.1 + len(labels) * (0.14 + 0.07 * len(lines))
    with _drawing(out, _WIDE if wide else _NARROW, height, left) as axes:
        handles = _plot_all(axes, lines, mark, upright=False)
        axes.set_yticks(range(len(labels)), labels)
        axes.tick_params(axis="y", length=0)
        axes.set(ylim=(len(labels) - 0.4, -0.6), xlabel=axis)
        axes.locator_params(axis="x", nbins=8 if wide else 5)
        _as_percent(axes.xaxis)
        _legend(axes, handles, list(lines))
    return _svg(out)


def curves(
    labels: Sequence[str], lines: Lines, axis: str, mark: float | None, is_share: bool = True
) -> str:
    """A line through the figures at each label, with their bars."""
    out = io.StringIO()
    with _drawing(out, _NARROW, 1.5, 0.5) as axes:
        handles = _plot_all(axes, lines, mark, upright=True)
        room = max(len(labels) * (cell_len(label) + 2) for label in labels)
        shown = range(0, len(labels), 1 + room // 45)
        axes.set_xticks(shown, [_short(labels[at], 20) for at in shown])
        axes.set(xlabel=axis, xlim=(-0.4, len(labels) - 0.6))
        axes.locator_params(axis="y", nbins=5)
        if is_share:
            _as_percent(axes.yaxis)
        _legend(axes, handles, list(lines))
    return _svg(out)


def histogram(lines: Mapping[str, Mapping[int, int]], axis: str) -> str:
    """The share of games at each value. The first line is filled."""
    out, values = io.StringIO(), [value for counts in lines.values() for value in counts]
    width = 1 + (max(values) - min(values)) // 24
    edges = [edge - 0.5 for edge in range(min(values), max(values) + width + 1, width)]
    with _drawing(out, _NARROW, 1.1, 0.5) as axes:
        handles = []
        for index, counts in enumerate(lines.values()):
            games = sum(counts.values())
            weights = [count / games for count in counts.values()]
            look: Any = {"histtype": "step"} if index else {"histtype": "stepfilled", "alpha": 0.5}
            drawn: Any = axes.hist(
                list(counts), edges, weights=weights, color=_COLOURS[index], **look
            )
            handles.append(drawn[2][0])
        axes.set(xlabel=axis)
        axes.locator_params(axis="x", integer=True, nbins=6)
        axes.locator_params(axis="y", nbins=4)
        _as_percent(axes.yaxis)
        _legend(axes, handles, list(lines))
    return _svg(out)
