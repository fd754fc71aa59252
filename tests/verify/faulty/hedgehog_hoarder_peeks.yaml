extends: kungfu_hedgehog
about: Rare. Narration names the top card when someone has hoarded six techniques.
steps:
  clear_meadows:
    after:
      - if: count(active.techniques) >= 6 and deck
        then:
          - say: "{active} is a master, and senses {deck.top}." # fault
