"""The engine's own words, in each language that it speaks."""

from __future__ import annotations

from functools import cache

from ruleengine.i18n import best_language

LANGUAGES = ("en", "zh-Hans", "zh-Hant")

_PHRASES = {
    "comma": (", ", "、", "、"),
    "yes": ("yes", "是", "是"),
    "no": ("no", "否", "否"),
    "pass": ("pass", "跳过", "跳過"),
    "nothing": ("nothing", "无", "無"),
    "nobody": ("nobody", "无人", "無人"),
    "hidden": ("a hidden {kind}", "一个未公开的{kind}", "一個未公開的{kind}"),
    "hidden_many": ("{count} unseen", "{count} 个未公开", "{count} 個未公開"),
    "of": ("{owner}'s {thing}", "{owner}的{thing}", "{owner}的{thing}"),
    "slot": ("{zone}, no. {number}", "{zone}第 {number} 个", "{zone}第 {number} 個"),
    "choose": ("Choose: {what}", "请选择：{what}", "請選擇：{what}"),
    "decide": ("Your choice?", "请选择。", "請選擇。"),
    "answered": ("{who} chooses: {answer}.", "{who}选择：{answer}。", "{who}選擇：{answer}。"),
    "moved": (
        "From {origin} to {destination}: {what}.",
        "从{origin}到{destination}：{what}。",
        "從{origin}到{destination}：{what}。",
    ),
    "shuffled": ("Shuffled: {zone}.", "{zone}已洗混。", "{zone}已洗混。"),
    "revealed": ("Revealed from {zone}: {what}.", "{zone}亮出：{what}。", "{zone}亮出：{what}。"),
    "looked": (
        "{who} saw, in {zone}: {what}.",
        "{who}查看{zone}：{what}。",
        "{who}查看{zone}：{what}。",
    ),
    "disclosed": ("{name}: {value}.", "{name}：{value}。", "{name}：{value}。"),
    "value": ("{name} is {value}", "{name}为 {value}", "{name}為 {value}"),
    "changed": ("Now {what}.", "现在{what}。", "現在{what}。"),
    "rolled": ("Rolled: {value}.", "掷出 {value}。", "擲出 {value}。"),
    "won": (
        "Game over ({ending}): {who} wins.",
        "游戏结束（{ending}）：{who}获胜。",
        "遊戲結束（{ending}）：{who}獲勝。",
    ),
    "shared": (
        "Game over ({ending}): {who} share the win.",
        "游戏结束（{ending}）：{who}共同获胜。",
        "遊戲結束（{ending}）：{who}共同獲勝。",
    ),
}


@cache
def phrase(name: str, lang: str) -> str:
    return _PHRASES[name][LANGUAGES.index(best_language(lang, LANGUAGES) or "en")]
