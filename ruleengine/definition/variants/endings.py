"""Takes away an ending's texts once a variant has changed the rules that they describe."""

from __future__ import annotations

import re

from ruleengine.document.nodes import (
    Mapping,
    Node,
    Sequence,
    bare_name,
    entries_of,
    items_of,
    plain,
)
from ruleengine.document.paths import Path, matching, replaced
from ruleengine.syntax.names import NAME

_WORDING = {"reason", "wins", "excluded", "notes"}
_DESCRIBES = {
    "wins": ("among", "rank"),
    "excluded": ("among",),
    "notes": ("among", "rank", "score"),
}
_WIN = re.compile(r"\bwin\(")
_CALLED = re.compile(rf"winners\(\w+\)|{NAME.pattern}")


def only_words_a_win(section: str, name: str, node: Node) -> bool:
    """Every game has the ending `win`. A base that only words it lets a variant `add` it."""
    return (section, name) == ("endings", "win") and set() < entries_of(node).keys() <= _WORDING


def without_stale_texts(base: Mapping, game: Mapping) -> Mapping:
    """`game` is `base` after a variant. A text that the variant gave itself is kept."""
    changes: dict[Path, Node] = {}
    for path, ending in matching(game, "endings.*"):
        old = entries_of(base.entries.get("endings")).get(str(path[-1]))
        if not (isinstance(ending, Mapping) and isinstance(old, Mapping)):
            continue
        stale = [
            key
            for key, rules in _DESCRIBES.items()
            if key in old.entries
            and ending.entries.get(key) is old.entries[key]
            and _rules(base, old, rules) != _rules(game, ending, rules)
        ]
        if path[-1] == "win" and _bodies(base, _WIN) != _bodies(game, _WIN):
            stale += [
                k for k in _WORDING & old.entries.keys() if ending.entries.get(k) is old.entries[k]
            ]
        fresh = ending.without(*stale) if stale else ending
        ranks = ending.entries.get("rank")
        if isinstance(ranks, Sequence) and ranks is old.entries.get("rank"):
            kept = [_named_if_same(base, game, rank) for rank in ranks.items]
            if any(new is not rank for new, rank in zip(kept, ranks.items, strict=True)):
                fresh = fresh.with_entry(ending.key("rank"), Sequence(kept, ranks.place))
        if fresh is not ending:
            changes[path] = fresh
    return replaced(game, changes)


def _named_if_same(base: Mapping, game: Mapping, rank: Node) -> Node:
    if not isinstance(rank, Mapping) or "name" not in rank.entries:
        return rank
    code = plain(rank.without("name"))
    is_same = _with_functions(base, code) == _with_functions(game, code)
    return rank if is_same else rank.without("name")


def _rules(game: Mapping, ending: Mapping, keys: tuple[str, ...]) -> list[object]:
    """The code under those keys and all that it calls, with the steps that add to the score."""
    code = _code(ending, keys)
    if "score" in keys and (score := ending.entries.get("score") or game.entries.get("score")):
        names = "|".join(NAME.findall(repr(plain(score))))
        assigns = re.compile(rf"\b(?:{names}) *[-+*]?=(?!=)")
        code += [plain(score), *_bodies(game, assigns)]
    return _with_functions(game, code)


def _bodies(game: Mapping, pattern: re.Pattern[str]) -> list[object]:
    """The steps of `play`, and of each phase and function, if the pattern is in them."""
    found = (plain(n) for at in ("play", "phases.*", "functions.*") for _, n in matching(game, at))
    return [body for body in found if pattern.search(repr(body))]


def _code(ending: Node, keys: tuple[str, ...]) -> list[object]:
    parts = [entries_of(ending).get(key) for key in keys if key != "rank"]
    if "rank" in keys:
        ranks = items_of(entries_of(ending).get("rank"))
        parts += (rank.without("name") for rank in ranks if isinstance(rank, Mapping))
    return [None if part is None else plain(part) for part in parts]


def _with_functions(game: Mapping, code: object) -> list[object]:
    """The code, and each function and each ending's `winners` that it leads to."""
    functions = entries_of(game.entries.get("functions"))
    unread: dict[str, object] = {bare_name(key): plain(node) for key, node in functions.items()}
    if "score" in game.entries:
        unread.setdefault("score", plain(game.entries["score"]))
    for name, ending in entries_of(game.entries.get("endings")).items():
        unread[f"winners({name})"] = _code(ending, ("among", "rank"))
    found = [code]
    for each in found:
        for name in _CALLED.findall(repr(each)):
            if name in unread:
                found.append(unread.pop(name))
    return found
