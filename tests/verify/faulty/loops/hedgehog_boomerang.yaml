# Two players hand the Boomerang to and fro before a flip, and both gain fame.
extends: kungfu_hedgehog
add:
  state:
    player.fame: 0
  pieces:
    card:
      rows:
        - id: boomerang
          name: Boomerang
          copies: 1
          value: 2
          reaction: true
          text: Gain 1 fame, and give this to the next player.
          effect: user.fame += 1
score: p.tokens + p.fame
functions:
  use(p, c):
    - say: "{p} plays {c}: {c.text}"
    - techniques_played += 1; c.effect(p)
    - if: c == boomerang # fault
      then: move(c, (p + 1).techniques) # fault
      else: move(c, box if c.used_up else discard)
