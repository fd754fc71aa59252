extends: kuhn_poker
about: A prompt names another player's card.
phases:
  respond(bettor):
    for: p in others(bettor)
    do:
      ask: p
      prompt: "Call against {bettor.hand.top}?" # fault
      answers: {fold: p.folded = true, call: p.stake += 1}
