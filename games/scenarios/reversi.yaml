# yaml-language-server: $schema=../../schemas/scenarios.schema.json
scenarios:
  black has four openings:
    script:
      - legal: {A: [place d3, place c4, place f5, place e6]}
      - A: place d3
      - expect: [d4.disc == A, score(A) == 4, score(B) == 1]
      - asked: B

  one disc traps lines in several directions:
    set: {b1.disc: B, c1.disc: B, d1.disc: A, b2.disc: B, c3.disc: A, a2.disc: B, d2.disc: B}
    start: turn(A)
    script:
      - A: place a1
      - expect: [b1.disc == A, c1.disc == A, b2.disc == A, a2.disc == B]

  a line with a gap is not trapped:
    set: {b1.disc: B, d1.disc: A}
    start: nothing
    script:
      - expect: not moves(A)

  a line ends at the player's nearest disc:
    set: {b1.disc: B, c1.disc: A, d1.disc: B, e1.disc: A, f1.disc: B}
    start: turn(A)
    script:
      - A: place a1
      - expect: [b1.disc == A, d1.disc == B]

  a player who cannot trap a disc passes:
    set: {a1.disc: B, b1.disc: A}
    start: turn(A)
    script:
      - told: {B: "A cannot trap a disc, and passes."}
      - asked: []

  the shortest game ends with no white discs:
    script:
      - {A: place d3, B: place c3}
      - {A: place b3, B: place d2}
      - {A: place e1, B: place d6}
      - {A: place d7, B: place e3}
      - A: place f4
      - {ending: no_moves, scores: [13, 0], winners: A}
