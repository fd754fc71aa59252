extends: tic_tac_toe
about: The second player never marks a fifth cell.
add:
  possible:
    the board fills up: all(c.mark for c in cells)
    the second player marks five: count(c in cells if c.mark == players.last) == 5 # fault
