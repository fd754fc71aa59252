extends: wreckers_cove
about: Two buildings set each other off. Oyster Bed and the Bell Buoy only stand by.
add:
  pieces:
    card:
      rows:
        - id: bell_buoy
          copies: 4
          kind: building
          cost: 1
          triggers: after earn in harbour when p == this.holder do coins += 1
        - id: net_loft
          name: Net Loft
          copies: 4
          kind: building
          cost: 1
          triggers: after earn in harbour when p == this.holder do draw(p, 1) # fault
        - id: counting_house
          name: Counting House
          copies: 4
          kind: building
          cost: 1
          triggers: after draw in harbour when p == this.holder do earn(p, 1) # fault
