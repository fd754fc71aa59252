"""A variant's `steps`: changes to single steps of the base, found by their `id`."""

from __future__ import annotations

from collections.abc import Iterator

from ruleengine.diagnostics import Diagnostic, suggestion
from ruleengine.document.nodes import Mapping, Node, Scalar, Sequence, entries_of, is_empty
from ruleengine.document.paths import Path
from ruleengine.i18n import msg, problem
from ruleengine.syntax import GameCode, NodeTransformer, OutlineParser, step_items, steps

_MOST_SUGGESTIONS = 20


def edit_steps(game: Mapping, edits: Node | None) -> tuple[Mapping, list[Diagnostic]]:
    """The game with every edit made that can be, and a fault for each of the others."""
    if not isinstance(edits, Mapping):
        return game, []
    code = GameCode(game, OutlineParser())
    targets: dict[str, steps.Step | steps.Arm] = {}
    for name, step in code.named_steps():
        targets.setdefault(name, step)
    taken_away = {
        id(node): name
        for name, edit in edits.entries.items()
        if name in targets
        for node in _taken_away(targets[name], edit)
        if node is not targets[name].source
    }
    faults: list[Diagnostic] = []
    accepted: dict[str, Node] = {}
    for name, edit in edits.entries.items():
        place = edits.key(name).place
        if name not in targets:
            near = suggestion(name, targets) if len(faults) < _MOST_SUGGESTIONS else None
            message = problem(
                "unknown-step-id", "the base game has no step with the id `{name}`", name=name
            )
            hint = near or msg("give the step an `id` in the base game")
            faults.append(Diagnostic(place, message, hint))
        elif outer := taken_away.get(id(targets[name].source)):
            message = problem(
                "step-taken-away",
                "`{name}` is inside the part of `{outer}` that this variant takes away",
                name=name,
                outer=outer,
            )
            hint = msg("make the change in `{outer}`", outer=outer)
            faults.append(Diagnostic(place, message, hint))
        elif {"replace", "change"} <= entries_of(edit).keys():
            message = problem(
                "replace-and-change", "a step can have `replace` or `change`, but not both"
            )
            faults.append(Diagnostic(place, message))
        else:
            accepted[name] = edit
    editor = _Editor({id(targets[name].source): edit for name, edit in accepted.items()})
    return code.transformed(editor, code.nested_sites), faults


def take_over_ids(game: Mapping, file: str) -> Mapping:
    """Where a step of the variant in `file` has the id of one in its base, the base's loses it.

    So a base game can give more of its steps ids without breaking the variants that exist.
    """
    code = GameCode(game, OutlineParser())
    named = [(name, step, step.place_of("id").file == file) for name, step in code.named_steps()]
    own = {name for name, _, is_own in named if is_own}
    no_id = Mapping({"id": Scalar(None, game.place)}, game.place)
    edits: dict[int, Node] = {
        id(step.source): Mapping({"change": no_id}, game.place)
        for name, step, is_own in named
        if name in own and not is_own
    }
    return code.transformed(_Editor(edits), code.nested_sites) if edits else game


def is_in_steps(variant: Mapping, path: Path) -> bool:
    """Whether `path` leads into steps that a variant brings, in any of the ways that it can."""
    if path[:1] == ("steps",):
        return path[2:3] in (("replace",), ("before",), ("after",))
    if path[:1] == ("add",) and isinstance(added := variant.entries["add"], Mapping):
        variant, path = added, path[1:]
    site = GameCode(variant).site_at(path)
    return site is not None and (site.kind == "steps" or path[len(site.path) :][1:2] == ("do",))


class _Editor(NodeTransformer):
    """Makes each edit, inner steps first. `edits` is keyed by the identity of a step's mapping."""

    def __init__(self, edits: dict[int, Node]) -> None:
        self._edits = edits

    def visit_Block(self, node: steps.Block) -> steps.Step:
        block: steps.Block = self.generic_visit(node)
        return block

    def visit_Step(self, node: steps.Step) -> steps.Step | list[steps.Step]:
        step: steps.Step = self.generic_visit(node)
        edits = [self._edits.get(id(source)) for source in _items(node)]
        if node.is_part or not any(edits):
            return step
        first, *branches = step_items(step)
        rest = [new for at, item in enumerate(branches, 1) for new in _edited(edits[at], item, [])]
        items = _edited(edits[0], first, rest)
        return list(OutlineParser().block(Sequence(items, node.place)).steps)


def _items(step: steps.Step | steps.Arm) -> list[object]:
    """What a step was written as: its own mapping, and then any `elif` and `else` items."""
    arms = step.arms if isinstance(step, steps.If) else ()
    return [step.source, *(arm.source for arm in arms if not arm.is_part)]


def _edited(edit: Node | None, item: Node, branches: list[Node]) -> list[Node]:
    """The list items that take the place of one. `branches` are the items that continue it."""
    if edit is None:
        return [item, *branches]
    if not isinstance(edit, Mapping):
        return []
    change = edit.entries.get("change")
    if isinstance(change, Mapping) and isinstance(item, Mapping):
        dropped = [key for key in item.entries if is_empty(change.entries.get(key))]
        item = Mapping(item.entries | change.entries, item.place, item.keys | change.keys)
        item = item.without(*dropped)
    before, after = _listed(edit, "before"), _listed(edit, "after")
    if "replace" in edit.entries:
        return [*before, *_listed(edit, "replace"), *after]
    new_arms = next(
        (at for at, new in enumerate(after) if steps.branch_key(new) != "elif"), len(after)
    )
    return [*before, item, *after[:new_arms], *branches, *after[new_arms:]]


def _listed(edit: Mapping, key: str) -> list[Node]:
    part = edit.entries.get(key)
    return [] if part is None else part.items if isinstance(part, Sequence) else [part]


def _taken_away(step: steps.Step | steps.Arm, edit: Node) -> Iterator[Node]:
    """The mappings of the base that are gone after the edit."""
    waiting: list[object] = _items(step)
    if isinstance(edit, Mapping) and "replace" not in edit.entries:
        waiting = [step.entry(key) for key in entries_of(edit.entries.get("change"))]
    while waiting:
        node = waiting.pop()
        if isinstance(node, Sequence):
            waiting += node.items
        elif isinstance(node, Mapping):
            waiting += node.entries.values()
            yield node
