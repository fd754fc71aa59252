extends: goofspiel
about: A visible branch depends on a bid that was made in secret.
add:
  state: {bold_bids: 0}
play:
  - shuffle(deck)
  - while: deck
    do:
      - deal(deck, turned)
      - together: p in players
        do: move(choose(p, p.hand), p.spent)
      - if: any(p.spent.top.value > turned.top.value for p in players) # fault
        then:
          - bold_bids += 1
