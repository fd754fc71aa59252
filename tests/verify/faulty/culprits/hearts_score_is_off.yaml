extends: hearts
about: The invariant is false from the start, and it is the score that changed.
score: p.taken + 1 # fault
add:
  state: {tricks: 0}
  triggers:
    - after play_trick do tricks += 1
  invariants:
    the scores add up: {after: end, holds: "sum(score(p) for p in players) in [26, 78]"}
