extends: kungfu_king
about: Rare. A table of titles is too short for a player with 11 honour more than at the start.
add:
  state: {title: 0}
  functions:
    award_titles():
      for: p in players
      do: title = 12 // (11 + starting_honour - p.honour) # fault
steps:
  shift: {before: [award_titles]}
  each_round: {after: [award_titles]} # Three rounds give at most 10, so it takes the fourth.
