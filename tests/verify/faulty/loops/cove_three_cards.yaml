# With a Galley, a Cook and a Salvager keep bringing each other back.
extends: wreckers_cove
add:
  pieces:
    card:
      rows:
        - id: cook
          name: Cook
          copies: 1
          kind: crew
          cost: 5
          text: Discard a played Salvager and a played Gambler.
          effect:
            - move([c in played if c == salvager or c == gambler], user.discard) # fault
        - id: galley
          name: Galley
          copies: 1
          kind: building
          cost: 5
          text: When you play a Salvager, gain 1 coin and take a played Cook back.
          triggers:
            - after use in harbour when p == this.holder and card == salvager do move([c in played if c == cook], p.hand); coins += 1 # fault
