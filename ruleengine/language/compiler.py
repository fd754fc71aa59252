"""From a document to a program: the order in which a game's sections are checked."""

from __future__ import annotations

import dataclasses
from collections.abc import Callable, Iterable
from collections.abc import Mapping as Settings

from msgspec.structs import replace

from ruleengine.definition import Document
from ruleengine.definition.notes import notes
from ruleengine.diagnostics import DefinitionError, Diagnostic, UsageError, error, suggest
from ruleengine.i18n import msg, one_of
from ruleengine.language import (
    columns,
    endings,
    families,
    functions,
    grids,
    hints,
    settings,
    steps,
    strategies,
    tables,
    texts,
    triggers,
)
from ruleengine.language.body import Body
from ruleengine.language.catalog import (
    Catalog,
    TableDraft,
    entries,
    get,
    items,
    scalar,
)
from ruleengine.language.extras import Extras
from ruleengine.program import passes
from ruleengine.program.analysis.simultaneous import check_together
from ruleengine.program.ir.instructions import Routine
from ruleengine.program.ir.model import FORMAT, Program, Table
from ruleengine.program.ir.texts import Phrase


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
        allowed, usual = settings.player_counts(document.root)
        if players is not None and (type(players) is not int or players not in allowed):
            span = f"{allowed[0]} to {allowed[-1]}" if len(allowed) > 1 else f"{allowed[0]}"
            raise UsageError(f"{document.name} is for {span} players, not {players}")
        self._document = document
        self._catalog = catalog = Catalog(document.root, players or usual)
        catalog.variants = document.variants
        self.extras = Extras(catalog)
        self._shows: dict[int, tuple[Phrase, int]] = {}
        catalog.diagnostics += document.diagnostics
        catalog.languages.update({tag.text: None for tag, _ in catalog.section("translations")})
        try:
            self._declare(options or {})
            self._lower()
        except RecursionError:
            place = document.root.entries["play"].place
            raise error(place, "phases and functions call one another too deeply") from None

    def _declare(self, options: Settings[str, object]) -> None:
        catalog = self._catalog
        tables.declare_enums(catalog)
        settings.declare(catalog, options)
        grids.declare(catalog)
        tables.declare_tables(catalog)
        columns.infer_types(catalog)
        kinds = [table for table in catalog.tables if table.is_kind]
        for kind in kinds:
            with catalog.reporting():
                tables.make_pieces(catalog, kind)
        families.declare_zones(catalog)
        for kind in kinds:
            with catalog.reporting():
                families.place_pieces(catalog, kind)
        functions.declare(catalog)
        triggers.declare(catalog)
        setup = Body(catalog, "state", catalog.root.place, "setup")
        families.declare_variables(catalog, setup)
        if catalog.triggers:
            families.add_bookkeeping(catalog, setup)
        self._setup = self._add(setup)
        endings.declare(catalog)

    def _lower(self) -> None:
        catalog = self._catalog
        play = catalog.root.entries["play"]
        main = Body(catalog, "play", catalog.root.keys.get("play", play).place, "play")
        main.is_main = True
        steps.lower(main, play)
        if main.reaches_end():
            with catalog.reporting():
                endings.run_out(main, main.place)
        self._main = self._add(main)
        self._invariants = endings.claims(catalog, "invariants")
        self._possible = endings.claims(catalog, "possible")
        self._strategies = strategies.lower(catalog)
        self._score = self._lead = None
        with catalog.reporting():
            self._lead = endings.lead_routine(catalog)
        with catalog.reporting():
            self._score = endings.score_routine(catalog)
        for table in list(catalog.tables):
            if show := get(table.node, "show"):
                with catalog.reporting():
                    body = Body(catalog, "show", show.place)
                    body.parameter("this", table.type)
                    self._shows[table.index] = (texts.phrase(body, show), len(body.locals))
        self._title = texts.label(catalog, catalog.root.entries["name"])
        endings.check_sections(catalog)
        self._hints = hints.read(catalog, lambda place: place.file == self._document.file)
        self._report_unused()

    def _report_unused(self) -> None:
        catalog, root = self._catalog, self._catalog.root
        # After a fault, a name may only seem unused.
        is_sound = not any(fault.severity == "error" for fault in catalog.diagnostics)
        unused = [key for key in catalog.declared if key not in catalog.used]
        for owner, name in unused:
            what, place = catalog.declared[owner, name]
            if owner is None and (function := catalog.functions.get(name)):
                functions.check_unreached(catalog, function)
            if is_sound:
                verb = "reaches" if what == "phase" else "uses"
                catalog.warn(place, f"nothing {verb} the {what} `{name}`")
        for table in catalog.tables if is_sound and not self._document.is_stored else ():
            columns.report_unread(catalog, table)
        if is_sound:
            triggers.report_idle(catalog)
        known = catalog.used_texts | {name for _, name in catalog.declared} | {"play"}
        known |= {name for table in catalog.tables for name in (table.name, *table.headings)}
        for section in ("metrics", "invariants"):
            known |= {key.text for key, _ in catalog.section(section)}
        for kind in ("about", "reading", "stand_in") if "translations" in root.entries else ():
            known |= {note.text for note in notes(root, kind)}
        for _, translated in catalog.section("translations") if is_sound and not unused else ():
            for key, _ in entries(translated):
                if key.text not in known and key.text.strip() not in known:
                    message = "the game has no such text or name to translate"
                    catalog.warn(key.place, message, suggest(key.text, sorted(known)))

    def _add(self, body: Body) -> int:
        self._catalog.routines.append(body.finish())
        return len(self._catalog.routines) - 1

    def _routines(self) -> list[Routine]:
        return [routine for routine in self._catalog.routines if routine is not None]

    def diagnostics(self) -> list[Diagnostic]:
        return in_order([*self._catalog.diagnostics, *check_together(self._lowered())])

    def program(self, format: int = FORMAT, optimise: bool = True) -> Program:
        """The program, with the meaning that it has in records of that format.

        Without `optimise`, every call and step is still there to be watched. Raises
        `DefinitionError` with every fault, if there are any.
        """
        if faults := [fault for fault in self.diagnostics() if fault.severity == "error"]:
            raise DefinitionError(*faults)
        program = passes.complete(replace(self._lowered(), format=format))
        return passes.optimise(program) if optimise else program

    def _lowered(self) -> Program:
        catalog = self._catalog
        narrate = catalog.root.entries.get("narrate")
        told = (
            [scalar(n).text for n in items(narrate)]
            if narrate
            else ["answers", "moves", "rolls", "changes"]
        )
        return Program(
            name=self._document.name,
            title=self._title,
            languages=tuple(catalog.languages),
            translations={
                tag.text: {key.text: scalar(text).text for key, text in entries(known)}
                for tag, known in catalog.section("translations")
            },
            players=catalog.players,
            options=dict(catalog.option_settings),
            option_values=tuple(catalog.option_values),
            tables=tuple(self._table(draft) for draft in catalog.tables),
            arrays=tuple(catalog.arrays),
            texts=tuple(catalog.texts),
            variables=tuple(catalog.variables),
            zones=tuple(catalog.zones),
            faces=tuple(catalog.faces),
            homes=tuple(catalog.homes),
            dice=tuple(catalog.dice),
            routines=tuple(self._routines()),
            setup=self._setup,
            main=self._main,
            score=self._score,
            lead=self._lead,
            endings=tuple(catalog.endings),
            metrics=tuple(key.text for key, _ in catalog.section("metrics")),
            invariants=self._invariants,
            possible=self._possible,
            narrate=frozenset(told),
            strategies=self._strategies,
            hints=self._hints,
        )

    def _table(self, draft: TableDraft) -> Table:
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
        )


def in_order(diagnostics: Iterable[Diagnostic]) -> list[Diagnostic]:
    """Each fault once, by file and line."""
    unique = {(fault.place, fault.message): fault for fault in reversed(list(diagnostics))}
    return sorted(unique.values(), key=lambda d: (d.place.file, d.place.line, d.place.column))


def check(
    document: Document,
    players: int | None = None,
    options: Settings[str, object] | None = None,
    on_compiled: Callable[[int, Compiler], None] | None = None,
) -> list[Diagnostic]:
    """Every fault and warning, for the given player count or else for each allowed one."""
    try:
        counts = (
            [players] if players is not None else list(settings.player_counts(document.root)[0])
        )
        found = {}
        for count in counts:
            compiler = Compiler(document, count, options)
            found[count] = compiler.diagnostics()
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
