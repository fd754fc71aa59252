# Bilge Pump sends a scrapped Barnacle to the next player, whose Dry Dock scraps it again, without end.
extends: wreckers_cove
name: "Wreckers' Cove: Bilge Pump"
add:
  pieces:
    card:
      rows:
        - id: bilge_pump
          name: Bilge Pump
          copies: 2
          kind: building
          cost: 4
          text: When a Barnacle is scrapped, the next player takes it.
          triggers: after move in harbour when piece == barnacle and to == scrap do move(piece, (this.holder + 1).discard) # fault
