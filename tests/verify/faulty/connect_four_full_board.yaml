extends: connect_four
about: Rare. Nothing stops the game when the board is full.
play:
  turns: p in players
  do:
    - ask: p # fault
      choose:
        column: x in 1..7 if height[x] < 6
    - height[column] += 1
    - let landing = cell[column, height[column]]
    - landing.disc = p
    - win(p) if any(all(c.disc == p for c in line) for line in lines(landing, 4))
