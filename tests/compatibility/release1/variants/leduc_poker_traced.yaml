# Names each function, phase, parameter and step id. `trace` sums up the order in which they run.
extends: leduc_poker
add:
  metrics:
    trace: 0
  triggers:
  - modify: highest
    to: value
  - modify: net
    when: p == p and best == best
    to: value
  - after: betting
    when: size == size
    do: trace = (trace * 31 + 3) % 1000003
