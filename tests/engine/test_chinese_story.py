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
