"""Warnings of what a game declares or translates, but never uses."""

from __future__ import annotations

from ruleengine.definition import TYPED, Document, notes
from ruleengine.diagnostics import Diagnostic, Place, suggestion
from ruleengine.document.nodes import bare_name
from ruleengine.document.readers import entries
from ruleengine.i18n import problem
from ruleengine.language.declarations import callables, column_warnings, triggers
from ruleengine.language.lowering.body import Context
from ruleengine.language.symbols.table import NOUNS

_UNUSED = (
    "unused-name",
    "unused-ending",
    "unreached-phase",
    "unread-column",
    "idle-trigger",
)


def outside_bases(document: Document, found: list[Diagnostic]) -> list[Diagnostic]:
    """Leaves out the warnings of what is unused in the files that a variant extends."""
    return [fault for fault in found if fault.code not in _UNUSED or _is_own(document, fault.place)]


def _is_own(document: Document, place: Place) -> bool:
    stacked = document.stack.layers if document.stack else ()
    layers = [layer for layer in stacked if TYPED not in layer.files]
    return not layers or place.file in layers[-1].files


def report(context: Context, document: Document) -> None:
    """Warns of each name, column, trigger and translation that no rule uses."""
    symbols = context.symbols
    is_sound = not context.report.has_errors  # After a fault, a name may only seem unused.
    unused = [key for key in symbols.declared if key not in symbols.used]
    for owner, name in unused:
        what, place = symbols.declared[owner, name]
        if owner is None and (function := symbols.functions.get(name)):
            callables.check_unreached(context, function)
        if is_sound and what == "phase":
            context.report.warn(
                place, problem("unreached-phase", "nothing reaches the phase `{name}`", name=name)
            )
        elif is_sound:
            context.report.warn(
                place,
                problem(
                    "unused-name", "nothing uses the {kind} `{name}`", kind=NOUNS[what], name=name
                ),
            )
    if not is_sound:
        return
    for key, _ in context.section("payments"):
        if (name := bare_name(key.text)) not in symbols.used_payments:
            message = problem("unused-name", "no `pay` or `can_pay` uses `{name}`", name=name)
            context.report.warn(key.place, message)
    # A record's rules no longer say which columns came from a card list, which may have extras.
    for table in () if document.is_stored else symbols.tables:
        column_warnings.report_unread(context, table)
    triggers.report_idle(context)
    if not unused and "translations" in context.root.entries:
        _report_translations(context, document)


def _report_translations(context: Context, document: Document) -> None:
    known = context.symbols.used_texts | {name for _, name in context.symbols.declared} | {"play"}
    known |= {name for table in context.symbols.tables for name in (table.name, *table.headings)}
    for section in ("metrics", "invariants"):
        known |= {key.text for key, _ in context.section(section)}
    for kind in ("about", "reading", "stand_in"):
        known |= {note.text for note in notes(context.root, kind)}
    for _, translated in context.section("translations"):
        for key, _ in entries(translated):
            if not known & {key.text, key.text.strip()} and _is_own(document, key.place):
                message = problem(
                    "unused-translation", "the game has no such text or name to translate"
                )
                context.report.warn(key.place, message, suggestion(key.text, sorted(known)))
