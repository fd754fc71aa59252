"""From a document to a program: the order in which a game's sections are checked."""

from __future__ import annotations

import dataclasses
from collections.abc import Callable
from collections.abc import Mapping as Settings

from msgspec.structs import replace

from ruleengine.definition import TYPED, Document
from ruleengine.diagnostics import DefinitionError, Diagnostic, UsageError, error
from ruleengine.document.readers import entries, get, items, scalar
from ruleengine.i18n import msg, one_of, problem
from ruleengine.language import needs
from ruleengine.language.builtins import BUILT_IN, repetition
from ruleengine.language.declarations import (
    art,
    boards,
    callables,
    card_texts,
    column_types,
    endings,
    families,
    labels,
    layout,
    live_columns,
    meant_loops,
    reserve,
    settings,
    strategies,
    tables,
    temporary_changes,
    triggers,
    unused,
)
from ruleengine.language.declarations.boards import tiles
from ruleengine.language.declarations.players import check_count, player_counts
from ruleengine.language.declarations.results.rules import check_texts, ending_rules
from ruleengine.language.errors import in_order
from ruleengine.language.lowering import variables
from ruleengine.language.lowering.body import Context
from ruleengine.language.lowering.endings import claims, run_out, score_routine
from ruleengine.language.lowering.texts import label, phrase
from ruleengine.language.lowering.visitor import LoweringBody
from ruleengine.language.scenario_code import Extras
from ruleengine.language.symbols.entries import TableSymbol
from ruleengine.language.symbols.needs import Needs
from ruleengine.program import passes
from ruleengine.program.analysis.revealed_facts import check_facts
from ruleengine.program.analysis.simultaneous import check_together
from ruleengine.program.analysis.trials import check_trials
from ruleengine.program.ir.model import FORMAT, Program, Table
from ruleengine.program.ir.scoring import Scoring
from ruleengine.program.ir.texts import Phrase
from ruleengine.program.passes.self_reading import cut_self_reading
from ruleengine.program.passes.targets import erase_targets


class Compiler:
    """Checks a game for one player count and one set of options.

    Scenarios add their own steps and expressions to `extras`, before asking for the program.
    """

    def __init__(
        self,
        document: Document,
        players: int | None = None,
        options: Settings[str, object] | None = None,
    ) -> None:
        allowed, usual = player_counts(document.root)
        if players is not None:
            check_count(document.name, allowed, players)
        self._options = options or {}
        self._document = document
        self._built: tuple[Program, list[Diagnostic]] | None = None
        self._built_from = 0
        given, found = None, Needs()
        while found != given:
            self._compile(players or usual, given := found)
            found = needs.of(self._context, self._as_lowered)
        self._context.is_settled = True

    def _compile(self, players: int, given: Needs) -> None:
        document = self._document
        self._context = context = Context(document, players, BUILT_IN, LoweringBody, given)
        self.extras = Extras(context)
        self._shows: dict[int, tuple[Phrase, int]] = {}
        context.report.diagnostics += document.diagnostics
        context.program.languages.update(
            {tag.text: None for tag, _ in context.section("translations")}
        )
        try:
            self._declare(self._options)
            self._lower()
        except RecursionError:
            place = document.root.entries["play"].place
            raise error(
                place, problem("calls-too-deep", "phases and functions call one another too deeply")
            ) from None

    def _declare(self, options: Settings[str, object]) -> None:
        context = self._context
        tables.declare_enums(context)
        settings.declare_options(context, options)
        settings.declare_constants(context)
        boards.declare(context)
        tables.declare_tables(context)
        boards.link(context)
        tiles.prepare(context)
        column_types.infer_types(context)
        kinds = [table for table in context.symbols.tables if table.is_kind]
        for kind in kinds:
            with context.report.recovering():
                tables.make_pieces(context, kind)
                reserve.add_spares(context, kind)
        card_texts.fill(context)
        tiles.declare(context)
        families.declare_zones(context)
        for kind in kinds:
            with context.report.recovering():
                families.place_pieces(context, kind)
        for kind in kinds:
            with context.report.recovering():
                reserve.declare_zones(context, kind)
        callables.declare(context)
        triggers.declare(context)
        setup = context.body("state", context.root.place, "setup")
        tiles.start(setup)
        with context.report.recovering():
            temporary_changes.declare(context, setup)
        families.declare_variables(context, setup)
        if context.symbols.triggers:
            families.add_bookkeeping(context, setup)
        self._setup = context.program.add_routine(setup.finish())
        endings.declare(context)
        settings.check_constants(context)

    def _lower(self) -> None:
        context = self._context
        play = context.root.entries["play"]
        main = context.body("play", context.root.keys.get("play", play).place, "play")
        reserve.shuffle_secret_spares(main)
        main.steps(context.parser.block(play))
        if main.reaches_end():
            with context.report.recovering():
                run_out(main, main.place)
        self._main = context.program.add_routine(main.finish())
        self._invariants = claims(context, "invariants")
        self._possible = claims(context, "possible")
        self._strategies = strategies.lower(context)
        self._score = self._lead = None
        with context.report.recovering():
            self._lead = endings.lead_routine(context)
        with context.report.recovering():
            self._score = score_routine(context)
        for table in list(context.symbols.tables):
            if show := get(table.node, "show"):
                with context.report.recovering():
                    body = context.body("show", show.place)
                    body.parameter("this", table.type)
                    self._shows[table.index] = (phrase(body, show), len(body.locals))
        self._readers = variables.readers(context)
        self._title = label(context, context.root.entries["name"])
        callables.check_defaults(context)
        endings.check_sections(context)
        hints = layout.read(context, lambda place: place.file == self._document.file)
        self._hints = art.added(
            context, hints, self._document.art, lambda place: place.file == self._document.file
        )
        check_texts(context, lambda place: place.file == self._document.file)
        self._labels = labels.read(context, lambda place: place.file == self._document.file)
        meant_loops.check(context, lambda place: place.file == self._document.file)
        repetition.check(context)
        unused.report(context, self._document)

    def diagnostics(self) -> list[Diagnostic]:
        """Every fault and warning, by file and line.

        One that a variant caused in its base is at the variant's line.
        """
        return self.blamed(self._found())

    def _found(self) -> list[Diagnostic]:
        found = in_order([*self._context.report.diagnostics, *self._checked()[1]])
        return unused.outside_bases(self._document, found)

    def blamed(
        self,
        faults: list[Diagnostic],
        check: Callable[[Compiler], list[Diagnostic]] = _found,
    ) -> list[Diagnostic]:
        """The faults, where each that a variant caused in its base is at the variant's line.

        `check` is how they were found, if not by compiling. It gives its faults or raises them.
        """

        def found_in(earlier: Document) -> list[Diagnostic]:
            try:
                players = self._context.players
                is_allowed = players in player_counts(earlier.root)[0]
                specs = settings.option_specs(earlier.root)
                options = {
                    name: value
                    for name, value in self._options.items()
                    if name in specs and specs[name].read(value) is not None
                }
                return check(Compiler(earlier, players if is_allowed else None, options))
            except DefinitionError as fault:
                return list(fault.diagnostics)

        return in_order(self._document.blamed(faults, found_in))

    def _checked(self) -> tuple[Program, list[Diagnostic]]:
        """The program and its analyses' faults. It is built again only if `extras` has grown."""
        if self._built is None or self._built_from != len(self._context.program.routines):
            self._built_from = len(self._context.program.routines)
            program = self._lowered()
            self._built = (
                program,
                [*check_together(program), *check_facts(program), *check_trials(program)],
            )
        return self._built

    def program(self, format: int = FORMAT, optimise: bool = True) -> Program:
        """The program, with the meaning that it has in records of that format.

        Without `optimise`, every call and step is still there to be watched. Raises
        `DefinitionError` with every fault, if there are any.
        """
        if faults := [fault for fault in self._found() if fault.severity == "error"]:
            faults = self.blamed(faults)
            refuse_typed_cells(faults)
            raise DefinitionError(*faults)
        program = passes.complete(replace(self._checked()[0], format=format))
        return passes.optimise(program) if optimise else program

    def scoring(self) -> Scoring:
        """What explains a sound game's results. It adds code, so ask for no program afterwards."""
        context = self._context
        rules = ending_rules(context)
        lines = (table.index for table in context.symbols.tables if table.cells_of is not None)
        return Scoring(self._lowered(), rules, frozenset(lines))

    def sound_context(self) -> Context:
        """All that lowering has found out. Raises `DefinitionError` if it found a fault."""
        if self._context.report.has_errors:
            self.program()
        return self._context

    def _lowered(self) -> Program:
        program = self._as_lowered()
        return program if self._context.report.has_errors else cut_self_reading(program)

    def _as_lowered(self) -> Program:
        context = self._context
        narrate = context.root.entries.get("narrate")
        told = (
            [scalar(n).text for n in items(narrate)]
            if narrate
            else ["answers", "moves", "rolls", "changes"]
        )
        program = Program(
            name=self._document.name,
            title=self._title,
            languages=tuple(context.program.languages),
            translations={
                tag.text: {key.text: scalar(text).text for key, text in entries(known)}
                for tag, known in context.section("translations")
            },
            players=context.players,
            options=dict(context.program.option_settings),
            option_values=tuple(context.program.option_values),
            tables=tuple(self._table(draft) for draft in context.symbols.tables),
            arrays=tuple(context.program.arrays),
            texts=tuple(context.program.texts),
            variables=tuple(context.program.variables),
            zones=tuple(context.program.zones),
            faces=tuple(context.program.faces),
            homes=tuple(context.program.homes),
            dice=tuple(context.program.dice),
            routines=tuple(routine for routine in context.program.routines if routine is not None),
            setup=self._setup,
            main=self._main,
            score=self._score,
            lead=self._lead,
            endings=tuple(context.program.endings),
            metrics=tuple(key.text for key, _ in context.section("metrics")),
            invariants=self._invariants,
            possible=self._possible,
            narrate=frozenset(told),
            strategies=self._strategies,
            hints=self._hints,
            labels=self._labels,
            readers=self._readers,
            modifiers_recur=context.needs.modifiers_recur,
        )
        return erase_targets(program) if context.has_targets else program

    def _table(self, draft: TableSymbol) -> Table:
        show, show_locals = self._shows.get(draft.index, (None, 0))
        return Table(
            draft.name,
            tuple(draft.ids),
            tuple(draft.labels),
            tuple(draft.descriptions),
            dict(draft.columns),
            draft.grid,
            draft.pieces,
            draft.owned,
            show,
            show_locals,
            tuple(live_columns.of(self._context, draft)),
            draft.pieces.stop - draft.reserve.open.start if draft.reserve else 0,
            draft.board,
            draft.tiling,
        )


def refuse_typed_cells(faults: list[Diagnostic]) -> None:
    """Raises `UsageError` for an error that a cell of the call has caused: the game is sound."""
    for fault in faults:
        if fault.place.file == TYPED and fault.severity == "error":
            reason = fault.message
            raise UsageError(
                msg(
                    "the rules do not allow `{setting}`: {reason}",
                    setting=fault.place.source,
                    reason=msg("{hint}; {further}", hint=reason, further=fault.hint)
                    if fault.hint
                    else reason,
                )
            )


def check(
    document: Document,
    players: int | None = None,
    options: Settings[str, object] | None = None,
    on_compiled: Callable[[int, Compiler], None] | None = None,
) -> list[Diagnostic]:
    """Every fault and warning, for the given player count or else for each allowed one."""
    try:
        counts = [players] if players is not None else list(player_counts(document.root)[0])
        found = {}
        for count in counts:
            compiler = Compiler(document, count, options)
            found[count] = compiler.diagnostics()
            refuse_typed_cells(found[count])
            if on_compiled:
                on_compiled(count, compiler)
    except UsageError:
        raise
    except DefinitionError as fault:
        return in_order([*document.diagnostics, *fault.diagnostics])
    merged = []
    for fault_found in in_order(fault for faults in found.values() for fault in faults):
        same = (fault_found.place, fault_found.message)
        seen = [n for n, faults in found.items() if same in ((f.place, f.message) for f in faults)]
        if len(seen) < len(counts):
            when = msg("with {counts} players", counts=one_of(seen))
            fault_found = dataclasses.replace(fault_found, circumstances=when)
        merged.append(fault_found)
    return merged
