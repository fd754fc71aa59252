"""A new game is written in the language of the person who asked for it."""

import re

import pytest
from cli_support import run


@pytest.mark.parametrize(("lang", "card"), [("zh-Hans", "铜矿"), ("zh-Hant", "銅礦")])
def test_a_new_chinese_game_shows_its_players_no_english(tmp_path, lang, card):
    game = tmp_path / "寻宝.yaml"
    assert run("new", game, "--lang", lang).status == 0
    book = run("rules", game, "--lang", lang)
    story = run("play", game, "--bots", "random", "--seed", 1, "--lang", lang)
    for told in (book, story):
        assert (told.status, told.err) == (0, "")
        assert card in told.out
        assert re.findall("[a-z]{3,}", told.out) == []


def test_a_variant_s_example_row_is_named_in_the_base_s_words(tmp_path):
    base, variant = tmp_path / "base.yaml", tmp_path / "more.yaml"
    run("new", base, "--lang", "zh-Hans")
    run("new", variant, "--from", base, "--lang", "zh-Hans")
    assert "name: 新的卡牌" in variant.read_text(encoding="utf-8")
