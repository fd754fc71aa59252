"""Turns a formula that everyone knows to be true into `Inference`s."""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial

from ruleengine.program.analysis.inference.algebra import (
    PUBLIC,
    SECRET,
    Algebra,
    HoldsProbe,
    HoldsSome,
)
from ruleengine.program.analysis.inference.formulas import ALWAYS, NEVER, Atom, Formula
from ruleengine.program.analysis.inference.symbols import Hidden
from ruleengine.program.ir import expressions as ex
from ruleengine.program.ir import instructions as ins
from ruleengine.program.ir.model import family_at
from ruleengine.program.ir.origins import Origin
from ruleengine.program.ir.values import NONE, NUMBER, Type


def lacks(algebra: Algebra, observed: Formula) -> Iterator[ins.Inference]:
    """Every piece of a zone has a face with which, on the probe, the formula can be true."""
    for zone in algebra.zones:
        possible = algebra.formulas.possible(observed, partial(_with_probe_in, zone))
        for test, when in algebra.formulas.cases(possible, PUBLIC).items():
            if test not in (NEVER, ALWAYS):
                yield _inference(algebra, when, _contents(zone), zone.table, test)


def holdings(algebra: Algebra, observed: Formula) -> Iterator[ins.Inference]:
    """A hand has a piece that passes a test, where the formula would be false without one."""
    formulas = algebra.formulas
    for some, passes in algebra.asked.items():
        zone = some.zone
        family = family_at(algebra.program.zones, zone.zone)
        if family is None or family.seen_by != "owner":
            continue
        with_one, with_none = (
            formulas.possible(observed, partial(_assuming, some, value)) for value in (True, False)
        )
        when = formulas.both(with_one, formulas.negated(with_none))
        test = formulas.possible(passes, partial(_with_probe_in, zone))
        if when != NEVER and test not in (NEVER, ALWAYS):
            yield _inference(algebra, when, _witness(algebra, zone, test), zone.table, test)


def _with_probe_in(zone: Hidden | None, atom: Atom) -> tuple[bool, ...]:
    """What an atom may be. Under another name for the same zone, the probe is one of the rest."""
    if isinstance(atom.meaning, HoldsProbe):
        return (atom.meaning.zone == zone,)
    return (True, False) if atom.rank == SECRET else ()


def _assuming(some: HoldsSome, value: bool, atom: Atom) -> tuple[bool, ...]:
    return (value,) if atom.meaning == some else _with_probe_in(None, atom)


def _contents(zone: Hidden) -> ex.Expr:
    return ex.Contents(zone.zone, zone.table, ordered=False)


def _witness(algebra: Algebra, zone: Hidden, test: Formula) -> ex.Expr:
    """A list of one piece that passes. Nobody learns which piece of the hand it is."""
    piece = algebra.local(-1, Type("piece", zone.table))
    passes = ex.Let(algebra.probe.slot, ex.Face(piece, zone.table), _public(algebra, test))
    first = ex.Fold("first", _contents(zone), piece.slot, passes, piece, algebra.place, work=0)
    is_missing = ex.Compare("==", piece, ex.Const(NONE, piece.type.maybe))
    listed = ex.Either(is_missing, ex.Const((), piece.type.listed), ex.MakeList((piece,)))
    return ex.Let(piece.slot, first, listed)


def _inference(
    algebra: Algebra, when: Formula, pieces: ex.Expr, table: int, test: Formula
) -> ins.Inference:
    probe, place = algebra.probe, algebra.place
    faces = ex.Const(tuple(range(algebra.face_in(probe, table).high + 1)), NUMBER.listed)
    values = ex.Fold("list", faces, probe.slot, None, _public(algebra, test), place, work=0)
    step = ins.Narrow(Origin(place), pieces, values, silent=True)
    return ins.Inference(_public(algebra, when), step)


def _public(algebra: Algebra, formula: Formula) -> ex.Expr:
    found = algebra.expression(formula)
    assert found is not None
    return found
