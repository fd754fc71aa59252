# A Parrot repeats the Cabin Boy, who takes the Parrot back: unlimited coins.
extends: wreckers_cove
add:
  pieces:
    card:
      rows:
        - id: cabin_boy
          name: Cabin Boy
          copies: 2
          kind: crew
          cost: 3
          text: Gain 1 coin. Take a played Parrot back into your hand.
          effect:
            - coins += 1
            - move([c in played if c == parrot], user.hand) # fault
