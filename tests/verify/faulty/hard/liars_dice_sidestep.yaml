# A bid may switch to any other face at the same quantity, so two bids can alternate for ever.
extends: liars_dice
name: Liar's dice with a sidestep
options:
  dice_each: 3
play:
  - p.dice = [roll(6) for die in 1..dice_each] for p in players
  - turns: p in players
    do:
      ask: p
      prompt: Bid more dice, name another face, or call it a lie.
      answers:
        bid:
          choose: {quantity: 1..2 * dice_each, face: 1..6}
          where: quantity > bid_quantity or (quantity == bid_quantity and face != bid_face) # fault
          do: bid_quantity = quantity; bid_face = face
        liar:
          if: bid_quantity > 0
          do:
            - reveal(q.dice) for q in players
            - let matches = count(d for q in players for d in q.dice if d in [bid_face, 6])
            - win(p - 1 if matches >= bid_quantity else p)
