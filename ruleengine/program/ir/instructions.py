"""Steps: instructions that change the position or may wait. Targets count within a routine."""

from __future__ import annotations

from collections.abc import Callable
from functools import cached_property
from typing import TypeAlias, TypeVar

from msgspec import Struct
from msgspec.structs import replace

from ruleengine.diagnostics import Place
from ruleengine.i18n import Problem
from ruleengine.program.ir.expressions import FALSE, Call, Const, Expr, Fold, Local, walk
from ruleengine.program.ir.nodes import Node
from ruleengine.program.ir.origins import LocalRef, Origin, RoutineKind
from ruleengine.program.ir.texts import Phrase
from ruleengine.program.ir.values import Type
from ruleengine.program.limits import WORK_PER_TURN

E = TypeVar("E", bound=Expr)


class Located(Node, frozen=True, dict=True):
    """It never changes, so it remembers what is found out about it, from one pass to the next."""

    origin: Origin

    @property
    def place(self) -> Place:
        return self.origin.place

    @cached_property
    def expressions(self) -> list[Expr]:
        """Every expression inside it, at any depth."""
        return walk(self)

    def find(self, kind: type[E]) -> list[E]:
        """Every expression of that class inside it, at any depth."""
        return [part for part in self.expressions if type(part) is kind]


class SetLocal(Located, frozen=True):
    CHILDREN = ("value",)
    slot: int
    value: Expr


class Store(Located, frozen=True):
    CHILDREN = ("address", "value")
    variable: int
    address: Expr
    value: Expr
    obvious: bool = False
    """The rules alone tell everyone the value, even if the variable is secret."""


class Jump(Located, frozen=True):
    target: int


class JumpUnless(Located, frozen=True):
    CHILDREN = ("condition",)
    condition: Expr
    target: int
    if_true: tuple[Inference, ...] = ()
    if_false: tuple[Inference, ...] = ()


class Switch(Located, frozen=True):
    """Jumps to `targets[value]`. Always in range."""

    CHILDREN = ("value",)
    value: Expr
    targets: tuple[int, ...]


class Next(Located, frozen=True):
    """Puts the list's item at the cursor in `slot` and advances, or jumps when none is left."""

    items: int
    cursor: int
    slot: int
    target: int
    at_end: tuple[Inference, ...] = ()


class Invoke(Located, frozen=True):
    CHILDREN = ("arguments",)
    routine: int
    arguments: tuple[Expr, ...]
    result: int | None = None
    waits_for_join: bool = False
    """Inside `together`, the call is put off until the join."""


class Return(Located, frozen=True):
    CHILDREN = ("value",)
    value: Expr | None = None


ALL_KNOW = Const(-1)


class Move(Located, frozen=True):
    CHILDREN = ("piece", "zone", "position", "knowers")
    piece: Expr
    zone: Expr
    bottom: bool = False
    with_the_rest: bool = False
    """Its whole zone is moving, so nobody loses track of which piece is which."""
    position: Expr | None = None
    """Where it goes in, from 1 at the bottom. Past the last piece, it goes on top."""
    knowers: Expr | None = None
    """With a position, the mask of the seats that know it. Set by `secret_positions`."""


class Shuffle(Located, frozen=True):
    CHILDREN = ("zone",)
    zone: Expr


class Show(Located, frozen=True):
    """Lets a list of players, or everyone, see a list of pieces."""

    CHILDREN = ("pieces", "audience")
    pieces: Expr
    audience: Expr | None
    unnoticed: bool = False
    """The others do not learn that anything was shown."""


class Narrow(Located, frozen=True):
    """A list of players, or everyone, learns one fact about each of a list of pieces.

    `values` has one value for each face of that kind of piece. They learn the value of the
    piece's face, which rules out every face with another. It runs only where knowledge is
    tracked, and costs no work.
    """

    CHILDREN = ("pieces", "values", "audience")
    pieces: Expr
    values: Expr
    audience: Expr | None = None
    silent: bool = False
    """An inference, which only samples keep to. It logs nothing, and a fault skips it."""
    by_place: bool = False
    """The pieces are named by their place, so all can tell which they are, even in a hand."""


class Inference(Struct, frozen=True):
    """What everyone concludes from the way play went: `step` runs if `condition` holds.

    It is no part of the rules, so walks and passes do not enter it. Its expressions read only what
    everyone knows, never fail and cost no work. Set by `inference`.
    """

    condition: Expr
    step: Narrow


class Disclose(Located, frozen=True):
    """Lets a list of players, or everyone, see a secret variable."""

    CHILDREN = ("address", "audience")
    variable: int
    address: Expr
    audience: Expr | None


class Roll(Located, frozen=True):
    """Chance picks one of `outcomes`, each equally likely."""

    CHILDREN = ("outcomes", "audience")
    slot: int
    outcomes: Expr
    type: Type
    die: int
    audience: Expr | None


class Say(Located, frozen=True):
    CHILDREN = ("phrase", "audience")
    phrase: Phrase
    audience: Expr | None = None
    announced: bool = False
    """The designer means it to give away whatever it tells."""
    answer: Ask | None = None
    """It has no words, and logs an answer that was given in steps, as this question's one branch.

    The phrase's arguments are then the player and the value of each field.
    """


class Field(Node, frozen=True):
    CHILDREN = ("source", "copy_keys")
    name: str
    slot: int
    type: Type
    source: Expr
    may_repeat: bool = True
    """The source may hold equal values or interchangeable pieces. The first is kept."""
    bounds: tuple[int, int] | None = None
    """For a number: the declared range, which every offer must keep to."""
    copy_keys: tuple[Expr, ...] = ()
    """Single values, worked out with the piece in `slot`, by which rules can tell copies apart.

    Copies of a piece are one answer only if each of these is equal for them.
    """


class Wide(Node, frozen=True):
    """A field whose numbers may be too many to list, and how to find the legal ones unlisted.

    Only `test` and `turns` read the number. All but `landmarks` may read the other fields.
    """

    CHILDREN = ("low", "high", "test", "turns", "points", "step", "offset", "landmarks")
    field: int
    low: Expr
    high: Expr
    test: Expr | None
    """All that a legal answer must pass: `where`, and any filter in the field's source."""
    turns: tuple[Expr, ...]
    """Tests that each change at most once as the number grows."""
    points: tuple[Expr, ...]
    """Lists of numbers that the test may single out."""
    step: Expr
    offset: Expr
    """Between turns and points, the test passes all numbers, none, or `offset + n * step`."""
    landmarks: tuple[Expr, ...]
    """Numbers that the player can see and may well want, such as the pot."""
    is_evident: bool
    """The range is wide from the start of the game, so it is not listed even when it could be."""


class Branch(Located, frozen=True):
    """One kind of answer. Later fields, and `where`, may read earlier fields."""

    CHILDREN = ("condition", "fields", "where", "wide")
    name: str
    target: int
    condition: Expr | None = None
    fields: tuple[Field, ...] = ()
    where: Expr | None = None
    narrated: bool = False
    """The rules tell of this answer in their own words."""
    declines: bool = False
    """It turns the question down."""
    is_step: bool = False
    """It is one step of an answer that holds a set. Only the player who gives it knows of it."""
    inferences: tuple[Inference, ...] = ()
    """Drawn when a player has given this answer, with its fields in the frame."""
    wide: Wide | None = None
    """Set by `wide_numbers`."""

    def offered(self, index: int) -> Expr:
        """The values of that field. The last field's are filtered by `where` before any merge."""
        field = self.fields[index]
        if self.where is None or index < len(self.fields) - 1:
            return field.source
        item = Local(field.slot, field.type)
        return Fold("list", field.source, field.slot, self.where, item, self.place)


class Ask(Located, frozen=True):
    """Answers are offered branch by branch, each in the order of its sources."""

    CHILDREN = ("player", "branches", "prompt", "picked")
    id: str
    player: Expr
    branches: tuple[Branch, ...]
    prompt: Phrase | None = None
    look: bool = False
    """The player sees the pieces on offer, which are put in order of face."""
    secret: bool = False
    even_if_forced: bool = False
    """Skipping it for having one answer could give a secret away."""
    continues: bool = False
    """It asks for a later step of an answer to the last `Ask` above it. It is never skipped."""
    picked: Expr | None = None
    """For a step that adds to a set: the picks so far."""
    never_skipped: bool = False
    """It is asked even when it has one answer, and even inside `together`. `explore` sets it."""

    def asks_if_forced(self, in_together: bool) -> bool:
        """Whether it is asked even when it has only one answer."""
        return self.continues or self.never_skipped or (self.even_if_forced and not in_together)

    @property
    def is_wide(self) -> bool:
        return any(branch.wide for branch in self.branches)

    @property
    def is_always_wide(self) -> bool:
        """If not, a wide question lists all its answers whenever they are within the limits."""
        return any(branch.wide and branch.wide.is_evident for branch in self.branches)

    @cached_property
    def outline(self) -> Ask:
        """The question with a 0 for each wide number, and without the tests of those answers."""
        branches = []
        for branch in self.branches:
            if wide := branch.wide:
                fields, zero = (
                    list(branch.fields),
                    Const((0,), branch.fields[wide.field].type.listed),
                )
                fields[wide.field] = replace(fields[wide.field], source=zero, bounds=None)
                branch = replace(branch, fields=tuple(fields), where=None, wide=None)
            branches.append(branch)
        return replace(self, branches=tuple(branches))


class Fork(Located, frozen=True):
    """Each player, put in `slot`, runs on from here in a copy of the position, up to the `Join`."""

    CHILDREN = ("players",)
    players: Expr
    slot: int
    target: int


class Join(Located, frozen=True):
    """Stops a copy. In the real position, takes on what the copies did, in seat order."""


class Assert(Located, frozen=True):
    CHILDREN = ("condition",)
    condition: Expr
    message: Problem
    thorough: bool = False
    """Left out of bulk simulation and search."""
    invariant: str | None = None
    """The sentence of the invariant that it tests."""


class End(Located, frozen=True):
    """`winners`, `scores` and `payoffs` are lists; with no `payoffs`, the win share counts."""

    CHILDREN = ("winners", "scores", "payoffs", "metrics")
    ending: int
    winners: Expr
    scores: Expr
    payoffs: Expr | None
    metrics: tuple[Expr, ...]


Instruction: TypeAlias = (
    SetLocal
    | Store
    | Jump
    | JumpUnless
    | Switch
    | Next
    | Invoke
    | Return
    | Move
    | Shuffle
    | Show
    | Narrow
    | Disclose
    | Roll
    | Say
    | Ask
    | Fork
    | Join
    | Assert
    | End
)

PURE_INSTRUCTIONS = (SetLocal, Jump, JumpUnless, Switch, Next, Return, Assert)
_PURE = frozenset(PURE_INSTRUCTIONS)
BRANCHING = frozenset((Jump, JumpUnless, Next, Fork, Switch, Ask))
"""The instructions that have `targets`."""
_NEVER_FALLING = frozenset((Jump, Switch, Ask, Return, End))


class CallCost(Struct, frozen=True):
    """What a `Call` adds to the work done and to the depth of calls. Both have limits."""

    work: int
    depth: int


FULL_CALL = CallCost(WORK_PER_TURN, 1)
LIGHT_CALL = CallCost(1, 1)
FREE_CALL = CallCost(0, 0)


class Memo(Struct, frozen=True):
    """All that a pure routine, with those that it calls, can read apart from pieces' faces."""

    variables: frozenset[int]
    """Indexes in `Program.variables`."""
    zones: frozenset[int]
    """Indexes in `Program.zones` of those whose contents it reads."""
    located: frozenset[int]
    """The kinds of piece for which it asks where one lies."""
    height: int
    """The length of the longest chain of calls, counting the routine itself."""


class Routine(Located, frozen=True):
    name: str
    parameters: int
    """They are the first locals."""
    locals: tuple[Type, ...]
    code: tuple[Instruction, ...]
    returns: Type | None
    kind: RoutineKind
    is_phase: bool = False
    """Views name it as the phase. Of a phase with triggers, that is its `event` routine."""
    call_cost: CallCost = FULL_CALL
    """Set by `call_costs`."""
    memo: Memo | None = None
    """Present if its results are worth caching. Set by `memoization`."""
    extra_parameters: int = 0
    """So many of the last parameters only feed `copy_keys`. No rule reads them. Set by `copies`."""
    local_refs: tuple[LocalRef, ...] = ()
    """By slot. Locals that passes have added at the end have none."""

    def local_ref(self, slot: int) -> LocalRef:
        return self.local_refs[slot] if slot < len(self.local_refs) else LocalRef()

    @property
    def formula(self) -> Expr | None:
        """The expression that it returns, if it does nothing else."""
        return self.code[0].value if self.code and type(self.code[0]) is Return else None

    @property
    def is_pure(self) -> bool:
        """Whether its caller can tell of no change. Only a trial may make some on the way."""
        return self.is_trial or _PURE.issuperset(map(type, self.code))

    @property
    def is_trial(self) -> bool:
        """Whether it is a `try`: what its steps change is undone when it returns."""
        return self.kind == "trial"

    @cached_property
    def calls(self) -> list[tuple[int, Invoke | Call]]:
        """Each call that it makes, from a step or inside an expression, with its position."""
        found: list[tuple[int, Invoke | Call]] = []
        for at, step in enumerate(self.code):
            for part in step.expressions:
                if type(part) is Call:
                    found.append((at, part))
            if type(step) is Invoke:
                found.append((at, step))
        return found


def targets(instruction: Instruction) -> tuple[int, ...]:
    if type(instruction) not in BRANCHING:
        return ()
    match instruction:
        case Jump() | JumpUnless() | Next() | Fork():
            return (instruction.target,)
        case Switch():
            return instruction.targets
        case Ask():
            return tuple(branch.target for branch in instruction.branches)
    return ()


def retargeted(instruction: Instruction, new: Callable[[int], int]) -> Instruction:
    """The instruction with `new` of each of its `targets`."""
    match instruction:
        case Jump() | JumpUnless() | Next() | Fork():
            return replace(instruction, target=new(instruction.target))
        case Switch():
            return replace(instruction, targets=tuple(map(new, instruction.targets)))
        case Ask():
            branches = (replace(each, target=new(each.target)) for each in instruction.branches)
            return replace(instruction, branches=tuple(branches))
    return instruction


def falls_through(instruction: Instruction) -> bool:
    if type(instruction) is Assert:
        return instruction.condition != FALSE
    return type(instruction) not in _NEVER_FALLING
