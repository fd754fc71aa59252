"""Triggers: `instead`, `after` and `modify` handlers on functions, phases and moves.

They need nothing from the engine. A function that has handlers is wrapped in a routine that
finds the live ones, in this order: the game's own, then by zone, owner and place in the zone.
"""

from __future__ import annotations

import re
from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any, cast

from ruleengine.diagnostics import Place, error, suggest
from ruleengine.document.nodes import Mapping, Node, Scalar
from ruleengine.language import calls, columns, expressions, functions, statements, steps
from ruleengine.language.body import Body
from ruleengine.language.catalog import (
    Catalog,
    Function,
    Reported,
    TableDraft,
    Typed,
    get,
    items,
    scalar,
)
from ruleengine.language.coercion import row_of
from ruleengine.program.ir import expressions as ex
from ruleengine.program.ir import instructions as ins
from ruleengine.program.ir.origins import RowRef, TriggerRef
from ruleengine.program.ir.values import BOOL, NONE, NUMBER, Type
from ruleengine.syntax import expressions as sx
from ruleengine.syntax.parser import parse_expression

_ONE_LINE = re.compile(
    r"(?P<timing>after|instead(?:\s+of)?|(?P<modify>modify))\s+(?P<event>\S+)"
    r"(?:\s+in\s+(?P<zones>[^\s,]+(?:\s*,\s*[^\s,]+)*))?"
    r"(?:\s+when\s+(?P<when>.+?))?"
    r"\s+(?(modify)to|do)\s+(?P<action>.+)"
)
_FORMS = {
    "after": "after EVENT in ZONE when TEST do STEPS",
    "instead": "instead of EVENT in ZONE when TEST do STEPS",
    "modify": "modify VALUE in ZONE when TEST to NEW_VALUE",
}
_MOVE_PARAMETERS = ("piece", "from", "to", " bottom")


@dataclass(frozen=True)
class Trigger:
    number: int
    place: Place
    timing: str
    kind: TableDraft | None
    row: int
    zones: tuple[int, ...]
    when: sx.Syntax | None
    action: Node | sx.Span
    event: str


def declare(catalog: Catalog) -> None:
    sources: list[tuple[Node | None, TableDraft | None, int]] = [
        (catalog.root.entries.get("triggers"), None, 0)
    ]
    for table in catalog.tables:
        sources += [(row.cells.get("triggers"), table, n) for n, row in enumerate(table.rows)]
    for listed, kind, row in sources:
        for node in items(listed):
            for written in _lines(node) if isinstance(node, Scalar) else [node]:
                with catalog.reporting():
                    _declare(catalog, written, kind, row)


def _lines(node: Scalar) -> list[Node | sx.Span]:
    return [sx.Span(node, *line.span()) for line in re.finditer(r"\S[^\n]*", node.text)]


def _declare(catalog: Catalog, written: Node | sx.Span, kind: TableDraft | None, row: int) -> None:
    action: Node | sx.Span
    if isinstance(written, sx.Span):
        source = written.scalar
        match = _ONE_LINE.fullmatch(source.text, written.start, written.end)
        if match is None:
            form = _FORMS.get(written.text.split()[0])
            hint = f"write `{form}`" if form else "start with `after`, `instead of` or `modify`"
            raise error(written.place, "cannot read this trigger", hint)
        timing = match["timing"].split()[0]
        event = Scalar(match["event"], source.place_at(*match.span("event")))
        where = source.place_at(*match.span("zones")) if match["zones"] else written.place
        zones = (
            [Scalar(z.strip(), where) for z in match["zones"].split(",")] if match["zones"] else []
        )
        when = parse_expression(source, *match.span("when")) if match["when"] else None
        action = sx.Span(source, *match.span("action"))
    elif isinstance(written, Mapping):
        timing = next(key for key in ("after", "instead", "modify") if key in written.entries)
        event = scalar(written.entries[timing])
        zones = [scalar(zone) for zone in items(get(written, "in"))]
        when = expressions.read(test) if (test := get(written, "when")) else None
        action = written.entries["to" if timing == "modify" else "do"]
    else:
        return
    if kind is not None and not kind.is_kind:
        raise error(event.place, "only a piece's row, or the game itself, can have triggers")
    live = _live_zones(catalog, kind, zones, event.place)
    trigger = Trigger(
        catalog.trigger_count, event.place, timing, kind, row, live, when, action, event.text
    )
    catalog.trigger_count += 1
    catalog.triggers.setdefault(_event(catalog, event, kind, timing), []).append(trigger)


def _event(catalog: Catalog, event: Scalar, kind: TableDraft | None, timing: str) -> str:
    kinds = [table for table in catalog.tables if table.is_kind]
    known = [name for name, function in catalog.functions.items() if function.event]
    known += [name for table in catalog.tables for name in table.code]
    moves = [f"move_{table.name}" for table in kinds]
    if event.text in known or event.text in catalog.faulty:
        return event.text
    if any(event.text in table.headings for table in catalog.tables):
        if timing != "modify":
            message = f"`{event.text}` is a column, which is read but never happens"
            raise error(event.place, message, "use `modify` to change its value")
        return f"column {event.text}"
    if event.text == "score" and timing == "modify" and "score" in catalog.root.entries:
        return "score"
    if event.text in moves:
        return event.text.replace("_", " ", 1)
    if event.text == "move" and (kind or len(kinds) == 1):
        return f"move {(kind or kinds[0]).name}"
    if event.text == "move":
        hint = "write " + " or ".join(f"`{name}`" for name in moves)
        raise error(event.place, "say which kind of piece moves", hint if moves else "")
    message = f"`{event.text}` is not a function, a phase, a column or `move`"
    hint = suggest(event.text, [*known, *(name for t in catalog.tables for name in t.headings)])
    if event.text in calls.BUILT_IN or any(
        key.text.rpartition(".")[2] == event.text for key, _ in catalog.section("state")
    ):
        hint = "put the step in a function of your own, and name that function here"
    elif "(" in event.text:
        hint = "leave out the brackets: a trigger knows the event's values by their own names"
    raise error(event.place, message, hint)


def _live_zones(
    catalog: Catalog, kind: TableDraft | None, names: list[Scalar], place: Place
) -> tuple[int, ...]:
    if kind is None:
        if names:
            raise error(names[0].place, "the game's own triggers are always live", "leave out `in`")
        return ()
    holding = [zone for zone in catalog.zones if zone.type.table == kind.index]
    if not names:
        example = f"such as `in {holding[-1].name}`" if holding else ""
        raise error(place, "say in which zones this trigger is live", f"name them, {example}")
    live: list[int] = []
    for name in names:
        bare = name.text.rpartition(".")[2]
        found = [zone for zone in holding if zone.name == bare]
        if not found:
            hint = suggest(bare, [zone.name for zone in holding])
            raise error(name.place, f"`{name.text}` is not a zone that holds `{kind.name}`", hint)
        live += [slot for zone in found for slot in zone.slots]
    return tuple(live)


def report_idle(catalog: Catalog) -> None:
    """A trigger that nothing sets off is never checked, so it must not pass in silence."""
    happening = {function.event for function, _ in catalog.instances} | set(catalog.functions)
    for event, listed in catalog.triggers.items():
        if event not in happening:
            catalog.warn(listed[0].place, "nothing sets off this trigger")


def move(body: Body, step: ins.Move, type_: Type) -> None:
    """Emits the move, by way of its handlers if it has any."""
    catalog = body.catalog
    event = f"move {catalog.tables[type_.table].name}"
    if event not in catalog.triggers:
        body.emit(step)
        return

    def build(inner: Body) -> None:
        piece, _, to, bottom = (parameter.expr for parameter in inner.parameters)
        with inner.when(bottom, inner.place):
            inner.code += [
                ins.Move(inner.origin(inner.place, "action"), piece, to, True),
                ins.Return(inner.origin(inner.place)),
            ]
        inner.emit(ins.Move(inner.origin(inner.place, "action"), piece, to))

    place = catalog.triggers[event][0].place
    function = Function("move", place, _MOVE_PARAMETERS, build, event=event)
    piece, zone = body.store(Typed(step.piece, type_), step.place), Type("zone", type_.table)
    arguments = [
        Typed(piece, type_),
        Typed(ex.Where(piece, type_.table), zone),
        Typed(step.zone, zone),
        Typed(ex.Const(step.bottom), BOOL),
    ]
    functions.call(body, catalog.rules.setdefault(event, function), arguments, step.place, False)


def column(body: Body, owner: Typed, name: str, place: Place) -> Typed | None:
    """A column of a row or a piece, as its `modify` handlers leave it."""
    catalog, event = body.catalog, f"column {name}"
    printed = columns.read(catalog, owner, name)
    if printed is None or event not in catalog.triggers:
        return printed

    def build(inner: Body) -> None:
        value = columns.read(catalog, inner.parameters[0], name)
        assert value is not None
        inner.returns = value.type
        inner.emit(ins.Return(inner.origin(inner.place), value.expr))

    function = Function(name, catalog.triggers[event][0].place, ("this",), build, event=event)
    return functions.call(body, catalog.rules.setdefault(event, function), [owner], place)


def wrap(body: Body, function: Function) -> None:
    catalog, place, arguments = body.catalog, function.place, body.parameters
    plain = replace(function, event="", is_phase=False)
    types = tuple(argument.type for argument in arguments)
    found_plain = functions.instance(catalog, plain, types, place)
    returns = found_plain.returns
    handlers = _Handlers(body, function, returns)
    if (modifiers := handlers.of("modify")) and returns is None:
        if found_plain.has_faults or found_plain.is_draft:
            raise Reported
        hint = f"to change what it does, write `instead of {function.name} ... do STEPS`"
        raise error(modifiers[0].place, f"`{function.name}` gives no value to modify", hint)
    if (replacements := handlers.of("instead")) and returns is not None:
        hint = "use `modify` to change its value"
        raise error(replacements[0].place, f"`{function.name}` must give a value", hint)
    if returns is not None:
        # A modifier may read the very value that it modifies, for another piece or player.
        own = catalog.instances[function, types]
        if not own.is_known:
            own.returns, own.is_known = returns, True
            own.is_pure = found_plain.is_pure and not handlers.of("after")
    busy = handlers.running() if replacements else None
    if busy is not None:
        before = body.store(Typed(busy, NUMBER.listed), place)
        found = body.local(NUMBER)
        idle = ex.Compare("==", ex.Position(found, before), ex.Const(0))
        first = ex.Fold("first", handlers.live("instead"), found.slot, idle, found, place)
        code = body.store(Typed(first, NUMBER.maybe), place)
        with body.when(ex.Compare("!=", code, ex.Const(NONE)), place):
            handlers.run("instead", code)
            body.emit(ins.Return(body.origin(place)))
        # What the event itself causes is a new event, which any handler may replace.
        body.emit(
            ins.Store(
                body.origin(place, "action"),
                busy.variable,
                busy.address,
                ex.Const((), NUMBER.listed),
            )
        )
    result = functions.call(body, plain, arguments, place, needs_value=returns is not None)
    value = body.store(result, place) if result else None
    for timing in ("modify", "after"):
        if handlers.of(timing):
            slot = body.slot(NUMBER)
            with body.each(Typed(handlers.live(timing), NUMBER.listed), slot, place):
                handlers.run(timing, body.read(slot), value if timing == "modify" else None)
    if busy is not None:
        body.emit(ins.Store(body.origin(place, "action"), busy.variable, busy.address, before))
    body.returns = returns
    body.emit(ins.Return(body.origin(place), value))


class _Handlers:
    """The handlers of one event. A code is a piece times the trigger count, plus a trigger."""

    def __init__(self, body: Body, function: Function, returns: Type | None) -> None:
        self.body, self.catalog, self.place = body, body.catalog, function.place
        self.function, self.returns = function, returns
        self.names = tuple("it" if name == "this" else name for name in function.parameters)
        self.count = ex.Const(self.catalog.trigger_count)

    def of(self, timing: str) -> list[Trigger]:
        return [t for t in self.catalog.triggers[self.function.event] if t.timing == timing]

    def running(self) -> ex.Load:
        index, family = self.catalog.families[None, ""]
        return ex.Load(index, ex.Const(family.base), family.type)

    def live(self, timing: str) -> ex.Expr:
        """The codes of the handlers whose piece is in a live zone and whose `when` holds."""
        body, place, triggers = self.body, self.place, self.of(timing)
        codes: ex.Expr = ex.Const(
            tuple(t.number for t in triggers if t.kind is None), NUMBER.listed
        )
        for kind in {t.kind.index: t.kind for t in triggers if t.kind}.values():
            own = [trigger for trigger in triggers if trigger.kind is kind]
            by_row: list[tuple[int, ...]] = [()] * len(kind.ids)
            for trigger in own:
                by_row[trigger.row] += (trigger.number,)
            zone, piece, number = (
                body.local(t) for t in (Type("zone", kind.index), kind.type, NUMBER)
            )
            zones = ex.Const(
                tuple(sorted({z for trigger in own for z in trigger.zones})),
                Type("zone", kind.index).listed,
            )
            pieces = ex.Fold("flat", zones, zone.slot, None, ex.Contents(zone, kind.index), place)
            row = row_of(self.catalog, piece, kind.index)
            numbers = ex.Lookup(self.catalog.array(tuple(by_row)), row, NUMBER.listed)
            code = ex.Arithmetic("+", ex.Arithmetic("*", piece, self.count, place), number, place)
            of_piece = ex.Fold("list", numbers, number.slot, None, code, place)
            codes = ex.Concat(
                codes, ex.Fold("flat", pieces, piece.slot, None, of_piece, place), place
            )
        each = body.local(NUMBER)
        test = self._dispatch(timing, "applies", self._applies, BOOL)
        applies = functions.call(body, test, [Typed(each, NUMBER), *body.parameters], place)
        assert applies is not None
        return ex.Fold("list", codes, each.slot, applies.expr, each, place)

    def run(self, timing: str, code: ex.Expr, value: ex.Local | None = None) -> None:
        body, place = self.body, self.place
        arguments = [Typed(code, NUMBER), *body.parameters]
        if value is not None and self.returns is not None:
            change = self._dispatch(timing, "value", self._modified, self.returns, "value")
            changed = functions.call(body, change, [*arguments, Typed(value, self.returns)], place)
            assert changed is not None
            body.emit(ins.SetLocal(body.origin(place), value.slot, changed.expr))
            return
        handler = self._dispatch(timing, "steps", self._steps, None)
        if timing == "instead":
            handler = self._marked_running(handler)
        found = functions.instance(self.catalog, handler, tuple(a.type for a in arguments), place)
        exprs = tuple(argument.expr for argument in arguments)
        body.emit(
            ins.Invoke(body.origin(place, "action"), found.routine, exprs, waits_for_join=True)
        )

    def _marked_running(self, handler: Function) -> Function:
        def build(body: Body) -> None:
            busy, place = self.running(), self.place
            # While it waited for a join, an earlier handler may have used this one up.
            test = self._dispatch("instead", "applies", self._applies, BOOL)
            applies = functions.call(body, test, body.parameters, place)
            assert applies is not None
            with body.when(ex.Not(applies.expr), place):
                functions.call(body, self.function, body.parameters[1:], place, needs_value=False)
                body.emit(ins.Return(body.origin(place)))
            before = body.store(Typed(busy, NUMBER.listed), place)
            longer = ex.Concat(before, ex.MakeList((body.parameters[0].expr,)), place)
            body.emit(ins.Store(body.origin(place, "action"), busy.variable, busy.address, longer))
            functions.call(body, handler, body.parameters, place, needs_value=False)
            body.emit(ins.Store(body.origin(place, "action"), busy.variable, busy.address, before))

        return replace(handler, source=build)

    def _dispatch(
        self,
        timing: str,
        what: str,
        lower: Callable[[Body, Trigger], None],
        returns: Type | None,
        *extra: str,
    ) -> Function:
        """A function from a code and the event's values to one part of that handler."""
        triggers, place, names = self.of(timing), self.place, (*self.names, *extra)

        def build(body: Body) -> None:
            code, *values = body.parameters
            arms = {trigger.number: body.label() for trigger in triggers}
            unused = arms[triggers[0].number]
            targets = tuple(arms.get(n, unused) for n in range(self.catalog.trigger_count))
            body.emit(
                ins.Switch(
                    body.origin(place), ex.Arithmetic("%", code.expr, self.count, place), targets
                )
            )
            piece = ex.Arithmetic("//", code.expr, self.count, place)
            for trigger in triggers:
                body.mark(arms[trigger.number])
                kind = trigger.kind
                this = [Typed(piece, kind.type)] if kind else []
                name = f"{kind.ids[trigger.row] + '.' if kind else ''}{timing}_{self.function.name}"
                source = lambda inner, trigger=trigger: lower(inner, trigger)  # noqa: E731
                part = Function(
                    name,
                    trigger.place,
                    ("this",) * len(this) + names,
                    source,
                    kind="trigger_test" if what == "applies" else "trigger",
                    row=RowRef(kind.name, kind.ids[trigger.row]) if kind else None,
                    trigger=TriggerRef(trigger.place, cast(Any, trigger.timing), trigger.event),
                )
                with self.catalog.reporting():
                    functions.forward(body, part, [*this, *values], returns)

        return Function(f"{timing} {self.function.name} {what}", place, (" code", *names), build)

    def _applies(self, body: Body, trigger: Trigger) -> None:
        test: ex.Expr = ex.TRUE
        if trigger.when is not None:
            test = expressions.stepless(body, trigger.when, BOOL, "do that under `do`").expr
        if trigger.kind is not None:
            zone = ex.Where(body.parameters[0].expr, trigger.kind.index)
            is_live = ex.Compare(
                ">", ex.Position(zone, ex.Const(trigger.zones, zone.type.listed)), ex.Const(0)
            )
            test = ex.Logic("and", is_live, test)
        body.returns = BOOL
        body.emit(ins.Return(body.origin(trigger.place), test))

    def _modified(self, body: Body, trigger: Trigger) -> None:
        action = trigger.action
        if isinstance(action, sx.Span):
            syntax = parse_expression(action.scalar, action.start, action.end)
        else:
            syntax = expressions.read(action)
        hint = "keep the result in a variable, and read that here"
        statements.give(body, expressions.stepless(body, syntax, self.returns, hint), syntax.at)

    def _steps(self, body: Body, trigger: Trigger) -> None:
        if isinstance(trigger.action, sx.Span):
            steps.line(body, trigger.action.scalar, trigger.action.start, trigger.action.end)
        else:
            steps.lower(body, trigger.action)
