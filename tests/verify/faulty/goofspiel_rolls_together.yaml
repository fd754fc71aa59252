extends: goofspiel
about: Simultaneous players draw on one die, so their order would matter.
add:
  state: {last_bid: 0}
play:
  - together: p in players
    do:
      - {ask: p, choose: {bid: 1..3}}
      - last_bid += bid + roll(2) # fault
