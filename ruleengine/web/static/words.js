// The page's own words. The game's come from the server.

export const LANGUAGES = ["en", "zh-Hans", "zh-Hant"];

export const WORDS = {
  language: ["Language", "语言", "語言"],
  rules: ["Rules", "规则", "規則"],
  players: ["Players", "玩家", "玩家"],
  players_links: ["Players and links", "玩家与链接", "玩家與連結"],
  tools: ["Host’s tools", "主持工具", "主持工具"],
  exactly: ["The exact rule", "详细规则", "詳細規則"],
  close: ["Close", "关闭", "關閉"],
  dismiss: ["OK", "知道了", "知道了"],
  yes: ["Yes", "是", "是"],
  no: ["No", "否", "否"],
  comma: [", ", "、", "、"],
  connecting: ["Connecting…", "正在连接……", "正在連線……"],
  connection_lost: [
    "The connection is lost. Trying again… Every move so far is saved.",
    "连接中断，正在重试……此前的每一步都已保存。",
    "連線中斷，正在重試……此前的每一步都已儲存。",
  ],
  connection_gone: [
    "This table is closed. Ask the host for a new link.",
    "这张桌已关闭，请向主持人索取新链接。",
    "這張桌已關閉，請向主持人索取新連結。",
  ],

  who_is_playing: ["Who is playing?", "谁来玩？", "誰來玩？"],
  how_many: ["Number of players", "玩家人数", "玩家人數"],
  player_count: ["Players: {count}", "{count} 人", "{count} 人"],
  name: ["Name (optional)", "名字（可不填）", "名字（可不填）"],
  name_of: ["Name for seat {seat}", "座位 {seat} 的名字", "座位 {seat} 的名字"],
  who_plays: ["Who plays seat {seat}", "座位 {seat} 由谁来玩", "座位 {seat} 由誰來玩"],
  you: ["You", "你", "你"],
  person: ["Person", "真人", "真人"],
  person_here: ["Person, on this screen", "真人，用这个屏幕", "真人，用這個螢幕"],
  person_away: ["Person, with own link", "真人，用专属链接", "真人，用專屬連結"],
  bot_random: ["Bot: plays at random", "电脑：随机行动", "電腦：隨機行動"],
  bot_greedy: ["Bot: greedy", "电脑：只顾眼前", "電腦：只顧眼前"],
  bot_mcts: ["Bot: thinks ahead", "电脑：深思熟虑", "電腦：深思熟慮"],
  bot_named: ["Bot: {bot}", "电脑：{bot}", "電腦：{bot}"],
  options: ["Options", "选项", "選項"],
  seed_field: [
    "Seed: the same number gives the same deal",
    "种子：相同的数字，相同的牌局",
    "種子：相同的數字，相同的牌局",
  ],
  seed_random: ["Random", "随机", "隨機"],
  start: ["Play", "开始游戏", "開始遊戲"],
  back_to_game: ["Back to the game", "回到当前对局", "回到目前對局"],
  link_for: ["Private link for {who}", "{who} 的专属链接", "{who} 的專屬連結"],
  link_later: [
    "You get this link when you press Play.",
    "开始游戏后即可取得链接。",
    "開始遊戲後即可取得連結。",
  ],
  other_links: ["Other links", "其他链接", "其他連結"],
  link_watch: ["To watch, seeing no secrets", "观战（看不到秘密）", "觀戰（看不到祕密）"],
  link_screen: [
    "One screen for all the people, without the host’s tools",
    "所有真人共用的屏幕（没有主持工具）",
    "所有真人共用的螢幕（沒有主持工具）",
  ],
  copy: ["Copy", "复制", "複製"],
  copied: ["The link is copied.", "链接已复制。", "連結已複製。"],
  copy_by_hand: ["The link is selected: copy it now.", "链接已选中，请复制。", "連結已選取，請複製。"],
  only_this_computer: [
    "Links work on this computer only. For other devices, start the server with --host\u00a00.0.0.0.",
    "链接只能在这台电脑上使用。若要用其他设备，请在启动时加上 --host\u00a00.0.0.0。",
    "連結只能在這台電腦上使用。若要用其他裝置，請在啟動時加上 --host\u00a00.0.0.0。",
  ],

  your_turn: ["Your turn", "轮到你了", "輪到你了"],
  your_turn_named: ["Your turn, {who}", "{who}，轮到你了", "{who}，輪到你了"],
  you_are: ["You are {who}", "你是 {who}", "你是 {who}"],
  watching: ["Watching", "观战中", "觀戰中"],
  bot_has_seat: ["A bot is playing this seat", "这个座位正由电脑代打", "這個座位正由電腦代打"],
  choose: ["Your choice?", "请选择。", "請選擇。"],
  waiting_for: ["Waiting for {who}…", "等待 {who}……", "等待 {who}……"],
  waiting_together: [
    "Waiting for {who} to choose in secret…",
    "等待 {who} 暗中选择……",
    "等待 {who} 暗中選擇……",
  ],
  halted: ["The game is paused.", "对局已暂停。", "對局已暫停。"],
  together_hint: [
    "Nobody sees your choice until all have chosen.",
    "所有人选完之前，没人看得到你的选择。",
    "所有人選完之前，沒人看得到你的選擇。",
  ],
  pick_on_table: [
    "On the table, pick what has a gold ring or dot.",
    "请点选桌上带金圈或金点的一项。",
    "請點選桌上帶金圈或金點的一項。",
  ],
  list: ["List them", "列出选项", "列出選項"],
  unlist: ["Hide the list", "收起列表", "收起清單"],
  so_far: ["So far: {what}", "已选：{what}", "已選：{what}"],
  back: ["← Back", "← 重选", "← 重選"],
  story: ["The story so far", "对局经过", "對局經過"],
  no_story: ["Nothing has happened yet.", "还没有任何动静。", "還沒有任何動靜。"],
  since_your_move: ["New since your last move", "你上一步之后", "你上一步之後"],

  shared_screen: ["Shared screen", "共用屏幕", "共用螢幕"],
  pass_to: ["Pass the screen to {who}", "请把屏幕交给 {who}", "請把螢幕交給 {who}"],
  cover_hint: [
    "Secrets are hidden now. Go on when only {who} can see.",
    "秘密已遮住。只有 {who} 看得到屏幕时再继续。",
    "祕密已遮住。只有 {who} 看得到螢幕時再繼續。",
  ],
  uncover: ["I am {who}: show my view", "我是 {who}，显示我的画面", "我是 {who}，顯示我的畫面"],
  nothing_to_decide: ["You have nothing to decide this time.", "这次你无需做决定。", "這次你無需做決定。"],
  done: ["Go on", "继续", "繼續"],

  game_over: ["Game over", "游戏结束", "遊戲結束"],
  wins: ["{who} wins!", "{who} 获胜！", "{who} 獲勝！"],
  you_win: ["You win, {who}!", "{who}，你赢了！", "{who}，你贏了！"],
  share_win: ["{who} share the win.", "{who} 共同获胜。", "{who} 共同獲勝。"],
  nobody_wins: ["Nobody wins.", "无人获胜。", "無人獲勝。"],
  winner: ["★ winner", "★ 胜者", "★ 勝者"],
  player: ["Player", "玩家", "玩家"],
  score: ["Score", "得分", "得分"],
  seed: ["Seed: {seed}", "种子：{seed}", "種子：{seed}"],
  play_again: ["Play again", "再来一局", "再來一局"],

  see_everything: ["See everything", "查看一切", "查看一切"],
  see_everything_hint: [
    "Every secret, and the line of the rule that is asking. Step back and forward, and play on from any move.",
    "显示所有秘密，以及正在提问的那行规则。可以前后翻看，并从任意一步接着玩。",
    "顯示所有祕密，以及正在提問的那行規則。可以前後翻看，並從任意一步接著玩。",
  ],
  seeing_everything: ["Seeing everything", "正在查看一切", "正在查看一切"],
  stop_seeing: ["Hide secrets", "隐藏秘密", "隱藏祕密"],
  timeline: ["Move", "步数", "步數"],
  move_of: ["Move {at} of {length}", "第 {at} 步，共 {length} 步", "第 {at} 步，共 {length} 步"],
  step_first: ["To the start", "回到开局", "回到開局"],
  step_earlier: ["One move back", "后退一步", "後退一步"],
  step_later: ["One move forward", "前进一步", "前進一步"],
  step_now: ["To the present", "回到现在", "回到現在"],
  branch: ["Play on from here", "从这里接着玩", "從這裡接著玩"],
  looking_back: ["Looking back", "回看中", "回看中"],
  past_hint: [
    "Only you see this. “Play on from here” brings everyone back to it.",
    "只有你看得到。按“从这里接着玩”，大家都会回到这一步。",
    "只有你看得到。按「從這裡接著玩」，大家都會回到這一步。",
  ],
  file_line: ["{file}, line {line}", "{file} 第 {line} 行", "{file} 第 {line} 行"],
  save_record: ["Save the record", "保存对局记录", "儲存對局紀錄"],
  save_record_hint: [
    "The whole game in one file. It holds every secret.",
    "把整局存成一个文件，其中含有所有秘密。",
    "把整局存成一個檔案，其中含有所有祕密。",
  ],
  open_record: ["Open a record…", "打开对局记录……", "開啟對局紀錄……"],
  open_record_hint: [
    "It opens at a table of its own. This game is kept.",
    "记录会在另一张桌打开，本局仍会保留。",
    "紀錄會在另一張桌開啟，本局仍會保留。",
  ],
  save_scenario: ["Save as a scenario…", "存为测试情景……", "存為測試情境……"],
  scenario_hint: [
    "The position on show becomes a test of the rules, which “ruleengine test” runs.",
    "把眼前的局面存为规则测试，可用 ruleengine test 运行。",
    "把眼前的局面存為規則測試，可用 ruleengine test 執行。",
  ],
  scenario_name: ["Name of the scenario", "情景名称", "情境名稱"],
  save_with_game: ["Save beside the game", "保存在游戏文件旁", "儲存在遊戲檔案旁"],
  download: ["Download", "下载", "下載"],
  saved_in: ["Saved in {file}", "已保存到 {file}", "已儲存到 {file}"],
  deal_again: ["Start again", "重新开局", "重新開局"],
  deal_again_hint: [
    "A new deal, with the same seats and links. You can come back to this one.",
    "座位与链接不变，重新发牌。之后仍可回到本局。",
    "座位與連結不變，重新發牌。之後仍可回到本局。",
  ],
  new_game: ["New table", "另开一桌", "另開一桌"],
  new_game_hint: ["With other players or options.", "更换玩家或选项。", "更換玩家或選項。"],
  kept: ["Earlier games at this table", "这张桌之前的对局", "這張桌之前的對局"],
  kept_branch: ["Before going back", "回退之前", "回退之前"],
  kept_reload: ["Before the rules changed", "规则改动之前", "規則改動之前"],
  kept_again: ["Before starting again", "重新开局之前", "重新開局之前"],
  kept_restore: ["Before returning to another", "切换对局之前", "切換對局之前"],
  restore: ["Return to it", "回到这局", "回到這局"],
  other_tables: ["Other tables", "其他桌", "其他桌"],
  go_there: ["Go there", "前往", "前往"],
  close_table: ["Close the table", "关闭这桌", "關閉這桌"],

  after_reload: ["The rules were reloaded.", "规则已重新载入。", "規則已重新載入。"],
  after_branch: ["The game went back to an earlier move.", "对局已回退。", "對局已回退。"],
  after_again: ["A new game has begun.", "新的对局开始了。", "新的對局開始了。"],
  after_restore: ["An earlier game is back on the table.", "已回到之前的对局。", "已回到之前的對局。"],
  file_fault: [
    "The saved game file has a fault. Play goes on under the last good rules.",
    "刚保存的游戏文件有错误。对局仍按上一版规则进行。",
    "剛儲存的遊戲檔案有錯誤。對局仍按上一版規則進行。",
  ],
  parted: [
    "The rules changed, and the game was replayed as far as they allow. The host can save the old game.",
    "规则已改动，对局已按新规则重放到可行之处。主持人可保存原来的对局。",
    "規則已改動，對局已按新規則重播到可行之處。主持人可儲存原來的對局。",
  ],
  rule_fault: [
    "A rule failed. The game is kept as it was just before.",
    "规则出错。对局已保留在出错之前。",
    "規則出錯。對局已保留在出錯之前。",
  ],
  bot_fault: [
    "A bot cannot move. The host can give its seat to another player.",
    "电脑无法行动。主持人可把座位交给别的玩家。",
    "電腦無法行動。主持人可把座位交給別的玩家。",
  ],
  disk_fault: [
    "The game cannot be saved on the host’s disk, so no move can be made.",
    "无法在主持人的磁盘上保存对局，因此暂时不能行动。",
    "無法在主持人的磁碟上儲存對局，因此暫時不能行動。",
  ],
  show_why: ["Show why (reveals every secret)", "查看原因（会显示所有秘密）", "查看原因（會顯示所有祕密）"],
  own_rules: [
    "This record is playing by the rules saved in it.",
    "这份记录正按它自带的规则进行。",
    "這份紀錄正按它自帶的規則進行。",
  ],
  follow: ["Use the game file’s rules", "改用游戏文件的规则", "改用遊戲檔案的規則"],

  refused_offline: [
    "There is no connection. When it is back, check the table and try again.",
    "连接已断开。恢复后请查看桌面，再试一次。",
    "連線已中斷。恢復後請查看桌面，再試一次。",
  ],
  refused_stale: [
    "The game has moved on, so that answer did not count.",
    "对局已经往下进行，这个答案没有生效。",
    "對局已經往下進行，這個答案沒有生效。",
  ],
  refused_illegal: ["The rules do not allow that answer.", "规则不允许这个答案。", "規則不允許這個答案。"],
  refused_malformed: ["That could not be read.", "无法读取。", "無法讀取。"],
  refused_too_large: ["That is too large to send.", "内容太大，无法发送。", "內容太大，無法傳送。"],
  refused_forbidden: ["This link cannot do that.", "这个链接不能这样做。", "這個連結不能這樣做。"],
  refused_rule_fault: [
    "A rule failed, so that move was not made.",
    "规则出错，这一步没有生效。",
    "規則出錯，這一步沒有生效。",
  ],
  refused_not_saved: [
    "It could not be saved, so nothing changed.",
    "无法保存，因此没有任何改变。",
    "無法儲存，因此沒有任何改變。",
  ],
  refused_invalid: ["That cannot be done.", "无法完成。", "無法完成。"],
};

let column = 0;

/** Which of the page's languages serves for a tag, if any does. */
export function ownLanguage(tag) {
  if (/^zh(?![a-z])/i.test(tag)) return /^zh.(hant|tw|hk|mo)/i.test(tag) ? "zh-Hant" : "zh-Hans";
  return /^en(?![a-z])/i.test(tag) ? "en" : null;
}

export function useLanguage(tag) {
  document.documentElement.lang = ownLanguage(tag) ?? "en";
  column = LANGUAGES.indexOf(document.documentElement.lang);
}

export const knows = (word) => Object.hasOwn(WORDS, word);

export function t(word, values = {}) {
  return WORDS[word][column].replace(/\{(\w+)\}/g, (_, name) => values[name]);
}

export const joined = (names) => names.join(t("comma"));
