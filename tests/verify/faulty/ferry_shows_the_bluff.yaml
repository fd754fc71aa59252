extends: night_ferry
about: A counter of bluffs tells whether the card laid face down is the one claimed.
add:
  state: {bluffs: 0}
  triggers:
    - after move_card when to == laid and piece == belay do bluffs += 1 # fault
