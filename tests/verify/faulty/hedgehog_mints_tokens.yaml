extends: kungfu_hedgehog
about: A card gives tokens that do not come from the supply.
pieces:
  card:
    rows:
      - id: reinforce
        effect: user.tokens += 3 # fault
