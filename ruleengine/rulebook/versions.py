"""How another version of a game plays differently from today's, in sentences."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

from ruleengine.definition import Document, from_data
from ruleengine.document.nodes import plain
from ruleengine.engine import Game
from ruleengine.i18n import Message, msg
from ruleengine.language import Compiler, Printed
from ruleengine.rulebook.differences import Differences
from ruleengine.rulebook.words import Words

_PARTS_OF_PLAY = (
    *("enums", "boards", "grids", "zones", "state", "functions", "payments", "phases", "play"),
    *("score", "payoff", "triggers", "endings"),
)
_IN_A_LINE = 5
_WORDING = ("about", "rule", "reading", "stand_in", "say", "prompt", "notes", "reason", "shown")


def differences_in_play(game: Game, today: Document, lang: str) -> list[str]:
    """Changed numbers and components, and then the places where the code differs."""
    document = from_data(game.rules, game.name)
    printed = Printed(Compiler(document, game.players, game.options))
    words = Words(printed, document.root, lang)
    changes = list(Differences(document, printed, today).in_play(words))
    rules = plain(today.root)
    if places := [*_changed_parts(game.rules, rules), *_changed_code(printed, game.rules, rules)]:
        groups = (places[at : at + _IN_A_LINE] for at in range(0, len(places), _IN_A_LINE))
        changes += (msg("Written differently: {places}", places=words.listed(g)) for g in groups)
    unseen: Message = msg("Something else differs, such as the order of the rows, or an option.")
    return [words.say(change) for change in changes or [unseen]]


def _changed_parts(one: dict[str, Any], other: dict[str, Any]) -> Iterator[str]:
    for section in _PARTS_OF_PLAY:
        ours, theirs = one.get(section, {}), other.get(section, {})
        if isinstance(ours, dict) and isinstance(theirs, dict):
            yield from (f"{section} > {name}" for name in _changed_keys(ours, theirs))
        elif _unworded(ours) != _unworded(theirs):
            yield section


def _changed_code(printed: Printed, one: dict[str, Any], other: dict[str, Any]) -> Iterator[str]:
    """The cells of rows that hold steps, which no table of components shows."""
    for table in printed.tables:
        code = {"triggers", *table.code}
        ours, theirs = (_rows(rules, table.name) for rules in (one, other))
        for row in (row for row in ours if row in theirs):
            changed = _changed_keys(ours[row], theirs[row])
            columns = (column for column in changed if column.partition("(")[0] in code)
            yield from (f"{table.name} > {row} > {column}" for column in columns)


def _rows(rules: dict[str, Any], name: str) -> dict[str, dict[str, Any]]:
    """A table's rows by their ids, and its defaults as `fields`."""
    table = rules.get("pieces", {}).get(name) or rules.get("tables", {}).get(name)
    if not isinstance(table, dict):
        return {}
    rows = (row for row in table.get("rows", ()) if isinstance(row, dict))
    return {"fields": table.get("fields", {})} | {str(row.get("id")): row for row in rows}


def _changed_keys(one: dict[str, Any], other: dict[str, Any]) -> list[str]:
    return [key for key in one | other if _unworded(one.get(key)) != _unworded(other.get(key))]


def _unworded(part: object) -> object:
    if isinstance(part, dict):
        return {key: _unworded(value) for key, value in part.items() if key not in _WORDING}
    if isinstance(part, list):
        return [item for item in map(_unworded, part) if item != {}]
    return "".join(part.split()) if isinstance(part, str) else part
