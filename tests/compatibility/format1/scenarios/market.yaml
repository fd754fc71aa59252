format: 1
before: set_up
scenarios:
  A lone bidder buys the card:
    options: {rounds: 1}
    cards: {deck: [dumpling]}
    dice: [6]
    script:
      - asked: [A, B]
      - A: 1
      - {knows: {A: A.bid}, does_not_know: {B: deck}}
      - B: 0
      - {A: work, B: gamble}
      - {ending: richest, scores: [7, 8], winners: B}
      - metrics: {passed_over: 0}
  Tied bids leave the card unsold:
    players: 3
    set: {deck.top: [kite]}
    start: sale
    script:
      - legal: {C: [0, 1]}
      - {A: 1, B: 1, C: 0}
      - expect: [unsold.top == kite, passed_over == 1, A.gold == 3]
