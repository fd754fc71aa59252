scenarios:
  A kite is worth 7, and everyone gets 10 at the end:
    cards: {deck: [kite]}
    script:
      - {A: 0, B: 1}
      - {A: work, B: work}
      - scores: [15, 21]
