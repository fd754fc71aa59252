# A Cannoneer with nothing to hit comes back to the hand but keeps its coins, so it can be played for ever.
extends: wreckers_cove
name: "Wreckers' Cove: Powder Store"
add:
  pieces:
    card:
      rows:
        - id: powder_store
          name: Powder Store
          copies: 2
          kind: building
          cost: 5
          text: If no rival has a building after your Cannoneer fires, take it back.
          triggers:
            - after: use
              in: harbour
              when: p == this.holder and card == cannoneer and not any(q.harbour for q in others(p))
              do: move(card, p.hand) # fault
