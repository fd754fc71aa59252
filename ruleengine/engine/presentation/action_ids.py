"""The fixed numbers of the answers on offer."""

from __future__ import annotations

from ruleengine.engine.operations.copies import is_visible
from ruleengine.engine.state.position import Answer, Position
from ruleengine.engine.state.shortlists import Shortlist, every_index
from ruleengine.program.analysis.domains import Domains
from ruleengine.program.ir.instructions import Ask


def action_ids(position: Position, step: Ask, domains: Domains) -> list[int]:
    """Copies that are separate answers, by their zones or fields, count in the order offered."""
    blocks = [domains.block(step, branch) for branch in step.branches]
    copies: dict[tuple[Answer, int], dict[int, int]] = {}
    found = []
    answers = position.answers or []
    if type(answers) is Shortlist and not any(d.is_typed for _, fields in blocks for d in fields):
        answers = [answers[index] for index in every_index(answers)]
    for answer in answers:
        (start, fields), number = blocks[answer[0]], 0
        for at, (field, domain) in enumerate(
            zip(step.branches[answer[0]].fields, fields, strict=True), 1
        ):
            value = answer[at]
            if field.type.base != "piece":
                index = domain.seen(value)
            elif step.look or is_visible(position, value, position.asked):
                alike = copies.setdefault((answer[:at], position.faces[value]), {})
                index = domain.seen(position.faces[value], alike.setdefault(value, len(alike)))
            else:
                zone = position.where[value]
                index = domain.blind(zone, position.zones[zone].index(value))
            number = number * domain.size + index
        found.append(start + number)
    return found
