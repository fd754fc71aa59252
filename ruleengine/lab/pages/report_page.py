"""The balance report: its findings, and then a section for each question."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial

from ruleengine.lab.findings import Finding
from ruleengine.lab.measures import Summary, command
from ruleengine.lab.pages import charts, common
from ruleengine.lab.pages.blocks import Block, Chart, Group, Page, Paragraph, Point, Points, Table
from ruleengine.lab.pages.wording import Words
from ruleengine.lab.report import Association, Count, Duel, Level, Report, word_of
from ruleengine.lab.runs import Run
from ruleengine.lab.watching import STAGES, is_answer

_IN_THE_CHART = 10
_MOST_LISTED = 12
_MOST_ROWS = 200
_HOW_IT_GOES = ("ending", "shared", "no_winner", "length", "score", "margin", "cut_off", "fault")


def report_page(
    words: Words, run: Run, report: Report, findings: Sequence[Finding], stand_ins: int
) -> Page:
    def by_count(name: str, make: Callable[[Words, Count], Iterable[Block]]) -> Group:
        cards = [Group(words.players(c.players), list(make(words, c))) for c in report.counts]
        if not any(card.blocks for card in cards):
            return common.section(words, name, Paragraph(words(f"{name}_none"), "fine"))
        return common.section(words, name, Group("", cards, "grid"))

    summaries = {
        f"{words.players(count.players)}{words('comma')}{name}": summary
        for count in report.counts
        for name, summary in _columns(words, count).items()
    }
    points = [_finding(words, found, report) for found in findings]
    summary: list[Block] = [
        Group(words("findings"), [Points(points) if points else Paragraph(words("none"))], "plain"),
        *_other_bars(words, report, findings),
        *_sensitivity(words, report),
        *_beside_wins(words, report),
        *common.cautions(words, run, stand_ins),
    ]
    sections = [
        by_count("seats", _seats),
        by_count("course", _course),
        by_count("leader", _leader),
        by_count("choices", _choices),
        common.section(words, "winning", *_winning(words, report)),
        by_count("skill", _skill),
        by_count("metrics", _metrics),
        common.examples(words, summaries),
        common.section(words, "method"),
    ]
    subtitle = common.subtitle(words, "report", run)
    return Page(words.game.title, subtitle, words.lang, summary, sections)


def _finding(words: Words, found: Finding, report: Report) -> Point:
    kind, subject, code = found.kind, found.subject, ""
    is_gap = kind in ("card", "answer")
    if "|" in subject:
        subject = words.thing(subject)
    elif kind in ("rare_ending", "unseen_ending", "shifting_ending"):
        subject = words.word(subject)
    if is_gap:
        kind = "wins_more" if found.figure.value > 0 else "wins_less"
    even = words.even(found.even_share or 0, found.players or 1)
    is_payoff = kind == "skill_payoff"
    figure = words.inline(found.figure, not is_payoff, signed=is_gap or is_payoff)
    text = words(f"found_{kind}", subject=subject, figure=figure, even=even)
    text = text if found.is_main else words("at_random", finding=text)
    players = _counts(words, found, report)
    fine = [
        f"{players}{words('comma')}{words.basis(found.figure.games, found.bots)}{words('stop')}"
    ]
    if kind in ("luck", "skill", "skill_payoff"):
        fine = [f"{players}{words('comma')}{words.games(found.figure.games)}{words('stop')}"]
    if found.also:
        fine.append(words("also", counts=words.listed(found.also)))
    if other := found.other_figure:
        basis = words.basis(other.games, found.other_bots)
        fine.append(words("other_bots", basis=basis, figure=words.inline(other, signed=is_gap)))
    if is_gap and (barred := report.barred.get(word_of(found.subject))):
        fine.append(_barred(words, word_of(found.subject), barred))
    if kind in ("fault", "cut_off"):
        levels = (level for c in report.counts if c.players == found.players for level in c.levels)
        example = next((e for lv in levels for e in lv.summary.examples if e.why == kind), None)
        code = example.code if example else ""
    return Point(text, " ".join(fine), words("varies") if found.changes_with_bots else "", code)


def _counts(words: Words, found: Finding, report: Report) -> str:
    """The player counts whose games it comes from."""
    counts = [
        count.players
        for count in report.counts
        if found.players == count.players
        or found.subject in count.levels[0 if found.is_main else -1].associations
    ]
    if len(counts) == 1:
        return words.players(*counts)
    is_all = len(counts) == len(report.counts)
    return words("all_counts") if is_all else words("players", n=words.listed(counts))


def _barred(words: Words, word: str, duel: Duel) -> str:
    if duel.edge is None or duel.share is None:
        return ""
    verdict = "hurts" if duel.edge.high < 0 else "helps" if duel.edge.low > 0 else "unsure"
    return words(
        "barred" if duel.players > 1 else "barred_alone",
        edge=words.inline(duel.edge, signed=True),
        word=word,
        share=words.inline(duel.share),
        players=words.players(duel.players),
        basis=words.basis(duel.share.games, [duel.others]),
        verdict=words(f"barred_{verdict}"),
    )


def _other_bars(words: Words, report: Report, findings: Sequence[Finding]) -> Iterator[Paragraph]:
    """The experiments that no finding tells of."""
    told = {word_of(found.subject) for found in findings if found.kind in ("card", "answer")}
    for word, duel in report.barred.items():
        if word not in told and (text := _barred(words, word, duel)):
            yield Paragraph(text, "fine")


def _beside_wins(words: Words, report: Report) -> Iterator[Paragraph]:
    """What a reader of the seats' wins alone would get wrong."""
    summaries = [count.levels[0].summary for count in report.counts]

    def by_seat(summary: Summary, kind: str) -> str:
        figures = [
            f"{name.partition('.')[2]} {words.inline(figure, kind == 'seat', kind != 'seat')}"
            for name, figure in summary.figures.items()
            if name.startswith(f"{kind}.")
        ]
        basis = words.basis(summary.finished, summary.bots)
        players = words.players(summary.players)
        return words("by_seat", players=players, basis=basis, figures=words.listed(figures))

    if mixed := [by_seat(s, "seat") for s in summaries if s.has_mixed_bots and s.finished]:
        yield Paragraph(" ".join([words("mixed_bots"), *mixed]), "fine")
    if payoffs := [by_seat(s, "payoff") for s in summaries if "payoff.A" in s.figures]:
        yield Paragraph(" ".join([words("payoffs"), *payoffs]), "fine")
    if {length for summary in summaries for length in summary.lengths} == {0}:
        yield Paragraph(words("choices_none"), "fine")


def _is_blind(level: Level) -> bool:
    """So few games that a seat could win them all, and that still be put down to chance."""
    return (level.smallest_edge or 0) > 1 - 1 / level.summary.players


def _sensitivity(words: Words, report: Report) -> Iterator[Paragraph]:
    """At each strength, for the player count where it is worst."""
    edges = []
    for levels in zip(*(count.levels for count in report.counts), strict=True):
        if sizes := [level.smallest_edge for level in levels if level.smallest_edge]:
            size, bots = f"{max(sizes) * 100:.1f}", words.bots(levels[0].summary.bots)
            if any(map(_is_blind, levels)):
                yield Paragraph(words("seats_blind", bots=bots), "fine")
            else:
                edges.append(words("edge_with", size=size, bots=bots))
    if edges:
        levels = tuple(level for count in report.counts for level in count.levels)
        is_even = not any(edge.is_sure for level in levels for edge in level.edges)
        text = words("sensitivity", edges=words.listed(edges))
        yield Paragraph(f"{words('no_edge')} {text}" if is_even else text, "fine")


def _columns(words: Words, count: Count, watched: bool = False) -> dict[str, Summary]:
    summaries = (level.watched if watched else level.summary for level in count.levels)
    return {words.bots(summary.bots): summary for summary in summaries}


def _seats(words: Words, count: Count) -> Iterator[Block]:
    columns = _columns(words, count)
    yield from common.shares_chart(words, columns, "seat")
    yield common.figure_table(words, columns, ["seat", "payoff"], flagged=True)
    for level in count.levels:
        if level.smallest_edge is not None:
            verdict = "uneven" if any(edge.is_sure for edge in level.edges) else "even"
            verdict = "blind" if verdict == "even" and _is_blind(level) else verdict
            size, bots = f"{level.smallest_edge * 100:.1f}", words.bots(level.summary.bots)
            yield Paragraph(words(f"seats_{verdict}", size=size, bots=bots), "fine")


def _course(words: Words, count: Count) -> Iterator[Block]:
    yield from common.lengths_chart(words, _columns(words, count))
    yield common.figure_table(words, _columns(words, count), _HOW_IT_GOES, flagged=True)


def _leader(words: Words, count: Count) -> Iterator[Block]:
    columns = _columns(words, count, watched=True)
    table = common.figure_table(words, columns, ["halfway_leader", "lead_changes"], flagged=True)
    if table.rows:
        stages, axis = [f"{stage / STAGES:.0%}" for stage in range(1, STAGES)], words("axis_stage")
        lines = dict(zip(columns, (level.leaders for level in count.levels), strict=True))
        yield Chart(axis, partial(charts.curves, stages, lines, axis, 1 / count.players))
        yield table


def _choices(words: Words, count: Count) -> Iterator[Block]:
    level = count.levels[0]
    choices, bots = level.choices, level.summary.bots
    if choices.forced is None:
        return
    yield Paragraph(words("found_forced", figure=words.inline(choices.forced)))
    yield Paragraph(words.basis(choices.forced.games, bots), "fine")
    never_taken = [name for name, figure in choices.taken.items() if figure.value == 0]
    always_taken = [name for name, figure in choices.taken.items() if figure.value == 1]
    never_asked = [Point(words.question(name)) for name in choices.never_asked]
    for title, points in (
        ("never_asked", never_asked),
        ("never_offered", _by_question(words, choices.never_offered)),
    ):
        if points:
            yield Group(
                words("tally", what=words(title), n=len(points)), [Points(points)], "folded"
            )
    for title, names in (
        ("never_taken", never_taken),
        ("always_taken", always_taken),
        ("all_answers", list(choices.taken)),
    ):
        rows = [
            [_answer_cell(words, name), words.measured("shared", choices.taken[name], 0)]
            for name in names[:_MOST_ROWS]
        ]
        heading = words("tally", what=words(title), n=len(names))
        yield Group(heading, [Table(["", words("taken")], rows)] if rows else [], "folded")
    rows = [
        [words.question(name), words.measured("shared", figure, 0)]
        for name, figure in choices.forced_by_question.items()
    ]
    yield Group(words("forced_questions"), [Table(["", words("forced")], rows)], "folded")


def _answer_cell(words: Words, name: str) -> str:
    return f"{words.answer(name)}\n{words.question(name.partition('|')[0])}"


def _by_question(words: Words, names: Sequence[str]) -> list[Point]:
    grouped: dict[str, list[str]] = {}
    for name in names:
        grouped.setdefault(name.partition("|")[0], []).append(words.answer(name))
    return [
        Point(
            words.listed(answers[:_MOST_LISTED] + ["…"] * (len(answers) > _MOST_LISTED)),
            words.question(question),
        )
        for question, answers in grouped.items()
    ]


def _winning(words: Words, report: Report) -> Iterator[Block]:
    tables = [table for table in report.associations if table]
    if not tables:
        yield Paragraph(words("winning_none"), "fine")
    else:
        sure = [found for table in tables for found in table if found.is_sure]
        leading = sorted(sure, key=lambda found: -found.figure.least_size) + tables[0]
        names = list(dict.fromkeys(found.name for found in leading))[:_IN_THE_CHART]
        by_name = {words.bots(t[0].bots): {found.name: found for found in t} for t in tables}
        lines = {
            bots: [table[name].figure if name in table else None for name in names]
            for bots, table in by_name.items()
        }
        starred, axis = {found.name for found in sure}, words("axis_gap")
        labels = [("★ " if name in starred else "") + words.thing(name) for name in names]
        chart = Chart(axis, partial(charts.intervals, labels, lines, axis, 0, wide=True))
        folds = [_evidence(words, report, at, t) for at, t in enumerate(report.associations) if t]
        yield Group("", [chart, Paragraph(words("starred"), "fine"), *folds])
    yield Group(words("experiment"), list(_experiment(words, report)))


def _evidence(words: Words, report: Report, strength: int, table: list[Association]) -> Group:
    levels = [count.levels[strength] for count in report.counts]
    apart = levels if len(levels) > 1 else []
    headings = [
        f"{words.players(v.summary.players)}\n{words.games(v.watched.finished)}" for v in apart
    ]
    rows = [
        [
            words.thing(found.name) + (f"\n{words('stands')}" if found.is_sure else ""),
            f"{words.cell(found.figure, signed=True)}\n{words.games(found.figure.games)}",
            *(
                words.cell(part.figure if part else None, signed=True)
                for part in (level.associations.get(found.name) for level in apart)
            ),
        ]
        for found in table[:_MOST_ROWS]
    ]
    title = words("all_figures", bots=words.bots(table[0].bots))
    return Group(title, [Table(["", words("all_counts"), *headings], rows)], "folded")


def _experiment(words: Words, report: Report) -> Iterator[Block]:
    for word, duel in report.barred.items():
        yield Paragraph(_barred(words, word, duel))
    answers = (a.name for table in report.associations for a in table if is_answer(a.name))
    here = {name for level in report.counts[0].levels for name in level.associations}
    ids = (word_of(name) for name in answers if name in here and word_of(name).isidentifier())
    word = next(iter(report.barred), None) or next(ids, "ID")
    bot = report.counts[0].levels[0].summary.bots[0]
    bots = ",".join([f"{bot}+never:{word}"] + [bot] * (words.game.players - 1))
    yield Paragraph(words("experiment_about"), "fine")
    flags = "--games", "1000", "--rotate", "--bots", bots
    yield Paragraph(command("simulate", words.game, *flags), "code")


def _skill(words: Words, count: Count) -> Iterator[Block]:
    if count.ladder:
        labels, axis = [duel.bot for duel in count.ladder], words("axis_seat")
        lines = {_heading(words, count.ladder[0]): [duel.share for duel in count.ladder]}
        mark = count.levels[-1].summary.even_share
        yield Chart(axis, partial(charts.intervals, labels, lines, axis, mark))
        yield _duels(words, count.ladder)
    if count.strategies:
        yield Group(words("strategies"), [_duels(words, count.strategies)], "plain")


def _heading(words: Words, duel: Duel) -> str:
    return words("against", bots=duel.others) if duel.players > 1 else words("axis_seat")


def _duels(words: Words, duels: Sequence[Duel]) -> Table:
    def cell(duel: Duel | None) -> str:
        text = words.measured("shared", duel.share if duel else None, 0)
        if duel and duel.unfinished:
            text += words("unfinished", n=duel.unfinished)
        if duel and duel.payoff:
            text += "\n" + words("payoff_gain", figure=words.inline(duel.payoff, False, True))
        return text

    found = {(duel.bot, _heading(words, duel)): duel for duel in duels}
    bots, others = (list(dict.fromkeys(side)) for side in zip(*found, strict=True))
    rows = [[bot, *(cell(found.get((bot, other))) for other in others)] for bot in bots]
    return Table(["", *others], rows)


def _metrics(words: Words, count: Count) -> Iterator[Block]:
    table = common.figure_table(words, _columns(words, count), ["metric"], flagged=True)
    if table.rows:
        yield table
