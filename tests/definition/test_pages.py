"""The examples in the pages on files and variants."""

import re
from pathlib import Path

from definition.support import HEAD, write

from ruleengine.definition import plain, read_game
from ruleengine.definition.yaml.reader import parse
from ruleengine.diagnostics import DefinitionError

DOCS = Path(__file__).parents[2] / "docs"


def blocks(page, language):
    return re.findall(rf"```{language}\n(.*?)```", (DOCS / page).read_text("utf-8"), re.DOTALL)


def test_variants(tmp_path):
    base, *variants = blocks("variants.md", "yaml")
    write(tmp_path, "gems.yaml", base)
    documents = [read_game(write(tmp_path, "variant.yaml", text)) for text in variants]
    assert not any(document.diagnostics for document in documents)
    changed, added, removed, stepped = (plain(document.root) for document in documents)
    assert changed["pieces"]["card"]["rows"][1] == {"id": "ruby", "copies": 10, "worth": 5}
    assert [row["id"] for row in added["pieces"]["card"]["rows"]] == ["quartz", "ruby", "opal"]
    assert [row["id"] for row in removed["pieces"]["card"]["rows"]] == ["quartz"]
    assert stepped["play"][1] == {"say": "The market closes."}


def test_card_list(tmp_path):
    write(tmp_path, "cards.csv", blocks("card_lists.md", "csv")[0])
    path = write(tmp_path, "game.yaml", f"{HEAD}play: a\n{blocks('card_lists.md', 'yaml')[0]}")
    scout, guard = plain(read_game(path).root)["pieces"]["card"]["rows"]
    assert (scout["tags"], guard["id"]) == (["quick", "cheap"], "kings_guard")


def test_each_trap_is_reported_and_its_fix_is_not():
    section = (DOCS / "files.md").read_text("utf-8").split("## When to use quotes")[1]
    pairs = re.findall(r"\| `(.*)` \| `(.*)` \|", section.split("\n## ")[0])
    assert len(pairs) == 14
    for wrong, right in pairs:
        assert parse(right, "game.yaml")[1] == []
        try:
            assert parse(wrong, "game.yaml")[1], wrong
        except DefinitionError as fault:
            assert fault.diagnostics[0].hint
