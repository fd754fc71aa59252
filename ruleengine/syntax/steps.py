"""The syntax tree of steps and triggers, whether they were written as YAML or on one line.

A choice between several branches is a run of list items. Each may have an `id` and notes:

    - if: p.gold >= 10
      then: buy_castle(p)
    - elif: p.gold >= 5       # any number of these
      then: buy_house(p)
    - else: p.gold += 1       # or `else:` under the last `then:`, with no dash

They make one `If`. `elif` cannot stand beside `if` in one item, which would need `then` twice.

Nodes are frozen, and are compared and hashed by identity. A YAML alias gives the same node again.
An expression that cannot be parsed is an `InvalidExpression`, and the step around it is kept. For
an expression `e` under a YAML key, `e.at.scalar` is the whole value, with that value's place.
"""

from __future__ import annotations

from collections.abc import Container
from typing import Literal, TypeAlias

from msgspec import Struct

from ruleengine.diagnostics import Diagnostic, Place
from ruleengine.document.nodes import Mapping, Node, Scalar, entries_of, text_of
from ruleengine.syntax import expressions as sx

Each: TypeAlias = sx.Clause | sx.InvalidExpression
"""`p in players`, perhaps with `if TEST`."""

ONE_WORD_STEPS = ("nothing", "break", "continue")


class Notes(Struct, frozen=True):
    """What a designer wrote beside a rule for its readers. None of it affects play."""

    about: Node | None = None
    rule: Node | None = None
    reading: Node | None = None
    stand_in: Node | None = None


NOTE_KEYS = Notes.__struct_fields__


class Written(sx.SyntaxNode, frozen=True, eq=False, kw_only=True):
    """A step, a part of one, or a trigger."""

    source: Node | sx.Span
    """The document node, or the part of a line, that it was read from."""
    is_part: bool = False
    """The node around it has the same source, and is the one that has its `id` and notes."""

    @property
    def place(self) -> Place:
        return self.source.place

    @property
    def is_inline(self) -> bool:
        """Whether it is part of a line. The branches of an inline `If` open no scope."""
        return isinstance(self.source, sx.Span)

    @property
    def at(self) -> sx.Span:
        """The span of an inline node. In `x = 1 if t`, both nodes span the whole statement."""
        assert isinstance(self.source, sx.Span)
        return self.source

    @property
    def id(self) -> str | None:
        return None if self.is_part else text_of(self.entry("id")) or None

    @property
    def notes(self) -> Notes:
        return Notes() if self.is_part else Notes(*map(self.entry, NOTE_KEYS))

    def entry(self, key: str) -> Node | None:
        """What is written under a key of its mapping, if it has both."""
        return self.source.entries.get(key) if isinstance(self.source, Mapping) else None

    def place_of(self, key: str) -> Place:
        """The place of the value under `key`, or else its own."""
        return (self.entry(key) or self.source).place


class Step(Written, frozen=True):
    """Something that the rules do."""


class Invalid(Step, frozen=True):
    """A step or a trigger that cannot be read. It has no diagnostics if they were reported."""

    diagnostics: tuple[Diagnostic, ...] = ()
    may_define_names: bool = False
    """If so, a name that is unknown after it is no new fault."""


class Unparsed(Step, frozen=True):
    """A line of text that an `OutlineParser` left as it was. No other parser gives one."""


class Block(Step, frozen=True):
    """Steps in order: a list, a single mapping, or a step in (brackets). It opens no scope."""

    steps: tuple[Step, ...]

    def value(self, names: Container[str] = ()) -> sx.Syntax | None:
        """The expression, if this body is only one and so may be a function's value.

        A call counts, since only its type can tell. `names` are words to which the game gives
        a meaning, which matters if one of them is `nothing`, `break` or `continue`.
        """
        return None


class Line(Block, frozen=True):
    """The statements of one piece of text, which `;` or line breaks separate."""

    written: sx.Syntax | None = None
    """Its only statement, as the grammar read it. This is no child: `steps` has the same code."""

    def value(self, names: Container[str] = ()) -> sx.Syntax | None:
        return None if self.written is None or _is_step(self.written, names) else self.written


class Do(Step, frozen=True):
    """`do:` alone, which groups steps under an `id`, notes or a guard. It opens no scope."""

    body: Block


class Arm(Written, frozen=True):
    """One branch of an `If`. `test` is None for `else`, which comes last."""

    test: sx.Syntax | None
    body: Block

    @property
    def test_place(self) -> Place:
        return self.place_of("elif" if self.entry("elif") else "if")


class If(Step, frozen=True):
    """Runs the first arm whose test is true. Its source, `id` and notes are the first item's.

    `if:` beside another step's key is an `If` with one arm, whose body holds that step as a part.
    """

    arms: tuple[Arm, ...]

    @property
    def is_guard(self) -> bool:
        """Whether it is an `if:` beside another step's key."""
        return self.arms[0].body.source is self.source and not self.is_inline


class For(Step, frozen=True):
    each: Each
    body: Block


class While(Step, frozen=True):
    test: sx.Syntax
    body: Block


class Repeat(Step, frozen=True):
    times: sx.Syntax | None
    """None for `forever`."""
    until: sx.Syntax | None
    body: Block


class Turns(Step, frozen=True):
    each: Each
    until: sx.Syntax | None
    body: Block


class Together(Step, frozen=True):
    each: Each
    body: Block


class Binding(sx.SyntaxNode, frozen=True, eq=False):
    """One entry under `choose` or `range`."""

    name: Scalar
    value: sx.Syntax


class Answer(Written, frozen=True):
    """An entry under `answers`, or the one answer of a question that has no such key."""

    name: Scalar
    """Its key. The one answer is "" with `choose` and else "yes", placed at `ask` or `react`."""
    condition: sx.Syntax | None
    choices: tuple[Binding, ...]
    ranges: tuple[Binding, ...]
    where: sx.Syntax | None
    say: Node | None
    """Its own narration, or else the question's."""
    body: Block


class Question(Step, frozen=True, kw_only=True):
    """What `Ask` and `React` share."""

    prompt: Node | None
    answers: tuple[Answer, ...]
    decline: str | None
    """The name of the answer that turns it down, if it has one."""
    otherwise: Block | None
    """What follows that answer."""
    look: bool
    secret: bool

    @property
    def has_named_answers(self) -> bool:
        return self.entry("answers") is not None

    @property
    def question_id(self) -> str | None:
        """The `id` in its mapping, even when that belongs to a guard around it."""
        return text_of(self.entry("id")) or None


class Ask(Question, frozen=True):
    player: sx.Syntax


class React(Question, frozen=True):
    each: Each


class Say(Step, frozen=True):
    """`say:` or `announce:`. The one-line `say(...)` is an `Action`."""

    text: Node
    audience: sx.Syntax | None
    is_announcement: bool


class End(Step, frozen=True):
    ending: Scalar


class Assign(Step, frozen=True):
    target: sx.Syntax
    op: str
    value: sx.Syntax
    until: Scalar | None = None
    """The phase at whose end the change is undone."""


class Let(Step, frozen=True):
    name: sx.Name
    value: sx.Syntax


class Return(Step, frozen=True):
    value: sx.Syntax | None


class Action(Step, frozen=True):
    """An expression that stands as a step: a call, a phase's name, or a value."""

    expression: sx.Syntax


class Keyword(Step, frozen=True):
    """A step of one word. If the game has a function of that name, it calls that instead."""

    word: str


class Nothing(Keyword, frozen=True):
    pass


class Break(Keyword, frozen=True):
    pass


class Continue(Keyword, frozen=True):
    pass


class Trigger(Written, frozen=True):
    timing: Literal["after", "instead", "modify"]
    event: Scalar
    zones: tuple[Scalar, ...]
    when: sx.Syntax | None
    body: Block | None
    """The steps of `after` and `instead`."""
    value: sx.Syntax | None
    """The new value of `modify`."""


class TriggerList(Written, frozen=True):
    """All that is under one `triggers` key."""

    triggers: tuple[Trigger | Invalid, ...]


def branch_key(node: Node) -> str | None:
    """`elif` or `else`, if the node is a list item that goes on with the `if` before it."""
    keys = entries_of(node).keys()
    if keys & {"if", "ask", "react"}:
        return None
    if "elif" in keys:
        return "elif"
    return "else" if keys - {"id", *NOTE_KEYS} == {"else"} else None


def _is_step(node: sx.Syntax, names: Container[str]) -> bool:
    """Whether a statement is a step by its form alone."""
    match node:
        case sx.Assign() | sx.Let() | sx.Return():
            return True
        case sx.Name():
            return node.name in ONE_WORD_STEPS and node.name not in names
        case sx.Words():
            return node.names[0].name == "end"
        case sx.Conditional():
            is_guard = node.otherwise is None and sx.as_clause(node) is None
            arms = (node.then, node.otherwise or node.then)
            return is_guard or any(_is_step(arm, names) for arm in arms)
    return False
