# Two Recalls take each other from the discard pile, so a turn need never end.
extends: kungfu_hedgehog
pieces:
  card:
    rows:
      - id: recall
        used_up: false # fault
