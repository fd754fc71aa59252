"""Keeps a base's optional inputs when a variant declares a function or a column again.

So a base game can give `effect(user)` a further input with a default, and pass it, without
breaking a variant that still says `effect(user)`.
"""

from __future__ import annotations

from ruleengine.document.nodes import Mapping, Node, Scalar, bare_name, entries_of
from ruleengine.document.paths import Path, replaced
from ruleengine.syntax import TABLE_SECTIONS
from ruleengine.syntax.signatures import split_signature


def keep_optional_inputs(base: Mapping, game: Mapping) -> Mapping:
    """`game`, where each signature that stops short of the base's optional inputs has them too."""
    paths: list[Path] = [("functions",), ("phases",)]
    for section in TABLE_SECTIONS:
        paths += [(section, name, "fields") for name in entries_of(game.entries.get(section))]
    changes: dict[Path, Node] = {}
    for path in paths:
        old, new = _mapping_at(base, path), _mapping_at(game, path)
        optional = {bare_name(name): old.key(name) for name in old.entries if "=" in name}
        if optional:
            keys = [_extended(new.key(name), optional.get(bare_name(name))) for name in new.entries]
            entries = dict(zip((key.text for key in keys), new.entries.values(), strict=True))
            if entries.keys() != new.entries.keys():
                changes[path] = Mapping(entries, new.place, {key.text: key for key in keys})
    return replaced(game, changes)


def _mapping_at(root: Mapping, path: Path) -> Mapping:
    node: Node | None = root
    for name in path:
        node = entries_of(node).get(str(name))
    return node if isinstance(node, Mapping) else Mapping({}, root.place)


def _extended(key: Scalar, base_key: Scalar | None) -> Scalar:
    own, inherited = split_signature(key), base_key and split_signature(base_key)
    if not own or not inherited or "(" not in key.text:
        return key
    parts, names = [each.at.text for each in own.inputs], {each.name for each in own.inputs}
    for each in inherited.inputs[len(own.inputs) :]:
        if each.default is None:
            return key
        name = each.name + "_" if each.name in names else each.name
        parts.append(f"{name} = {each.default.text.strip()}")
    if len(parts) == len(own.inputs):
        return key
    return Scalar(f"{own.name}({', '.join(parts)})", key.place)
