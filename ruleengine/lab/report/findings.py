"""The few things in a report that a designer should look at first.

A finding's weight is the least that its interval allows, as a difference in the chance of winning.
What only goes with winning is never a finding, since it may not be a cause.
"""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from typing import Literal, get_args

from ruleengine.lab import statistics
from ruleengine.lab.measuring.teams import measure_of
from ruleengine.lab.report.figures import PlayerCountReport, Report, StrengthLevel
from ruleengine.lab.statistics import Figure

_MOST_FINDINGS = 7
_MOST_OF_A_KIND = 2
_RARE = 0.05
_RUNAWAY = 0.6
"""Of the way from an even share to certainty."""
_OFFERS_FOR_NEVER = 50
_SLIGHTEST_EDGE = 0.01
_SKILLED_EDGE = 0.08
"""A game is one of luck if a strong bot surely gains less than this over random players."""
_FEEBLE = {"dead": 0.025, "weak": 0.02}
"""The weights of these verdicts on a piece. A dominant one outweighs all but a fault."""
WIN_RATES = ("alone", "together")
"""The kinds that only say how often a solo or co-operative game is won."""
_OF_RARITY = ("rare_ending", "unseen_ending")
_NOTES = (
    *WIN_RATES,
    *("skill", "skill_payoff", "forced", "seldom_taken", "nearly_always_taken"),
    *_OF_RARITY,
    "shifting_ending",
)
"""The kinds that may well be what the designer wants."""

Standing = Literal["problem", "unconfirmed", "note"]
"""`unconfirmed`: the first games showed it, and fresh ones did not. It is never stated as fact."""


@dataclass(frozen=True)
class Finding:
    kind: str
    subject: str
    """A seat, a team such as `A+C`, an ending, a card, an answer or a bot."""
    weight: float
    figure: Figure
    bots: tuple[str, ...]
    players: int | None = None
    """`None` for a figure over all the counts."""
    also: list[int] = field(default_factory=list)
    """The other player counts at which it holds."""
    other_bots: tuple[str, ...] = ()
    other_figure: Figure | None = None
    """The same figure, at the other strength."""
    is_main: bool = True
    """False if it comes from the random bots that play beside stronger ones."""
    changes_with_bots: bool = False
    even_share: float | None = None
    """What a share of the wins is judged against."""
    sides: int = 1
    """How many seats, or teams, share the wins."""
    standing: Standing = "problem"
    confirmation: Figure | None = None
    """The same figure, from the fresh games."""


def findings(report: Report) -> list[Finding]:
    """Problems first, each group by weight. A subject comes once, where it shows most."""
    candidates = [found for count in report.counts for found in _of_count(count)]
    candidates += _of_ladders(report)
    candidates += _of_pieces(report)
    chosen: dict[tuple[str, str], Finding] = {}
    for found in sorted(map(_ranked, candidates), key=_importance):
        key = found.kind, found.subject
        if first := chosen.get(key):
            is_new = found.players not in (None, first.players, *first.also)
            if is_new and (found.is_main, found.standing) == (first.is_main, first.standing):
                first.also.append(found.players or 0)
        elif sum(kind == key[0] for kind, _ in chosen) < _most(found):
            chosen[key] = found
    return _flagged(list(chosen.values())[:_MOST_FINDINGS])


def _most(found: Finding) -> int:
    """How many findings of its kind are told."""
    return 1 if found.kind in ("seldom_taken", "nearly_always_taken") else _MOST_OF_A_KIND


def _importance(found: Finding) -> tuple[int, float]:
    return get_args(Standing).index(found.standing), -found.weight


def _ranked(found: Finding) -> Finding:
    """What shows only in random play is a note, and weighs less if stronger bots disagree."""
    is_random = not found.is_main and found.kind not in ("fault", "cut_off")
    if found.standing == "problem" and (is_random or found.kind in _NOTES):
        found = replace(found, standing="note")
    if not is_random:
        return found
    other = found.other_figure
    is_denied = other is not None and not other.low <= found.figure.value <= other.high
    return replace(found, weight=found.weight * (0.25 if is_denied else 0.7))


def _flagged(chosen: list[Finding]) -> list[Finding]:
    """Marks the findings whose figure differs significantly between the two bot strengths."""
    p_values = [
        statistics.p_of_gap(found.figure, found.other_figure) if found.other_figure else 1.0
        for found in chosen
    ]
    pairs = zip(chosen, statistics.significant(p_values), strict=True)
    return [replace(f, also=sorted(f.also), changes_with_bots=differs) for f, differs in pairs]


def _of_count(count: PlayerCountReport) -> Iterator[Finding]:
    """What the games show, if the fresh games show it too. One faulty game is proof enough."""
    main, weak = count.levels[0], count.levels[-1]
    for level in count.levels:
        other = next((other for other in count.levels if other is not level), None)
        yield from _of_edges(level, other, level is main)
        unfinished = {
            f.kind: f for games in (level.fresh, level) if games for f in _of_unfinished(games)
        }
        yield from (replace(found, is_main=level is main) for found in unfinished.values())
    again = main.fresh and _of_games(main.fresh, weak.fresh if weak is not main else None)
    fresh = {
        (found.subject or found.kind, found.kind in _OF_RARITY): found for found in again or ()
    }
    for found in _of_games(main, weak if weak is not main else None):
        same = fresh.get((found.subject or found.kind, found.kind in _OF_RARITY))
        if same and same.kind == found.kind:
            yield replace(found, confirmation=same.figure)
        elif same and found.kind in _OF_RARITY:
            yield found if found.figure.value else same
        elif found.kind in ("runaway", "no_winner", "shared"):
            yield replace(found, standing="unconfirmed")


def _figures(level: StrengthLevel) -> dict[str, Figure]:
    return level.watched.figures | level.summary.figures


def _on(
    level: StrengthLevel, other: StrengthLevel | None, kind: str, name: str, weight: float
) -> Finding:
    """A finding on one measure, beside the same measure with the other bots."""
    summary = level.summary
    return Finding(
        *(kind, name.partition(".")[2], weight, _figures(level)[name]),
        *(summary.bots, summary.players),
        other_bots=other.summary.bots if other else (),
        other_figure=_figures(other).get(name) if other else None,
        even_share=summary.even_team_share,
        sides=summary.sides,
    )


def _of_unfinished(level: StrengthLevel) -> Iterator[Finding]:
    for name, weight in (("fault", 30.0), ("cut_off", 20.0)):
        if (figure := level.summary.figures.get(name)) and figure.value:
            yield _on(level, None, name, name, weight + figure.value)


def _of_edges(
    level: StrengthLevel, other: StrengthLevel | None, is_main: bool
) -> Iterator[Finding]:
    sides = level.summary.sides
    seemed = statistics.significant([edge.p_value for edge in level.edges])
    for edge, is_suspect in zip(level.edges, seemed, strict=True):
        is_ahead = edge.figure.value > 0
        is_told = (is_ahead or sides > 2) and abs(edge.figure.value) >= _SLIGHTEST_EDGE
        is_in_doubt = is_main and is_suspect and edge.verdict == "cannot_tell"
        if is_told and (edge.is_sure or is_in_doubt):
            weight = edge.figure.least_size * sides / (sides - 1) * (1 if is_ahead else 0.5)
            kind = "seat_ahead" if is_ahead else "seat_behind"
            yield replace(
                _on(level, other, kind, edge.measure, weight),
                is_main=is_main,
                standing="problem" if edge.is_sure else "unconfirmed",
                confirmation=level.fresh.summary.figures.get(edge.measure) if level.fresh else None,
            )


def _of_games(level: StrengthLevel, weak: StrengthLevel | None) -> Iterator[Finding]:
    """What one set of the main bots' games shows. `weak` has random games, if those differ."""
    yield from _of_outcomes(level, weak)
    yield from _of_endings(level, weak)
    yield from _of_choices(level, weak)


def _of_outcomes(level: StrengthLevel, weak: StrengthLevel | None) -> Iterator[Finding]:
    summary, figures = level.summary, _figures(level)
    if not summary.finished:
        return
    if summary.sides == 1:
        kind = "together" if summary.teams else "alone"
        yield _on(level, weak, kind, measure_of(tuple(range(summary.players))), 0.03)
        return
    even, leader = 1 / summary.sides, figures.get("halfway_leader")
    if leader and leader.low > even + _RUNAWAY * (1 - even):
        yield _on(level, weak, "runaway", "halfway_leader", 0.05 * leader.low)
    for name in ("no_winner", "shared"):
        if figures[name].low > 0.25:
            yield _on(level, weak, name, name, 0.05 * figures[name].low)


def _of_endings(level: StrengthLevel, weak: StrengthLevel | None) -> Iterator[Finding]:
    """The endings that are rare, or that the main bots reach clearly more than random ones."""
    for name, figure in level.summary.figures.items():
        if not name.startswith("ending.") or name in level.summary.ruled_out:
            continue
        other = weak.summary.figures.get(name) if weak else None
        if figure.high < _RARE:
            kind, weight = ("rare_ending", 0.002) if figure.value else ("unseen_ending", 0.003)
            yield _on(level, weak, kind, name, weight)
        elif other and figure.low > other.high + _RARE:
            yield _on(level, weak, "shifting_ending", name, 0.2 * (figure.low - other.high))


def _of_choices(level: StrengthLevel, weak: StrengthLevel | None) -> Iterator[Finding]:
    bots, players, forced = level.summary.bots, level.summary.players, level.choices.forced
    if forced and forced.low > 0.6:
        yield Finding("forced", "", 0.01 * forced.low, forced, bots, players)
    told = set()
    # The answer that is nearly always taken comes first, and stands for the rest of its question.
    for name, figure in sorted(level.choices.taken.items(), key=lambda item: -item[1].value):
        is_lopsided = figure.high < _RARE or figure.low > 1 - _RARE
        # With many answers on offer, each is seldom taken even at random.
        usual = weak.choices.taken.get(name) if weak else None
        is_chosen = usual and abs(usual.value - figure.value) > 3 * _RARE
        question = name.partition("|")[0]
        if figure.games >= _OFFERS_FOR_NEVER and is_lopsided and is_chosen and question not in told:
            kind = "seldom_taken" if figure.value < 0.5 else "nearly_always_taken"
            if figure.value > 0.5:
                told.add(question)
            yield Finding(kind, name, 0.02, figure, bots, players)


def _of_pieces(report: Report) -> Iterator[Finding]:
    """Each dominant piece, and the lowest of the dead ones and of the weak ones.

    Poor players waste good pieces, so only a dominant one is a problem in their games.
    """
    if (about := report.strength) is None:
        return
    lowest = {piece.verdict: piece for piece in report.pieces if piece.verdict in _FEEBLE}
    for piece in (*(p for p in report.pieces if p.verdict == "dominant"), *lowest.values()):
        is_note = piece.verdict in _FEEBLE and (about.bots == "random" or about.lost_to_search)
        yield Finding(
            f"{piece.verdict}_piece",
            piece.id,
            _FEEBLE.get(piece.verdict, 1 + piece.effect.low),
            piece.effect,
            (about.bots,),
            about.players,
            standing="note" if is_note else "problem",
            confirmation=piece.confirmation,
        )


def _of_ladders(report: Report) -> Iterator[Finding]:
    """Findings on luck and skill, from the strongest bot's gain in payoff, or else in wins."""
    for count in report.counts:
        summary = count.levels[0].summary
        top = count.ladder[-1] if count.ladder and any(summary.lengths) else None
        if not (top and top.share and top.edge and summary.sides > 1):
            continue
        found = Finding("skill", top.bot, 0.001, top.share, (top.others,), top.players)
        found = replace(found, even_share=top.even_share, sides=summary.sides)
        is_slight = (
            not top.payoff and top.edge.error and top.share.high < top.even_share + _SKILLED_EDGE
        )
        if is_slight:
            yield replace(found, kind="luck", weight=0.04)
        elif top.verdict == "better":
            yield replace(found, kind="skill_payoff", figure=top.payoff) if top.payoff else found
