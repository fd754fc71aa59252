format: 1
name: Hide the boat
players: 2
boards:
  cell: {kind: squares, size: 3, per: player}
state:
  player.boat[cell]: {start: false, seen_by: owner}
  player.shot[cell]: false
play:
  - together: p in players
    do: p.boat[choose(p, cells, "Hide your boat where?")] = true
  - turns: p in players
    do:
      - let enemy = p + 1
      - let target = choose(p, c in cells if not enemy.shot[c], "Fire where?")
      - enemy.shot[target] = true
      - reveal(enemy.boat[target])
      - win(p) if enemy.boat[target]
