# yaml-language-server: $schema=../schemas/game.schema.json
format: 1
name: Liar's dice
about: Bid on how many dice show a face, sixes being wild, or call the last bid a lie.
rulebook: rulebooks/liars_dice.md
players: 2
options:
  dice_each: {default: 1, min: 1, max: 5, about: Dice under each player's cup}
state:
  player.dice: {start: list of number, seen_by: owner, values: 1..6}
  bid_quantity: 0
  bid_face: 0
play:
  - p.dice = [roll(6) for die in 1..dice_each] for p in players
  - turns: p in players
    do:
      ask: p
      prompt: Bid how many dice show a face? After a bid, go higher or call it a lie.
      answers:
        bid:
          choose: {quantity: 1..2 * dice_each, face: 1..6}
          where: quantity > bid_quantity or (quantity == bid_quantity and face > bid_face)
          say: "{p} bids at least {quantity|die|dice} showing {face}, with sixes wild."
          do:
            - bid_quantity = quantity
            - bid_face = face
        liar:
          if: bid_quantity > 0
          say: "{p} calls {p - 1} a liar."
          do:
            - reveal(q.dice) for q in players
            - let matches = count(d for q in players for d in q.dice if d in [bid_face, 6])
            - say: "That makes {matches|die|dice} showing {bid_face} or a wild 6, against a bid of
                {bid_quantity}."
            - win(p - 1 if matches >= bid_quantity else p)
endings:
  win:
    reason: "The bid of {bid_quantity} × {bid_face} was called a lie, and the dice were shown."
    wins: The bidder wins if the bid was true, and the caller wins if it was not.
    notes:
      - say: >-
          Dice that show {bid_face}, counting sixes as wild:
          {count(d for q in players for d in q.dice if d in [bid_face, 6])}.
payoff: score
labels:
  bid_quantity: dice in the bid
  bid_face: face in the bid
layout:
  player.dice: {as: dice}
  bid_face: {as: dice}
