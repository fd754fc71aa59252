format: 1
name: Breakthrough
about: Pawns step forwards, and capture diagonally. The first to reach the far row wins.
players: 2
boards:
  cell: {kind: squares, size: 8}
state:
  cell.pawn: no player
functions:
  forwards(p): north if p == players.first else south
  slants(p): "[north_west, north_east] if p == players.first else [south_west, south_east]"
  straight_on(p, start): "[c in step(start, [forwards(p)]) if not c.pawn]"
  targets(p, start): straight_on(p, start) + [c in step(start, slants(p)) if c.pawn != p]
play:
  - c.pawn = players.first for c in cells if c.row <= 2
  - c.pawn = players.last for c in cells if c.row >= 7
  - turns: p in players
    do:
      - ask: p
        prompt: Move which pawn?
        choose:
          start: c in cells if c.pawn == p
          target: targets(p, start)
      - start.pawn = none
      - target.pawn = p
      - win(p) if not step(target, forwards(p)) or not any(c.pawn == p + 1 for c in cells)
