extends: wreckers_cove
about: A card calls a function of the base with a bad number.
options: {hand_size: 6}
add:
  pieces:
    card:
      rows:
        - {id: deckhand, copies: 3, kind: crew, cost: 2, effect: "earn(user, 1)"}
        - id: pawnbroker
          copies: 3
          kind: crew
          cost: 2
          effect:
            - coins += 3
            - earn(user, -2) # fault
            - draw(user, 1)
