"""Words a loop: its line, its answers, what it gains each time, and how to mark it as meant."""

from __future__ import annotations

import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from itertools import groupby
from typing import Any, NamedTuple

from ruleengine.diagnostics import Diagnostic, Place
from ruleengine.engine import Action, Game, RuleFault, State, Wording, shortlist
from ruleengine.engine.lowlevel import Position, observations, word_for_one
from ruleengine.i18n import Message, Problem, joined, msg, msg_in, plural, problem
from ruleengine.language import PIECES, SCORE
from ruleengine.program.ir.origins import RowRef
from ruleengine.records import make_record
from ruleengine.verify.counterexamples.findings import Finding, Note, story
from ruleengine.verify.counterexamples.plans import Script
from ruleengine.verify.loops.culprit import Account
from ruleengine.verify.loops.laps import Rules, asked, drivers
from ruleengine.verify.loops.repeating import Run, repeat
from ruleengine.verify.loops.shortening import Loop

_LAPS_RECORDED = 3
_MOST_NOTES, _MOST_TOLD = 4, 12
_VERB = re.compile(r"([A-Z][a-z]+(?: (?:back|up|down|off|out|away))?) (?:a|an|which)\b")
"""The verb of an English prompt such as "Take back which card?" or "Play a technique?"."""


class Told(NamedTuple):
    """One answer of a lap."""

    seat: int
    key: str
    words: Message | str


@dataclass
class LoopFinding(Finding):
    """Its plan and its story go as far as the loop. Its record goes round a few times too."""

    answers: list[Told] = field(default_factory=list)
    """One lap."""
    gains: list[str] = field(default_factory=list)

    @property
    def lines(self) -> list[Place]:
        return [self.diagnostic.place, *(note.place for note in self.notes)]

    def to_json(self) -> dict[str, Any]:
        loop = {
            "answers": [{"seat": seat, "answer": key} for seat, key, _ in self.answers],
            "gains": self.gains,
        }
        return {**super().to_json(), "loop": loop}


def replayed(rules: Rules, loop: Loop, laps: int) -> list[State]:
    """The game with full tracking: where the loop starts, and after each answer of those laps."""
    game, indexes = rules.game, [pick.number for pick in loop.plan.picks]
    repeat(rules, loop.start, loop.lap, laps, lambda _, index: indexes.append(index))
    states = [game.start(loop.plan.seed, oracle=Script(loop.plan.chance))]
    with suppress(RuleFault):
        for index in indexes:
            state, seat = states[-1].clone(), states[-1].to_act[0]
            state.apply(seat, shortlist(state, seat)[index])
            states.append(state)
    return states[min(len(loop.plan.picks), len(states) - 1) :]


def gained_names(run: Run) -> list[str]:
    """What `meant_loops` has to list under `gains`."""
    families = run.rules.machine.layout.slot_family
    changed = run.valuable_drift
    raised = [slot for slot, steps in changed.items() if sum(steps) > 0] or changed
    names = list(dict.fromkeys(families[slot].name for slot in raised))
    return names or [SCORE if run.standing_drift else PIECES]


def finding(loop: Loop, run: Run, account: Account, place: Place, is_combo: bool) -> LoopFinding:
    """`run` is the confirmed one, cut to the laps in which it gains."""
    game = run.rules.game
    states = replayed(run.rules, loop, _LAPS_RECORDED)
    start, end = states[0], states[-1]
    given = end.answers[len(loop.plan.picks) :][: len(loop.lap)]
    answers = [_told(state, action) for state, (_, action) in zip(states, given, strict=False)]
    gains = gained_names(run) if is_combo else []
    message = _message(loop, _answers(game, answers), run, is_combo)
    return LoopFinding(
        "combo" if is_combo else "stalemate",
        Diagnostic(place, message, _hint(account, gains), "error" if is_combo else "warning"),
        loop.plan,
        story(game, start.position.log),
        [_closing_line(run)],
        records=[make_record(end)],
        answers=answers,
        gains=gains,
        notes=list(_notes(game, account, place))[:_MOST_NOTES],
    )


def _message(loop: Loop, answers: Message, run: Run, is_combo: bool) -> Problem:
    if is_combo:
        return problem(
            "endless-combo",
            "this allows an endless combo: {answers}: {gains} each time",
            answers=answers,
            gains=joined(list(_gains(run))),
        )
    if len(drivers(loop.lap)) == 1:
        return problem(
            "endless-turn",
            "this lets one player keep the game from ending, by repeating: {answers}",
            answers=answers,
        )
    return problem(
        "stalemate",
        "this lets the players keep the game from ending, by repeating: {answers}",
        answers=answers,
    )


def _answers(game: Game, answers: list[Told]) -> Message:
    """Such as "play Bosun, take back Bosun", with the seats if more than one answers."""
    wording, shown = Wording(game.program, game.lang), answers[:_MOST_TOLD]
    turns = [
        (seat, joined([told.words for told in own]))
        for seat, own in groupby(shown, key=lambda told: told.seat)
    ]
    parts: list[Message | str] = [
        msg_in("loop", "{who}: {answers}", who=wording.player(seat), answers=own)
        if len(turns) > 1
        else own
        for seat, own in turns
    ]
    return joined(parts + ["..."] * (len(answers) > len(shown)), msg_in("list", "; "))


def _told(state: State, action: Action) -> Told:
    """An answer that says nothing by itself, such as a card or "yes", is told with its prompt."""
    seat = state.to_act[0]
    question, prompt = state.question(seat), state.prompt(seat)
    answer = (state.position.thread(seat).answers or [])[shortlist(state, seat).index(action)]
    assert question is not None
    name = question.branches[answer[0]].name
    words: Message | str = action.label
    if question.prompt and prompt and name in ("", "yes", "no"):
        words = msg_in("loop", "“{prompt}” {answer}", prompt=prompt, answer=action.label)
        if not name and (verb := _VERB.match(prompt)):
            words = f"{verb[1].lower()} {action.label}"
    return Told(seat, action.key, words)


def _gains(run: Run) -> Iterator[Message]:
    game, position = run.rules.game, asked(run.ends[0])
    wording, layout = Wording(game.program, game.lang), game.machine.layout
    seats = drivers(run.lap)
    changes: list[tuple[Message | str, int, list[int]]] = [
        (_counter(wording, position, slot, steps), layout.slot_owner[slot], steps)
        for slot, steps in run.valuable_drift.items()
    ] or [(msg_in("loop", "score"), seat, steps) for seat, steps in run.standing_drift.items()]
    for seat, steps in () if changes else run.piece_drift.items():
        changes.append((plural("piece", "pieces", max(steps)), seat, steps))
    for thing, owner, steps in sorted(changes, key=lambda change: sum(change[2]) < 0)[:4]:
        low, high = min(steps[:20], key=abs), max(steps[:20], key=abs)
        amount = msg_in("loop", "{amount} {thing}", amount=f"{low:+,}", thing=thing)
        if low != high:
            amount = msg_in("loop", "{amount} or more {thing}", amount=f"{low:+,}", thing=thing)
        if low == 0:
            amount = msg_in("loop", "up to {amount} {thing}", amount=f"{high:+,}", thing=thing)
        if owner >= 0 and seats != [owner]:
            amount = msg_in("loop", "{gain} for {who}", gain=amount, who=wording.player(owner))
        yield amount


def _counter(wording: Wording, position: Position, slot: int, steps: list[int]) -> str:
    family = position.layout.slot_family[slot]
    if len(family.axes) > family.owned or family.is_on_pieces:
        return wording.spot(observations.spot(position, family, slot))
    one = word_for_one(wording, family.name) if {*map(abs, steps)} == {1} else None
    return one or wording.word(family.name)


def _closing_line(run: Run) -> Message:
    return plural(
        "From there the loop takes {n} answer. The record goes round it {laps} times.",
        "From there the loop takes {n} answers. The record goes round it {laps} times.",
        len(run.lap),
        laps=_LAPS_RECORDED,
    )


def _notes(game: Game, account: Account, place: Place) -> Iterator[Note]:
    blamed = next((s.row for s in account.suspects if s.place == place), None)
    for row, line in account.cards.items():
        if row != blamed and (line.file, line.line) != (place.file, place.line):
            yield Note(line, msg("note: {card} is part of the loop", card=_label(game, row)))
    for suspect in account.suspects:
        is_told = suspect.place == place or (
            suspect.row != blamed and suspect.place in account.cards.values()
        )
        if not is_told and (suspect.is_new or suspect.closes or suspect is account.suspects[0]):
            yield Note(suspect.place, msg("note: this step is part of the loop"))


def _label(game: Game, row: RowRef) -> str:
    table = next(table for table in game.program.tables if table.name == row.table)
    return table.labels[table.ids.index(row.id)].plain(game.lang)


def _hint(account: Account, gains: list[str]) -> Message:
    names = _listed([row.id for row in account.cards] or list(dict.fromkeys(account.answers)))
    if gains:
        return msg(
            "allow it only once a turn, or make it cost something. If it is meant, add "
            "`REASON: {entry}` to `meant_loops`",
            entry=f"{{uses: {names}, gains: {_listed(gains)}}}",
        )
    return msg(
        "limit how often it can be done, or end the game after so many turns. If it is meant, add "
        "`REASON: {entry}` to `meant_loops`",
        entry=names,
    )


def _listed(names: list[str]) -> str:
    return names[0] if len(names) == 1 else f"[{', '.join(names)}]"
