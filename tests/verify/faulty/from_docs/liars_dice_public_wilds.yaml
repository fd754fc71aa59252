# A leak in a public variable: the wild sixes are counted ahead, and `shown: false` is mistaken for secret.
extends: liars_dice
add:
  state:
    wilds: {start: 0, shown: false}
play:
  - p.dice = [roll(6) for die in 1..dice_each] for p in players
  - wilds = sum(count(p.dice, 6) for p in players) # fault
  - turns: p in players
    do:
      ask: p
      answers:
        bid:
          choose: {quantity: 1..2 * dice_each, face: 1..6}
          where: quantity > bid_quantity or (quantity == bid_quantity and face > bid_face)
          do: bid_quantity = quantity; bid_face = face
        liar:
          if: bid_quantity > 0
          do:
            - reveal(q.dice) for q in players
            - let matches = wilds + count(d for q in players for d in q.dice if d == bid_face and d != 6)
            - win(p - 1 if matches >= bid_quantity else p)
