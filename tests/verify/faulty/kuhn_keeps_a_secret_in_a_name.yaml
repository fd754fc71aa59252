extends: kuhn_poker
about: A secret answer waits in a name, where a bot's guess at it is always right.
phases:
  respond(bettor):
    - {ask: bettor, secret: true, choose: {extra: 0..2}} # fault
    - for: p in others(bettor)
      do: {ask: p, answers: {fold: p.folded = true, call: p.stake += 1}}
    - bettor.stake += extra
