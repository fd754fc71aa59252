"""A question with no prompt is worded by the engine, in the game's language."""

import pytest
from cli_support import run

import ruleengine

GAME = """
format: 1
language: {lang}
name: Tea
players: 2
pieces: {{card: {{rows: [{{id: tea}}]}}}}
zones: {{deck: card, pile: card}}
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
        ("zh-Hans", "[deck, pile]", "", "请选择：区域"),
        ("en", "1..3", "", "Choose: number"),
        ("en", "[true, false]", "", "Choose: choice"),
    ],
)
def test_the_book_and_the_table_name_what_is_chosen(tmp_path, lang, items, more, prompt):
    game = tmp_path / "tea.yaml"
    game.write_text(GAME.format(lang=lang, items=items) + more, encoding="utf-8")
    assert f"- {prompt}\n" in run("rules", game, "--lang", lang).out
    assert prompt in str(ruleengine.load(game, lang=lang).start(seed=1).view(0))


@pytest.mark.parametrize(
    ("lang", "sentence"),
    [("en", "You score for 茶, 米 and 盐."), ("zh-Hans", "得分来自茶、米和盐。")],
)
def test_the_parts_of_a_score_read_as_a_list(tmp_path, lang, sentence):
    game = tmp_path / "tea.yaml"
    lines = ["format: 1", f"language: {lang}", "name: Tea", "players: 2", "play: nothing"]
    lines += ["state: {player.茶: 0, player.米: 0, player.盐: 0}", "score: p.茶 + p.米 + p.盐"]
    game.write_text("\n".join(lines), encoding="utf-8")
    assert sentence in run("rules", game, "--lang", lang).out
