"""Chooses a language from what is wanted and what there is. No other module compares tags."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import lru_cache

SIMPLIFIED, TRADITIONAL = "zh-Hans", "zh-Hant"

_SCRIPTS = {
    **dict.fromkeys(("hans", "chs", "cn", "sg", "my"), SIMPLIFIED),
    **dict.fromkeys(("hant", "cht", "tw", "hk", "mo"), TRADITIONAL),
}
"""By the part of a tag that follows `zh`."""


def _subtags(tag: str) -> list[str]:
    return tag.lower().replace("_", "-").split("-")


def is_chinese(tag: str | None) -> bool:
    return tag is not None and _subtags(tag)[0] == "zh"


def chinese_script(tag: str | None) -> str | None:
    """`zh-Hans` or `zh-Hant`, for a Chinese tag that names a script or a region. Else None."""
    language, *rest = _subtags(tag or "")
    return _SCRIPTS.get(rest[0]) if language == "zh" and rest else None


def best_language(wanted: str | None, available: Iterable[str]) -> str | None:
    """The tag itself, else one of the same script, else the first of the same language."""
    return None if wanted is None else _best_language(wanted, tuple(available))


@lru_cache(maxsize=256)
def _best_language(wanted: str, available: tuple[str, ...]) -> str | None:
    subtags, script = _subtags(wanted), chinese_script(wanted)
    related = [have for have in available if _subtags(have)[0] == subtags[0]]
    same = [have for have in related if _subtags(have) == subtags]
    alike = [have for have in related if script == (chinese_script(have) or SIMPLIFIED)]
    return next(iter(same or alike or related), None)


def one_script(wanted: str, games: Iterable[Iterable[str]]) -> str:
    """The tag to speak, so that the program's Chinese and the games' are in the same script.

    `games` holds the languages of each game. The result is the wanted script if every game with
    Chinese has it, and otherwise the first that they all have. A game's plain `zh` counts as
    Simplified. A tag that is not Chinese is returned as it is.
    """
    if not is_chinese(wanted):
        return wanted
    offers = [
        scripts
        for tags in games
        if (scripts := [chinese_script(tag) or SIMPLIFIED for tag in tags if is_chinese(tag)])
    ]
    choices = [*filter(None, [chinese_script(wanted)]), *(offers[0] if offers else [SIMPLIFIED])]
    return next((each for each in choices if all(each in has for has in offers)), choices[0])


def chinese_tags(files: Sequence[object]) -> list[str]:
    """The Chinese tags in a game, given as the plain data of its files, which may be faulty.

    They are in the compiler's order: `language`, then `translations`, then those of single texts.
    """
    roots = [root for root in files if isinstance(root, Mapping)]
    tags = [str(root.get("language")) for root in roots]
    tags += _keys([*(root.get("translations") for root in roots), *roots])
    return list(dict.fromkeys(tag for tag in tags if tag.lower() == "zh" or chinese_script(tag)))


def _keys(data: object) -> Iterator[str]:
    if isinstance(data, Mapping):
        yield from map(str, data)
        data = list(data.values())
    if isinstance(data, list):
        for item in data:
            yield from _keys(item)
