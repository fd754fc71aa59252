extends: kuhn_poker
about: An answer is offered only if the other player's card is low.
phases:
  respond(bettor):
    for: p in others(bettor)
    do:
      ask: p
      answers:
        fold: p.folded = true
        call: p.stake += 1
        pounce:
          if: bettor.hand.top.rank == 1 # fault
          do: p.stake += 1
