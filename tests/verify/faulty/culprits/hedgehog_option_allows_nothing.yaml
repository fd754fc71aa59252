extends: kungfu_hedgehog
about: An option's new least value leaves a question of the base with no answer.
options:
  streak_prize: 4
  max_send: {min: 0} # fault
pieces:
  card:
    rows:
      - {id: meadow, copies: 15}
