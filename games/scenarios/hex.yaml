# yaml-language-server: $schema=../../schemas/scenarios.schema.json
options: {size: 3}
scenarios:
  red wins by joining top and bottom:
    script:
      - {A: b1, B: a1}
      - {A: b2, B: a2}
      - A: b3
      - {ending: chain, winners: A}

  blue wins by joining left and right:
    script:
      - {A: a1, B: a2}
      - {A: b1, B: b2}
      - {A: c1, B: c2}
      - {ending: chain, winners: B}

  a chain may run along the short diagonal:
    set: {a3.stone: A, c1.stone: A}
    start: place_stone(A)
    script:
      - A: b2
      - winners: A

  cells on the long diagonal do not touch:
    set: {a1.stone: A, c3.stone: A}
    start: place_stone(A)
    script:
      - A: b2
      - expect: not has_chain(A)

  the second player may take over the first stone:
    options: {size: 3, swap_rule: true}
    script:
      - A: a2
      - B: "yes"
      - expect: [not a2.stone, b1.stone == B]
      - asked: A

  the second player may decline the first stone:
    options: {size: 3, swap_rule: true}
    script:
      - A: a2
      - B: "no"
      - B: b2
      - expect: [a2.stone == A, b2.stone == B]
      - asked: A
