extends: pig
about: Only an exact total wins, so the game cannot end once both players are past it.
play:
  turns: p in players # fault
  do:
    - ask: p
      answers: {roll: p.banked += roll(6), stop: nothing}
    - win(p) if p.banked == goal
