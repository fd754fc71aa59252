"""The terminal's own words, in each language that the engine speaks."""

from __future__ import annotations

from ruleengine.engine import Game
from ruleengine.engine.lowlevel import LANGUAGES
from ruleengine.i18n import best_language

WORDS = {
    "comma": (", ", "、", "、"),
    "you": ("you", "你", "你"),
    "human": ("person", "玩家", "玩家"),
    "bot": ("{name} bot", "电脑 {name}", "電腦 {name}"),
    "seats": ("At the table: {seats}.", "在座：{seats}。", "在座：{seats}。"),
    "welcome": (
        "Type `help` at any question, or `rules` to read about the game.",
        "随时可输入 help 查看帮助，或输入 rules 查看游戏说明。",
        "隨時可輸入 help 查看說明，或輸入 rules 查看遊戲介紹。",
    ),
    "hidden": ("{count} hidden", "{count} 个未公开", "{count} 個未公開"),
    "remembered": ("(remembered: {what})", "（记得：{what}）", "（記得：{what}）"),
    "remembered_at": (
        "{what} (remembered, no. {depth} from the top)",
        "{what}（记得，从上数第 {depth} 个）",
        "{what}（記得，從上數第 {depth} 個）",
    ),
    "pile": (
        "{count}, with {top} on top",
        "共 {count} 个，最上面是{top}",
        "共 {count} 個，最上面是{top}",
    ),
    "more": (
        "…and {count} more. Type `more` to list them.",
        "……还有 {count} 项，输入 more 全部列出。",
        "……還有 {count} 項，輸入 more 全部列出。",
    ),
    "unknown": (
        "`{typed}` is not one of the answers.",
        "“{typed}”不是可选的答案。",
        "「{typed}」不是可選的答案。",
    ),
    "perhaps": ("Did you mean `{name}`?", "你是想输入“{name}”吗？", "你是想輸入「{name}」嗎？"),
    "how": (
        "Type one from the list, or `help`.",
        "请从列表中选择，或输入 help。",
        "請從列表中選擇，或輸入 help。",
    ),
    "help": (
        "To answer, type the number or letter in front of an answer, or the answer itself.\n"
        "  rules      about the game, and what each card does\n"
        "  help NAME  what one card does\n"
        "  table      the table again, with every pile in full\n"
        "  story      all that has happened\n"
        "  undo       take back the last move, if that gives nothing away\n"
        "  save FILE  save now, and from now on (FILE may be left out)\n"
        "  quit       save and stop\n"
        "If an answer has the name of a command, put / in front of the command.",
        "作答时，请输入答案前的数字或字母，或答案本身。\n"
        "  rules      游戏简介与每张牌的作用\n"
        "  help 名称  查看一张牌的作用\n"
        "  table      重新显示桌面，并列出每一堆的全部内容\n"
        "  story      至今发生的一切\n"
        "  undo       在不泄露秘密时撤回上一步\n"
        "  save 文件  立即保存，此后自动保存（文件名可省略）\n"
        "  quit       保存并退出\n"
        "若答案与命令同名，请在命令前加 /。",
        "作答時，請輸入答案前的數字或字母，或答案本身。\n"
        "  rules      遊戲簡介與每張牌的作用\n"
        "  help 名稱  查看一張牌的作用\n"
        "  table      重新顯示桌面，並列出每一堆的全部內容\n"
        "  story      至今發生的一切\n"
        "  undo       在不洩露祕密時收回上一步\n"
        "  save 檔案  立即儲存，此後自動儲存（檔名可省略）\n"
        "  quit       儲存並離開\n"
        "若答案與指令同名，請在指令前加 /。",
    ),
    "no_card": (
        "Nothing called `{name}` has a text.",
        "没有关于“{name}”的说明。",
        "沒有關於「{name}」的說明。",
    ),
    "undone": ("Taken back: {answer}.", "已撤回：{answer}。", "已收回：{answer}。"),
    "undo_nothing": ("There is no move to take back.", "没有可撤回的一步。", "沒有可收回的一步。"),
    "undo_revealed": (
        "That move stands: something has been rolled or revealed since.",
        "无法撤回：此后已掷骰或有信息被揭示。",
        "無法收回：此後已擲骰或有資訊被揭示。",
    ),
    "undo_answered": (
        "That move stands: the turn has passed on, and the game has secrets.",
        "无法撤回：已轮到过其他玩家，而本局有秘密信息。",
        "無法收回：已輪到過其他玩家，而本局有祕密資訊。",
    ),
    "hand_over": (
        "Pass the keyboard to {who}. When only {who} can see the screen, press Enter.",
        "请把键盘交给{who}。只有{who}能看到屏幕时，请按回车。",
        "請把鍵盤交給{who}。只有{who}能看到螢幕時，請按 Enter。",
    ),
    "idle": (
        "You have nothing to decide this time.",
        "这次你无需做决定。",
        "這次你無需做決定。",
    ),
    "hide": (
        "Press Enter to clear the screen.",
        "按回车清除屏幕。",
        "按 Enter 清除螢幕。",
    ),
    "saved": ("Saved in {file}.", "已保存到 {file}。", "已儲存到 {file}。"),
    "resume": ("To play on: {command}", "继续游戏：{command}", "繼續遊戲：{command}"),
    "not_saved": (
        "Cannot save in {file}: {reason}.",
        "无法保存到 {file}：{reason}。",
        "無法儲存到 {file}：{reason}。",
    ),
    "occupied": (
        "it holds something that is not a record",
        "该文件不是对局记录",
        "該檔案不是對局紀錄",
    ),
    "fault": (
        "The rules have a fault. The game is kept as it was just before.",
        "规则出错。对局已保留在出错之前。",
        "規則出錯。對局已保留在出錯之前。",
    ),
    "scores": ("Scores: {scores}.", "得分：{scores}。", "得分：{scores}。"),
    "seed": ("Seed: {seed}", "种子：{seed}", "種子：{seed}"),
    "unfinished": ("The game is not over.", "对局尚未结束。", "對局尚未結束。"),
}


class Words:
    """They follow the language in which the game's own texts come out."""

    def __init__(self, game: Game) -> None:
        self.lang = game.program.language(game.lang)
        self._column = LANGUAGES.index(best_language(self.lang, LANGUAGES) or "en")

    def __call__(self, word: str, /, **values: object) -> str:
        return WORDS[word][self._column].format(**values)
