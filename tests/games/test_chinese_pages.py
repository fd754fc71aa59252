"""The Chinese pages on exports and playtests quote what their commands and buttons really say."""

import io
import re
import sys
from pathlib import Path

import pytest
from cli_support import run
from docs_support import blocks, commands, page
from pdf_support import chinese_font  # noqa: F401
from PIL import Image

from ruleengine.i18n.catalogue import read_catalogue

QUICK = "--players 3 --games 4 --bots random --jobs 1 --seed 1"


def assert_prints(block, *flags):
    """Runs the block's command. In the output that the block quotes, `……` stands for any text."""
    (command,), quoted = commands(block), block.partition("\n")[2] or "……"
    result = run(*command, *flags)
    assert result.status == 0, result.err
    pattern = ".*".join(re.escape(part.strip()) for part in quoted.split("……"))
    assert re.fullmatch(pattern, result.out.replace("\\", "/").strip(), re.S), result.out
    return result


@pytest.mark.usefixtures("chinese_font")
def test_the_page_on_exports(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    text = page("zh/export")
    for name, game in re.findall(r"保存为 `(\w+\.yaml)`.*?```yaml\n(.*?)```", text, re.S):
        Path(name).write_text(game, encoding="utf-8")
    Path("art").mkdir()
    for name in ("lantern", "back"):
        Image.new("RGB", (8, 8), "red").save(f"art/{name}.png")
    examples = blocks("zh/export", "console")
    assert [assert_prints(block).err for block in examples] == [""] * 5


def test_the_page_on_playtests(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    _serve, play, replay, report = blocks("zh/playtests", "console")
    Path("evening").mkdir()
    note = re.search("`(note .+?)`", page("zh/playtests"))[1]
    monkeypatch.setattr(sys, "stdin", io.StringIO(f"{note}\n" + "1\n" * 500))
    assert_prints(play)
    assert_prints(replay)
    assert_prints(report, *QUICK.split())


def test_the_page_on_playtests_names_real_buttons_and_headings():
    named = set(re.findall(r"^\| \*\*(.+?)\*\* \|", page("zh/playtests"), re.M))
    assert named
    assert named <= {entry.string for entry in read_catalogue("zh-Hans")}
