"""Which fonts to print a language in, and what to do when no font has a character."""

from __future__ import annotations

import sys
import unicodedata
from collections.abc import Collection, Sequence
from functools import lru_cache
from pathlib import Path

import typst

from ruleengine.i18n import Message, msg
from ruleengine.i18n.negotiation import chinese_script

FOLDER = "fonts"
"""Font files in a folder of this name, beside the game's file, count as installed."""

LATIN = "Libertinus Serif"
"""It comes with Typst, so Latin text takes the same room on every computer."""
_SIMPLIFIED = (
    "Noto Sans CJK SC",
    "Source Han Sans SC",
    "Source Han Sans CN",
    "Microsoft YaHei",
    "Noto Sans SC",
    "PingFang SC",
    "Hiragino Sans GB",
    "Heiti SC",
    "Noto Serif CJK SC",
    "Songti SC",
    "DengXian",
    "SimHei",
    "SimSun",
    "WenQuanYi Micro Hei",
    "WenQuanYi Zen Hei",
    "Droid Sans Fallback",
)
_TRADITIONAL = (
    "Noto Sans CJK TC",
    "Source Han Sans TC",
    "Source Han Sans TW",
    "Microsoft JhengHei",
    "Noto Sans TC",
    "PingFang TC",
    "Heiti TC",
    "Noto Serif CJK TC",
    "Songti TC",
    "PMingLiU",
    "MingLiU",
)
_BY_LANGUAGE = {
    "ja": ("Noto Sans CJK JP", "Noto Sans JP", "Yu Gothic", "Hiragino Sans"),
    "ko": ("Noto Sans CJK KR", "Noto Sans KR", "Malgun Gothic", "Apple SD Gothic Neo"),
}
_SIGNS = ("DejaVu Sans", "Segoe UI Symbol", "Apple Symbols", "DejaVu Sans Mono")
_EMOJI = range(0x1F1E6, 0x1FB00)


@lru_cache(maxsize=4)
def installed(folder: Path | None) -> typst.Fonts:
    """Typst's own fonts, the system's, and those that the game in this folder brings."""
    return typst.Fonts(font_paths=[folder / FOLDER] if folder else [])


def families_for(lang: str, available: Collection[str]) -> list[str]:
    """The fonts to try after `LATIN`, in order. Typst tries all the others after these."""
    chinese = (*_SIMPLIFIED, *_TRADITIONAL)
    if is_traditional(lang):
        chinese = (*_TRADITIONAL, *_SIMPLIFIED)
    wanted = (*_BY_LANGUAGE.get(lang.partition("-")[0], ()), *chinese, *_SIGNS)
    return [family for family in wanted if family in available]


def is_traditional(lang: str) -> bool:
    return chinese_script(lang) == "zh-Hant"


def what_to_install(characters: Sequence[str]) -> Message:
    names = [unicodedata.name(character, "") for character in characters]
    if not any(name.startswith(("CJK", "HIRAGANA", "KATAKANA", "HANGUL")) for name in names):
        if any(ord(character) in _EMOJI for character in characters):
            return msg(
                "for emoji, install the font Noto Color Emoji, or put its file in a folder called "
                "`fonts`, beside the game's file. An icon from `icons` needs no font"
            )
        return msg(
            "use another character, or install a font that has this one, such as one of the Noto "
            "fonts. You can also put the font's file in a folder called `fonts`, beside the "
            "game's file"
        )
    if sys.platform == "win32":
        return msg(
            "in Windows Settings, open Optional features and add Chinese Supplemental Fonts. Or "
            "put a font file, such as Noto Sans CJK, in a folder called `fonts`, beside the "
            "game's file"
        )
    if sys.platform == "darwin":
        return msg(
            "install the font Noto Sans CJK with Font Book. Or put its file in a folder called "
            "`fonts`, beside the game's file"
        )
    return msg(
        "install the font Noto Sans CJK: on Debian or Ubuntu, `sudo apt install fonts-noto-cjk`. "
        "Or put its file in a folder called `fonts`, beside the game's file"
    )
