"""Exports whose list has format 1 still serve `--since`, and their cards keep their marks."""

from pathlib import Path

import pytest

from ruleengine.definition import read_game
from ruleengine.export.changes import changes, manifest_of
from ruleengine.export.inventory import inventory
from ruleengine.export.manifest import read_manifest
from ruleengine.export.parts import PARTS

STORED = Path(__file__).parent / "export1"


@pytest.mark.parametrize("export", ["orchard.pdf", "images"])
def test_nothing_has_changed_since_a_stored_export(export):
    earlier = read_manifest(STORED / export, "orchard")
    copies = {entry.name: entry.copies for entry in earlier.entries}
    assert copies == {"Apple": 3, "Pear": 2, "Plum": 1, "basket": 10}
    box = inventory(read_game(STORED / "orchard.yaml"))
    assert changes(box, manifest_of(box, None, False, None, PARTS), earlier, PARTS, True).is_empty
