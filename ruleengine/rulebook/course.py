"""The course of a game in its own words: each phase's `about` texts, questions and answers."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, field

from ruleengine.definition import Document
from ruleengine.document.nodes import Node, Sequence, bare_name, entries_of
from ruleengine.engine import BeforePlay, RuleFault
from ruleengine.i18n import msg, msg_in, one_of
from ruleengine.language import Printed
from ruleengine.program.analysis.call_graph import CallGraph
from ruleengine.program.analysis.effects import Effects
from ruleengine.program.ir import expressions as ex
from ruleengine.program.ir import instructions as ins
from ruleengine.program.ir.texts import Phrase
from ruleengine.program.ir.values import Type
from ruleengine.rulebook.model import Block, Listing, Paragraph, Run, bullets, paragraph
from ruleengine.rulebook.words import Words, capitalised

_CARDS = "card_questions"


@dataclass
class Part:
    id: str
    title: str
    blocks: list[Block]
    names: list[str] = field(default_factory=list)
    """What it explains, besides its id."""


class Course:
    def __init__(self, document: Document, printed: Printed, words: Words) -> None:
        self._root, self._words = document.root, words
        self._program = printed.program
        self._table, self._effects = BeforePlay(self._program), Effects(self._program)
        self._bodies = {"play": self._root.entries["play"]} | {
            bare_name(name): body
            for section in ("phases", "functions")
            for name, body in entries_of(self._root.entries.get(section)).items()
        }
        self._asked: dict[str, dict[str, ins.Ask]] = {}
        """By phase or function in the order of play, and then by the question's id."""
        self._gather()

    def _gather(self) -> None:
        calls, seen = CallGraph(self._program), set()
        waiting = [(self._program.main, "play")]
        while waiting:
            number, owner = waiting.pop()
            if number in seen:
                continue
            seen.add(number)
            routine = self._program.routines[number]
            if routine.kind in ("phase", "function") and routine.name in self._bodies:
                owner = routine.name
            asked = self._asked.setdefault(owner, {})
            for step in (step for step in routine.code if isinstance(step, ins.Ask)):
                home = self._asked.setdefault(_CARDS, {}) if step.origin.row else asked
                home.setdefault(step.id, step)
            waiting += [(callee, owner) for callee in reversed(calls.callees(number))]

    def opening(self) -> list[Block]:
        """What `play` itself says."""
        return self._blocks("play")

    def parts(self) -> list[Part]:
        names = [name for name in self._asked if name not in ("play", _CARDS)]
        parts = [Part(name, self._words.heading(name), self._blocks(name)) for name in names]
        if asked := self._asked.get(_CARDS):
            title = str(msg("Choices that components give"))
            parts.append(Part(_CARDS, title, self._blocks(_CARDS), list(asked)))
        return [part for part in parts if part.blocks]

    def main_questions(self) -> list[str]:
        """Those that do not come from a card, each once."""
        asked = (a for name, each in self._asked.items() if name != _CARDS for a in each.values())
        return list(dict.fromkeys(map(self._prompt, asked)))

    def _blocks(self, name: str) -> list[Block]:
        abouts = list(dict.fromkeys(self._abouts(self._bodies.get(name))))
        blocks: list[Block] = [bullets(abouts)] if len(abouts) > 1 else [*map(paragraph, abouts)]
        if questions := dict.fromkeys(map(self._question, self._asked.get(name, {}).values())):
            blocks += [paragraph(msg("You may be asked:")), Listing(tuple(questions))]
        return blocks

    def _abouts(self, node: Node | None) -> Iterator[str]:
        for key, inner in entries_of(node).items():
            if key == "about":
                yield from filter(None, [self._words.texts.text(inner)])
        for inner in node.items if isinstance(node, Sequence) else entries_of(node).values():
            yield from self._abouts(inner)

    def _question(self, step: ins.Ask) -> tuple[Block, ...]:
        runs = [Run(self._prompt(step), bold=True)]
        if row := step.origin.row:
            table = next(each for each in self._program.tables if each.name == row.table)
            if row.id in table.ids:
                name = self._words.text(table.labels[table.ids.index(row.id)])
                runs.insert(0, Run(str(msg_in("sheet", "{label}: {text}", label=name, text=""))))
        answers = list(dict.fromkeys(filter(None, map(self._answer, step.branches))))
        if not answers:
            return (Paragraph(tuple(runs)),)
        return Paragraph(tuple(runs)), paragraph(msg("Answers: {answers}", answers=one_of(answers)))

    def _answer(self, branch: ins.Branch) -> str:
        names = {
            "yes": msg_in("story", "yes"),
            "no": msg_in("story", "no"),
            "pass": msg_in("story", "pass"),
        }
        name = self._words.name(branch.name)
        name = str(names[name]) if name in names else name
        picks = self._words.listed([self._pick(each) for each in branch.fields])
        if name and picks:
            return str(msg("{message} ({circumstances})", message=name, circumstances=picks))
        return name or picks

    def _pick(self, chosen: ins.Field) -> str:
        """What one part of an answer is, with its choices if they are a few fixed words."""
        name = self._words.name(chosen.name) if len(chosen.name) > 1 else self._any(chosen.type)
        source = chosen.source
        if (
            isinstance(source, ex.Const)
            and isinstance(source.value, tuple)
            and chosen.type.base == "row"
        ):
            labels = [self._words.value(value, chosen.type) for value in source.value]
            if len(labels) <= 6:
                return "/".join(labels)
        return name

    def _prompt(self, step: ins.Ask) -> str:
        if step.prompt is None:
            answers = filter(None, map(self._answer, step.branches))
            return str(msg_in("story", "Choose: {what}", what=one_of(answers)))
        parts = step.prompt.text.parts(self._words.lang)
        text = "".join(p if isinstance(p, str) else self._argument(step.prompt, p) for p in parts)
        return capitalised(" ".join(text.split()))

    def _argument(self, prompt: Phrase, number: int) -> str:
        """A value that is known before play, or else what sort of thing will stand there."""
        expr, type_ = prompt.arguments[number], prompt.types[number]
        if isinstance(expr, ex.Either) and isinstance(expr.otherwise, ex.Const):
            expr = expr if self._is_fixed(expr) or type_.base != "text" else expr.otherwise
        if self._is_fixed(expr):
            try:
                return self._words.value(self._table.value(expr, []), type_)
            except RuleFault:
                pass
        return self._any(type_)

    def _is_fixed(self, expr: ex.Expr) -> bool:
        uses_locals = any(isinstance(part, ex.Local | ex.Fold | ex.Let) for part in ex.walk(expr))
        return not uses_locals and not self._effects.readers(expr)

    def _any(self, type_: Type) -> str:
        if type_.base == "player":
            return str(msg_in("rulebook", "[player]"))
        if type_.base in ("row", "piece"):
            return f"[{self._words.name(self._program.tables[type_.table].name)}]"
        return "…"
