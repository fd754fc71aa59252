extends: hearts
about: Who is asked first depends on a hidden card, and the rules do not announce it.
play:
  - shuffle(deck); deal(deck, p.hand, 13) for p in players
  - ask: first(p in players if queen_spades in p.hand) # fault
    answers: {keep: nothing, swap: pass_cards(left)}
  - leader = first(p in players if two_clubs in p.hand)
  - announce: "{leader} leads."
  - {repeat: 13, do: play_trick}
