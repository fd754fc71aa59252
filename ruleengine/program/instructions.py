"""Steps: instructions that change the position or may wait. Targets count within a routine."""

from __future__ import annotations

from typing import ClassVar, TypeAlias

from ruleengine.diagnostics import Place
from ruleengine.frozen import frozen
from ruleengine.program.expressions import Const, Expr
from ruleengine.program.texts import Phrase
from ruleengine.program.values import Type


@frozen
class SetLocal:
    place: Place
    slot: int
    value: Expr


@frozen
class Store:
    place: Place
    variable: int
    address: Expr
    value: Expr
    obvious: bool = False
    """The rules alone tell everyone the value, even if the variable is secret."""


@frozen
class Jump:
    place: Place
    target: int


@frozen
class JumpUnless:
    place: Place
    condition: Expr
    target: int


@frozen
class Switch:
    """Jumps to `targets[value]`. Always in range."""

    place: Place
    value: Expr
    targets: tuple[int, ...]


@frozen
class Next:
    """Puts the list's item at the cursor in `slot` and advances, or jumps when none is left."""

    place: Place
    items: int
    cursor: int
    slot: int
    target: int


@frozen
class Invoke:
    place: Place
    routine: int
    arguments: tuple[Expr, ...]
    result: int | None = None
    waits_for_join: bool = False
    """Inside `together`, the call is put off until the join."""


@frozen
class Return:
    place: Place
    value: Expr | None = None


@frozen
class Move:
    place: Place
    piece: Expr
    zone: Expr
    bottom: bool = False
    with_the_rest: bool = False
    """Its whole zone is moving, so nobody loses track of which piece is which."""


@frozen
class Shuffle:
    place: Place
    zone: Expr


@frozen
class Show:
    """Lets a list of players, or everyone, see a list of pieces."""

    place: Place
    pieces: Expr
    audience: Expr | None
    unnoticed: bool = False
    """The others do not learn that anything was shown."""


@frozen
class Disclose:
    """Lets a list of players, or everyone, see a secret variable."""

    place: Place
    variable: int
    address: Expr
    audience: Expr | None


@frozen
class Roll:
    """Chance picks one of `outcomes`, each equally likely."""

    place: Place
    slot: int
    outcomes: Expr
    type: Type
    die: int
    audience: Expr | None


@frozen
class Say:
    place: Place
    phrase: Phrase
    audience: Expr | None = None
    announced: bool = False
    """The designer means it to give away whatever it tells."""


@frozen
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


@frozen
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


@frozen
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


@frozen
class Fork:
    """Each player, put in `slot`, runs on from here in a copy of the position, up to the `Join`."""

    place: Place
    players: Expr
    slot: int
    target: int


@frozen
class Join:
    """Stops a copy. In the real position, takes on what the copies did, in seat order."""

    place: Place


@frozen
class Assert:
    place: Place
    condition: Expr
    message: str
    thorough: bool = False
    """Left out of bulk simulation and search."""


@frozen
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


@frozen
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
