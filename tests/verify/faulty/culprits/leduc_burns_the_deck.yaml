extends: leduc_poker
about: A trigger empties the deck, and the base deals from it later.
state: {player.stake: 2}
add:
  zones:
    burnt: {holds: card, seen_by: nobody}
  state: {rounds: 0}
  triggers:
    - after betting do rounds += 1
    - after betting when highest > 4 do deal_up_to(deck, burnt, 4) # fault
