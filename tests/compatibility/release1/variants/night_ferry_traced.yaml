# Names each function, phase, parameter and step id. `trace` sums up the order in which they run.
extends: night_ferry
add:
  metrics:
    trace: 0
  triggers:
  - modify: is_aboard
    when: p == p
    to: value
  - modify: is_smuggler
    when: p == p
    to: value
  - modify: following
    when: p == p
    to: value
  - after: draw
    when: p == p and n == n
    do: trace = (trace * 31 + 4) % 1000003
  - after: slip
    when: p == p
    do: trace = (trace * 31 + 5) % 1000003
  - after: finish
    do: trace = (trace * 31 + 6) % 1000003
  - modify: stands
    when: p == p and claim == claim
    to: value
  - after: set_up
    do: trace = (trace * 31 + 8) % 1000003
  - modify: turn
    when: p == p
    to: value
