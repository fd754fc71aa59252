extends: kuhn_poker
about: Two cards each are too many, but only for three players.
play:
  - shuffle(deck)
  - deal(deck, p.hand, count(players) - 1) for p in players # fault
  - for: p in players
    do: {ask: p, answers: {pass: nothing, bet: p.stake += 1; respond(p); break}}
  - reveal(p.hand) for p in still_in if count(still_in) > 1
