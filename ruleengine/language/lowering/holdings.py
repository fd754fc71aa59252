"""Variables that hold an amount. Each is a family of numbers with one more axis, for the word."""

from __future__ import annotations

from typing import NamedTuple

from msgspec.structs import replace

from ruleengine.diagnostics import DefinitionError, Place, error
from ruleengine.i18n import msg, problem
from ruleengine.language.lowering import counts
from ruleengine.language.lowering.body import Body
from ruleengine.language.symbols.entries import Typed
from ruleengine.program.ir import expressions as ex
from ruleengine.program.ir import instructions as ins
from ruleengine.program.ir.model import Family
from ruleengine.program.ir.values import NUMBER, Type, amount_of
from ruleengine.syntax import expressions as sx


class Holding(NamedTuple):
    """One whole amount, such as `p.purse`."""

    variable: int
    family: Family
    first: ex.Address
    """The slot of its first word."""

    @property
    def type(self) -> Type:
        return amount_of(self.family.axes[-1].type.table)

    @property
    def addresses(self) -> list[ex.Address]:
        axis, owners = self.family.axes[-1], self.first.terms[:-1]
        return [replace(self.first, terms=(*owners, ex.Const(w, axis.type))) for w in axis.values]

    @property
    def value(self) -> Typed:
        loads = (ex.Load(self.variable, address, NUMBER) for address in self.addresses)
        return Typed(ex.MakeList(tuple(loads)), self.type)


def change(body: Body, holding: Holding, op: str, numbers: counts.Counts, place: Place) -> None:
    """Sets, adds or subtracts counts that are worked out already.

    `take` subtracts only as many as there are, and `-` is for when there are known to be enough.
    """
    for address, number in zip(holding.addresses, numbers, strict=True):
        old = ex.Load(holding.variable, address, NUMBER)
        if op == "=":
            new = number
        elif number == ex.ZERO:
            continue
        elif op == "take":
            new = ex.Arithmetic("-", old, ex.Arithmetic("min", old, number, place), place)
        else:
            new = ex.Arithmetic(op, old, number, place)
        is_obvious = isinstance(new, ex.Const)
        body.emit(ins.Store(body.action(place), holding.variable, address, new, is_obvious))


def behind(body: Body, found: Typed) -> Holding | None:
    """The variable that a name has given this value of, if it is one."""
    match found.expr:
        case ex.MakeList((ex.Load(variable, ex.Address() as first), *_)) if found.type.is_amount:
            holding = Holding(variable, body.program.variables[variable], first)
            if holding.family.is_amount and holding.value == found:
                return holding
    return None


def only_stored(name: str, place: Place) -> DefinitionError:
    """What is paid from a variable must be what it holds."""
    message = problem(
        "modified-amount",
        "`{name}` holds an amount, so `modify` and `until` cannot change it",
        name=name,
    )
    return error(place, message, msg("use `modify` on a function or a column that gives an amount"))


def require_not_negative(body: Body, variable: int, address: ex.Expr, at: sx.Span) -> None:
    """Follows a change to one word's count."""
    message = problem(
        "negative-amount", "an amount cannot have less than 0 of anything: `{text}`", text=at.text
    )
    is_sound = ex.Compare(">=", ex.Load(variable, address, NUMBER), ex.ZERO)
    body.emit(ins.Assert(body.origin(at.place), is_sound, message))


def settled(body: Body, holding: Holding, place: Place) -> Holding:
    """The same variable, with its owner worked out once for all of its words."""
    *owners, word = holding.first.terms
    kept = [
        term
        if ex.is_plain(term) or _is_neighbour(term)
        else body.store(Typed(term, axis.type), place)
        for term, axis in zip(owners, holding.family.axes, strict=False)
    ]
    return holding._replace(first=replace(holding.first, terms=(*kept, word)))


def _is_neighbour(term: ex.Expr) -> bool:
    return all(isinstance(part, ex.Arithmetic | ex.Local | ex.Const) for part in ex.walk(term))
