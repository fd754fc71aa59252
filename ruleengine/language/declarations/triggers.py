"""The game's `triggers` and those of its rows: what each waits for, and where it is live."""

from __future__ import annotations

from ruleengine.diagnostics import Place, error, suggestion
from ruleengine.document.nodes import Node, Scalar
from ruleengine.i18n import msg, one_of, problem, quoted
from ruleengine.language.errors import Reported
from ruleengine.language.lowering.body import Context
from ruleengine.language.reading import fault_of
from ruleengine.language.symbols.entries import Event, TableSymbol, Trigger
from ruleengine.syntax import expressions as sx
from ruleengine.syntax import steps as st


def declare(context: Context) -> None:
    sources: list[tuple[Node | None, TableSymbol | None, int]] = [
        (context.root.entries.get("triggers"), None, 0)
    ]
    for table in context.symbols.tables:
        sources += [(row.cells.get("triggers"), table, n) for n, row in enumerate(table.rows)]
    for listed, kind, row in sources:
        for written in context.parser.triggers(listed).triggers if listed else ():
            with context.report.recovering():
                _declare(context, written, kind, row)


def _declare(
    context: Context, written: st.Trigger | st.Invalid, kind: TableSymbol | None, row: int
) -> None:
    if isinstance(written, st.Invalid):
        raise fault_of(written)
    if isinstance(written.when, sx.InvalidExpression):
        raise fault_of(written.when)
    symbols, place = context.symbols, written.event.place
    if kind is not None and not kind.is_kind:
        raise error(
            place,
            problem(
                "misplaced-trigger", "only a piece's row, or the game itself, can have triggers"
            ),
        )
    live = _live_zones(context, kind, written.zones, place)
    event = _event(context, written.event, kind, written.timing)
    symbols.triggers.setdefault(event, []).append(
        Trigger(symbols.trigger_count, written, kind, row, live)
    )
    symbols.trigger_count += 1


def _event(context: Context, event: Scalar, kind: TableSymbol | None, timing: str) -> Event:
    kinds = [table for table in context.symbols.tables if table.is_kind]
    known = [name for name, function in context.symbols.functions.items() if function.event]
    known += [name for table in context.symbols.tables for name in table.code]
    moves = {f"move_{table.name}": table for table in kinds}
    if event.text in known or context.report.is_poisoned(event.text):
        return Event("call", event.text)
    if any(event.text in table.headings for table in context.symbols.tables):
        if timing != "modify":
            message = problem(
                "wrong-trigger-timing",
                "`{name}` is a column, which is read but never happens",
                name=event.text,
            )
            raise error(event.place, message, msg("use `modify` to change its value"))
        return Event("column", event.text)
    if event.text == "score" and timing == "modify" and "score" in context.root.entries:
        return Event("call", "score")
    if event.text in moves:
        return Event("move", moves[event.text].name)
    if event.text == "move" and (kind or len(kinds) == 1):
        return Event("move", (kind or kinds[0]).name)
    if timing == "modify" and (variable := _variable(context, event)):
        return variable
    if event.text == "move":
        hint = msg("write {choices}", choices=one_of(quoted(moves)))
        raise error(
            event.place,
            problem("ambiguous-move", "say which kind of piece moves"),
            hint if moves else None,
        )
    message = problem(
        "unknown-event", "`{name}` is not a function, a phase, a column or `move`", name=event.text
    )
    near = suggestion(
        event.text, [*known, *(name for t in context.symbols.tables for name in t.headings)]
    )
    if event.text in context.built_ins or any(
        key.text.rpartition(".")[2] == event.text for key, _ in context.section("state")
    ):
        hint = msg("put the step in a function of your own, and name that function here")
    elif "(" in event.text:
        hint = msg("leave out the brackets: a trigger knows the event's values by their own names")
    else:
        raise error(event.place, message, near)
    raise error(event.place, message, hint)


def _variable(context: Context, event: Scalar) -> Event | None:
    """`power`, or `card.power` where players have one too. The second may also be a column."""
    owner, _, name = event.text.rpartition(".")
    if (table := context.symbols.table_called(owner)) and name in table.headings:
        return Event("column", name)
    keys = {key.text.partition("[")[0].strip(): key for key, _ in context.section("state")}
    found = [key for key in keys if event.text in (key, key.rpartition(".")[2])]
    if len(found) > 1 and event.text not in keys:
        message = problem("ambiguous-name", "`{name}` could mean several things", name=name)
        raise error(event.place, message, msg("write {choices}", choices=one_of(quoted(found))))
    if not found:
        return None
    key = event.text if event.text in keys else found[0]
    return context.symbols.modified.setdefault(keys[key].place, Event("variable", key))


def _live_zones(
    context: Context, kind: TableSymbol | None, names: tuple[Scalar, ...], place: Place
) -> tuple[int, ...]:
    if kind is None:
        if names:
            raise error(
                names[0].place,
                problem("wrong-trigger-zones", "the game's own triggers are always live"),
                msg("leave out `in`"),
            )
        return ()
    holding = [
        zone
        for zone in context.program.zones
        if zone.type.table == kind.index and not zone.is_reserve
    ]
    if not names:
        hint = msg("name them, such as `in {name}`", name=holding[-1].name) if holding else None
        raise error(
            place, problem("wrong-trigger-zones", "say in which zones this trigger is live"), hint
        )
    live: list[int] = []
    for name in names:
        bare = name.text.rpartition(".")[2]
        found = [zone for zone in holding if zone.name == bare]
        if not found and bare in context.report.poisoned:
            raise Reported
        if not found:
            hint = suggestion(bare, [zone.name for zone in holding])
            raise error(
                name.place,
                problem(
                    "wrong-trigger-zones",
                    "`{name}` is not a zone that holds `{table}`",
                    name=name.text,
                    table=kind.name,
                ),
                hint,
            )
        live += [slot for zone in found for slot in zone.slots]
    return tuple(live)


def report_idle(context: Context) -> None:
    """A trigger that nothing sets off is never checked, so it must not pass in silence."""
    happening = {function.event for function, _ in context.instances}
    happening |= {Event("call", name) for name in context.symbols.functions}
    for event, listed in context.symbols.triggers.items():
        if event not in happening:
            context.report.warn(
                listed[0].place, problem("idle-trigger", "nothing sets off this trigger")
            )
