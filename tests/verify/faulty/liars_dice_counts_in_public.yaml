extends: liars_dice
about: A public variable is worked out from hidden dice.
add:
  state: {wild: 0}
play:
  - p.dice = [roll(6) for die in 1..dice_each] for p in players
  - wild = count(d for q in players for d in q.dice if d == 6) # fault
  - for: p in players
    do: {ask: p, choose: {face: 1..6}, then: bid_face = face}
  - win(p) for p in players if bid_face in p.dice
