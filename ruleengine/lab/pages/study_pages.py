"""The pages of `compare`, `sweep` and `tune`."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from functools import partial

from ruleengine.lab.comparison import Change, Comparison
from ruleengine.lab.measures import Summary, is_share
from ruleengine.lab.pages import charts, common
from ruleengine.lab.pages.blocks import Block, Chart, Group, Page, Paragraph, Point, Points, Table
from ruleengine.lab.pages.wording import Words
from ruleengine.lab.runs import Run
from ruleengine.lab.sweeping import GridPoint, named
from ruleengine.lab.targets import Target
from ruleengine.lab.tuning import Tuning

_SEATS = ("seat", "payoff")
_OUTCOMES = ("ending", "shared", "no_winner", "length", "score", "margin")
_THE_REST = ("halfway_leader", "lead_changes", "metric", "cut_off", "fault")
_TRIALS_SHOWN = 10
_LINES_IN_A_CHART = 6


def comparison_page(
    words: Words, run: Run, found: Comparison, names: Sequence[str], stand_ins: int
) -> Page:
    """`names` are A's and B's."""
    columns = {words("before"): found.a, words("after"): found.b}
    basis = f"{words.players(found.a.players)}{words('comma')}"
    basis += words.basis(found.a.games, found.a.bots)
    about = words("matched" if found.matched else "unmatched", basis=basis, a=names[0], b=names[1])
    summary: list[Block] = [
        Paragraph(about, "fine"),
        *_verdicts(words, found),
        *common.unfinished(words, columns),
        *common.cautions(words, run, stand_ins),
    ]
    pictures = [
        *common.shares_chart(words, columns, "seat"),
        *common.shares_chart(words, columns, "ending"),
        *common.lengths_chart(words, columns),
    ]
    cards = Group("", [Group("", [picture]) for picture in pictures], "grid")
    table = Group("", [common.figure_table(words, columns, _SEATS + _OUTCOMES + _THE_REST)])
    sections = [common.section(words, "figures", cards, table), common.examples(words, columns)]
    subtitle = common.subtitle(words, "comparison", run)
    return Page(words.game.title, subtitle, words.lang, summary, sections)


def _verdicts(words: Words, found: Comparison) -> Iterator[Block]:
    sides = found.a, found.b

    def sentence(change: Change) -> Point:
        name, as_share = change.measure, is_share(change.measure)
        figures = (side.figures[name] for side in sides)
        old, new = (words.parts(f, as_share, like=change.difference)[0] for f in figures)
        values = {"what": words.measure(name), "old": old, "new": new}
        values["gap"] = words.inline(change.difference, as_share, signed=True)
        return Point(words(f"is_{change.verdict}", n=f"{change.more_games or 0:,}", **values))

    # What never happened on either side is not worth a line, nor is a game's only ending.
    changes = [
        change
        for change in found.changes
        if change.verdict == "changed" or any(s.figures[change.measure].value for s in sides)
        if common.is_worth_a_row(change.measure, sides)
    ]
    sure = [sentence(change) for change in changes if change.verdict == "changed"]
    yield Group(words("changed"), [Points(sure) if sure else Paragraph(words("none"))], "plain")
    if unsure := [sentence(change) for change in changes if change.verdict == "cannot_tell"]:
        blocks: list[Block] = [Points(unsure)]
        if any(c.difference.least_size for c in changes if c.verdict == "cannot_tell"):
            blocks.append(Paragraph(words("many_measures", n=len(found.changes)), "fine"))
        yield Group(words("cannot_tell"), blocks, "plain")
    if same := [words.measure(c.measure) for c in changes if c.verdict == "unchanged"]:
        yield Group(words("unchanged"), [Paragraph(words.listed(same))], "plain")
    for phrase, own in (("only_before", found.only_in_a), ("only_after", found.only_in_b)):
        side = found.a if phrase == "only_before" else found.b
        figures = [f"{words.measure(n)} {words.inline(side.figures[n], is_share(n))}" for n in own]
        if figures:
            yield Paragraph(words(phrase, measures=words.listed(figures)), "fine")


def _rows(words: Words, rows: dict[str, Summary], kinds: Sequence[str]) -> Table:
    """A row for each setting."""
    table = common.figure_table(words, rows, kinds)
    headings, *turned = zip(table.headings, *table.rows, strict=True)
    return Table(headings, turned)


def sweep_page(words: Words, run: Run, points: Sequence[GridPoint], stand_ins: int) -> Page:
    rows = {named(point.settings): point.summary for point in points}
    bots = words.bots(points[0].summary.bots)
    counts = {point.summary.players for point in points}
    about = words("swept", bots=bots)
    if len(counts) == 1:
        about = f"{words.players(*counts)}{words('stop')} {about}"
    tables = [_rows(words, rows, kinds) for kinds in (_SEATS, _OUTCOMES, _THE_REST)]
    summary: list[Block] = [
        Paragraph(about, "fine"),
        *(table for table in tables if len(table.headings) > 1),
        *common.unfinished(words, rows),
        *common.cautions(words, run, stand_ins),
    ]
    sections = [common.section(words, "figures", *_trends(words, points))]
    sections.append(common.examples(words, rows))
    return Page(
        words.game.title, common.subtitle(words, "sweep", run), words.lang, summary, sections
    )


def _trends(words: Words, points: Sequence[GridPoint]) -> Iterator[Group]:
    """Along the last setting, for each combination of the others."""
    axis = list(points[0].settings)[-1]
    runs: dict[str, list[GridPoint]] = {}
    for point in points:
        fixed = {name: value for name, value in point.settings.items() if name != axis}
        runs.setdefault(named(fixed), []).append(point)
    for others, along in list(runs.items())[: 2 * _LINES_IN_A_CHART]:
        labels = [named({axis: point.settings[axis]}).partition("=")[2] for point in along]
        measures = dict.fromkeys(name for point in along for name in point.summary.figures)
        cards = []
        for kind in ("seat", "ending", "length"):
            shown = [name for name in measures if name.partition(".")[0] == kind]
            lines = {
                words.word(name.partition(".")[2]) or words.bots(along[0].summary.bots): [
                    point.summary.figures.get(name) for point in along
                ]
                for name in shown[:_LINES_IN_A_CHART]
            }
            if lines:
                title = words(f"axis_{kind}")
                draw = partial(charts.curves, labels, lines, axis, None, kind != "length")
                cards.append(Group(f"{title} {others}".strip(), [Chart(title, draw)]))
        yield Group("", cards, "grid")


def _target(words: Words, target: Target) -> str:
    bound = f"{target.bound * 100:g}%" if is_share(target.measure) else f"{target.bound:g}"
    return f"{words.measure(target.measure)} {'≥' if target.at_least else '≤'} {bound}"


def tuning_page(
    words: Words, run: Run, found: Tuning, targets: Sequence[Target], stand_ins: int
) -> Page:
    summary: list[Block] = []
    if found.trials:
        best = named(found.trials[0].settings)
        summary.append(Paragraph(words("best", settings=best, n=len(found.trials))))
    if confirmed := found.confirmation:
        basis = f"{words.players(confirmed.players)}{words('comma')}"
        basis += words.basis(confirmed.games, confirmed.bots)
        rows = [
            [
                _target(words, result.target),
                words.cell(result.figure, is_share(result.target.measure)),
                words(f"target_{result.verdict}"),
            ]
            for result in found.results
        ]
        summary.append(Paragraph(words("confirmation", basis=basis), "fine"))
        summary.append(Table([words("target"), words("fresh"), ""], rows))
    played = {named(found.defaults): found.as_it_is}
    played |= {named(trial.settings): trial.summary for trial in found.trials}
    summary += common.unfinished(words, played | ({words("fresh"): confirmed} if confirmed else {}))
    if left_out := [words.measure(t.measure) for t in targets if t not in found.targets]:
        basis = words.basis(found.as_it_is.finished, found.as_it_is.bots)
        text = words("left_out", measures=words.listed(left_out), basis=basis)
        summary.append(Paragraph(text, "warning"))
    if run.is_stopped:
        summary.append(Paragraph(words("no_variant"), "warning"))
    summary += common.cautions(words, run, stand_ins)
    tried = {named(trial.settings): trial.summary for trial in found.trials[:_TRIALS_SHOWN]}
    kinds = [target.measure.partition(".")[0] for target in targets] + ["cut_off", "fault"]
    about = Paragraph(words("swept", bots=words.bots(found.as_it_is.bots)), "fine")
    sections = [common.section(words, "trials", about, Group("", [_rows(words, tried, kinds)]))]
    return Page(
        words.game.title, common.subtitle(words, "tuning", run), words.lang, summary, sections
    )
