"""Steps: instructions that change the position or may wait. Targets count within a routine."""

from __future__ import annotations

from dataclasses import dataclass
from typing import ClassVar, TypeAlias

from ruleengine.diagnostics import Place
from ruleengine.program.expressions import Const, Expr
from ruleengine.program.texts import Phrase
from ruleengine.program.values import Type


@dataclass(frozen=True, slots=True)
class SetLocal:
    place: Place
    slot: int
    value: Expr


@dataclass(frozen=True, slots=True)
class Store:
    place: Place
    variable: int
    address: Expr
    value: Expr
    obvious: bool = False
    """The rules alone tell everyone the value, even if the variable is secret."""


@dataclass(frozen=True, slots=True)
class Jump:
    place: Place
    target: int


@dataclass(frozen=True, slots=True)
class JumpUnless:
    place: Place
    condition: Expr
    target: int


@dataclass(frozen=True, slots=True)
class Switch:
    """Jumps to `targets[value]`. Always in range."""

    place: Place
    value: Expr
    targets: tuple[int, ...]


@dataclass(frozen=True, slots=True)
class Next:
    """Puts the list's item at the cursor in `slot` and advances, or jumps when none is left."""

    place: Place
    items: int
    cursor: int
    slot: int
    target: int


@dataclass(frozen=True, slots=True)
class Invoke:
    place: Place
    routine: int
    arguments: tuple[Expr, ...]
    result: int | None = None
    waits_for_join: bool = False
    """Inside `together`, the call is put off until the join."""


@dataclass(frozen=True, slots=True)
class Return:
    place: Place
    value: Expr | None = None


@dataclass(frozen=True, slots=True)
class Move:
    place: Place
    piece: Expr
    zone: Expr
    bottom: bool = False
    with_the_rest: bool = False
    """Its whole zone is moving, so nobody loses track of which piece is which."""


@dataclass(frozen=True, slots=True)
class Shuffle:
    place: Place
    zone: Expr


@dataclass(frozen=True, slots=True)
class Show:
    """Lets a list of players, or everyone, see a list of pieces."""

    place: Place
    pieces: Expr
    audience: Expr | None
    unnoticed: bool = False
    """The others do not learn that anything was shown."""


@dataclass(frozen=True, slots=True)
class Disclose:
    """Lets a list of players, or everyone, see a secret variable."""

    place: Place
    variable: int
    address: Expr
    audience: Expr | None


@dataclass(frozen=True, slots=True)
class Roll:
    """Chance picks one of `outcomes`, each equally likely."""

    place: Place
    slot: int
    outcomes: Expr
    type: Type
    die: int
    audience: Expr | None


@dataclass(frozen=True, slots=True)
class Say:
    place: Place
    phrase: Phrase
    audience: Expr | None = None
    announced: bool = False
    """The designer means it to give away whatever it tells."""


@dataclass(frozen=True, slots=True)
class Field:
    HOLDS_EXPRESSIONS: ClassVar[bool] = True
    name: str
    slot: int
    type: Type
    source: Expr
    may_repeat: bool
    """The source may hold equal values or interchangeable pieces. The first is kept."""
    bounds: tuple[int, int] | None = None
    """For a number: the declared range, which every offer must keep to."""


@dataclass(frozen=True, slots=True)
class Branch:
    """One kind of answer. Later fields, and `where`, may read earlier fields."""

    HOLDS_EXPRESSIONS: ClassVar[bool] = True
    place: Place
    name: str
    target: int
    condition: Expr | None = None
    fields: tuple[Field, ...] = ()
    where: Expr | None = None
    narrated: bool = False
    """The rules tell of this answer in their own words."""


@dataclass(frozen=True, slots=True)
class Ask:
    """Answers are offered branch by branch, each in the order of its sources."""

    place: Place
    id: str
    player: Expr
    branches: tuple[Branch, ...]
    prompt: Phrase | None = None
    look: bool = False
    """The player sees the pieces on offer, which are put in order of face."""
    secret: bool = False
    even_if_forced: bool = False
    """Skipping it for having one answer could give a secret away."""


@dataclass(frozen=True, slots=True)
class Fork:
    """Each player, put in `slot`, runs on from here in a copy of the position, up to the `Join`."""

    place: Place
    players: Expr
    slot: int
    target: int


@dataclass(frozen=True, slots=True)
class Join:
    """Stops a copy. In the real position, takes on what the copies did, in seat order."""

    place: Place


@dataclass(frozen=True, slots=True)
class Assert:
    place: Place
    condition: Expr
    message: str
    thorough: bool = False
    """Left out of bulk simulation and search."""


@dataclass(frozen=True, slots=True)
class End:
    """`winners`, `scores` and `payoffs` are lists; with no `payoffs`, the win share counts."""

    place: Place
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


@dataclass(frozen=True, slots=True)
class Routine:
    name: str
    place: Place
    parameters: int
    """They are the first locals."""
    locals: tuple[Type, ...]
    code: tuple[Instruction, ...]
    returns: Type | None
    is_phase: bool = False

    @property
    def is_pure(self) -> bool:
        return all(isinstance(instruction, PURE_INSTRUCTIONS) for instruction in self.code)


def targets(instruction: Instruction) -> tuple[int, ...]:
    match instruction:
        case Jump() | JumpUnless() | Next() | Fork():
            return (instruction.target,)
        case Switch():
            return instruction.targets
        case Ask():
            return tuple(branch.target for branch in instruction.branches)
    return ()


def falls_through(instruction: Instruction) -> bool:
    if isinstance(instruction, Assert):
        return instruction.condition != Const(False)
    return not isinstance(instruction, Jump | Switch | Ask | Return | End)


def broken_invariant(sentence: str) -> str:
    """The message of an invariant's `Assert`."""
    return f"the invariant `{sentence}` is false"
