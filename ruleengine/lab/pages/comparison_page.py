"""The page of `compare`."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from ruleengine.i18n import msg, msg_in
from ruleengine.lab.comparison import Change, Comparison
from ruleengine.lab.measures import Summary, is_share
from ruleengine.lab.pages import common
from ruleengine.lab.pages.blocks import (
    Block,
    Group,
    Page,
    Paragraph,
    Point,
    Points,
)
from ruleengine.lab.pages.wording import PageWording
from ruleengine.lab.runs import Run


def comparison_page(
    words: PageWording, run: Run, found: Comparison, names: Sequence[str], stand_ins: int
) -> Page:
    """`names` are A's and B's."""
    columns = {
        words(msg_in("report", "Before")): found.a,
        words(msg_in("report", "After")): found.b,
    }
    basis = common.basis(words, found.a)
    if found.matched:
        about = words(
            msg(
                "From {a} to {b}: {basis} for each, on matched seeds.",
                basis=basis,
                a=names[0],
                b=names[1],
            )
        )
    else:
        about = words(
            msg(
                "From {a} to {b}: {basis} for each, on different seeds.",
                basis=basis,
                a=names[0],
                b=names[1],
            )
        )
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
    table = Group(
        "", [common.figure_table(words, columns, common.SEATS + common.OUTCOMES + common.THE_REST)]
    )
    sections = [common.figures_section(words, cards, table), common.examples(words, columns)]
    subtitle = common.subtitle(words, msg_in("report", "Comparison"), run)
    return Page(words.game.title, subtitle, words.lang, summary, sections)


def _verdicts(words: PageWording, found: Comparison) -> Iterator[Block]:
    sides = found.a, found.b

    def sentence(change: Change) -> Point:
        name, as_share = change.measure, is_share(change.measure)
        figures = (side.figures[name] for side in sides)
        old, new = (words.parts(f, as_share, like=change.difference)[0] for f in figures)
        what, gap = words.measure(name), words.inline(change.difference, as_share, signed=True)
        if change.verdict == "changed":
            return Point(
                msg(
                    "{what}: from {old} to {new}, a change of {gap}.",
                    what=what,
                    old=old,
                    new=new,
                    gap=gap,
                )
            )
        return Point(
            msg(
                "{what}: {gap}; cannot tell yet: about {n} more games.",
                what=what,
                gap=gap,
                n=format(change.more_games or 0, ","),
            )
        )

    # What never happened on either side is not worth a line, nor is a game's only ending.
    changes = [
        change
        for change in found.changes
        if change.verdict == "changed" or any(s.figures[change.measure].value for s in sides)
        if common.is_worth_a_row(change.measure, sides)
    ]
    sure = [sentence(change) for change in changes if change.verdict == "changed"]
    yield Group(
        msg_in("report", "What changed"),
        [Points(sure) if sure else Paragraph(common.NOTHING_FOUND)],
        "plain",
    )
    if unsure := [sentence(change) for change in changes if change.verdict == "cannot_tell"]:
        blocks: list[Block] = [Points(unsure)]
        if any(c.difference.least_size for c in changes if c.verdict == "cannot_tell"):
            blocks.append(
                Paragraph(
                    msg(
                        "With {n} measures compared, a range can leave out 0 by "
                        "chance, so that alone is not enough.",
                        n=len(found.changes),
                    ),
                    "fine",
                )
            )
        yield Group(msg("Not sure yet"), blocks, "plain")
    if same := [words.measure(c.measure) for c in changes if c.verdict == "unchanged"]:
        yield Group(msg("No noticeable change"), [Paragraph(words.listed(same))], "plain")

    def with_figures(side: Summary, own: Sequence[str]) -> str:
        return words.listed(
            f"{words.measure(n)} {words.inline(side.figures[n], is_share(n))}" for n in own
        )

    if measures := with_figures(found.a, found.only_in_a):
        yield Paragraph(msg("Only before: {measures}.", measures=measures), "fine")
    if measures := with_figures(found.b, found.only_in_b):
        yield Paragraph(msg("Only after: {measures}.", measures=measures), "fine")
