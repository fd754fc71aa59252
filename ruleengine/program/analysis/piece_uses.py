"""Which rows have code of their own, and by which answers a player takes or plays a piece."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import cached_property
from typing import NamedTuple

from ruleengine.program.analysis.control_flow import written_slots
from ruleengine.program.analysis.dataflow import reachable
from ruleengine.program.analysis.prompts import topics
from ruleengine.program.analysis.value_flow import Use, ValueFlow, is_same, move_made, unwrapped
from ruleengine.program.ir import expressions as ex
from ruleengine.program.ir import instructions as ins
from ruleengine.program.ir.model import Program, family_at
from ruleengine.program.ir.values import PLAYER


class CodeColumn(NamedTuple):
    """The routine that picks a row's code in one column. Its first parameter is `this`."""

    routine: int
    table: int
    rows: frozenset[str]
    """The ids of the rows for which it does more than for a blank one."""
    default: int
    """The position of the call of the column's default."""


class PieceUse(NamedTuple):
    """What one kind of answer may do with a piece."""

    piece: ex.Expr
    """One of the answer's fields, or a piece that the prompt names."""
    takes: bool
    """It may move the piece to a zone of the player who is asked."""
    plays: bool
    """It runs the piece's main code or, for a `per: player` piece, acts with it."""


class PieceUses:
    """Scrapping a card, or passing it on, is neither taking it nor playing it."""

    def __init__(self, program: Program) -> None:
        self._program, self._flow = program, ValueFlow(program)

    @cached_property
    def columns(self) -> list[CodeColumn]:
        found, routines = [], self._program.routines
        for number, routine in enumerate(routines):
            arms = [(at, routines[call.routine]) for at, call in routine.calls]
            arms = [(at, arm) for at, arm in arms if arm.kind == "field"]
            if routine.kind != "dispatch" or not arms:
                continue
            table = routine.locals[0].table
            rows = {arm.origin.row.id for _, arm in arms if arm.origin.row}
            default = int(isinstance(routine.code[0], ins.Switch))
            if routine.returns is None and any(
                len(a.code) > 1 for _, a in arms if not a.origin.row
            ):
                rows = set(self._program.tables[table].ids)
            found.append(CodeColumn(number, table, frozenset(rows), default))
        return found

    @cached_property
    def trigger_tests(self) -> list[int]:
        """The routines that tell whether a row's trigger applies. `this` comes first."""
        routines = enumerate(self._program.routines)
        return [
            n for n, routine in routines if routine.kind == "trigger_test" and routine.origin.row
        ]

    def rows_with_code(self, table: int) -> set[str]:
        """Those with a trigger, or with code in some column."""
        name = self._program.tables[table].name
        tested = (self._program.routines[number].origin.row for number in self.trigger_tests)
        triggered = {row.id for row in tested if row and row.table == name}
        return triggered.union(*(column.rows for column in self.columns if column.table == table))

    def blank_rows(self, table: int) -> set[str]:
        """Those whose code does nothing, or that have none, in a table where most rows do more."""
        about, routines = self._program.tables[table], self._program.routines
        own = [(r.origin.row, r) for r in routines if r.origin.row]
        own = [(row, routine) for row, routine in own if row.table == about.name]
        working = {row.id for row, routine in own if routine.returns or len(routine.code) > 1}
        working |= self.rows_with_code(table) - {row.id for row, _ in own}
        return set(about.ids) - working if 2 * len(working) > len(about.ids) else set()

    @cached_property
    def by_question(self) -> dict[tuple[int, int], list[list[PieceUse]]]:
        """By the routine and position of each `Ask` that has any: the uses of each branch."""
        found = {
            (routine, at): [list(self._of_branch(routine, at, step, b)) for b in step.branches]
            for routine, at, step in self._flow.questions
        }
        return {site: uses for site, uses in found.items() if any(uses)}

    def _of_branch(
        self, routine: int, at: int, step: ins.Ask, branch: ins.Branch
    ) -> Iterator[PieceUse]:
        askers = self._players([Use(routine, at, step.player)])
        for field in branch.fields:
            if field.type.base == "piece":
                chosen = ex.Local(field.slot, field.type)
                yield from self._use(chosen, self._mentions(routine, chosen), askers, True)
        later = [other.target for other in step.branches if other.target > branch.target]
        if not later:
            return  # The last answer to a question about a piece is the one that declines.
        code = self._program.routines[routine].code
        body = range(branch.target, min(later))
        set_inside = {slot for n in (at, *body) for slot in written_slots(code[n])}
        for topic in topics(self._program, step):
            is_settled = isinstance(topic, ex.Load) or (
                isinstance(topic, ex.Local) and topic.slot not in set_inside
            )
            if topic.type.base == "piece" and is_settled:
                mentions = [use for use in self._mentions(routine, topic) if use.at in body]
                yield from self._use(topic, mentions, askers, bool(mentions))

    def _mentions(self, routine: int, piece: ex.Expr) -> list[Use]:
        return [
            Use(routine, at, part)
            for at, step in enumerate(self._program.routines[routine].code)
            if not isinstance(step, ins.Say)
            for part in step.expressions
            if is_same(part, piece)
        ]

    def _use(
        self, piece: ex.Expr, mentions: list[Use], askers: set[Use], is_acted_with: bool
    ) -> Iterator[PieceUse]:
        table = piece.type.table
        is_owned = self._program.tables[table].owned
        plays = not self._played[table].isdisjoint(mentions)
        if is_owned and not self._is_played_by_choice(table):
            plays = is_acted_with
        takes = not is_owned and any(
            not pieces.isdisjoint(mentions) and not players.isdisjoint(askers)
            for pieces, players in self._gains
        )
        if takes or plays:
            yield PieceUse(piece, takes, plays)

    def _is_played_by_choice(self, table: int) -> bool:
        """Whether choosing a piece runs its code. Otherwise the rules run it when they will."""
        return any(
            Use(routine, at, field.source) in self._played[table]
            for routine, at, step in self._flow.questions
            for branch in step.branches
            for field in branch.fields
        )

    def _origins(self, uses: Iterable[Use]) -> set[Use]:
        return set(reachable(uses, self._flow.inputs))

    def _players(self, uses: Iterable[Use]) -> set[Use]:
        """Their origins. A fixed seat is the same wherever it is written, as is a solo player."""
        found = self._origins(uses)
        fixed = (use.node for use in found if isinstance(use.node, ex.Const))
        seats = (
            [0] if self._program.players == 1 else [n.value for n in fixed if not n.type.is_list]
        )
        return found.union(Use(0, 0, ex.Const(seat)) for seat in seats)

    @cached_property
    def _played(self) -> defaultdict[int, set[Use]]:
        """By kind: all that may reach its main column, the one of steps that most rows fill in."""
        by_name: defaultdict[tuple[int, str], list[CodeColumn]] = defaultdict(list)
        for column in self.columns:
            if (routine := self._program.routines[column.routine]).returns is None:
                by_name[column.table, routine.name].append(column)
        found: defaultdict[int, set[Use]] = defaultdict(set)
        for columns in sorted(by_name.values(), key=lambda columns: len(columns[0].rows)):
            calls = (use for column in columns for use in self._flow.arguments(column.routine, 0))
            found[columns[0].table] = self._origins(calls)
        return found

    @cached_property
    def _gains(self) -> list[tuple[set[Use], set[Use]]]:
        """For each move to a player's zone: where its piece, and that player, may come from."""
        found = []
        for number, routine in enumerate(self._program.routines):
            # These pass on every move of the game, so they would mix all the moves up.
            steps = () if routine.kind in ("dispatch", "trigger") else routine.code
            for at, step in enumerate(steps):
                if move := move_made(self._program, step):
                    zones = self._origins([Use(number, at, move.zone)])
                    if players := [player for zone in zones if (player := self._owner(zone))]:
                        pieces = self._origins([Use(number, at, move.piece)])
                        found.append((pieces, self._players(players)))
        return found

    def _owner(self, zone: Use) -> Use | None:
        family = family_at(self._program.zones, zone.node)
        match zone.node:
            case ex.Address(terms=terms) if family:
                players = (term for term in terms if unwrapped(term).type.sure == PLAYER)
                return next(map(zone.part, players), None)
            case ex.Const(int() as slot) if family:
                seat = family.owner(slot, "player")
                return None if seat is None else zone.part(ex.Const(seat, PLAYER))
        return None
