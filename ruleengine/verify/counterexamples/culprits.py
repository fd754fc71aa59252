"""Finds the line to change: the card in a cycle, the write that broke an invariant, or the edit.

The slice of the failing game ranks a variant's changes. Each is then taken back in turn, and the
first without which the failure goes away is the culprit.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import cache

from ruleengine.definition import Difference, Document, Edit, differences
from ruleengine.diagnostics import DefinitionError, Diagnostic, Place
from ruleengine.engine import Game
from ruleengine.i18n import Problem, joined, msg, problem
from ruleengine.language import Compiler
from ruleengine.program.ir import instructions as ins
from ruleengine.program.ir.model import Claim
from ruleengine.verify.counterexamples import undoing
from ruleengine.verify.counterexamples.cycles import cycle
from ruleengine.verify.counterexamples.dependences import Dependences, Step
from ruleengine.verify.counterexamples.diagnosis import broken_invariant
from ruleengine.verify.counterexamples.findings import Finding, Note, record, story
from ruleengine.verify.counterexamples.plans import Plan, Setup
from ruleengine.verify.counterexamples.playthrough import Playthrough, TracedGame
from ruleengine.verify.counterexamples.suspects import Evidence, Suspect, is_new, ranked
from ruleengine.verify.watchable import watchable_program

Search = Callable[[Document, Setup], list[Finding]]
"""A short search of a game, in one set-up."""

_REPLAYED = ("rule", "invariant", "endless")
_MOST_UNDONE, _MOST_SEARCHED = 24, 6
"""Each costs a compilation, and a few games."""
_NEAR = 6
_OF_THE_CLAIM = 3
"""How much further than the write that made it false is all else that an invariant read."""
_SET_LAST = msg("note: this step last set something that it reads")
_IS_READ = msg("note: the invariant reads this")
"""These two are only leads, and are dropped if a variant's change is found to be the cause."""


def with_culprit(
    document: Document,
    finding: Finding,
    usual: Setup,
    lang: str | None = None,
    search: Search | None = None,
) -> Finding:
    """The finding with its culprit named. It moves from a base to the variant that caused it.

    `usual` is the set-up for a finding that has no game.
    `search` is for the kinds that replaying one game cannot confirm, such as a leak.
    """
    if finding.kind in ("load", "engine"):  # The compiler blames the first; the other has no line.
        return finding
    changes = list(differences(document.stack)) if document.stack else []
    if finding.kind not in _REPLAYED and (not changes or is_new(changes, finding.diagnostic.place)):
        return finding
    setup = finding.plan.setup if finding.plan else usual
    found, evidence = _explained(document, finding, setup, changes, lang)
    is_claim = finding.kind in ("invariant", "impossible")
    own = [] if is_claim else [c for c in changes if is_new([c], found.diagnostic.place)]
    others = [each for each in changes if not any(each is c for c in own)]
    if not others or (own and not _fails_without(document, own[-1], finding)):
        return found
    suspects = ranked(others, evidence)
    if finding.kind in _REPLAYED and finding.records:
        culprit = _by_undoing(document, suspects, lambda rules: undoing.replayed(rules, finding))
    else:
        culprit = _by_searching(document, suspects, finding, setup, search) if search else None
    return found if culprit is None else _blamed(found, culprit)


def traced_fault(document: Document, game: Game, fault: Diagnostic, plan: Plan) -> Finding:
    """The finding, with its culprit, for a fault that the plan's game met outside a search."""
    run = Playthrough(TracedGame(game), plan, is_traced=False).follow()
    found = Finding(
        "rule" if broken_invariant(fault) is None else "invariant",
        fault,
        replace(plan, chance=run.chance()),
        story(game, run.state.position.log),
        records=[record(run)],
    )
    return with_culprit(document, found, plan.setup, game.lang)


def _explained(
    document: Document, finding: Finding, setup: Setup, changes: list[Difference], lang: str | None
) -> tuple[Finding, Evidence]:
    """What the failing game itself shows."""
    evidence, plan, fault = Evidence(), finding.plan, finding.diagnostic
    program = watchable_program(Compiler(document, setup.players, dict(setup.options)))
    if plan is None:
        for step in (step for routine in program.routines for step in routine.code):
            if step.place == fault.place:
                evidence.add_instruction(step, 0)
        return finding, evidence
    claim = next((c for c in program.invariants if c.text == broken_invariant(fault)), None)
    played = Dependences(program, plan, claim, fault.code == "endless-loop")
    if played.fault is not None and played.fault.message.code != fault.code:
        return finding, evidence  # A trial game stops testing invariants after a while.
    if played.failed is not None and claim is not None:
        finding = _with_falsifier(finding, played, claim)
    elif played.failed is not None and fault.code == "calls-too-deep":
        finding = _with_cycle(finding, played, changes, lang)
    elif played.failed is not None and fault.code != "endless-loop":
        finding = replace(finding, notes=[*finding.notes, *_caller(played, played.failed)])
    if changes:
        evidence.add(played, played.slice(_roots(played, finding)))
        for depth, pc in enumerate(reversed(played.failed_in)):
            evidence.add_instruction(played.machine.instruction(pc), depth - len(played.failed_in))
    return finding, evidence


def _roots(played: Dependences, finding: Finding) -> Iterator[tuple[Step, int]]:
    if played.falsifier is not None:
        yield played.falsifier, 0
    if played.failed is not None:
        yield played.failed, _OF_THE_CLAIM if played.falsifier else 0
    at = finding.diagnostic.place
    for pc, step in played.latest.items():
        place = played.machine.instruction(pc).place
        if finding.kind != "invariant" and (place.file, place.line) == (at.file, at.line):
            yield step, 0
    if played.failed is None:
        yield from ((step, _NEAR) for step in list(played.latest.values())[-1:])


def _with_falsifier(finding: Finding, played: Dependences, claim: Claim) -> Finding:
    """A claim that was never true was made false by no step, so its cause is what it reads.

    One about the final score may be true on the way by chance, so there too the score comes first.
    """
    assert played.failed is not None
    read = [pc for pc in played.failed.formulas or () if played.is_written(pc)]
    rules = {
        pc: Note(played.machine.instruction(pc).place, _IS_READ)
        for pc in read
        if played.machine.routine_at[pc] != claim.routine
    }
    score = [note for pc, note in rules.items() if played.routine(pc).kind == "score"][:1]
    if (step := played.falsifier) is not None:
        note = Note(_written_place(played, step), msg("note: this step made it false"))
        steps = [note, *_caller(played, step)]
    else:
        last = sorted(played.failed.sources, key=lambda each: each.moment)[-1:]
        steps = [Note(_written_place(played, each), _SET_LAST) for each in last]
    notes = steps + score if played.held_at_first else score + steps
    notes = notes or list(rules.values())[:1]
    return _caused(finding, *notes) if notes else finding


def _caused(finding: Finding, cause: Note, *others: Note) -> Finding:
    return replace(finding, cause=cause.place, notes=[cause, *others])


def _written_place(played: Dependences, step: Step) -> Place:
    pc = next((each.pc for each in step.chain() if played.is_written(each.pc)), step.pc)
    return played.machine.instruction(pc).place


def _caller(played: Dependences, step: Step) -> Iterator[Note]:
    """For a step in a function, which many rules share: the rule that called it."""
    inside = played.failed_in[::-1] if step is played.failed else []
    calls = [pc for pc in (*inside, *(each.pc for each in step.chain())) if played.is_written(pc)]
    outer = next((pc for pc in calls if played.routine(pc).kind != "function"), None)
    if outer is not None and outer != calls[0]:
        instruction = played.machine.instruction(outer)
        if not isinstance(instruction, ins.Assert | ins.End):
            yield Note(instruction.place, msg("note: it was called from here"))


def _with_cycle(
    finding: Finding, played: Dependences, changes: list[Difference], lang: str | None
) -> Finding:
    members = cycle(played, lang)
    if not members:
        return finding
    lead = max(members, key=lambda member: (is_new(changes, member.place), member.is_rule))
    start = members.index(lead)
    members = members[start:] + members[:start]
    named = [each for each in members if each.is_rule or each is lead] if lead.is_rule else members
    names = list({str(each.name): each.name for each in named}.values())
    if len(names) == 1:
        message = problem("calls-too-deep", "{name} keeps setting itself off", name=names[0])
    else:
        message = problem(
            "calls-too-deep", "these keep setting one another off: {names}", names=joined(names)
        )
    hint = msg("add a condition that stops it, even between two copies of one card")
    fault = replace(finding.diagnostic, place=lead.place, message=message, hint=hint)
    notes = [Note(each.place, msg("note: this is in the cycle too")) for each in named[1:]]
    return replace(finding, diagnostic=fault, notes=notes, values=[])


def _fails_without(document: Document, change: Difference, finding: Finding) -> bool:
    """Whether the failing line, though it is new, fails as the line that it replaced would."""
    if change.edit.kind != "set" or not finding.records:
        return False
    try:
        return undoing.replayed(document.without(change.undo), finding, True) == "still fails"
    except DefinitionError:
        return False


def _by_undoing(
    document: Document,
    suspects: list[Suspect],
    outcome: Callable[[Document], undoing.Outcome],
    most: int = _MOST_UNDONE,
) -> Suspect | None:
    """The nearest suspect that is not cleared. One that is far has to mend this very game."""

    @cache
    def without(edit: Edit) -> undoing.Outcome | None:
        try:
            return outcome(document.without(edit))
        except DefinitionError:  # Other edits need it.
            return None

    unsure: list[Suspect] = []
    for suspect in suspects:
        if without.cache_info().currsize >= most:
            break
        result = without(suspect.difference.undo)
        if result == "mended":
            return suspect
        if result == "not seen" or (result is None and suspect.has_run):
            if suspect.distance <= _NEAR and not unsure:
                return suspect
            unsure.append(suspect)
    return unsure[0] if unsure else None


def _by_searching(
    document: Document, suspects: list[Suspect], finding: Finding, setup: Setup, search: Search
) -> Suspect | None:
    fault = finding.diagnostic

    def outcome(rules: Document) -> undoing.Outcome:
        found = (f.diagnostic for f in search(rules, undoing.nearest_setup(rules, setup)))
        same = (
            (each.code, each.place.source) == (fault.code, fault.place.source) for each in found
        )
        return "still fails" if any(same) else "mended"

    if outcome(document) == "mended":  # It is too rare for a short search to tell anything.
        near = [each for each in suspects if each.distance <= _NEAR or len(suspects) == 1]
        return near[0] if near and finding.is_error else None
    return _by_undoing(document, suspects, outcome, _MOST_SEARCHED)


def _blamed(finding: Finding, culprit: Suspect) -> Finding:
    """An error that is already in the variant stays where it is, and gains a note."""
    fault, place = finding.diagnostic, culprit.place
    if _line(place) == _line(fault.place):
        return finding
    notes = [note for note in finding.notes if _line(note.place) != _line(place)]
    notes = [note for note in notes if note.message not in (_SET_LAST, _IS_READ)]
    if fault.place.file in culprit.difference.layer.files:
        if finding.cause is not None and _line(finding.cause) == _line(place):
            return finding
        return _caused(finding, Note(place, msg("note: this change is the cause")), *notes)
    if sentence := broken_invariant(fault):
        told = msg("this change makes the invariant `{sentence}` false", sentence=sentence)
        notes.insert(0, Note(fault.place, msg("note: this is the invariant")))
    else:
        told = msg("this change breaks a line of the base: {message}", message=fault.message)
        notes.insert(0, Note(fault.place, msg("note: this is that line")))
    fault = replace(fault, place=place, message=Problem("{told}", (("told", told),), fault.code))
    return replace(finding, diagnostic=fault, cause=place, notes=notes)


def _line(place: Place) -> tuple[str, int, int]:
    """In a card list, each cell counts as a line."""
    return place.file, place.line, place.column if place.cell else 0
