"""Figures, measures, answers and bots in words, in the game's language."""

from __future__ import annotations

from collections import ChainMap
from collections.abc import Sequence
from functools import cache
from importlib.resources import files
from math import floor, log10

import yaml

from ruleengine.engine import Game, Wording
from ruleengine.engine.lowlevel import LANGUAGES
from ruleengine.i18n import best_language
from ruleengine.lab.choices import questions_of
from ruleengine.lab.measures import is_share
from ruleengine.lab.statistics import Figure
from ruleengine.lab.watching import is_answer


@cache
def phrases() -> dict[str, list[str]]:
    """Each in all of `LANGUAGES`."""
    text = (files("ruleengine.lab.pages") / "phrases.yaml").read_text(encoding="utf-8")
    found: dict[str, list[str]] = yaml.load(text, yaml.BaseLoader)
    return found


def _places(figure: Figure, scale: int) -> int:
    """Enough decimals to show the interval, and no more."""
    width = (figure.high - figure.low) * scale
    return min(3, max(0, 1 - floor(log10(width * 2.5)))) if width > 0 else 0


class Words:
    def __init__(self, game: Game, *other_counts: Game) -> None:
        """Some cards and questions exist only with some numbers of players."""
        self.game = game
        self.lang = best_language(game.program.language(game.lang), LANGUAGES) or "en"
        self._games = game, *other_counts
        self._questions = ChainMap(*map(questions_of, self._games))

    def __call__(self, name: str, /, **values: object) -> str:
        return phrases()[name][LANGUAGES.index(self.lang)].format(**values)

    def listed(self, items: Sequence[object]) -> str:
        return self("comma").join(map(str, items))

    def parts(
        self,
        figure: Figure,
        as_share: bool = True,
        signed: bool = False,
        like: Figure | None = None,
    ) -> tuple[str, str]:
        """The value and its interval, to the decimals that `like` needs."""
        scale = 100 if as_share else 1
        places = min(_places(like or figure, scale), 1 if as_share else 3)
        form = f"{'+' if signed else ''}z,.{places}f"
        value, low, high = (
            format(n * scale, form) for n in (figure.value, figure.low, figure.high)
        )
        if as_share and signed:
            value = self("points", n=value)
        unit = "%" if as_share and not signed else ""
        span = self("span", low=low, high=high) if signed or figure.low < 0 else f"{low}–{high}"
        return value + unit, span + unit

    def inline(self, figure: Figure, as_share: bool = True, signed: bool = False) -> str:
        value, span = self.parts(figure, as_share, signed)
        return self("aside", main=value, aside=span)

    def cell(self, figure: Figure | None, as_share: bool = True, signed: bool = False) -> str:
        return "\n".join(self.parts(figure, as_share, signed)) if figure else "–"

    def measured(self, name: str, figure: Figure | None, games: int) -> str:
        """A cell that gives its own number of games, if that is not its column's."""
        cell = self.cell(figure, is_share(name))
        if figure and figure.games != games and name not in ("cut_off", "fault"):
            return f"{cell}\n{self.games(figure.games)}"
        return cell

    def even(self, share: float, players: int) -> str:
        text = f"{share:.0%}"
        return text if text == f"{1 / players:.0%}" else self("after_draws", share=text)

    def games(self, count: int) -> str:
        return self("game" if count == 1 else "games", n=f"{count:,}")

    def players(self, count: int) -> str:
        return self("player" if count == 1 else "players", n=count)

    def bots(self, bots: Sequence[str]) -> str:
        return bots[0] if len(set(bots)) == 1 else ",".join(bots)

    def basis(self, games: int, bots: Sequence[str]) -> str:
        return self("basis", games=self.games(games), bots=self.bots(bots))

    def word(self, name: str) -> str:
        return Wording(self.game.program, self.game.lang).word(name)

    def measure(self, name: str) -> str:
        kind, _, subject = name.partition(".")
        is_letter = kind in ("seat", "payoff")
        return self(f"measure_{kind}", subject=subject if is_letter else self.word(subject))

    def question(self, name: str) -> str:
        """Its prompt, with the values left out."""
        step = self._questions[name]
        if step.prompt is None:
            return self.word(name.partition(".")[0])
        parts = step.prompt.text.parts(self.game.lang)
        return "".join(part if isinstance(part, str) else "…" for part in parts)

    def answer(self, name: str) -> str:
        """A card or an answer, as `watching` names it, without its question."""
        if not is_answer(name):
            return self._label(*name.split("|"))
        question, branch, field, value = name.split("|")
        branches = (b for b in self._questions[question].branches if b.name == branch)
        part = next((f for b in branches for f in b.fields if f.name == field), None)
        if part and part.type.base in ("piece", "row"):
            asked_in = zip(self._games, self._questions.maps, strict=True)
            tables = next(game.program.tables for game, asked in asked_in if question in asked)
            value = self._label(tables[part.type.table].name, value)
        return f"{self.word(branch)} {value}".strip()

    def thing(self, name: str) -> str:
        """The same, in a form that stands alone."""
        if not is_answer(name):
            return self("getting", card=self.answer(name))
        question = self.question(name.partition("|")[0])
        return self("answering", answer=self.answer(name), question=question)

    def _label(self, kind: str, word: str) -> str:
        for table in (table for game in self._games for table in game.program.tables):
            if table.name == kind and word in table.ids:
                return table.labels[table.ids.index(word)].plain(self.game.lang)
        return word
