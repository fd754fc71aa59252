# Format 1 skipped the bid whenever the bidder held a low card.
format: 1
name: Secret Limit
players: 2
pieces: {card: {every: {value: 1..4}}}
zones:
  deck: {holds: card, seen_by: nobody}
  player.hand: {holds: card, seen_by: owner}
state: {player.score: 0}
play:
  - shuffle(deck)
  - repeat: 2
    do:
      for: p in players
      do:
        - deal(deck, p.hand)
        - let limit = 1
        - limit = 2 if p.hand.top.value > 2
        - p.score += choose(p, 1..limit, "Bid how much?")
