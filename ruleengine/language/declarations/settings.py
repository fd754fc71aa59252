"""The options and the constants: what is fixed before a game starts."""

from __future__ import annotations

import re
from collections.abc import Mapping as Settings
from dataclasses import dataclass

from ruleengine.diagnostics import UsageError, error, suggestion
from ruleengine.document.nodes import Mapping, Node, Scalar
from ruleengine.document.readers import entries, get, items, scalar
from ruleengine.i18n import Message, joined, msg, problem
from ruleengine.language.lowering import constants
from ruleengine.language.lowering.body import Context
from ruleengine.language.lowering.columns import YES_OR_NO
from ruleengine.language.lowering.enums import add_enum
from ruleengine.language.symbols.entries import Constant, typed
from ruleengine.program.ir import expressions as ex
from ruleengine.program.ir.values import BOOL, NUMBER
from ruleengine.program.limits import LARGEST_NUMBER

Setting = int | bool | str


@dataclass(frozen=True)
class OptionSpec:
    """What an option may be set to."""

    default: Setting
    least: int | None = None
    most: int | None = None
    words: tuple[str, ...] = ()

    @property
    def allowed(self) -> Message:
        if isinstance(self.default, bool):
            return msg("true or false")
        if self.words:
            return msg("one of {choices}", choices=joined(self.words))
        if self.least is not None and self.most is not None:
            return msg("a whole number from {low} up to {high}", low=self.least, high=self.most)
        if self.least is not None:
            return msg("a whole number from {low}", low=self.least)
        if self.most is not None:
            return msg("a whole number up to {high}", high=self.most)
        return msg("a whole number")

    def read(self, given: object) -> Setting | None:
        """The setting that a value or its text stands for, if it is allowed."""
        text = str(given).strip()
        if isinstance(self.default, bool):
            return YES_OR_NO.get(text.lower())
        if self.words and isinstance(self.default, str):
            return text if text in self.words else None
        if not re.fullmatch(r"[-+]?\d{1,10}", text):
            return None
        low = -LARGEST_NUMBER if self.least is None else self.least
        high = LARGEST_NUMBER if self.most is None else self.most
        listed = not self.words or str(int(text)) in self.words
        return int(text) if low <= int(text) <= high and listed else None


def option_specs(root: Mapping) -> dict[str, OptionSpec]:
    return {key.text: _spec(key, node) for key, node in entries(root.entries.get("options"))}


def _spec(key: Scalar, node: Node) -> OptionSpec:
    written = scalar(get(node, "default") or node)
    words = tuple(scalar(word).text for word in items(get(node, "values")))
    default = written.value
    if isinstance(default, str) and not words:
        if default.lower() not in YES_OR_NO:
            hint = msg(
                "for a word, list the choices: `{{default: {default}, values: [{default}, ...]}}`",
                default=default,
            )
            raise error(
                written.place,
                problem(
                    "bad-option", "`{name}` must be a whole number, true or false", name=key.text
                ),
                hint,
            )
        default = YES_OR_NO[default.lower()]
    least, most = (int(scalar(n).text) if (n := get(node, end)) else None for end in ("min", "max"))
    spec = OptionSpec("" if default is None else default, least, most, words)
    if spec.read(written.text) is None:
        raise error(
            written.place,
            problem(
                "bad-option",
                "`{name}` must be {allowed}, not {text}",
                name=key.text,
                allowed=spec.allowed,
                text=written.text,
            ),
        )
    return spec


def declare_options(context: Context, chosen: Settings[str, object]) -> None:
    declared = [key.text for key, _ in context.section("options")]
    for name in chosen:
        if name not in declared:
            hint = suggestion(str(name), declared) or msg("this game has no options")
            raise UsageError(msg("there is no option `{name}`: {hint}", name=name, hint=hint))
    for key, node in context.section("options"):
        name, spec = key.text, None
        choices = [word.text for word in items(get(node, "values")) if isinstance(word, Scalar)]
        with context.report.recovering(name, *choices):
            context.symbols.declare(name, "option", key.place)
            spec = _spec(key, node)
        if spec is None:
            continue
        setting = spec.read(chosen.get(name, spec.default))
        if setting is None:
            raise UsageError(
                msg(
                    "option `{name}` must be {allowed}, not {given}",
                    name=name,
                    allowed=spec.allowed,
                    given=str(chosen[name]),
                )
            )
        with context.report.recovering(name, *choices):
            if isinstance(setting, str):
                words = [scalar(word) for word in items(get(node, "values"))]
                same = (table for table in context.symbols.tables if table.ids == list(spec.words))
                table = next(same, None) or add_enum(context, name, key.place, words)
                type_, value = table.row_type, spec.words.index(setting)
            else:
                type_, value = BOOL if isinstance(setting, bool) else NUMBER, setting
            context.symbols.options[name] = typed(
                ex.Option(len(context.program.option_values), type_)
            )
            context.program.option_values.append(value)
            context.program.option_settings[name] = setting


def declare_constants(context: Context) -> None:
    for key, node in context.section("constants"):
        with context.report.recovering(key.text):
            context.symbols.declare(key.text, "constant", key.place)
            context.symbols.constants[key.text] = Constant(key, node)


def check_constants(context: Context) -> None:
    """Works out those that no declaration has needed."""
    for name in context.symbols.constants:
        with context.report.recovering():
            constants.resolve(context, name)
