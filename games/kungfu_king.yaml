# yaml-language-server: $schema=../schemas/game.schema.json
format: 1
name: {en: Kung Fu King, zh-Hans: 功夫之王}
about:
  en: Over four rounds, send boxers in secret to a row of mountain schools. At each gate, beat the
    guards together, then duel for the reputation there. Reputation and honour make the score.
  zh-Hans: 四个回目中，暗中把拳师派往各大门派。在山门前合力击败护院，再为声望对决。声望与荣幸标记决定得分。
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
      ability(here): nothing # `here` is all the boxers at the same gate.
    rows:
      - id: baji
        name: Baji
        strength: 4
        text: Strength 4. Gains 2 if its owner has no other boxer here.
        ability:
          if: count(b in here if b.owner == this.owner) == 1
          ask: this.owner
          prompt: "Use Baji's ability, to gain 2?"
          say: "{this} gains 2."
          then: this.power += 2
      - id: mantis
        name: Mantis
        strength: 3
        text: Strength 3. Sends a weaker opposing boxer home.
        ability:
          ask: this.owner
          prompt: Send a weaker boxer home with Mantis?
          choose:
            target: b in here if b.owner != this.owner and b.power < this.power
          optional: true
          say: "{this} sends {target} home."
          then: go_home(target)
      - id: taichi
        name: Tai Chi
        strength: 2
        text: Strength 2. Takes 1 strength from an opposing boxer.
        ability:
          ask: this.owner
          prompt: Take 1 strength from a boxer with Tai Chi?
          choose:
            target: b in here if b.owner != this.owner and b.power > 0
          optional: true
          say: "{this} takes 1 strength from {target}."
          then:
            - target.power -= 1
            - this.power += 1
      - id: drunken
        name: Drunken
        strength: 1
        text: Strength 1. Swaps strengths with an opposing boxer.
        ability:
          ask: this.owner
          prompt: Swap strengths with a boxer, using Drunken?
          choose:
            target: b in here if b.owner != this.owner
          optional: true
          say: "{this} swaps strengths with {target}."
          then:
            - let own = this.power
            - this.power = target.power
            - target.power = own

  location:
    stand_in: K2 The locations' guards and colours are lost. A guard of `none` is a printed `?`.
    reading: K2 A card's colour is on its right half.
    show: "{position(this)} {this}: guards {guard(this, left)}/{guard(this, right)}, {this.colour}"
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
      - {id: green, name: green 3, worth: 3, copies: 12}
      - {id: blue, name: blue 4, worth: 4, copies: 16}
      - {id: yellow, name: yellow 5, worth: 5, copies: 14}
      - {id: red, name: red 6, worth: 6, copies: 10}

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
    - id: storm_gate
      if: beat_guards(g)
      then:
        - id: share_spoils
          if: count(present(g)) > 1
          then: duel(g)
          else: take_tokens(present(g).first, g)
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
          then: guards += roll(6)
          else: guards += guard(card_of(g, h), h)
      - id: double_small_gate
        if: count(halves(g)) == 1
        then: guards *= 2
      - say: "Gate {g}: {boxers_at(g)}, with strength {total}, against guards of {guards}."
      - id: focus_against_guards
        for: p in present(g) if p.focus and total <= guards
        do:
          - offer_focus(p, g, total, guards)
          - total += p.bonus
          - p.bonus = 0
      - id: guards_fall
        if: total > guards
        then: return true
      - id: guards_hold
        do:
          - say: The guards hold, and the boxers go home.
          - guard_wins += 1
          - go_home(b) for b in boxers_at(g)
      - return false

  duel(g):
    reading: K14 A player whose boxer was sent away gains honour too. The other boxers stay.
    do:
      - let rivals = present(g)
      - duels += 1
      - id: use_abilities
        reading: K13 By printed strength. A boxer sent away loses its turn. Changes last one duel.
        for: b in sorted_by([b.strength, position(b.owner, order)] for b in boxers_at(g))
        do: b.ability(boxers_at(g)) if b.place
      - id: focus_in_duel
        for: p in present(g) if p.focus and count(present(g)) > 1
        do: offer_focus(p, g, might(p, g), max(might(q, g) for q in present(g) - p))
      - id: find_duel_winner
        do: let winner = with_most(might(p, g) for p in present(g))
      - say: "{winner} wins the duel with {might(winner, g)}. Honour goes to {rivals - winner}."
      - id: reward_winner
        do: take_tokens(winner, g)
      - id: honour_losers
        for: p in rivals - winner
        do: p.honour += 1
      - p.bonus = 0 for p in rivals

  take_tokens(p, g):
    reading: K14 A player alone in a gate takes its tokens with no duel.
    do:
      - say: "{p} takes {tokens_at(g)}."
      - move(tokens_at(g), p.reputation)

  rest:
    reading: K16 Boxers and tokens stay on their halves when a card turns or moves.
    do:
      - id: turn_cards
        do:
          for: card in row
          do: card.turned = any(card.boxers[h] for h in sides)
      - say: "The players rest. {row.last} moves to the far left."
      - id: shift
        rule: K17
        do: move_under(row.last, row)
      - id: restock
        rule: K18
        for: g in gates
        do:
          - stock(g)
          - stock(g) if not boxers_at(g)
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
      else: break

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
      - say: "{p} focuses and rolls {die}, which adds {p.bonus}."

  honour_bonus(p):
    - let above = distinct(q.honour for q in players if q.honour > p.honour)
    - let tie = count(q in players if q.honour > p.honour) > 1
    - if: count(above) == 0
      then: return first_bonus
    - elif: count(above) == 1 and (second_after_tie or not tie)
      then: return second_bonus
    - else: return 0

score: worth(p.reputation) + honour_bonus(p)

endings:
  four_rounds:
    rule: K22
    rank:
      - most: score(p)
      - fewest: position(p, order)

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

translations:
  zh-Hans:
    boxer: 拳师
    location: 地点
    token: 声望标记
    row: 地点列
    box: 盒中
    supply: 供应区
    station: 驿站
    boxers: 拳师
    tokens: 声望
    hand: 手牌
    reputation: 声望
    round: 回目
    first: 起始玩家
    honour: 荣幸标记
    focus: 可调整状态
    Honour tokens that each player starts with: 每位玩家起始的荣幸标记数
    Points for the most honour: 荣幸标记最多者的加分
    Points for the second most honour: 荣幸标记第二多者的加分
    Whether a tie for the most honour still leaves a second place: 并列最多时是否仍有第二名
    side: 哪一侧
    left: 左
    right: 右
    stay: 留在手中
    stop: 不再收回
    four_rounds: 四个回目结束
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
    guard_wins: 护院获胜次数
    duels: 对决次数
    focus_rolls: 调整状态次数
    retirements: 收回拳师次数
    honour_held: 持有的荣幸标记
    tokens_left: 剩余的声望标记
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
    green 3: 绿3
    blue 4: 蓝4
    yellow 5: 黄5
    red 6: 红6
    "Round 1: Fresh from the Hut": 第一回：初出茅庐
    Round 2: 第二回
    Round 3: 第三回
    Round 4: 第四回
    Strength 4. Gains 2 if its owner has no other boxer here.: 武力 4。此处没有己方其他拳师时，武力加 2。
    Strength 3. Sends a weaker opposing boxer home.: 武力 3。把一名较弱的对方拳师送回手中。
    Strength 2. Takes 1 strength from an opposing boxer.: 武力 2。从一名对方拳师身上借走 1 点武力。
    Strength 1. Swaps strengths with an opposing boxer.: 武力 1。与一名对方拳师交换武力。
    "Use Baji's ability, to gain 2?": 要发动八极拳，使武力加 2 吗？
    "{this} gains 2.": "{this}武力加 2。"
    Send a weaker boxer home with Mantis?: 要用螳螂拳送走一名较弱的拳师吗？
    "{this} sends {target} home.": "{this}把{target}送回手中。"
    Take 1 strength from a boxer with Tai Chi?: 要用太极拳借走一名拳师的 1 点武力吗？
    "{this} takes 1 strength from {target}.": "{this}从{target}身上借走 1 点武力。"
    Swap strengths with a boxer, using Drunken?: 要用醉拳与一名拳师交换武力吗？
    "{this} swaps strengths with {target}.": "{this}与{target}交换武力。"
    "{position(this)} {this}: guards {guard(this, left)}/{guard(this, right)}, {this.colour}":
      "{position(this)} {this}：护院 {guard(this, left)}/{guard(this, right)}，{this.colour}"
    "Gate {g}: your side has {ours} against {theirs}. Roll for focus?":
      "第 {g} 座山门：己方武力 {ours}，对方武力 {theirs}。要掷骰调整状态吗？"
    "{p} focuses and rolls {die}, which adds {p.bonus}.": "{p}调整状态，掷出 {die}，武力加 {p.bonus}。"
    "{round}. {first} goes first.": "{round}。由{first}先行。"
    "Send {b.name} (strength {b.strength}) to which location?": "把{b.name}（武力 {b.strength}）派往哪里？"
    "{b} goes to {location}.": "{b}前往{location}。"
    Which boxer goes to which gate of its location?: 让哪名拳师前往所在地点哪一侧的山门？
    "{boxer} takes the {side} gate of {boxer.place}.": "{boxer}来到{boxer.place}{side}侧的山门。"
    "Gate {g}: {boxers_at(g)}, with strength {total}, against guards of {guards}.":
      "第 {g} 座山门：{boxers_at(g)}共有武力 {total}，护院的武力是 {guards}。"
    The guards hold, and the boxers go home.: 护院守住了山门，拳师们回到手中。
    "{winner} wins the duel with {might(winner, g)}. Honour goes to {rivals - winner}.":
      "{winner}以武力 {might(winner, g)} 赢得对决，{rivals - winner}获得荣幸标记。"
    "{p} takes {tokens_at(g)}.": "{p}获得：{tokens_at(g)}。"
    "The players rest. {row.last} moves to the far left.": "众人休整，{row.last}移到最左边。"
    You have the least reputation. Who goes first next round?: 你的声望最低。下一回由谁先行？
    Take a boxer back, for 1 honour?: 要花 1 个荣幸标记收回一名拳师吗？
    "{p} pays 1 honour to take {boxer.name} back.": "{p}花 1 个荣幸标记收回{boxer.name}。"

layout:
  row: {as: track}
  left: {place: left}
  right: {place: right}
  location:
    {symbol: mountain, left: "guard(this, left)", right: "guard(this, right)", foot: this.colour}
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
