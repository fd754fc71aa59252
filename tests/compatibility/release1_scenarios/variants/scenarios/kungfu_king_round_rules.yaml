# yaml-language-server: $schema=../../../schemas/scenarios.schema.json
players: 2
scenarios:
  All four rules are public from the start, and round 1 gives honour:
    rule: K4
    script:
      - told: {B: [As round 1 begins, As round 2 begins, As round 3 begins, In round 4]}
      - expect: [A.honour == 3, B.honour == 3]
  Round 2 is announced, and stocks the small gates:
    start: begin(round_2)
    script:
      - told: {B: both small gates are stocked}
      - expect: [count(tokens_at(1)) == 1, count(tokens_at(7)) == 1, count(supply) == 50]
  Round 3 sends boxers home for free:
    start: [dispatch, travel, begin(round_3)]
    script:
      - {A: [emei, stay, stay, stay], B: [stay, stay, stay, stay]}
      - A: baji left
      - expect: [count(A.hand) == 4, A.honour == 2]
  Round 4 takes the first player's focus:
    set: {first: B}
    start: begin(round_4)
    script:
      - expect: [A.focus, not B.focus]
