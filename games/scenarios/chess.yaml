# yaml-language-server: $schema=../../schemas/scenarios.schema.json
scenarios:
  the quickest checkmate:
    script:
      - {A: move f2 f3, B: move e7 e5}
      - {A: move g2 g4, B: move d8 h4}
      - {ending: checkmate, winners: B}

  a check must be answered:
    script:
      - {A: move e2 e4, B: move d7 d5}
      - A: move f1 b5
      - told: {A: is in check}
      - legal: {B: [move c7 c6, move b8 c6, move b8 d7, move c8 d7, move d8 d7]}

  castling moves the rook too, and can be done only once:
    script:
      - {A: move e2 e4, B: move e7 e5}
      - {A: move g1 f3, B: move g8 f6}
      - {A: move f1 c4, B: move f8 c5}
      - A: move e1 g1
      - expect: [g1.man == king, f1.man == rook, h1.man == none, not players.first.castles]

  a pawn is captured en passant, and another is promoted:
    script:
      - {A: move e2 e4, B: move a7 a6}
      - {A: move e4 e5, B: move d7 d5}
      - A: move e5 d6
      - expect: d5.man == none
      - B: move a6 a5
      - {A: move d6 c7, B: move a5 a4}
      - A: promote c7 b8 knight
      - expect: [b8.man == knight, b8.side == players.first]

  the third time is a draw:
    script:
      - {A: move g1 f3, B: move g8 f6}
      - {A: move f3 g1, B: move f6 g8}
      - {A: move g1 f3, B: move g8 f6}
      - {A: move f3 g1, ending: none}
      - B: move f6 g8
      - {ending: repetition, winners: []}

  a king that cannot move, and is not in check:
    before: [set_up, "lift(s) for s in squares if s.man != king", "p.castles = [] for p in players"]
    start: ["make_move(players.last, e8, h8)", "g6.man = queen; g6.side = players.first", turn(B)]
    script:
      - {ending: stalemate, winners: []}

  one knight cannot give mate:
    before: [set_up, "lift(s) for s in squares if s.man != king and s != b1"]
    start: turn(A)
    script:
      - ending: dead_position

  nor can two bishops on one colour:
    before: [set_up, "lift(s) for s in squares if s.man != king and s not in [c1, f8]"]
    start: turn(A)
    script:
      - ending: dead_position

  fifty moves each with no capture and no pawn move:
    before: set_up
    set: {quiet_moves: 99}
    start: [turn(A), turn(B)]
    script:
      - A: move g1 f3
      - ending: fifty_moves
