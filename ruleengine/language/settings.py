"""The player count and the options: what a caller may choose when loading a game."""

from __future__ import annotations

import re
from collections.abc import Mapping as Settings
from dataclasses import dataclass

from ruleengine.diagnostics import UsageError, error, suggest
from ruleengine.document.nodes import Mapping, Node, Scalar
from ruleengine.language import tables
from ruleengine.language.catalog import Catalog, Typed, entries, get, items, scalar
from ruleengine.program.ir.expressions import Option
from ruleengine.program.ir.values import BOOL, NUMBER
from ruleengine.program.limits import LARGEST_NUMBER

Setting = int | bool | str
YES_OR_NO = {"true": True, "yes": True, "false": False, "no": False}


@dataclass(frozen=True)
class OptionSpec:
    default: Setting
    least: int | None = None
    most: int | None = None
    words: tuple[str, ...] = ()

    @property
    def allowed(self) -> str:
        if isinstance(self.default, bool):
            return "true or false"
        if self.words:
            return "one of " + ", ".join(self.words)
        low = "" if self.least is None else f" from {self.least}"
        high = "" if self.most is None else f" up to {self.most}"
        return f"a whole number{low}{high}"

    def read(self, given: object) -> Setting | None:
        """The setting that a value or its text stands for, if it is allowed."""
        text = str(given).strip()
        if isinstance(self.default, bool):
            return YES_OR_NO.get(text.lower())
        if self.words and isinstance(self.default, str):
            return text if text in self.words else None
        if not re.fullmatch(r"[-+]?[0-9]{1,10}", text):
            return None
        low = -LARGEST_NUMBER if self.least is None else self.least
        high = LARGEST_NUMBER if self.most is None else self.most
        listed = not self.words or str(int(text)) in self.words
        return int(text) if low <= int(text) <= high and listed else None


def player_counts(root: Mapping) -> tuple[range, int]:
    """The counts that the game allows, and the one used when none is given."""
    node = root.entries["players"]
    if isinstance(node, Scalar):
        return range(int(node.text), int(node.text) + 1), int(node.text)
    low, high = (int(scalar(get(node, key) or node).text) for key in ("min", "max"))
    if low > high:
        raise error(node.place, f"`min` is {low}, which is more than `max`")
    usual = get(node, "default")
    if usual is not None and not low <= int(scalar(usual).text) <= high:
        raise error(usual.place, f"`default` must be from {low} to {high}")
    return range(low, high + 1), int(scalar(usual).text) if usual else low


def option_specs(root: Mapping) -> dict[str, OptionSpec]:
    return {key.text: _spec(key, node) for key, node in entries(root.entries.get("options"))}


def _spec(key: Scalar, node: Node) -> OptionSpec:
    written = scalar(get(node, "default") or node)
    words = tuple(scalar(word).text for word in items(get(node, "values")))
    default = written.value
    if isinstance(default, str) and not words:
        if default.lower() not in YES_OR_NO:
            hint = (
                f"for a word, list the choices: `{{default: {default}, values: [{default}, ...]}}`"
            )
            raise error(written.place, f"`{key.text}` must be a whole number, true or false", hint)
        default = YES_OR_NO[default.lower()]
    least, most = (int(scalar(n).text) if (n := get(node, end)) else None for end in ("min", "max"))
    spec = OptionSpec("" if default is None else default, least, most, words)
    if spec.read(written.text) is None:
        raise error(written.place, f"`{key.text}` must be {spec.allowed}, not {written.text}")
    return spec


def declare(catalog: Catalog, chosen: Settings[str, object]) -> None:
    declared = [key.text for key, _ in catalog.section("options")]
    for name in chosen:
        if name not in declared:
            hint = suggest(str(name), declared) or "this game has no options"
            raise UsageError(f"there is no option `{name}`: {hint}")
    for key, node in catalog.section("options"):
        name, spec = key.text, None
        with catalog.reporting(name):
            catalog.declare(name, "option", key.place)
            spec = _spec(key, node)
        if spec is None:
            continue
        setting = spec.read(chosen.get(name, spec.default))
        if setting is None:
            raise UsageError(f"option `{name}` must be {spec.allowed}, not {chosen[name]}")
        with catalog.reporting(name):
            if isinstance(setting, str):
                words = [scalar(word) for word in items(get(node, "values"))]
                same = (table for table in catalog.tables if table.ids == list(spec.words))
                table = next(same, None) or tables.add_enum(catalog, name, key.place, words)
                type_, value = table.row_type, spec.words.index(setting)
            else:
                type_, value = BOOL if isinstance(setting, bool) else NUMBER, setting
            catalog.options[name] = Typed(Option(len(catalog.option_values), type_), type_)
            catalog.option_values.append(value)
            catalog.option_settings[name] = setting
