"""`ask` and `react`: the answers on offer, and what follows each."""

from __future__ import annotations

from msgspec.structs import replace

from ruleengine.diagnostics import Place, error, suggest
from ruleengine.document.nodes import Mapping, Node, Scalar
from ruleengine.language import constants, expressions, steps, tables, texts
from ruleengine.language.body import Body, Code
from ruleengine.language.catalog import Typed, check_name, entries, get, text_at
from ruleengine.language.coercion import as_list, coerce
from ruleengine.program.ir import expressions as ex
from ruleengine.program.ir import instructions as ins
from ruleengine.program.ir.values import BOOL, NONE, NUMBER, PLAYER
from ruleengine.syntax import expressions as sx

MOST_FIELDS = 8


def ask(body: Body, node: Mapping) -> None:
    player = expressions.expect(body, expressions.read(node.entries["ask"]), PLAYER)
    _question(body, node, node.entries["ask"].place, player, None)


def react(body: Body, node: Mapping) -> None:
    """Goes round, asking each player, until all have passed in a row."""
    head = node.entries["react"]
    with steps.rounds(body, node, "react") as (player, busy):
        seat = coerce(body, player, PLAYER, steps.clause(head).name.at)
        _question(body, node, head.place, seat.expr, busy)


def _question(
    body: Body, node: Mapping, place: Place, player: ex.Expr, on_answer: ins.Instruction | None
) -> None:
    keys = node.entries
    prompt = texts.phrase(body, keys["prompt"]) if "prompt" in keys else None
    decline = _decline(node, on_answer is not None)
    done = body.label()
    branches: list[ins.Branch] = []
    following: Code = []

    def add(name: str, where: Place, answer: Node, then: Node | None, say: Node | None) -> None:
        with body.scope(), body.aside() as code:
            branch = _branch(body, name, where, answer, answer is not node)
            body.code += [branch.target] + ([on_answer] if on_answer else [])
            if say is not None:
                hidden = text_at(node, "secret") == "true"
                audience = ex.MakeList((player,)) if hidden else None
                body.emit(
                    ins.Say(body.origin(say.place, "action"), texts.phrase(body, say), audience)
                )
            steps.lower(body, then)
            body.emit(ins.Jump(body.origin(where), done))
        branches.append(replace(branch, narrated=say is not None))
        following.extend(code)

    if "answers" in keys:
        for key, answer in entries(keys["answers"]):
            check_name(key.text, key.place)
            is_empty = isinstance(answer, Scalar) and answer.value is None
            then = get(answer, "do") if isinstance(answer, Mapping) or is_empty else answer
            add(key.text, key.place, answer, then, get(answer, "say") or keys.get("say"))
    else:
        add("" if "choose" in keys else "yes", place, node, keys.get("then"), keys.get("say"))
    fields = () if "answers" in keys else branches[0].fields
    if decline is not None:
        if decline in (branch.name for branch in branches):
            raise error(place, f"this question has two answers called `{decline}`")
        branches.append(ins.Branch(body.origin(place, "action"), decline, body.label()))
        with body.aside() as code:
            body.mark(branches[-1].target)
            body.code += [
                ins.SetLocal(body.origin(place), field.slot, ex.Const(NONE)) for field in fields
            ]
            steps.block(body, keys.get("else"))
        following.extend(code)
    elif "else" in keys:
        hint = "add `optional: true`"
        raise error(keys["else"].place, "`else` runs when the player passes, but they cannot", hint)
    question = ins.Ask(
        body.origin(place, "action"),
        text_at(node, "id") or question_id(body, place, branches),
        player,
        tuple(branches),
        prompt,
        look=text_at(node, "look") == "true",
        secret=text_at(node, "secret") == "true",
    )
    body.code += [question, *following, done]
    for field in fields:
        type_ = body.locals[field.slot] = field.type.maybe if decline else field.type
        body.scopes[-1][field.name] = Typed(body.read(field.slot), type_)


def _decline(node: Mapping, is_reaction: bool) -> str | None:
    """The name of the answer that turns the question down, if it has one."""
    optional = text_at(node, "optional")
    if optional not in (None, "true", "false", "yes", "no"):
        check_name(optional or "", node.entries["optional"].place)
        return optional
    if "choose" not in node.entries and "answers" not in node.entries:
        return "no"
    return "pass" if is_reaction or optional in ("true", "yes") else None


def question_id(body: Body, place: Place, branches: list[ins.Branch]) -> str:
    """Named after its phase and first answer, so that it survives edits elsewhere."""
    catalog = body.catalog
    body.catalog.used_texts.update(branch.name for branch in branches)
    if place not in catalog.questions:
        first = branches[0]
        stem = f"{body.name}.{first.name or first.fields[0].name}"
        catalog.question_counts[stem] += 1
        count = catalog.question_counts[stem]
        catalog.questions[place] = stem if count == 1 else f"{stem}_{count}"
    return catalog.questions[place]


def _branch(body: Body, name: str, place: Place, node: Node, has_own_if: bool) -> ins.Branch:
    def test(key: str) -> ex.Expr | None:
        found = get(node, key)
        return expressions.stepless(body, expressions.read(found), BOOL).expr if found else None

    body.catalog.used_texts.add(name)
    condition = test("if") if has_own_if else None
    fields = {key.text: _field(body, key, source) for key, source in entries(get(node, "choose"))}
    if len(fields) > MOST_FIELDS:
        message = f"one answer can choose at most {MOST_FIELDS} things"
        raise error(place, message, "ask for the rest in a second question")
    if not name and not fields:
        raise error(place, "`choose` lists nothing to choose")
    for key, bounds in entries(get(node, "range")):
        if key.text not in fields or fields[key.text].type != NUMBER:
            message = f"`{key.text}` is not a number that this answer chooses"
            raise error(key.place, message, suggest(key.text, fields))
        values = constants.numbers(body.catalog, bounds)
        fields[key.text] = replace(fields[key.text], bounds=(min(values), max(values)))
    return ins.Branch(
        body.origin(place, "action"),
        name,
        body.label(),
        condition,
        tuple(fields.values()),
        test("where"),
    )


def _field(body: Body, key: Scalar, node: Node) -> ins.Field:
    check_name(key.text, key.place)
    body.catalog.used_texts.add(key.text)
    syntax = expressions.read(node)
    if isinstance(syntax, sx.ListOf) and _are_new_words(body, syntax):
        tables.add_enum(
            body.catalog, key.text, key.place, [Scalar(i.at.text, i.at.place) for i in syntax.items]
        )
    if (each := sx.as_clause(syntax)) and each.condition is None:
        syntax = each.source
    return field(body, key.text, expressions.stepless(body, syntax), syntax.at)


def _are_new_words(body: Body, syntax: sx.ListOf) -> bool:
    """A list of words that mean nothing yet declares them."""
    catalog = body.catalog
    return bool(syntax.items) and all(
        isinstance(item, sx.Name)
        and item.name not in ("true", "false", "none")
        and item.name not in catalog.words
        and item.name not in catalog.options
        and (None, item.name) not in catalog.families
        and body.scope_of(item.name) is None
        for item in syntax.items
    )


def field(body: Body, name: str, source: Typed, at: sx.Span) -> ins.Field:
    source = as_list(body, source, at)
    if source.type.base in ("text", "unknown"):
        noun = body.catalog.describe(source.type)
        raise error(at.place, f"cannot choose from {noun}", "list ids, unquoted")
    source = coerce(body, source, source.type.sure, at)
    type_ = source.type.item
    twins = type_.base == "piece" and any(n > 1 for n in body.catalog.tables[type_.table].copies)
    may_repeat = twins or not _is_distinct(source.expr)
    return ins.Field(name, body.bind(name, type_), type_, source.expr, may_repeat)


def _is_distinct(source: ex.Expr) -> bool:
    match source:
        case ex.Const(value=tuple() as values):
            return len(set(values)) == len(values)
        case ex.Range() | ex.Contents():
            return True
        case ex.Fold(op="list"):
            return ex.is_local(source.body, source.slot) and _is_distinct(source.source)
        case ex.Fold(op="sort"):
            return _is_distinct(source.source)
        case ex.Either():
            return _is_distinct(source.then) and _is_distinct(source.otherwise)
    return False
