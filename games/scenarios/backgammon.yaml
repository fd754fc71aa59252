# yaml-language-server: $schema=../../schemas/scenarios.schema.json
scenarios:
  the higher die starts, after a tie is rolled again:
    dice: [4, 4, 1, 3, 6, 5]
    script:
      - asked: B
      - B: move point_17 point_20
      - expect: dice == [1]
      - B: move point_19 point_20
      - asked: A

  a checker that is hit must enter first:
    before: [set_up, "deal(point_19.stack, point_21.stack)"]
    start: ["dice = [3, 1]", turn(A), "dice = [2, 5]", turn(B)]
    script:
      - A: [move point_24 point_21, move point_6 point_5]
      - expect: count(B.bar) == 1
      - legal: {B: [enter point_2, enter point_5]}
      - B: enter point_2
      - expect: [not B.bar, "dice == [5]"]

  a blocked player loses the turn:
    before: [set_up, "deal(point_24.stack, A.bar)"]
    start: ["dice = [6, 6]", turn(A)]
    script:
      - asked: []
      - told: {B: has no move}

  a move that would waste the other die is not allowed:
    about: Only the checker on point 8 can play a 6, so it may not play the 3 first.
    before: ["deal(A.off, point_24.stack)", "deal(A.off, point_8.stack)", "deal(B.off, point_18.stack, 2)", "deal(B.off, point_15.stack, 2)"]
    start: ["dice = [6, 3]", turn(A)]
    script:
      - legal: {A: [move point_8 point_2, move point_24 point_21]}

  if only one die can be used, it is the higher:
    before: ["deal(A.off, point_24.stack)", "deal(B.off, point_15.stack, 2)"]
    start: ["dice = [3, 6]", turn(A)]
    script:
      - expect: [count(point_18.stack) == 1, "dice == [3]"]

  a high die bears off only the farthest checker:
    before: ["deal(A.off, point_4.stack)", "deal(A.off, point_2.stack)", "deal(B.off, point_20.stack, 15)"]
    start: ["dice = [6, 2]", turn(A)]
    script:
      - legal: {A: [bear_off point_4, bear_off point_2, move point_4 point_2]}
      - A: bear_off point_4
      - {ending: borne_off, winners: A}
