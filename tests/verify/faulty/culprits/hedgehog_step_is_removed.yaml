extends: kungfu_hedgehog
about: No line of the variant runs. The fault is a step that is missing.
options: {streak_prize: 2}
steps:
  remove_one_card: remove
  hand_out_tokens: remove # fault
