"""Watches one lap, to see which cards take part in it and which line makes it possible."""

from __future__ import annotations

from copy import copy
from dataclasses import dataclass, field
from typing import NamedTuple

from ruleengine.diagnostics import Place
from ruleengine.engine.lowlevel import Closure, Frame, Machine, Position
from ruleengine.program.analysis.effects import Effects, Site
from ruleengine.program.ir import instructions as ins
from ruleengine.program.ir.origins import Origin, RowRef
from ruleengine.verify.loops.bounds import has_no_limit, is_a_break, varying_amounts
from ruleengine.verify.loops.changes import Changes
from ruleengine.verify.loops.laps import Rules, asked
from ruleengine.verify.loops.repeating import Run, repeat

# How much each thing that a step can do suggests that the loop is its fault.
_CHOOSES_WHAT_RETURNS = 7.0
_MOVES_ITSELF = 6.5
_HAS_NO_LIMIT = 6.2
_RETURNS_A_PIECE = 6.0
_SPARES = 5.0
_SETS_A_PRICE = 4.7
_REFUNDS_WITH_PROFIT = 4.6
_REFUNDS = 4.5
_PASSES_ON = 4.2
_MODIFIES = _DRAWS_A_PIECE = 4.0
_MOVES = 3.0
_GAINS = 2.5
_GOES_ON = 2.2
_OFFERS = 2.0
_RUNS = 1.0
_LAPS_WATCHED = 2


class Suspect(NamedTuple):
    place: Place
    row: RowRef | None
    is_new: bool
    """A variant added or changed it."""
    closes: bool
    """It does something that can close a loop, such as giving back what was spent."""


@dataclass
class Account:
    """What happens in a lap."""

    suspects: list[Suspect] = field(default_factory=list)
    """The lines that take part, the likeliest first."""
    cards: dict[RowRef, Place] = field(default_factory=dict)
    """The rows whose code acts, each with its likeliest line."""
    names: set[str] = field(default_factory=set)
    """The rows, answers, functions and phases that take part."""
    answers: list[str] = field(default_factory=list)
    """The names of the answers given. One that has none goes by its function or phase."""
    is_a_pass: bool = True
    """Nothing is chosen, no card acts, and nothing changes on the table even for a moment."""
    is_clear: bool = False
    """The likeliest line is a variant's own, and does something that closes a loop."""
    new_gains: list[Place] = field(default_factory=list)
    """A variant's lines that give what the lap gains."""

    @property
    def is_ordinary(self) -> bool:
        """Whether it takes only the base game's plain moves."""
        return not self.cards and not self.suspects[0].is_new

    def line_within(self, edit: Place, changes: Changes) -> Place:
        """The likeliest line of the edit that starts there, or else its start."""
        return changes.first_within(edit, (suspect.place for suspect in self.suspects)) or edit

    def gain_within(self, edit: Place, changes: Changes) -> Place:
        """Likewise, but a line that gives the gain comes first."""
        gain = changes.first_within(edit, self.new_gains)
        return gain or self.line_within(edit, changes)


class _Done(NamedTuple):
    """An instruction that ran."""

    pc: int
    callers: tuple[int, ...]
    following: int
    piece: int = -1
    """For a move."""
    target: int = -1
    """The zone of a move, or the slot of a store."""
    is_drawn: bool = False
    """The move is from a pile that nobody sees."""
    change: int = 0
    """For a store: by how much a number changed. Any other change is 1."""


class Witness:
    """Plays laps of one set-up's game an instruction at a time."""

    def __init__(self, rules: Rules, changes: Changes) -> None:
        self._changes, self._effects = changes, Effects(rules.program)
        self._machine, self._rules = Machine(rules.program, self._watch), copy(rules)
        self._rules.machine = self._machine
        self._done: list[_Done] = []
        self._is_muted = False

    def _watch(self, pc: int, closure: Closure) -> Closure:
        step = self._machine.instruction(pc)
        address = self._machine.closure(step.address) if isinstance(step, ins.Store) else None
        piece = self._machine.closure(step.piece) if isinstance(step, ins.Move) else None
        is_pure = self._machine.program.routines[self._machine.routine_at[pc]].is_pure

        def watched(s: Position, f: Frame) -> int:
            if f is not s.frame and not is_pure:  # It is only being tried.
                return closure(s, f)  # type: ignore[no-any-return]
            was_muted, callers = self._is_muted, tuple(back - 1 for back, _, _ in s.stack)
            moved, slot = piece(s, f) if piece else -1, address(s, f) if address else -1
            is_drawn = moved >= 0 and not s.layout.zone_viewers[s.where[moved]]
            old = s.values[slot] if address else 0
            self._is_muted |= isinstance(step, ins.Assert | ins.Say)
            try:
                following: int = closure(s, f)
            finally:
                is_muted, self._is_muted = self._is_muted, was_muted
            done = _Done(pc, callers, following)
            if piece:
                done = done._replace(piece=moved, target=s.where[moved], is_drawn=is_drawn)
            elif address:
                new, is_number = s.values[slot], s.layout.slot_family[slot].type.base == "number"
                change = new - old if is_number and isinstance(new, int) else int(new != old)
                done = done._replace(target=slot, change=change)
            if not is_muted:
                self._done.append(done)
            return following

        return watched

    def account(self, run: Run) -> Account:
        machine, program, account = self._machine, self._machine.program, Account()
        chosen: dict[int, int] = {}
        offered_from: set[tuple[int, int]] = set()
        scores: dict[Origin, float] = {}

        def credit(origin: Origin, score: float) -> None:
            scores[origin] = max(scores.get(origin, 0), score)

        def note_answer(position: Position, index: int) -> None:
            thread = asked(position)
            answer = (thread.answers or [])[index]
            branch = machine.question(thread.pc).step.branches[answer[0]]
            credit(branch.origin, _OFFERS + (branch.condition is not None) / 4)
            for limit in self._changes.new_limits(branch) if branch.origin.row is None else ():
                credit(Origin(limit), _SPARES)
            if len(run.ends[-1].stack) > len(run.ends[0].stack):  # Each answer calls the next.
                credit(branch.origin, _CHOOSES_WHAT_RETURNS)
            account.is_a_pass &= not branch.fields
            rows = self._rules.rows(thread, answer)
            account.names.update(program.tables[table].ids[row] for table, row in rows)
            routine = program.routines[machine.routine_at[thread.pc]]
            account.answers.append(branch.name or routine.name)
            for each, value in zip(branch.fields, answer[1:], strict=True):
                if each.type.base == "piece" and value >= 0:
                    chosen[value] = thread.pc
                    if branch.origin.row is None:
                        offered_from.add((thread.faces[value], thread.where[value]))

        self._done.clear()
        for each in run.ends[0].with_forks():
            if each.answers is not None:
                machine.question(each.pc)
        machine.forks = run.rules.machine.forks
        repeat(self._rules, run.ends[0], run.lap, _LAPS_WATCHED, note_answer)
        spent = {done.target for done in self._done if done.change < 0}
        ran = {done.pc for done in self._done}
        for done in self._done:
            if isinstance(step := machine.instruction(done.pc), ins.Ask):  # It may have one answer.
                target = done.following - machine.entries[machine.routine_at[done.pc]]
                account.names.update(b.name for b in step.branches if b.target == target)
            if not (score := self._score(run, done, spent)):
                continue
            owner = self._answerable(done, ran)
            if done.piece >= 0 and (program.faces[done.piece], done.target) in offered_from:
                score = _DRAWS_A_PIECE if done.is_drawn else _RETURNS_A_PIECE
                choice = machine.instruction(chosen.get(done.piece, done.pc))
                if isinstance(choice, ins.Ask) and choice.origin.row == owner.row:
                    # What a plain move does with its own piece is only that move, as in a sale.
                    score = _RETURNS_A_PIECE if owner.row else _PASSES_ON
                    credit(choice.origin, _CHOOSES_WHAT_RETURNS if owner.row else _OFFERS)
            if done.piece >= 0 and self._is_its_own_move(done):
                score = max(score, _MOVES_ITSELF)
            credit(owner, score)
            if _is_a_gain(run, done) and self._changes.is_new(owner):
                account.new_gains.append(owner.place)
            self._note(account, run, done)
        for origin in self._new_prices(run, spent):
            credit(origin, _SETS_A_PRICE)
        # A card, a skipped cost or a refund explains a loop better than the `while` around it.
        if not any(
            origin.row or (_REFUNDS <= score <= _SPARES and self._changes.is_new(origin))
            for origin, score in scores.items()
            if score >= _OFFERS
        ):
            for origin in self._new_endless_tests():
                credit(origin, _HAS_NO_LIMIT)
        account.names.update(account.answers)
        self._rank(account, scores)
        return account

    def _site(self, pc: int) -> Site:
        machine = self._machine
        routine = machine.routine_at[pc]
        return Site(routine, pc - machine.entries[routine], machine.instruction(pc))

    def _new_prices(self, run: Run, spent: set[int]) -> list[Origin]:
        """A variant's formulas for what an exchange costs or pays, if it makes a profit.

        A fixed amount is the same in every exchange, so it is the formula that lets this one pay.
        """
        machine = self._machine
        ran = {machine.instruction(done.pc).origin for done in self._done}
        profits = {done.target for done in self._done if _is_a_gain(run, done)} & spent
        stores = {done.pc for done in self._done if done.change and done.target in profits}
        return [
            origin
            for pc in sorted(stores)
            for origin in varying_amounts(machine.program, self._effects, self._site(pc))
            if origin in ran and self._changes.is_new(origin)
        ]

    def _new_endless_tests(self) -> list[Origin]:
        """A variant's `while` or `until` that the lap never leaves, and that has no limit."""
        machine = self._machine
        tests = [done for done in self._done if machine.instruction(done.pc).origin.role == "loop"]
        left = {done.pc for done in tests if done.following != done.pc + 1}
        return [
            site.step.origin
            for site in map(self._site, sorted({done.pc for done in tests} - left))
            if self._changes.is_new(site.step.origin)
            and has_no_limit(machine.program, self._effects, site)
        ]

    def _score(self, run: Run, done: _Done, spent: set[int]) -> float:
        machine = self._machine
        routine = machine.program.routines[number := machine.routine_at[done.pc]]
        variables, metrics = machine.program.variables, machine.program.metrics
        match step := machine.instruction(done.pc):
            case ins.Move():
                return _MOVES
            case ins.Store(variable=n) if not variables[n].name:
                return 0
            case ins.Store(variable=n) if variables[n].name in metrics or not done.change:
                return _RUNS
            case ins.Store() if done.target in spent and done.change > 0:
                return _REFUNDS_WITH_PROFIT if _is_a_gain(run, done) else _REFUNDS
            case ins.Store() if done.target in run.drift:
                return _GAINS if done.target in run.valuable_drift else _RUNS
            case ins.Store():
                return _MOVES + (step.value.type.base == "bool" and done.callers != ()) / 4
            case ins.JumpUnless() if step.origin.role == "if":
                skipped = range(done.pc + 1, done.following)
                entry = machine.entries[number]
                sites = self._effects.of_code(number, (pc - entry for pc in skipped)).sites
                is_spared = any(
                    isinstance(site.step, ins.Move | ins.Store)
                    or (site.routine == number and is_a_break(site.step))
                    for site in sites
                )
                if any(isinstance(site.step, ins.End) for site in sites):
                    return _GOES_ON
                return _SPARES if is_spared else _RUNS
            case ins.Return() if routine.kind == "trigger" and step.value is not None:
                return _MODIFIES
            case ins.Return() if routine.kind in ("function", "field") and step.value is not None:
                return _RUNS / 2
        return _RUNS if step.origin.role in ("action", "loop") else 0

    def _is_its_own_move(self, done: _Done) -> bool:
        """Whether the piece's own code moves it, and does not just happen to draw it."""
        machine = self._machine
        table, row = self._rules.row_of(done.piece)
        kind = machine.program.tables[table]
        for pc in (done.pc, *reversed(done.callers)):
            routine = machine.program.routines[machine.routine_at[pc]]
            if routine.kind not in ("move_event", "dispatch"):
                return machine.instruction(pc).origin.row == RowRef(kind.name, kind.ids[row])
        return False

    def _answerable(self, done: _Done, ran: set[int]) -> Origin:
        """A card answers for what the functions that it calls do, and so does a variant's line.

        A call that the whole loop is inside, such as that of the turn, is not among those that
        `ran`, and answers for nothing.
        """
        for pc in (done.pc, *reversed(done.callers)):
            origin = self._machine.instruction(pc).origin
            if pc in ran and (origin.row is not None or self._changes.is_new(origin)):
                return origin
        return self._machine.instruction(done.pc).origin

    def _note(self, account: Account, run: Run, done: _Done) -> None:
        machine = self._machine
        routines = (machine.program.routines[machine.routine_at[pc]] for pc in done.callers)
        account.names.update(routine.name for routine in routines)
        account.names.add(machine.program.routines[machine.routine_at[done.pc]].name)
        if done.piece >= 0:
            account.is_a_pass = False
        elif done.change and done.target not in run.drift:
            family = machine.layout.slot_family[done.target]
            is_whose_turn = family.type.base == "player" and not family.axes
            is_flag = family.type.base == "bool" and len(family.axes) <= family.owned
            account.is_a_pass &= is_whose_turn or is_flag or not family.shown

    def _rank(self, account: Account, scores: dict[Origin, float]) -> None:
        changes = self._changes

        def rank(origin: Origin) -> tuple[float, ...]:
            is_new, score = changes.is_new(origin), scores[origin]
            is_card = origin.row is not None and score >= _OFFERS
            return is_new * changes.depth(origin.place), is_card and not is_new, score + is_card

        lines: dict[tuple[str, int], Suspect] = {}
        ranked = sorted(scores, key=rank, reverse=True)
        for origin in ranked:
            place = origin.place
            suspect = Suspect(
                place, origin.row, changes.is_new(origin), scores[origin] >= _MODIFIES
            )
            lines.setdefault((place.file, place.line), suspect)
            if origin.row is not None and scores[origin] >= _RUNS:
                account.cards.setdefault(origin.row, place)
        account.suspects = list(lines.values())
        account.names.update(row.id for row in account.cards)
        account.is_a_pass &= not account.cards
        account.is_clear = rank(ranked[0])[0] == 2 and scores[ranked[0]] >= _MODIFIES


def _is_a_gain(run: Run, done: _Done) -> bool:
    """Whether it moves a counter of value the way that the whole lap does."""
    return done.change != 0 and done.change * sum(run.valuable_drift.get(done.target, ())) > 0
