"""What the routines of one C file share: where things lie in the state, and constant tables."""

from __future__ import annotations

from collections.abc import Iterable
from functools import cached_property
from itertools import accumulate, chain

from ruleengine.diagnostics import Place
from ruleengine.engine.lowlevel import Layout, chance
from ruleengine.native.codegen.prepaid import Prepaid
from ruleengine.native.codegen.shapes import Shapes
from ruleengine.native.codegen.sites import Sites
from ruleengine.native.codegen.together import Togethers
from ruleengine.native.codegen.writer import SLACK, Items, initializer
from ruleengine.program.analysis.bit_tests import variables_in_bit_tests
from ruleengine.program.analysis.facts import partly_known_kinds
from ruleengine.program.analysis.list_lengths import Capacities
from ruleengine.program.analysis.open_loops import OpenLoops
from ruleengine.program.analysis.secret_locals import SecretLocals
from ruleengine.program.ir import expressions as ex
from ruleengine.program.ir import instructions as ins
from ruleengine.program.ir.model import Program, names_a_player
from ruleengine.program.limits import CALL_DEPTH

_JOIN_WORDS = 4


class FrameLayout:
    """Where a routine's locals lie on the stack. Word 0 says where to resume, or is 0.

    A list takes a word for its length, and then its capacity.
    """

    def __init__(self, routine: ins.Routine, capacities: list[int]) -> None:
        kept = set(range(routine.parameters))
        for step in routine.code:
            match step:
                case ins.SetLocal() | ins.Next() | ins.Roll() | ins.Fork():
                    kept.add(step.slot)
                case ins.Invoke() if step.result is not None:
                    kept.add(step.result)
                case ins.Ask():
                    kept.update(field.slot for branch in step.branches for field in branch.fields)
        kept.update(slot for slot, type_ in enumerate(routine.locals) if type_.is_list)
        kept -= {p.slot for step in routine.code for p in ex.walk(step) if isinstance(p, ex.Let)}
        starts = list(accumulate((1 + capacities[slot] for slot in sorted(kept)), initial=1))
        self.words = dict(zip(sorted(kept), starts, strict=False))
        self.parameters_end, self.join = starts[routine.parameters], starts[-1]
        self.size = self.join + _JOIN_WORDS * any(isinstance(s, ins.Fork) for s in routine.code)


class TranslationUnit:
    """One C file in the making. `room` multiplies each size that has to be guessed.

    The lean build can wait for answers, and search. The `arena` build has bots in it, and tracks
    what each seat knows. With `sites` it is the fuzzing build, which has probes and tests
    invariants. The `playouts` build only plays whole games at random.
    """

    def __init__(
        self,
        program: Program,
        room: int = 1,
        arena: bool = False,
        sites: Sites | None = None,
        playouts: bool = False,
    ) -> None:
        self.sites, self.playouts = sites, playouts
        self.program, self.layout, self.room, self.arena = program, Layout(program), room, arena
        self.loops = OpenLoops(program)
        self.capacities = capacities = Capacities(program, room)
        self.frames = [
            FrameLayout(routine, [capacities.local(n, slot) for slot in range(len(routine.locals))])
            for n, routine in enumerate(program.routines)
        ]
        self.memos = [routine.memo for routine in program.routines if routine.memo]
        self.steps = [step for routine in program.routines for step in routine.code]
        self.bit_boards = set() if sites else variables_in_bit_tests(self.steps)
        self.watched_variables = self.bit_boards.union(*(memo.variables for memo in self.memos))
        """A store to one of these can make a memo or a bit board stale."""
        self.questions = [step for step in self.steps if isinstance(step, ins.Ask)]
        self.face_count = sum(
            len(kind.ids) * (program.players if kind.owned else bool(kind.pieces))
            for kind in program.tables
        )
        """Of all kinds of piece together."""
        self.has_together = any(isinstance(step, ins.Fork) for step in self.steps)
        self.hides_pieces = arena and any(
            seats != self.layout.everyone for seats in self.layout.zone_viewers
        )
        """Whether this build has to track who knows which piece."""
        partly_known = partly_known_kinds(program)
        self.kind_faces = [
            kind.face_count(program.players) * (n in partly_known)
            for n, kind in enumerate(program.tables)
        ]
        """How many faces each kind has, or 0 if no seat can know one of its pieces in part."""
        self.fact_words = (max(self.kind_faces, default=0) + 63) // 64
        """How many 64-bit words a set of such faces takes."""
        hidden = (v for v in program.variables if arena and v.seen_by != "everyone")
        self.secrets = {slot: n for n, slot in enumerate(s for v in hidden for s in v.slots)}
        """A number for each slot of which this build has to track who knows its value."""
        self.deferred_routines = sorted(
            {s.routine for s in self.steps if isinstance(s, ins.Invoke) and s.waits_for_join}
        )
        """Those whose calls inside `together` wait for the join."""
        widths = (
            1 + capacities.variable(n) for n, v in enumerate(program.variables) for _ in v.slots
        )
        self.slot_words = list(accumulate(widths, initial=0))
        self.die_keys = [chance.stream_key(f"roll in {name}") for name in program.dice]
        keys = dict.fromkeys([*self.die_keys, *self.layout.zone_key])
        self.streams = {key: index for index, key in enumerate(keys)}
        self.profiled_places: dict[Place, int] | None = None
        """In a build for a profile: the number, from 1, that says which place is running."""
        self.declarations: list[str] = []
        self.wanted: list[tuple[int, bool]] = []
        """The routines called so far, and whether from an expression."""
        self._constants: dict[tuple[int, ...], str] = {}
        self._by_piece: dict[int, str] = {}
        self._arrays: dict[int, Items] = {}

    @cached_property
    def secret_locals(self) -> SecretLocals:
        return SecretLocals(self.program)

    @cached_property
    def prepaid(self) -> Prepaid | None:
        """Only the first playout build estimates work."""
        return Prepaid(self.capacities, self.loops) if self.playouts and self.room == 1 else None

    @cached_property
    def is_shallow(self) -> bool:
        """Whether no chain of calls can reach the limit on depth."""
        numbers = range(len(self.program.routines))
        return len(numbers) < CALL_DEPTH // 2 and not any(map(self.loops.is_recursive, numbers))

    @cached_property
    def togethers(self) -> Togethers:
        return Togethers(self.program)

    @cached_property
    def has_targets(self) -> bool:
        """Whether a value with the type of a piece may be a player, and so no index."""
        parts = (part for step in self.steps for part in step.find(ex.Lookup))
        return any(names_a_player(self.program, part) for part in parts)

    @cached_property
    def shapes(self) -> Shapes:
        return Shapes(self.program, self.questions)

    @cached_property
    def shuffled_kinds(self) -> set[int]:
        return {step.zone.type.table for step in self.steps if isinstance(step, ins.Shuffle)}

    def sights(self) -> list[int]:
        """The words of the variables that each seat sees, as `view_hash` in the C reads them."""
        families = self.layout.slot_family
        parts = [
            [self.slot_words[slot] for slot in slots if families[slot].type.is_list == are_lists]
            for slots in map(self.layout.visible_slots, self.layout.seats)
            for are_lists in (False, True)
        ]
        return list(chain(accumulate(map(len, parts), initial=len(parts) + 1), *parts))

    def array(self, number: int) -> Items:
        """C for one of the program's arrays of single values."""
        if number not in self._arrays:
            values = [value for value in self.program.arrays[number] if isinstance(value, int)]
            self._arrays[number] = Items(self.constant(values), str(len(values)))
        return self._arrays[number]

    def by_piece(self, number: int) -> str:
        """For a build whose faces never change: an array by face, as one by piece."""
        values = [value for value in self.program.arrays[number] if isinstance(value, int)]
        if number not in self._by_piece:
            faces = self.program.faces
            self._by_piece[number] = self.constant(
                values[n] if n < len(values) else 0 for n in faces
            )
        return self._by_piece[number]

    def constant(self, values: Iterable[int]) -> str:
        """The name of a constant array. Equal arrays are declared once."""
        key = tuple(values)
        if key not in self._constants:
            name = self._constants[key] = f"k{len(self._constants)}"
            size = len(key) + SLACK if self.playouts else ""
            self.declarations.append(f"static const int32_t {name}[{size}] = {initializer(key)};")
        return self._constants[key]

    def declare(self, source: str) -> None:
        """Puts this C before the routines, unless it is there already."""
        if source not in self.declarations:
            self.declarations.append(source)

    def function(self, routine: int, is_pure: bool) -> str:
        """The name of a routine's C function, which `emit` will then write."""
        if (routine, is_pure) not in self.wanted:
            self.wanted.append((routine, is_pure))
        return f"{'pure' if is_pure else 'steps'}{routine}"

    def word(self, variable: int, address: str) -> str:
        """C for the first word of a variable's slot."""
        slots = self.program.variables[variable].slots
        width = 1 + self.capacities.variable(variable)
        if self.playouts:
            return f"{self.slot_words[slots.start] - slots.start * width} + {address} * {width}"
        index = f"within((int64_t){address} - {slots.start}, {len(slots)})"
        return f"{self.slot_words[slots.start]} + {index} * {width}"
