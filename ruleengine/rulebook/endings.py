"""How a game ends and who wins, in words, for a game that has no written book."""

from __future__ import annotations

import re
from collections.abc import Iterator

from ruleengine.definition import Document
from ruleengine.document.nodes import Node, entries_of, items_of, text_of
from ruleengine.i18n import Message, joined, msg, msg_in
from ruleengine.program.ir.model import Program
from ruleengine.rulebook.model import Block, bullets, paragraph
from ruleengine.rulebook.words import Words

_NAMED = re.compile(r"p\.(\w+)|count\(p\.(\w+)\)|(\w+)\(p\)")


def ending_blocks(document: Document, program: Program, words: Words) -> list[Block]:
    endings = entries_of(document.root.entries.get("endings"))
    told = []
    for name, ending in endings.items():
        about = words.texts.text(entries_of(ending).get("about"))
        text = joined(
            [*filter(None, [about]), *_ranking(ending, program, words)], msg_in("sentences", " ")
        )
        told.append(str(msg_in("sheet", "{label}: {text}", label=words.heading(name), text=text)))
    if "end" in program.endings and "end" not in endings and program.score is not None:
        told.append(str(msg("The highest score wins.")))
    return [bullets(told)] if len(told) > 1 else [*map(paragraph, told)]


def _ranking(ending: Node, program: Program, words: Words) -> Iterator[Message]:
    for place, entry in enumerate(items_of(entries_of(ending).get("rank"))):
        for direction, measure in entries_of(entry).items():
            if found := _NAMED.fullmatch(text_of(measure)):
                what = words.name(found[1] or found[2] or found[3])
                if direction == "most":
                    yield (
                        msg("In a tie, the highest {value}.", value=what)
                        if place
                        else msg("The highest {value} wins.", value=what)
                    )
                else:
                    yield (
                        msg("In a tie, the lowest {value}.", value=what)
                        if place
                        else msg("The lowest {value} wins.", value=what)
                    )
