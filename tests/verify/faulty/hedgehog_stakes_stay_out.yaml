extends: kungfu_hedgehog
about: An invariant for one phase. The followers never take their stakes back.
functions:
  take_back(): active.sent = 0
add:
  invariants:
    every stake is taken back:
      after: adventure
      holds: all(p.sent == 0 for p in players) # fault
