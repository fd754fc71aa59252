# The lab's own words, in English, Simplified Chinese and Traditional Chinese.
comma: [", ", "，", "，"]
stop: [".", "。", "。"]
aside: ["{main} ({aside})", "{main}（{aside}）", "{main}（{aside}）"]
tally: ["{what}: {n}", "{what}：{n}", "{what}：{n}"]
span: ["{low} to {high}", "{low} 至 {high}", "{low} 至 {high}"]
points: ["{n} points", "{n} 个百分点", "{n} 個百分點"]
game: ["{n} game", "{n} 局", "{n} 局"]
games: ["{n} games", "{n} 局", "{n} 局"]
player: ["{n} player", "{n} 人", "{n} 人"]
players: ["{n} players", "{n} 人", "{n} 人"]
all_counts: [All player counts, 所有人数, 所有人數]
basis: ["{games} between {bots} bots", "{bots} 电脑玩家对弈 {games}", "{bots} 電腦玩家對弈 {games}"]
getting: ["getting {card}", "获得「{card}」", "獲得「{card}」"]
answering:
  - "“{answer}” at “{question}”"
  - "对「{question}」选「{answer}」"
  - "對「{question}」選「{answer}」"
subtitle:
  - "{kind}: {games} in all, seed {seed}. Ranges are 95% intervals."
  - "{kind}：共 {games}，种子 {seed}。范围均为 95% 置信区间。"
  - "{kind}：共 {games}，種子 {seed}。範圍均為 95% 信賴區間。"
report: [Balance report, 平衡性报告, 平衡性報告]
comparison: [Comparison, 对比, 比較]
sweep: [Sweep, 参数扫描, 參數掃描]
tuning: [Tuning, 参数调校, 參數調校]
stopped:
  - This run was stopped early, and these are the games that had finished. The same command plays on.
  - 本次运行提前停止，这里只有已完成的对局。再次执行同一命令即可继续。
  - 本次執行提前停止，這裡只有已完成的對局。再次執行同一指令即可繼續。
stand_ins:
  - "This game uses stand-in values (marked: {n}). The figures describe those, not a published game."
  - "本游戏使用了代用数值（{n} 处）。结果只反映这些数值，不代表正式出版的游戏。"
  - "本遊戲使用了代用數值（{n} 處）。結果只反映這些數值，不代表正式出版的遊戲。"
some_fault:
  - "A faulty rule stopped {games} ({where}). The other figures leave those out."
  - "有 {games}因规则出错而中止（{where}），其余数字不含这些对局。"
  - "有 {games}因規則出錯而中止（{where}），其餘數字不含這些對局。"
some_cut_off:
  - "The limit of {limit} answers cut off {games} ({where}). The other figures leave those out. --max-answers raises it."
  - "有 {games}达到 {limit} 次选择的上限而被截断（{where}），其余数字不含这些对局。可用 --max-answers 提高上限。"
  - "有 {games}達到 {limit} 次選擇的上限而被截斷（{where}），其餘數字不含這些對局。可用 --max-answers 提高上限。"
varies: [changes with bot strength, 随电脑玩家强弱而变, 隨電腦玩家強弱而變]
none: [Nothing that these games could tell from chance., 这些对局中没有能与偶然区分开的结果。, 這些對局中沒有能與偶然區分開的結果。]

measure_seat: ["Seat {subject} wins", "{subject} 座胜率", "{subject} 座勝率"]
measure_payoff: ["Seat {subject}'s payoff", "{subject} 座收益", "{subject} 座收益"]
measure_ending: ["Ending “{subject}”", "结局「{subject}」", "結局「{subject}」"]
measure_metric: ["{subject}", "{subject}", "{subject}"]
measure_shared: [Shared win, 共同获胜, 共同獲勝]
measure_no_winner: [Nobody wins, 无人获胜, 無人獲勝]
measure_length: [Answers in a game, 每局选择次数, 每局選擇次數]
measure_score: [Mean score, 平均得分, 平均得分]
measure_margin: [Winning margin, 获胜分差, 獲勝分差]
measure_halfway_leader: [Halfway leader wins, 中盘领先者胜率, 中盤領先者勝率]
measure_lead_changes: [Changes of lead, 领先易主次数, 領先易主次數]
measure_cut_off: [Cut off, 被截断, 被截斷]
measure_fault: [Stopped by a fault, 因规则出错中止, 因規則出錯中止]
axis_seat: [Share of wins, 胜率, 勝率]
axis_ending: [Share of games, 对局占比, 對局占比]
axis_length: [Answers in a game, 每局选择次数, 每局選擇次數]
axis_stage:
  - Wins of the leader, by how much is played
  - 各进度时领先者的最终胜率
  - 各進度時領先者的最終勝率
axis_gap:
  - Wins of the seats that do it more than usual, less those of the rest
  - 做得比平常多的座位与其余座位的胜率差
  - 做得比平常多的座位與其餘座位的勝率差

findings: [What matters most, 最值得注意的发现, 最值得注意的發現]
found_fault:
  - "A faulty rule stops {figure} of games."
  - "{figure}的对局因规则出错而中止。"
  - "{figure}的對局因規則出錯而中止。"
found_cut_off:
  - "{figure} of games were cut off at the length limit, which --max-answers raises."
  - "{figure}的对局因达到长度上限而被截断。可用 --max-answers 提高上限。"
  - "{figure}的對局因達到長度上限而被截斷。可用 --max-answers 提高上限。"
found_seat_ahead:
  - "Seat {subject} has an edge: it wins {figure}, where an even share is {even}."
  - "{subject} 座占优：胜率 {figure}，均等应为 {even}。"
  - "{subject} 座占優：勝率 {figure}，均等應為 {even}。"
found_seat_behind:
  - "Seat {subject} is at a disadvantage: it wins {figure}, where an even share is {even}."
  - "{subject} 座吃亏：胜率 {figure}，均等应为 {even}。"
  - "{subject} 座吃虧：勝率 {figure}，均等應為 {even}。"
found_wins_more:
  - "Winning goes with {subject}: {figure} of win share. This is association, not cause."
  - "{subject}与获胜相关：胜率 {figure}。这是相关，不是因果。"
  - "{subject}與獲勝相關：勝率 {figure}。這是相關，不是因果。"
found_wins_less:
  - "Losing goes with {subject}: {figure} of win share. This is association, not cause."
  - "{subject}与落败相关：胜率 {figure}。这是相关，不是因果。"
  - "{subject}與落敗相關：勝率 {figure}。這是相關，不是因果。"
found_runaway:
  - "The leader runs away: whoever leads halfway wins {figure}, where an even share is {even}."
  - "领先者难被追上：中盘领先者的胜率为 {figure}，均等应为 {even}。"
  - "領先者難被追上：中盤領先者的勝率為 {figure}，均等應為 {even}。"
found_rare_ending:
  - "The ending “{subject}” is rare with these options: {figure} of games."
  - "在这组选项下，结局「{subject}」很少出现：占 {figure}。"
  - "在這組選項下，結局「{subject}」很少出現：占 {figure}。"
found_unseen_ending:
  - "These bots never reached the ending “{subject}”: {figure} of games. It may need other options."
  - "这些电脑玩家从未走到结局「{subject}」：占 {figure}。它可能需要别的选项。"
  - "這些電腦玩家從未走到結局「{subject}」：占 {figure}。它可能需要別的選項。"
found_shifting_ending:
  - "How games end depends on the players: these bots reach “{subject}” in {figure} of games."
  - "结局取决于玩家水平：这些电脑玩家有 {figure}的对局以「{subject}」结束。"
  - "結局取決於玩家水準：這些電腦玩家有 {figure}的對局以「{subject}」結束。"
found_no_winner: ["Nobody wins in {figure} of games.", "{figure}的对局无人获胜。", "{figure}的對局無人獲勝。"]
found_shared: ["The win is shared in {figure} of games.", "{figure}的对局由多人共同获胜。", "{figure}的對局由多人共同獲勝。"]
found_forced:
  - "{figure} of questions have only one answer."
  - "{figure}的问题只有一个选项。"
  - "{figure}的問題只有一個選項。"
found_seldom_taken:
  - "Bots shun {subject}: they take it {figure} of the times that they can."
  - "电脑玩家几乎从不{subject}：可选时只有 {figure}会选。"
  - "電腦玩家幾乎從不{subject}：可選時只有 {figure}會選。"
found_nearly_always_taken:
  - "It is hardly a choice: bots take {subject} {figure} of the times that they can."
  - "这几乎不算选择：电脑玩家有 {figure}的时候{subject}。"
  - "這幾乎不算選擇：電腦玩家有 {figure}的時候{subject}。"
found_luck:
  - "Luck rules: {subject} wins only {figure} against random players, where an even share is {even}."
  - "运气主导：{subject} 对随机玩家的胜率只有 {figure}，均等应为 {even}。"
  - "運氣主導：{subject} 對隨機玩家的勝率只有 {figure}，均等應為 {even}。"
found_skill:
  - "Skill counts: {subject} wins {figure} against random players, where an even share is {even}."
  - "技巧有用：{subject} 对随机玩家的胜率为 {figure}，均等应为 {even}。"
  - "技巧有用：{subject} 對隨機玩家的勝率為 {figure}，均等應為 {even}。"
found_skill_payoff:
  - "Skill counts: the payoff of {subject}, less that of a random player at its table, is {figure} a game."
  - "技巧有用：{subject} 每局的收益减去同桌随机玩家的收益为 {figure}。"
  - "技巧有用：{subject} 每局的收益減去同桌隨機玩家的收益為 {figure}。"
found_alone: ["A lone player wins {figure} of games.", "单人游戏的胜率为 {figure}。", "單人遊戲的勝率為 {figure}。"]
after_draws: ["{share} after draws", "{share}（已扣除无人获胜的对局）", "{share}（已扣除無人獲勝的對局）"]
by_seat: ["{players}, {basis}: {figures}.", "{players}，{basis}：{figures}。", "{players}，{basis}：{figures}。"]
mixed_bots:
  - The seats have different bots, so their wins cannot show a seat's edge.
  - 各座位的电脑玩家不同，其胜率不能说明座位的优劣。
  - 各座位的電腦玩家不同，其勝率不能說明座位的優劣。
payoffs:
  - Bots play for this game's `payoff`, so the seat that wins most often may not do best. Here is each seat's mean payoff.
  - 电脑玩家追求的是本游戏的 `payoff`，赢得最多的座位未必收益最高。以下是各座位的平均收益。
  - 電腦玩家追求的是本遊戲的 `payoff`，贏得最多的座位未必收益最高。以下是各座位的平均收益。
at_random: ["In random play: {finding}", "随机对弈时：{finding}", "隨機對弈時：{finding}"]
also: ["Also with {counts} players.", "{counts} 人时也是如此。", "{counts} 人時也是如此。"]
other_bots: ["In {basis}: {figure}.", "{basis}：{figure}。", "{basis}：{figure}。"]
edge_with: ["{size} points with {bots}", "{bots} 为 {size} 个百分点", "{bots} 為 {size} 個百分點"]
no_edge: [No seat shows an edge., 未见哪个座位占优。, 未見哪個座位占優。]
sensitivity:
  - "The smallest seat edge that this report could detect is {edges}. A longer --seconds finds smaller ones."
  - "本报告能测出的最小座位优势：{edges}。加大 --seconds 可测出更小的差距。"
  - "本報告能測出的最小座位優勢：{edges}。加大 --seconds 可測出更小的差距。"

seats: ["Does a seat have an edge?", 哪个座位占优？, 哪個座位占優？]
seats_about:
  - A shared win is split equally, and a draw is nobody's. A dotted line is an even share.
  - 共同获胜时平分胜局，无人获胜的对局不归任何座位。虚线是均等的胜率。
  - 共同獲勝時平分勝局，無人獲勝的對局不歸任何座位。虛線是均等的勝率。
seats_blind:
  - "With {bots}, too few games were finished to rule out a seat edge of any size."
  - "{bots}：完成的对局太少，无法排除任何大小的座位优势。"
  - "{bots}：完成的對局太少，無法排除任何大小的座位優勢。"
seats_even:
  - "With {bots}, no edge shows. One of {size} points would have."
  - "{bots}：未见优势。若有 {size} 个百分点的优势，应能测出。"
  - "{bots}：未見優勢。若有 {size} 個百分點的優勢，應能測出。"
seats_uneven:
  - "With {bots}, the seats differ by more than chance."
  - "{bots}：各座位的差距超出偶然。"
  - "{bots}：各座位的差距超出偶然。"
course: ["How long, and how close?", 多长、多接近？, 多長、多接近？]
course_about:
  - Length is the number of answers that the players give. The margin runs from a winner's score to the nearest loser's.
  - 长度指所有玩家做选择的总次数。分差指胜者与得分最接近的败者之差。
  - 長度指所有玩家做選擇的總次數。分差指勝者與得分最接近的敗者之差。
leader: ["Does the leader run away?", 领先者会一路领先吗？, 領先者會一路領先嗎？]
leader_about:
  - A line that climbs early means that games are settled early. Games with a tie for the lead at that point are left out.
  - 曲线越早升高，胜负越早确定。当时并列领先的对局不计在内。
  - 曲線越早升高，勝負越早確定。當時並列領先的對局不計在內。
leader_none:
  - "The game does not say who leads, or its `lead` cannot be worked out in mid-game. Add a line such as `lead: p.gold`."
  - "游戏没有说明谁领先，或其 `lead` 在对局中途无法计算。可加上一行，如 `lead: p.gold`。"
  - "遊戲沒有說明誰領先，或其 `lead` 在對局中途無法計算。可加上一行，如 `lead: p.gold`。"
choices: ["Do choices matter?", 选择重要吗？, 選擇重要嗎？]
choices_about:
  - An answer that bots always take, or never take, may be no real choice. One that is never offered may be a dead rule, or may be meant.
  - 总被选或从不被选的选项，可能算不上真正的选择。从未出现的选项可能是无用的规则，也可能是有意为之。
  - 總被選或從不被選的選項，可能算不上真正的選擇。從未出現的選項可能是無用的規則，也可能是有意為之。
choices_none: [No finished game had a question., 已完成的对局中没有任何问题。, 已完成的對局中沒有任何問題。]
never_asked: [Questions never asked, 从未出现的问题, 從未出現的問題]
never_offered: [Questions with answers never offered, 有选项从未出现的问题, 有選項從未出現的問題]
never_taken: [Answers never taken, 从不被选的选项, 從不被選的選項]
always_taken: [Answers always taken, 总是被选的选项, 總是被選的選項]
all_answers: [All answers, 所有选项, 所有選項]
forced_questions: [How often each question is forced, 各问题只有一个选项的比例, 各問題只有一個選項的比例]
taken: [Taken when offered, 可选时被选, 可選時被選]
forced: [Only one answer, 只有一个选项, 只有一個選項]
winning: ["What goes with winning?", 什么与获胜相关？, 什麼與獲勝相關？]
winning_about:
  - This is association, not cause. A player who is ahead may simply be able to afford a card. Players are compared only within one seat and in games of like length, and a finding must stand after allowing for how many things were compared.
  - 这是相关，不是因果：也许只是领先的玩家才用得起某张牌。比较只在同一座位、长度相近的对局之间进行，并已对多重比较作了校正。
  - 這是相關，不是因果：也許只是領先的玩家才用得起某張牌。比較只在同一座位、長度相近的對局之間進行，並已對多重比較作了校正。
winning_none: [No card or answer varied enough to compare., 没有变化多到足以比较的牌或选项。, 沒有變化多到足以比較的牌或選項。]
all_figures: ["All the figures, with {bots}", "{bots} 的全部数字", "{bots} 的全部數字"]
stands: [stands after allowing for the many comparisons, 经多重比较校正后仍成立, 經多重比較校正後仍成立]
starred:
  - ★ stands after allowing for the many comparisons. The rest may well be chance.
  - ★ 表示经多重比较校正后仍成立，其余很可能只是偶然。
  - ★ 表示經多重比較校正後仍成立，其餘很可能只是偶然。
experiment: [The real experiment, 真正的实验, 真正的實驗]
experiment_about:
  - To learn whether something causes wins, bar one bot from choosing it. Give the report --bar ID, or run this for more games.
  - 要知道某个选择是否真能带来胜利，可以禁止一个电脑玩家选它。给报告加上 --bar ID，或执行下面的命令多下几局。
  - 要知道某個選擇是否真能帶來勝利，可以禁止一個電腦玩家選它。給報告加上 --bar ID，或執行下面的指令多下幾局。
barred:
  - "A bot barred from `{word}` wins {share}, which is {edge} against each bot that is not ({players}, {basis}): {verdict}."
  - "被禁止选 `{word}` 的电脑玩家，胜率为 {share}，与每个不受限的对手相比为 {edge}（{players}，{basis}）：{verdict}。"
  - "被禁止選 `{word}` 的電腦玩家，勝率為 {share}，與每個不受限的對手相比為 {edge}（{players}，{basis}）：{verdict}。"
barred_alone:
  - "A bot barred from `{word}` wins {share}, a change of {edge} ({players}, {basis}): {verdict}."
  - "被禁止选 `{word}` 的电脑玩家胜率为 {share}，变化 {edge}（{players}，{basis}）：{verdict}。"
  - "被禁止選 `{word}` 的電腦玩家勝率為 {share}，變化 {edge}（{players}，{basis}）：{verdict}。"
barred_hurts: [going without it costs wins, 不用它确实会少赢, 不用它確實會少贏]
barred_helps: [going without it gains wins, 不用它反而多赢, 不用它反而多贏]
barred_unsure: [these games show no effect, 这些对局中看不出影响, 這些對局中看不出影響]
skill: ["Luck or skill?", 靠运气还是靠技巧？, 靠運氣還是靠技巧？]
skill_about:
  - One bot takes each seat in turn, and all the others play alike. If thinking longer wins no more, luck decides the rest. Strategies from the game file meet in the same way.
  - 一个电脑玩家轮流坐各个座位，其余玩家打法相同。若想得更久也不再多赢，剩下的就靠运气。游戏文件中的策略也这样互相对阵。
  - 一個電腦玩家輪流坐各個座位，其餘玩家打法相同。若想得更久也不再多贏，剩下的就靠運氣。遊戲檔案中的策略也這樣互相對陣。
skill_none: [There was no time for a ladder of bots. Give more --seconds., 时间不足以比较不同强度的电脑玩家，请加大 --seconds。, 時間不足以比較不同強度的電腦玩家，請加大 --seconds。]
against: ["Wins against {bots}", "对 {bots} 的胜率", "對 {bots} 的勝率"]
payoff_gain: ["payoff {figure} over theirs", "收益比对手 {figure}", "收益比對手 {figure}"]
strategies: [Strategies, 策略, 策略]
unfinished: [", and {n} unfinished", "，另有 {n} 局未完成", "，另有 {n} 局未完成"]
metrics: [The game's own metrics, 游戏自定的指标, 遊戲自訂的指標]
metrics_about: [The mean in a game., 每局的平均值。, 每局的平均值。]
metrics_none: [The game has no `metrics`., 游戏没有定义 `metrics`。, 遊戲沒有定義 `metrics`。]
examples: [Unusual games, 特别的对局, 特別的對局]
examples_about:
  - Each command plays that game again and tells its story, as long as the rules are unchanged.
  - 只要规则没改，每条命令都会重下那一局并讲述经过。
  - 只要規則沒改，每條指令都會重下那一局並講述經過。
example_longest: ["The longest: {n} answers", "最长：{n} 次选择", "最長：{n} 次選擇"]
example_shortest: ["The shortest: {n} answers", "最短：{n} 次选择", "最短：{n} 次選擇"]
example_widest: ["The widest margin: {n}", "分差最大：{n}", "分差最大：{n}"]
example_wildest: ["The most changes of lead: {n}", "领先易主最多：{n} 次", "領先易主最多：{n} 次"]
example_fault: ["Stopped by a fault, after {n} answers", "在 {n} 次选择后因规则出错中止", "在 {n} 次選擇後因規則出錯中止"]
example_cut_off: ["Cut off after {n} answers", "在 {n} 次选择后被截断", "在 {n} 次選擇後被截斷"]
method: [How to read this, 如何解读, 如何解讀]
method_about:
  - Bots are not people. random picks any legal answer, and mcts:N tries N imagined games before each answer, knowing only what its seat knows. Trust most what holds for both. Games that were cut off or stopped by a fault are counted as that, and are left out of all other figures. An edge that could be detected is one that would be found four times in five.
  - 电脑玩家不是真人。random 随意选一个合法选项；mcts:N 每次选择前先在心里试下 N 局，且只知道自己座位该知道的事。两者都成立的结论最可信。被截断或因规则出错而中止的对局单独计数，不计入其他数字。“能测出的优势”指五次中有四次能发现的优势。
  - 電腦玩家不是真人。random 隨意選一個合法選項；mcts:N 每次選擇前先在心裡試下 N 局，且只知道自己座位該知道的事。兩者都成立的結論最可信。被截斷或因規則出錯而中止的對局單獨計數，不計入其他數字。「能測出的優勢」指五次中有四次能發現的優勢。

before: [Before, 改动前, 改動前]
after: [After, 改动后, 改動後]
matched:
  - "From {a} to {b}: {basis} for each, on matched seeds."
  - "从 {a} 到 {b}：各由 {basis}，种子一一对应。"
  - "從 {a} 到 {b}：各由 {basis}，種子一一對應。"
unmatched:
  - "From {a} to {b}: {basis} for each, on different seeds."
  - "从 {a} 到 {b}：各由 {basis}，种子不同。"
  - "從 {a} 到 {b}：各由 {basis}，種子不同。"
changed: [What changed, 有变化, 有變化]
cannot_tell: [Not sure yet, 尚不能判断, 尚不能判斷]
unchanged: [No noticeable change, 没有明显变化, 沒有明顯變化]
is_changed:
  - "{what}: from {old} to {new}, a change of {gap}."
  - "{what}：从 {old} 变为 {new}，变化 {gap}。"
  - "{what}：從 {old} 變為 {new}，變化 {gap}。"
is_cannot_tell:
  - "{what}: {gap}; cannot tell yet: about {n} more games."
  - "{what}：{gap}；尚不能判断，约需再下 {n} 局。"
  - "{what}：{gap}；尚不能判斷，約需再下 {n} 局。"
many_measures:
  - "With {n} measures compared, a range can leave out 0 by chance, so that alone is not enough."
  - "比较了 {n} 项数字，范围可能只因偶然而不含 0，单凭这一点还不够。"
  - "比較了 {n} 項數字，範圍可能只因偶然而不含 0，單憑這一點還不夠。"
only_before: ["Only before: {measures}.", "仅改动前有：{measures}。", "僅改動前有：{measures}。"]
only_after: ["Only after: {measures}.", "仅改动后有：{measures}。", "僅改動後有：{measures}。"]
figures: [The figures, 各项数字, 各項數字]
figures_about: [A bar is a 95% interval., 线段表示 95% 置信区间。, 線段表示 95% 信賴區間。]
swept:
  - "Each row is played by {bots} bots, on matched seeds."
  - "每一行都由 {bots} 电脑玩家对弈，种子一一对应。"
  - "每一列都由 {bots} 電腦玩家對弈，種子一一對應。"
best: ["The best of {n} tried: {settings}", "试过的 {n} 组中最好的是：{settings}", "試過的 {n} 組中最好的是：{settings}"]
confirmation: ["Tested again on fresh seeds: {basis}.", "换用新种子再测：{basis}。", "換用新種子再測：{basis}。"]
left_out:
  - "Left out of `endings`, as none of {basis} ended that way with the present options: {measures}. A target for `ending.NAME` brings one in."
  - "以目前的选项，{basis}均未出现，故未计入 `endings`：{measures}。为 `ending.NAME` 设定目标即可计入。"
  - "以目前的選項，{basis}均未出現，故未計入 `endings`：{measures}。為 `ending.NAME` 設定目標即可計入。"
no_variant: [No variant was written., 未写出变体文件。, 未寫出變體檔案。]
target: [Target, 目标, 目標]
fresh: [On fresh seeds, 新种子的结果, 新種子的結果]
target_met: [met, 达到, 達到]
target_missed: [missed, 未达到, 未達到]
target_cannot_tell: [cannot tell yet, 尚不能判断, 尚不能判斷]
trials: [The best trials, 最好的几组, 最好的幾組]
trials_about:
  - These figures flatter, because they were picked as the best. Trust the ones on fresh seeds.
  - 这些是挑出来的最好结果，会偏乐观。请以新种子的结果为准。
  - 這些是挑出來的最好結果，會偏樂觀。請以新種子的結果為準。
