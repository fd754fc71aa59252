scenarios:
  A hint tells the colour and not the number:
    cards: {deck: [green_1, red_1, red_2, blue_1, blue_2, blue_3]}
    script:
      - does_not_know: {A: "A.hand[1].colour"}
      - B: green
      - knows: {A: ["A.hand[1].colour", "A.hand[2].colour != green"]}
      - does_not_know: {A: "A.hand[1].number"}
