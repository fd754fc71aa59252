# Point cards may not be passed, so a hand with eleven or more of them is asked a question with no answer.
extends: hearts
name: Hearts with a clean pass
phases:
  pass_cards(direction):
    - say: "In this hand, cards are passed {direction}."
    - return if direction == nowhere
    - together: p in players
      do:
        repeat: 3
        do: move(choose(p, [c in p.hand if c.points == 0], "Pass which card {direction}?"), p.passing) # fault
    - move(p.passing, (p + (position(direction) - 1)).hand) for p in players
