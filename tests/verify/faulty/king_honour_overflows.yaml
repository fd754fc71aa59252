extends: kungfu_king
about: Rare. A table of titles is too short for a player with 11 honour more than at the start.
add:
  state: {title: 0}
steps:
  shift:
    before:
      - for: p in players
        do: title = 12 // (11 + starting_honour - p.honour) # fault
