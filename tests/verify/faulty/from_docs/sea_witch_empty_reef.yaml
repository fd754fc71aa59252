# A step fails: the Sea Witch uses `deal` for `deal_up_to`, so a raid fails once all 12 Barnacles are gone.
# Rare: 0 in 8,000 random games at the defaults; 2 in 2,000 with 4 players; 43 in 400 with 4 players and tides=30.
extends: wreckers_cove
pieces:
  card:
    rows:
      - id: sea_witch
        strike: deal(reef, victim.discard) # fault
