"""Built-ins that make, choose, move and pay amounts."""

from __future__ import annotations

from collections.abc import Callable

from ruleengine.diagnostics import error, suggestion
from ruleengine.i18n import msg, one_of, problem, quoted
from ruleengine.language.builtins.registry import built_in
from ruleengine.language.lowering import amounts, counts, texts
from ruleengine.language.lowering.body import Body, Generated
from ruleengine.language.lowering.coercion import mismatch
from ruleengine.language.payments import paying, picking, transfers
from ruleengine.language.payments.definitions import Payment, payments
from ruleengine.language.payments.offers import Payer
from ruleengine.language.signatures import signature
from ruleengine.language.symbols.entries import Typed
from ruleengine.program.ir import instructions as ins
from ruleengine.program.ir.values import PLAYER
from ruleengine.syntax import expressions as sx
from ruleengine.syntax.expressions import Span, Syntax


@built_in("amount(items, kind?)")
def _amount(body: Body, at: Span, items: Syntax, kind: Syntax | None = None) -> Typed:
    wanted = None
    if kind is not None:
        if (table := body.symbols.table_called(kind.at.text)) is None:
            message = problem("unknown-kind", "`{name}` is not a kind of thing", name=kind.at.text)
            raise error(kind.at.place, message, suggestion(kind.at.text, body.symbols.table_named))
        wanted = counts.type_for(body.context, table.index, kind.at.place)
    return amounts.read(body, items, wanted)


def _chooser(name: str, ask: Callable[[Body, picking.Choice, Span], Typed]) -> None:
    @built_in(f"{name}(player, amount, fewest, most, prompt?)", True)
    def lower(
        body: Body,
        at: Span,
        who: Syntax,
        among: Syntax,
        fewest: Syntax,
        most: Syntax,
        prompt: Syntax | None = None,
    ) -> Typed:
        place = at.place
        player = body.store(Typed(body.expect(who, PLAYER), PLAYER), place)
        found = amounts.read(body, among)
        found = Typed(body.fixed(found, place), found.type)
        low, high = (picking.fixed_number(body, bound, place) for bound in (fewest, most))
        phrase = texts.quoted_prompt(body, prompt) if prompt else None
        return ask(body, picking.Choice(player, found, low, high, phrase), at)


_chooser("choose_amount", picking.by_units)
_chooser("choose_counts", picking.by_words)


@built_in("transfer(amount, from, to)", True)
def _transfer(body: Body, at: Span, amount: Syntax, origin: Syntax, to: Syntax) -> None:
    with body.aside():
        held = body.value(origin).type
    moved = amounts.read(body, amount, held if held.is_amount else None)
    transfers.transfer(body, moved, origin, to, at)


def _payment(body: Body, at: Span, how: Syntax | None) -> tuple[Payment, tuple[Syntax, ...]]:
    """The entry under `payments` that a call names, or else the only one, and its arguments."""
    known = {payment.name: payment for payment in payments(body.context)}
    if not known:
        raise error(
            at.place,
            problem("unknown-payment", "nothing says what a cost is paid with"),
            msg(
                "add a `payments` section; or for a plain cost, write `p.purse >= cost` and "
                "`transfer(cost, p.purse, bank)`"
            ),
        )
    if how is None and len(known) > 1:
        raise error(
            at.place,
            problem("unknown-payment", "say which way of paying this is"),
            msg("add {choices} after the cost", choices=one_of(quoted(known))),
        )
    if how is None:
        return next(iter(known.values())), ()
    name, arguments = (how.callee, how.arguments) if isinstance(how, sx.Call) else (how, ())
    if name.at.text not in known:
        message = problem(
            "unknown-payment", "there is no `{name}` under `payments`", name=name.at.text
        )
        raise error(name.at.place, message, suggestion(name.at.text, known))
    return known[name.at.text], arguments


def _arguments(
    body: Body, at: Span, who: Syntax, cost: Syntax, how: Syntax | None
) -> tuple[Payment, list[Typed]]:
    payment, given = _payment(body, at, how)
    inputs = signature(payment.key)[1]
    values = [Typed(body.expect(who, PLAYER), PLAYER)]
    if not len(inputs.names) - len(inputs.defaults) <= len(given) <= len(inputs.names):
        message = problem(
            "wrong-argument-count",
            "`{name}` is given the wrong number of values",
            name=payment.name,
        )
        raise error(
            (how.at if how else at).place, message, msg("write `{usage}`", usage=payment.key.text)
        )
    written = amounts.operand(body, cost)
    _refuse_what_has_a_cost(body, written, cost.at)
    due = amounts.of(body, written, cost.at)
    for name, node in zip(inputs.names, (*given, *[None] * len(inputs.names)), strict=False):
        values.append(body.value(node or inputs.defaults[name], body.symbols.type_called(name)))
    return payment, [*values, due]


def _refuse_what_has_a_cost(body: Body, value: Typed, at: Span) -> None:
    """`pay(p, card)` is a slip for `pay(p, card.cost)`."""
    if value.type.base in ("piece", "row") and not value.type.is_list:
        table = body.symbols.tables[value.type.table]
        read = {name: column.type for name, column in table.columns.items()}
        for name, type_ in (table.column_types | read).items():
            if type_.is_amount:
                hint = msg("did you mean `{name}`?", name=f"{at.text}.{name}")
                raise mismatch(body.context, at, value.type, type_, hint)


def _run(
    body: Body, at: Span, build: Callable[[Payer], None], payment: Payment, values: list[Typed]
) -> Typed | None:
    def make() -> Generated:
        parameters = ("p", *signature(payment.key)[1].names)
        return Generated(
            payment.name, payment.key.place, parameters, build=lambda b: build(Payer(b, payment))
        )

    body.symbols.used_payments.add(payment.name)
    body.symbols.used_texts.update(source.name for source in payment.sources)
    function = body.context.generated((build, payment.name), make)
    return body.call(function, values, at.place, build is paying.can_pay, at)


@built_in("can_pay(player, cost, payment?)")
def _can_pay(
    body: Body, at: Span, who: Syntax, cost: Syntax, how: Syntax | None = None
) -> Typed | None:
    return _run(body, at, paying.can_pay, *_arguments(body, at, who, cost, how))


@built_in("pay(player, cost, payment?)", True)
def _pay(body: Body, at: Span, who: Syntax, cost: Syntax, how: Syntax | None = None) -> None:
    payment, values = _arguments(body, at, who, cost, how)
    values = [Typed(body.fixed(value, at.place), value.type) for value in values]
    is_able = _run(body, at, paying.can_pay, payment, values)
    assert is_able is not None
    message = problem(
        "cannot-pay", "the player cannot pay `{text}`: test with `can_pay` first", text=cost.at.text
    )
    body.emit(ins.Assert(body.origin(at.place), is_able.expr, message))
    _run(body, at, paying.pay, payment, values)
