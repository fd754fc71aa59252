# Stowaway discards the played Bosun, Salvager takes it back, and Bosun returns both: a coin a lap, for ever.
extends: wreckers_cove
name: "Wreckers' Cove: Deckhands"
add:
  pieces:
    card:
      rows:
        - id: bosun
          name: Bosun
          copies: 3
          kind: crew
          cost: 5
          text: Return up to two played crew that cost 3 or less to your hand.
          effect: move(choose_some(user, [c in played if c.kind == crew and c.cost in 1..3], 0, 2, "Return which?"), user.hand) # fault
        - id: stowaway
          name: Stowaway
          copies: 3
          kind: crew
          cost: 2
          text: Gain a coin. You may discard a played card that costs 4 or more.
          effect: coins += 1; move(choose_some(user, [c in played if c.cost >= 4], 0, 1, "Discard which?"), user.discard) # fault
