extends: kungfu_hedgehog
about: A loop that asks nothing never ends once the supply is empty.
steps:
  clear_meadows:
    after:
      - while: active.tokens == 1 # fault
        do: gain(active, 1)
