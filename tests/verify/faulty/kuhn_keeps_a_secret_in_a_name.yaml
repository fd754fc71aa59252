extends: kuhn_poker
about: A secret total that has no bound waits in a name, so a bot's guess at it is always right.
phases:
  respond(bettor):
    - let extra = 0
    - {ask: bettor, secret: true, choose: {more: 0..2}}
    - extra += more # fault
    - for: p in others(bettor)
      do: {ask: p, answers: {fold: p.folded = true, call: p.stake += 1}}
    - bettor.stake += extra
