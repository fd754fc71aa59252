"""An answer that holds a set is given in steps: one pick, or one other field, at a time.

The question's own `Ask` offers the first step beside the other answers. Each later step has an
`Ask` that `continues` it. A step is offered only if the answer can still be finished.
"""

from __future__ import annotations

from msgspec.structs import replace

from ruleengine.diagnostics import Place, error
from ruleengine.i18n import msg, problem
from ruleengine.language.builders.routine import Code
from ruleengine.language.lowering import targets
from ruleengine.language.lowering.body import Body
from ruleengine.language.lowering.coercion import coerce
from ruleengine.language.lowering.relocation import free_slots, relocated
from ruleengine.language.lowering.set_search import ListSearch, SetSearch, SubsetSearch
from ruleengine.language.symbols.entries import Typed
from ruleengine.program.ir import expressions as ex
from ruleengine.program.ir import instructions as ins
from ruleengine.program.ir.shorthands import contains, is_filled, nothing
from ruleengine.program.ir.texts import Phrase, Text
from ruleengine.program.ir.values import BOOL, NUMBER, PLAYER, Type
from ruleengine.program.limits import LIST_LENGTH
from ruleengine.syntax import expressions as sx

DONE = "done"


class SetField(ins.Field, frozen=True):
    """A field whose value is a list. `asking` replaces it, so no program has one."""

    place: Place | None = None
    sizes: tuple[ex.Expr, ex.Expr] | None = None
    """For subsets of the source, the fewest and most items. Else the source is a list of lists."""
    condition: ex.Expr | None = None
    """The `if` of `s in subsets(...) if ...`."""


def subsets_field(body: Body, name: str, node: sx.Syntax) -> SetField | None:
    """The field, if the syntax is a call of `subsets`, alone or with a filter."""
    call, clause = _unfiltered(node)
    arguments = _arguments_of_subsets(body, call)
    if arguments is None:
        return None
    items, sizes = subsets_of(body, *arguments)
    slot, condition = body.slot(items.type, name), None
    chosen = Typed(body.read(slot), items.type)
    if clause and clause.condition:
        with body.scope():
            body.scopes[-1][clause.name.name] = chosen
            condition = body.stepless(clause.condition, BOOL).expr
    body.scopes[-1][name] = chosen
    return SetField(
        name, slot, items.type, items.expr, place=call.at.place, sizes=sizes, condition=condition
    )


def listed_in(body: Body, node: sx.Syntax) -> sx.Syntax:
    """The list whose subsets the syntax gives, or else the syntax itself."""
    arguments = _arguments_of_subsets(body, _unfiltered(node)[0])
    return arguments[0] if arguments else node


def _unfiltered(node: sx.Syntax) -> tuple[sx.Syntax, sx.Clause | None]:
    """For `x in items if test`, in brackets or not: the items, and that clause."""
    only = node.items[0] if isinstance(node, sx.ListOf) and len(node.items) == 1 else node
    clause = sx.as_clause(only)
    source = clause.source if clause else node
    while isinstance(source, sx.Group) and type(source) is sx.Group:
        source = source.inner
    return source, clause


def _arguments_of_subsets(body: Body, call: sx.Syntax) -> tuple[sx.Syntax, ...] | None:
    if "subsets" in body.symbols.functions:
        return None
    match call:
        case sx.Call(callee=sx.Name(name="subsets"), arguments=arguments):
            pass
        case sx.Call(callee=sx.Member(owner=owner, name=sx.Name(name="subsets"))):
            if any("subsets" in table.code for table in body.symbols.tables):
                return None
            arguments = owner, *call.arguments
        case _:
            return None
    return arguments if 1 <= len(arguments) <= 3 else None


def subsets_of(
    body: Body, items: sx.Syntax, *sizes: sx.Syntax
) -> tuple[Typed, tuple[ex.Expr, ex.Expr]]:
    """The list and the fewest and most items, from the arguments of `subsets`."""
    with body.aside() as steps:
        source = body.items(items)
    if steps:
        body.stepless(items)  # Reports them.
    source = _choosable(body, source, items.at)
    if len(sizes) == 1 and isinstance(span := sizes[0], sx.Binary) and span.op == "..":
        sizes = span.left, span.right
    given = [body.stepless(size, NUMBER).expr for size in sizes]
    fewest, most = (given[0], given[-1]) if given else (ex.Const(0), ex.Const(LIST_LENGTH))
    match fewest, most:
        case ex.Const(int(low)), ex.Const(int(high)) if not 0 <= low <= high:
            message = problem(
                "impossible-sizes",
                "no set has from {fewest} to {most} items",
                fewest=low,
                most=high,
            )
            hint = msg("put the smaller size first, as in `subsets(hand, 1, 5)`")
            raise error(sizes[0].at.place, message, hint)
    return source, (fewest, most)


def lists_field(body: Body, name: str, lists: Typed, at: sx.Span) -> SetField:
    """The field for one of the inner lists of a list of lists."""
    type_ = lists.type.inner
    _choosable(body, Typed(ex.Const((), type_), type_), at)
    return SetField(name, body.bind(name, type_), type_, lists.expr, place=at.place)


def _choosable(body: Body, items: Typed, at: sx.Span) -> Typed:
    if items.type.base in ("text", "key", "unknown"):
        noun = body.symbols.describe(items.type)
        message = problem("nothing-to-choose", "cannot choose from {type}", type=noun)
        raise error(at.place, message, msg("list ids, unquoted"))
    return coerce(body, items, items.type.sure, at)


def after_a_pass(field: ins.Field) -> ex.Const:
    """What a name under `choose` holds if the player passed: `none`, or for a set, no items."""
    return nothing(field.type)


def asking(body: Body, question: ins.Ask) -> Code:
    """The instructions that ask a question. With no set among its fields, that is just itself."""
    if not any(map(_has_set, question.branches)):
        return targets.ask(body, question)
    branches: list[ins.Branch] = []
    with body.aside() as code:
        for branch in question.branches:
            branches += _Steps(body, question, branch).write() if _has_set(branch) else [branch]
    steps = replace(question, branches=tuple(branches)), *code
    return [
        s
        for step in steps
        for s in (targets.ask(body, step) if isinstance(step, ins.Ask) else [step])
    ]


def _has_items(source: ex.Expr) -> ex.Expr:
    """A range may be too wide to list."""
    if isinstance(source, ex.Range):
        return ex.Compare("<=", source.low, source.high)
    return is_filled(source)


def _has_set(branch: ins.Branch) -> bool:
    return any(isinstance(field, SetField) for field in branch.fields)


class _Steps:
    """One kind of answer that holds a set."""

    def __init__(self, body: Body, question: ins.Ask, branch: ins.Branch) -> None:
        self._body, self._question, self._branch = body, question, branch
        self._place, self._origin = branch.place, body.origin(branch.place)
        self._tests: dict[int, ex.Expr | None] = {}
        """By slot, for a single value: whether the answer can be finished after that field."""
        self._searches: dict[int, SetSearch] = {}
        test = branch.where
        for field in reversed(branch.fields):
            test = self._prepare(field, test, field is branch.fields[0])

    def _prepare(self, field: ins.Field, test: ex.Expr | None, is_first: bool) -> ex.Expr | None:
        """Gives whether the field has any value that passes the test."""
        body, place = self._body, self._place
        if not isinstance(field, SetField):
            self._tests[field.slot], slot = test, body.slot(field.type)
            if field.slot not in free_slots(test or ex.TRUE):
                return self._copy(ex.Logic("and", _has_items(field.source), test or ex.TRUE))
            own = relocated(test or ex.TRUE, body.locals, body, {field.slot: slot})
            return ex.Fold("any", self._copy(field.source), slot, None, own, place)
        if field.type.base == "target":
            message = problem("set-of-targets", "a set cannot hold both pieces and players")
            raise error(field.place or place, message, msg("pick them with `choose_some`"))
        if field.condition is not None:
            test = ex.Logic("and", field.condition, test) if test else field.condition
        source = Typed(field.source, field.type if field.sizes else field.type.nest)
        known = (
            body,
            source,
            ex.Local(field.slot, field.type),
            test or ex.TRUE,
            field.place or place,
        )
        search = SubsetSearch(*known, field.sizes) if field.sizes else ListSearch(*known)
        self._searches[field.slot] = search
        if is_first:
            return None
        no_picks = nothing(field.type)
        can_start = is_filled(search.next_picks(no_picks, wants_all=False))
        if search.may_be_empty:
            can_start = ex.Logic("or", search.is_legal(no_picks), can_start)
        return self._copy(can_start)

    def _copy(self, node: ex.Expr) -> ex.Expr:
        """The same value, with locals of its own, so that it can stand beside the original."""
        return relocated(node, self._body.locals, self._body, {})

    def write(self) -> list[ins.Branch]:
        """Emits the later steps, and gives the branches for the first."""
        body, (first, *later) = self._body, self._branch.fields
        opening = self._opening_picks(first) if isinstance(first, SetField) else self._value(first)
        for field in later:
            if isinstance(field, SetField):
                self._assign(field.slot, ex.Const((), field.type))
                self._picks(field)
            else:
                body.emit(self._continuing(step := self._step_for(field)))
                body.mark(step.target)
        body.emit(self._telling())
        body.emit(ins.Jump(self._origin, self._branch.target))
        return [replace(each, condition=self._guarded(each.condition)) for each in opening]

    def _guarded(self, test: ex.Expr | None) -> ex.Expr | None:
        own = self._branch.condition
        return ex.Logic("and", self._copy(own), test) if own and test else own or test

    def _value(self, field: ins.Field) -> list[ins.Branch]:
        step = self._step_for(field)
        self._body.mark(step.target)
        return [step]

    def _step_for(self, field: ins.Field) -> ins.Branch:
        return self._step(self._branch.name, (field,), where=self._tests[field.slot])

    def _opening_picks(self, field: SetField) -> list[ins.Branch]:
        body, search = self._body, self._searches[field.slot]
        no_picks, offer = nothing(field.type), body.local(field.type)
        pick = self._pick(field, offer)
        source = ex.Let(offer.slot, self._copy(search.next_picks(no_picks)), pick.source)
        steps = [self._step(self._branch.name, (replace(pick, source=source),))]
        body.mark(steps[0].target)
        self._assign(field.slot, ex.MakeList((body.read(pick.slot),)))
        finished = self._picks(field, search.may_be_empty)
        if finished is not None:
            is_taken = any(each.name == DONE for each in self._question.branches)
            name = self._branch.name or ("nothing" if is_taken else DONE)
            empty = self._step(name, (), self._copy(search.is_legal(no_picks)))
            origin = replace(empty.origin, place=self._question.place)
            steps.append(
                replace(empty, origin=origin, target=finished, declines=not self._branch.name)
            )
        return steps

    def _picks(self, field: SetField, has_shortcut: bool = False) -> int | None:
        """Asks for picks until the set is done. The shortcut is a label that leaves it empty."""
        body, search = self._body, self._searches[field.slot]
        picked, offer = ex.Local(field.slot, field.type), body.local(field.type)
        again, shortcut = body.label(), body.label()
        pick = self._pick(field, offer)
        more = self._step(self._branch.name, (pick,))
        stop = replace(self._step(DONE, (), self._copy(search.is_legal(picked))), declines=True)
        body.mark(again)
        self._assign(offer.slot, self._copy(search.next_picks(picked)))
        body.emit(ins.JumpUnless(self._origin, is_filled(offer), stop.target))
        body.code += [self._continuing(more, stop, picked=picked), more.target]
        self._assign(
            field.slot, ex.Concat(picked, ex.MakeList((body.read(pick.slot),)), self._place)
        )
        body.emit(ins.Jump(self._origin, again))
        if has_shortcut:
            body.mark(shortcut)
            self._assign(field.slot, ex.Const((), field.type))
        body.mark(stop.target)
        self._assign(field.slot, self._copy(search.whole(picked)))
        return shortcut if has_shortcut else None

    def _pick(self, field: SetField, offer: ex.Local) -> ins.Field:
        """A filter of the designer's own list, so analyses see where the items come from."""
        body, type_ = self._body, field.type.item
        each, pick = body.local(type_), body.local(type_)
        candidates = self._copy(self._searches[field.slot].candidates())
        source = ex.Fold("list", candidates, each.slot, contains(offer, each), each, self._place)
        return ins.Field(field.name, pick.slot, type_, source, bounds=field.bounds)

    def _step(
        self,
        name: str,
        fields: tuple[ins.Field, ...],
        condition: ex.Expr | None = None,
        where: ex.Expr | None = None,
    ) -> ins.Branch:
        label = self._body.label()
        return ins.Branch(self._branch.origin, name, label, condition, fields, where, is_step=True)

    def _continuing(self, *steps: ins.Branch, picked: ex.Local | None = None) -> ins.Ask:
        prompt = self._question.prompt
        return replace(
            self._question,
            origin=self._origin,
            player=self._copy(self._question.player),
            prompt=prompt and replace(prompt, arguments=tuple(map(self._copy, prompt.arguments))),
            branches=steps,
            picked=picked,
            continues=True,
        )

    def _telling(self) -> ins.Say:
        question, fields = self._question, self._branch.fields
        values = (self._copy(question.player), *(ex.Local(f.slot, f.type) for f in fields))
        types: tuple[Type, ...] = (PLAYER, *(field.type for field in fields))
        bare = tuple(ins.Field(f.name, f.slot, f.type, ex.Const((), f.type.listed)) for f in fields)
        whole = replace(self._branch, target=0, condition=None, fields=bare, where=None)
        phrase = Phrase(Text({self._body.context.language: ()}), values, types)
        audience = ex.MakeList((self._copy(question.player),)) if question.secret else None
        return ins.Say(self._origin, phrase, audience, answer=replace(question, branches=(whole,)))

    def _assign(self, slot: int, value: ex.Expr) -> None:
        self._body.emit(ins.SetLocal(self._origin, slot, value))
