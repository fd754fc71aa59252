# yaml-language-server: $schema=../schemas/game.schema.json
format: 1
name: {en: Wreckers' Cove, zh-Hans: 沉船湾, zh-Hant: 沉船灣}
about:
  en: A deck-builder. Spend loot on crew and buildings, raid your rivals, and earn pearls.
    After the last tide, the most pearls plus the worth of your cards wins.
  zh-Hans: 牌库构筑游戏。用财宝换取船员和建筑，劫掠对手，赚取珍珠。最后一次潮汐后，珍珠加卡牌分值最高的获胜。
  zh-Hant: 牌庫構築遊戲。用財寶換取船員和建築，劫掠對手，賺取珍珠。最後一次潮汐後，珍珠加卡牌分值最高的獲勝。
rulebook:
  en: rulebooks/wreckers_cove.md
  zh-Hans: rulebooks/wreckers_cove.zh-Hans.md
  zh-Hant: rulebooks/wreckers_cove.zh-Hant.md
players: {min: 2, max: 4, default: 2}
narrate: [rolls, changes]

options:
  tides: {default: 12, min: 1, max: 30, about: Turns for each player}
  hand_size: {default: 5, min: 3, max: 7, about: Cards drawn at the end of a turn}
  stalls: {default: 6, min: 3, max: 8, about: Cards on offer in the market}

enums:
  kind: [loot, crew, building, junk]

pieces:
  card:
    from: wreckers_cove.csv
    show: "{this.name} ({this.cost})"
    fields:
      cost: 0 # A card with no cost is never for sale.
      coins_gained: 0
      cards_drawn: 0
      effect_amount: 0 # Any other number in its text
      printed_worth: 0
      worth(p): 0
      effect(user): nothing
      strike(raider, victim): nothing

zones:
  box: {holds: card, seen_by: nobody, covered: true}
  stock: {holds: card, seen_by: nobody}
  market: card
  reef: card
  played: card
  scrap: card
  player.deck: {holds: card, seen_by: nobody}
  player.hand: {holds: card, seen_by: owner}
  player.discard: card
  player.harbour: card

state:
  tide: 0
  active: no player
  coins: 0
  player.pearls: 0

functions:
  owned(p): p.deck + p.hand + p.discard + p.harbour + [c in played if p == active]
  draw(p, n): deal_up_to(p.deck, p.hand, n, p.discard)
  restock(): deal_up_to(stock, market, stalls - count(market))
  earn(p, n):
    - p.pearls += n
    - say: "{p} earns {n|pearl|pearls}, and now has {p.pearls}."
  use(p, card):
    - move(card, p.harbour if card.kind == building else played)
    - if: card.kind != loot
      say: "{p} plays {card}: {card.text}"
    - card.effect(p)
  acquire(p, card):
    - say: "{p} takes {card} from the market."
    - move(card, p.discard)
    - restock
    - cards_taken += 1
  raid_all(raider, card): raid(raider, victim, card) for victim in others(raider)
  raid(raider, victim, card):
    - say: "{raider}'s raid lands on {victim}."
    - raids_landed += 1
    - card.strike(raider, victim)

triggers:
  - after move when to == scrap do say("{piece} is scrapped.")

play:
  - set_up
  - repeat: tides
    do:
      - tide += 1
      - turn(p) for p in players

phases:
  set_up:
    - move(c in box if c.cost > 0, stock)
    - shuffle(stock)
    - restock
    - move(c in box if c == barnacle, reef)
    - for: p in players
      do:
        - move(take(c in box if c == penny, 8), p.deck)
        - move(take(c in box if c == beachcomber, 2), p.deck)
        - shuffle(p.deck)
        - draw(p, hand_size)
  turn(p):
    - dawn(p)
    - trade(p)
    - dusk(p)
  dawn(p):
    - active = p
    - say: "Tide {tide} of {tides}, and it is {active}'s turn."
  trade(p):
    repeat: forever
    do:
      ask: p
      prompt: You have {coins|coin|coins}. What next?
      answers:
        play:
          choose: {card: c in p.hand if c.kind == crew or c.kind == building}
          do: use(p, card)
        cash_loot:
          if: any(c.kind == loot for c in p.hand)
          do:
            - use(p, c) for c in p.hand if c.kind == loot
            - say: "{p} cashes their loot, and has {coins|coin|coins}."
        buy:
          choose: {card: c in market if c.cost <= coins}
          do:
            - say: "{p} pays {card.cost} of their {coins|coin|coins} for {card}."
            - coins -= card.cost
            - acquire(p, card)
        end_turn: break
  dusk(p):
    - move(played, p.discard)
    - move(p.hand, p.discard)
    - say: "{p} ends the turn, with {coins|coin|coins} unspent."
    - coins = 0
    - draw(p, hand_size)

score:
  pearls: p.pearls
  worth of cards: sum(c.worth(p) for c in owned(p))
endings:
  last_tide:
    reason: The last tide is over.
    rank:
      - most: score(p)
      - fewest: count(owned(p))
        name: cards

metrics:
  cards_taken: 0
  raids_landed: 0
  buildings: sum(count(p.harbour) for p in players)
  scrapped: count(scrap)
invariants:
  nobody is in debt: coins >= 0 and all(p.pearls >= 0 for p in players)
  only buildings stand in a harbour: all(c.kind == building for p in players for c in p.harbour)
  the market is full while stock lasts: count(market) == stalls or not stock

labels:
  active: active player
  played: cards played
  discard: discard pile
layout:
  card: {corner: cost, foot: kind}
  loot: {symbol: coin, colour: yellow}
  crew: {symbol: person, colour: teal}
  building: {symbol: house, colour: brown}
  junk: {symbol: anchor, colour: grey}
  box: {place: nowhere}
  played: {place: bottom}
  reef: {place: bottom, order: 1}
  scrap: {as: pile, place: bottom, order: 1}
  discard: {as: pile}
  coins: {symbol: coin, colour: yellow}
  pearls: {symbol: circle}

translations:
  zh-Hans:
    card: 卡牌
    kind: 类别
    cost: 费用
    coins_gained: 获得金币
    cards_drawn: 抽牌数
    effect_amount: 效果点数
    printed_worth: 牌面分值
    worth: 分值
    effect: 效果
    strike: 劫掠效果
    loot: 财宝
    crew: 船员
    building: 建筑
    junk: 杂物
    box: 盒中
    stock: 货源
    market: 市场
    reef: 礁石
    played: 出牌区
    scrap: 废牌堆
    deck: 牌库
    hand: 手牌
    discard: 弃牌堆
    harbour: 港口
    tide: 潮汐
    active: 当前玩家
    coins: 金币
    pearls: 珍珠
    tides: 潮汐数
    hand_size: 手牌数
    stalls: 摊位数
    owned: 拥有的牌
    draw: 抽牌
    restock: 补货
    earn: 获得珍珠
    use: 使用卡牌
    acquire: 取得卡牌
    raid_all: 劫掠所有对手
    raid: 劫掠
    set_up: 游戏准备
    turn: 回合
    dawn: 回合开始
    trade: 行动
    dusk: 回合结束
    play: 打出
    cash_loot: 兑现财宝
    buy: 购买
    end_turn: 结束回合
    last_tide: 最后一次潮汐
    cards_taken: 取得的牌数
    raids_landed: 劫掠得手次数
    buildings: 建筑数
    scrapped: 废弃的牌数
    worth of cards: 卡牌分值
    cards: 牌数
    nobody is in debt: 没有人负债
    only buildings stand in a harbour: 港口里只有建筑
    the market is full while stock lasts: 只要还有货源，市场就是满的
    Turns for each player: 每位玩家的回合数
    Cards drawn at the end of a turn: 回合结束时抽几张牌
    Cards on offer in the market: 市场里摆几张牌
    Penny: 铜板
    Beachcomber: 赶海人
    Barnacle: 藤壶
    Silver Ingot: 银锭
    Gold Chest: 黄金宝箱
    Figurehead: 船首像
    Sea Chart: 海图
    Lookout: 哨兵
    Navigator: 领航员
    Fishwife: 卖鱼妇
    Shipwright: 造船匠
    Pearl Diver: 采珠人
    Smuggler: 走私客
    Parrot: 鹦鹉
    Salvager: 打捞员
    Gambler: 赌徒
    Harbourmaster: 港务长
    Auctioneer: 拍卖师
    Cutpurse: 扒手
    Press Gang: 抓丁队
    Sea Witch: 海女巫
    Cannoneer: 炮手
    Sea Wall: 海堤
    Mirror Tower: 镜塔
    Tavern: 酒馆
    Lighthouse: 灯塔
    Customs House: 海关
    Oyster Bed: 珠蚌场
    Pearl Exchange: 珍珠交易所
    Toll Gate: 收费关卡
    Dry Dock: 干船坞
    Chandlery: 船具店
    "{this.name} ({this.cost})": "{this.name}（{this.cost}）"
    Gain {this.coins_gained|coin|coins}.: 获得 {this.coins_gained} 枚金币。
    Earn {this.effect_amount|pearl|pearls}.: 获得 {this.effect_amount} 颗珍珠。
    Does nothing. Worth {this.printed_worth}.: 没有效果。值 {this.printed_worth} 分。
    Gain {this.coins_gained|coin|coins}. Worth {this.printed_worth}.:
      获得 {this.coins_gained} 枚金币。值 {this.printed_worth} 分。
    Worth 1 for every {this.effect_amount|card|cards} you own.:
      你每拥有 {this.effect_amount} 张牌，此牌就值 1 分。
    Gain {this.coins_gained|coin|coins}. Draw {this.cards_drawn}.:
      获得 {this.coins_gained} 枚金币。抽 {this.cards_drawn} 张牌。
    Draw {this.cards_drawn}.: 抽 {this.cards_drawn} 张牌。
    Gain {this.coins_gained|coin|coins}. Discard any cards, then draw as many.:
      获得 {this.coins_gained} 枚金币。弃掉任意张手牌，再抽同样多的牌。
    Scrap up to {this.effect_amount|card|cards} from your hand.:
      废弃至多 {this.effect_amount} 张手牌。
    Take a market card that costs up to {this.effect_amount}.:
      从市场拿取一张费用不超过 {this.effect_amount} 的牌。
    Repeat a crew card played this turn. Not a Parrot.: 重复本回合打出的一张船员牌的效果，鹦鹉除外。
    Take a card from your discard pile into your hand.: 从你的弃牌堆拿一张牌到手中。
    Roll a four-sided die for coins.: 掷一颗四面骰，获得与点数相同的金币。
    Gain {this.coins_gained|coin|coins}, and {this.effect_amount} for each of your buildings.:
      获得 {this.coins_gained} 枚金币。你的港口每有一座建筑，再获得 {this.effect_amount} 枚。
    Gain {this.coins_gained|coin|coins}. Scrap a market card.:
      获得 {this.coins_gained} 枚金币。废弃市场里的一张牌。
    "Gain {this.coins_gained|coin|coins}. Raid: steal {this.effect_amount|pearl|pearls}.":
      获得 {this.coins_gained} 枚金币。劫掠：偷走 {this.effect_amount} 颗珍珠。
    "Gain {this.coins_gained|coin|coins}. Raid: they discard down to {this.effect_amount|card|cards}.":
      获得 {this.coins_gained} 枚金币。劫掠：对手把手牌弃到只剩 {this.effect_amount} 张。
    "Draw {this.cards_drawn}. Raid: they take a Barnacle.":
      抽 {this.cards_drawn} 张牌。劫掠：对手拿一张藤壶。
    "Gain {this.coins_gained|coin|coins}. Raid: send one of their buildings to their discard pile.":
      获得 {this.coins_gained} 枚金币。劫掠：把对手的一座建筑放进其弃牌堆。
    Cancel a raid on you, then discard this. Worth {this.printed_worth}.:
      抵消一次对你的劫掠，然后弃掉此牌。值 {this.printed_worth} 分。
    A raid on you turns on the raider. Worth {this.printed_worth}.:
      对你的劫掠会反弹给劫掠者。值 {this.printed_worth} 分。
    Gain {this.coins_gained|coin|coins} at the start of your turn.:
      你的回合开始时，获得 {this.coins_gained} 枚金币。
    Draw {this.cards_drawn} at the start of your turn. Worth {this.printed_worth}.:
      你的回合开始时，抽 {this.cards_drawn} 张牌。值 {this.printed_worth} 分。
    Market cards cost you {this.effect_amount} less, but at least 1.:
      对你而言，市场里的牌费用减 {this.effect_amount}，最低为 1。
    When you earn pearls, earn {this.effect_amount} more.:
      你获得珍珠时，多获得 {this.effect_amount} 颗。
    When you earn pearls, earn twice as many.: 你获得珍珠时，数量加倍。
    When a rival takes a building from the market, earn {this.effect_amount|pearl|pearls}.:
      对手从市场取得建筑时，你获得 {this.effect_amount} 颗珍珠。
    A Barnacle that would reach your discard pile is scrapped. Worth {this.printed_worth}.:
      藤壶要进入你的弃牌堆时，改为将它废弃。值 {this.printed_worth} 分。
    Cards that you take from the market go on top of your deck.: 你从市场取得的牌，改为放到你的牌库顶。
    You have {coins|coin|coins}. What next?: 你有 {coins} 枚金币。接下来做什么？
    Discard which?: 要弃掉哪些牌？
    Scrap which?: 要废弃哪些牌？
    Take which card?: 要拿哪张牌？
    Repeat which card?: 要重复哪张牌？
    Take back which card?: 要拿回哪张牌？
    Scrap which card?: 要废弃哪张牌？
    Knock down which building?: 要轰倒哪座建筑？
    "{p} earns {n|pearl|pearls}, and now has {p.pearls}.":
      "{p} 获得 {n} 颗珍珠，现在有 {p.pearls} 颗。"
    "{p} plays {card}: {card.text}": "{p} 打出{card}：{card.text}"
    "{p} takes {card} from the market.": "{p} 从市场取得{card}。"
    "{raider}'s raid lands on {victim}.": "{raider} 劫掠了 {victim}。"
    "{piece} is scrapped.": "{piece}被废弃了。"
    Tide {tide} of {tides}, and it is {active}'s turn.:
      第 {tide} 次潮汐（共 {tides} 次），轮到 {active}。
    "{p} cashes their loot, and has {coins|coin|coins}.": "{p} 兑现财宝，现在有 {coins} 枚金币。"
    "{p} pays {card.cost} of their {coins|coin|coins} for {card}.":
      "{p} 从 {coins} 枚金币中付出 {card.cost} 枚，买下{card}。"
    "{p} ends the turn, with {coins|coin|coins} unspent.":
      "{p} 结束回合，还有 {coins} 枚金币没用。"
    The last tide is over.: 最后一次潮汐结束了。
    "{user} discards {count(old)|card|cards}, and draws as many.":
      "{user} 弃掉 {count(old)} 张牌，再抽同样多的牌。"
    "The Parrot repeats {c}: {c.text}": 鹦鹉重复{c}的效果：{c.text}
    "{user} takes {c} back.": "{user} 拿回{c}。"
    "{victim} is left with {count(victim.hand)|card|cards} in hand.":
      "{victim} 只剩 {count(victim.hand)} 张手牌。"
    "{victim} is handed a {reef.top}.": "{victim} 拿到一张{reef.top}。"
    The reef is bare.: 礁石上已经没有藤壶了。
    "{raider} knocks down {c}.": "{raider} 轰倒了{c}。"
    "{this} stops the raid.": "{this}挡住了劫掠。"
    "{this} turns the raid back.": "{this}把劫掠反弹了回去。"
    "{this} brings {p} {this.coins_gained|coin|coins}.":
      "{this}为 {p} 带来 {this.coins_gained} 枚金币。"
    "{this} lets {p} draw {this.cards_drawn}.":
      "{this}让 {p} 抽 {this.cards_drawn} 张牌。"
    "{this} adds {this.effect_amount} to {n|pearl|pearls}.":
      "{this}让 {n} 颗珍珠再多 {this.effect_amount} 颗。"
    "{this} doubles {n|pearl|pearls}.": "{this}让 {n} 颗珍珠加倍。"
    "{this} takes a toll on the building.": "{this}对这座建筑收取过路费。"
    "{this} keeps the {piece} away.": "{this}挡住了{piece}。"
    "{this} puts {piece} on top of the deck.": "{this}把{piece}放到牌库顶。"
  zh-Hant:
    card: 卡牌
    kind: 類別
    cost: 費用
    coins_gained: 獲得金幣
    cards_drawn: 抽牌數
    effect_amount: 效果點數
    printed_worth: 牌面分值
    worth: 分值
    effect: 效果
    strike: 劫掠效果
    loot: 財寶
    crew: 船員
    building: 建築
    junk: 雜物
    box: 盒中
    stock: 貨源
    market: 市場
    reef: 礁石
    played: 出牌區
    scrap: 廢牌堆
    deck: 牌庫
    hand: 手牌
    discard: 棄牌堆
    harbour: 港口
    tide: 潮汐
    active: 當前玩家
    coins: 金幣
    pearls: 珍珠
    tides: 潮汐數
    hand_size: 手牌數
    stalls: 攤位數
    owned: 擁有的牌
    draw: 抽牌
    restock: 補貨
    earn: 獲得珍珠
    use: 使用卡牌
    acquire: 取得卡牌
    raid_all: 劫掠所有對手
    raid: 劫掠
    set_up: 遊戲準備
    turn: 回合
    dawn: 回合開始
    trade: 行動
    dusk: 回合結束
    play: 打出
    cash_loot: 兌現財寶
    buy: 購買
    end_turn: 結束回合
    last_tide: 最後一次潮汐
    cards_taken: 取得的牌數
    raids_landed: 劫掠得手次數
    buildings: 建築數
    scrapped: 廢棄的牌數
    worth of cards: 卡牌分值
    cards: 牌數
    nobody is in debt: 沒有人負債
    only buildings stand in a harbour: 港口裡只有建築
    the market is full while stock lasts: 只要還有貨源，市場就是滿的
    Turns for each player: 每位玩家的回合數
    Cards drawn at the end of a turn: 回合結束時抽幾張牌
    Cards on offer in the market: 市場裡擺幾張牌
    Penny: 銅板
    Beachcomber: 拾貝人
    Barnacle: 藤壺
    Silver Ingot: 銀錠
    Gold Chest: 黃金寶箱
    Figurehead: 船首像
    Sea Chart: 海圖
    Lookout: 瞭望員
    Navigator: 領航員
    Fishwife: 賣魚婦
    Shipwright: 造船匠
    Pearl Diver: 採珠人
    Smuggler: 走私客
    Parrot: 鸚鵡
    Salvager: 打撈員
    Gambler: 賭徒
    Harbourmaster: 港務長
    Auctioneer: 拍賣師
    Cutpurse: 扒手
    Press Gang: 抓丁隊
    Sea Witch: 海女巫
    Cannoneer: 砲手
    Sea Wall: 海堤
    Mirror Tower: 鏡塔
    Tavern: 酒館
    Lighthouse: 燈塔
    Customs House: 海關
    Oyster Bed: 珠蚌場
    Pearl Exchange: 珍珠交易所
    Toll Gate: 收費關卡
    Dry Dock: 乾船塢
    Chandlery: 船具店
    "{this.name} ({this.cost})": "{this.name}（{this.cost}）"
    Gain {this.coins_gained|coin|coins}.: 獲得 {this.coins_gained} 枚金幣。
    Earn {this.effect_amount|pearl|pearls}.: 獲得 {this.effect_amount} 顆珍珠。
    Does nothing. Worth {this.printed_worth}.: 沒有效果。值 {this.printed_worth} 分。
    Gain {this.coins_gained|coin|coins}. Worth {this.printed_worth}.:
      獲得 {this.coins_gained} 枚金幣。值 {this.printed_worth} 分。
    Worth 1 for every {this.effect_amount|card|cards} you own.:
      你每擁有 {this.effect_amount} 張牌，此牌就值 1 分。
    Gain {this.coins_gained|coin|coins}. Draw {this.cards_drawn}.:
      獲得 {this.coins_gained} 枚金幣。抽 {this.cards_drawn} 張牌。
    Draw {this.cards_drawn}.: 抽 {this.cards_drawn} 張牌。
    Gain {this.coins_gained|coin|coins}. Discard any cards, then draw as many.:
      獲得 {this.coins_gained} 枚金幣。棄掉任意張手牌，再抽同樣多的牌。
    Scrap up to {this.effect_amount|card|cards} from your hand.:
      廢棄至多 {this.effect_amount} 張手牌。
    Take a market card that costs up to {this.effect_amount}.:
      從市場拿取一張費用不超過 {this.effect_amount} 的牌。
    Repeat a crew card played this turn. Not a Parrot.: 重複本回合打出的一張船員牌的效果，鸚鵡除外。
    Take a card from your discard pile into your hand.: 從你的棄牌堆拿一張牌到手中。
    Roll a four-sided die for coins.: 擲一顆四面骰，獲得與點數相同的金幣。
    Gain {this.coins_gained|coin|coins}, and {this.effect_amount} for each of your buildings.:
      獲得 {this.coins_gained} 枚金幣。你的港口每有一座建築，再獲得 {this.effect_amount} 枚。
    Gain {this.coins_gained|coin|coins}. Scrap a market card.:
      獲得 {this.coins_gained} 枚金幣。廢棄市場裡的一張牌。
    "Gain {this.coins_gained|coin|coins}. Raid: steal {this.effect_amount|pearl|pearls}.":
      獲得 {this.coins_gained} 枚金幣。劫掠：偷走 {this.effect_amount} 顆珍珠。
    "Gain {this.coins_gained|coin|coins}. Raid: they discard down to {this.effect_amount|card|cards}.":
      獲得 {this.coins_gained} 枚金幣。劫掠：對手把手牌棄到只剩 {this.effect_amount} 張。
    "Draw {this.cards_drawn}. Raid: they take a Barnacle.":
      抽 {this.cards_drawn} 張牌。劫掠：對手拿一張藤壺。
    "Gain {this.coins_gained|coin|coins}. Raid: send one of their buildings to their discard pile.":
      獲得 {this.coins_gained} 枚金幣。劫掠：把對手的一座建築放進其棄牌堆。
    Cancel a raid on you, then discard this. Worth {this.printed_worth}.:
      抵消一次對你的劫掠，然後棄掉此牌。值 {this.printed_worth} 分。
    A raid on you turns on the raider. Worth {this.printed_worth}.:
      對你的劫掠會反彈給劫掠者。值 {this.printed_worth} 分。
    Gain {this.coins_gained|coin|coins} at the start of your turn.:
      你的回合開始時，獲得 {this.coins_gained} 枚金幣。
    Draw {this.cards_drawn} at the start of your turn. Worth {this.printed_worth}.:
      你的回合開始時，抽 {this.cards_drawn} 張牌。值 {this.printed_worth} 分。
    Market cards cost you {this.effect_amount} less, but at least 1.:
      對你而言，市場裡的牌費用減 {this.effect_amount}，最低為 1。
    When you earn pearls, earn {this.effect_amount} more.:
      你獲得珍珠時，多獲得 {this.effect_amount} 顆。
    When you earn pearls, earn twice as many.: 你獲得珍珠時，數量加倍。
    When a rival takes a building from the market, earn {this.effect_amount|pearl|pearls}.:
      對手從市場取得建築時，你獲得 {this.effect_amount} 顆珍珠。
    A Barnacle that would reach your discard pile is scrapped. Worth {this.printed_worth}.:
      藤壺要進入你的棄牌堆時，改為將它廢棄。值 {this.printed_worth} 分。
    Cards that you take from the market go on top of your deck.: 你從市場取得的牌，改為放到你的牌庫頂。
    You have {coins|coin|coins}. What next?: 你有 {coins} 枚金幣。接下來做什麼？
    Discard which?: 要棄掉哪些牌？
    Scrap which?: 要廢棄哪些牌？
    Take which card?: 要拿哪張牌？
    Repeat which card?: 要重複哪張牌？
    Take back which card?: 要拿回哪張牌？
    Scrap which card?: 要廢棄哪張牌？
    Knock down which building?: 要轟倒哪座建築？
    "{p} earns {n|pearl|pearls}, and now has {p.pearls}.":
      "{p} 獲得 {n} 顆珍珠，現在有 {p.pearls} 顆。"
    "{p} plays {card}: {card.text}": "{p} 打出{card}：{card.text}"
    "{p} takes {card} from the market.": "{p} 從市場取得{card}。"
    "{raider}'s raid lands on {victim}.": "{raider} 劫掠了 {victim}。"
    "{piece} is scrapped.": "{piece}被廢棄了。"
    Tide {tide} of {tides}, and it is {active}'s turn.:
      第 {tide} 次潮汐（共 {tides} 次），輪到 {active}。
    "{p} cashes their loot, and has {coins|coin|coins}.": "{p} 兌現財寶，現在有 {coins} 枚金幣。"
    "{p} pays {card.cost} of their {coins|coin|coins} for {card}.":
      "{p} 從 {coins} 枚金幣中付出 {card.cost} 枚，買下{card}。"
    "{p} ends the turn, with {coins|coin|coins} unspent.":
      "{p} 結束回合，還有 {coins} 枚金幣沒用。"
    The last tide is over.: 最後一次潮汐結束了。
    "{user} discards {count(old)|card|cards}, and draws as many.":
      "{user} 棄掉 {count(old)} 張牌，再抽同樣多的牌。"
    "The Parrot repeats {c}: {c.text}": 鸚鵡重複{c}的效果：{c.text}
    "{user} takes {c} back.": "{user} 拿回{c}。"
    "{victim} is left with {count(victim.hand)|card|cards} in hand.":
      "{victim} 只剩 {count(victim.hand)} 張手牌。"
    "{victim} is handed a {reef.top}.": "{victim} 拿到一張{reef.top}。"
    The reef is bare.: 礁石上已經沒有藤壺了。
    "{raider} knocks down {c}.": "{raider} 轟倒了{c}。"
    "{this} stops the raid.": "{this}擋住了劫掠。"
    "{this} turns the raid back.": "{this}把劫掠反彈了回去。"
    "{this} brings {p} {this.coins_gained|coin|coins}.":
      "{this}為 {p} 帶來 {this.coins_gained} 枚金幣。"
    "{this} lets {p} draw {this.cards_drawn}.":
      "{this}讓 {p} 抽 {this.cards_drawn} 張牌。"
    "{this} adds {this.effect_amount} to {n|pearl|pearls}.":
      "{this}讓 {n} 顆珍珠再多 {this.effect_amount} 顆。"
    "{this} doubles {n|pearl|pearls}.": "{this}讓 {n} 顆珍珠加倍。"
    "{this} takes a toll on the building.": "{this}對這座建築收取過路費。"
    "{this} keeps the {piece} away.": "{this}擋住了{piece}。"
    "{this} puts {piece} on top of the deck.": "{this}把{piece}放到牌庫頂。"
