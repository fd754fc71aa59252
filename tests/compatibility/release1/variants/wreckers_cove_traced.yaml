# Names each function, phase, parameter and step id. `trace` sums up the order in which they run.
extends: wreckers_cove
add:
  metrics:
    trace: 0
  triggers:
  - modify: owned
    when: p == p
    to: value
  - after: draw
    when: p == p and n == n
    do: trace = (trace * 31 + 2) % 1000003
  - after: restock
    do: trace = (trace * 31 + 3) % 1000003
  - after: earn
    when: p == p and n == n
    do: trace = (trace * 31 + 4) % 1000003
  - after: use
    when: p == p and card == card
    do: trace = (trace * 31 + 5) % 1000003
  - after: acquire
    when: p == p and card == card
    do: trace = (trace * 31 + 6) % 1000003
  - after: raid_all
    when: raider == raider and card == card
    do: trace = (trace * 31 + 7) % 1000003
  - after: raid
    when: raider == raider and victim == victim and card == card
    do: trace = (trace * 31 + 8) % 1000003
  - after: set_up
    do: trace = (trace * 31 + 9) % 1000003
  - after: turn
    when: p == p
    do: trace = (trace * 31 + 10) % 1000003
  - after: dawn
    when: p == p
    do: trace = (trace * 31 + 11) % 1000003
  - after: trade
    when: p == p
    do: trace = (trace * 31 + 12) % 1000003
  - after: dusk
    when: p == p
    do: trace = (trace * 31 + 13) % 1000003
