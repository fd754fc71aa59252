# Names each function, phase, parameter and step id. `trace` sums up the order in which they run.
extends: kuhn_poker
add:
  metrics:
    trace: 0
  triggers:
  - modify: still_in
    to: value
  - after: respond
    when: bettor == bettor
    do: trace = (trace * 31 + 2) % 1000003
