"""Every release prints the designs in `designs`. If one fails, mend the code and never the file."""

from pathlib import Path

from ruleengine.definition import read_game
from ruleengine.export.inventory import inventory


def test_a_design_and_its_variant_keep_their_boxes():
    box = inventory(read_game(Path(__file__).with_name("designs") / "larger.yaml"))
    boxes = box.components[0].front["design"]["boxes"]
    assert [(each["x"], each["y"], each["text"], each["font_size"]) for each in boxes] == [
        (0, 0, "", 10),
        (4, 4, "2", 20),
        (4, 43, "Lantern", 18),
        (4, 55, "light", 10),
        (11, 55, "Gain 2 [coin].", 12),
    ]
