# Tied bids go back and the jackpot grows, so two players who keep tying make it as large as they like.
extends: goofspiel
name: Goofspiel with a rollover
add:
  state:
    jackpot: 0
  functions:
    tied(): players.first.spent.top.value == players.last.spent.top.value
  phases:
    bidding:
      together: p in players
      do: move(choose(p, p.hand, "Bid what for prize {turned.top}?"), p.spent)
play:
  - shuffle(deck)
  - while: deck
    do:
      - deal(deck, turned)
      - bidding
      - while: tied and count(deck) >= 6 # fault
        do:
          - announce: The bids are equal. Take them back, and bid again for one point more.
          - jackpot += 1
          - move(p.spent.top, p.hand) for p in players
          - bidding
      - for: p in players if p.spent.top.value > (p + 1).spent.top.value
        do:
          - announce: "{p} bid more, and takes prize {turned.top}."
          - p.points += turned.top.value + jackpot
      - jackpot = 0
