extends: wreckers_cove
about: A move that has triggers breaks an invariant of the base.
add:
  pieces:
    card:
      rows:
        - id: watchman
          copies: 3
          kind: crew
          cost: 1
          effect:
            - coins += 1
            - move(this, user.harbour) # fault
  triggers:
    - after move when to == played do raids_landed += 0
