"""A question with no prompt is worded by the engine, in the game's language."""

import pytest
from cli_support import run

import ruleengine

GAME = """
format: 1
language: {lang}
name: Tea
players: 2
play:
  - let picked = choose(players.first, {items})
  - win(players.first)
"""


@pytest.mark.parametrize(
    ("lang", "items", "more", "prompt"),
    [
        ("zh-Hans", "1..3", "", "请选择：数字"),
        ("zh-Hant", "players", "", "請選擇：玩家"),
        ("zh-Hans", "1..3", "labels: {number: 出价}", "请选择：出价"),
        ("zh-Hans", "1..3", "translations: {zh-Hans: {number: 点数}}", "请选择：点数"),
        ("en", "1..3", "", "Choose: number"),
        ("en", "[true, false]", "", "Choose: choice"),
    ],
)
def test_the_book_and_the_table_name_what_is_chosen(tmp_path, lang, items, more, prompt):
    game = tmp_path / "tea.yaml"
    game.write_text(GAME.format(lang=lang, items=items) + more, encoding="utf-8")
    assert f"- {prompt}\n" in run("rules", game, "--lang", lang).out
    assert prompt in str(ruleengine.load(game, lang=lang).start(seed=1).view(0))
