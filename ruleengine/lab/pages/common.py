"""The blocks that every study's page has."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from math import ceil

from ruleengine.i18n import Message, joined, msg, msg_in, plural
from ruleengine.lab import statistics
from ruleengine.lab.measuring.contrasts import unfairness
from ruleengine.lab.measuring.measures import Example, Summary
from ruleengine.lab.measuring.teams import measure_of
from ruleengine.lab.pages import charts
from ruleengine.lab.pages.blocks import Block, Group, Paragraph, Point, Points, TableBlock
from ruleengine.lab.pages.charts import Chart
from ruleengine.lab.pages.wording import PageWording
from ruleengine.lab.planning.budget import Request
from ruleengine.lab.playing.runs import Run

SEATS = ("team", "seat", "payoff")
OUTCOMES = ("ending", "shared", "no_winner", "length", "score", "margin")
THE_REST = ("halfway_leader", "lead_changes", "metric", "cut_off", "fault")
"""The kinds of measure, in three groups that each fit a table."""
VARIES = msg("depends on skill")
RANGES = msg(
    "A range, such as (24–28%), shows where the true figure very likely is. It is a 95% interval."
)
SAME_DEALS = msg("Every setting got the same deals and dice.")
MAY_BE_CHANCE = msg("The differences in these games are small enough to be chance.")
MOST_ROWS = 200
_NAMED = 6


def sentences(*parts: Message | str) -> Message:
    """Whole sentences, one after another. Some languages put no space between them."""
    said = [part for part in parts if part]
    if len(said) < 2:
        return joined(said)
    return msg_in("sentences", "{first} {rest}", first=said[0], rest=sentences(*said[1:]))


def subtitle(words: PageWording, kind: Message, run: Run) -> str:
    return words(
        msg(
            "{kind}: {games} in all, seed {seed}.",
            kind=kind,
            games=words.games(run.total),
            seed=run.seed,
        )
    )


def confirmed(is_confirmed: bool) -> Message:
    """For a result of the first games, which was tested again on fresh ones."""
    if is_confirmed:
        return msg("New games confirmed this.")
    return msg("New games did not confirm this, so it may be chance.")


def play_more(request: Request, times: float = 4) -> Message:
    """Advises a run with about that many times the games."""
    wanted = ceil((request.games or request.seconds) * max(times, 2))
    rounded = int(round(wanted, 2 - len(str(wanted))))
    flag = f"--games {rounded}" if request.games else f"--seconds {rounded}"
    return msg("To be surer, run the same command with {flag}.", flag=flag)


def least_fair(words: PageWording, summary: Summary) -> Message | str:
    """A sentence on the seat that is furthest from a fair share."""
    if (worst := unfairness(summary)) is None:
        return ""
    return msg(
        "{side} wins {figure} of games, and a fair share is {even}.",
        side=words.side(worst.measure.partition(".")[2]),
        figure=words.inline(worst.share),
        even=words.even(worst.even_share, summary.sides),
    )


def cautions(run: Run, stand_ins: int) -> Iterator[Paragraph]:
    if run.is_stopped:
        yield Paragraph(
            msg(
                "This run was stopped early, and these are the games that had finished. Run "
                "the same command to continue."
            ),
            "warning",
        )
    if stand_ins:
        yield Paragraph(
            msg(
                "This game has stand-in values: guesses, marked `stand_in` in its file "
                "(places: {n}). The results may change when you enter the real values.",
                n=stand_ins,
            ),
            "warning",
        )


def unfinished(words: PageWording, summaries: Mapping[str, Summary]) -> Iterator[Block]:
    """One warning for the games that were cut off, and one for those that a fault stopped."""
    for status in ("fault", "cut_off"):
        counts = {n: s.faults if status == "fault" else s.cut_off for n, s in summaries.items()}
        if hit := [name for name, count in counts.items() if count]:
            first, games = summaries[hit[0]], words.games(sum(counts.values()))
            where = words.listed(hit[:_NAMED] + ["…"] * (len(hit) > _NAMED))
            if status == "fault":
                text = msg(
                    "A faulty rule stopped {games} ({where}). The other figures leave those out.",
                    games=games,
                    where=where,
                )
            else:
                text = msg(
                    "The limit of {limit} answers cut off {games} ({where}). The other figures "
                    "leave those out. Raise the limit with --max-answers.",
                    games=games,
                    where=where,
                    limit=format(first.limit, ","),
                )
            yield Paragraph(text, "warning")
            for example in [e for e in first.examples if e.why == status][:1]:
                yield Paragraph(example.code, "code")


def figure_table(
    words: PageWording, columns: Mapping[str, Summary], kinds: Sequence[str], flagged: bool = False
) -> TableBlock:
    """A row for each measure of those kinds, and a column for each summary.

    If `flagged`, it marks the rows on which the first two columns differ significantly.
    """
    summaries = list(columns.values())
    rows = [
        name
        for name in dict.fromkeys(name for summary in summaries for name in summary.figures)
        if name.partition(".")[0] in kinds and is_worth_a_row(name, summaries)
    ]
    rows.sort(key=lambda name: kinds.index(name.partition(".")[0]))
    pairs = [[summary.figures.get(name) for summary in summaries[:2]] for name in rows]
    gaps = [statistics.p_of_gap(p[0], p[-1]) if p[0] and p[-1] else 1.0 for p in pairs]
    return TableBlock(
        ["", *(f"{name}\n{words.games(summary.finished)}" for name, summary in columns.items())],
        [
            [
                words.measure(name) + ("\n" + words(VARIES) if flagged and differs else ""),
                *(words.measured(name, s.figures.get(name), s.finished) for s in summaries),
            ]
            for name, differs in zip(rows, statistics.significant(gaps), strict=True)
        ],
    )


def is_worth_a_row(name: str, summaries: Sequence[Summary]) -> bool:
    if name.startswith("ending."):
        possible = {n for s in summaries for n in s.figures if n not in s.ruled_out}
        return name in possible and any(n.startswith("ending.") for n in possible - {name})
    if name.startswith("seat."):
        partners = ([measure_of((n,)) for t in s.teams if len(t) > 1 for n in t] for s in summaries)
        return not all(name in in_teams for in_teams in partners)
    if name not in ("shared", "no_winner", "cut_off", "fault"):
        return True
    return any(name in s.figures and s.figures[name].value for s in summaries)


def is_of_kind(name: str, kind: str) -> bool:
    """In a chart, a team stands in for its seats."""
    return name.partition(".")[0].replace("team", "seat") == kind


def shares_chart(words: PageWording, columns: Mapping[str, Summary], kind: str) -> Iterator[Chart]:
    """A chart of the `seat` or `ending` shares, if there are several.

    Seats get a line at the even share, if that is about the same in all columns.
    """
    evens = [summary.even_team_share for summary in columns.values()]
    mark = evens[0] if kind == "seat" and max(evens) - min(evens) < 0.01 else None
    every = (name for summary in columns.values() for name in summary.figures)
    rows = [name for name in dict.fromkeys(every) if is_of_kind(name, kind)]
    rows = [name for name in rows if is_worth_a_row(name, list(columns.values()))]
    if len(rows) > 1:
        lines = {n: [summary.figures.get(row) for row in rows] for n, summary in columns.items()}
        labels, axis = [words.measure(row) for row in rows], words.axis(kind)
        yield charts.intervals(labels, lines, axis, mark)


def lengths_chart(words: PageWording, columns: Mapping[str, Summary]) -> Iterator[Chart]:
    if lines := {name: summary.lengths for name, summary in columns.items() if summary.lengths}:
        axis = words.axis("length")
        yield charts.histogram(lines, axis)


def examples(summaries: Mapping[str, Summary]) -> Group:
    folds = []
    for name, summary in summaries.items():
        points = [Point(_why_unusual(e), code=e.code) for e in summary.examples]
        if points:
            folds.append(Group(name, [Points(points)], "folded"))
    return section(
        msg_in("report", "Unusual games"),
        msg(
            "Each command plays that game again and tells its story, as long as the rules "
            "are unchanged."
        ),
        Group("", folds),
    )


def _why_unusual(example: Example) -> Message:
    n = example.value
    match example.why:
        case "longest":
            return plural("The longest: {n} answer", "The longest: {n} answers", n)
        case "shortest":
            return plural("The shortest: {n} answer", "The shortest: {n} answers", n)
        case "widest":
            return msg("The largest winning margin: {n}", n=n)
        case "wildest":
            return msg("The most changes of lead: {n}", n=n)
        case "fault":
            return plural(
                "Stopped by a faulty rule after {n} answer",
                "Stopped by a faulty rule after {n} answers",
                n,
            )
    return plural("Cut off after {n} answer", "Cut off after {n} answers", n)


def section(title: Message, about: Message, *blocks: Block) -> Group:
    """A part of the page with its own heading and introduction, and a link in the contents."""
    return Group(title, [Paragraph(about), *blocks], "section")


def basis(words: PageWording, summary: Summary) -> str:
    return words.listed([words.players(summary.players), words.basis(summary.games, summary.bots)])


def figures_section(*blocks: Block) -> Group:
    about = msg(
        "A dot is the measured figure. The true figure is very likely on the line through it."
    )
    return section(msg_in("report", "The figures"), about, *blocks)


def settings_table(
    words: PageWording, rows: dict[str, Summary], kinds: Sequence[str]
) -> TableBlock:
    """`figure_table` transposed: a row for each setting."""
    table = figure_table(words, rows, kinds)
    headings, *turned = zip(table.headings, *table.rows, strict=True)
    return TableBlock(headings, turned)
