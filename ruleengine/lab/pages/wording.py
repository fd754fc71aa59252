"""Figures, measures, answers and bots in words, in the game's language."""

from __future__ import annotations

import re
from collections import ChainMap
from collections.abc import Iterable, Mapping, Sequence
from math import floor, log10

from ruleengine.bots import bot_label
from ruleengine.engine import Game, Wording
from ruleengine.i18n import (
    Message,
    best_language,
    joined,
    languages,
    msg,
    msg_in,
    plural,
)
from ruleengine.lab.measuring.choices import questions_of
from ruleengine.lab.measuring.measures import is_share
from ruleengine.lab.playing.tracing import is_answer
from ruleengine.lab.statistics import Figure
from ruleengine.language import Setting, without_number
from ruleengine.program.analysis.prompts import own_cell
from ruleengine.program.ir import prices
from ruleengine.program.ir.expressions import Expr
from ruleengine.program.ir.instructions import Ask
from ruleengine.program.ir.model import Program
from ruleengine.program.ir.values import NONE

_PLUS_BEFORE_ZERO = re.compile(r"^\+(?=[0.]+$)")
_SKILLED = re.compile(r"(?P<kind>trained|mcts)(:(?P<tries>\d+))?(@[^+]*)?")
_MEASURE_LABELS = {
    "shared": msg_in("report", "Shared win"),
    "no_winner": msg_in("report", "Nobody wins"),
    "length": msg("Answers in a game"),
    "score": msg_in("report", "Average score"),
    "margin": msg_in("report", "Winning margin"),
    "halfway_leader": msg("Halfway leader wins"),
    "lead_changes": msg("Changes of lead"),
    "cut_off": msg_in("report", "Cut off as too long"),
    "fault": msg("Stopped by a faulty rule"),
}
"""For each measure that has no subject, by its name in JSON and CSV."""


def _places(figure: Figure, scale: int) -> int:
    """Enough decimals to show the interval, and no more."""
    width = (figure.high - figure.low) * scale
    return min(3, max(0, 1 - floor(log10(width * 2.5)))) if width > 0 else 0


class PageWording:
    """Words messages, figures and a game's names for a page, in the game's language."""

    def __init__(self, game: Game, *other_counts: Game) -> None:
        """Takes the game for each player count, since some cards and questions need a count."""
        self.game = game
        self.lang = best_language(game.program.language(game.lang), languages()) or "en"
        self._wording = Wording(game.program, game.lang)
        self._games = game, *other_counts
        self._questions = ChainMap(*map(questions_of, self._games))

    def __call__(self, message: Message) -> str:
        return message.text(self.lang)

    def game_for(self, players: int | None) -> Game:
        return next((game for game in self._games if game.players == players), self.game)

    def listed(self, items: Iterable[object]) -> str:
        """Joins phrases with the comma that separates clauses."""
        return self(joined(items, msg_in("clauses", ", ")))

    def names(self, items: Iterable[object]) -> str:
        """Joins names with the comma of a list, which in Chinese is not that of clauses."""
        return self(joined(items))

    def parts(
        self,
        figure: Figure,
        as_share: bool = True,
        signed: bool = False,
        like: Figure | None = None,
    ) -> tuple[str, str]:
        """The value and its interval as texts, with the decimals that `like` (or it) needs."""
        scale = 100 if as_share else 1
        places = min(_places(like or figure, scale), 1 if as_share else 3)
        form = f"{'+' if signed else ''}z,.{places}f"
        value, low, high = (
            _PLUS_BEFORE_ZERO.sub("", format(n * scale, form))
            for n in (figure.value, figure.low, figure.high)
        )
        unit = "%" if as_share and not signed else ""
        span = (
            self(msg_in("interval", "{low} to {high}", low=low, high=high))
            if signed or figure.low < 0
            else f"{low}–{high}"
        )
        return value + unit, span + unit

    def inline(self, figure: Figure, as_share: bool = True, signed: bool = False) -> str:
        value, span = self.parts(figure, as_share, signed)
        if as_share and signed:
            value = self(msg("{n} percentage points", n=value))
        return self(msg_in("interval", "{main} ({aside})", main=value, aside=span))

    def cell(self, figure: Figure | None, as_share: bool = True, signed: bool = False) -> str:
        """A table cell. A difference of shares has no unit, so its heading must give that."""
        return "\n".join(self.parts(figure, as_share, signed)) if figure else "–"

    def measured(self, name: str, figure: Figure | None, games: int) -> str:
        """A table cell. It adds its number of games, if that differs from its column's `games`."""
        cell = self.cell(figure, is_share(name))
        if figure and figure.games != games and name not in ("cut_off", "fault"):
            return f"{cell}\n{self.games(figure.games)}"
        return cell

    def even(self, share: float, sides: int) -> str:
        text = f"{share:.0%}"
        return (
            text
            if text == f"{1 / sides:.0%}"
            else self(msg("{share}, since some games have no winner", share=text))
        )

    def games(self, count: int) -> str:
        return self(plural("{n:,} game", "{n:,} games", count))

    def players(self, count: int) -> str:
        return self(plural("{n:,} player", "{n:,} players", count))

    def bots(self, bots: Sequence[str]) -> str:
        """Who played, in plain words such as "skilled bots"."""
        if len(set(bots)) > 1:
            return self(msg("mixed bots"))
        if bots[0] == "random":
            return self(msg("random play"))
        if self.is_skilled(bots[0]):
            return self(msg("skilled bots"))
        return self(msg("“{name}” bots", name=bot_label(bots[0], self.game)))

    @staticmethod
    def is_skilled(bot: str) -> bool:
        return bool(_SKILLED.fullmatch(bot))

    def bot(self, name: str) -> str:
        """One bot, in words that tell it from the other skilled ones."""
        if not (found := _SKILLED.fullmatch(name)):
            return self(bot_label(name, self.game))
        if found["kind"] == "mcts":
            if not found["tries"]:
                return self(msg("search bot"))
            return self(msg("search bot ({n:,} tries)", n=int(found["tries"])))
        if found["tries"]:
            return self(msg("self-taught bot with search ({n:,} tries)", n=int(found["tries"])))
        return self(msg("self-taught bot"))

    def basis(self, games: int, bots: Sequence[str]) -> str:
        return self(msg("{games} with {bots}", games=self.games(games), bots=self.bots(bots)))

    def word(self, name: str) -> str:
        return self._wording.word(name)

    def settings(self, settings: Mapping[str, Setting]) -> str:
        """Such as `players=3 jinx=true`, with each name and word translated if it can be."""
        return " ".join(f"{self.option(n)}={self.value(v)}" for n, v in settings.items())

    def option(self, name: str) -> str:
        if name == "players":
            return self(msg_in("name of a setting", "players"))
        return self._cell(*name.split(".")) if "." in name else self._wording.translated(name)

    def _cell(self, *parts: str) -> str:
        """`ROW.COLUMN`, perhaps after a table. A row has its name only if that is translated."""
        *kind, row, column = parts
        tables = (t for t in self.game.program.tables if row in t.ids and kind in ([], [t.name]))
        names = [t.labels[t.ids.index(row)] for t in tables]
        if len(names) == 1 and names[0].plain(self.lang) != names[0].plain(None):
            row = without_number(names[0].plain(self.lang))
        return ".".join([*map(self._wording.translated, (*kind, row, column))])

    def value(self, value: Setting) -> str:
        if isinstance(value, bool):
            return self(msg_in("setting", "true") if value else msg_in("setting", "false"))
        return self._wording.translated(str(value))

    def measure(self, name: str) -> str:
        kind, _, subject = name.partition(".")
        if kind == "metric":
            return self.word(subject)
        if kind == "ending":
            return self(msg("Ending “{subject}”", subject=self.word(subject)))
        if kind == "seat":
            return self(msg("Seat {subject} wins", subject=subject))
        if kind == "team":
            return self(msg("Team {subject} wins", subject=subject))
        if kind == "payoff":
            return self(msg("Seat {subject}'s payoff", subject=subject))
        return self(_MEASURE_LABELS[kind])

    def side(self, seats: str) -> str:
        """A seat such as `A`, or a team such as `A+C`, for the start of a sentence."""
        if "+" in seats:
            return self(msg("Team {seats}", seats=seats))
        return self(msg("Seat {seat}", seat=seats))

    def axis(self, kind: str) -> str:
        """The label of a chart's axis, for the measures `seat`, `ending` or `length`."""
        if kind == "length":
            return self.measure(kind)
        return self(msg("Share of wins") if kind == "seat" else msg("Share of games"))

    def question(self, name: str) -> str:
        """A question's prompt, with `…` for each value that is not always the same."""
        step = self._questions[name]
        if step.prompt is None:
            return self.word(name.partition(".")[0])
        asked_in = zip(self._games, self._questions.maps, strict=True)
        program = next(game.program for game, questions in asked_in if name in questions)
        values = [self._fixed(program, step, value) for value in step.prompt.arguments]
        parts = step.prompt.text.parts(self.game.lang)
        return "".join(part if isinstance(part, str) else values[part] for part in parts)

    def _fixed(self, program: Program, step: Ask, value: Expr) -> str:
        cell = own_cell(program, step, value)
        if not isinstance(cell, int) or cell == NONE or value.type.base not in ("text", "number"):
            return "…"
        return program.texts[cell].plain(self.game.lang) if value.type.base == "text" else str(cell)

    def answer(self, name: str) -> str:
        """The label of a card or an answer, from its name in a trace."""
        if not is_answer(name):
            return self._label(*name.split("|"))
        question, branch, field, value = name.split("|")
        branches = (b for b in self._questions[question].branches if b.name == branch)
        part = next((f for b in branches for f in b.fields if f.name == field), None)
        if part and part.type.base in ("piece", "row"):
            asked_in = zip(self._games, self._questions.maps, strict=True)
            tables = next(game.program.tables for game, asked in asked_in if question in asked)
            value = self._label(tables[part.type.table].name, value)
        elif part and (money := prices.money_of(part)):
            value = f"({self.word(money)}: {value})"
        return f"{self.word(branch)} {value}".strip()

    def thing(self, name: str) -> str:
        """As `answer`, but as a phrase that stands alone, such as `getting Ace`."""
        if not is_answer(name):
            return self(msg("getting {card}", card=self.answer(name)))
        question = self.question(name.partition("|")[0])
        return self(
            msg("answering “{answer}” to “{question}”", answer=self.answer(name), question=question)
        )

    def _label(self, kind: str, word: str) -> str:
        for table in (table for game in self._games for table in game.program.tables):
            if table.name == kind and word in table.ids:
                return table.labels[table.ids.index(word)].plain(self.game.lang)
        return word
