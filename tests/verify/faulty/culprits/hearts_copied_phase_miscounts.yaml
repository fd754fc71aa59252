extends: hearts
about: A phase is repeated with one line changed, which leaves a later question with no answer.
phases:
  pass_cards(direction):
    - say: "In this hand, cards are passed {direction}."
    - return if direction == nowhere
    - together: p in players
      do:
        repeat: 3
        do: move(choose(p, p.hand, "Pass which card {direction}?"), p.passing)
    - move(p.passing, (p + (position(direction) - 1)).hand) for p in players if p != players.last or two_clubs in p.passing # fault
score: p.taken
