scenarios:
  Two cards that make 7:
    script:
      - A: "[card_1, card_6]"
      - expect: count(A.won) == 2
