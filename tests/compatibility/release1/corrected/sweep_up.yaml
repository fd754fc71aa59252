# Format 1 picked the cards up in the order of the file when a function moved them.
format: 1
name: Sweep Up
players: 2
pieces: {card: {every: {value: 1..6}}}
zones:
  deck: {holds: card, seen_by: nobody}
  pile: card
  player.hand: {holds: card, seen_by: owner}
state: {player.score: 0}
functions:
  sweep(some): move(some, pile)
play:
  - shuffle(deck)
  - deal(deck, p.hand, 2) for p in players
  - sweep(cards)
  - p.score = choose(p, take(pile, 3), "Which card?").value for p in players
