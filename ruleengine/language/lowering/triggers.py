"""Calls, moves and columns that have triggers. They need nothing from the engine.

A function that has handlers is wrapped in a routine that finds the live ones and runs them, in
this order: the game's own, then by zone, owner and place in the zone.
"""

from __future__ import annotations

import dataclasses
from collections.abc import Callable
from functools import partial

from msgspec.structs import replace

from ruleengine.diagnostics import Place, error
from ruleengine.document.nodes import Scalar
from ruleengine.i18n import msg, problem
from ruleengine.language.errors import Pending, Reported
from ruleengine.language.lowering import columns, functions, temporary
from ruleengine.language.lowering.body import Body, Generated
from ruleengine.language.lowering.coercion import as_piece, names_one_piece, narrowed, row_of
from ruleengine.language.symbols.entries import (
    Event,
    Function,
    Trigger,
    Typed,
    literal,
    typed,
)
from ruleengine.program.ir import expressions as ex
from ruleengine.program.ir import instructions as ins
from ruleengine.program.ir.origins import RUNNING_HANDLERS, RoutineKind, RowRef, TriggerRef
from ruleengine.program.ir.values import BOOL, NONE, NUMBER, PLAYER, Type
from ruleengine.syntax import expressions as sx
from ruleengine.syntax import walk
from ruleengine.syntax.headings import heading


def move(body: Body, step: ins.Move, type_: Type) -> None:
    """Emits the move, by way of its handlers if it has any."""
    event = Event("move", body.symbols.tables[type_.table].name)
    if event not in body.symbols.triggers:
        body.emit(step)
        return

    def build(inner: Body) -> None:
        piece, _, to, bottom, *knowers = (parameter.expr for parameter in inner.parameters)
        origin = inner.origin(inner.place)
        if knowers:  # Then a position has come in place of "at the bottom".
            inner.emit(ins.Move(origin, piece, to, position=bottom, knowers=knowers[0]))
            return
        with inner.when(bottom, inner.place):
            inner.code += [ins.Move(origin, piece, to, True), ins.Return(origin)]
        inner.emit(ins.Move(origin, piece, to))

    piece, zone = body.store(Typed(step.piece, type_), step.place), Type("zone", type_.table)
    arguments = [
        typed(piece),
        typed(ex.Where(piece, type_.table)),
        Typed(step.zone, zone),
        literal(step.bottom, BOOL),
    ]
    if step.position is not None and step.knowers is not None:
        arguments[-1:] = Typed(step.position, NUMBER), Typed(step.knowers, NUMBER)
    function = _event_function(body, event, "move", ("piece", "from", "to"), build)
    body.call(function, arguments, step.place, False)


def column(body: Body, owner: Typed, name: str, place: Place) -> Typed | None:
    """A column of a row or a piece, as its temporary changes and `modify` handlers leave it."""
    context, event = body.context, Event("column", name)
    printed = columns.read(context, owner, name)
    table = body.symbols.tables[owner.type.table]
    if (table.type, name) in body.symbols.temporary and names_one_piece(body, owner):
        written = sx.Span(Scalar(name, place), 0, len(name))
        owner = as_piece(body, owner, written)
    is_changed = (owner.type, name) in body.symbols.temporary
    if printed is None or not (is_changed or event in body.symbols.triggers):
        return printed

    def build(inner: Body) -> None:
        this = inner.parameters[0]
        value = columns.read(context, this, name)
        assert value is not None
        inner.returns = value.type
        changed = temporary.applied(inner, this.type, name, [this.expr], value)
        inner.emit(ins.Return(inner.origin(inner.place), changed))

    return body.call(_event_function(body, event, name, ("this",), build), [owner], place)


def _event_function(
    body: Body, event: Event, name: str, parameters: tuple[str, ...], build: Callable[[Body], None]
) -> Function:
    place = body.symbols.triggers[event][0].place if event in body.symbols.triggers else body.place
    return body.context.generated(
        event, lambda: Generated(name, place, parameters, build=build, event=event)
    )


def wrap(body: Body, function: Function, event: Event) -> None:
    """Writes the routine that runs the function with its handlers around it."""
    context, place, arguments = body.context, function.place, body.parameters
    plain = dataclasses.replace(function, event=None, is_phase=False)
    types = tuple(argument.type for argument in arguments)
    found_plain = context.instance(plain, types)
    returns = found_plain.returns
    handlers = _Handlers(body, function, event, returns)
    if (modifiers := handlers.of("modify")) and returns is None:
        if found_plain.has_faults or found_plain.is_draft:
            raise Reported if found_plain.has_faults else Pending
        hint = msg(
            "to change what it does, write `instead of {name} ... do STEPS`", name=function.name
        )
        raise error(
            modifiers[0].place,
            problem(
                "wrong-trigger-timing", "`{name}` gives no value to modify", name=function.name
            ),
            hint,
        )
    if (replacements := handlers.of("instead")) and returns is not None:
        hint = msg("use `modify` to change its value")
        raise error(
            replacements[0].place,
            problem("wrong-trigger-timing", "`{name}` must give a value", name=function.name),
            hint,
        )
    if returns is not None:
        # A modifier may read the very value that it modifies, for another piece or player.
        own = context.instances[function, types]
        if not own.is_known:
            own.returns, own.is_known = returns, True
            own.is_pure = found_plain.is_pure and not handlers.of("after")
    busy = handlers.running() if replacements else None
    if busy is not None:
        before = body.store(Typed(busy, NUMBER.listed), place)
        body.name_handlers(before.slot, RUNNING_HANDLERS)
        found = body.local(NUMBER)
        idle = ex.Compare("==", ex.Position(found, before), ex.Const(0))
        first = ex.Fold("first", handlers.live("instead"), found.slot, idle, found, place)
        code = body.store(Typed(first, NUMBER.maybe), place)
        body.name_handlers(code.slot, "instead handler")
        with body.when(ex.Compare("!=", code, ex.Const(NONE, NUMBER.maybe)), place):
            handlers.run("instead", narrowed(code))
            body.emit(ins.Return(body.origin(place)))
        # What the event itself causes is a new event, which any handler may replace.
        nobody = ex.Const((), NUMBER.listed)
        body.emit(ins.Store(body.origin(place), busy.variable, busy.address, nobody))
    result = body.call(plain, arguments, place, needs_value=returns is not None)
    value = body.store(result, place) if result else None
    for timing in ("modify", "after"):
        if handlers.of(timing):
            slot = body.slot(NUMBER)
            body.name_handlers(slot, f"{timing} handler")
            if timing == "modify" and value is not None and handlers.are_tested_in_turn():
                with (
                    body.each(Typed(handlers.codes(timing), NUMBER.listed), slot, place),
                    body.when(handlers.applies_to(body.read(slot), value), place),
                ):
                    handlers.run(timing, body.read(slot), value)
                continue
            with body.each(Typed(handlers.live(timing), NUMBER.listed), slot, place):
                handlers.run(timing, body.read(slot), value if timing == "modify" else None)
    if busy is not None:
        body.emit(ins.Store(body.origin(place), busy.variable, busy.address, before))
    body.returns = returns
    body.emit(ins.Return(body.origin(place), value))


class _Handlers:
    """The handlers of one event. A code is a piece times the trigger count, plus a trigger."""

    def __init__(self, body: Body, function: Function, event: Event, returns: Type | None) -> None:
        self.body, self.context, self.place = body, body.context, function.place
        self.function, self.returns = function, returns
        self.triggers = body.symbols.triggers[event]
        self.names = tuple("it" if name == "this" else name for name in function.parameters)
        self.count = ex.Const(self.context.symbols.trigger_count)

    def of(self, timing: str) -> list[Trigger]:
        return [t for t in self.triggers if t.syntax.timing == timing]

    def running(self) -> ex.Load:
        assert self.context.program.running_handlers is not None
        return self.context.program.running_handlers

    def are_tested_in_turn(self) -> bool:
        """Whether a modifier's `when` may depend on what the modifiers before it have done."""
        return self.context.needs.modifiers_recur or self.tests_read_value()

    def tests_read_value(self) -> bool:
        """Whether a modifier's `when` names `value`, and the game has nothing else of that name."""
        if "value" in self.names or self.body.symbols.place_of("value"):
            return False
        nodes = [node for t in self.of("modify") if t.syntax.when for node in walk(t.syntax.when)]
        members = {id(node.name) for node in nodes if isinstance(node, sx.Member)}
        return any(
            isinstance(node, sx.Name) and node.name == "value" and id(node) not in members
            for node in nodes
        )

    def applies_to(self, code: ex.Expr, value: ex.Local) -> ex.Expr:
        """Whether one modifier is live and its `when` holds, given the result so far."""
        assert self.returns is not None
        extra = ("value",) if self.tests_read_value() else ()
        test = self._dispatch("modify", "applies", self._applies, BOOL, "trigger_test", extra)
        arguments = [Typed(code, NUMBER), *self.body.parameters]
        arguments += [Typed(value, self.returns)] * len(extra)
        applies = self.body.call(test, arguments, self.place)
        assert applies is not None
        return applies.expr

    def live(self, timing: str) -> ex.Expr:
        """The codes of the handlers whose piece is in a live zone and whose `when` holds."""
        body, codes = self.body, self.codes(timing)
        each = body.local(NUMBER)
        applies = body.call(self._test(timing), [Typed(each, NUMBER), *body.parameters], self.place)
        assert applies is not None
        return ex.Fold("list", codes, each.slot, applies.expr, each, self.place)

    def codes(self, timing: str) -> ex.Expr:
        """The codes of the handlers that may be live, in the order in which they are taken."""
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
            row = row_of(self.context, piece, kind.index)
            numbers = ex.Lookup(self.context.program.array(tuple(by_row)), row, NUMBER.listed)
            code = ex.Arithmetic("+", ex.Arithmetic("*", piece, self.count, place), number, place)
            of_piece = ex.Fold("list", numbers, number.slot, None, code, place)
            codes = ex.Concat(
                codes, ex.Fold("flat", pieces, piece.slot, None, of_piece, place), place
            )
        return codes

    def run(self, timing: str, code: ex.Expr, value: ex.Local | None = None) -> None:
        body, place = self.body, self.place
        arguments = [Typed(code, NUMBER), *body.parameters]
        if value is not None and self.returns is not None:
            change = self._dispatch(timing, "value", self._modified, self.returns, extra=("value",))
            changed = body.call(change, [*arguments, Typed(value, self.returns)], place)
            assert changed is not None
            body.emit(ins.SetLocal(body.origin(place), value.slot, changed.expr))
            return
        handler = self._dispatch(timing, "steps", self._steps, None)
        if timing == "instead":
            handler = self._marked_running(handler)
        found = self.context.instance(handler, tuple(a.type for a in arguments))
        if found.lacks_types:
            body.call(handler, arguments, place, needs_value=False)  # This reports it.
        exprs = tuple(argument.expr for argument in arguments)
        body.emit(ins.Invoke(body.origin(place), found.routine, exprs, waits_for_join=True))

    def _marked_running(self, handler: Generated) -> Generated:
        def build(body: Body) -> None:
            busy, place = self.running(), self.place
            # While it waited for a join, an earlier handler may have used this one up.
            test = self._test("instead")
            applies = body.call(test, body.parameters, place)
            assert applies is not None
            with body.when(ex.Not(applies.expr), place):
                body.call(self.function, body.parameters[1:], place, needs_value=False)
                body.emit(ins.Return(body.origin(place)))
            before = body.store(Typed(busy, NUMBER.listed), place)
            body.name_handlers(0, "its handler")
            body.name_handlers(before.slot, RUNNING_HANDLERS)
            longer = ex.Concat(before, ex.MakeList((body.parameters[0].expr,)), place)
            body.emit(ins.Store(body.origin(place), busy.variable, busy.address, longer))
            body.call(handler, body.parameters, place, needs_value=False)
            body.emit(ins.Store(body.origin(place), busy.variable, busy.address, before))

        return dataclasses.replace(handler, build=build)

    def _test(self, timing: str) -> Generated:
        return self._dispatch(timing, "applies", self._applies, BOOL, "trigger_test")

    def _dispatch(
        self,
        timing: str,
        what: str,
        lower: Callable[[Trigger, Body], None],
        returns: Type | None,
        routine_kind: RoutineKind = "trigger",
        extra: tuple[str, ...] = (),
    ) -> Generated:
        """A function from a code and the event's values to one part of that handler."""
        triggers, place, names = self.of(timing), self.place, (*self.names, *extra)

        def build(body: Body) -> None:
            code, *values = body.parameters
            body.name_handlers(0, "its handler")
            arms = {trigger.number: body.label() for trigger in triggers}
            unused = arms[triggers[0].number]
            targets = tuple(arms.get(n, unused) for n in range(self.context.symbols.trigger_count))
            body.emit(
                ins.Switch(
                    body.origin(place), ex.Arithmetic("%", code.expr, self.count, place), targets
                )
            )
            piece = ex.Arithmetic("//", code.expr, self.count, place)
            for trigger in triggers:
                body.mark(arms[trigger.number])
                kind = trigger.kind
                this = [typed(replace(piece, type=kind.type))] if kind else []
                name = f"{kind.ids[trigger.row] + '.' if kind else ''}{timing}_{self.function.name}"
                written = trigger.syntax
                part = Generated(
                    name,
                    trigger.place,
                    ("this",) * len(this) + names,
                    defaults=self.function.defaults,
                    build=partial(lower, trigger),
                    kind=routine_kind,
                    row=RowRef(kind.name, kind.ids[trigger.row]) if kind else None,
                    trigger=TriggerRef(
                        trigger.place,
                        written.timing,
                        written.event.text,
                        written.id or heading(written),
                        trigger.number,
                        self.context.symbols.trigger_count,
                    ),
                )
                with self.context.report.recovering():
                    functions.forward(body, part, [*this, *values], returns)

        return Generated(f"{timing} {self.function.name} {what}", place, (), build=build)

    def _name_the_player(self, body: Body) -> None:
        """The owner of a player's variable is `p` as well as `it`, as it is under `state`."""
        event, owner = self.function.event, body.scopes[-1].get("it")
        is_variable = event is not None and event.kind == "variable"
        if is_variable and owner and owner.type == PLAYER and not body.symbols.is_global("p"):
            body.scopes[-1]["p"] = owner

    def _applies(self, trigger: Trigger, body: Body) -> None:
        self._name_the_player(body)
        test: ex.Expr = ex.TRUE
        if trigger.syntax.when is not None:
            test = body.stepless(trigger.syntax.when, BOOL, msg("do that under `do`")).expr
        if trigger.kind is not None:
            zone = ex.Where(body.parameters[0].expr, trigger.kind.index)
            is_live = ex.Compare(
                ">", ex.Position(zone, ex.Const(trigger.zones, zone.type.listed)), ex.Const(0)
            )
            test = ex.Logic("and", is_live, test)
        body.returns = BOOL
        body.emit(ins.Return(body.origin(trigger.place), test))

    def _modified(self, trigger: Trigger, body: Body) -> None:
        self._name_the_player(body)
        syntax = trigger.syntax.value
        assert syntax is not None
        hint = msg("keep the result in a variable, and read that here")
        functions.give(body, body.stepless(syntax, self.returns, hint), syntax.at)

    def _steps(self, trigger: Trigger, body: Body) -> None:
        assert trigger.syntax.body is not None
        body.steps(trigger.syntax.body)
