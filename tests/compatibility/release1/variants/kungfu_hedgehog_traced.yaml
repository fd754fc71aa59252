# Names each function, phase, parameter and step id. `trace` sums up the order in which they run.
extends: kungfu_hedgehog
add:
  metrics:
    trace: 0
  triggers:
  - modify: start
    to: value
  - after: gain
    when: p == p and n == n
    do: trace = (trace * 31 + 2) % 1000003
  - after: pay
    when: p == p and n == n
    do: trace = (trace * 31 + 3) % 1000003
  - modify: result
    when: p == p and c == c
    to: value
  - after: use
    when: p == p and c == c
    do: trace = (trace * 31 + 5) % 1000003
  - after: take_back
    do: trace = (trace * 31 + 6) % 1000003
  - modify: is_over
    to: value
  - after: set_up
    when: starter == starter
    do: trace = (trace * 31 + 8) % 1000003
  - after: turn_after_turn
    do: trace = (trace * 31 + 9) % 1000003
  - after: turn
    when: p == p
    do: trace = (trace * 31 + 10) % 1000003
  - after: opening
    do: trace = (trace * 31 + 11) % 1000003
  - after: adventure
    do: trace = (trace * 31 + 12) % 1000003
  - after: send
    do: trace = (trace * 31 + 13) % 1000003
  - after: follow
    do: trace = (trace * 31 + 14) % 1000003
  - modify: reactions
    to: value
  - after: settle
    when: c == c
    do: trace = (trace * 31 + 16) % 1000003
  - after: after_wolf
    when: c == c
    do: trace = (trace * 31 + 17) % 1000003
  - after: after_meadow
    do: trace = (trace * 31 + 18) % 1000003
  - after: finish_deal
    do: trace = (trace * 31 + 19) % 1000003
steps:
  shuffle_deck:
    before: trace = (trace * 31 + 20) % 1000003
    after: trace = (trace * 31 + 21) % 1000003
  adventures:
    before: trace = (trace * 31 + 22) % 1000003
    after: trace = (trace * 31 + 23) % 1000003
  clear_meadows:
    before: trace = (trace * 31 + 24) % 1000003
    after: trace = (trace * 31 + 25) % 1000003
  decide:
    before: trace = (trace * 31 + 26) % 1000003
    after: trace = (trace * 31 + 27) % 1000003
  settle:
    before: trace = (trace * 31 + 28) % 1000003
    after: trace = (trace * 31 + 29) % 1000003
