"""A changed number reaches both the rule and the words that tell of it."""

import re

import pytest
from helpers import play_randomly

import ruleengine
from ruleengine.definition import bundled_games, read_game
from ruleengine.document.nodes import entries_of, items_of, text_of

RULES_NOT_VALUES = r"(?i)round \d|but at least 1|Worth 1 for every"


def variant(tmp_path, base, text, **settings):
    (tmp_path / "mine.yaml").write_text(f"extends: {base}\n{text}", "utf-8")
    return ruleengine.load(tmp_path / "mine.yaml", **settings)


def stories(game, seeds):
    ends = (list(play_randomly(game.start(seed), seed))[-1] for seed in seeds)
    return "\n".join(line for state in ends for line in state.story(None))


@pytest.mark.parametrize("name", bundled_games())
def test_no_name_or_text_repeats_a_number(name):
    game = entries_of(read_game(name).root)
    for table in (
        *entries_of(game.get("tables")).values(),
        *entries_of(game.get("pieces")).values(),
    ):
        for row in map(entries_of, items_of(entries_of(table).get("rows"))):
            for node in (row.get("name"), row.get("text")):
                text = text_of(entries_of(node).get("en", node))
                assert not re.search(r"\d", re.sub(RULES_NOT_VALUES, "", text)), text


@pytest.mark.parametrize(
    ("lang", "played"),
    [
        ("en", "plays Reinforce (7): Gain 1 token.\n. gains 1 token."),
        ("zh-Hans", "使出援兵（7）：拿取 1 个标记。\n.拿取 1 个标记。"),
        ("zh-Hant", "使出援兵（7）：拿取 1 個標記。\n.拿取 1 個標記。"),
    ],
)
def test_a_wolf_does_and_says_what_its_columns_hold(tmp_path, lang, played):
    rows = "pieces: {card: {rows: [{id: reinforce, value: 7, effect_amount: 1, copies: 12}]}}"
    told = stories(variant(tmp_path, "kungfu_hedgehog", rows, lang=lang), range(5))
    assert played in re.sub(r"(?m)^[ABC]", ".", told)


def test_an_ability_is_told_its_gate(tmp_path):
    text = """
add: {metrics: {asked: 0, matched: 0}}
pieces:
  boxer:
    rows:
      - id: drunken
        ability: asked += 1; matched += 1 if this in boxers_at(gate) and boxers_at(gate) == here
"""
    *_, state = play_randomly(variant(tmp_path, "kungfu_king", text, players=4).start(1), 1)
    assert state.metrics["matched"] == state.metrics["asked"] > 0
