# Once every other card is in hand or scrapped, the Tide Runner always draws itself.
extends: wreckers_cove
add:
  pieces:
    card:
      rows:
        - id: tide_runner
          name: Tide Runner
          copies: 2
          kind: crew
          cost: 4
          text: Earn 1 pearl. Draw 1. Discard this.
          effect:
            - earn(user, 1)
            - draw(user, 1)
            - move(this, user.discard) # fault
