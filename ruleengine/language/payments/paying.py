"""The routines behind `can_pay` and `pay`."""

from __future__ import annotations

from ruleengine.document.readers import get
from ruleengine.i18n import msg_in
from ruleengine.language.lowering import counts, names, questions, statements, texts
from ruleengine.language.lowering.body import Lowered
from ruleengine.language.payments import choices, flow, picking, transfers
from ruleengine.language.payments.choices import Bill
from ruleengine.language.payments.offers import Payer
from ruleengine.language.payments.picking import marker
from ruleengine.language.payments.terms import Term
from ruleengine.language.symbols.entries import Typed, typed
from ruleengine.program.ir import expressions as ex
from ruleengine.program.ir import instructions as ins
from ruleengine.program.ir import prices
from ruleengine.program.ir.texts import STANDS_FOR, Phrase
from ruleengine.program.ir.values import NUMBER
from ruleengine.syntax import expressions as sx
from ruleengine.syntax import steps as st

_MOST_ASKED_SINGLY = 5
"""With more units than this left to choose, the payer may also say `cheapest`."""


def _is_one_purse(payer: Payer) -> bool:
    """With one source and at most one wild word, no search is needed."""
    if len(payer.sources) != 1:
        return False
    (source,) = payer.sources
    is_plain = not any(map(source.has, ("for", "price", "do"))) and source.has("spend")
    return is_plain and not payer.any and len(payer.wild) < 2


def _from_one_purse(payer: Payer) -> tuple[counts.Counts, Term, Term]:
    """What is paid in kind, how many units that leaves, and how many wild ones there are."""
    body, code = payer.body, payer.code
    held = counts.worked_out(body, payer.amount(payer.sources[0].goods), code.place)
    in_kind = [ex.ZERO if row in payer.wild else count for row, count in enumerate(held)]
    purse = Typed(counts.made(in_kind, payer.type), payer.type)
    paid = counts.worked_out(
        body, counts.each_word(body, "min", payer.due, purse, code.place), code.place
    )
    short = code(counts.total(body, payer.due, code.place)) - code(counts.added(paid, code.place))
    return paid, short, code(held[payer.wild[0]] if payer.wild else ex.ZERO)


def can_pay(payer: Payer) -> None:
    code = payer.code
    if _is_one_purse(payer):
        _, short, wilds = _from_one_purse(payer)
        code.give((short <= wilds) & (payer.money >= 0))
        return
    code.give(payer.money >= 0, code(counts.total(payer.body, payer.due, code.place)).equals(0))
    code.give(payer.bill()[0].is_payable() if payer.sources else code(ex.FALSE))


def pay(payer: Payer) -> None:
    """The caller has made sure that the cost can be paid."""
    if _is_one_purse(payer):
        _pay_from_one_purse(payer)
    elif payer.sources:
        bill, goods, effects = payer.bill()
        goods = payer.code.let(goods)
        plan = _choose_plan(payer, bill, goods, effects) if payer.payment.asks else bill.plan()
        _carry_out(payer, bill, goods, plan)
    if payer.payment.has("fee"):
        _change(payer, payer.payment.expression("money"), "-=", payer.fee)


def _prompt(payer: Payer) -> Phrase | None:
    written = get(payer.payment.node, "prompt")
    return None if written is None else texts.prompt(payer.body, written)


def _pay_from_one_purse(payer: Payer) -> None:
    body, code, source = payer.body, payer.code, payer.sources[0]
    in_kind, short, wilds = _from_one_purse(payer)
    paid = Typed(counts.made(in_kind, payer.type), payer.type)

    def with_wilds(amount: Typed) -> Typed:
        def topped_up(each: counts.Counts) -> ex.Expr:
            rest = code(counts.total(body, payer.due, code.place)) - code(
                counts.added(each, code.place)
            )
            return counts.made(
                [rest.expr if r in payer.wild else n for r, n in enumerate(each)], payer.type
            )

        return Typed(counts.opened(body, amount, topped_up), payer.type)

    if payer.wild and payer.payment.asks:
        paid = Typed(body.fixed(paid, code.place), payer.type)
        question = msg_in(
            "story",
            "Pay {amount}, or use {wild} in place of something?",
            amount=marker(0),
            wild=marker(1),
        )
        wild = typed(ex.Const(payer.wild[0], payer.word))
        prompt = _prompt(payer) or picking.worded(body, question, with_wilds(paid), wild)
        choice = picking.Choice(payer.player, paid, ex.ZERO, code.let(wilds - short).expr, prompt)
        kept = picking.by_units(body, choice, payer.payment.at, payer.is_hidden())
        paid = Typed(
            body.fixed(counts.each_word(body, "-", paid, kept, code.place), code.place), payer.type
        )
    transfers.transfer(body, with_wilds(paid), source.goods, source.expression("to"), source.at)


def _choose_plan(payer: Payer, whole: Bill, goods: Term, effects: Term) -> Term:
    """Takes what is certain, asks for one unit of the rest, and so on until all is paid."""
    body, code = payer.body, payer.code
    plan, effects = code.let(goods.fold("list", lambda _: 0)), code.let(effects)

    def add(more: Term) -> None:
        plan.set(plan.positions.fold("list", lambda e: plan[e] + more[e]))

    with code.loop() as paying:
        with code.loop() as settling:
            bill = whole.after(plan)
            certain = code.let(code.call(choices.certain, effects, *bill.arguments))
            code.leave(settling, choices.size(certain).equals(0))
            add(certain)
        picks = code.let(code.call(choices.picks, *bill.arguments))
        is_paid = picks.length.equals(0)
        if (
            not payer.is_hidden()
        ):  # Otherwise, to skip the question would tell the others something.
            code.leave(paying, is_paid)
        usual, picked = bill.plan(), code.let(0)
        origin, taken = body.origin(code.place), body.label()
        with body.aside() as following:
            branches = [
                _branch(payer, bill, goods, picks, picked, index, is_wild, taken)
                for index, source in enumerate(payer.sources)
                for is_wild in ((False, True) if payer.wild else (False,))
                if source.is_used_up or source.has("price")
            ]
            is_long = choices.size(usual) > _MOST_ASKED_SINGLY
            branches.append(ins.Branch(origin, "cheapest", body.label(), is_long.expr))
            body.mark(branches[-1].target)
            add(usual)
            body.code += [ins.Jump(origin, paying.again), taken]
            add(code.let(bill.only(picked, 1)))
        branches.append(ins.Branch(origin, "done", paying.done, is_paid.expr, declines=True))
        question = msg_in("story", "Pay {amount} with what?", amount=marker(0))
        prompt = _prompt(payer) or picking.worded(body, question, Typed(bill.need.expr, payer.type))
        name = questions.question_id(body, code.place, branches)
        body.code += [ins.Ask(origin, name, payer.player, tuple(branches), prompt), *following]
    return plan


def _branch(
    payer: Payer,
    bill: Bill,
    goods: Term,
    picks: Term,
    picked: Term,
    index: int,
    is_wild: bool,
    taken: int,
) -> ins.Branch:
    """The answers of one source: which of its items, which good, and what a wild one stands for."""
    body, code, source = payer.body, payer.code, payer.sources[index]
    supply, word = bill.offers.supply, bill.offers.word
    words = code(counts.every_word(body.context, payer.type))

    def is_here(e: Term) -> Term:
        wild = payer.among(payer.wild, words[goods[e] + 1])
        return payer.source_of(supply[e]).equals(index) & (wild if is_wild else ~wild)

    parts = [(payer.table.name, lambda e: words[goods[e] + 1])]
    if (each := payer.clause(index)) is not None:
        parts.insert(
            0, (each.name.name, lambda e: payer.items(index)[payer.position_of(supply[e])])
        )
    if is_wild:
        parts.append((STANDS_FOR, lambda e: words[word[e]]))
    fields: list[ins.Field] = []
    fitting = picks.where(is_here)
    for name, part in parts:
        values = fitting.fold("list", part).expr
        if each is not None and not fields:  # Analyses then see where the items come from.
            values = code(payer.listed(each).expr).where(code(values).has).expr
        with body.scope():
            fields.append(questions.field(body, name, Typed(values, values.type.sure), source.at))
        chosen = code(body.read(fields[-1].slot))
        fitting = fitting.where(lambda e, part=part, chosen=chosen: part(e).equals(chosen))  # type: ignore[misc]

    def best() -> Term:
        """A good pays for its own word before it pays for one that anything can."""
        return fitting.fold("least", lambda e: word[e].equals(goods[e] + 1).pick(0, 1))

    if source.has("price") and (money := _money_name(payer)):
        price = code.listed(code.once(best(), lambda e: flow.price_of(bill.offers, e, bill.need)))
        with body.scope():
            name = prices.field_name(money)
            fields.append(questions.field(body, name, typed(price.expr), source.at))
    branch = ins.Branch(
        body.origin(source.key.place), source.name, body.label(), fields=tuple(fields)
    )
    body.mark(branch.target)
    picked.set(best())
    body.emit(ins.Jump(body.origin(code.place), taken))
    return branch


def _money_name(payer: Payer) -> str | None:
    """None if `money` is not a variable, which is reported where it is paid from."""
    node = payer.payment.expression("money")
    found = None if node is None else names.resolve(payer.body, node)
    return None if found is None or isinstance(found, Typed) else found.family.name


def _carry_out(payer: Payer, bill: Bill, goods: Term, plan: Term) -> None:
    """Goes through each source's items, and spends, pays and runs steps for what is taken."""
    code, supply = payer.code, bill.offers.supply
    used = code.let(plan.positions.where(lambda e: plan[e] > 0))
    for index, source in enumerate(payer.sources):
        if not source.is_used_up and not source.has("price"):
            continue
        here = code.let(used.where(lambda e, i=index: payer.source_of(supply[e]).equals(i)))  # type: ignore[misc]
        places = code.let(here.fold("list", lambda e: payer.position_of(supply[e])))
        with code.each(payer.items(index).positions.where(places.has)) as position:
            _draw_on(payer, index, position, bill, goods, plan, here)


def _draw_on(
    payer: Payer, index: int, position: Term, bill: Bill, goods: Term, plan: Term, here: Term
) -> None:
    body, code, source = payer.body, payer.code, payer.sources[index]
    own = code.let(here.where(lambda e: payer.position_of(bill.offers.supply[e]).equals(position)))
    with payer.inside(index, position) as (slot, item):
        code(body.read(slot)).set(code(item))
        if source.has("price"):
            price = code.let(
                own.fold("sum", lambda e: plan[e] * flow.price_of(bill.offers, e, bill.need))
            )
            _change(payer, payer.payment.expression("money"), "-=", price)
            _change(payer, source.expression("paid_to"), "+=", price)

        def drawn(row: int) -> ex.Expr:
            return own.fold("sum", lambda e: plan[e], lambda e: goods[e].equals(row)).expr

        taken = Typed(ex.MakeList(tuple(map(drawn, range(len(payer.table.ids))))), payer.type)
        if source.has("spend"):
            transfers.transfer(body, taken, source.goods, source.expression("to"), source.at)
        if (steps := get(source.node, "do")) is not None:
            code(body.read(body.bind("used", payer.type))).set(code(taken.expr))
            body.steps(body.context.parser.block(steps))


def _change(payer: Payer, variable: sx.Syntax | None, op: str, by: Term) -> None:
    if variable is not None:
        value = Lowered(variable.at, variable, Typed(by.expr, NUMBER))
        statements.assign(payer.body, st.Assign(variable, op, value, source=variable.at))
