"""The page of `compare --vary`: each value against the game as it is."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from ruleengine.i18n import msg, msg_in
from ruleengine.lab.comparison import Change, Comparison
from ruleengine.lab.measures import is_share
from ruleengine.lab.pages import common
from ruleengine.lab.pages.blocks import Block, Group, Page, Paragraph, Point, Points, Verdict
from ruleengine.lab.pages.sweep_page import sweep_page
from ruleengine.lab.pages.wording import PageWording
from ruleengine.lab.runs import Run
from ruleengine.lab.sweep import GridPoint

_CHANGES_IN_THE_SUMMARY = 4


def variations_page(
    words: PageWording,
    run: Run,
    points: Sequence[GridPoint],
    found: dict[str, Comparison],
    stand_ins: int,
) -> Page:
    """`found` has each comparison under its settings in words. `points` are for the charts."""
    before = next(iter(found.values())).a
    rows = {words(msg("As it is")): before} | {name: each.b for name, each in found.items()}
    about = msg(
        "Each is compared with the game as it is: {basis} for each. A change counts only if it "
        "stands after allowing for all the comparisons, and then again on fresh games.",
        basis=common.basis(words, before),
    )
    summary: list[Block] = [
        _verdict(words, found),
        *(Group(name, list(_findings(words, each)), "plain") for name, each in found.items()),
        Paragraph(about, "fine"),
        *common.unfinished(words, rows),
        *common.cautions(words, run, stand_ins),
    ]
    kinds = common.SEATS + common.OUTCOMES + common.THE_REST
    table = common.section(
        words,
        msg("Side by side"),
        msg("Under each figure is its 95% interval."),
        Group("", [common.figure_table(words, rows, kinds)]),
    )
    return Page(
        words.game.title,
        common.subtitle(words, msg_in("report", "Comparison"), run),
        words.lang,
        summary,
        [table, *sweep_page(words, run, points, stand_ins).sections],
    )


def _with_verdict(found: Comparison, verdict: str) -> list[Change]:
    """What never happened on either side is not worth a line, nor is a game's only ending."""
    sides = found.a, found.b
    return [
        change
        for change in found.changes
        if change.verdict == verdict and common.is_worth_a_row(change.measure, sides)
        if any(side.figures[change.measure].value for side in sides)
    ]


def _verdict(words: PageWording, found: dict[str, Comparison]) -> Verdict:
    if changed := [name for name, each in found.items() if _with_verdict(each, "changed")]:
        text = msg("The game plays differently with {settings}.", settings=words.listed(changed))
        title = msg("{n} of the {total} tried made a difference", n=len(changed), total=len(found))
        return Verdict(Point(text, title=title), "neutral")
    if any(_with_verdict(each, "cannot_tell") for each in found.values()):
        advice = msg("Give more `--seconds`, or try values that are further apart.")
        point = Point(common.NOTHING_FOUND, title=msg("No sure difference yet"), advice=advice)
        return Verdict(point, "unsure")
    text = msg("Every measure stayed close to that of the game as it is.")
    return Verdict(Point(text, title=msg("No noticeable change")), "neutral")


def _findings(words: PageWording, found: Comparison) -> Iterator[Block]:
    def sentence(change: Change) -> Point:
        name, as_share = change.measure, is_share(change.measure)
        figures = (side.figures[name] for side in (found.a, found.b))
        old, new = (words.parts(f, as_share, like=change.difference)[0] for f in figures)
        return Point(
            msg(
                "{what}: from {old} to {new}, a change of {gap}.",
                what=words.measure(name),
                old=old,
                new=new,
                gap=words.inline(change.difference, as_share, signed=True),
            )
        )

    def listed(changes: Sequence[Change]) -> str:
        return words.listed(words.measure(change.measure) for change in changes)

    sure, unsure = _with_verdict(found, "changed"), _with_verdict(found, "cannot_tell")
    if sure:
        yield Points([sentence(change) for change in sure[:_CHANGES_IN_THE_SUMMARY]])
    if rest := sure[_CHANGES_IN_THE_SUMMARY:]:
        yield Paragraph(msg("Also changed: {measures}.", measures=listed(rest)))
    if len(unsure) > _CHANGES_IN_THE_SUMMARY:
        seats = [change for change in unsure if change.measure.startswith(("seat.", "team."))]
        if widest := max(seats, key=lambda change: abs(change.difference.value), default=None):
            yield Paragraph(
                msg(
                    "Cannot tell yet for {n} measures. Of the wins, this moved most: "
                    "{what}, {gap}.",
                    n=len(unsure),
                    what=words.measure(widest.measure),
                    gap=words.inline(widest.difference, True, signed=True),
                )
            )
        else:
            yield Paragraph(msg("Cannot tell yet for {n} measures.", n=len(unsure)))
    elif unsure:
        yield Paragraph(msg("Cannot tell yet: {measures}.", measures=listed(unsure)))
    elif not sure:
        yield Paragraph(msg("{sentence}.", sentence=msg("No noticeable change")))
