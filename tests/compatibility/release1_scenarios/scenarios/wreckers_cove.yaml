# yaml-language-server: $schema=../../schemas/scenarios.schema.json
players: 2
before: set_up; active = A
scenarios:
  everyone starts with ten cards, five in hand:
    players: 4
    start: nothing
    script:
      - expect:
          - all(count(p.hand) == 5 and count(p.deck) == 5 for p in players)
          - all(count(c in owned(p) if c == penny) == 8 for p in players)
          - count(market) == 6
      - does_not_know: {A: [B.hand, A.deck, stock]}

  the discard pile is shuffled in only when a card is needed:
    set: {A.hand: [navigator], A.deck: [gold_chest], A.discard: [lookout, lookout, lookout]}
    start: trade(A)
    script:
      - A: play navigator
      - expect: [gold_chest in A.hand, count(A.hand) == 3, count(A.deck) == 1, not A.discard]

  only what the coins cover is on offer, and the market refills:
    set:
      A.hand: [penny, silver_ingot]
      market: [lookout, tavern, navigator, figurehead, parrot, smuggler]
    start: trade(A)
    script:
      - legal: {A: [cash_loot, end_turn]}
      - A: cash_loot
      - legal: {A: [buy lookout, buy tavern, end_turn]}
      - A: buy tavern
      - expect: [coins == 0, tavern in A.discard, count(market) == 6]

  two Customs Houses take 2 off, but never below 1:
    set:
      A.harbour: [customs_house, customs_house]
      market: [lookout, navigator]
    start: nothing
    script:
      - expect: ["market[1].cost == 1", "market[2].cost == 3"]

  a rival's Customs House gives no discount:
    set: {B.harbour: [customs_house], market: [navigator]}
    start: nothing
    script:
      - expect: market.top.cost == 5

  an Oyster Bed built before the Exchange adds, then doubles:
    set: {A.hand: [pearl_diver], A.harbour: [oyster_bed, pearl_exchange]}
    start: trade(A)
    script: [A: play pearl_diver, expect: A.pearls == 6]

  an Oyster Bed built after the Exchange doubles, then adds:
    set: {A.hand: [pearl_diver], A.harbour: [pearl_exchange, oyster_bed]}
    start: trade(A)
    script: [A: play pearl_diver, expect: A.pearls == 5]

  a Sea Wall stops one raid on its owner alone:
    players: 3
    set: {A.hand: [cutpurse, cutpurse], B.harbour: [sea_wall], B.pearls: 3, C.pearls: 3}
    start: trade(A)
    script:
      - A: play cutpurse
      - expect: [B.pearls == 3, C.pearls == 2, sea_wall in B.discard]
      - A: play cutpurse
      - expect: [A.pearls == 3, B.pearls == 2, C.pearls == 1]

  a Mirror Tower turns a raid on the raider:
    set: {A.hand: [cutpurse], B.harbour: [mirror_tower], A.pearls: 2, B.pearls: 2}
    start: trade(A)
    script: [A: play cutpurse, expect: [A.pearls == 1, B.pearls == 3]]

  facing Mirror Towers each turn a raid once:
    set:
      {A.hand: [cutpurse], A.harbour: [mirror_tower], B.harbour: [mirror_tower], B.pearls: 2}
    start: trade(A)
    script: [A: play cutpurse, expect: [A.pearls == 1, B.pearls == 1]]

  the victim of a Press Gang picks the discard:
    set: {A.hand: [press_gang], B.hand: [penny, penny, penny, lookout, barnacle]}
    start: trade(A)
    script:
      - A: play press_gang
      - legal: {B: [penny, lookout, barnacle]}
      - B: barnacle
      - expect: [count(B.hand) == 4, barnacle in B.discard]

  a Dry Dock scraps the Sea Witch's Barnacle:
    set: {A.hand: [sea_witch], B.harbour: [dry_dock]}
    start: trade(A)
    script: [A: play sea_witch, expect: [not B.discard, barnacle in scrap]]

  a Chandlery puts a purchase on the deck, and a rival's Toll Gate still earns:
    set: {A.harbour: [chandlery], B.harbour: [toll_gate], market: [tavern], coins: 3}
    start: trade(A)
    script: [A: buy tavern, expect: [A.deck.top == tavern, B.pearls == 1]]

  a Parrot repeats crew, but not a Parrot:
    set: {A.hand: [pearl_diver, parrot]}
    start: trade(A)
    script:
      - A: [play pearl_diver, play parrot]
      - legal: {A: [pearl_diver, pass]}
      - A: pearl_diver
      - expect: A.pearls == 4

  buildings work at their owner's dawn:
    set: {A.harbour: [tavern, lighthouse], B.harbour: [tavern]}
    start: dawn(A)
    script:
      - expect: [coins == 1, count(A.hand) == 6, count(B.hand) == 5]

  cards count wherever they are:
    set: {A.pearls: 3, A.discard: [figurehead, barnacle, sea_chart], A.harbour: [sea_wall]}
    start: end last_tide
    script:
      - {scores: [11, 0], winners: A} # 3 + 5 - 1 + 1, and 3 for 14 cards
