extends: kuhn_poker
about: Every game has the same deal.
play:
  - deal(deck, p.hand) for p in players # fault
  - for: p in players
    do: {ask: p, answers: {pass: nothing, bet: p.stake += 1; respond(p); break}}
  - reveal(p.hand) for p in still_in if count(still_in) > 1
