"""A variant's change to some of the keys of `players`."""

from __future__ import annotations

from ruleengine.document.nodes import Mapping, Node, Scalar, Sequence, items_of, text_of


def change_players(old: Node, new: Mapping) -> Mapping:
    """The base's `players` in long form, with the variant's keys.

    On a list of counts, `min` or `max` alone moves that end of the list, and both make a range.
    The base's default is dropped if it is no longer allowed.
    """
    base = old if isinstance(old, Mapping) else _long_form(old)
    ends = {key: new.entries[key] for key in ("min", "max") if key in new.entries}
    if "values" in new.entries:
        base = base.without("min", "max")
    elif len(ends) == 2:
        base = base.without("values")
    elif ends and "values" in base.entries:
        ((key, end),) = ends.items()
        sign = 1 if key == "min" else -1
        within = [n for n in items_of(base.entries["values"]) if sign * (_int(n) - _int(end)) >= 0]
        values = Sequence([*within, end], end.place)
        new = new.without(key).with_entry(Scalar("values", end.place), values)
    players = Mapping(base.entries | new.entries, new.place, base.keys | new.keys)
    low, usual, high = (_int(players.entries.get(key)) for key in ("min", "default", "max"))
    listed = [_int(count) for count in items_of(players.entries.get("values"))]
    is_allowed = usual in listed if listed else low <= usual <= high
    return players if is_allowed or "default" in new.entries else players.without("default")


def _long_form(node: Node) -> Mapping:
    keys = ("values",) if isinstance(node, Sequence) else ("min", "max")
    return Mapping(dict.fromkeys(keys, node), node.place)


def _int(node: Node | None) -> int:
    """0 for anything but a small number, since the base has not been validated yet."""
    text = text_of(node)
    return int(text) if text.isdecimal() and len(text) < 9 else 0
