"""Keeps the seat from taking or playing the withheld piece.

A question is first put as the rules have it. Only if the seat picks the piece is it asked again,
without those answers. So a seat that would not have picked it plays the very same game.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from msgspec.structs import replace

from ruleengine.program.analysis.piece_uses import PieceUse
from ruleengine.program.ir import expressions as ex
from ruleengine.program.ir import instructions as ins
from ruleengine.program.ir.assembler import Assembler
from ruleengine.program.ir.model import Program
from ruleengine.program.ir.shorthands import all_hold, any_holds
from ruleengine.program.ir.values import NONE
from ruleengine.program.ir.visitor import Transformer
from ruleengine.program.passes.withholding.ledger import NO_SUBJECT, NOBODY, Ledger, Mark, equal


class GuardedQuestion:
    """Writes one `Ask`, with what must come before it and before each of its branches."""

    def __init__(self, program: Program, ledger: Ledger, code: Assembler, step: ins.Ask) -> None:
        self._program, self._ledger, self._code, self._step = program, ledger, code, step

    def write(self, uses: Sequence[Sequence[PieceUse]]) -> None:
        code, step, ledger = self._code, self._step, self._ledger
        is_the_seat = code.keep(equal(step.player, ledger.seat))
        is_second_try = code.keep(ex.FALSE)
        with code.when(all_hold(is_the_seat, equal(ledger.withheld, ex.Const(NO_SUBJECT)))):
            for branch, own in zip(step.branches, uses, strict=True):
                self._note_offers(branch, own)
        again, barring = code.label(), []
        for branch, own in zip(step.branches, uses, strict=True):
            is_allowed = ex.Not(all_hold(is_second_try, self._is_barred(own)))
            where = all_hold(branch.where, is_allowed)
            barring.append(replace(branch, where=where, target=code.label()) if own else branch)
        code.place(again)
        code.emit(replace(step, branches=tuple(barring)))
        for branch, barred, own in zip(step.branches, barring, uses, strict=True):
            if not own:
                continue
            code.place(barred.target)
            with code.when(is_the_seat):
                self._note_choice(own)
                with code.when(self._is_barred(own)):
                    code.assign(is_second_try, ex.TRUE)
                    with code.when(any_holds(*map(self._has_answers, barring))):
                        code.jump(again)
                    for use in own:
                        with code.when(self._is_barred([use])):
                            ledger.mark(code, _present(use), Mark.FORCED)
            code.jump(branch.target)

    def _ways(self, use: PieceUse) -> Iterator[tuple[Mark, ex.Expr]]:
        """Each mark that the answer may earn, and when it does. A rival's piece earns none."""
        ledger, piece = self._ledger, _present(use)
        exists = ex.Compare("!=", use.piece, ex.Const(NONE, use.piece.type.maybe))
        counts = all_hold(exists if use.piece.type.optional else None, ledger.counts(piece))
        is_free = equal(ledger.holder(piece), NOBODY)
        if use.takes:
            yield Mark.TOOK, all_hold(counts, is_free)
        if use.plays:
            is_own = equal(ledger.holder(piece), ledger.seat)
            yield Mark.PLAYED, all_hold(counts, ex.Logic("or", is_own, is_free))

    def _applies(self, use: PieceUse) -> ex.Expr:
        return any_holds(*(test for _, test in self._ways(use)))

    def _is_barred(self, uses: Sequence[PieceUse]) -> ex.Expr:
        tests = (
            all_hold(self._applies(use), self._ledger.is_withheld(_present(use))) for use in uses
        )
        return any_holds(*tests)

    def _note_choice(self, uses: Sequence[PieceUse]) -> None:
        for use in uses:
            for mark, test in self._ways(use):
                with self._code.when(test):
                    self._ledger.mark(self._code, _present(use), Mark.HAD, mark)

    def _note_offers(self, branch: ins.Branch, uses: Sequence[PieceUse]) -> None:
        """Only a first field is looked at, since a later one depends on what is chosen before."""
        code = self._code
        for use in uses:
            if not branch.fields or not ex.is_local(use.piece, branch.fields[0].slot):
                continue
            with (
                code.when(all_hold(branch.condition)),
                code.each(branch.offered(0), branch.fields[0].type) as piece,
                code.when(self._applies(use._replace(piece=piece))),
            ):
                self._ledger.mark(code, piece, Mark.OFFERED)

    def _has_answers(self, branch: ins.Branch) -> ex.Expr:
        """It has locals of its own, so the answer that was given stays in its fields."""
        slots = {field.slot: self._code.local(field.type).slot for field in branch.fields}
        renamer = _Renamer(self._program, slots)
        test = renamer.visit(all_hold(branch.where))
        for field in reversed(branch.fields):
            source = renamer.visit(field.source)
            test = ex.Fold("any", source, slots[field.slot], None, test, branch.place)
        return all_hold(branch.condition, test)


def _present(use: PieceUse) -> ex.Expr:
    """The piece, for code that runs only if it is not `none`."""
    piece = use.piece
    return replace(piece, type=piece.type.sure) if piece.type.optional else piece


class _Renamer(Transformer):
    def __init__(self, program: Program, slots: dict[int, int]) -> None:
        super().__init__(program)
        self._slots = slots

    def visit_local(self, node: ex.Local) -> ex.Expr:
        return replace(node, slot=self._slots.get(node.slot, node.slot))
