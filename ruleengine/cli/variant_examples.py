"""Commented-out changes for a new variant, drawn from its base and known to pass `check`."""

from __future__ import annotations

import textwrap
from collections.abc import Callable, Iterator
from itertools import islice
from typing import Any

import yaml

from ruleengine.definition import Document, plain
from ruleengine.document.nodes import entries_of, items_of
from ruleengine.i18n import Message, current_language, joined, msg
from ruleengine.language import OptionSpec, option_specs, player_counts
from ruleengine.sheet.texts import Texts
from ruleengine.syntax import TABLE_SECTIONS, steps, walk

Change = dict[str, Any]
_TRIES = 4
_NAMES_LISTED = 30


def examples(base: Document, passes: Callable[[str], bool]) -> str:
    """YAML comments with one example of each kind of change that `base` allows.

    `passes` says whether the variant still passes `check` with the given lines added.
    """
    options = option_specs(base.root)
    rows = [row["id"] for _, _, row in _rows(base)]
    nodes = (node for site in base.code.sites for node in walk(base.code.tree(site)))
    ids = (node.id for node in nodes if isinstance(node, steps.Step | steps.Arm))
    step_ids = list(dict.fromkeys(filter(None, ids)))
    added_steps = (
        {"steps": {name: {"after": [{"say": str(msg("Something happens."))}]}}} for name in step_ids
    )
    kinds = (
        (msg("Fix the number of players."), _player_changes(base)),
        (
            msg("Change an option. The options: {names}", names=_listed(list(options))),
            _option_changes(options),
        ),
        (msg("Change a row. The rows: {names}", names=_listed(rows)), _row_changes(base)),
        (msg("Add a row."), _new_rows(base, set(rows))),
        (
            msg(
                "Add to a step, with `before` or `after`; or `replace` it. "
                "The steps with an id: {names}",
                names=_listed(step_ids),
            ),
            added_steps,
        ),
        (msg("Rewrite the whole of `play`, starting from the base's."), _play(base, step_ids)),
    )
    blocks, accepted = [], ""
    for purpose, changes in kinds:
        candidates = map(_written, islice(changes, _TRIES))
        if lines := next((text for text in candidates if passes(accepted + text)), ""):
            accepted += lines
            heading = textwrap.wrap(str(purpose), 96, break_long_words=False)
            blocks.append("".join(f"## {line}\n" for line in heading))
            blocks[-1] += textwrap.indent(lines, "# ", lambda line: True)
    title, body = msg("House rule"), msg("Tell the players what differs.")
    section = f"## {title} {{#house_rule}}\n{body}\n"
    purpose = msg("Add a section to the rulebook. With the id of one that it has, replace that.")
    book = textwrap.indent("rulebook: |\n" + textwrap.indent(section, "  "), "# ")
    blocks.append(f"## {purpose}\n{book}")
    how = msg("To use an example, delete the `# ` in front of each of its lines.")
    lead = f"\n## {how}\n"
    return "\n".join([lead, *blocks]).rstrip("\n")


def _written(change: Change) -> str:
    flow = None if "play" in change or "add" in change else False
    return yaml.safe_dump(
        change, allow_unicode=True, sort_keys=False, width=1000, default_flow_style=flow
    )


def _listed(names: list[str]) -> Message:
    if len(names) > _NAMES_LISTED:
        return joined([*names[:_NAMES_LISTED], "..."])
    return msg("{sentence}.", sentence=joined(names))


def _player_changes(base: Document) -> Iterator[Change]:
    allowed, usual = player_counts(base.root)
    if len(allowed) > 1:
        yield {"players": usual}


def _option_changes(options: dict[str, OptionSpec]) -> Iterator[Change]:
    for name, spec in options.items():
        nearby = [spec.default + 1, spec.default - 1] if type(spec.default) is int else []
        settings = map(spec.read, [*nearby, *spec.words, True, False])
        other = next((s for s in settings if s is not None and s != spec.default), None)
        if other is not None:
            yield {"options": {name: other}}


def _rows(base: Document) -> Iterator[tuple[str, str, dict[str, Any]]]:
    for section in reversed(TABLE_SECTIONS):
        for name, table in entries_of(base.root.entries.get(section)).items():
            for row in items_of(entries_of(table).get("rows")):
                if "id" in entries_of(row):
                    yield section, name, plain(row)


def _row_changes(base: Document) -> Iterator[Change]:
    for section, table, row in _rows(base):
        numbers = (key for key, value in row.items() if type(value) is int and key != "rule")
        if column := next(numbers, None):
            yield {section: {table: {"rows": [{"id": row["id"], column: row[column] + 1}]}}}


def _new_rows(base: Document, taken: set[str]) -> Iterator[Change]:
    notes = ("text", "about", "rule", "reading", "stand_in")
    for section, table, row in _rows(base):
        if section == "pieces" and (name := f"new_{table}") not in taken:
            copied = {key: value for key, value in row.items() if key not in notes}
            kind = Texts(base.root, current_language()).translated(table)
            copied |= {"id": name, "name": str(msg("New {table}", table=kind)), "copies": 1}
            yield {"add": {section: {table: {"rows": [copied]}}}}


def _play(base: Document, step_ids: list[str]) -> Iterator[Change]:
    """Offered when there is no smaller way to change a rule."""
    if not step_ids:
        yield {"play": plain(base.root.entries["play"])}
