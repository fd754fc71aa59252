"""What every lowering module is given: the routine being built, and the game around it."""

from __future__ import annotations

import contextlib
from abc import ABC, abstractmethod
from collections.abc import Callable, Hashable, Iterator
from contextlib import AbstractContextManager, contextmanager
from dataclasses import dataclass

from ruleengine.definition import Document
from ruleengine.diagnostics import Place
from ruleengine.document.nodes import Node, Scalar
from ruleengine.document.readers import entries, text_at
from ruleengine.i18n import Message, msg
from ruleengine.language.builders.program import ProgramBuilder
from ruleengine.language.builders.routine import Loop, RoutineBuilder
from ruleengine.language.errors import DiagnosticCollector
from ruleengine.language.symbols.entries import Function, Typed, typed
from ruleengine.language.symbols.needs import Needs
from ruleengine.language.symbols.table import SymbolTable
from ruleengine.program.ir import expressions as ex
from ruleengine.program.ir.origins import RoutineKind
from ruleengine.program.ir.values import PLAYER, Type
from ruleengine.syntax import expressions as sx
from ruleengine.syntax import steps as st
from ruleengine.syntax.headings import heading

ONLY_READS = msg(
    "work it out in an earlier step, with `let`, or write `try(...)` to take its steps back"
)


class Lowered(sx.Group, frozen=True):
    """Syntax whose value is known already, so that passing it on does not lower it again."""

    value: Typed


@dataclass(eq=False, kw_only=True)
class Generated(Function):
    """A function whose code the language writes, by calling `build`."""

    build: Callable[[Body], None]


@dataclass
class Instance:
    """A function, lowered for one tuple of argument types."""

    routine: int
    returns: Type | None = None
    is_pure: bool = False
    is_open: bool = True
    """It is still being lowered, so a call to it is a recursive one."""
    is_known: bool = False
    """`returns` and `is_pure` have a first estimate."""
    was_needed: bool = False
    """A recursive call used its result."""
    is_draft: bool = False
    """Part of it waits for the type of a function that is still open."""
    has_faults: bool = False
    lacks_types: bool = False
    """It failed because an argument is a bare `none` or `[]`. Its callers are to blame."""


@dataclass(frozen=True)
class BuiltIn:
    lower: Callable[..., Typed | None]
    usage: str
    least: int
    most: int
    is_step: bool


class Context:
    """One compilation: its input, symbol table, output and diagnostics."""

    def __init__(
        self,
        document: Document,
        players: int,
        built_ins: dict[str, BuiltIn],
        body_class: type[Body],
        needs: Needs | None = None,
    ) -> None:
        self.root = document.root
        self.variants = document.variants
        self.players = players
        self.language = text_at(self.root, "language") or "en"
        self.built_ins = built_ins
        self.parser = document.code.parser
        self.code = document.code
        self.needs, self.found = needs or Needs(), Needs()
        """What was declared for this compilation's steps, and what they turn out to need."""
        self.is_settled = False
        """The game is lowered, so it is too late for a scenario's step to need more."""
        self.has_targets = self.needs.has_targets
        self.symbols = SymbolTable(players)
        self.program = ProgramBuilder(self.language)
        self.report = DiagnosticCollector()
        self.instances: dict[tuple[Function, tuple[Type, ...]], Instance] = {}
        self.postponed = 0
        """How often a value has been left out of a draft, for want of its type."""
        self._generated: dict[Hashable, Function] = {}
        self._body_class = body_class

    @property
    def everyone(self) -> ex.Const:
        """The list of all the players."""
        return ex.Const(tuple(range(self.players)), PLAYER.listed)

    def section(self, name: str) -> Iterator[tuple[Scalar, Node]]:
        return entries(self.root.entries.get(name))

    def body(self, name: str, place: Place, kind: RoutineKind = "dispatch") -> Body:
        return self._body_class(self, name, place, kind)

    def instance(self, function: Function, types: tuple[Type, ...]) -> Instance:
        """The function's routine for these argument types, lowered if this is its first use."""
        return self.instances.get((function, types)) or self._body_class.instantiate(
            self, function, types
        )

    def generated(self, key: Hashable, make: Callable[[], Function]) -> Function:
        """The one function that the language makes for this purpose."""
        if key not in self._generated:
            self._generated[key] = make()
        return self._generated[key]


class Body(RoutineBuilder, ABC):
    """A routine builder with names in scope. Its abstract methods lower any piece of syntax."""

    def __init__(self, context: Context, name: str, place: Place, kind: RoutineKind) -> None:
        super().__init__(name, place, kind, context.variants)
        self.context = context
        self.symbols, self.program, self.report = context.symbols, context.program, context.report
        self.scopes: list[dict[str, Typed | None]] = [{}]
        """`None` marks a poisoned name."""
        self.optional_inputs: set[str] = set()
        self.loops: list[Loop | None] = []
        """`None` marks a `together`, which nothing may jump out of."""
        self.bare_return: Place | None = None
        self.roll_audience: ex.Expr | None = None
        self.tries_calls = False
        """A call of a function that has steps is only tried, as it is under `where`."""
        self.lost_names = False
        """A faulty step may have defined names that later steps use."""

    @abstractmethod
    def value(self, node: sx.Syntax, hint: Type | None = None) -> Typed:
        """`hint` is the type expected, which tells apart ids that two tables share."""

    @abstractmethod
    def expect(self, node: sx.Syntax, wanted: Type) -> ex.Expr:
        """The value, converted to that type."""

    @abstractmethod
    def items(self, node: sx.Syntax, hint: Type | None = None, ordered: bool = True) -> Typed:
        """The value as a list. Unless `ordered`, reading a zone does not settle its shuffle."""

    @abstractmethod
    def condition(self, node: sx.Syntax) -> ex.Expr:
        """The value as true or false."""

    @abstractmethod
    def stepless(
        self, node: sx.Syntax, wanted: Type | None = None, hint: Message = ONLY_READS
    ) -> Typed:
        """A value that takes no steps to work out. If it does, that is a fault with this hint."""

    @abstractmethod
    def steps(self, tree: st.Step) -> None:
        """Lowers steps in the current scope. A faulty one is reported, and the rest go on."""

    @abstractmethod
    def call(
        self,
        function: Function,
        arguments: list[Typed],
        place: Place,
        needs_value: bool = True,
        at: sx.Span | None = None,
    ) -> Typed | None:
        """A call's result, if it has one. `at` is the call, if the designer wrote it."""

    @staticmethod
    @abstractmethod
    def instantiate(context: Context, function: Function, types: tuple[Type, ...]) -> Instance:
        """Lowers a function for argument types that are new to it."""

    def bind(self, name: str, type_: Type) -> int:
        slot = self.slot(type_, name)
        self.scopes[-1][name] = typed(self.read(slot))
        return slot

    def parameter(self, name: str | None, type_: Type) -> Typed:
        self.parameters.append(
            typed(self.read(self.bind(name, type_) if name else self.slot(type_)))
        )
        return self.parameters[-1]

    def inside_step(self, node: st.Written) -> AbstractContextManager[None]:
        """Makes the node the origin of what is emitted, unless it is part of the current step."""
        if node.is_part:
            return contextlib.nullcontext()
        return self.in_step(node.place, node.id, heading(node))

    def scope_of(self, name: str) -> dict[str, Typed | None] | None:
        for scope in reversed(self.scopes):
            if name in scope:
                return scope
        return None

    @contextmanager
    def scope(self) -> Iterator[None]:
        self.scopes.append({})
        try:
            yield
        finally:
            self.scopes.pop()

    @contextmanager
    def inside(self, loop: Loop | None) -> Iterator[None]:
        self.loops.append(loop)
        try:
            yield
        finally:
            self.loops.pop()
