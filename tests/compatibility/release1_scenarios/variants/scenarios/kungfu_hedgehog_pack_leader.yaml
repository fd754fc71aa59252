# yaml-language-server: $schema=../../../schemas/scenarios.schema.json
before: set_up(A)
scenarios:
  The Pack Leader costs a sheep 6:
    set: {deck.top: leader}
    start: turn(A)
    script:
      - {A: 1 sheep, B: stay_out, C: stay_out}
      - expect: [A.tokens == 4, A.techniques.top == leader]
  Its technique swaps tokens:
    set: {A.techniques: leader, A.tokens: 4, C.tokens: 16}
    start: turn(A)
    script:
      - A: leader
      - legal: {A: [B, C]}
      - A: C
      - expect: [A.tokens == 16, B.tokens == 10, C.tokens == 4, discard.top == leader]
