# yaml-language-server: $schema=../../schemas/scenarios.schema.json
players: 2
scenarios:
  a caravan goes as far as its days allow:
    start: nothing
    script:
      - expect:
          - "within_reach(A) == [whitepan, highleaf, loomgate, mothwell, mistford, mulberry, crossing]"

  a paved road is quicker only for its paver:
    set: {west_way.paver: A}
    start: nothing
    script:
      - expect: [greenstep in within_reach(A), greenstep not in within_reach(B)]

  a rival's paved road brings them one of the town's good:
    set: {west_way.paver: B}
    start: load_up(A)
    script:
      - expect: [A.load == 2 salt, B.load == 1 salt]

  a trade swaps the goods if the partner agrees:
    set: {A.load: 2 salt, B.load: 1 tea}
    start: trade(A)
    script:
      - A: B
      - A: salt
      - B: "yes"
      - expect: [A.load == 1 tea, B.load == 2 salt]

  an order is filled in its own town:
    set: {notice_board: [inn, tea_house], A.load: 3 tea + 1 silk}
    start: do_business(A)
    script:
      - A: fill inn
      - expect: [A.load == 2 tea, score(A) == 2, count(notice_board) == 2]

  the longest highway scores only when it is longer than every other:
    set: {west_way.paver: A, salt_track.paver: A, silk_lane.paver: B, old_road.paver: B}
    start: nothing
    script:
      - expect: [score(A) == 2 + 3, score(B) == 2]
