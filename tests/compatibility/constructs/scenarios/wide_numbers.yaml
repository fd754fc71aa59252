scenarios:
  A raise is called:
    cards: {deck: [card_13, card_1]}
    script:
      - A: raise 500000
      - B: call
      - {ending: over, scores: [1510000, 490000]}
