"""The answers to one question: how they are listed, and what may be typed for each."""

from __future__ import annotations

import re
import unicodedata
from collections import Counter
from collections.abc import Collection, Iterator, Mapping, Sequence
from itertools import count, islice, product
from string import ascii_lowercase

from rich.columns import Columns
from rich.console import RenderableType
from rich.table import Table
from rich.text import Text

from ruleengine.cli.terminal.screen import Screen, text
from ruleengine.cli.terminal.typed_numbers import TypedNumbers
from ruleengine.diagnostics import closest
from ruleengine.engine import Action, State, shortlist
from ruleengine.i18n import Message, msg

_ENDS_IN_NUMBER = re.compile(r"(|\D* )(-?\d+)")
_TAG_STYLE = "bold cyan"


def fold(typed: str) -> str:
    """Normalises case, spacing and full-width forms, for comparing what is typed."""
    return " ".join(unicodedata.normalize("NFKC", typed).casefold().replace("_", " ").split())


class Menu:
    """Lists the legal answers, each with a short tag, and matches typed text to one."""

    LONGEST = 60
    """How many answers are listed until more are asked for."""

    def __init__(self, actions: Sequence[Action], numbers: TypedNumbers | None = None) -> None:
        self.numbers = numbers if numbers and numbers.covered else None
        if self.numbers:
            actions = [action for action in actions if action not in self.numbers.covered]
        self.actions = actions
        """Those that are listed. Any others are `numbers`."""
        self.tags = (
            list(islice(_free_letters(actions), len(actions))) if self.numbers else _tags(actions)
        )

    @classmethod
    def at(cls, state: State, seat: int) -> Menu:
        return cls(shortlist(state, seat), TypedNumbers(state, seat))

    def objection(self, typed: str) -> Message | None:
        """What is wrong with the number, if the text would be an answer with another."""
        found = self.numbers and self.numbers.read(fold(typed))
        return found if isinstance(found, Message) else None

    @property
    def is_numbers(self) -> bool:
        return all(action.label.isdecimal() for action in self.actions)

    def exact(self, typed: str) -> Action | None:
        """The only answer whose tag, label or key is the typed text."""
        for spelling in (str, fold):
            for names in (
                self.tags,
                [action.label for action in self.actions],
                [action.key for action in self.actions],
            ):
                pairs = zip(names, self.actions, strict=True)
                found = [action for name, action in pairs if spelling(name) == spelling(typed)]
                if len(found) == 1:
                    return found[0]
        number = self.numbers and self.numbers.read(fold(typed))
        return number if isinstance(number, Action) else None

    def partial(self, typed: str) -> Action | None:
        """The only answer that has these whole words in a row. A lone number is never a part."""
        wanted = fold(typed)
        if not wanted or wanted.lstrip("-").isdecimal() or (wanted.isascii() and len(wanted) < 2):
            return None
        found = [
            action
            for action in self.actions
            if any(f" {wanted} " in f" {fold(name)} " for name in (action.label, action.key))
        ]
        return found[0] if len(found) == 1 else None

    def nearest(self, typed: str, commands: Sequence[str]) -> str | None:
        return closest(typed, [*(action.label for action in self.actions), *commands])

    def draw(
        self,
        texts: Mapping[str, str],
        limit: int | None = None,
        picked: Mapping[Action, int] | None = None,
        barred: Collection[Action] = (),
    ) -> RenderableType:
        """The first `limit` answers, with a tick for each time that one is `picked`.

        `texts` maps a piece's id to its description. The `barred` answers are struck out.
        """
        untold = dict(texts)
        rows = [
            (Text(tag, _TAG_STYLE), text(action.label), text(_notes(action, untold), "dim"))
            for tag, action in zip(self.tags[:limit], self.actions, strict=False)
        ]
        width = max((len(tag) for tag, _, _ in rows), default=0)
        items = [
            tag
            if tag.plain == label.plain
            else Text.assemble(" " * (width - len(tag)), tag, ") ", label)
            for tag, label, _ in rows
        ]
        for item, action in zip(items, self.actions, strict=False):
            if picked and picked.get(action):
                item.append(" " + "✓" * picked[action], "bold green")
            elif action in barred:
                item.stylize("dim strike")
        if any(note for _, _, note in rows):
            table = Table.grid(padding=(0, 2))
            for item, (_, _, note) in zip(items, rows, strict=True):
                table.add_row(item, note)
            return table
        return Columns(items, padding=(0, 3))

    def tell_rest(self, screen: Screen, limit: int | None) -> None:
        """Says how many answers `draw` has left out, if any, and which numbers may be typed."""
        for line in islice(self.numbers.lines(), limit) if self.numbers else ():
            screen.say(line)
        if limit and len(self.actions) > limit:
            count = len(self.actions) - limit
            screen.say(msg("…and {count} more. Type `more` to list them.", count=count), "dim")


def _notes(action: Action, untold: dict[str, str]) -> str:
    """The descriptions of the pieces in an answer. Each is taken from `untold`, so shown once."""
    ids = (word.partition("@")[0].rpartition(".")[2] for word in action.key.split())
    return " ".join(untold.pop(name) for name in ids if name in untold)


def _tags(actions: Sequence[Action]) -> list[str]:
    """What to type for each answer: 1, 2, 3 and so on.

    If some answers are numbers, each of those is its own tag and the others get letters.
    """
    amounts = [_amount(action) for action in actions]
    stems = Counter(amount[0] for amount in amounts if amount)
    if "" not in stems and max(stems.values(), default=0) < 2:
        return [str(number) for number in range(1, len(actions) + 1)]
    stem = "" if "" in stems else stems.most_common(1)[0][0]
    numbers = [amount[1] if amount and amount[0] == stem else None for amount in amounts]
    uses = Counter(numbers)
    letters = _free_letters(actions)
    return [number if number and uses[number] == 1 else next(letters) for number in numbers]


def _amount(action: Action) -> tuple[str, str] | None:
    """For `bid 3`, the word and the number."""
    for name in (action.label, action.key):
        if match := _ENDS_IN_NUMBER.fullmatch(name):
            return match[1], match[2]
    return None


def _free_letters(actions: Sequence[Action]) -> Iterator[str]:
    taken = {fold(name) for action in actions for name in (action.key, action.label)}
    return (letter for letter in _letters() if letter not in taken)


def _letters() -> Iterator[str]:
    for length in count(1):
        yield from map("".join, product(ascii_lowercase, repeat=length))
