"""Validates a merged game, setting faulty steps aside so that the rest can be checked."""

from __future__ import annotations

from collections.abc import Iterator

from ruleengine.definition import limits
from ruleengine.definition.schema.messages import Violation
from ruleengine.definition.schema.validation import schema_faults
from ruleengine.diagnostics import Diagnostic, error
from ruleengine.document.nodes import Broken, Mapping, Node, Scalar, Sequence, entries_of, text_of
from ruleengine.document.paths import Path, nodes_along, replaced
from ruleengine.i18n import msg, problem
from ruleengine.syntax import (
    TABLE_SECTIONS,
    GameCode,
    NodeTransformer,
    OutlineParser,
    Site,
    steps,
    walk,
)

FORMAT = 1


def game_mapping(node: Node) -> Mapping:
    """The top level of a game or variant that this version can read."""
    if not isinstance(node, Mapping):
        hint = msg("a game starts with `format: 1`, and a variant with `extends: GAME`")
        raise error(node.place, problem("not-a-game", "this file does not hold a game"), hint)
    refuse_newer(node)
    return node


def refuse_newer(node: Node) -> None:
    version = entries_of(node).get("format")
    if isinstance(version, Scalar) and isinstance(version.value, int) and version.value > FORMAT:
        message = problem(
            "newer-format",
            "this file is in a newer format ({version}) than this ruleengine reads",
            version=version.value,
        )
        raise error(
            version.place,
            message,
            msg("upgrade ruleengine; this one reads format {known}", known=FORMAT),
        )


def within_limits(root: Mapping) -> None:
    """Raises if the merged game is too large or too deep, though each of its files was not."""
    level: list[Node] = [root]
    values = 0
    for _ in range(limits.NESTING + 1):
        values += len(level) + sum(len(node.entries) for node in level if isinstance(node, Mapping))
        if values > limits.VALUES:
            raise error(
                root.place,
                problem(
                    "over-limit",
                    "the game is over the limit of {limit:,} values",
                    limit=limits.VALUES,
                ),
            )
        level = [
            inner
            for node in level
            if not isinstance(node, Scalar)
            for inner in (node.items if isinstance(node, Sequence) else entries_of(node).values())
        ]
    if level:
        message = problem(
            "over-limit",
            "this is nested deeper than the limit of {limit} levels",
            limit=limits.NESTING,
        )
        raise error(level[0].place, message)


def unread_lists(root: Mapping) -> Iterator[Diagnostic]:
    """A fault for each table that names a card list, which a record's rules may not do."""
    for section in TABLE_SECTIONS:
        for table in entries_of(root.entries.get(section)).values():
            if source := entries_of(table).get("from"):
                yield Diagnostic(
                    source.place,
                    problem(
                        "stored-card-list", "stored rules cannot take their rows `from` a file"
                    ),
                )


def check(root: Mapping) -> tuple[Mapping | None, list[Diagnostic]]:
    """The game with each faulty step `Broken`, or None if it has any other fault."""
    code = GameCode(root, OutlineParser())
    violations = [*schema_faults(root, "game"), *_code_cell_violations(code)]
    diagnostics = [violation.diagnostic for violation in violations]
    faulty: set[int] = set()
    sites = dict.fromkeys(code.nested_sites)
    for violation in violations:
        site = code.site_at(violation.path)
        step = _innermost_step(code, site, violation.path) if site else None
        if site is None or step is None:
            return None, diagnostics + [fault for _, fault in _repeated_ids(code)]
        faulty.add(id(step))
        sites[site] = None
    strays = [pair for pair in _stray_branches(code) if id(pair[0].source) not in faulty]
    for written, fault in (*strays, *_repeated_ids(code)):
        faulty.add(id(written.source))
        diagnostics.append(fault)
    return code.transformed(_SetAside(faulty), sites) if faulty else root, diagnostics


class _SetAside(NodeTransformer):
    """Puts `Broken` in place of each step whose document node has one of these identities."""

    def __init__(self, faulty: set[int]) -> None:
        self._faulty = faulty

    def visit_Step(self, node: steps.Step) -> steps.Step:
        written = (node, *node.arms) if isinstance(node, steps.If) else (node,)
        if any(id(part.source) in self._faulty and not part.is_part for part in written):
            return steps.Invalid(source=Broken(node.place))
        step: steps.Step = self.generic_visit(node)
        return step


def _code_cell_violations(code: GameCode) -> Iterator[Violation]:
    """The schema cannot tell which of a row's cells hold steps, since `fields` says that."""
    for site in code.sites:
        if site.kind == "steps" and site.row is not None and not text_of(site.node):
            for found in schema_faults(site.node, "game", "steps", key=site.name):
                yield Violation((*site.path, *found.path), found.diagnostic)


def _innermost_step(code: GameCode, site: Site, path: Path) -> Node | None:
    tree = code.tree(site)
    bodies = [tree]
    if isinstance(tree, steps.TriggerList):
        bodies = [each for each in tree.triggers if isinstance(each, steps.Trigger)]
    sources = {
        id(node.source)
        for body in bodies
        for node in walk(body)
        if isinstance(node, steps.Step | steps.Arm) and not node.is_part
    }
    on_the_way = nodes_along(site.node, path[len(site.path) :])
    return next((node for node in reversed(list(on_the_way)) if id(node) in sources), None)


def _stray_branches(code: GameCode) -> Iterator[tuple[steps.Written, Diagnostic]]:
    """An `elif` or `else` with no `if` before it. A schema sees only one list item at a time."""
    for site in code.nested_sites:
        for node in walk(code.tree(site)):
            if isinstance(node, steps.Invalid):
                yield from ((node, fault) for fault in node.diagnostics)


def _repeated_ids(code: GameCode) -> Iterator[tuple[steps.Written, Diagnostic]]:
    first: dict[str, steps.Written] = {}
    for name, step in code.named_steps():
        if name in first:
            message = problem(
                "repeated-step-id",
                "the step at {place} already has the id `{name}`",
                place=str(first[name].place_of("id")),
                name=name,
            )
            yield step, Diagnostic(step.place_of("id"), message, msg("give each step its own id"))
        first.setdefault(name, step)


def settle_switches(root: Mapping) -> Mapping:
    """Reads `yes` and `no` as true and false in an option that lists no words of its own."""
    changes: dict[Path, Node] = {}
    for name, option in entries_of(root.entries.get("options")).items():
        long = entries_of(option)
        default = long.get("default", option)
        if "values" not in long and (word := text_of(default).lower()) in ("yes", "no"):
            path = ("options", name, "default") if long else ("options", name)
            changes[path] = Scalar(word == "yes", default.place)
    return replaced(root, changes)
