"""Applies several variants of one base in order, and finds where two of them clash.

Two edits clash if neither's variant extends the other's, and one's address starts with the
other's. A variant that extends both settles the clash by making that edit itself.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Collection, Iterator
from collections.abc import Sequence as Ordered
from pathlib import PurePath
from typing import NamedTuple

from ruleengine.definition.variants.edits import Address, Edit, without
from ruleengine.definition.variants.layers import Layer
from ruleengine.definition.variants.merge import MERGED_SECTIONS, NAMED_SECTIONS, apply_variant
from ruleengine.definition.variants.rows import cell_edits, merge_rows
from ruleengine.diagnostics import Diagnostic
from ruleengine.document.nodes import Mapping, Scalar, Sequence, entries_of, items_of, plain
from ruleengine.document.paths import replaced
from ruleengine.i18n import msg, problem
from ruleengine.syntax import NOTE_KEYS

_NEVER_CLASH = ("format", "name", *MERGED_SECTIONS)
_BESIDE = ("before", "after")


class _Made(NamedTuple):
    layer: Layer
    edit: Edit


def combine(
    bottom: Mapping,
    layers: Ordered[Layer],
    settling: Ordered[Edit] = (),
    left_out: Collection[Edit] = (),
) -> tuple[Mapping, list[Diagnostic]]:
    """The game with every layer applied, and an error for each clash that is not settled.

    `settling` are the edits of the variant that combines the layers. They are not applied here.
    """
    dropped = set(left_out)
    faults: dict[tuple[Edit, Layer], Diagnostic] = {}
    for earlier, later in _overlaps(layers, dropped):
        if earlier.edit.is_same_as(later.edit):
            # Setting a value twice does no harm, but the rest can be done only once.
            if later.edit.kind != "set" or later.edit.is_to_step:
                dropped.add(later.edit)
            continue
        wide, narrow = sorted((earlier, later), key=_width)
        above = (each for each in layers if {wide.layer, narrow.layer} <= each.ancestors)
        is_moot = any(_is_overridden(made, layers) for made in (wide, narrow))
        own = [*settling, *(edit for each in above for edit in each.edits)]
        if not is_moot and not _settles(own, wide, narrow):
            faults.setdefault((wide.edit, narrow.layer), _clash(earlier, later, wide.edit))
        # What is settled must still be there, for the combining variant to change or remove.
        if wide.edit.kind == "remove" or wide.edit.is_to_step:
            dropped.add(wide.edit)
        if wide.edit.kind != "remove":
            dropped.add(narrow.edit)
    game, found = bottom, list(faults.values())
    for layer, variant in _with_steps_gathered(layers, dropped).items():
        before = game
        game, more = apply_variant(game, variant)
        found += [] if faults else more
        for edit in layer.edits:
            if edit.kind == "card list" and edit not in dropped:
                game = merge_rows(edit.address, layer.base, before, game)
    return game, found


def _width(made: _Made) -> tuple[int, bool]:
    return len(made.edit.address), made.edit.kind != "remove"


def _compared(layer: Layer) -> Iterator[Edit]:
    """The edits that can clash. A card list counts as the rows and cells in which it differs."""
    for edit in layer.edits:
        if edit.kind == "card list":
            yield from cell_edits(edit, layer.base)
        elif edit.address[0] not in _NEVER_CLASH:
            is_named = len(edit.address) == 2 and edit.address[0] in NAMED_SECTIONS
            is_note = edit.address[-1] in NOTE_KEYS and not is_named
            if not is_note or edit.kind == "remove":
                yield edit


def _overlaps(layers: Ordered[Layer], left_out: set[Edit]) -> list[tuple[_Made, _Made]]:
    """Each pair of edits, earlier first, by unrelated layers to one thing or to a part of it."""
    if all(len(layer.ancestors) == number for number, layer in enumerate(layers)):
        return []
    at: defaultdict[Address, list[_Made]] = defaultdict(list)
    under: defaultdict[Address, list[_Made]] = defaultdict(list)
    pairs = []
    for layer in layers:
        for edit in _compared(layer):
            if edit in left_out:
                continue
            made, address = _Made(layer, edit), edit.address
            outer = [address[:size] for size in range(1, len(address))]
            for other in (*(m for each in (*outer, address) for m in at[each]), *under[address]):
                is_related = other.layer is layer or other.layer in layer.ancestors
                if not is_related and not _is_only_beside(other.edit, edit):
                    pairs.append((other, made))
            at[address].append(made)
            for each in outer:
                under[each].append(made)
    return pairs


def _is_only_beside(one: Edit, other: Edit) -> bool:
    """Steps that go next to a step need only its place: it may be changed, or even replaced."""
    return any(
        beside.kind in _BESIDE
        and (len(edit.address), edit.kind != "remove") >= (len(beside.address), True)
        for beside, edit in ((one, other), (other, one))
    )


def _covers(edit: Edit, address: Address) -> bool:
    return edit.kind not in _BESIDE and address[: len(edit.address)] == edit.address


def _is_overridden(made: _Made, layers: Ordered[Layer]) -> bool:
    """Whether a variant of its own variant sets that very value again."""
    return (made.edit.kind == "set" and not made.edit.is_to_step) and any(
        (edit.kind, edit.address) == ("set", made.edit.address)
        for layer in layers
        if made.layer in layer.ancestors
        for edit in layer.edits
    )


def _settles(edits: list[Edit], wide: _Made, narrow: _Made) -> bool:
    address = wide.edit.address
    if any(_covers(edit, address) for edit in edits):
        return True
    inside = {edit.address for edit in edits if edit.address[: len(address)] == address}
    if wide.edit.kind == "remove":
        return bool(inside)
    if (wide.edit.kind, narrow.edit.kind) != ("add", "add") or not inside:
        return False
    ours, theirs = (
        {key: plain(value) for key, value in entries_of(made.edit.node).items()}
        for made in (wide, narrow)
    )
    differing = (key for key in ours | theirs if ours.get(key) != theirs.get(key))
    return all((*address, key) in inside for key in differing if key not in NOTE_KEYS)


def _clash(earlier: _Made, later: _Made, wide: Edit) -> Diagnostic:
    first, second = (PurePath(made.layer.files[0]).name for made in (earlier, later))
    thing = " > ".join(wide.address)
    facts = {"thing": thing, "first": first, "second": second, "place": str(earlier.edit.place)}
    hint = msg("to settle it, set `{thing}` in the variant that combines them", thing=thing)
    if wide.kind == "remove":
        message = problem(
            "expansions-clash",
            "one of `{first}` and `{second}` removes `{thing}`, and the other changes it: "
            "here and at {place}",
            **facts,
        )
        hint = msg("to settle it, remove it or change it in the variant that combines them")
    elif earlier.edit.kind == later.edit.kind == "add":
        message = problem(
            "expansions-clash",
            "`{first}` and `{second}` both add `{thing}`, differently: here and at {place}",
            **facts,
        )
        hint = msg("rename one of them, or set what differs in the variant that combines them")
    else:
        message = problem(
            "expansions-clash",
            "`{first}` and `{second}` both change `{thing}`: here and at {place}",
            **facts,
        )
        if wide.is_to_step:
            hint = msg(
                "to settle it, change `{name}` under `steps` in the variant that combines them",
                name=wide.sources[0][1],
            )
    return Diagnostic(later.edit.place, message, hint)


def _with_steps_gathered(layers: Ordered[Layer], dropped: set[Edit]) -> dict[Layer, Mapping]:
    """Each layer's variant, without the dropped edits.

    Steps that go next to a step move to the first unrelated layer that edits that step. So they
    run in the order of the layers, and find their place even if the step is then replaced.
    """
    variants = {
        layer: without(layer.variant, dropped.intersection(layer.edits)) for layer in layers
    }
    hosts: defaultdict[str, list[Layer]] = defaultdict(list)
    for layer in layers:
        for edit in (e for e in layer.edits if e.is_to_step and e not in dropped):
            name = str(edit.sources[0][1])
            unrelated = (h for h in hosts[name] if h is not layer and h not in layer.ancestors)
            if edit.kind in _BESIDE and (host := next(unrelated, None)):
                variants[layer] = without(variants[layer], [edit])
                variants[host] = _with_beside(variants[host], name, edit)
            elif edit.kind != "remove":
                hosts[name].append(layer)
    return variants


def _with_beside(variant: Mapping, name: str, edit: Edit) -> Mapping:
    own = entries_of(variant.entries["steps"])[name]
    assert isinstance(own, Mapping)
    steps = Sequence([*items_of(own.entries.get(edit.kind)), *items_of(edit.node)], edit.place)
    return replaced(
        variant, {("steps", name): own.with_entry(Scalar(edit.kind, edit.place), steps)}
    )
