"""A folder that an earlier version exported into still tells its own files from the user's."""

import shutil
from pathlib import Path

from ruleengine.export.folders import replacing_export


def test_a_stored_folder_loses_its_stale_file_and_keeps_the_changed_one(tmp_path):
    folder = shutil.copytree(Path(__file__).parent / "export_folder1", tmp_path / "images")
    with replacing_export(folder, "images") as draft:
        draft.add("card-new.png", b"new")
    assert {file.name for file in folder.glob("*.png")} == {"card-mine.png", "card-new.png"}
