"""The parser's table is kept between runs, but only where nobody else can write."""

import os

import lark
import pytest

from ruleengine.syntax.parse_table import parser

TEXT = "a + 2 * b"


@pytest.fixture
def folder(tmp_path, monkeypatch):
    monkeypatch.setenv("RULEENGINE_CACHE", str(tmp_path / "cache"))
    return tmp_path / "cache"


@pytest.fixture
def loads(monkeypatch):
    made, load = [], lark.Lark.load
    monkeypatch.setattr(lark.Lark, "load", lambda file: made.append(file) or load(file))
    return made


def parsed():
    return parser.__wrapped__().parse(TEXT)


@pytest.mark.skipif(os.name == "nt", reason="a chosen folder is not used there")
def test_only_a_sound_and_private_table_is_used(folder, loads):
    tree = parsed()
    assert parsed() == tree and len(loads) == 1
    (kept,) = folder.iterdir()
    kept.write_bytes(kept.read_bytes()[:-9])
    assert parsed() == tree and len(loads) == 1
    assert parsed() == tree and len(loads) == 2
    folder.chmod(0o777)
    assert parsed() == tree and len(loads) == 2


def test_a_folder_that_cannot_be_written_is_no_obstacle(folder):
    folder.write_text("a file, so nothing can be written inside it")
    assert parsed() == parser().parse(TEXT)
