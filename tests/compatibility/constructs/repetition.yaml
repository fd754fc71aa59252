format: 1
name: Fox and goose
players: 2
boards:
  space: {kind: loop, size: 7}
state:
  player.at: space_1 if p == players.first else space_4
  moves: 0
position: [player.at]
play:
  turns: p in players
  do:
    - remember_position(p)
    - end repetition if times_seen(p) == 3
    - p.at = choose(p, p.at.adjacent, "Step where?"); moves += 1
    - win(p) if p.at == (p + 1).at
endings:
  repetition: {among: false, reason: The same position has come three times.}
labels:
  at: place
