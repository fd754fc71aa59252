# Impossible: the second round's bet was cut from 4 to 3, so the claimed top stake of 13 is now at most 11.
extends: leduc_poker
add:
  possible:
    both rounds are raised to the limit: any(p.stake == 13 for p in players) # fault
play:
  - shuffle(deck); deal(deck, p.hand) for p in players
  - betting(2)
  - deal(deck, board)
  - betting(3)
  - reveal(p.hand) for p in players
  - end showdown
