"""Small games and ways to look at their faults."""

from pathlib import Path

import pytest

from ruleengine.definition import plain, read_game, read_game_text
from ruleengine.diagnostics import DefinitionError, Diagnostic

HEAD = "format: 1\nname: Test\nplayers: 2\n"
"""Three lines, so whatever follows starts on line 4."""

BASE = """\
format: 1
name: {en: Gem Traders, zh-Hant: 寶石商人}
players: {min: 2, max: 5, default: 4}
options:
  max_send: {default: 3, min: 1, max: 5}
  fast: false
enums:
  colour: [red, blue]
pieces:
  card:
    fields: {cost: 0, tags: [], effect(user): []}
    rows:
      - {id: meadow, copies: 13, art: a field}
      - id: scout
        name: Späher
        copies: 3
        cost: 1
        effect:
          - id: peek
            say: "{user} looks"
zones:
  deck: {holds: card, seen_by: nobody}
  player.hand: card
state:
  supply: {start: 20, values: 0..20}
  price[colour]: 1
functions:
  gain(p, n):
    - supply -= n
    - p.gold += n
phases:
  trade:
    - id: rounds
      repeat: 3
      until: supply == 0
      do:
        - id: bid
          ask: p
          answers:
            fold:
            bet: {do: {id: pay, do: pot += 1}}
    - id: upkeep
      do: supply += 1
play: [trade, {end: deck}]
triggers:
  - {id: tax, after: gain, do: supply += 1}
endings:
  deck: {rank: [{most: p.gold}], say: The deck is empty.}
  bust:
invariants:
  no debt: {holds: supply >= 0, after: trade}
translations:
  de: {Scout: Späher}
"""


def data(text: str) -> dict:
    """A game that loads with nothing to report."""
    document = read_game_text(text)
    assert document.diagnostics == ()
    return plain(document.root)


def faults(game: str | Path) -> list[Diagnostic]:
    """The faults of a game, given as text or as a path, that is refused."""
    with pytest.raises(DefinitionError) as caught:
        read_game(game) if isinstance(game, Path) else read_game_text(game)
    return list(caught.value.diagnostics)


def assert_says(found: Diagnostic, line: int, column: int, *words: str) -> None:
    assert (found.place.line, found.place.column) == (line, column), str(found)
    for word in words:
        assert word in f"{found.message}\n{found.hint}", str(found)


def write(folder: Path, name: str, content: str | bytes) -> Path:
    path = folder / name
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(content.encode() if isinstance(content, str) else content)
    return path
