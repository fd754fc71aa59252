"""The strength of every card in words: the report's chart, its summary and its findings."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import cast

from ruleengine.i18n import Message, msg, msg_in, plural
from ruleengine.lab.pages import charts, common
from ruleengine.lab.pages.blocks import Block, Group, Paragraph, Point, TableBlock
from ruleengine.lab.pages.wording import PageWording
from ruleengine.lab.report.figures import Report
from ruleengine.lab.report.findings import Finding
from ruleengine.lab.strength.experiments import Experiments, PieceStrength, Untested
from ruleengine.lab.strength.verdicts import FLAGS, Experiment, Reason, Verdict

_AT_EACH_END_OF_THE_CHART = 20
_AT_THE_TOP_OF_THE_SUMMARY, _AT_ITS_FOOT = 3, 2
_MOST_NAMES = 12
_LOOKS: dict[Verdict, tuple[Message | str, charts.Tone]] = {
    "dominant": (msg_in("strength", "too strong"), "high"),
    "useful": ("", "plain"),
    "average": ("", "plain"),
    "burden": (msg_in("strength", "hurts its holder"), "plain"),
    "weak": (msg_in("strength", "weak"), "low"),
    "dead": (msg_in("strength", "dead"), "low"),
    "cannot_tell": (msg_in("strength", "cannot tell"), "faint"),
}
_EXPERIMENTS: dict[Experiment, tuple[Message, Message]] = {
    "never_taken": (
        msg("test: may not take it"),
        msg("A bot that may not take or buy a piece chooses something else."),
    ),
    "never_played": (
        msg("test: may not play it"),
        msg("A bot that may not play a piece still keeps it."),
    ),
    "effect_off": (
        msg("test: effect off"),
        msg("With its effect off, a piece's steps and triggers do nothing for that bot."),
    ),
    "not_dealt": (
        msg("test: another card dealt"),
        msg("Where another card is dealt instead, 0 means an average card."),
    ),
}


def strength_section(words: PageWording, report: Report) -> list[Group]:
    """Nothing, for a game with no pieces."""
    if (about := report.strength) is None:
        return []
    lead = msg(
        "One bot goes without a piece while the others keep it, and the same deal is played "
        "again. The figure is how much more often the bot wins with the piece, in the games where "
        "it had it. For example, +10 is 10 more wins in every 100 games."
    )
    blocks = [*_charts(words, report.pieces, about), *_left_out(words, report)]
    if not blocks:
        blocks = [Paragraph(msg("There was no time to test this. Give more --seconds."), "fine")]
    return [common.section(msg("How strong is each piece?"), lead, *blocks)]


def _charts(
    words: PageWording, pieces: Sequence[PieceStrength], about: Experiments
) -> Iterator[Block]:
    if not pieces:
        return
    rows, each = [_row(words, piece) for piece in pieces], _AT_EACH_END_OF_THE_CHART
    axis = msg("Extra wins with the piece, in percentage points")
    if about.measure == "score":
        axis = msg("Extra chance of a better score with the piece, in percentage points")
    shown = [
        row
        for at, (row, piece) in enumerate(zip(rows, pieces, strict=True))
        if at < each or at >= len(rows) - each or piece.verdict == "dominant"
    ]
    used = {piece.experiment for piece in pieces}
    notes = [meaning for how, (_, meaning) in _EXPERIMENTS.items() if how in used]
    if any(piece.verdict == "cannot_tell" for piece in pieces):
        notes.append(msg("“Cannot tell”: the range is too wide. More --seconds narrows it."))
    yield Group(
        "",
        [
            charts.ranked(shown, axis),
            Paragraph(common.sentences(*notes), "fine"),
            Paragraph(_basis(words, about), "fine"),
        ],
    )
    if len(shown) < len(rows):
        title = plural("All {n:,} piece", "All {n:,} pieces", len(rows))
        yield Group(title, [charts.ranked(rows, axis)], "folded")


def _row(words: PageWording, piece: PieceStrength) -> charts.Row:
    flag, tone = _LOOKS[piece.verdict]
    notes = [*_cost(piece), _EXPERIMENTS[piece.experiment][0]]
    if piece.is_blank:
        notes.append(msg("has no effect of its own"))
    if piece.one_copy:
        notes.append(msg("one copy"))
    if piece.held < 0.995:
        notes.append(msg("held in {share} of games", share=_percent(piece.held)))
    value = words.cell(piece.effect, signed=True)
    return charts.Row(_name(words, piece), [piece.effect], value, words.listed(notes), flag, tone)


def _percent(share: float) -> str:
    return f"{share:.1%}" if 0 < share < 0.01 else f"{share:.0%}"


def _cost(piece: PieceStrength) -> list[Message]:
    return [] if piece.cost is None else [msg("cost {cost}", cost=piece.cost)]


def _name(words: PageWording, piece: PieceStrength | Untested) -> str:
    return words.answer(f"{piece.kind}|{piece.id}")


def _names(words: PageWording, names: Sequence[str]) -> str:
    if len(names) <= _MOST_NAMES:
        return words.names(names)
    first, more = words.names(names[:_MOST_NAMES]), len(names) - _MOST_NAMES
    return words(msg("{names}, and {n:,} more", names=first, n=more))


def _basis(words: PageWording, about: Experiments) -> Message:
    basis = words.listed([words.players(about.players), words.basis(about.games, [about.bots])])
    said = [msg("{sentence}.", sentence=basis)]
    if about.measure == "score":
        said.append(msg("Nearly all games are won, or nearly all lost, so scores are compared."))
    return common.sentences(*said, *_caution(about))


def _caution(about: Experiments) -> list[Message]:
    caution = msg(
        "The bots for this table lost to a search bot, so they may waste a good piece. "
        "More --seconds trains them for longer."
    )
    return [caution] if about.lost_to_search else []


def _left_out(words: PageWording, report: Report) -> Iterator[Paragraph]:
    """A kind of which nothing was tested is named once, for the reason that most of it has."""
    tested = {piece.kind for piece in report.pieces}
    names: defaultdict[Reason, list[str]] = defaultdict(list)
    reasons: defaultdict[str, list[Reason]] = defaultdict(list)
    for row in report.strength.untested if report.strength else ():
        if row.kind in tested:
            names[row.reason].append(_name(words, row))
        else:
            reasons[row.kind].append(row.reason)
    for kind, found in reasons.items():
        every = words(msg("every “{kind}”", kind=words.word(kind)))
        names[max(found, key=found.count)].append(every)
    for reason, listed in names.items():
        yield Paragraph(_why_not(reason, _names(words, listed)), "fine")


def _why_not(reason: Reason, names: str) -> Message:
    match reason:
        case "never_held":
            return msg("Not tested, because no player ever had one: {names}.", names=names)
        case "no_effect":
            return msg(
                "Not tested, because it has no effect of its own to turn off: {names}.",
                names=names,
            )
        case "unfinished":
            return msg("Not tested, because too many games did not finish: {names}.", names=names)
        case "needed":
            return msg(
                "Not tested, because the rules let nobody go without it: {names}.", names=names
            )
    return msg("Not tested, because every game had the same result: {names}.", names=names)


def strength_summary(words: PageWording, report: Report) -> list[Block]:
    """The two ends of the table, for the top of the page and the terminal."""
    pieces = report.pieces
    if not (pieces and report.strength):
        return []
    title = msg("The strongest and the weakest pieces")
    if all(piece.verdict == "cannot_tell" for piece in pieces):
        text = msg("Cannot tell yet. Give more --seconds to rank the pieces.")
        return [Group(title, [Paragraph(text)], "plain")]
    top, foot = _AT_THE_TOP_OF_THE_SUMMARY, len(pieces) - _AT_ITS_FOOT
    rows = [
        [
            words.listed([f"{at + 1}. {_name(words, piece)}", *_cost(piece)]),
            words.cell(piece.effect, signed=True),
            words(flag) if isinstance(flag := _LOOKS[piece.verdict][0], Message) else flag,
        ]
        for at, piece in enumerate(pieces)
        if at < top or at >= foot or len(pieces) <= top + _AT_ITS_FOOT + 1
    ]
    table = TableBlock(["", words(msg_in("strength", "Effect")), ""], rows)
    meaning = msg("+10 means 10 more wins in every 100 games where a player has the piece.")
    if report.strength.measure == "score":
        meaning = msg("Nearly all games are won, or nearly all lost, so scores are compared.")
    remarks = common.sentences(meaning, *_caution(report.strength))
    return [Group(title, [table, Paragraph(remarks, "fine")], "plain")]


def piece_point(words: PageWording, found: Finding, report: Report) -> Point:
    """For a finding about a piece. One that is dead or weak names all that are."""
    verdict = cast("Verdict", found.kind.removesuffix("_piece"))
    assert verdict in FLAGS
    alike = [piece for piece in report.pieces if piece.verdict == verdict]
    piece = next(piece for piece in alike if piece.effect == found.figure)
    name, effect = _name(words, piece), words.inline(piece.effect, signed=True)
    text = msg(
        "With {name}, a player's share of the wins changes by {effect}.", name=name, effect=effect
    )
    if report.strength and report.strength.measure == "score":
        text = msg(
            "With {name}, the chance of a better score changes by {effect}.",
            name=name,
            effect=effect,
        )
    if verdict == "dominant":
        advice = msg("Make it weaker, or harder to get. Then run the report again.")
        return Point(text, title=msg("{name} is too strong.", name=name), advice=advice)
    if piece.experiment == "never_taken" and piece.effect.high > 0 and piece.offered:
        share = _percent(min(1, piece.held / piece.offered))
        taken = msg("Bots take it in {share} of the games where they can.", share=share)
        text = common.sentences(text, taken)
    elif piece.effect.high < 0:
        trap = msg("Bots do better without it. It may be a trap, or too hard for them to use well.")
        text = common.sentences(text, trap)
    if piece.is_blank:
        text = common.sentences(text, msg("It has no effect of its own."))
    advice = msg("Try a stronger effect, or a lower cost.")
    if len(alike) > 1:
        names = _names(words, [_name(words, piece) for piece in reversed(alike)])
        text = common.sentences(msg("They are: {names}.", names=names), text)
        if verdict == "dead":
            title = msg("{n:,} pieces are dead: they do not help their holder.", n=len(alike))
        else:
            title = msg("{n:,} pieces are much weaker than the others.", n=len(alike))
    elif verdict == "dead":
        title = msg("{name} is dead: it does not help its holder.", name=name)
    else:
        title = msg("{name} is much weaker than the other pieces.", name=name)
    return Point(text, title=title, advice=advice)
