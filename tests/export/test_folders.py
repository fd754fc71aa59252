"""Exporting into a folder that holds an earlier export, and the user's own files."""

import hashlib
from pathlib import Path

import pytest

from ruleengine.diagnostics import UsageError
from ruleengine.export.folders import replacing_export


def export(folder, kind="images", **files):
    with replacing_export(folder, kind) as draft:
        for name, text in files.items():
            draft.add(name, text.encode())


def held(folder):
    return {path.name: path.read_text() for path in folder.iterdir() if path.name[0] != "."}


def test_only_our_own_stale_files_are_removed(tmp_path):
    export(tmp_path, kept="1", stale="1", painted="1", deleted="1")
    export(tmp_path, "tts", other="1")
    (tmp_path / "mine").write_text("mine")
    (tmp_path / "painted").write_text("mine")
    (tmp_path / "deleted").unlink()
    export(tmp_path, kept="2")
    assert held(tmp_path) == {"kept": "2", "mine": "mine", "painted": "mine", "other": "1"}


@pytest.mark.parametrize("name", ["ours", "new"])
def test_a_users_file_in_the_way_stops_the_export_before_anything_changes(tmp_path, name):
    export(tmp_path, first="1", ours="1")
    (tmp_path / name).write_text("mine")
    before = held(tmp_path)
    with pytest.raises(UsageError, match=f"{name} is in the way"):
        export(tmp_path, first="2", ours="2", new="2")
    assert held(tmp_path) == before


def test_an_interrupted_export_leaves_the_last_one_and_no_new_folder(tmp_path):
    export(tmp_path, card="1")
    before = sorted(tmp_path.iterdir())
    for folder in tmp_path, tmp_path / "new":
        with pytest.raises(KeyboardInterrupt), replacing_export(folder, "images") as draft:
            draft.add("card", b"2")
            raise KeyboardInterrupt
    assert sorted(tmp_path.iterdir()) == before
    assert held(tmp_path) == {"card": "1"}


def test_an_export_that_stopped_while_moving_files_is_mended_by_the_next(tmp_path, monkeypatch):
    export(tmp_path, a="1", b="1")
    replace = Path.replace

    def fails_at_b(path, target):
        if path.name == "b":
            raise PermissionError
        return replace(path, target)

    with monkeypatch.context() as patch, pytest.raises(PermissionError):
        patch.setattr(Path, "replace", fails_at_b)
        export(tmp_path, a="2", extra="2", b="2")
    export(tmp_path, a="3", b="3")
    assert held(tmp_path) == {"a": "3", "b": "3"}


def test_a_damaged_manifest_removes_nothing_outside_the_folder(tmp_path):
    (folder := tmp_path / "out").mkdir()
    (outside := tmp_path / "mine").write_text("mine")
    digest = hashlib.sha256(b"mine").hexdigest()
    lines = f"{digest}  ../mine\n{digest}  {outside}\n{digest}  a\0b\nnonsense\n"
    (folder / ".ruleengine-images").write_bytes(lines.encode() + b"\xff")
    export(folder, a="1")
    assert outside.exists()
