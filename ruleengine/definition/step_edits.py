"""A variant's `steps`: changes to single steps of the base, found by their `id`."""

from __future__ import annotations

from functools import partial

from ruleengine.definition import steps
from ruleengine.definition.schema_messages import Path
from ruleengine.diagnostics import Diagnostic, suggest
from ruleengine.document.nodes import Mapping, Node, Sequence, entries_of, is_empty, text_of


def edit_steps(game: Mapping, edits: Node | None) -> tuple[Mapping, list[Diagnostic]]:
    if not isinstance(edits, Mapping):
        return game, []
    paths: dict[str, Path] = {}
    for path, step in steps.all_steps(game):
        if name := text_of(entries_of(step).get("id")):
            paths.setdefault(name, path)
    overwritten = {
        (*paths[name], *part): name
        for name, edit in edits.entries.items()
        if name in paths
        for part in _overwritten_parts(edit)
    }
    faults: list[Diagnostic] = []
    changes: dict[Path, steps.Rewrite] = {}
    for name, edit in edits.entries.items():
        place = edits.key(name).place
        if name not in paths:
            hint = suggest(name, paths) if len(faults) < 20 else ""
            hint = hint or "give the step an `id` in the base game"
            faults.append(
                Diagnostic(place, f"the base game has no step with the id `{name}`", hint)
            )
            continue
        path = paths[name]
        around = (overwritten.get(path[:length], name) for length in range(len(path) + 1))
        if outer := next((other for other in around if other != name), None):
            message = f"`{name}` is inside the part of `{outer}` that this variant takes away"
            faults.append(Diagnostic(place, message, f"make the change in `{outer}`"))
        elif {"replace", "change"} <= entries_of(edit).keys():
            faults.append(Diagnostic(place, "a step can have `replace` or `change`, but not both"))
        else:
            changes[path] = partial(_edited, edit)
    edited = steps.rewrite(game, changes)
    assert isinstance(edited, Mapping)
    return edited, faults


def _overwritten_parts(edit: Node) -> list[Path]:
    if not isinstance(edit, Mapping) or "replace" in edit.entries:
        return [()]
    return [(key,) for key in entries_of(edit.entries.get("change"))]


def _edited(edit: Node, step: Node) -> list[Node]:
    if not isinstance(edit, Mapping):
        return []
    change = edit.entries.get("change")
    if isinstance(change, Mapping) and isinstance(step, Mapping):
        dropped = [key for key in step.entries if is_empty(change.entries.get(key))]
        step = Mapping(step.entries | change.entries, step.place, step.keys | change.keys)
        step = step.without(*dropped)
    parts = [
        edit.entries.get("before"),
        edit.entries.get("replace", step),
        edit.entries.get("after"),
    ]
    return [
        new
        for part in parts
        if part is not None
        for new in (part.items if isinstance(part, Sequence) else [part])
    ]
