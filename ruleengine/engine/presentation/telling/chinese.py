"""What Chinese needs in a sentence, and a catalogue cannot give because it depends on the noun."""

from __future__ import annotations

import re
from collections.abc import Sequence

from ruleengine.i18n.negotiation import TRADITIONAL, chinese_script, is_chinese

_HAN = "[\u3400-\u9fff]"
_MEASURE_WORDS = (
    # How the noun ends, in either script. Then its measure word in Simplified and in Traditional.
    ("^(分|点|點|票|元|格|步|次|轮|輪|回合)$", "", ""),
    ("(牌|卡|卡片|票|券)$", "张", "張"),
    ("(币|幣|棋子|筹码|籌碼)$", "枚", "枚"),
    ("(骰|骰子|宝石|寶石)$", "颗", "顆"),
    ("(分|分数|分數|点数|點數|值|力|声望|聲望|能量)$", "点", "點"),
    ("(板块|板塊|地块|地塊)$", "块", "塊"),
    ("船$", "艘", "艘"),
    ("(人|师|師|客|员|員|兵|玩家)$", "名", "名"),
    ("", "个", "個"),
)


def with_measure_word(noun: str, lang: str) -> str:
    """The noun as it follows a number: `张卡牌` for `卡牌`. Any other language's is unchanged."""
    if not is_chinese(lang) or not re.match(_HAN, noun):
        return noun
    _, simplified, traditional = next(row for row in _MEASURE_WORDS if re.search(row[0], noun))
    return (traditional if chinese_script(lang) == TRADITIONAL else simplified) + noun


def compound(words: Sequence[str], lang: str) -> str:
    """The words as one name: `红色卡牌`. Those that the game has not translated stay apart."""
    name = " ".join(words)
    return re.sub(f"(?<={_HAN}) (?={_HAN})", "", name) if is_chinese(lang) else name


def spaced(text: str) -> str:
    """Puts a space before an amount such as `3 张卡牌`, to match the one inside it."""
    return re.sub(rf"(?<={_HAN})(?=\d+ [^\W\d])", " ", text)
