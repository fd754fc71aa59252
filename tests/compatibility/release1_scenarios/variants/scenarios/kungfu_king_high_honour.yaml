# yaml-language-server: $schema=../../../schemas/scenarios.schema.json
scenarios:
  Everyone starts with 1 honour:
    script:
      - expect: all(p.honour == 1 for p in players)
  Honour scores 15 and 7:
    set: {A.honour: 3, B.honour: 2}
    start: end four_rounds
    script:
      - scores: [15, 7, 0]
  Baji alone no longer beats Huashan's small gate:
    start: [dispatch, travel, combat]
    players: 2
    script:
      - {A: [huashan, stay, stay, stay], B: [stay, stay, stay, stay]}
      - A: [baji left, no]
      - expect: guard_wins == 1
