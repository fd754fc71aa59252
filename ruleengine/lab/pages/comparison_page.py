"""The page of `compare`."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from ruleengine.i18n import Message, msg, msg_in
from ruleengine.lab.measuring.contrasts import unfairness, win_measures
from ruleengine.lab.measuring.measures import Summary, command, is_share
from ruleengine.lab.measuring.teams import measure_of
from ruleengine.lab.pages import common
from ruleengine.lab.pages.blocks import (
    Block,
    Group,
    Page,
    Paragraph,
    Point,
    Points,
    Tone,
    Verdict,
)
from ruleengine.lab.pages.bots_section import bots_note, bots_section
from ruleengine.lab.pages.wording import PageWording
from ruleengine.lab.planning.budget import Request
from ruleengine.lab.playing.runs import Run
from ruleengine.lab.studies.comparison import Change, Comparison

_MAIN = ("seat", "team", "payoff", "ending", "length")
"""The kinds of measure that must be known not to change, before a change is called harmless."""


def comparison_page(
    words: PageWording,
    run: Run,
    found: Comparison,
    names: Sequence[str],
    stand_ins: int,
    request: Request,
) -> Page:
    """`names` are A's and B's."""
    columns = {
        words(msg_in("report", "Before")): found.a,
        words(msg_in("report", "After")): found.b,
    }
    facts = {"a": names[0], "b": names[1], "basis": common.basis(words, found.a)}
    about = msg("Before: {a}. After: {b}. For each: {basis}.", **facts)
    seeds = msg("Both got the same deals and dice.") if found.matched else ""
    changes = worth_telling(found)
    summary: list[Block] = [
        comparison_verdict(words, found, request),
        *_lists(words, found, changes),
        *common.unfinished(words, columns),
        *common.cautions(run, stand_ins),
        Paragraph(common.sentences(about, seeds), "fine"),
        bots_note(words, run, found.a),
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
    sections = [
        common.figures_section(cards, table),
        common.examples(columns),
        bots_section(words, run, found.a),
    ]
    subtitle = common.subtitle(words, msg_in("report", "Comparison"), run)
    return Page(words.game.title, subtitle, words.lang, summary, sections)


def worth_telling(found: Comparison) -> list[Change]:
    """Leaves out what never happened on either side, and a game's only ending."""
    sides = found.a, found.b
    return [
        change
        for change in found.changes
        if change.verdict == "changed" or any(s.figures[change.measure].value for s in sides)
        if common.is_worth_a_row(change.measure, sides)
    ]


def comparison_verdict(words: PageWording, found: Comparison, request: Request) -> Verdict:
    changes = worth_telling(found)
    sure = {change.measure: change for change in changes if change.verdict == "changed"}
    if found.b.faults:
        advice = msg("Fix this first. The command below plays one of those games again.")
        title = msg("After the change, a rule has an error.")
        return Verdict(Point("", title=title, advice=advice), "bad")
    if "cut_off" in sure and sure["cut_off"].difference.value > 0:
        title = msg("After the change, more games do not end.")
        return Verdict(Point(from_to(words, found, sure["cut_off"]), title=title), "bad")
    advice = msg("To check the balance of the new version, and its cards, run a report:")
    code = command("report", words.game)
    if moved := [sure[name] for name in win_measures(found.b) if name in sure]:
        title, tone = _on_fairness(found, moved[0])
        text = _on_the_seats(words, found)
        return Verdict(Point(text, title=title, advice=advice, code=code), tone)
    if sure:
        together = measure_of(tuple(range(found.b.players)))
        if change := sure.get(together):
            title = msg("The change makes the game harder to win.")
            if change.difference.value > 0:
                title = msg("The change makes the game easier to win.")
            point = Point(from_to(words, found, change), title=title, advice=advice, code=code)
            return Verdict(point, "neutral")
        first = sure.get("length") or next(iter(sure.values()))
        text = common.sentences(from_to(words, found, first), _seats_unchanged(found, changes))
        title = _on_a_measure(words, first)
        return Verdict(Point(text, title=title, advice=advice, code=code), "neutral")
    unsure = [c for c in changes if c.more_games and c.measure.partition(".")[0] in _MAIN]
    if unsure or not (found.a.finished and found.b.finished):
        times = 1 + min((c.more_games or 0 for c in unsure), default=0) / max(1, found.a.games)
        title = msg("Cannot tell yet whether the change matters.")
        return Verdict(
            Point(common.MAY_BE_CHANCE, title=title, advice=common.play_more(request, times)),
            "unsure",
        )
    text = msg("Who wins, how games end and how long they take are about the same as before.")
    title = msg("The change makes no noticeable difference.")
    return Verdict(Point(text, title=title, advice=advice, code=code), "neutral")


def _on_fairness(found: Comparison, moved: Change) -> tuple[Message, Tone]:
    """For when a seat's share changed. It can change and leave the seats as unequal as before."""
    before, after = unfairness(found.a), unfairness(found.b)
    growth = after.size.value - before.size.value if before and after else 0
    if abs(growth) <= moved.difference.high - moved.difference.value:
        return msg("The change affects who wins."), "neutral"
    if found.b.teams:
        if growth < 0:
            return msg("The change makes the teams more equal."), "good"
        return msg("The change makes the teams less equal."), "bad"
    if growth < 0:
        return msg("The change makes the seats fairer."), "good"
    return msg("The change makes the seats less fair."), "bad"


def _on_the_seats(words: PageWording, found: Comparison) -> Message:
    before, after = (common.least_fair(words, side) for side in (found.a, found.b))
    return common.sentences(
        msg("Before: {seats}", seats=before), msg("After: {seats}", seats=after)
    )


def _seats_unchanged(found: Comparison, changes: Sequence[Change]) -> Message | str:
    verdicts = {change.verdict for change in changes if change.measure in win_measures(found.b)}
    if "cannot_tell" in verdicts:
        return msg("These games cannot tell whether it changes who wins.")
    return msg("Everyone wins about as often as before.") if verdicts else ""


def _on_a_measure(words: PageWording, change: Change) -> Message:
    is_up, what = change.difference.value > 0, words.measure(change.measure)
    if change.measure == "length":
        return (
            msg("The change makes games longer.")
            if is_up
            else msg("The change makes games shorter.")
        )
    if is_up:
        return msg("The change raises this figure: {what}.", what=what)
    return msg("The change lowers this figure: {what}.", what=what)


def from_to(words: PageWording, found: Comparison, change: Change) -> Message:
    name, as_share = change.measure, is_share(change.measure)
    figures = (side.figures[name] for side in (found.a, found.b))
    old, new = (words.parts(f, as_share, like=change.difference)[0] for f in figures)
    what, gap = words.measure(name), words.inline(change.difference, as_share, signed=True)
    return msg(
        "{what}: from {old} to {new}, a change of {gap}.", what=what, old=old, new=new, gap=gap
    )


def _lists(words: PageWording, found: Comparison, changes: Sequence[Change]) -> Iterator[Block]:
    if sure := [Point(from_to(words, found, c)) for c in changes if c.verdict == "changed"]:
        note = Paragraph(msg("New games confirmed each of these."), "fine")
        yield Group(msg_in("report", "What changed"), [Points(sure), note], "plain")
    if unsure := [change for change in changes if change.verdict == "cannot_tell"]:
        blocks: list[Block] = [Points([_doubt(words, change) for change in unsure])]
        if any(change.difference.least_size for change in unsure):
            caution = msg(
                "Some of these ranges do not include 0. With {n} figures compared, that can "
                "happen by chance.",
                n=len(found.changes),
            )
            blocks.append(Paragraph(caution, "fine"))
        yield Group(msg("Cannot tell yet"), blocks, "plain")
    if same := [words.measure(c.measure) for c in changes if c.verdict == "unchanged"]:
        yield Group(msg("No noticeable change"), [Paragraph(words.names(same))], "plain")

    def with_figures(side: Summary, own: Sequence[str]) -> str:
        return words.listed(
            f"{words.measure(n)} {words.inline(side.figures[n], is_share(n))}" for n in own
        )

    if measures := with_figures(found.a, found.only_in_a):
        yield Paragraph(msg("Only before: {measures}.", measures=measures), "fine")
    if measures := with_figures(found.b, found.only_in_b):
        yield Paragraph(msg("Only after: {measures}.", measures=measures), "fine")


def _doubt(words: PageWording, change: Change) -> Point:
    what = words.measure(change.measure)
    gap = words.inline(change.difference, is_share(change.measure), signed=True)
    need = msg("It needs about {n:,} more games.", n=change.more_games or 0)
    if change.needs_more_trainings:
        need = msg("The bots' trainings disagree about this. More --seconds may help.")
    return Point(common.sentences(msg("{what}: perhaps {gap}.", what=what, gap=gap), need))
