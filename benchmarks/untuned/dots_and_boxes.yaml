format: 1
name: Dots and Boxes
about: Draw lines in turn. Whoever closes a box takes it, and goes again.
players: 2
boards:
  box: {kind: squares, size: 4, edges: wall}
state:
  wall.drawn: false
  player.taken: 0
  mover: no player
play:
  - mover = players.first
  - while: not all(w.drawn for w in walls)
    do:
      - ask: mover
        prompt: Draw which line?
        choose:
          wall: w in walls if not w.drawn
      - wall.drawn = true
      - let closed = count(b in wall.boxes if all(w.drawn for w in b.edges))
      - mover.taken += closed
      - mover = mover + 1 if closed == 0
score: p.taken
