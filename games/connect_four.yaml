# yaml-language-server: $schema=../schemas/game.schema.json
format: 1
name: Connect Four
about: Take turns to drop a disc into a column. Four in a line wins.
rulebook: rulebooks/connect_four.md
players: 2
narrate: [answers]
grids:
  cell: {columns: 7, rows: 6}
state:
  cell.disc: no player
  height[1..7]: {start: 0, shown: false}
play:
  turns: p in players
  until: all(height[x] == 6 for x in 1..7)
  do:
    - ask: p
      prompt: Drop a disc into which column?
      choose:
        column: x in 1..7 if height[x] < 6
      say: "{p} drops a disc into column {column}."
    - height[column] += 1
    - let landing = cell[column, height[column]]
    - landing.disc = p
    - win(p) if any(all(c.disc == p for c in line) for line in lines(landing, 4))
layout:
  cell: {as: discs}
  A: {colour: red}
  B: {colour: yellow}
