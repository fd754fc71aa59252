# yaml-language-server: $schema=../schemas/game.schema.json
format: 1
name: Reversi
about: Trap lines of the other player's discs, and turn them over. The most discs wins.
rulebook: rulebooks/reversi.md
players: 2
narrate: [answers]

boards:
  cell: {kind: squares, size: 8}

state:
  cell.disc: no player

functions:
  rival(p): p + 1
  # Going from a cell in one direction: the first cell that has no disc of the rival's.
  line_end(p, cell, d): first(c in ray(cell, d) if c.disc != rival(p))
  traps(p, cell, d):
    - let last_cell = line_end(p, cell, d)
    - return last_cell and last_cell.disc == p and last_cell != step(cell, d)
  trapped(p, cell): >-
    [c for d in directions if traps(p, cell, d) for c in between(cell, line_end(p, cell, d))]
  moves(p): "[c in cells if not c.disc and any(traps(p, c, d) for d in directions)]"

play:
  - c.disc = players.first for c in [e4, d5]
  - c.disc = players.last for c in [d4, e5]
  - turns: p in players
    do:
      - end no_moves if not moves(p) and not moves(rival(p))
      - turn(p)

phases:
  turn(p):
    ask: p
    prompt: Place a disc on which cell?
    answers:
      place:
        choose: {cell: moves(p)}
        say: "{p} places a disc on {cell}, and turns over {count(trapped(p, cell))|disc|discs}."
        do:
          - c.disc = p for c in trapped(p, cell)
          - cell.disc = p
      pass:
        if: not moves(p)
        say: "{p} cannot trap a disc, and passes."

score: count(c in cells if c.disc == p)
endings:
  no_moves:
    reason: Neither player can place a disc.

layout:
  cell: {colour: green}
  A: {colour: black}
  B: {colour: white}
