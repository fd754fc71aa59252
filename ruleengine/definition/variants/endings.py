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

_WORDING = {"reason", "wins", "excluded", "notes"}
_DESCRIBES = {
    "wins": ("among", "rank"),
    "excluded": ("among",),
    "notes": ("among", "rank", "score"),
}
_NAME = re.compile(r"[^\W\d]\w*")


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
    """The code under those keys, and all that it calls."""
    found = {key: ending.entries.get(key) for key in keys}
    if "score" in keys:
        found["score"] = found["score"] or game.entries.get("score")
    ranks = [r.without("name") for r in items_of(found.pop("rank", None)) if isinstance(r, Mapping)]
    return _with_functions(game, [node and plain(node) for node in (*found.values(), *ranks)])


def _with_functions(game: Mapping, code: object) -> list[object]:
    defined = {bare_name(key): n for key, n in entries_of(game.entries.get("functions")).items()}
    if "score" in game.entries:
        defined.setdefault("score", game.entries["score"])
    found = [code]
    for each in found:
        found += [plain(defined.pop(n)) for n in _NAME.findall(repr(each)) if n in defined]
    return found
