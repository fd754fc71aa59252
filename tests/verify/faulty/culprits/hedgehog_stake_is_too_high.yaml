extends: kungfu_hedgehog
about: Of two changed steps, one makes tokens out of nothing.
steps:
  follower_stake:
    change: {do: p.sent = 2}
  clear_meadows:
    after:
      - flips += 0
      - supply += 1 if count(discard) > 3 # fault
