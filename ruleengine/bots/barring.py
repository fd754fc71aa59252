"""`never:WORD`: keeps a bot from the answers with that name or id, and from using that piece."""

from __future__ import annotations

import logging
import re
from collections.abc import Iterator
from functools import cache

from ruleengine.bots.seat import Bot, Seat
from ruleengine.bots.waiting import Waiting
from ruleengine.diagnostics import UsageError, suggestion
from ruleengine.engine import Action, Game
from ruleengine.i18n import msg
from ruleengine.program.analysis.prompts import may_be_background, subjects_of
from ruleengine.program.ir import instructions as ins
from ruleengine.program.ir.model import Program
from ruleengine.program.ir.values import NONE, Type
from ruleengine.program.limits import LARGEST_NUMBER

_NUMBER = re.compile("-?[0-9]{1,10}")


class Barred:
    """Gives no answer with the word in it, and declines a question that is about it.

    Either gives way if it would leave no answer. `native/arena/narrowing.h` is the twin.
    """

    def __init__(self, word: str, game: Game, then: Bot) -> None:
        self.bar, self.then = Bar(word, game.program), then

    def choose(self, seat: Seat) -> Action:
        waiting, actions = Waiting(seat), seat.actions
        left = [each for each in actions if not self.bar.is_named(waiting, each)] or actions
        if self.bar.is_subject(waiting):
            left = [each for each in left if waiting.branch(each).declines] or left
        return self.then.choose(seat.among(left))


class Bar:
    """What the word after `never:` means in one game. Raises `UsageError` if it means nothing."""

    def __init__(self, word: str, program: Program) -> None:
        known = {word for table in program.tables for word in table.ids}
        known.update(b.name for ask in _questions(program) for b in ask.branches if b.name)
        if word not in known and not word.lstrip("-").isdigit():
            if hint := suggestion(word, sorted(known)):
                raise UsageError(
                    msg("the game has no answer or id `{word}`: {hint}", word=word, hint=hint)
                )
            raise UsageError(msg("the game has no answer or id `{word}`", word=word))
        self.word, self._program = word, program

    def value_as(self, type_: Type) -> int:
        """What the word means as a value of that type, with a piece as its row. Or else `NONE`."""
        if type_.base in ("piece", "row"):
            ids = self._program.tables[type_.table].ids
            return ids.index(self.word) if self.word in ids else NONE
        if type_.base == "bool":
            return {"true": 1, "false": 0}.get(self.word, NONE)
        is_number = type_.base == "number" and _NUMBER.fullmatch(self.word)
        return int(self.word) if is_number and abs(int(self.word)) <= LARGEST_NUMBER else NONE

    def can_bar(self) -> bool:
        """False if no question has both an answer that would be barred and another."""
        return any(map(self._can_bar_in, _questions(self._program)))

    def _can_bar_in(self, ask: ins.Ask) -> bool:
        for field in (field for branch in ask.branches for field in branch.fields):
            value = self.value_as(field.type)
            if value != NONE and (not field.bounds or field.bounds[0] <= value <= field.bounds[1]):
                return True
        if len(ask.branches) < 2:
            return False
        kinds = (each.type for each, _ in subjects_of(ask) if each.type.table >= 0)
        is_subject = any(self.value_as(kind) != NONE for kind in kinds)
        return any(b.name == self.word or (is_subject and b.declines) for b in ask.branches)

    def is_named(self, waiting: Waiting, action: Action) -> bool:
        branch = waiting.branch(action)
        return branch.name == self.word or any(
            value != NONE and value == self.value_as(field.type)
            for field, value in zip(branch.fields, waiting.seen_values(action), strict=True)
        )

    def is_subject(self, waiting: Waiting) -> bool:
        """Whether the prompt shows the barred thing as what is being used, and not as background.

        The seat's own piece always counts, and one of another player's own set never does.
        """
        thread = waiting.thread
        for index, (subject, _) in enumerate(subjects_of(waiting.step)):
            barred = self.value_as(subject.type) if subject.type.table >= 0 else NONE
            if barred == NONE or (value := waiting.subject(index)) == NONE:
                continue
            is_own = False
            if subject.type.base == "piece":
                kind, zone = self._program.tables[subject.type.table], thread.where[value]
                owner, value = divmod(thread.faces[value], len(kind.ids))
                holder = thread.layout.zone_family[zone].owner(zone, "player")
                is_own = (owner if kind.owned else holder) == thread.asked
                if kind.owned and not is_own:
                    continue
            if value == barred and (is_own or not may_be_background(waiting.step, subject)):
                return True
        return False


def warn_of_idle_bars(name: str, game: Game) -> None:
    """Says, once, if a `never:` in the bot's name can change nothing. Raises `UsageError`."""
    for part in map(str.strip, name.split("+")):
        word = part.removeprefix("never:")
        if word != part and not Bar(word, game.program).can_bar():
            _warn_once(word)


@cache
def _warn_once(word: str) -> None:
    message = msg(
        "`never:{word}` bars nothing: no question lets a player choose `{word}`, "
        "or turn it down after naming it in a `prompt`",
        word=word,
    )
    logging.getLogger("ruleengine").warning("%s", msg("warning: {message}", message=message))


def _questions(program: Program) -> Iterator[ins.Ask]:
    return (step for each in program.routines for step in each.code if isinstance(step, ins.Ask))
