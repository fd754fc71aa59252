# yaml-language-server: $schema=../../../schemas/scenarios.schema.json
before: set_up(A)
players: 2
scenarios:
  The deck is the same size, with two more wolves:
    script:
      - expect: [count(deck) == 24, count(c in cards if c != meadow) == 14]
  Four may be sent, and a third meadow is worth 5:
    set: {deck.top: [meadow, meadow, meadow]}
    start: turn(A)
    script:
      - {A: 4 sheep, B: stay_out}
      - {A: [yes, 1 sheep], B: stay_out}
      - {A: [yes, 1 sheep], B: stay_out}
      - A: gain
      - expect: A.tokens == 12 + 4 + 1 + 1 + 5
