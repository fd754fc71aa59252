# No answer: the first trick now bars spades as well as hearts, with no way out for a hand of nothing else.
# Rare: 6 in 60,000 random games give someone such a hand.
extends: hearts
phases:
  play_trick:
    - {if: not played, announce: "{leader} holds the two of clubs, and leads."}
    - for: p in players_from(leader)
      do:
        - ask: p # fault
          prompt: Play which card?
          choose:
            card: c in playable(p) if played or c.suit in [clubs, diamonds] # fault
        - move(card, trick)
    - let best = with_most(c.rank for c in trick if c.suit == trick.first.suit)
    - leader += position(best) - 1
    - let points = sum(c.points for c in trick)
    - leader.taken += points; broken = broken or points > 0
    - say: "{leader} takes the trick, with {points|point|points}."
    - move(trick, played)
