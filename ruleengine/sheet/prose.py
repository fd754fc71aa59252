"""Steps as sentences. Expressions stay as written, since any paraphrase would be less exact."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import replace

from ruleengine.document.nodes import Node, bare_name, entries_of
from ruleengine.i18n import Message, msg, msg_in
from ruleengine.program.ir.values import COMPARISONS
from ruleengine.sheet.model import Item
from ruleengine.sheet.texts import Texts, clauses, code, labelled, line
from ruleengine.syntax import GameCode, NodeVisitor, steps, walk
from ruleengine.syntax import expressions as sx


class Prose(NodeVisitor):
    """Each `visit_` method gives the items that tell of one step."""

    def __init__(self, game: GameCode, texts: Texts) -> None:
        self._parser, self._texts = game.parser, texts
        self._own_names = {s.name for s in game.sites if s.section in ("phases", "functions")}
        self._counters = self._left_out = _counters(game)
        self.names_a_winner = False
        """Whether any step put into words so far was a `win`."""

    def of(self, node: Node) -> list[Item]:
        return self._body(self._parser.block(node))

    def definition(self, heading: str, node: Node) -> Item:
        """A phase, a function or a column of steps. One plain expression is given as it stands."""
        body = self._parser.block(node)
        if (value := body.value()) and not self._is_step(value):
            return Item(self._texts.described(heading, [_code(value)]))
        match body.steps:
            case (steps.Do(source=source, body=inner),) if source is node:
                return self._texts.item(heading, node, self._body(inner))
        return Item(heading, tuple(self._body(body)))

    def triggers(self, node: Node | None) -> Iterator[Item]:
        for trigger in self._parser.triggers(node).triggers if node else ():
            yield from self.visit(trigger)

    def _body(self, block: steps.Block | None) -> list[Item]:
        """Counting for a metric is no rule, so it is left out unless it is all that happens."""
        if block is None:
            return []
        items: list[Item] = self.visit(block)
        if not items:
            self._left_out = set()
            items, self._left_out = self.visit(block), self._counters
        return items

    def _noted(self, written: steps.Written, items: list[Item]) -> list[Item]:
        """Puts a step's `about` and `rule` on its first item."""
        if not items or not (written.notes.about or written.notes.rule):
            return items
        notes = self._texts.item(
            "", None if isinstance(written.source, sx.Span) else written.source
        )
        about = f"{notes.about} {items[0].about}".strip()
        rule = ", ".join(filter(None, (notes.rule, items[0].rule)))
        return [replace(items[0], about=about, rule=rule), *items[1:]]

    def visit_Block(self, node: steps.Block) -> list[Item]:
        return [item for step in node.steps for item in self._noted(step, self.visit(step))]

    def visit_Do(self, node: steps.Do) -> list[Item]:
        return self._body(node.body)

    def visit_If(self, node: steps.If) -> list[Item]:
        items: list[Item] = []
        for arm in node.arms:
            if arm.test is None:
                head = msg_in("sheet", "Otherwise:")
            elif items:
                head = msg_in("sheet", "Otherwise, if {test}:", test=_code(arm.test))
            else:
                head = msg_in("sheet", "If {test}:", test=_code(arm.test))
            if inside := self.visit(arm.body) if node.is_inline else self._body(arm.body):
                items += self._noted(arm, [under(head, inside)])
        return items

    def visit_For(self, node: steps.For) -> list[Item]:
        inside = self.visit(node.body) if node.is_inline else self._body(node.body)
        return (
            [under(msg_in("sheet", "For each {items}:", items=_code(node.each)), inside)]
            if inside
            else []
        )

    def visit_While(self, node: steps.While) -> list[Item]:
        return [under(msg("As long as {test}:", test=_code(node.test)), self._body(node.body))]

    def visit_Repeat(self, node: steps.Repeat) -> list[Item]:
        if node.times and node.until:
            head = msg(
                "Up to {times} times, until {test}:",
                times=_code(node.times),
                test=_code(node.until),
            )
        elif node.times:
            head = msg_in("sheet", "{times} times:", times=_code(node.times))
        elif node.until:
            head = msg("Again and again, until {test}:", test=_code(node.until))
        else:
            head = msg("Again and again:")
        return [under(head, self._body(node.body))]

    def visit_Turns(self, node: steps.Turns) -> list[Item]:
        if node.until:
            head = msg(
                "Each {players} takes a turn, round and round until {test}:",
                players=_code(node.each),
                test=_code(node.until),
            )
        else:
            head = msg("Each {players} takes a turn, round and round:", players=_code(node.each))
        return [under(head, self._body(node.body))]

    def visit_Together(self, node: steps.Together) -> list[Item]:
        return [
            under(
                msg(
                    "At the same time, unseen by the others, each {players}:",
                    players=_code(node.each),
                ),
                self._body(node.body),
            )
        ]

    def visit_Ask(self, node: steps.Ask) -> list[Item]:
        return [self._question(msg_in("sheet", "Ask {player}", player=_code(node.player)), node)]

    def visit_React(self, node: steps.React) -> list[Item]:
        return [
            self._question(
                msg("Going round until all pass, ask each {players}", players=_code(node.each)),
                node,
            )
        ]

    def _question(self, head: Message, node: steps.Question) -> Item:
        only = None if node.has_named_answers else node.answers[0]
        items = _choices(only) if only else []
        if node.look:
            items.append(line(msg("They see what they choose among.")))
        if isinstance(node, steps.Ask) and node.decline and (not only or only.choices):
            items.append(line(msg("They may decline.")))
        if node.secret:
            items.append(line(msg("The answer is secret.")))
        if only is None:
            items += map(self._named_answer, node.answers)
        elif (then := self._body(only.body)) and node.decline:
            items.append(
                under(msg("If they choose:") if only.choices else msg("If they agree:"), then)
            )
        else:
            items += then
        if node.otherwise is not None:
            items.append(
                under(msg("If they decline, or cannot answer:"), self._body(node.otherwise))
            )
        return Item(labelled(head, self._texts.text(node.prompt)).strip(), tuple(items))

    def _named_answer(self, answer: steps.Answer) -> Item:
        parts = [msg_in("sheet", "Answer “{answer}”", answer=self._texts.name(answer.name.text))]
        if answer.condition:
            parts.append(msg_in("sheet", "only if {test}", test=_code(answer.condition)))
        item = Item(clauses(parts), (*_choices(answer), *self._body(answer.body)))
        return self._noted(answer, [item])[0]

    def visit_Trigger(self, node: steps.Trigger) -> list[Item]:
        event = code(node.event.text)
        parts = [
            {
                "after": msg_in("sheet", "After {event}", event=event),
                "instead": msg_in("sheet", "Instead of {event}", event=event),
                "modify": msg("When working out {event}", event=event),
            }[node.timing]
        ]
        if node.zones:
            parts.append(
                msg(
                    "while this is in {zones}",
                    zones=code(", ".join(zone.text for zone in node.zones)),
                )
            )
        if node.when:
            parts.append(msg_in("sheet", "only if {test}", test=_code(node.when)))
        does = (
            [line(msg("The result is {value}.", value=_code(node.value)))]
            if node.value
            else self._body(node.body)
        )
        return self._noted(node, [Item(labelled(clauses(parts), "").strip(), tuple(does))])

    def visit_Say(self, node: steps.Say) -> list[Item]:
        text = self._texts.text(node.text)
        if node.audience:
            return [
                line(
                    msg_in(
                        "sheet", "Tell {players} “{text}”", text=text, players=_code(node.audience)
                    )
                )
            ]
        return [line(msg_in("sheet", "Say “{text}”", text=text))]

    def visit_End(self, node: steps.End) -> list[Item]:
        return [line(msg("The game ends: {ending}.", ending=self._texts.heading(node.ending.text)))]

    def visit_Assign(self, node: steps.Assign) -> list[Item]:
        if node.target.at.text in self._left_out:
            return []
        name, value = _code(node.target), _code(node.value)
        sentences = {
            "=": msg("Set {name} to {value}.", name=name, value=value),
            "+=": msg("Add {value} to {name}.", name=name, value=value),
            "-=": msg("Take {value} from {name}.", name=name, value=value),
            "*=": msg("Multiply {name} by {value}.", name=name, value=value),
        }
        if node.until:
            phase = self._texts.heading(node.until.text)
            lasts = msg("This lasts until the end of {phase}.", phase=phase)
            return [line(msg("{sentence} {more}", sentence=sentences[node.op], more=lasts))]
        return [line(sentences[node.op])]

    def visit_Let(self, node: steps.Let) -> list[Item]:
        return [line(msg("Let {name} be {value}.", name=_code(node.name), value=_code(node.value)))]

    def visit_Return(self, node: steps.Return) -> list[Item]:
        return [
            line(
                msg("The result is {value}.", value=_code(node.value))
                if node.value
                else msg("Skip the rest.")
            )
        ]

    def visit_Keyword(self, node: steps.Keyword) -> list[Item]:
        if node.word in self._own_names:
            return [line(msg("Do {step}.", step=self._texts.heading(node.word)))]
        sentences = {
            "break": msg("Stop repeating."),
            "continue": msg("Go on to the next time round."),
            "nothing": msg("Nothing happens."),
        }
        return [line(sentences[node.word])]

    def visit_Action(self, node: steps.Action) -> list[Item]:
        call, written = node.expression, node.expression.at.text
        if bare_name(written) in self._own_names:
            return [line(msg("Do {step}.", step=self._texts.heading(written)))]
        match call:
            case sx.Call(callee=sx.Name(name="say"), arguments=(sx.Quoted() as text,)):
                return [
                    line(
                        msg_in(
                            "sheet", "Say “{text}”", text=self._texts.translated(text.at.text[1:-1])
                        )
                    )
                ]
            case sx.Call(callee=sx.Name(name="win")):
                self.names_a_winner = True
        return [line(_built_in(call) or msg("Do {step}.", step=code(written)))]

    def _is_step(self, value: sx.Syntax) -> bool:
        """Whether it is surely something to do. A call to the game's own function may be a sum."""
        match value:
            case sx.Conditional():
                return self._is_step(value.then)
            case sx.Comprehension():
                return self._is_step(value.item)
            case sx.Call() if value.callee.at.text not in self._own_names:
                return _built_in(value) is not None
        return False


def _code(node: sx.Syntax | sx.Clause) -> str:
    """As the designer wrote it."""
    if not isinstance(node, sx.Clause):
        return code(node.at.text)
    test = f" if {node.condition.at.text}" if node.condition else ""
    return code(f"{node.name.name} in {node.source.at.text}{test}")


def _choices(answer: steps.Answer) -> list[Item]:
    picks = ((code(choice.name.text), _code(choice.value)) for choice in answer.choices)
    items = [
        line(msg("They choose {name} from {items}.", name=name, items=source))
        for name, source in picks
    ]
    return (
        [*items, line(msg("The choice must meet {test}.", test=_code(answer.where)))]
        if answer.where
        else items
    )


def _built_in(call: sx.Syntax) -> Message | None:
    if not isinstance(call, sx.Call):
        return None
    last = call.arguments[-1] if call.arguments else None
    is_test = isinstance(last, sx.Binary) and last.op in (*COMPARISONS, "in", "not in", "and", "or")
    match call.callee.at.text, *map(_code, call.arguments):
        case "reveal", test if is_test:
            return msg("Tell everyone whether {test}.", test=test)
        case "look", player, test if is_test:
            return msg("Tell only {player} whether {test}.", player=player, test=test)
        case "transfer", amount, source, to:
            return msg("Move {amount} from {source} to {to}.", amount=amount, source=source, to=to)
        case "pay", player, cost, *_:
            return msg("{player} pays {cost}.", player=player, cost=cost)
        case "remember_position", player:
            return msg("Note this position, with {player} to move.", player=player)
        case ("remember_position",):
            return msg("Note this position.")
        case ("forget_positions",):
            return msg("Forget the positions that were noted.")
        case "shuffle", zone:
            return msg("Shuffle {zone}.", zone=zone)
        case "move", pieces, zone:
            return msg("Move {pieces} to {zone}.", pieces=pieces, zone=zone)
        case "move", pieces, zone, position:
            return msg(
                "Put {pieces} into {zone}, at position {position} from the bottom.",
                pieces=pieces,
                zone=zone,
                position=position,
            )
        case "move_under", pieces, zone:
            return msg("Put {pieces} under {zone}.", pieces=pieces, zone=zone)
        case "deal", source, zone:
            return msg("Deal one from {source} to {zone}.", source=source, zone=zone)
        case "deal", source, zone, number:
            return msg(
                "Deal {number} from {source} to {zone}.", source=source, zone=zone, number=number
            )
        case "reveal", secret:
            return msg("Show {secret} to everyone.", secret=secret)
        case "look", player, secret:
            return msg("{player} looks at {secret}.", player=player, secret=secret)
        case "win", player:
            return msg("{player} wins.", player=player)
    return None


def _counters(game: GameCode) -> set[str]:
    """The metrics that the rules only ever add to."""
    sites = (site for site in (*game.sites, *game.expression_sites) if site.section != "metrics")
    reads: Counter[str] = Counter()
    for node in (node for site in sites for node in walk(game.tree(site))):
        match node:
            case steps.Assign(target=sx.Name(name=name), op="+="):
                reads[name] -= 1
            case sx.Name(name=name):
                reads[name] += 1
    return {name for name in entries_of(game.root.entries.get("metrics")) if not reads[name]}


def under(head: Message, steps: Iterable[Item]) -> Item:
    """A single plain step goes on the same line as its condition or loop."""
    heading, items = str(head), tuple(steps)
    if len(items) != 1 or items[0].items:
        return Item(heading, items)
    step = items[0].text[:1].lower() + items[0].text[1:]
    return replace(
        items[0], text=str(msg_in("sheet", "{heading} {step}", heading=heading, step=step))
    )
