extends: goofspiel
about: Prizes go back to the deck, so the hands run out first.
payoff: score
options: {cards: 5}
add:
  triggers:
    - after move_prize when to == turned and piece.value == 3 and count(deck) == 1 and count(turned) > 1 do move(turned.first, deck) # fault
