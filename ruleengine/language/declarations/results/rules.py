"""For each ending, all that explains its result."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from typing import TypeVar

from ruleengine.diagnostics import DefinitionError, Place
from ruleengine.document.nodes import Mapping, Node, Scalar, text_of
from ruleengine.document.readers import entries, get, items
from ruleengine.i18n import msg_in
from ruleengine.language.declarations.results.labels import Labeller, bare, called
from ruleengine.language.declarations.results.parts import breakdown, part_name
from ruleengine.language.errors import Reported
from ruleengine.language.lowering import keys, texts
from ruleengine.language.lowering.body import Body, Context
from ruleengine.language.lowering.endings import among_test, rankings
from ruleengine.language.reading import read_expression
from ruleengine.program.ir.scoring import (
    Breakdown,
    Caption,
    Condition,
    Criterion,
    EndingRules,
    Measure,
    Note,
    Term,
    Word,
)
from ruleengine.program.ir.texts import Phrase, Text
from ruleengine.program.ir.values import BOOL, NUMBER, PLAYER
from ruleengine.syntax import expressions as sx

T = TypeVar("T")
_FAULTS = (DefinitionError, Reported)


def check_texts(context: Context, is_own: Callable[[Place], bool]) -> None:
    """Finds the faults in the endings' texts, and notes which translations the results use.

    A base game's text that names something which a variant has removed is no fault.
    """
    scores = [context.root.entries.get("score")]
    routines, instances = len(context.program.routines), len(context.instances)
    for key, node in context.section("endings"):
        scores.append(get(node, "score"))
        reader = _Reader(context, key.text)
        found = [(reader.phrase, get(node, part)) for part in ("reason", "wins", "excluded")]
        for read, text in (*found, *((reader.note, note) for note in items(get(node, "notes")))):
            if text is not None:
                with context.report.recovering() if is_own(text.place) else suppress(*_FAULTS):
                    read(text)
        for rank in items(get(node, "rank")):
            if name := get(rank, "name"):
                texts.label(context, name)
    for key, _ in (part for score in scores for part in entries(score)):
        part_name(context, key)
    # What only a text calls is no part of the program that is played.
    del context.program.routines[routines:]
    while len(context.instances) > instances:
        context.instances.popitem()


def ending_rules(context: Context) -> dict[str, EndingRules]:
    """For a game without faults. It may add routines, so never play the program after this."""
    return {name: _Reader(context, name).rules() for name in context.program.endings}


class _Reader:
    def __init__(self, context: Context, name: str) -> None:
        self._context, self._name = context, name
        self._node = get(context.root.entries.get("endings"), name)
        self._score = get(self._node, "score") or context.root.entries.get("score")
        self._labeller = Labeller(context, {"p": None})
        self._body: Body = context.body(name, (self._node or context.root).place)
        self._seat = self._body.bind("p", PLAYER)
        self._winners = self._body.parameter(None, PLAYER.listed)

    def rules(self) -> EndingRules:
        node, score = self._node, self._breakdown()
        criteria = self._criteria(score is not None)
        notes = [_if_sound(self.note, note) for note in items(get(node, "notes"))]
        return EndingRules(
            reason=_if_sound(self.phrase, get(node, "reason") or get(node, "say")),
            wins=_if_sound(self.phrase, get(node, "wins")),
            excluded=_if_sound(self.phrase, get(node, "excluded")),
            notes=tuple(filter(None, notes)),
            among=self._among(),
            criteria=criteria,
            score=score,
            score_label=self._score_label(),
            progress=None if criteria or score is not None else self._progress(),
            locals=len(self._body.locals),
        )

    @contextmanager
    def _about_everyone(self) -> Iterator[None]:
        """A text knows `winners`, and has no `p`."""
        outer, self._body.scopes = self._body.scopes, [{"winners": self._winners}]
        try:
            yield
        finally:
            self._body.scopes = outer

    def phrase(self, node: Node) -> Phrase:
        with self._about_everyone():
            return texts.phrase(self._body, node)

    def note(self, node: Node) -> Note:
        test, text = get(node, "if"), get(node, "say")
        assert text is not None
        with self._about_everyone():
            holds = None if test is None else self._body.stepless(read_expression(test), BOOL).expr
        return Note(holds, self.phrase(text))

    def _breakdown(self) -> Breakdown | None:
        if self._score is None:
            return () if self._context.symbols.score else None
        try:
            return breakdown(self._body, self._score, self._labeller)
        except _FAULTS:  # Its terms mean something only together.
            return ()

    def _score_label(self) -> Caption | None:
        if isinstance(self._score, Mapping):
            (first, _), *others = entries(self._score)
            return None if others else part_name(self._context, first)
        match self._score and bare(read_expression(self._score)):
            case sx.Member(owner=sx.Name(name="p"), name=name):
                return Word(name.name)
        return None

    def _among(self) -> Condition | None:
        if (node := get(self._node, "among")) is None:
            return None
        syntax = read_expression(node)
        failure, side = self._labeller.failure(syntax)
        try:
            figure = None if side is None else self._body.stepless(side).expr
        except DefinitionError:  # A bare id, whose table only the other side tells.
            failure = figure = None
        holds = among_test(self._body, node, self._seat)
        return Condition(holds, self._labeller.of(syntax), failure, figure)

    def _criteria(self, has_score: bool) -> tuple[Criterion, ...]:
        found = tuple(
            self._criterion(word.text == "most", key, name)
            for word, key, name in rankings(self._node)
        )
        if not found and has_score and self._name != "win" and get(self._node, "among") is None:
            return (Criterion(Word("score"), is_most=True, measure="size", value=None),)
        return found

    def _criterion(self, is_most: bool, key: Node, name: Node | None) -> Criterion:
        syntax = bare(read_expression(key))
        if name is None:
            label = self._labeller.of(syntax) or msg_in("result", "value")
        else:
            label = texts.label(self._context, name)
        function, arguments = called(syntax) or ("", ())
        is_built_in = function not in self._context.symbols.functions
        measure: Measure = "size"
        if is_built_in and function == "position" and len(arguments) == 2:
            measure = "order"
        elif _is_plural(label) or (name is None and is_built_in and function == "count"):
            measure = "count"
        if self._is_score(key):
            return Criterion(label, is_most, measure, None)
        shown = None
        if is_built_in and function == "position" and len(arguments) == 1:
            shown = self._body.stepless(arguments[0]).expr
        value = keys.of_ranking(self._body, syntax)
        if value.type.is_list:
            return Criterion(label, is_most, "size", value.expr, value.expr)
        return Criterion(label, is_most, measure, value.expr, shown)

    def _is_score(self, key: Node) -> bool:
        symbols, written = self._context.symbols, text_of(key).replace(" ", "")
        if get(self._node, "score") is None and symbols.score is not None:
            if written == "score(p)" and symbols.functions["score"] is symbols.score:
                return True
            if written == "p.score" and self._score is None:
                return True
            if symbols.score.event in symbols.triggers:
                return False
        return isinstance(self._score, Scalar) and written == self._score.text.replace(" ", "")

    def _progress(self) -> Term | None:
        if (lead := self._context.root.entries.get("lead")) is None:
            return None
        match syntax := bare(read_expression(lead)):
            case sx.Member(owner=sx.Name(name="p")):
                return Term(self._labeller.of(syntax), self._body.expect(syntax, NUMBER), 1)
        return None


def _if_sound(read: Callable[[Node], T], node: Node | None) -> T | None:
    try:
        return None if node is None else read(node)
    except _FAULTS:
        return None


def _is_plural(label: Caption) -> bool:
    """A guess, from the last letters in the game's own language."""
    words = label.name if isinstance(label, Word) else ""
    words = label.plain(None) if isinstance(label, Text) else words
    return words.endswith("s") and not words.endswith(("ss", "us")) and " of " not in words
