# Names each function, phase, parameter and step id. `trace` sums up the order in which they run.
extends: kungfu_king
add:
  metrics:
    trace: 0
  triggers:
  - modify: order
    to: value
  - modify: out
    when: p == p
    to: value
  - modify: worth
    when: tokens == tokens
    to: value
  - modify: colour
    when: place == place
    to: value
  - modify: guard
    when: place == place and half == half
    to: value
  - after: go_home
    when: b == b
    do: trace = (trace * 31 + 6) % 1000003
  - modify: gates
    to: value
  - modify: card_of
    when: g == g and half == half
    to: value
  - modify: halves
    when: g == g
    to: value
  - modify: boxers_at
    when: g == g
    to: value
  - modify: tokens_at
    when: g == g
    to: value
  - modify: present
    when: g == g
    to: value
  - modify: might
    when: p == p and g == g
    to: value
  - after: stock
    when: g == g
    do: trace = (trace * 31 + 14) % 1000003
  - after: offer_focus
    when: p == p and g == g and ours == ours and theirs == theirs
    do: trace = (trace * 31 + 15) % 1000003
  - modify: honour_bonus
    when: p == p
    to: value
  - after: set_up
    do: trace = (trace * 31 + 17) % 1000003
  - after: begin
    when: next_round == next_round
    do: trace = (trace * 31 + 18) % 1000003
  - after: dispatch
    do: trace = (trace * 31 + 19) % 1000003
  - after: travel
    do: trace = (trace * 31 + 20) % 1000003
  - after: combat
    do: trace = (trace * 31 + 21) % 1000003
  - after: fight
    when: g == g
    do: trace = (trace * 31 + 22) % 1000003
  - modify: beat_guards
    when: g == g
    to: value
  - after: duel
    when: g == g
    do: trace = (trace * 31 + 24) % 1000003
  - after: take_tokens
    when: p == p and g == g
    do: trace = (trace * 31 + 25) % 1000003
  - after: rest
    do: trace = (trace * 31 + 26) % 1000003
  - after: retire
    when: p == p
    do: trace = (trace * 31 + 27) % 1000003
steps:
  each_round:
    before: trace = (trace * 31 + 28) % 1000003
    after: trace = (trace * 31 + 29) % 1000003
  lay_out:
    before: trace = (trace * 31 + 30) % 1000003
    after: trace = (trace * 31 + 31) % 1000003
  first_stock:
    before: trace = (trace * 31 + 32) % 1000003
    after: trace = (trace * 31 + 33) % 1000003
  round_rule:
    before: trace = (trace * 31 + 34) % 1000003
    after: trace = (trace * 31 + 35) % 1000003
  turn_cards:
    before: trace = (trace * 31 + 36) % 1000003
    after: trace = (trace * 31 + 37) % 1000003
  shift:
    before: trace = (trace * 31 + 38) % 1000003
    after: trace = (trace * 31 + 39) % 1000003
  restock:
    before: trace = (trace * 31 + 40) % 1000003
    after: trace = (trace * 31 + 41) % 1000003
  retiring:
    before: trace = (trace * 31 + 42) % 1000003
    after: trace = (trace * 31 + 43) % 1000003
