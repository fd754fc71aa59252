# Names each function, phase, parameter and step id. `trace` sums up the order in which they run.
extends: hearts
add:
  metrics:
    trace: 0
  triggers:
  - modify: playable
    when: p == p
    to: value
  - modify: moon
    to: value
  - after: pass_cards
    when: direction == direction
    do: trace = (trace * 31 + 3) % 1000003
  - after: play_trick
    do: trace = (trace * 31 + 4) % 1000003
