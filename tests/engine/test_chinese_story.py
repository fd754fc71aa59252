"""The engine's own sentences read as Chinese, with a measure word in each amount."""

import pytest
from helpers import game

RULES = """
pieces: {card: {rows: [{id: ace}, {id: king}, {id: queen}, {id: jack}]}}
zones:
  deck: {holds: card, seen_by: nobody}
  player.hand: {holds: card, seen_by: owner}
state: {player.coins: 4}
play:
  - let p = players.first
  - shuffle(deck)
  - STEP
translations:
  zh-Hans: {card: 卡牌, deck: 牌库, coins: 金币}
  zh-Hant: {card: 卡牌, deck: 牌庫, coins: 金幣}
"""
DRAW = "move(deck.top, p.hand) for i in 1..{}"


@pytest.mark.parametrize(
    ("lang", "step", "sentence"),
    [
        ("zh-Hans", DRAW.format(1), "A从牌库抽到 1 张卡牌。"),
        ("zh-Hant", DRAW.format(3), "A從牌庫抽到 3 張卡牌。"),
        ("zh-Hans", "p.coins += 2", "A的金币增加 2，变为 6。"),
        ("en", DRAW.format(3), "A draws 3 cards from the deck."),
    ],
)
def test_another_player_reads(lang, step, sentence):
    state = game(RULES.replace("STEP", step), lang=lang).start(1)
    assert sentence in state.story(1)


GOODS = """
enums: {good: [wood, clay], colour: [red, blue]}
pieces:
  card:
    rows:
      - {id: ant, colour: red, copies: 2}
      - {id: bee, colour: red}
      - {id: cat, colour: blue}
      - {id: dog, colour: blue}
zones: {deck: {holds: card, seen_by: nobody}}
state: {player.purse: amount of good}
play:
  - let p = players.first
  - STEP
translations:
  zh-Hans: {wood: 木材, clay: 黏土, purse: 仓库, deck: 牌库, red: 红色, blue: 蓝色, WORDS}
"""


def started(step, words=""):
    return game(GOODS.replace("STEP", step).replace("WORDS", words), lang="zh-Hans").start(1)


def test_each_count_of_an_amount_has_a_space_before_it():
    state = started('say: "{2 wood + 1 clay}"')
    assert "2 木材和 1 黏土" in state.story(0)


@pytest.mark.parametrize(("words", "label"), [("", "完成"), ("done: 够了", "够了")])
def test_the_answer_that_ends_a_choice_is_in_chinese(words, label):
    state = started("p.purse += choose_amount(p, 2 wood, 0, 2)", words)
    assert {action.key: action.label for action in state.legal_actions(0)}["done"] == label


def test_the_values_of_an_answer_have_no_and_between_them():
    state = started("{ask: p, choose: {sold: goods, side: colours}}")
    state.apply(0, "wood red")
    assert "A选择：木材、红色。" in state.story(1)


@pytest.mark.parametrize(("words", "name"), [("card: 卡牌", "1 张蓝色卡牌"), ("", "1 个蓝色 card")])
def test_a_clue_runs_only_chinese_words_together(words, name):
    state = started("reveal(c.colour) for c in take(deck, 4)", words)
    assert f"牌库中，第 1、2、3 个：红色；第 4 个：{name}。" in state.story(1)
