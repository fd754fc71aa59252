"""The balance report's sections: one for each question, with a card for each player count."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence

from ruleengine.i18n import Message, msg, msg_in
from ruleengine.lab.measuring.duels import Duel
from ruleengine.lab.measuring.measures import Summary
from ruleengine.lab.pages import charts, common
from ruleengine.lab.pages.blocks import Block, Group, Paragraph, TableBlock
from ruleengine.lab.pages.choices_section import choices_blocks
from ruleengine.lab.pages.winning_section import winning_blocks
from ruleengine.lab.pages.wording import PageWording
from ruleengine.lab.playing.tracing import STAGES
from ruleengine.lab.report.figures import (
    PlayerCountReport,
    Report,
    StrengthLevel,
)

_HOW_IT_GOES = ("ending", "shared", "no_winner", "length", "score", "margin", "cut_off", "fault")


def report_sections(words: PageWording, report: Report) -> list[Group]:
    """Everything on the report's page below its findings."""

    def by_count(
        title: Message,
        about: Message,
        make: Callable[[PageWording, PlayerCountReport], Iterable[Block]],
        if_empty: Message | None = None,
    ) -> Group:
        cards = [Group(words.players(c.players), list(make(words, c))) for c in report.counts]
        if if_empty and not any(card.blocks for card in cards):
            return common.section(title, about, Paragraph(if_empty, "fine"))
        return common.section(title, about, Group("", cards, "grid"))

    summaries = {
        words.listed([words.players(count.players), name]): summary
        for count in report.counts
        for name, summary in _columns(words, count).items()
    }
    return [
        by_count(
            msg("Are the seats fair?"),
            msg(
                "Seat A is the first seat. The dotted line is a fair share of the wins. A "
                "shared win is split equally between the winners. Seats that always win together "
                "are shown as a team."
            ),
            _seats,
        ),
        by_count(
            msg("How long, and how close?"),
            msg(
                "A game's length is the number of answers that the players give. The winning "
                "margin is the gap in score between the winner and the next player."
            ),
            _course,
        ),
        by_count(
            msg("Are games decided too early?"),
            msg(
                "This shows how often the leader goes on to win. If the line is high near the "
                "start, the others cannot catch up. Moments with a tie for the lead are left out."
            ),
            _leader,
            msg(
                "The game does not say who is leading during play. To see this, add a line "
                "such as `lead: p.gold`."
            ),
        ),
        by_count(
            msg("Do choices matter?"),
            msg(
                "If bots always choose an answer, or never do, it may not be a real choice. If "
                "an answer is never offered, check that you meant that."
            ),
            choices_blocks,
            msg("No finished game had a question."),
        ),
        by_count(
            msg("Luck or skill?"),
            msg(
                "One bot plays against random players, and takes each seat in turn. The more "
                "it wins, the more skill matters. The strategies in the game's file play against "
                "each other in the same way."
            ),
            _skill,
            msg("There was no time to test this. Give more --seconds."),
        ),
        common.section(
            msg("What do winners do?"),
            msg(
                "These are only hints: they do not show what causes a win. For example, a "
                "player may buy a card because they are already ahead. Cards and answers that "
                "are simply points are left out."
            ),
            *winning_blocks(words, report),
        ),
        by_count(
            msg("The game's own metrics"),
            msg("Each figure is the average for one game."),
            _metrics,
            msg("The game has no `metrics`."),
        ),
        common.examples(summaries),
    ]


def seats_sentence(words: PageWording, level: StrengthLevel) -> Message:
    """For a level at which no seat is known to have an edge: how large an edge would have shown."""
    summary = level.summary
    even, size = summary.even_team_share, level.smallest_edge or 1
    if even + size >= 1:
        return msg("Too few games were finished to judge this.")
    facts = {
        "players": words.players(summary.players),
        "even": words.even(even, summary.sides),
        "share": f"{even + size:.0%}" if size > 0.02 else f"{even + size:.1%}",
    }
    if summary.teams:
        return msg(
            "With {players}, a team's fair share of the wins is {even}. These games would "
            "notice a team that wins {share} or more, but could miss a smaller advantage.",
            **facts,
        )
    return msg(
        "With {players}, a fair share of the wins is {even}. These games would notice a seat "
        "that wins {share} or more, but could miss a smaller advantage.",
        **facts,
    )


def _columns(
    words: PageWording, count: PlayerCountReport, watched: bool = False
) -> dict[str, Summary]:
    summaries = (level.watched if watched else level.summary for level in count.levels)
    return {words.bots(summary.bots): summary for summary in summaries}


def _seats(words: PageWording, count: PlayerCountReport) -> Iterator[Block]:
    columns = _columns(words, count)
    yield from common.shares_chart(words, columns, "seat")
    yield common.figure_table(words, columns, common.SEATS, flagged=True)
    for level in count.levels:
        if level.smallest_edge is not None:
            bots = words.bots(level.summary.bots)
            if any(edge.is_sure for edge in level.edges):
                verdict = msg("With {bots}, the wins are not shared equally.", bots=bots)
            else:
                none = msg("With {bots}, no advantage was found.", bots=bots)
                verdict = common.sentences(none, seats_sentence(words, level))
            yield Paragraph(verdict, "fine")


def _course(words: PageWording, count: PlayerCountReport) -> Iterator[Block]:
    yield from common.lengths_chart(words, _columns(words, count))
    yield common.figure_table(words, _columns(words, count), _HOW_IT_GOES, flagged=True)
    if ruled_out := [words.measure(name) for name in count.levels[0].summary.ruled_out]:
        text = msg("Not possible with these options: {endings}.", endings=words.names(ruled_out))
        yield Paragraph(text, "fine")


def _leader(words: PageWording, count: PlayerCountReport) -> Iterator[Block]:
    columns = _columns(words, count, watched=True)
    table = common.figure_table(words, columns, ["halfway_leader", "lead_changes"], flagged=True)
    if table.rows:
        stages, axis = (
            [f"{stage / STAGES:.0%}" for stage in range(1, STAGES)],
            words(msg("Part of the game that has been played")),
        )
        lines = dict(zip(columns, (level.leaders for level in count.levels), strict=True))
        yield charts.curves(stages, lines, axis, 1 / count.levels[0].summary.sides)
        yield table


def _skill(words: PageWording, count: PlayerCountReport) -> Iterator[Block]:
    if count.ladder:
        labels, axis = [words.bot(duel.bot) for duel in count.ladder], words.axis("seat")
        lines = {_heading(words, count.ladder[0]): [duel.share for duel in count.ladder]}
        mark = count.levels[-1].summary.even_team_share
        yield charts.intervals(labels, lines, axis, mark)
        yield _duels(words, count.ladder)
    if count.strategies:
        yield Group(msg_in("report", "Strategies"), [_duels(words, count.strategies)], "plain")


def _heading(words: PageWording, duel: Duel) -> str:
    return (
        words(msg("Wins against {bots}", bots=words.bots([duel.others])))
        if (duel.sides or duel.players) > 1
        else words.axis("seat")
    )


def _duels(words: PageWording, duels: Sequence[Duel]) -> TableBlock:
    def cell(duel: Duel | None) -> str:
        text = words.measured("shared", duel.share if duel else None, 0)
        if duel and duel.unfinished:
            text += words(msg(", and {n} unfinished", n=duel.unfinished))
        if duel and duel.payoff:
            text += "\n" + words(
                msg(
                    "payoff {figure} compared with theirs",
                    figure=words.inline(duel.payoff, False, True),
                )
            )
        return text

    found = {(duel.bot, _heading(words, duel)): duel for duel in duels}
    bots, others = (list(dict.fromkeys(side)) for side in zip(*found, strict=True))
    rows = [[words.bot(bot), *(cell(found.get((bot, other))) for other in others)] for bot in bots]
    return TableBlock(["", *others], rows)


def _metrics(words: PageWording, count: PlayerCountReport) -> Iterator[Block]:
    table = common.figure_table(words, _columns(words, count), ["metric"], flagged=True)
    if table.rows:
        yield table
