"""The `labels` section: what people read in place of a name from the rules."""

from __future__ import annotations

from collections.abc import Callable
from contextlib import suppress

from ruleengine.diagnostics import DefinitionError, Place, error, suggestion
from ruleengine.document.nodes import Mapping, Node
from ruleengine.document.readers import get
from ruleengine.i18n import msg, problem
from ruleengine.language.lowering import texts
from ruleengine.language.lowering.body import Context
from ruleengine.program.ir.texts import Label, Text

_STATES = ("if_true", "if_false")


def read(context: Context, is_own: Callable[[Place], bool]) -> dict[str, Label]:
    """Call it once all steps are lowered, since answers and their fields are named in steps.

    A base game's label for something that a variant has removed or changed is no fault.
    """
    symbols, found = context.symbols, {}
    names = {name for name in symbols.used_texts if name.isidentifier()}
    names |= {name for _, name in symbols.declared} | {table.name for table in symbols.tables}
    names |= {row for table in symbols.tables for row in table.ids}
    names |= {column for table in symbols.tables for column in table.columns}
    for key, node in context.section("labels"):
        if key.text not in names and is_own(key.place) and not context.report.has_errors:
            message = problem(
                "unused-label", "the game has nothing called `{name}` to label", name=key.text
            )
            context.report.warn(key.place, message, suggestion(key.text, sorted(names)))
        with context.report.recovering() if is_own(key.place) else suppress(DefinitionError):
            found[key.text] = _label(context, key.text, node)
    for table in symbols.tables if found else ():
        for row, word in enumerate(table.ids):
            if word in found and (name := found[word].name):
                table.labels[row] = _renamed(table.labels[row], word, name)
    return found


def _renamed(label: Text, word: str, name: Text) -> Text:
    """A row or an enum's word keeps each version that is more than its bare id."""
    bare = (word.replace("_", " "),)
    kept = {tag: parts for tag, parts in label.versions.items() if parts != bare}
    return Text({**label.versions, **name.versions, **kept})


def _label(context: Context, name: str, node: Node) -> Label:
    if not isinstance(node, Mapping):
        return Label(texts.label(context, node))
    return Label(
        **{
            key: _state(context, name, text) if key in _STATES else texts.label(context, text)
            for key in ("name", "one", *_STATES)
            if (text := get(node, key)) is not None
        }
    )


def _state(context: Context, name: str, node: Node) -> Text:
    """A flag's sentence, in which argument 0 is whoever or whatever the flag belongs to."""
    flags = [f for f in context.program.variables if f.name == name and f.type.base == "bool"]
    if not flags and any(f.name == name for f in context.program.variables):
        message = problem("label-not-a-flag", "`{name}` is not true or false", name=name)
        raise error(node.place, message, msg("only a flag has `if_true` and `if_false`"))
    versions: dict[str, tuple[str | int, ...]] = {}
    for tag, span in texts.versions(context, node).items():
        parts = list(texts.split(span))
        for part in parts:
            if isinstance(part, str) or not flags:
                continue
            if part.text.strip() not in ("p", "this") or not any(flag.axes for flag in flags):
                message = problem(
                    "value-in-label", "a label can show only the flag's owner, as `p` or `this`"
                )
                raise error(part.place, message, msg("for other values, use a `say` step"))
        versions[tag] = tuple(part if isinstance(part, str) else 0 for part in parts)
    return Text(versions)
