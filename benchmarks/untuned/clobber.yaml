format: 1
name: Clobber
about: Move a stone onto a rival stone beside it. The last player to move wins.
players: 2
boards:
  cell: {kind: squares, columns: 6, rows: 5}
state:
  cell.stone: no player
functions:
  targets(p, start): "[c in start.adjacent if c.stone == p + 1]"
play:
  - c.stone = players.first + c.row + c.column for c in cells
  - turns: p in players
    do:
      - ask: p
        prompt: Move which stone?
        choose:
          start: c in cells if c.stone == p
          target: targets(p, start)
      - start.stone = none
      - target.stone = p
      - win(p) if not any(targets(p, c) for c in cells if c.stone == p)
