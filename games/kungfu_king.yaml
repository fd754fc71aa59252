# yaml-language-server: $schema=../schemas/game.schema.json
format: 1
name: {en: Kung Fu King, zh-Hans: 功夫之王, zh-Hant: 功夫之王}
about:
  en: Over four rounds, send boxers in secret to a row of mountain schools. At each gate, beat the
    guards together, then duel for the reputation there. Reputation and honour make the score.
  zh-Hans: 四个回目中，暗中把拳师派往各大门派。在山门前合力击败护院，再为声望对决。声望与荣幸标记决定得分。
  zh-Hant: 四個回目中，暗中把拳師派往各大門派。在山門前合力擊敗護院，再為聲望對決。聲望與榮幸標記決定得分。
rulebook:
  en: rulebooks/kungfu_king.md
  zh-Hans: rulebooks/kungfu_king.zh-Hans.md
  zh-Hant: rulebooks/kungfu_king.zh-Hant.md
players: {min: 2, max: 4, default: 3}
narrate: []

options:
  starting_honour:
    about: Honour tokens that each player starts with
    default: 2
    min: 0
    max: 10
  first_bonus:
    about: Points for the most honour
    default: 8
    min: 0
    max: 30
  second_bonus:
    about: Points for the second most honour
    default: 6
    min: 0
    max: 30
  second_after_tie:
    about: Whether a tie for the most honour still leaves a second place
    reading: K21 Second is the second-highest distinct count, even if that is 0.
    default: true

enums:
  side: [left, right]

tables:
  round:
    stand_in: K4 The round cards' special rules are lost, so each `effect` is empty.
    reading: K4 Boxers still on the board count towards the limit.
    fields:
      effect(): nothing
    rows:
      - {id: round_1, name: "Round 1: Fresh from the Hut", limit: 3}
      - {id: round_2, name: Round 2, limit: 3}
      - {id: round_3, name: Round 3, limit: 4}
      - {id: round_4, name: Round 4, limit: 4}

pieces:
  boxer:
    per: player
    stand_in: K1 The boxers' cards are lost, all but the name Tai Chi.
    fields:
      ability_amount: 0 # The number in its ability, if there is one
      # `here` is all the boxers at the same gate, and `gate` is its number, from 1 on the left.
      ability(here, gate = none): nothing
    rows:
      - id: baji
        name: Baji
        strength: 4
        ability_amount: 2
        text: Strength {this.strength}. Gains {this.ability_amount} if its owner has no other
          boxer here.
        ability:
          if: count(b in here if b.owner == this.owner) == 1
          ask: this.owner
          prompt: "Use {this.name}'s ability, to gain {this.ability_amount}?"
          say: "{this} gains {this.ability_amount}, for a strength of
            {this.power + this.ability_amount}."
          then: this.power += this.ability_amount
          else: say("{this} does not use its ability.")
      - id: mantis
        name: Mantis
        strength: 3
        text: Strength {this.strength}. Sends a weaker opposing boxer home.
        ability:
          ask: this.owner
          prompt: Send a weaker boxer home with {this.name}?
          choose:
            target: b in here if b.owner != this.owner and b.power < this.power
          optional: true
          say: "{this} sends {target} home."
          then: go_home(target)
          else: say("{this} does not use its ability.")
      - id: taichi
        name: Tai Chi
        strength: 2
        ability_amount: 1
        text: Strength {this.strength}. Takes {this.ability_amount} strength from an opposing
          boxer, and gains it.
        ability:
          ask: this.owner
          prompt: Take {this.ability_amount} strength from a boxer with {this.name}?
          choose:
            target: b in here if b.owner != this.owner and b.power >= this.ability_amount
          optional: true
          say: "{this} takes {this.ability_amount} strength from {target}."
          then:
            - target.power -= this.ability_amount
            - this.power += this.ability_amount
          else: say("{this} does not use its ability.")
      - id: drunken
        name: Drunken
        strength: 1
        text: Strength {this.strength}. Swaps strengths with an opposing boxer.
        ability:
          ask: this.owner
          prompt: Swap strengths with a boxer, using {this.name}?
          choose:
            target: b in here if b.owner != this.owner
          optional: true
          say: "{this} swaps strengths with {target}, taking {target.power} for {this.power}."
          then:
            - let own = this.power
            - this.power = target.power
            - target.power = own
          else: say("{this} does not use its ability.")

  location:
    stand_in: K2 The locations' guards and colours are lost. A guard of `none` is a printed `?`.
    reading: K2 A card's colour is on its right half.
    show: "{position(this)} {this}: guards {guard(this, left)}{doubled_mark(this, left)}/\
      {guard(this, right)}{doubled_mark(this, right)}, {this.colour}"
    rows: # Each side has its [left, right] guards. The colours are [front, back].
      - {id: huashan, name: Huashan, front: [1, 1], back: [2, 2], colours: [green, blue]}
      - {id: kongtong, name: Kongtong, front: [2, 1], back: [3, 2], colours: [green, blue]}
      - {id: emei, name: Emei, front: [1, 2], back: [2, 3], colours: [blue, yellow]}
      - {id: kunlun, name: Kunlun, front: [none, 1], back: [none, 2], colours: [blue, yellow]}
      - {id: wudang, name: Wudang, front: [1, none], back: [2, none], colours: [yellow, red]}
      - {id: shaolin, name: Shaolin, front: [2, 3], back: [3, 4], colours: [yellow, red]}

  token:
    stand_in: K3 The numbers of reputation tokens are lost. Honour never runs out.
    rows:
      - {id: green, name: "green {this.worth}", worth: 3, copies: 12}
      - {id: blue, name: "blue {this.worth}", worth: 4, copies: 16}
      - {id: yellow, name: "yellow {this.worth}", worth: 5, copies: 14}
      - {id: red, name: "red {this.worth}", worth: 6, copies: 10}

zones:
  row: location
  box: location
  supply: token
  location.station: boxer # Boxers that have arrived, but have not picked a gate yet
  location.boxers[side]: boxer
  location.tokens[side]: token
  player.hand: boxer
  player.reputation: token

state:
  round: round_1
  first: players.first
  player.honour: starting_honour
  player.focus: true # Whether the player may still roll for focus this round
  player.bonus: {start: 0, shown: false} # What focus adds, for one fight
  location.turned: {start: false, shown: false} # Whether its back is up
  boxer.power: {start: this.strength, shown: false} # Its strength, as abilities have changed it
  boxer.place: {start: no location, shown: false}

play:
  - id: prepare_table
    do: set_up
  - id: each_round
    for: next_round in rounds
    do:
      - begin(next_round)
      - dispatch
      - travel
      - combat
      - id: rest_between_rounds
        if: round != rounds.last
        then: rest
  - id: final_scoring
    end: four_rounds

phases:
  set_up:
    - id: lay_out
      rule: K5
      do:
        - shuffle(row)
        - deal(row, box) if count(players) == 2
    - id: first_stock
      rule: K8
      do: stock(g) for g in gates
    - id: read_round_cards
      rule: K4
      for: r in rounds
      do:
        - say: "{r.text}"

  begin(next_round):
    - round = next_round
    - id: regain_focus
      do: p.focus = true for p in players
    - say: "{round}. {first} goes first."
    - id: round_rule
      rule: K4
      do:
        - say: "{round.text}"
        - round.effect

  dispatch:
    reading: K9 A player may send none, or several to one location.
    do:
      - for: p in order if not p.hand or count(out(p)) >= round.limit
        do:
          - say: "{p} can send nobody, with {count(out(p))|boxer|boxers} still out."
      - id: plan_in_secret
        together: p in players
        do:
          id: send_each_boxer
          for: b in sorted_by(-b.strength for b in p.hand) if count(out(p)) < round.limit
          do:
            ask: p
            prompt: "Send {b.name} (strength {b.strength}) to which location?"
            choose:
              location: row
            optional: stay
            say: "{b} goes to {location}."
            then: b.place = location
      - id: boxers_arrive
        for: b in boxers if b.place
        do: move(b, b.place.station)

  travel:
    id: pick_gates
    reading: K10 In turn, each player picks a gate for one boxer, new or old, until all have one.
    turns: p in order if any(b in b.place.station for b in out(p))
    do:
      ask: p
      prompt: Which boxer goes to which gate of its location?
      choose:
        boxer: b in out(p) if b in b.place.station
        side: sides
      say: "{boxer} takes the {side} gate of {boxer.place}."
      then: move(boxer, boxer.place.boxers[side])

  combat:
    id: fight_at_each_gate
    rule: K11
    for: g in gates if boxers_at(g)
    do: fight(g)

  fight(g):
    - let fighters = boxers_at(g)
    - say: "Gate {g} is attacked. At stake: {tokens_at(g)}."
    - id: storm_gate
      if: beat_guards(g)
      then:
        - id: share_spoils
          if: count(present(g)) > 1
          then: duel(g)
          else:
            - say: "{present(g).first} has no rival here, so there is no duel."
            - take_tokens(present(g).first, g)
    - id: restore_strength
      do: b.power = b.strength for b in fighters

  beat_guards(g):
    reading: K12 Each `?` is its own die, rolled afresh before focus, and doubled in a small gate.
    do:
      - let guards = 0
      - let total = sum(b.strength for b in boxers_at(g))
      - id: count_guards
        for: h in halves(g)
        do:
          if: guard(card_of(g, h), h) == none
          then:
            - let die = roll(6)
            - guards += die
            - say: "The guard of {card_of(g, h)} is a ?, and rolls {die}."
          else: guards += guard(card_of(g, h), h)
      - id: double_small_gate
        if: count(halves(g)) == 1
        then:
          - say: "This is a small gate, so its guards count twice: 2 × {guards}."
          - guards *= 2
      - say: "The attack on Gate {g}: {boxers_at(g)}, with strength {total},
          against guards of {guards}."
      - id: focus_against_guards
        for: p in present(g) if p.focus and total <= guards
        do:
          - offer_focus(p, g, total, guards)
          - total += p.bonus
          - p.bonus = 0
      - id: guards_fall
        if: total > guards
        then:
          - say: "The guards fall, {total} against {guards}."
          - return true
      - id: guards_hold
        do:
          - say: "The guards hold, since {total} does not beat {guards}. The boxers go home."
          - guard_wins += 1
          - go_home(b) for b in boxers_at(g)
      - return false

  duel(g):
    reading: K14 A player whose boxer was sent away gains honour too. The other boxers stay.
    do:
      - let rivals = present(g)
      - duels += 1
      - say: "There is a duel for the reputation, between {rivals}."
      - id: use_abilities
        reading: K13 By printed strength. A boxer sent away loses its turn. Changes last one duel.
        for: b in sorted_by([b.strength, position(b.owner, order)] for b in boxers_at(g))
        do: b.ability(boxers_at(g), g) if b.place
      - id: focus_in_duel
        for: p in present(g) if p.focus and count(present(g)) > 1
        do: offer_focus(p, g, might(p, g), max(might(q, g) for q in present(g) - p))
      - id: find_duel_winner
        do: let winner = with_most(might(p, g) for p in present(g))
      - say: "{winner} wins the duel with {might(winner, g)}. Honour goes to {rivals - winner}."
      - for: p in present(g) - winner
        do:
          - if: might(p, g) == might(winner, g) and position(winner, order) < position(p, order)
            then: say("{p} has {might(p, g)} too, but {winner} is earlier in the turn order.")
            else: say("{p} has {might(p, g)}.")
      - id: reward_winner
        do: take_tokens(winner, g)
      - id: honour_losers
        for: p in rivals - winner
        do:
          - p.honour += 1
          - say: "{p} gains 1 honour for losing, and now has {p.honour}."
      - p.bonus = 0 for p in rivals

  take_tokens(p, g):
    reading: K14 A player alone in a gate takes its tokens with no duel.
    do:
      - say: "{p} takes {tokens_at(g)}."
      - move(tokens_at(g), p.reputation)

  rest:
    reading: K16 Boxers and tokens stay on their halves when a card turns or moves.
    do:
      - say: "The players rest. {row.last} moves to the far left."
      - id: turn_cards
        do:
          for: card in row
          do:
            - card.turned = any(card.boxers[h] for h in sides)
            - say("Boxers remain at {card}, so it shows its back.") if card.turned
      - id: shift
        rule: K17
        do: move_under(row.last, row)
      - id: restock
        rule: K18
        for: g in gates
        do:
          - stock(g)
          - stock(g) if not boxers_at(g)
      - say: The gates are restocked.
      - for: p in order if out(p) and p.honour == 0
        do: say("{p} has no honour, so cannot take a boxer back.")
      - id: retiring
        rule: K19
        do: retire(p) for p in order
      - id: pick_first_player
        reading: K20 The next first player may be anyone.
        do:
          ask: with_least(worth(p.reputation) for p in order)
          prompt: You have the least reputation. Who goes first next round?
          choose:
            starter: players
          say: "{with_least(worth(p.reputation) for p in order)} has the least reputation, and picks
            {starter} to start."
          then: first = starter

  retire(p):
    while: p.honour > 0
    do:
      ask: p
      prompt: Take a boxer back, for 1 honour?
      choose:
        boxer: out(p)
      optional: stop
      say: "{p} pays 1 honour to take {boxer.name} back."
      then:
        - go_home(boxer)
        - id: pay_to_retire
          do: p.honour -= 1
        - retirements += 1
      else:
        - say("{p} leaves {count(out(p))|boxer|boxers} out.") if out(p)
        - break

functions:
  # Players and pieces
  order(): players_from(first)
  out(p): b in boxers if b.owner == p and b.place
  worth(tokens): sum(t.worth for t in tokens)
  colour(place): place.colours[2] if place.turned else place.colours[1]
  guard(place, half): (place.back if place.turned else place.front)[position(half)]

  # Gate g lies between cards g - 1 and g. At either end of the row, one of those is missing.
  gates(): 1..count(row) + 1
  card_of(g, half): row[g - 1] if half == right else row[g]
  halves(g): h in [right, left] if card_of(g, h)
  boxers_at(g): b for h in halves(g) for b in card_of(g, h).boxers[h]
  tokens_at(g): t for h in halves(g) for t in card_of(g, h).tokens[h]
  present(g): p in order if any(b.owner == p for b in boxers_at(g))
  might(p, g): p.bonus + sum(b.power for b in boxers_at(g) if b.owner == p)
  # Only for the table: the outer half of an end card is a small gate, whose guards count twice.
  doubled_mark(place, half):
    '"×2" if place == (row.first if half == left else row.last) else ""'

  go_home(b):
    - move(b, b.owner.hand)
    - b.place = none

  stock(g):
    reading: K7 Left to right. The right half sets the colour. With none as dear, place nothing.
    do:
      - let place = row[max(g - 1, 1)]
      - let wanted = place.colour.worth
      - let token = with_least(t.worth for t in supply if t.worth >= wanted)
      - return if not token
      - if: g == 1
        then: move(token, place.tokens[left])
        else: move(token, place.tokens[right])

  offer_focus(p, g, ours, theirs):
    reading: K15 Asked once a fight, even in vain, until the guards fall or no rival is left.
    ask: p
    prompt: "Gate {g}: your side has {ours} against {theirs}. Roll for focus?"
    then:
      - id: roll_for_focus
        do:
          - let die = roll(6)
          - p.bonus = 0 if die == 6 else die
      - id: spend_focus
        do: p.focus = false
      - focus_rolls += 1
      - if: p.bonus == 0
        then: say("{p} focuses and rolls {die}, which is a miss and adds nothing.")
        else: say("{p} focuses and rolls {die}, which adds {p.bonus}.")
    else: say("{p} does not roll for focus.")

  honour_bonus(p):
    - let above = distinct(q.honour for q in players if q.honour > p.honour)
    - let tie = count(q in players if q.honour > p.honour) > 1
    - if: count(above) == 0
      then: return first_bonus
    - elif: count(above) == 1 and (second_after_tie or not tie)
      then: return second_bonus
    - else: return 0

score:
  reputation: worth(p.reputation)
  honour_bonus: honour_bonus(p)

endings:
  four_rounds:
    rule: K22
    reason: The last round is over.
    rank:
      - most: score(p)
      - fewest: position(p, order)
        name: place in the last turn order
    notes:
      - say: "The most honour earns a bonus of {first_bonus}, and the second most {second_bonus}."
      - if: not second_after_tie and count(p in players if honour_bonus(p) == first_bonus) > 1
        say: Several players tie for the most honour, so nobody earns the second bonus.

metrics:
  guard_wins: 0
  duels: 0
  focus_rolls: 0
  retirements: 0
  honour_held: sum(p.honour for p in players)
  tokens_left: count(supply)

invariants:
  nobody is over the limit: all(count(out(p)) <= round.limit for p in players)
  honour is never owed: all(p.honour >= 0 for p in players)

labels:
  first: first player
  starter: next first player
  row: locations and gates
  station: arrivals
  stay: keep at home
  stop: no more
  pass: do not use it

translations:
  zh-Hans:
    boxer: 拳师
    location: 地点
    token: 声望标记
    strength: 武力
    ability_amount: 能力点数
    ability: 能力
    front: 正面护院
    back: 背面护院
    colours: 声望颜色
    worth: 声望价值
    limit: 派遣上限
    effect: 特殊规则
    row: 地点与山门
    box: 盒中
    supply: 供应区
    station: 刚到的拳师
    boxers: 拳师
    tokens: 声望
    hand: 手牌
    reputation: 声望
    round: 回目
    first: 起始玩家
    honour: 荣幸标记
    focus: 可调整状态
    bonus: 调整状态的加成
    turned: 背面朝上
    power: 当前武力
    place: 所在地点
    starting_honour: 起始荣幸标记
    first_bonus: 第一名加分
    second_bonus: 第二名加分
    second_after_tie: 并列后仍有第二名
    Honour tokens that each player starts with: 每位玩家起始的荣幸标记数
    Points for the most honour: 荣幸标记最多者的加分
    Points for the second most honour: 荣幸标记第二多者的加分
    Whether a tie for the most honour still leaves a second place: 并列最多时是否仍有第二名
    side: 哪一侧
    target: 目标
    starter: 先手玩家
    left: 左
    right: 右
    stay: 留在手中
    stop: 不再收回
    pass: 不使用能力
    four_rounds: 四个回目结束
    The last round is over.: 最后一个回目结束了。
    place in the last turn order: 最后一回的行动顺位
    "The most honour earns a bonus of {first_bonus}, and the second most {second_bonus}.":
      荣幸标记最多的玩家加 {first_bonus} 分，第二多的加 {second_bonus} 分。
    Several players tie for the most honour, so nobody earns the second bonus.:
      多位玩家的荣幸标记并列最多，所以没有人得到第二名的加分。
    set_up: 准备
    begin: 回目开始
    dispatch: 派遣
    travel: 赶路
    combat: 比武
    fight: 山门之战
    beat_guards: 挑战护院
    duel: 对决
    take_tokens: 获得声望
    rest: 休整
    retire: 隐退
    order: 行动顺位
    out: 在外的拳师
    colour: 当前颜色
    guard: 护院武力
    doubled_mark: 小山门的加倍
    gates: 所有山门
    gate: 山门
    guards: 护院
    card_of: 山门一侧的地点
    halves: 山门的半边
    boxers_at: 山门中的拳师
    tokens_at: 山门中的声望
    present: 在场玩家
    might: 武力总值
    go_home: 回到手中
    stock: 放置声望标记
    offer_focus: 询问是否调整状态
    honour_bonus: 荣幸标记加分
    guard_wins: 护院获胜次数
    duels: 对决次数
    focus_rolls: 调整状态次数
    retirements: 收回拳师次数
    honour_held: 持有的荣幸标记
    tokens_left: 剩余的声望标记
    nobody is over the limit: 没有人超过派遣上限
    honour is never owed: 荣幸标记不会是负数
    Baji: 八极拳
    Mantis: 螳螂拳
    Tai Chi: 太极拳
    Drunken: 醉拳
    Huashan: 华山
    Kongtong: 崆峒
    Emei: 峨眉
    Kunlun: 昆仑
    Wudang: 武当
    Shaolin: 少林
    green {this.worth}: 绿{this.worth}
    blue {this.worth}: 蓝{this.worth}
    yellow {this.worth}: 黄{this.worth}
    red {this.worth}: 红{this.worth}
    "Round 1: Fresh from the Hut": 第一回：初出茅庐
    Round 2: 第二回
    Round 3: 第三回
    Round 4: 第四回
    Strength {this.strength}. Gains {this.ability_amount} if its owner has no other boxer here.:
      武力 {this.strength}。此处没有己方其他拳师时，武力加 {this.ability_amount}。
    Strength {this.strength}. Sends a weaker opposing boxer home.:
      武力 {this.strength}。把一名较弱的对方拳师送回手中。
    Strength {this.strength}. Takes {this.ability_amount} strength from an opposing boxer, and gains it.:
      武力 {this.strength}。从一名对方拳师身上借走 {this.ability_amount} 点武力，加给自己。
    Strength {this.strength}. Swaps strengths with an opposing boxer.:
      武力 {this.strength}。与一名对方拳师交换武力。
    "Use {this.name}'s ability, to gain {this.ability_amount}?":
      要发动{this.name}，使武力加 {this.ability_amount} 吗？
    Send a weaker boxer home with {this.name}?: 要用{this.name}送走一名较弱的拳师吗？
    "{this} sends {target} home.": "{this}把{target}送回手中。"
    Take {this.ability_amount} strength from a boxer with {this.name}?:
      要用{this.name}借走一名拳师的 {this.ability_amount} 点武力吗？
    "{this} takes {this.ability_amount} strength from {target}.":
      "{this}从{target}身上借走 {this.ability_amount} 点武力。"
    Swap strengths with a boxer, using {this.name}?: 要用{this.name}与一名拳师交换武力吗？
    ? "{position(this)} {this}: guards {guard(this, left)}{doubled_mark(this, left)}/\
      {guard(this, right)}{doubled_mark(this, right)}, {this.colour}"
    : "{position(this)} {this}：护院 {guard(this, left)}{doubled_mark(this, left)}/\
      {guard(this, right)}{doubled_mark(this, right)}，{this.colour}"
    "Gate {g}: your side has {ours} against {theirs}. Roll for focus?":
      "第 {g} 座山门：己方武力 {ours}，对方武力 {theirs}。要掷骰调整状态吗？"
    "{p} focuses and rolls {die}, which adds {p.bonus}.":
      "{p}调整状态，掷出 {die}，武力加 {p.bonus}。"
    "{round}. {first} goes first.": "{round}。由{first}先行。"
    "Send {b.name} (strength {b.strength}) to which location?":
      "把{b.name}（武力 {b.strength}）派往哪里？"
    "{b} goes to {location}.": "{b}前往{location}。"
    Which boxer goes to which gate of its location?: 让哪名拳师前往所在地点哪一侧的山门？
    "{boxer} takes the {side} gate of {boxer.place}.": "{boxer}来到{boxer.place}{side}侧的山门。"
    "{p} takes {tokens_at(g)}.": "{p}获得：{tokens_at(g)}。"
    "The players rest. {row.last} moves to the far left.": "众人休整，{row.last}移到最左边。"
    You have the least reputation. Who goes first next round?: 你的声望最低。下一回由谁先行？
    Take a boxer back, for 1 honour?: 要花 1 个荣幸标记收回一名拳师吗？
    "{p} pays 1 honour to take {boxer.name} back.": "{p}花 1 个荣幸标记收回{boxer.name}。"
    "{this} gains {this.ability_amount}, for a strength of {this.power + this.ability_amount}.":
      "{this}武力加 {this.ability_amount}，变为 {this.power + this.ability_amount}。"
    "{this} swaps strengths with {target}, taking {target.power} for {this.power}.":
      "{this}与{target}交换武力，用 {this.power} 换来 {target.power}。"
    "Gate {g} is attacked. At stake: {tokens_at(g)}.":
      "第 {g} 座山门开战，争夺：{tokens_at(g)}。"
    "{present(g).first} has no rival here, so there is no duel.":
      "{present(g).first}在这里没有对手，不必对决。"
    "The guard of {card_of(g, h)} is a ?, and rolls {die}.":
      "{card_of(g, h)}的护院是 ?，掷出 {die}。"
    "This is a small gate, so its guards count twice: 2 × {guards}.":
      "这是小山门，护院的武力翻倍：2 × {guards}。"
    "The attack on Gate {g}: {boxers_at(g)}, with strength {total}, against guards of {guards}.":
      "{boxers_at(g)}进攻第 {g} 座山门，共有武力 {total}，护院的武力是 {guards}。"
    "The guards fall, {total} against {guards}.": "{total} 比 {guards}，护院落败。"
    "The guards hold, since {total} does not beat {guards}. The boxers go home.":
      "{total} 没有超过 {guards}，护院守住了山门，拳师们回到手中。"
    "There is a duel for the reputation, between {rivals}.": "{rivals}为声望展开对决。"
    "{winner} wins the duel with {might(winner, g)}. Honour goes to {rivals - winner}.":
      "{winner}以武力 {might(winner, g)} 赢得对决，荣幸标记归{rivals - winner}。"
    "{p} has {might(p, g)} too, but {winner} is earlier in the turn order.":
      "{p}的武力也是 {might(p, g)}，但{winner}的行动顺位在前。"
    "{p} has {might(p, g)}.": "{p}的武力是 {might(p, g)}。"
    "{p} gains 1 honour for losing, and now has {p.honour}.":
      "{p}落败，获得 1 个荣幸标记，现有 {p.honour} 个。"
    "Boxers remain at {card}, so it shows its back.": "{card}仍有拳师，所以背面朝上。"
    "The gates are restocked.": "各山门补充声望标记。"
    "{with_least(worth(p.reputation) for p in order)} has the least reputation, and picks {starter} to start.":
      "{with_least(worth(p.reputation) for p in order)}的声望最低，指定{starter}先行。"
    "{p} focuses and rolls {die}, which is a miss and adds nothing.":
      "{p}调整状态，掷出 {die}，失手了，武力不变。"
    "{this} does not use its ability.": "{this}没有使用能力。"
    "{p} does not roll for focus.": "{p}不调整状态。"
    "{p} can send nobody, with {count(out(p))|boxer|boxers} still out.":
      "{p}还有 {count(out(p))} 名拳师在外，不能再派遣。"
    "{p} has no honour, so cannot take a boxer back.": "{p}没有荣幸标记，不能收回拳师。"
    "{p} leaves {count(out(p))|boxer|boxers} out.":
      "{p}把 {count(out(p))} 名拳师留在场上。"
    K1 The boxers' cards are lost, all but the name Tai Chi.:
      K1 拳谱牌已缺失，只留下“太极拳”这个名称。
    K2 The locations' guards and colours are lost. A guard of `none` is a printed `?`.:
      K2 地点牌的护院武力和声望颜色已缺失。护院写作 `none`，就是牌上的 `?`。
    K2 A card's colour is on its right half.: K2 地点牌的声望颜色在它的右半边。
    K3 The numbers of reputation tokens are lost. Honour never runs out.:
      K3 各种声望标记的数量已缺失。荣幸标记不会用完。
    K4 The round cards' special rules are lost, so each `effect` is empty.:
      K4 回目牌上的特殊规则已缺失，所以每个 `effect` 都是空的。
    K4 Boxers still on the board count towards the limit.: K4 仍留在场上的拳师也计入派遣上限。
    K7 Left to right. The right half sets the colour. With none as dear, place nothing.:
      K7 从左到右放置。颜色由山门中的右半张牌决定。没有同等或更高价值的标记时就不放。
    K9 A player may send none, or several to one location.:
      K9 玩家可以不派拳师，也可以把几名拳师派往同一个地点。
    K10 In turn, each player picks a gate for one boxer, new or old, until all have one.:
      K10 玩家轮流为一名拳师选择山门，新派出的和留在场上的都要选，直到全部选完。
    K12 Each `?` is its own die, rolled afresh before focus, and doubled in a small gate.:
      K12 每个 `?` 各掷一颗骰子，每次都在调整状态之前重掷，在小山门中翻倍。
    K13 By printed strength. A boxer sent away loses its turn. Changes last one duel.:
      K13 顺序按牌上标注的武力。被送走的拳师不能再使用能力。武力的变化只在本次对决中有效。
    K14 A player whose boxer was sent away gains honour too. The other boxers stay.:
      K14 拳师被送走的玩家也获得荣幸标记。其余拳师留在场上。
    K14 A player alone in a gate takes its tokens with no duel.:
      K14 山门中只有一名玩家时，不必对决就获得那里的声望标记。
    K15 Asked once a fight, even in vain, until the guards fall or no rival is left.:
      K15 每场比试询问一次，即使掷骰也无济于事；护院落败或对手全部离场后不再询问。
    K16 Boxers and tokens stay on their halves when a card turns or moves.:
      K16 地点牌翻面或移动时，拳师和标记都留在原来的半边。
    K20 The next first player may be anyone.: K20 下一回的起始玩家可以是任何人。
    K21 Second is the second-highest distinct count, even if that is 0.:
      K21 相同的数量只算一个名次，第二高的数量就是第二名，即使是 0 个。

  zh-Hant:
    boxer: 拳師
    location: 地點
    token: 聲望標記
    strength: 武力
    ability_amount: 能力點數
    ability: 能力
    front: 正面護院
    back: 背面護院
    colours: 聲望顏色
    worth: 聲望價值
    limit: 派遣上限
    effect: 特殊規則
    row: 地點與山門
    box: 盒中
    supply: 供應區
    station: 剛到的拳師
    boxers: 拳師
    tokens: 聲望
    hand: 手牌
    reputation: 聲望
    round: 回目
    first: 起始玩家
    honour: 榮幸標記
    focus: 可調整狀態
    bonus: 調整狀態的加成
    turned: 背面朝上
    power: 目前武力
    place: 所在地點
    starting_honour: 起始榮幸標記
    first_bonus: 第一名加分
    second_bonus: 第二名加分
    second_after_tie: 並列後仍有第二名
    Honour tokens that each player starts with: 每位玩家起始的榮幸標記數
    Points for the most honour: 榮幸標記最多者的加分
    Points for the second most honour: 榮幸標記第二多者的加分
    Whether a tie for the most honour still leaves a second place: 並列最多時是否仍有第二名
    side: 哪一側
    target: 目標
    starter: 先手玩家
    left: 左
    right: 右
    stay: 留在手中
    stop: 不再收回
    pass: 不使用能力
    four_rounds: 四個回目結束
    The last round is over.: 最後一個回目結束了。
    place in the last turn order: 最後一回的行動順位
    "The most honour earns a bonus of {first_bonus}, and the second most {second_bonus}.":
      榮幸標記最多的玩家加 {first_bonus} 分，第二多的加 {second_bonus} 分。
    Several players tie for the most honour, so nobody earns the second bonus.:
      多位玩家的榮幸標記並列最多，所以沒有人得到第二名的加分。
    set_up: 準備
    begin: 回目開始
    dispatch: 派遣
    travel: 趕路
    combat: 比武
    fight: 山門之戰
    beat_guards: 挑戰護院
    duel: 對決
    take_tokens: 獲得聲望
    rest: 休整
    retire: 隱退
    order: 行動順位
    out: 在外的拳師
    colour: 目前顏色
    guard: 護院武力
    doubled_mark: 小山門的加倍
    gates: 所有山門
    gate: 山門
    guards: 護院
    card_of: 山門一側的地點
    halves: 山門的半邊
    boxers_at: 山門中的拳師
    tokens_at: 山門中的聲望
    present: 在場玩家
    might: 武力總值
    go_home: 回到手中
    stock: 放置聲望標記
    offer_focus: 詢問是否調整狀態
    honour_bonus: 榮幸標記加分
    guard_wins: 護院獲勝次數
    duels: 對決次數
    focus_rolls: 調整狀態次數
    retirements: 收回拳師次數
    honour_held: 持有的榮幸標記
    tokens_left: 剩餘的聲望標記
    nobody is over the limit: 沒有人超過派遣上限
    honour is never owed: 榮幸標記不會是負數
    Baji: 八極拳
    Mantis: 螳螂拳
    Tai Chi: 太極拳
    Drunken: 醉拳
    Huashan: 華山
    Kongtong: 崆峒
    Emei: 峨眉
    Kunlun: 崑崙
    Wudang: 武當
    Shaolin: 少林
    green {this.worth}: 綠{this.worth}
    blue {this.worth}: 藍{this.worth}
    yellow {this.worth}: 黃{this.worth}
    red {this.worth}: 紅{this.worth}
    "Round 1: Fresh from the Hut": 第一回：初出茅廬
    Round 2: 第二回
    Round 3: 第三回
    Round 4: 第四回
    Strength {this.strength}. Gains {this.ability_amount} if its owner has no other boxer here.:
      武力 {this.strength}。此處沒有己方其他拳師時，武力加 {this.ability_amount}。
    Strength {this.strength}. Sends a weaker opposing boxer home.:
      武力 {this.strength}。把一名較弱的對方拳師送回手中。
    Strength {this.strength}. Takes {this.ability_amount} strength from an opposing boxer, and gains it.:
      武力 {this.strength}。從一名對方拳師身上借走 {this.ability_amount} 點武力，加給自己。
    Strength {this.strength}. Swaps strengths with an opposing boxer.:
      武力 {this.strength}。與一名對方拳師交換武力。
    "Use {this.name}'s ability, to gain {this.ability_amount}?":
      要發動{this.name}，使武力加 {this.ability_amount} 嗎？
    Send a weaker boxer home with {this.name}?: 要用{this.name}送走一名較弱的拳師嗎？
    "{this} sends {target} home.": "{this}把{target}送回手中。"
    Take {this.ability_amount} strength from a boxer with {this.name}?:
      要用{this.name}借走一名拳師的 {this.ability_amount} 點武力嗎？
    "{this} takes {this.ability_amount} strength from {target}.":
      "{this}從{target}身上借走 {this.ability_amount} 點武力。"
    Swap strengths with a boxer, using {this.name}?: 要用{this.name}與一名拳師交換武力嗎？
    ? "{position(this)} {this}: guards {guard(this, left)}{doubled_mark(this, left)}/\
      {guard(this, right)}{doubled_mark(this, right)}, {this.colour}"
    : "{position(this)} {this}：護院 {guard(this, left)}{doubled_mark(this, left)}/\
      {guard(this, right)}{doubled_mark(this, right)}，{this.colour}"
    "Gate {g}: your side has {ours} against {theirs}. Roll for focus?":
      "第 {g} 座山門：己方武力 {ours}，對方武力 {theirs}。要擲骰調整狀態嗎？"
    "{p} focuses and rolls {die}, which adds {p.bonus}.":
      "{p}調整狀態，擲出 {die}，武力加 {p.bonus}。"
    "{round}. {first} goes first.": "{round}。由{first}先行。"
    "Send {b.name} (strength {b.strength}) to which location?":
      "把{b.name}（武力 {b.strength}）派往哪裡？"
    "{b} goes to {location}.": "{b}前往{location}。"
    Which boxer goes to which gate of its location?: 讓哪名拳師前往所在地點哪一側的山門？
    "{boxer} takes the {side} gate of {boxer.place}.": "{boxer}來到{boxer.place}{side}側的山門。"
    "{p} takes {tokens_at(g)}.": "{p}獲得：{tokens_at(g)}。"
    "The players rest. {row.last} moves to the far left.": "眾人休整，{row.last}移到最左邊。"
    You have the least reputation. Who goes first next round?: 你的聲望最低。下一回由誰先行？
    Take a boxer back, for 1 honour?: 要花 1 個榮幸標記收回一名拳師嗎？
    "{p} pays 1 honour to take {boxer.name} back.": "{p}花 1 個榮幸標記收回{boxer.name}。"
    "{this} gains {this.ability_amount}, for a strength of {this.power + this.ability_amount}.":
      "{this}武力加 {this.ability_amount}，變為 {this.power + this.ability_amount}。"
    "{this} swaps strengths with {target}, taking {target.power} for {this.power}.":
      "{this}與{target}交換武力，用 {this.power} 換來 {target.power}。"
    "Gate {g} is attacked. At stake: {tokens_at(g)}.":
      "第 {g} 座山門開戰，爭奪：{tokens_at(g)}。"
    "{present(g).first} has no rival here, so there is no duel.":
      "{present(g).first}在這裡沒有對手，不必對決。"
    "The guard of {card_of(g, h)} is a ?, and rolls {die}.":
      "{card_of(g, h)}的護院是 ?，擲出 {die}。"
    "This is a small gate, so its guards count twice: 2 × {guards}.":
      "這是小山門，護院的武力翻倍：2 × {guards}。"
    "The attack on Gate {g}: {boxers_at(g)}, with strength {total}, against guards of {guards}.":
      "{boxers_at(g)}進攻第 {g} 座山門，共有武力 {total}，護院的武力是 {guards}。"
    "The guards fall, {total} against {guards}.": "{total} 比 {guards}，護院落敗。"
    "The guards hold, since {total} does not beat {guards}. The boxers go home.":
      "{total} 沒有超過 {guards}，護院守住了山門，拳師們回到手中。"
    "There is a duel for the reputation, between {rivals}.": "{rivals}為聲望展開對決。"
    "{winner} wins the duel with {might(winner, g)}. Honour goes to {rivals - winner}.":
      "{winner}以武力 {might(winner, g)} 贏得對決，榮幸標記歸{rivals - winner}。"
    "{p} has {might(p, g)} too, but {winner} is earlier in the turn order.":
      "{p}的武力也是 {might(p, g)}，但{winner}的行動順位在前。"
    "{p} has {might(p, g)}.": "{p}的武力是 {might(p, g)}。"
    "{p} gains 1 honour for losing, and now has {p.honour}.":
      "{p}落敗，獲得 1 個榮幸標記，現有 {p.honour} 個。"
    "Boxers remain at {card}, so it shows its back.": "{card}仍有拳師，所以背面朝上。"
    "The gates are restocked.": "各山門補充聲望標記。"
    "{with_least(worth(p.reputation) for p in order)} has the least reputation, and picks {starter} to start.":
      "{with_least(worth(p.reputation) for p in order)}的聲望最低，指定{starter}先行。"
    "{p} focuses and rolls {die}, which is a miss and adds nothing.":
      "{p}調整狀態，擲出 {die}，失手了，武力不變。"
    "{this} does not use its ability.": "{this}沒有使用能力。"
    "{p} does not roll for focus.": "{p}不調整狀態。"
    "{p} can send nobody, with {count(out(p))|boxer|boxers} still out.":
      "{p}還有 {count(out(p))} 名拳師在外，不能再派遣。"
    "{p} has no honour, so cannot take a boxer back.": "{p}沒有榮幸標記，不能收回拳師。"
    "{p} leaves {count(out(p))|boxer|boxers} out.":
      "{p}把 {count(out(p))} 名拳師留在場上。"
    K1 The boxers' cards are lost, all but the name Tai Chi.:
      K1 拳譜牌已缺失，只留下「太極拳」這個名稱。
    K2 The locations' guards and colours are lost. A guard of `none` is a printed `?`.:
      K2 地點牌的護院武力和聲望顏色已缺失。護院寫作 `none`，就是牌上的 `?`。
    K2 A card's colour is on its right half.: K2 地點牌的聲望顏色在它的右半邊。
    K3 The numbers of reputation tokens are lost. Honour never runs out.:
      K3 各種聲望標記的數量已缺失。榮幸標記不會用完。
    K4 The round cards' special rules are lost, so each `effect` is empty.:
      K4 回目牌上的特殊規則已缺失，所以每個 `effect` 都是空的。
    K4 Boxers still on the board count towards the limit.: K4 仍留在場上的拳師也計入派遣上限。
    K7 Left to right. The right half sets the colour. With none as dear, place nothing.:
      K7 從左到右放置。顏色由山門中的右半張牌決定。沒有同等或更高價值的標記時就不放。
    K9 A player may send none, or several to one location.:
      K9 玩家可以不派拳師，也可以把幾名拳師派往同一個地點。
    K10 In turn, each player picks a gate for one boxer, new or old, until all have one.:
      K10 玩家輪流為一名拳師選擇山門，新派出的和留在場上的都要選，直到全部選完。
    K12 Each `?` is its own die, rolled afresh before focus, and doubled in a small gate.:
      K12 每個 `?` 各擲一顆骰子，每次都在調整狀態之前重擲，在小山門中翻倍。
    K13 By printed strength. A boxer sent away loses its turn. Changes last one duel.:
      K13 順序按牌上標示的武力。被送走的拳師不能再使用能力。武力的變化只在本次對決中有效。
    K14 A player whose boxer was sent away gains honour too. The other boxers stay.:
      K14 拳師被送走的玩家也獲得榮幸標記。其餘拳師留在場上。
    K14 A player alone in a gate takes its tokens with no duel.:
      K14 山門中只有一名玩家時，不必對決就獲得那裡的聲望標記。
    K15 Asked once a fight, even in vain, until the guards fall or no rival is left.:
      K15 每場比試詢問一次，即使擲骰也無濟於事；護院落敗或對手全部離場後不再詢問。
    K16 Boxers and tokens stay on their halves when a card turns or moves.:
      K16 地點牌翻面或移動時，拳師和標記都留在原來的半邊。
    K20 The next first player may be anyone.: K20 下一回的起始玩家可以是任何人。
    K21 Second is the second-highest distinct count, even if that is 0.:
      K21 相同的數量只算一個名次，第二高的數量就是第二名，即使是 0 個。

layout:
  row: {as: track, gap: gate, total: guards, during: fight}
  left: {place: left}
  right: {place: right}
  location:
    symbol: mountain
    left: "{guard(this, left)}{doubled_mark(this, left)}"
    right: "{guard(this, right)}{doubled_mark(this, right)}"
    foot: this.colour
  boxer: {as: token, corner: strength}
  token: {as: token, corner: worth}
  green: {colour: green}
  blue: {colour: blue}
  yellow: {colour: yellow}
  red: {colour: red}
  box: {place: nowhere}
  supply: {place: top, order: 1}
  honour: {symbol: star, colour: yellow}
  focus: {symbol: bolt}
  A: {colour: purple} # No seat has a token's colour.
  B: {colour: orange}
  C: {colour: white}
  D: {colour: pink}
