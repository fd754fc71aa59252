"""Reading a variable as its temporary changes and its `modify` triggers leave it."""

from __future__ import annotations

from ruleengine.language.lowering import temporary
from ruleengine.language.lowering.body import Body, Context, Generated
from ruleengine.language.symbols.entries import Event, Function, Typed, typed
from ruleengine.program.ir import expressions as ex
from ruleengine.program.ir import instructions as ins
from ruleengine.program.ir.model import Family


def read(body: Body, variable: int, address: ex.Expr) -> Typed:
    """A starting value reads only what is stored, as the game is not laid out yet."""
    family = body.program.variables[variable]
    reader = None if body.kind == "setup" else _reader(body.context, variable)
    if reader is None:
        return typed(ex.Load(variable, address, family.type))
    terms = address.terms if isinstance(address, ex.Address) else ()
    arguments = [Typed(term, axis.type) for term, axis in zip(terms, family.axes, strict=True)]
    value = body.call(reader, arguments, body.step.place if body.step else body.place)
    assert value is not None
    return value


def readers(context: Context) -> dict[int, int]:
    """What `Program.readers` holds."""
    found = {}
    for index, family in enumerate(context.program.variables):
        if reader := _reader(context, index):
            types = tuple(axis.type for axis in family.axes)
            found[family.base] = context.instance(reader, types).routine
    return found


def _reader(context: Context, variable: int) -> Function | None:
    family, symbols = context.program.variables[variable], context.symbols
    event = symbols.modified.get(family.place) if family.name else None
    if event is None and (family.owner_type, family.name) not in symbols.temporary:
        return None

    def build(body: Body) -> None:
        terms = [parameter.expr for parameter in body.parameters]
        stored = typed(ex.Load(variable, family.address(terms), family.type))
        value = temporary.applied(body, family.owner_type, family.name, terms, stored)
        body.returns = family.type
        body.emit(ins.Return(body.origin(body.place), value))

    place = symbols.triggers[event][0].place if event else family.place
    return context.generated(
        Event("variable", str(variable)),
        lambda: Generated(family.name, place, _inputs(family), build=build, event=event),
    )


def _inputs(family: Family) -> tuple[str, ...]:
    """A trigger calls the owner `it`, and what is in brackets `index`, `index_2` and so on."""
    count = len(family.axes) - family.owned
    indexes = [f"index_{n}" if n > 1 else "index" for n in range(1, count + 1)]
    return ("this",) * family.owned + tuple(indexes)
