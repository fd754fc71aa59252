extends: kuhn_poker
about: Narration names a hidden card.
phases:
  respond(bettor):
    for: p in others(bettor)
    do:
      - say: "{bettor} bets on {bettor.hand.top}." # fault
      - {ask: p, answers: {fold: p.folded = true, call: p.stake += 1}}
