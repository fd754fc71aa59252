# yaml-language-server: $schema=../schemas/game.schema.json
format: 1
name: {en: Kung Fu Hedgehog, zh-Hant: 功夫刺蝟, zh-Hans: 功夫刺猬}
about:
  en: "Send sheep or hedgehogs, then flip a card: sheep thrive in meadows, hedgehogs beat wolves.
    If anyone runs out of tokens, the most tokens win. If the deck runs out first, the fewest do."
  zh-Hant: 派出綿羊或刺蝟再翻牌：綿羊愛草原，刺蝟鬥野狼。有人標記用盡時，最多者勝；牌庫先用盡時，最少者勝。
  zh-Hans: 派出绵羊或刺猬再翻牌：绵羊爱草原，刺猬斗野狼。有人标记用尽时，最多者胜；牌库先用尽时，最少者胜。
rulebook:
  en: rulebooks/kungfu_hedgehog.md
  zh-Hans: rulebooks/kungfu_hedgehog.zh-Hans.md
  zh-Hant: rulebooks/kungfu_hedgehog.zh-Hant.md
players: {min: 2, max: 6, default: 3}
narrate: []

options:
  deals:
    about: Deals in the match
    rule: H17
    default: 1
    values: [1, 3, 4, 5]
  max_send:
    about: Most tokens the active player may send
    default: 3
    min: 1
    max: 5
  streak_prize:
    about: Tokens gained or paid for a third meadow
    default: 3
    min: 0
    max: 10
  gains_from:
    about: Who gains first
    reading: H7 Gains start from this deal's first player.
    default: first_player
    values: [first_player, active]

enums:
  face: [sheep, hedgehog]

tables:
  allowance:
    stand_in: H2 The rulebook's table of starting tokens is lost.
    reading: H2 Holdings are public.
    rows:
      - {id: for_2, players: 2, each: 12, supply: 12}
      - {id: for_3, players: 3, each: 10, supply: 12}
      - {id: for_4, players: 4, each: 9, supply: 12}
      - {id: for_5, players: 5, each: 8, supply: 10}
      - {id: for_6, players: 6, each: 7, supply: 8}

pieces:
  card:
    stand_in: H1, H13 The wolves' copies, names and effects are lost.
    reading: H1 One number is both a wolf's strength and its technique.
    fields:
      value: 0
      reaction: false # It may also be played just before a flip, on anyone's turn.
      rescues: false # It may be played at once by a player whom it leaves with no tokens.
      used_up: false # Once played, it goes to the box and not to the discard pile.
      effect_amount: 0 # The number in its effect, if there is one
      effect(user): nothing
    rows:
      - id: meadow
        name: Meadow
        copies: 13
      - id: scout
        name: Scout ({this.value})
        copies: 3
        value: 1
        reaction: true
        text: Look at the top card of the deck.
        effect: look(user, deck.top)
      - id: rest
        name: Rest ({this.value})
        copies: 3
        value: 2
        text: Your turn ends with no adventure.
        effect: resting = true
      - id: recall
        name: Recall ({this.value})
        copies: 2
        value: 3
        reaction: true
        used_up: true
        text: You may take a wolf from the discard pile.
        effect:
          ask: user
          prompt: Take a wolf from the discard pile?
          choose:
            wolf: c in discard if c != meadow
          look: true
          optional: true
          say: "{user} takes {wolf} back."
          then: move(wolf, user.techniques)
      - id: feint
        name: Feint ({this.value})
        copies: 2
        value: 4
        reaction: true
        text: Put the top card of the deck at the bottom.
        effect: move_under(deck.top, deck)
      - id: reinforce
        name: Reinforce ({this.value})
        copies: 2
        value: 5
        rescues: true
        effect_amount: 3
        text: Gain {this.effect_amount|token|tokens}.
        effect: gain(user, this.effect_amount)

zones:
  deck: {holds: card, seen_by: nobody}
  box: {holds: card, seen_by: nobody, covered: true}
  meadows: card
  discard:
    reading: H12 All see cards come and go.
    holds: card
    seen_by: nobody
    covered: true
  player.techniques: card

state:
  supply: 0
  first: no player
  active: no player
  resting: {start: false, shown: false} # Whether the active player's turn is over
  player.tokens: 0
  player.sent: 0 # How many tokens the player has sent on this adventure
  player.face: no face # And with which side up
  player.total: {start: 0, shown: deals > 1} # Points in a match of several deals

play:
  - id: each_deal
    reading: H17 Each deal is a fresh set-up, and the first player moves one seat clockwise.
    for: number in 1..deals
    do:
      - set_up(players.first + (number - 1))
      - turn_after_turn
      - finish_deal
  - id: final_scoring
    end: match

phases:
  set_up(starter):
    - id: shuffle_deck
      rule: H1
      do:
        - move(cards, deck)
        - shuffle(deck)
        - id: remove_one_card
          do: deal(deck, box)
    - first = starter
    - id: hand_out_tokens
      do:
        - supply = start.supply
        - p.tokens = start.each for p in players
    - say: "A new deal begins, and {first} goes first."

  turn_after_turn:
    id: each_turn
    rule: H3
    turns: p in players_from(first)
    until: is_over
    do: turn(p)

  turn(p):
    - active = p
    - resting = false
    - say: "It is {p}'s turn."
    - id: warn_of_last_cards
      if: count(deck) <= 6
      say: "The deck is down to {count(deck)|card|cards}. If it runs out, the fewest tokens win."
    - id: open_turn
      do: opening
    - id: adventures
      repeat: 3
      until: resting
      do: adventure
    - id: clear_meadows
      rule: H9
      do: move(meadows, discard)

  opening:
    reading: H10 There is one opening a turn, and only the active player plays in it.
    while: not resting
    do:
      ask: active
      prompt: Play a technique before you set out?
      choose:
        technique: active.techniques
      optional: true
      then: use(active, technique)
      else: break

  adventure:
    reading: H14 The end is checked after each adventure, before the player may go on.
    do:
      - id: decide
        repeat: forever
        do:
          - send
          - follow
          - break if not reactions()
          - say: A technique was played, so everyone decides again.
          - take_back
      - id: flip
        do:
          - let c = deck.top
          - if: c == meadow
            then: move(c, meadows)
            else: move(c, active.techniques)
          - flips += 1
      - id: name_the_card
        if: c == meadow
        then:
          - say: The card is a meadow.
        else:
          - say: "It is a wolf: {c}."
      - id: settle
        rule: H7
        do:
          - settle(c)
          - take_back
      - id: after_flip
        if: c == meadow
        then: after_meadow
        else: after_wolf(c)

  send:
    ask: active
    prompt: Send how many, and with which side up?
    choose:
      number: 1..min(max_send, active.tokens)
      face: faces
    say: "{active} sends {number} × {face}."
    then:
      - active.sent = number
      - active.face = face

  follow:
    reading: H5 The others decide unseen by each other.
    together: p in others(active)
    do:
      ask: p
      prompt: "Follow {active}, who sent {active.sent} × {active.face}?"
      choose:
        face: faces
      optional: stay_out
      say: "{p} follows with a {face}."
      then:
        - id: follower_stake
          do: p.sent = 1
        - p.face = face
      else:
        - say: "{p} stays out."

  reactions: # Gives true if anyone played a technique.
    - let before = techniques_played
    - id: reaction_round
      reading: H11 From the active player on, each plays one or passes, until all pass in a row.
      do:
        react: p in players_from(active)
        prompt: Play a technique before the flip?
        choose:
          technique: c in p.techniques if c.reaction
        then: use(p, technique)
    - return techniques_played > before

  settle(c):
    - id: losers_pay
      for: p in players if result(p, c) < 0
      do: pay(p, -result(p, c), c)
    - let order = players_from(first if gains_from == first_player else active)
    - id: winners_gain
      for: p in order if result(p, c) > 0
      do: gain(p, result(p, c), c)
    - if: active.sent == c.value and result(active, c) == 0
      say: "{active} breaks even: {active.sent} met a wolf of strength {c.value}."

  after_wolf(c):
    - id: wolf_ends_turn
      do: resting = true
    - id: offer_rescue
      reading: H8 The wolf is always kept. Only the 5 just flipped can rescue, after all is settled.
      if: c.rescues and active.tokens == 0
      then:
        ask: active
        prompt: "You have no tokens. Play {c} at once? If not, play ends here."
        then:
          - rescues += 1
          - use(active, c)

  after_meadow:
    id: third_meadow
    reading: H9 After a third meadow the player must gain or pay, as far as tokens last.
    if: count(meadows) == 3
    then:
      - streaks += 1
      - ask: active
        prompt: "Three meadows in a row! Gain {streak_prize}, or pay {streak_prize}?"
        answers:
          gain:
            say: "That is three meadows in a row, and {active} chooses to gain."
            do: gain(active, streak_prize)
          pay:
            say: "That is three meadows in a row, and {active} chooses to pay."
            do: pay(active, streak_prize)
    else:
      - id: offer_to_go_on
        do: resting = is_over or not agrees(active, "Go on another adventure?")

  finish_deal:
    - id: end_single_deal
      rule: H15
      if: deals == 1
      then:
        - end bust if deck
        - end deck
    - id: score_deal
      reading: H17 Each of several winners scores in full, and a deal nobody wins scores 0.
      if: deck # Cards are left, so someone has run out of tokens.
      then:
        for: p in players
        do:
          - p.total += p.tokens
          - say: "{p} scores their own {p.tokens|token|tokens}, for a total of {p.total}."
      else:
        for: p in winners(deck)
        do:
          - p.total += sum(q.tokens for q in others(p))
          - say: "{p} wins the deal and scores the others' tokens, for a total of {p.total}."

functions:
  start(): first(a in allowances if a.players == count(players))
  is_over(): not deck or any(p.tokens == 0 for p in players)

  # `flipped` is the card that caused it, if one did. Each reason checks its own arithmetic, so
  # that a variant which changes `result` is never told with a false one.
  gain(p, n, flipped = no card):
    reading: H7 Every gain goes only as far as the supply lasts.
    do:
      - let got = min(n, supply)
      - supply -= got
      - p.tokens += got
      - let wolf = flipped and flipped != meadow
      - if: flipped == meadow and p.face == sheep and n == p.sent
        then:
          - say: "{p} gains {got|token|tokens}. Their {p.sent} sheep grazed in a meadow,
              for 1 each."
      - elif: wolf and p == active and p.face == hedgehog and n == p.sent - flipped.value
        then:
          - say: "{p} gains {got|token|tokens}. Their {p.sent} hedgehogs beat a wolf of strength
              {flipped.value} by {n}."
      - elif: wolf and p != active and p.face == hedgehog and n == p.sent
        then:
          - say: "{p} gains {got|token|tokens}. Their hedgehog followed, and met a wolf."
      - else:
          - say: "{p} gains {got|token|tokens}."
      - if: got < n
        say: "{p} was due {n}, but the supply ran out."

  pay(p, n, flipped = no card):
    reading: H7 A player pays at most what they hold.
    do:
      - let paid = min(n, p.tokens)
      - p.tokens -= paid
      - supply += paid
      - let wolf = flipped and flipped != meadow
      - if: paid < n
        say: "{p} owes {n}, but has only {paid}."
      - if: flipped == meadow and p.face == hedgehog and n == p.sent
        then:
          - say: "{p} pays {paid|token|tokens}. Their {p.sent|hedgehog|hedgehogs} found only
              a meadow, at 1 each."
      - elif: wolf and p == active and p.face == sheep and n == max(p.sent, flipped.value)
        then:
          - say: "{p} pays {paid|token|tokens}. Their {p.sent} sheep met a wolf of strength
              {flipped.value}, so they owe the higher number, {n}."
      - elif: wolf and p == active and p.face == hedgehog and n == flipped.value - p.sent
        then:
          - say: "{p} pays {paid|token|tokens}. Their {p.sent|hedgehog|hedgehogs} lost to a wolf of
              strength {flipped.value} by {n}."
      - elif: wolf and p != active and p.face == sheep and n == p.sent
        then:
          - say: "{p} pays {paid|token|tokens}. Their sheep followed, and met a wolf."
      - else:
          - say: "{p} pays {paid|token|tokens}."

  result(p, c): # What p gains when c is flipped or, below 0, pays
    reading: H6 Gains are compulsory.
    do:
      - id: meadow_result
        if: c == meadow
        then: return p.sent if p.face == sheep else -p.sent
      - elif: p != active
        id: follower_wolf_result
        then: return -p.sent if p.face == sheep else p.sent
      - elif: p.face == sheep
        id: sheep_wolf_result
        then: return -max(p.sent, c.value)
      - else: return p.sent - c.value
        id: hedgehog_wolf_result

  use(p, c):
    - rule: H12
      say: "{p} plays {c}: {c.text}"
    - techniques_played += 1
    - id: technique_effect
      do: c.effect(p)
    - id: discard_technique
      if: c.used_up
      then: move(c, box)
      else: move(c, discard)

  take_back():
    for: p in players
    do:
      - p.sent = 0
      - p.face = none

score: p.tokens
lead: p.total + p.tokens # For the balance report. Most deals go to the richest.

endings:
  deck:
    reading: H16 A tie after techniques is shared. If nobody holds a token, nobody wins.
    reason: The deck ran out.
    wins: So the fewest tokens win, not the most. A player needs at least one token to win.
    among: p.tokens > 0
    excluded: Has no tokens, so cannot win
    rank:
      - fewest: p.tokens
      - most: sum(c.value for c in p.techniques)
        name: total strength of wolves held
  bust:
    reason: A player ran out of tokens before the deck ran out.
    wins: So the most tokens win.
    rank:
      - most: p.tokens
      - most: sum(c.value for c in p.techniques)
        name: total strength of wolves held
  match:
    reason: "All {deals} deals have been played."
    wins: The highest total over all the deals wins.
    score: p.total
    notes:
      - say: When a player ran out of tokens, everyone scored their own tokens for that deal.
      - say: When the deck ran out, only that deal's winner scored, for all the others' tokens.

metrics:
  flips: 0
  techniques_played: 0
  streaks: 0
  rescues: 0

invariants:
  tokens are conserved: supply + sum(p.tokens - start.each for p in players) == start.supply
  nobody is in debt: supply >= 0 and all(p.tokens >= 0 for p in players)

labels:
  first: first player
  active: adventurer
  value: wolf strength
  pass: no card
  face: animal
  discard: discard pile
  meadows: meadows this turn

translations:
  zh-Hant:
    wolf strength: 野狼強度
    card: 卡牌
    value: 數值
    reaction: 翻牌前可用
    rescues: 解圍
    used_up: 用後移除
    effect_amount: 效果點數
    effect: 特殊效果
    allowance: 標記分配
    players: 玩家人數
    each: 每人標記數
    for_2: 2 人局
    for_3: 3 人局
    for_4: 4 人局
    for_5: 5 人局
    for_6: 6 人局
    deck: 牌庫
    box: 盒中
    meadows: 本回合的草原
    discard: 棄牌堆
    techniques: 招式卡
    supply: 供應區
    first: 起始玩家
    active: 冒險者
    resting: 回合已結束
    tokens: 動物標記
    sent: 已派出
    face: 動物
    total: 總分
    number: 數量
    technique: 招式
    wolf: 野狼卡
    deals: 局數
    max_send: 派出上限
    streak_prize: 三張草原的獎勵
    gains_from: 拿取順序
    Deals in the match: 比賽局數
    Most tokens the active player may send: 冒險者最多可派出的標記數
    Tokens gained or paid for a third meadow: 第三張草原可拿取或支付的標記數
    Who gains first: 誰先拿取
    first_player: 起始玩家
    sheep: 綿羊
    hedgehog: 刺蝟
    stay_out: 不跟隨
    pass: 不用了
    gain: 拿取
    pay: 支付
    bust: 有人的標記用盡
    match: 多局賽
    The deck ran out.: 牌庫用盡了。
    So the fewest tokens win, not the most. A player needs at least one token to win.:
      所以標記最少的玩家獲勝，而不是最多的。至少要有一個標記才能獲勝。
    Has no tokens, so cannot win: 沒有標記，不能獲勝
    total strength of wolves held: 手上野狼卡的強度總和
    A player ran out of tokens before the deck ran out.: 牌庫還沒用盡，就有玩家的標記用盡了。
    So the most tokens win.: 所以標記最多的玩家獲勝。
    All {deals} deals have been played.: "{deals} 局都結束了。"
    The highest total over all the deals wins.: 各局得分加總，總分最高的玩家獲勝。
    When a player ran out of tokens, everyone scored their own tokens for that deal.:
      有人標記用盡的一局，每位玩家的得分是自己的標記數。
    When the deck ran out, only that deal's winner scored, for all the others' tokens.:
      牌庫用盡的一局，只有該局的贏家得分，分數是其他玩家的標記總數。
    set_up: 準備
    turn_after_turn: 輪流行動
    turn: 回合
    opening: 回合開始
    adventure: 冒險
    send: 派出
    follow: 跟隨
    reactions: 出招
    settle: 結算
    after_wolf: 遇到野狼
    after_meadow: 來到草原
    finish_deal: 本局結束
    start: 起始分配
    is_over: 本局是否結束
    result: 冒險的得失
    use: 使出招式
    take_back: 收回派出的標記
    flips: 翻牌次數
    techniques_played: 出招次數
    streaks: 連續三張草原的次數
    tokens are conserved: 動物標記的總數不變
    nobody is in debt: 標記數不會是負數
    Meadow: 草原
    Scout ({this.value}): 探路（{this.value}）
    Rest ({this.value}): 歇息（{this.value}）
    Recall ({this.value}): 溫故（{this.value}）
    Feint ({this.value}): 虛招（{this.value}）
    Reinforce ({this.value}): 援兵（{this.value}）
    Look at the top card of the deck.: 查看牌庫頂的一張牌。
    Your turn ends with no adventure.: 不去冒險，直接結束回合。
    You may take a wolf from the discard pile.: 可以從棄牌堆拿回一張野狼卡。
    Put the top card of the deck at the bottom.: 把牌庫頂的牌放到牌庫底。
    Gain {this.effect_amount|token|tokens}.: 拿取 {this.effect_amount} 個標記。
    Take a wolf from the discard pile?: 要從棄牌堆拿回一張野狼卡嗎？
    "{user} takes {wolf} back.": "{user}從棄牌堆拿回{wolf}。"
    "{p} gains {got|token|tokens}.": "{p}拿取 {got} 個標記。"
    "{p} pays {paid|token|tokens}.": "{p}支付 {paid} 個標記。"
    "{p} plays {c}: {c.text}": "{p}使出{c}：{c.text}"
    "A new deal begins, and {first} goes first.": "新的一局開始，由{first}先行動。"
    Play a technique before you set out?: 出發前要使出招式嗎？
    The card is a meadow.: 翻開的是草原。
    "It is a wolf: {c}.": "翻開的是野狼：{c}。"
    Send how many, and with which side up?: 要派出幾隻、哪一種動物？
    "{active} sends {number} × {face}.": "{active}派出 {number} 隻{face}。"
    "Follow {active}, who sent {active.sent} × {active.face}?":
      "{active}派出了 {active.sent} 隻{active.face}，要跟隨嗎？"
    "{p} follows with a {face}.": "{p}派一隻{face}跟隨。"
    "{p} stays out.": "{p}不跟隨。"
    Play a technique before the flip?: 翻牌前要使出招式嗎？
    "You have no tokens. Play {c} at once? If not, play ends here.":
      "你沒有標記了，要立刻使出{c}嗎？不使出，本局就結束。"
    "Three meadows in a row! Gain {streak_prize}, or pay {streak_prize}?":
      "連續三張草原！要拿取還是支付 {streak_prize} 個標記？"
    Go on another adventure?: 要繼續冒險嗎？
    "It is {p}'s turn.": "輪到{p}。"
    "A technique was played, so everyone decides again.": "有人使出了招式，所有人重新決定。"
    "{active} breaks even: {active.sent} met a wolf of strength {c.value}.":
      "{active}派出 {active.sent} 隻，對上強度 {c.value} 的野狼，不賺不賠。"
    "That is three meadows in a row, and {active} chooses to gain.":
      "連續三張草原，{active}選擇拿取。"
    "That is three meadows in a row, and {active} chooses to pay.":
      "連續三張草原，{active}選擇支付。"
    "{p} scores their own {p.tokens|token|tokens}, for a total of {p.total}.":
      "{p}以自己的 {p.tokens} 個標記計分，總分 {p.total}。"
    "{p} wins the deal and scores the others' tokens, for a total of {p.total}.":
      "{p}贏得本局，以其他人的標記計分，總分 {p.total}。"
    "{p} gains {got|token|tokens}. Their {p.sent} sheep grazed in a meadow, for 1 each.":
      "{p}拿取 {got} 個標記：{p.sent} 隻綿羊來到草原，每隻得 1 個。"
    "{p} gains {got|token|tokens}. Their {p.sent} hedgehogs beat a wolf of strength {flipped.value} by {n}.":
      "{p}拿取 {got} 個標記：{p.sent} 隻刺蝟勝過強度 {flipped.value} 的野狼，多出 {n}。"
    "{p} gains {got|token|tokens}. Their hedgehog followed, and met a wolf.":
      "{p}拿取 {got} 個標記：跟隨的刺蝟遇到了野狼。"
    "{p} was due {n}, but the supply ran out.": "{p}本應拿取 {n} 個，但供應區已經空了。"
    "{p} pays {paid|token|tokens}. Their {p.sent|hedgehog|hedgehogs} found only a meadow, at 1 each.":
      "{p}支付 {paid} 個標記：{p.sent} 隻刺蝟在草原上撲了空，每隻付 1 個。"
    "{p} pays {paid|token|tokens}. Their {p.sent} sheep met a wolf of strength {flipped.value}, so they owe the higher number, {n}.":
      "{p}支付 {paid} 個標記：{p.sent} 隻綿羊遇到強度 {flipped.value} 的野狼，兩數取大，應付 {n} 個。"
    "{p} pays {paid|token|tokens}. Their {p.sent|hedgehog|hedgehogs} lost to a wolf of strength {flipped.value} by {n}.":
      "{p}支付 {paid} 個標記：{p.sent} 隻刺蝟不敵強度 {flipped.value} 的野狼，差了 {n}。"
    "{p} pays {paid|token|tokens}. Their sheep followed, and met a wolf.":
      "{p}支付 {paid} 個標記：跟隨的綿羊遇到了野狼。"
    "{p} owes {n}, but has only {paid}.": "{p}應付 {n} 個，但只剩 {paid} 個。"
    "The deck is down to {count(deck)|card|cards}. If it runs out, the fewest tokens win.":
      "牌庫只剩 {count(deck)} 張。牌庫用盡時，標記最少的玩家獲勝。"
    H1 One number is both a wolf's strength and its technique.:
      H1 野狼卡上的數值既是野狼的強度，也是招式的編號。
    H1, H13 The wolves' copies, names and effects are lost.:
      H1、H13 各種野狼卡的張數、名稱和特殊效果已缺失。
    H2 The rulebook's table of starting tokens is lost.: H2 規則書中起始標記數量的表格已缺失。
    H2 Holdings are public.: H2 每個人持有的標記數量是公開的。
    H5 The others decide unseen by each other.: H5 其他玩家做決定時，彼此看不到對方的選擇。
    H6 Gains are compulsory.: H6 可以拿取標記時，一定要拿。
    H7 Gains start from this deal's first player.: H7 從本局的起始玩家開始拿取。
    H7 Every gain goes only as far as the supply lasts.: H7 每次拿取都以供應區剩下的標記為限。
    H7 A player pays at most what they hold.: H7 玩家最多只支付自己持有的標記。
    H8 The wolf is always kept. Only the 5 just flipped can rescue, after all is settled.:
      H8 翻到的野狼卡一定要留下。全部結算完後，只有剛翻到的 5 號卡可以解圍。
    H9 After a third meadow the player must gain or pay, as far as tokens last.:
      H9 翻到第三張草原後，必須選擇拿取或支付，以現有的標記為限。
    H10 There is one opening a turn, and only the active player plays in it.:
      H10 每回合只在開始時有一次出招時機，而且只有冒險者可以出招。
    H11 From the active player on, each plays one or passes, until all pass in a row.:
      H11 從冒險者起，每人輪流使出一張招式卡或放棄，直到所有人接連放棄。
    H12 All see cards come and go.: H12 進出棄牌堆的牌，所有人都看得到。
    H14 The end is checked after each adventure, before the player may go on.:
      H14 每次冒險後，先檢查遊戲是否結束，玩家才能選擇繼續。
    H16 A tie after techniques is shared. If nobody holds a token, nobody wins.:
      H16 比較招式卡後仍平手，則共同獲勝。所有人都沒有標記時，無人獲勝。
    H17 Each deal is a fresh set-up, and the first player moves one seat clockwise.:
      H17 每一局都重新準備，起始玩家依順時針方向換成下一位。
    H17 Each of several winners scores in full, and a deal nobody wins scores 0.:
      H17 多人獲勝時，每人都得到全部分數；無人獲勝的一局不計分。

  zh-Hans:
    wolf strength: 野狼强度
    card: 卡牌
    value: 数值
    reaction: 翻牌前可用
    rescues: 解围
    used_up: 用后移除
    effect_amount: 效果点数
    effect: 特殊效果
    allowance: 标记分配
    players: 玩家人数
    each: 每人标记数
    for_2: 2 人局
    for_3: 3 人局
    for_4: 4 人局
    for_5: 5 人局
    for_6: 6 人局
    deck: 牌库
    box: 盒中
    meadows: 本回合的草原
    discard: 弃牌堆
    techniques: 招式卡
    supply: 供应区
    first: 起始玩家
    active: 冒险者
    resting: 回合已结束
    tokens: 动物标记
    sent: 已派出
    face: 动物
    total: 总分
    number: 数量
    technique: 招式
    wolf: 野狼卡
    deals: 局数
    max_send: 派出上限
    streak_prize: 三张草原的奖励
    gains_from: 拿取顺序
    Deals in the match: 比赛局数
    Most tokens the active player may send: 冒险者最多可派出的标记数
    Tokens gained or paid for a third meadow: 第三张草原可拿取或支付的标记数
    Who gains first: 谁先拿取
    first_player: 起始玩家
    sheep: 绵羊
    hedgehog: 刺猬
    stay_out: 不跟随
    pass: 不用了
    gain: 拿取
    pay: 支付
    bust: 有人的标记用尽
    match: 多局赛
    The deck ran out.: 牌库用尽了。
    So the fewest tokens win, not the most. A player needs at least one token to win.:
      所以标记最少的玩家获胜，而不是最多的。至少要有一个标记才能获胜。
    Has no tokens, so cannot win: 没有标记，不能获胜
    total strength of wolves held: 手上野狼卡的强度总和
    A player ran out of tokens before the deck ran out.: 牌库还没用尽，就有玩家的标记用尽了。
    So the most tokens win.: 所以标记最多的玩家获胜。
    All {deals} deals have been played.: "{deals} 局都结束了。"
    The highest total over all the deals wins.: 各局得分加总，总分最高的玩家获胜。
    When a player ran out of tokens, everyone scored their own tokens for that deal.:
      有人标记用尽的一局，每位玩家的得分是自己的标记数。
    When the deck ran out, only that deal's winner scored, for all the others' tokens.:
      牌库用尽的一局，只有该局的赢家得分，分数是其他玩家的标记总数。
    set_up: 准备
    turn_after_turn: 轮流行动
    turn: 回合
    opening: 回合开始
    adventure: 冒险
    send: 派出
    follow: 跟随
    reactions: 出招
    settle: 结算
    after_wolf: 遇到野狼
    after_meadow: 来到草原
    finish_deal: 本局结束
    start: 起始分配
    is_over: 本局是否结束
    result: 冒险的得失
    use: 使出招式
    take_back: 收回派出的标记
    flips: 翻牌次数
    techniques_played: 出招次数
    streaks: 连续三张草原的次数
    tokens are conserved: 动物标记的总数不变
    nobody is in debt: 标记数不会是负数
    Meadow: 草原
    Scout ({this.value}): 探路（{this.value}）
    Rest ({this.value}): 歇息（{this.value}）
    Recall ({this.value}): 温故（{this.value}）
    Feint ({this.value}): 虚招（{this.value}）
    Reinforce ({this.value}): 援兵（{this.value}）
    Look at the top card of the deck.: 查看牌库顶的一张牌。
    Your turn ends with no adventure.: 不去冒险，直接结束回合。
    You may take a wolf from the discard pile.: 可以从弃牌堆拿回一张野狼卡。
    Put the top card of the deck at the bottom.: 把牌库顶的牌放到牌库底。
    Gain {this.effect_amount|token|tokens}.: 拿取 {this.effect_amount} 个标记。
    Take a wolf from the discard pile?: 要从弃牌堆拿回一张野狼卡吗？
    "{user} takes {wolf} back.": "{user}从弃牌堆拿回{wolf}。"
    "{p} gains {got|token|tokens}.": "{p}拿取 {got} 个标记。"
    "{p} pays {paid|token|tokens}.": "{p}支付 {paid} 个标记。"
    "{p} plays {c}: {c.text}": "{p}使出{c}：{c.text}"
    "A new deal begins, and {first} goes first.": "新的一局开始，由{first}先行动。"
    Play a technique before you set out?: 出发前要使出招式吗？
    The card is a meadow.: 翻开的是草原。
    "It is a wolf: {c}.": "翻开的是野狼：{c}。"
    Send how many, and with which side up?: 要派出几只、哪一种动物？
    "{active} sends {number} × {face}.": "{active}派出 {number} 只{face}。"
    "Follow {active}, who sent {active.sent} × {active.face}?":
      "{active}派出了 {active.sent} 只{active.face}，要跟随吗？"
    "{p} follows with a {face}.": "{p}派一只{face}跟随。"
    "{p} stays out.": "{p}不跟随。"
    Play a technique before the flip?: 翻牌前要使出招式吗？
    "You have no tokens. Play {c} at once? If not, play ends here.":
      "你没有标记了，要立刻使出{c}吗？不使出，本局就结束。"
    "Three meadows in a row! Gain {streak_prize}, or pay {streak_prize}?":
      "连续三张草原！要拿取还是支付 {streak_prize} 个标记？"
    Go on another adventure?: 要继续冒险吗？
    "It is {p}'s turn.": "轮到{p}。"
    "A technique was played, so everyone decides again.": "有人使出了招式，所有人重新决定。"
    "{active} breaks even: {active.sent} met a wolf of strength {c.value}.":
      "{active}派出 {active.sent} 只，对上强度 {c.value} 的野狼，不赚不赔。"
    "That is three meadows in a row, and {active} chooses to gain.":
      "连续三张草原，{active}选择拿取。"
    "That is three meadows in a row, and {active} chooses to pay.":
      "连续三张草原，{active}选择支付。"
    "{p} scores their own {p.tokens|token|tokens}, for a total of {p.total}.":
      "{p}以自己的 {p.tokens} 个标记计分，总分 {p.total}。"
    "{p} wins the deal and scores the others' tokens, for a total of {p.total}.":
      "{p}赢得本局，以其他人的标记计分，总分 {p.total}。"
    "{p} gains {got|token|tokens}. Their {p.sent} sheep grazed in a meadow, for 1 each.":
      "{p}拿取 {got} 个标记：{p.sent} 只绵羊来到草原，每只得 1 个。"
    "{p} gains {got|token|tokens}. Their {p.sent} hedgehogs beat a wolf of strength {flipped.value} by {n}.":
      "{p}拿取 {got} 个标记：{p.sent} 只刺猬胜过强度 {flipped.value} 的野狼，多出 {n}。"
    "{p} gains {got|token|tokens}. Their hedgehog followed, and met a wolf.":
      "{p}拿取 {got} 个标记：跟随的刺猬遇到了野狼。"
    "{p} was due {n}, but the supply ran out.": "{p}本应拿取 {n} 个，但供应区已经空了。"
    "{p} pays {paid|token|tokens}. Their {p.sent|hedgehog|hedgehogs} found only a meadow, at 1 each.":
      "{p}支付 {paid} 个标记：{p.sent} 只刺猬在草原上扑了空，每只付 1 个。"
    "{p} pays {paid|token|tokens}. Their {p.sent} sheep met a wolf of strength {flipped.value}, so they owe the higher number, {n}.":
      "{p}支付 {paid} 个标记：{p.sent} 只绵羊遇到强度 {flipped.value} 的野狼，两数取大，应付 {n} 个。"
    "{p} pays {paid|token|tokens}. Their {p.sent|hedgehog|hedgehogs} lost to a wolf of strength {flipped.value} by {n}.":
      "{p}支付 {paid} 个标记：{p.sent} 只刺猬不敌强度 {flipped.value} 的野狼，差了 {n}。"
    "{p} pays {paid|token|tokens}. Their sheep followed, and met a wolf.":
      "{p}支付 {paid} 个标记：跟随的绵羊遇到了野狼。"
    "{p} owes {n}, but has only {paid}.": "{p}应付 {n} 个，但只剩 {paid} 个。"
    "The deck is down to {count(deck)|card|cards}. If it runs out, the fewest tokens win.":
      "牌库只剩 {count(deck)} 张。牌库用尽时，标记最少的玩家获胜。"
    H1 One number is both a wolf's strength and its technique.:
      H1 野狼卡上的数值既是野狼的强度，也是招式的编号。
    H1, H13 The wolves' copies, names and effects are lost.:
      H1、H13 各种野狼卡的张数、名称和特殊效果已缺失。
    H2 The rulebook's table of starting tokens is lost.: H2 规则书中起始标记数量的表格已缺失。
    H2 Holdings are public.: H2 每个人持有的标记数量是公开的。
    H5 The others decide unseen by each other.: H5 其他玩家做决定时，彼此看不到对方的选择。
    H6 Gains are compulsory.: H6 可以拿取标记时，一定要拿。
    H7 Gains start from this deal's first player.: H7 从本局的起始玩家开始拿取。
    H7 Every gain goes only as far as the supply lasts.: H7 每次拿取都以供应区剩下的标记为限。
    H7 A player pays at most what they hold.: H7 玩家最多只支付自己持有的标记。
    H8 The wolf is always kept. Only the 5 just flipped can rescue, after all is settled.:
      H8 翻到的野狼卡一定要留下。全部结算完后，只有刚翻到的 5 号卡可以解围。
    H9 After a third meadow the player must gain or pay, as far as tokens last.:
      H9 翻到第三张草原后，必须选择拿取或支付，以现有的标记为限。
    H10 There is one opening a turn, and only the active player plays in it.:
      H10 每回合只在开始时有一次出招时机，而且只有冒险者可以出招。
    H11 From the active player on, each plays one or passes, until all pass in a row.:
      H11 从冒险者起，每人轮流使出一张招式卡或放弃，直到所有人接连放弃。
    H12 All see cards come and go.: H12 进出弃牌堆的牌，所有人都看得到。
    H14 The end is checked after each adventure, before the player may go on.:
      H14 每次冒险后，先检查游戏是否结束，玩家才能选择继续。
    H16 A tie after techniques is shared. If nobody holds a token, nobody wins.:
      H16 比较招式卡后仍平手，则共同获胜。所有人都没有标记时，无人获胜。
    H17 Each deal is a fresh set-up, and the first player moves one seat clockwise.:
      H17 每一局都重新准备，起始玩家依顺时针方向换成下一位。
    H17 Each of several winners scores in full, and a deal nobody wins scores 0.:
      H17 多人获胜时，每人都得到全部分数；无人获胜的一局不计分。

layout:
  card: {colour: grey, symbol: paw}
  meadow: {colour: green, symbol: leaf}
  sheep: {symbol: sheep, colour: white}
  hedgehog: {symbol: spikes, colour: orange}
  box: {place: nowhere}
  supply: {as: tokens, place: bottom}
  player.tokens: {as: tokens, sides: face}
  player.sent: {as: tokens}
