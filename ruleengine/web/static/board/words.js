// The board's own words: English, Simplified Chinese and Traditional Chinese.

const WORDS = {
  you: ["you", "你", "你"],
  toPlay: ["to play", "行动中", "行動中"],
  winner: ["winner", "获胜", "獲勝"],
  score: ["score", "得分", "得分"],
  empty: ["empty", "空", "空"],
  hidden: ["hidden", "未公开", "未公開"],
  remembered: ["remembered", "记得", "記得"],
  contents: ["look through", "查看", "查看"],
  column: ["column {}", "第 {} 列", "第 {} 欄"],
  slot: ["no. {}", "第 {} 个", "第 {} 個"],
  roll: ["last roll", "最近掷骰", "最近擲骰"],
};

export function wordsFor(lang) {
  const tag = String(lang ?? "").toLowerCase();
  const column = !tag.startsWith("zh") ? 0 : /hant|tw|hk/.test(tag) ? 2 : 1;
  return (name, value) => WORDS[name][column].replace("{}", value);
}
