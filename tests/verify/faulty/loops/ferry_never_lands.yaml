# If everyone keeps claiming Come About, the crossing gets no shorter.
extends: night_ferry
pieces:
  card:
    rows:
      - id: come_about
        effect:
          - clockwise = not clockwise
          - draw(user, 1)
          - turns_left += 1 # fault
