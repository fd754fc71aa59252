# yaml-language-server: $schema=../schemas/game.schema.json
format: 1
name: Tic-tac-toe
about: Take turns to mark a cell. Three in a line wins.
rulebook: rulebooks/tic_tac_toe.md
players: 2
grids:
  cell: {columns: 3, rows: 3}
state:
  cell.mark: no player
play:
  turns: p in players
  until: all(c.mark for c in cells)
  do:
    - ask: p
      prompt: Mark which cell?
      choose:
        cell: c in cells if not c.mark
    - cell.mark = p
    - win(p) if any(all(c.mark == p for c in line) for line in lines(cell, 3))
