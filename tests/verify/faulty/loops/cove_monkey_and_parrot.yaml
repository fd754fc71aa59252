# A Monkey repeats a Parrot that repeats the Monkey: unlimited pearls from one play.
extends: wreckers_cove
add:
  pieces:
    card:
      rows:
        - id: monkey
          name: Monkey
          copies: 2
          kind: crew
          cost: 4
          text: Earn 1 pearl. Repeat a crew card played this turn. Not a Monkey.
          effect:
            - earn(user, 1)
            - let c = may_choose(user, c in played if c.kind == crew and c != monkey, 'Repeat which?') # fault
            - c.effect(user) if c # fault
