# Against a rival with no pearls, the Cutpurse always comes back with its coin.
extends: wreckers_cove
add:
  pieces:
    card:
      rows:
        - id: net_loft
          name: Net Loft
          copies: 1
          kind: building
          cost: 6
          text: When your Cutpurse raids a player with no pearls, take it back.
          triggers:
            - after raid in harbour when raider == this.holder and card == cutpurse and victim.pearls == 0 do move(card, raider.hand) # fault
