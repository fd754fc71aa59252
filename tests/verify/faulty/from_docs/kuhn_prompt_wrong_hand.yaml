# A leak in a prompt: the reminder of your card names the bettor's card, not your own.
extends: kuhn_poker
phases:
  respond(bettor):
    for: p in others(bettor)
    do:
      ask: p
      prompt: "{bettor} bets, and you hold {bettor.hand.top}. Fold or call?" # fault
      answers: {fold: p.folded = true, call: p.stake += 1}
