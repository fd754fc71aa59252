"""How a game ends and who wins, in words, for a game that has no written book."""

from __future__ import annotations

import re
from collections.abc import Iterator
from functools import reduce

from ruleengine.definition import plain
from ruleengine.document.nodes import Mapping, entries_of, items_of, text_of
from ruleengine.i18n import Message, msg, msg_in
from ruleengine.program.ir.scoring import Alternatives, EndingRules, Scoring
from ruleengine.rulebook.model import Block, Listing, Paragraph, Run
from ruleengine.rulebook.phrases import Phrases
from ruleengine.rulebook.words import Words

_BUILT_IN = ("end", "win", "draw")


def ending_blocks(root: Mapping, scoring: Scoring, words: Words) -> list[Block]:
    written, phrases = entries_of(root.entries.get("endings")), Phrases(scoring.program, words)
    told: list[Block] = []
    for name, rules in scoring.endings.items():
        if name in ("end", "draw") and name not in written and _never_runs_out(root):
            continue
        about = words.texts.text(entries_of(written.get(name)).get("about"))
        occasion = about or phrases.text(rules.reason)
        if occasion and occasion[-1].isalnum():
            occasion = str(msg_in("rulebook", "{sentence}.", sentence=occasion))
        sentences = [occasion, *_winning(name, rules, phrases, words, len(scoring.endings) == 1)]
        runs = [Run(reduce(_followed_by, map(str, filter(None, sentences)), ""))]
        if runs[0].text and not occasion and name not in _BUILT_IN and len(scoring.endings) > 1:
            label = msg_in("sheet", "{label}: {text}", label=words.heading(name), text="")
            runs.insert(0, Run(str(label), bold=True))
        if runs[-1].text:
            told.append(Paragraph(tuple(runs)))
    return [Listing(tuple((block,) for block in told))] if len(told) > 1 else told


def _never_runs_out(root: Mapping) -> bool:
    """Whether `play` finishes with a loop that only an ending can stop."""
    play = root.entries.get("play")
    last = entries_of([None, *items_of(play)][-1])
    turns = text_of(last.get("turns"))
    is_endless = text_of(last.get("repeat")) == "forever" or re.fullmatch(r"\w+ in players", turns)
    can_leave = re.search(r"\b(break|return)\b", str(plain(play))) if play else None
    return bool(is_endless) and not can_leave and not {"until", "if"} & last.keys()


def _followed_by(first: str, rest: str) -> str:
    """Some languages put no space between sentences."""
    return str(msg_in("sentences", "{first} {rest}", first=first, rest=rest)) if first else rest


def _winning(
    name: str, rules: EndingRules, phrases: Phrases, words: Words, is_only: bool
) -> Iterator[Message | str]:
    if rules.wins:
        yield phrases.text(rules.wins)
    elif rules.criteria:
        yield msg("The player with {best} wins.", best=words.caption(rules.criteria[0].best))
    elif rules.among and rules.among.label:
        yield msg_in(
            "result", "Winning depends on “{what}”.", what=words.caption(rules.among.label)
        )
    elif name == "win":
        yield msg("Whoever reaches the goal of the game wins at once.")
    elif not rules.among and not rules.reason:
        yield (
            msg("Nobody wins.")
            if is_only or name not in _BUILT_IN
            else msg("The game can end in a draw.")
        )
    for criterion in rules.criteria[1:]:
        yield msg("A tie goes to the player with {best}.", best=words.caption(criterion.best))
    if not isinstance(rules.score, Alternatives) and len(terms := rules.score or ()) > 1:
        for is_gain in (True, False):
            labels = (t.label for t in terms if t.label and (t.sign > 0) == is_gain)
            if parts := [*dict.fromkeys(map(words.caption, labels))]:
                yield (
                    msg("You score for {parts}.", parts=words.all_of(parts))
                    if is_gain
                    else msg("You lose points for {parts}.", parts=words.all_of(parts))
                )
