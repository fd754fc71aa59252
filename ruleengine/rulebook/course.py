"""The course of a game in its own words: each phase's `about` texts, questions and answers."""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

from ruleengine.document.nodes import Mapping, Node, Sequence, bare_name, entries_of
from ruleengine.i18n import all_of, msg, msg_in, one_of
from ruleengine.program.analysis.call_graph import CallGraph
from ruleengine.program.ir import expressions as ex
from ruleengine.program.ir import instructions as ins
from ruleengine.program.ir import prices
from ruleengine.program.ir.model import Program
from ruleengine.program.ir.texts import STANDS_FOR
from ruleengine.rulebook.model import Block, Listing, Paragraph, Run, bullets, paragraph
from ruleengine.rulebook.phrases import Phrases
from ruleengine.rulebook.words import Words

_OF_CARDS = "card-questions"
_MOST_WORDS = 6


class Part(NamedTuple):
    name: str
    title: str
    blocks: list[Block]
    questions: list[str]


class Course:
    def __init__(self, root: Mapping, program: Program, words: Words) -> None:
        self._root, self._program, self._words = root, program, words
        self._phrases = Phrases(program, words)
        self._bodies = {"play": root.entries["play"]} | {
            bare_name(name): body
            for section in ("phases", "functions")
            for name, body in entries_of(root.entries.get(section)).items()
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
                home = self._asked.setdefault(_OF_CARDS, {}) if step.origin.row else asked
                home.setdefault(step.id, step)
            waiting += [(callee, owner) for callee in reversed(calls.callees(number))]

    def opening(self) -> Part:
        """What `play` itself says, and the standing rules."""
        standing = map(paragraph, self._abouts(self._root.entries.get("triggers")))
        part = self._part("play", str(msg("How to play")))
        return part._replace(blocks=[*part.blocks, *standing])

    def parts(self) -> list[Part]:
        names = [name for name in self._asked if name not in ("play", _OF_CARDS)]
        parts = [self._part(name, self._words.heading(name)) for name in names]
        parts.append(self._part(_OF_CARDS, str(msg("Choices that components give"))))
        return [part for part in parts if part.blocks]

    def main_questions(self) -> list[str]:
        """Those that do not come from a card, each once."""
        asked = (
            a for name, each in self._asked.items() if name != _OF_CARDS for a in each.values()
        )
        return list(dict.fromkeys(map(self._prompt, asked)))

    def _part(self, name: str, title: str) -> Part:
        abouts, asked = (
            [*dict.fromkeys(self._abouts(self._bodies.get(name)))],
            self._asked.get(name, {}),
        )
        blocks: list[Block] = [bullets(abouts)] if len(abouts) > 1 else [*map(paragraph, abouts)]
        if questions := dict.fromkeys(map(self._question, asked.values())):
            blocks += [paragraph(msg("You may be asked:"))] if abouts else []
            blocks.append(Listing(tuple(questions)))
        return Part(name, title, blocks, list(asked))

    def _abouts(self, node: Node | None) -> Iterator[str]:
        if about := self._words.texts.text(entries_of(node).get("about")):
            yield about
        for inner in node.items if isinstance(node, Sequence) else entries_of(node).values():
            yield from self._abouts(inner)

    def _question(self, step: ins.Ask) -> tuple[Block, ...]:
        runs = [Run(self._prompt(step), bold=True)]
        for table in self._program.tables:
            if (row := step.origin.row) and table.name == row.table and row.id in table.ids:
                name = self._words.text(table.labels[table.ids.index(row.id)])
                runs.insert(0, Run(str(msg_in("sheet", "{label}: {text}", label=name, text=""))))
        answers = self._answers(step)
        if step.prompt is None or not answers:
            return (Paragraph(tuple(runs)),)
        return Paragraph(tuple(runs)), paragraph(msg_in("story", "Choose: {what}", what=answers))

    def _prompt(self, step: ins.Ask) -> str:
        unworded = msg_in("story", "Choose: {what}", what=self._answers(step))
        return self._phrases.text(step.prompt, step.origin.row) or str(unworded)

    def _answers(self, step: ins.Ask) -> str:
        answers = list(dict.fromkeys(filter(None, map(self._answer, step.branches))))
        if len(answers) > 2:
            answers = [self._words.listed(answers[:-1]), answers[-1]]
        return str(one_of(answers)) if answers else ""

    def _answer(self, branch: ins.Branch) -> str:
        branch = prices.unpriced(branch)
        if branch.fields and branch.fields[-1].name == STANDS_FOR:
            return ""  # The same source has an answer for its other goods.
        name = self._words.name(branch.name)
        picks = str(all_of(map(self._pick, branch.fields))) if branch.fields else ""
        if name and picks:
            return str(msg("{message} ({circumstances})", message=name, circumstances=picks))
        return name or picks

    def _pick(self, chosen: ins.Field) -> str:
        """What one part of an answer is, or its choices if they are a few fixed words."""
        choices = chosen.source.value if isinstance(chosen.source, ex.Const) else None
        if chosen.type.base == "row" and isinstance(choices, tuple) and len(choices) <= _MOST_WORDS:
            return "/".join(self._words.value(value, chosen.type) for value in choices)
        return self._words.field(chosen)
